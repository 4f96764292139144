"""Times a sweep over all layers, and ten downsampling seeds, against one default run."""

import argparse
import statistics
import time
from tempfile import TemporaryDirectory
from typing import Any

import harness

TASKS = "wsd-coherent,wsd-plausibility,wsd-verbs"
# Each with its options, and the most that it may cost in default runs.
CASES: dict[str, tuple[dict[str, Any], float]] = {
    "default": ({}, 1.0),
    "--layers all": ({"layers": "all"}, 1.3),
    "--sentences-per-sense 40": ({"sentences_per_sense": 40}, 1.1),
}


def seconds(model: str, data: str, **options: Any) -> float:
    """A whole run into an empty folder, with loading and reports."""
    with TemporaryDirectory() as out:
        started = time.perf_counter()
        run = harness.run(model, TASKS, data, out, quiet=True, **options)
        if not run.ok or run.problems:
            raise SystemExit(f"The run did not finish: {run.problems}")
        return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="distilgpt2")
    parser.add_argument("--data", default="study")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    # Downloads and first imports would otherwise count against the default run alone.
    seconds(arguments.model, arguments.data, sentences_per_sense=1, seeds=1, layers="0,1")
    times: dict[str, list[float]] = {name: [] for name in CASES}
    for _ in range(arguments.repeats):
        for name, (options, _) in CASES.items():
            times[name].append(seconds(arguments.model, arguments.data, **options))
    for name, (options, limit) in CASES.items():
        median = statistics.median(times[name])
        ratio = median / statistics.median(times["default"])
        against = f", {ratio:.2f} times the default (target: {limit})" if options else ""
        print(f"{name}: {median:.1f} s, the median of {arguments.repeats}{against}")


if __name__ == "__main__":
    main()
