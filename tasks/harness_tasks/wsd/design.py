"""The three experiments' conditions, and what 4-year-olds did in them."""

from dataclasses import dataclass

DOMINANT = "dominant"
SUBORDINATE = "subordinate"


@dataclass(frozen=True)
class Cell:
    condition: str
    cue: str


@dataclass(frozen=True)
class Condition:
    """A dominant-cue cell, set against the subordinate-cue cell of `control` or its own."""

    name: str
    heading: str
    explanation: str
    control: str | None = None

    @property
    def cells(self) -> tuple[Cell, Cell]:
        return Cell(self.name, DOMINANT), Cell(self.control or self.name, SUBORDINATE)


@dataclass(frozen=True)
class Experiment:
    task: str
    description: str
    conditions: tuple[Condition, ...]
    measures_bias: bool = False

    @property
    def cells(self) -> list[Cell]:
        return list(dict.fromkeys(cell for c in self.conditions for cell in c.cells))


COHERENT = Experiment(
    "wsd-coherent",
    "One cue to the sense, in the sentence before or in the verb "
    "(Rabagliati, Pylkkänen & Marcus 2013, experiment 1)",
    (
        Condition("prior-context", "Prior context", "the only cue is in the sentence before"),
        Condition("current-context", "Current context", "the only cue is the word's verb"),
    ),
    measures_bias=True,
)
PLAUSIBILITY = Experiment(
    "wsd-plausibility",
    "The whole story against its word associations "
    "(Rabagliati, Pylkkänen & Marcus 2013, experiment 2)",
    (
        Condition(
            "global-plausibility",
            "Global plausibility",
            "the story's words are associated with the subordinate sense, and the cue is what "
            "makes sense in the story as a whole",
        ),
    ),
)
VERBS = Experiment(
    "wsd-verbs",
    "The verb against the sentence before (Cabiddu, Bott, Jones & Gambi 2022)",
    (
        Condition(
            "verb-event",
            "Verb event",
            "the sentence before suggests the subordinate sense, but the verb fits only the "
            "dominant one, though it seldom occurs with it",
            control="control",
        ),
        Condition(
            "verb-lexical",
            "Verb lexical",
            "the same, with a verb that fits both senses but often occurs with the dominant one. "
            "The two verb columns share their second figure, from stories whose verb agrees with "
            "the sentence before",
            control="control",
        ),
    ),
)
EXPERIMENTS = (COHERENT, PLAUSIBILITY, VERBS)

# Percentages of dominant choices. Only these means were published, not the single answers.
CHILDREN = {
    Cell("prior-context", DOMINANT): 79.0,
    Cell("prior-context", SUBORDINATE): 33.0,
    Cell("current-context", DOMINANT): 81.0,
    Cell("current-context", SUBORDINATE): 38.0,
    Cell("global-plausibility", DOMINANT): 39.0,
    Cell("global-plausibility", SUBORDINATE): 21.0,
    Cell("verb-event", DOMINANT): 62.0,
    Cell("verb-lexical", DOMINANT): 60.0,
    Cell("control", SUBORDINATE): 26.0,
}
