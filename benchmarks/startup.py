"""Times the commands that should feel instant: listing, and a run whose results are stored."""

import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

HARNESS = Path(sys.executable).with_name("harness")
REPEATS = 7


def seconds(*arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run([HARNESS, *arguments], check=True, capture_output=True)
    return time.perf_counter() - started


def report(label: str, target: float, *arguments: str) -> None:
    times = [seconds(*arguments) for _ in range(REPEATS)]
    print(
        f"{label}: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s "
        f"of {REPEATS} (target: under {target} s)"
    )


def main() -> None:
    report("harness list models", 0.5, "list", "models")
    with TemporaryDirectory() as out:
        run = ("run", "--models", "quick", "--tasks", "all", "--strict", "--out", out)
        print(f"first run of quick: {seconds(*run):.0f} s")
        report("the same run again", 2, *run)


if __name__ == "__main__":
    main()
