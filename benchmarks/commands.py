"""Times each command as a user runs it, with the weights and data already downloaded."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
HARNESS = str(Path(sys.executable).with_name("harness"))

# The released models' sizes, with random weights. The tests know how to write their files.
FULL_SIZE = """
import sys
from pathlib import Path
from support.checkpoints import build_elmo, build_transformer_xl
elmo, transformer_xl = map(Path, sys.argv[1:])
elmo.mkdir(), transformer_xl.mkdir()
filters = [(span, 32 << max(0, span - 2)) for span in range(1, 8)]
build_elmo(elmo, width=512, cell=4096, filters=filters, characters=16)
build_transformer_xl(transformer_xl, width=1024, layers=18, heads=16, inner=4096, memory=1600)
"""


def report(label: str, repeats: int, *command: str) -> None:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - started)
    print(f"| {label} | {repeats} | {statistics.median(times):.2f} s |", flush=True)


def main() -> None:
    print("| Command | Runs | Median |\n| :-- | --: | --: |")
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        # Empty, so that the first run compiles the learners as a new installation does.
        os.environ["NUMBA_CACHE_DIR"] = str(Path(folder, "numba"))
        run = (HARNESS, "run", "--strict")
        report("`list models`", 7, HARNESS, "list", "models")
        report("`run`, the first time", 1, *run)
        report("`run` again", 7, *run)
        report("The same from Python", 3, sys.executable, "-c", "import harness; harness.run()")
        fitting = ("--models", "learners", "--tasks", "cross-situational", "--out", "fits")
        report("`cross-situational`, all learners", 1, *run, *fitting)
        report("`compare`", 3, HARNESS, "compare", "distilgpt2", "distilbert-base-uncased")
        report("`analyze`", 1, HARNESS, "analyze")
        report("`publish`, with all figures", 1, HARNESS, "publish")
        report("`publish --check`", 3, HARNESS, "publish", "--check")
        models = {"ELMo": f"{folder}/elmo", "Transformer-XL": f"{folder}/transformer-xl"}
        subprocess.run(
            [sys.executable, "-c", FULL_SIZE, *models.values()], cwd=ROOT / "tests", check=True
        )
        for name, path in models.items():
            senses = ("--models", path, "--tasks", "wsd-*", "--data", "builtin", "--out", name)
            # The tests' weights are chaotic at this size, and fail every shortcut's probe.
            untrained = ("--random-weights", "--seeds", "1")
            report(f"{name} at full size, `builtin` senses", 1, *run, *senses, *untrained)


if __name__ == "__main__":
    main()
