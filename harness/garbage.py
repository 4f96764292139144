"""Keeps Python's cycle collector out of the way, in the processes that the harness owns."""

import atexit
import gc

# By default it runs every 700 objects, which costs a third of the time to import transformers.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def collect_seldom() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # A last pass over all that was imported would delay the exit by a second.
    atexit.register(gc.freeze)
