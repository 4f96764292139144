"""The lexicon task on one corpus."""

from collections.abc import Collection, Iterator, Sequence
from statistics import fmean

from harness import Benchmark, Encoder, Learner, Outcome, Profile, Score, ScoringProtocol
from harness_tasks.lexicon.blinding import (
    BlindCorpus,
    seeds_for,
    settings_on,
)
from harness_tasks.lexicon.corpus import Corpus, NamedPair
from harness_tasks.lexicon.readout import Readout, word_uses
from harness_tasks.lexicon.references import published_rows
from harness_tasks.lexicon.scoring import gold_tuned_lexicon, score_lexicons
from harness_tasks.lexicon.tables import lexicon_table


def build_benchmark(task: str, corpus: Corpus) -> Benchmark:
    def evaluate(model: Learner | Encoder, seed: int) -> Outcome:
        learner = model if isinstance(model, Learner) else Readout(model)
        scores: list[Score] = []
        items: list[dict[str, str]] = []
        for protocol, lexicons, log_scores in _lexicons(learner, corpus, seed):
            scores += score_lexicons(corpus, lexicons, protocol)
            if log_scores:
                scores.append(Score("log_score", fmean(log_scores), protocol=protocol))
            items += _items(corpus, lexicons[0], protocol)
        return Outcome(scores, items, Profile.of(learner).notes)

    uses = word_uses([utterance.words for utterance in corpus.utterances])
    return Benchmark(
        evaluate,
        corpus.fingerprint,
        targets=[use for own in uses.values() for use in own],
        table=lexicon_table(task, corpus),
        references=published_rows() if corpus.name == "rollins" else (),
    )


def _lexicons(
    learner: Learner, corpus: Corpus, seed: int
) -> Iterator[tuple[ScoringProtocol, Sequence[Collection[NamedPair]], list[float]]]:
    """Under each protocol, the lexicon of each seed, and any log scores."""
    blind, profile = BlindCorpus(corpus, seed), Profile.of(learner)
    situations = blind.situations(profile)
    for protocol, own in settings_on(learner, corpus.name):
        runs = [own.learn(situations, each) for each in seeds_for(profile, seed)]
        log_scores = [run.log_score for run in runs if run.log_score is not None]
        yield protocol, [set(blind.named(run.lexicon)) for run in runs], log_scores
    if corpus.name not in profile.gold_tuned and (corpus.gold or corpus.has_intentions):
        named = [dict(zip(blind.named(r.scores), r.scores.values(), strict=True)) for r in runs]
        yield "gold-tuned", [gold_tuned_lexicon(corpus, scores) for scores in named], []


def _items(corpus: Corpus, lexicon: Collection[NamedPair], protocol: str) -> list[dict[str, str]]:
    learned = set(lexicon)
    verdicts = {
        "hits": learned & corpus.gold,
        "false pairs" if corpus.gold else "learned": learned - corpus.gold,
        "misses": corpus.gold - learned,
    }
    return [
        {"protocol": protocol, "item": f"{word}–{label}", "verdict": verdict}
        for verdict, pairs in verdicts.items()
        for word, label in sorted(pairs, key=lambda pair: pair[::-1])
    ]
