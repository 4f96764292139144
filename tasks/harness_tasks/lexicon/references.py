"""The eight rows of Frank, Goodman & Tenenbaum (2009), as the authors' saved lexicons score."""

from harness import ModelDetails, Reference, Score

_TRUE = {"lexicon": 34, "referent": 291}
# The family, then the hits and the predictions: of pairs, and of referents.
_ROWS = {
    "association-frequency": ("co-occurrence", (9, 149), (235, 870)),
    "object-given-word": ("co-occurrence", (7, 103), (106, 180)),
    "word-given-object": ("co-occurrence", (11, 167), (231, 719)),
    "mutual-information": ("co-occurrence", (16, 267), (109, 303)),
    "ibm1-object-given-word": ("translation", (9, 102), (119, 209)),
    "ibm1-word-given-object": ("translation", (13, 89), (165, 413)),
    "intentional": ("bayesian", (16, 24), (130, 156)),
    "intentional-one-parameter": ("bayesian", (13, 23), (106, 137)),
}
# The one-parameter row has none: its figure on record is at another κ than the one it chose.
_LOG_SCORES = {"intentional": -14919.432}


def published_rows() -> list[Reference]:
    rows = []
    for name, (family, pairs, referents) in _ROWS.items():
        figures = {"pairs": float(pairs[1])}
        for (kind, true), (hits, predicted) in zip(_TRUE.items(), (pairs, referents), strict=True):
            figures[f"{kind}_precision"] = hits / predicted
            figures[f"{kind}_recall"] = hits / true
            figures[f"{kind}_f"] = 2 * hits / (predicted + true)
        if name in _LOG_SCORES:
            figures["log_score"] = _LOG_SCORES[name]
        scores = [Score(metric, value, protocol="gold-tuned") for metric, value in figures.items()]
        rows.append(Reference(ModelDetails(name, family), "published", scores))
    return rows
