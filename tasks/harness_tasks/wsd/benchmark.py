"""One experiment on one data set."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace

from harness import Benchmark, Encoder, Outcome, Reference, Table, Target
from harness_tasks.wsd.dataset import Corpus, SenseData, SenseScorer, Story
from harness_tasks.wsd.design import Experiment
from harness_tasks.wsd.examples import other_examples, sampled
from harness_tasks.wsd.marked_text import marked
from harness_tasks.wsd.prototypes import prototype_cosines
from harness_tasks.wsd.scoring import score_stories, verdict


def build_benchmark(
    experiment: Experiment, data: SenseData, table: Table, references: Sequence[Reference] = ()
) -> Benchmark:
    stories = [story for story in data.stories if story.cell in experiment.cells]
    corpus = {sense: data.corpus[sense] for story in stories for sense in story.senses}

    def evaluate(model: Encoder | SenseScorer, seed: int) -> Outcome:
        if isinstance(model, SenseScorer):
            cosines = [model.score_senses(corpus, story) for story in stories]
        else:
            cosines = prototype_cosines(model, corpus, stories)
        items: list[dict[str, str | int | float]] = [
            {
                "item": story.item,
                "word": story.word,
                "condition": story.cell.condition,
                "cue": story.cell.cue,
                "cos_dominant": dominant,
                "cos_subordinate": subordinate,
                "verdict": verdict(story.cell, dominant, subordinate),
            }
            for story, (dominant, subordinate) in zip(stories, cosines, strict=True)
        ]
        return Outcome(score_stories(experiment, stories, cosines, data.children), items)

    def with_prototypes(name: str, seed: int) -> Benchmark:
        return build_benchmark(
            experiment, other_examples(name, replace(data, stories=stories)), table
        )

    def with_sentences(count: str, seed: int) -> Benchmark:
        fewer = replace(data, corpus=sampled(corpus, int(count), seed), stories=stories)
        return build_benchmark(experiment, fewer, table)

    examples = [target for targets in corpus.values() for target in targets]
    return Benchmark(
        evaluate,
        _fingerprint(corpus, stories),
        targets=examples + [story.target for story in stories],
        table=table,
        references=references,
        texts={story.item: marked(story.target) for story in stories},
        settings={"prototypes": with_prototypes, "sentences": with_sentences},
    )


def _fingerprint(corpus: Corpus, stories: list[Story]) -> str:
    def span(target: Target) -> tuple[str, int, int]:
        return target.text, target.start, target.end

    content = [
        {sense: list(map(span, targets)) for sense, targets in corpus.items()},
        [(s.item, s.word, s.cell.condition, s.cell.cue, s.senses, span(s.target)) for s in stories],
    ]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
