"""Sets a corpus of 94,000 distinct sentences against one of 9,400, for time and peak memory."""

import argparse
import csv
import random
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from harness_tasks.wsd.builtin_data import load_builtin
from harness_tasks.wsd.marked_text import marked

RUN = """
import sys, harness
sys.exit(not harness.run(sys.argv[1], "wsd-own", sys.argv[2], sys.argv[3], quiet=True).ok)
"""


def write_folder(folder: Path, size: int) -> None:
    """The built-in examples after two random words, so that a causal model can't skip any."""
    data, draw = load_builtin(), random.Random(0)
    examples = [(sense, target) for sense, targets in data.corpus.items() for target in targets]
    words = sorted({w for _, target in examples for w in target.text.split() if w.isalpha()})
    senses: dict[str, str] = {}
    while len(senses) < size:
        sense, target = examples[len(senses) % len(examples)]
        senses.setdefault(" ".join([*draw.sample(words, 2), marked(target)]), sense)
    tables: dict[str, list[tuple[str, ...]]] = {
        "sentences.csv": [
            ("word", "sense", "sentence"),
            *((sense.partition("_")[0], sense, text) for text, sense in senses.items()),
        ],
        "stimuli.csv": [
            ("word", "condition", "cue", "dominant sense", "subordinate sense", "story"),
            *(
                (story.word, "context", story.cell.cue, *story.senses, marked(story.target))
                for story in data.stories
                if story.cell.condition == "prior-context"
            ),
        ],
    }
    folder.mkdir()
    for name, rows in tables.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)


def measure(model: str, size: int) -> tuple[float, float]:
    """The seconds of a whole run, and the peak GB of it and its worker together."""
    with TemporaryDirectory() as root:
        write_folder(Path(root, "corpus"), size)
        command = [sys.executable, "-c", RUN, model, f"{root}/corpus", f"{root}/results"]
        started, peak = time.perf_counter(), 0
        with subprocess.Popen(command) as run:
            while run.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    parent = psutil.Process(run.pid)
                    family = [parent, *parent.children(recursive=True)]
                    peak = max(peak, sum(process.memory_info().rss for process in family))
                time.sleep(0.1)
        if run.returncode:
            raise SystemExit("The run did not finish.")
        return time.perf_counter() - started, peak / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="distilgpt2")
    parser.add_argument("--sentences", type=int, default=9400, help="the smaller corpus")
    arguments = parser.parse_args()
    # So that no download is timed.
    measure(arguments.model, 832)
    sizes = (arguments.sentences, 10 * arguments.sentences)
    small, large = figures = [measure(arguments.model, size) for size in sizes]
    for size, (seconds, memory) in zip(sizes, figures, strict=True):
        print(f"{size:,} sentences: {seconds:.1f} s, {memory:.2f} GB")
    print(f"{large[0] / small[0]:.1f} times the time (target: 11)")
    print(f"{large[1] - small[1]:.2f} GB more memory (target: 1)")


if __name__ == "__main__":
    main()
