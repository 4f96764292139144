"""Precision, recall and F of a lexicon, and of the referents that it picks out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from harness import Ratio, Score, ScoringProtocol, with_interval
from harness_tasks.lexicon.corpus import Corpus, NamedPair

# The paper's thresholds, as shares of the highest score.
CUTS = [hundredths / 100 for hundredths in range(1, 100)]


@dataclass(frozen=True)
class Tally:
    """Counts by object, which is the unit that the bootstrap resamples."""

    hits: Counter[str]
    predicted: Counter[str]
    true: Counter[str]

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.hits + other.hits, self.predicted + other.predicted, self.true + other.true
        )

    def ratios(self) -> dict[str, Ratio]:
        def ratio(parts: Counter[str], wholes: Counter[str]) -> Ratio:
            labels = tuple(sorted(wholes))
            return Ratio(labels, tuple(parts[x] for x in labels), tuple(wholes[x] for x in labels))

        return {
            "precision": ratio(self.hits, self.predicted),
            "recall": ratio(self.hits, self.true),
            "f": ratio(self.hits + self.hits, self.predicted + self.true),
        }


def lexicon_tally(corpus: Corpus, lexicon: Collection[NamedPair]) -> Tally:
    pairs = set(lexicon)
    return Tally(*(Counter(o for _, o in own) for own in (pairs & corpus.gold, pairs, corpus.gold)))


def referent_tally(corpus: Corpus, lexicon: Collection[NamedPair]) -> Tally:
    """Each object in view that an utterance names is a prediction, as often as it is listed."""
    meanings = defaultdict(set)
    for word, label in lexicon:
        meanings[word].add(label)
    hits, predicted = Counter[str](), Counter[str]()
    for u in corpus.utterances:
        for label in set().union(*(meanings[word] for word in u.words if word in meanings)):
            predicted[label] += (listed := u.objects.count(label))
            hits[label] += min(listed, u.intended.count(label))
    return Tally(+hits, +predicted, Counter(x for u in corpus.utterances for x in u.intended))


def gold_tuned_lexicon(corpus: Corpus, scores: Mapping[NamedPair, float]) -> list[NamedPair]:
    """The first cut with the best F: the lexicon's or, with no gold pairs, the referents'."""
    tally = lexicon_tally if corpus.gold else referent_tally
    highest = max(scores.values(), default=0) or 1
    best, best_f, lexicon = [], -1.0, None
    for cut in CUTS:
        kept = [
            pair
            for pair in (scores if lexicon is None else lexicon)
            if scores[pair] / highest > cut
        ]
        if kept != lexicon and (f := tally(corpus, kept).ratios()["f"].value) > best_f:
            best, best_f = kept, f
        lexicon = kept
    return best


def score_lexicons(
    corpus: Corpus, lexicons: Sequence[Collection[NamedPair]], protocol: ScoringProtocol
) -> Iterator[Score]:
    """Means over the lexicons of a learner's seeds, with the spread of F if there are several."""
    yield Score("pairs", fmean(map(len, lexicons)), protocol=protocol)
    for kind, tally, is_labelled in (
        ("lexicon", lexicon_tally, corpus.gold),
        ("referent", referent_tally, corpus.has_intentions),
    ):
        if not is_labelled:
            continue
        tallies = [tally(corpus, lexicon) for lexicon in lexicons]
        by_seed, size = [own.ratios() for own in tallies], tallies[0].true.total()
        for measure, pooled in sum(tallies[1:], tallies[0]).ratios().items():
            value = fmean(own[measure].value for own in by_seed)
            yield with_interval(
                Score(f"{kind}_{measure}", value, n=size, protocol=protocol, ratios=(pooled,))
            )
        if len(lexicons) > 1:
            spread = stdev(own["f"].value for own in by_seed)
            yield Score(f"{kind}_f_sd", spread, n=len(lexicons), protocol=protocol)
