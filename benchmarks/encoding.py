"""Times the harness's encoding beside its peers, and prints a Markdown table."""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np
from encoding_corpora import CORPORA
from encoding_jobs import HARNESS, MINICONS, ONE_BY_ONE, SORTED, Job, Measurement, model_named

PEERS = [ONE_BY_ONE, MINICONS, SORTED]
QUICK = ["distilbert-base-uncased", "distilgpt2"]
USUAL_MODELS = {
    "study": [*QUICK, "bert-base-uncased", "t5-small", "albert-base-v2", "gpt2"],
    "long": QUICK,
}
COLUMNS = [
    *("Corpus", "Model", "Contender", "Seconds", "× the harness", "Share of peak"),
    *("Peak memory (GB)", "Weights (GB)", "Largest difference", "Within 1e-5"),
]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for corpus in CORPORA:
        parser.add_argument(f"--{corpus}", nargs="+", metavar="MODEL", help="run these on it")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--share", type=float, default=0.05, help="of each peer's batches")
    parser.add_argument("--full", dest="share", action="store_const", const=1.0, help="--share 1")
    options = parser.parse_args()
    if not 0 < options.share <= 1:
        parser.error("--share must be above 0 and at most 1")
    if MINICONS in options.peers and not find_spec("minicons"):
        parser.error("minicons is not installed: see docs/speed.md, or leave it out of --peers")
    return options


def in_fresh_process(function: str, *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_call, function, *arguments).result()


def _call(function: str, *arguments: object) -> Any:
    # Imported late: a child's peak memory starts at its parent's, which must stay free of torch.
    return getattr(import_module("encoding_contenders"), function)(*arguments)


def figures(measured: Measurement, harness: Measurement, peak_flops: float) -> list[str]:
    differences = np.array(
        [
            np.linalg.norm(vector - harness.vectors[position]) / np.linalg.norm(vector)
            for position, vector in measured.vectors.items()
        ]
    )
    agreement = [f"{differences.max():.0e}", f"{(differences < 1e-5).sum()} of {len(differences)}"]
    return [
        f"{measured.seconds:.1f}",
        f"{measured.seconds / harness.seconds:.1f}",
        f"{harness.needed_flops / measured.seconds / peak_flops:.0%}",
        f"{measured.peak_bytes / 1e9:.2f}",
        f"{harness.weight_bytes / 1e9:.2f}",
        *(["", ""] if measured is harness else agreement),
    ]


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    options = parse_options()
    chosen = {corpus: models for corpus in CORPORA if (models := getattr(options, corpus))}
    peak_flops, kernel = in_fresh_process("peak_flops")
    print(f"The float32 matrix product peaks at {peak_flops / 1e9:.0f} GFLOP/s ({kernel}).")
    if options.peers and options.share < 1:
        print(
            f"The harness ran in full. Each peer ran a seeded {options.share:.0%} of its batches "
            "(at least one), and its time is scaled up by padded tokens."
        )
    print()
    print_row(*COLUMNS)
    print_row(*[":--"] * 3, *["--:"] * (len(COLUMNS) - 3))
    for corpus, names in (chosen or USUAL_MODELS).items():
        targets = CORPORA[corpus]()
        for name in names:
            weights = model_named(name).weights
            assert weights is not None, f"{name} has no weights"
            job = Job(name, weights.locate().fetch(None), targets, options.share)
            harness = in_fresh_process("measure", HARNESS, job)
            print_row(corpus, name, HARNESS, *figures(harness, harness, peak_flops))
            for peer in options.peers:
                measured = in_fresh_process("measure", peer, job)
                print_row(corpus, name, peer, *figures(measured, harness, peak_flops))


if __name__ == "__main__":
    main()
