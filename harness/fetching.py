"""Gets one model's files in the background, while another model computes."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from pathlib import Path
from threading import Thread

from harness.loading import weights_folder
from harness.models import Checkpoint


class Fetch:
    """Gives no folder unless `needed`. `early` means that the model's turn is yet to come."""

    def __init__(
        self,
        checkpoint: Checkpoint | None,
        keep: bool,
        needed: bool,
        early: bool,
        when_done: Callable[[], None],
    ) -> None:
        self._checkpoint = checkpoint
        self._early = early
        self._stack = ExitStack()
        self._folder: Future[Path | None] = Future()
        self._folder.add_done_callback(lambda folder: when_done())
        if needed:
            # A daemon, so that an interrupted run does not wait for it.
            Thread(target=self._fetch, args=(keep,), daemon=True).start()
        else:
            self._folder.set_result(None)

    def done(self) -> bool:
        return self._folder.done()

    def folder(self) -> Path | None:
        folder, checkpoint = self._folder.result(), self._checkpoint
        if folder and self._early and checkpoint and checkpoint.cache is None:
            # The user's own files may have changed since they were checked.
            return checkpoint.fetch(None)
        return folder

    def close(self) -> None:
        self._folder.add_done_callback(lambda folder: self._stack.close())

    def _fetch(self, keep: bool) -> None:
        try:
            folder = self._stack.enter_context(weights_folder(self._checkpoint, keep))
        except BaseException as error:
            self._folder.set_exception(error)
        else:
            self._folder.set_result(folder)
