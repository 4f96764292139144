"""The eight rows of Frank, Goodman & Tenenbaum (2009), as the authors' saved lexicons score."""

from harness import ModelDetails, Reference, Score

_METRICS = (
    "pairs",
    *(
        f"{kind}_{measure}"
        for kind in ("lexicon", "referent")
        for measure in ("precision", "recall", "f")
    ),
)
_ROWS = {
    "association-frequency": ("co-occurrence", 149, 0.060, 0.265, 0.098, 0.270, 0.808, 0.405),
    "object-given-word": ("co-occurrence", 103, 0.068, 0.206, 0.102, 0.589, 0.364, 0.450),
    "word-given-object": ("co-occurrence", 167, 0.066, 0.324, 0.109, 0.321, 0.794, 0.457),
    "mutual-information": ("co-occurrence", 267, 0.060, 0.471, 0.106, 0.360, 0.375, 0.367),
    "ibm1-object-given-word": ("translation", 102, 0.088, 0.265, 0.132, 0.569, 0.409, 0.476),
    "ibm1-word-given-object": ("translation", 89, 0.146, 0.382, 0.211, 0.400, 0.567, 0.469),
    "intentional": ("bayesian", 24, 0.667, 0.471, 0.552, 0.833, 0.447, 0.582),
    "intentional-one-parameter": ("bayesian", 23, 0.565, 0.382, 0.456, 0.774, 0.364, 0.495),
}
# The one-parameter row has none: its figure on record is at another κ than the one it chose.
_LOG_SCORES = {"intentional": -14919.432}


def published_rows() -> list[Reference]:
    rows = []
    for name, (family, *values) in _ROWS.items():
        figures = dict(zip(_METRICS, values, strict=True))
        if name in _LOG_SCORES:
            figures["log_score"] = _LOG_SCORES[name]
        scores = [Score(m, float(value), protocol="gold-tuned") for m, value in figures.items()]
        rows.append(Reference(ModelDetails(name, family), "published", scores))
    return rows
