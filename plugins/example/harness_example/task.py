from pathlib import Path

import numpy as np

from harness import (
    Benchmark,
    Column,
    Encoder,
    Outcome,
    Score,
    ScoreKey,
    Table,
    Target,
    Task,
    fingerprint_files,
    hookimpl,
)

# Each line has a word and three sentences. The third uses the word in another sense.
TRIPLES = Path(__file__).with_name("triples.tsv")

TABLE = Table(
    title="Odd one out",
    caption="Of three uses of a word, how often is the one with another sense the least like the "
    "rest? Chance is 33%. The items are model-written and model-labelled.",
    columns=(),
    rank_by=Column("Accuracy", (ScoreKey("odd-one-out", "accuracy"),)),
)


def credit(encoder: Encoder, word: str, sentences: list[str]) -> float:
    """1 if the first two uses are the nearest pair. Pairs that tie share the credit."""
    targets = [Target.from_words(s.split(), s.split().index(word)) for s in sentences]
    vectors = encoder.encode(targets).astype(np.float64)
    a, b, c = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = np.array([a @ b, a @ c, b @ c])
    nearest = cosines > cosines.max() - 1e-12
    return float(nearest[0] / nearest.sum())


def prepare(data: str) -> Benchmark:
    rows = [line.split("\t") for line in TRIPLES.read_text(encoding="utf-8").splitlines()]

    def evaluate(encoder: Encoder, seed: int) -> Outcome:
        credits = {word: credit(encoder, word, sentences) for word, *sentences in rows}
        accuracy = Score("accuracy", 100 * sum(credits.values()) / len(credits), n=len(credits))
        return Outcome([accuracy], [{"item": word, "credit": c} for word, c in credits.items()])

    return Benchmark(evaluate, fingerprint_files(TRIPLES), table=TABLE)


@hookimpl
def harness_tasks() -> list[Task]:
    return [Task("odd-one-out", "Which of three uses of a word has another sense?", prepare)]
