"""The lexicon tasks: their data, their scores, their protocols and the two phenomena."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import harness
from harness import SOCIAL_CUES, Learned, Learner, Model, Profile, UsageError
from harness_tasks.lexicon.blinding import BlindCorpus
from harness_tasks.lexicon.builtin_data import load_builtin
from harness_tasks.lexicon.corpus import Corpus, Utterance
from harness_tasks.lexicon.own_data import load_folder
from harness_tasks.lexicon.readout import Readout
from harness_tasks.lexicon.references import published_rows
from harness_tasks.lexicon.scoring import gold_tuned_lexicon, score_lexicons
from harness_tasks.lexicon.simulator import simulate
from harness_tasks.lexicon.study_data import load_fernald_morikawa, load_rollins
from support.commands import page, read_csv
from support.encoders import Function, noise
from support.lexicons import saved_lexicons

BUILTIN = load_builtin()
RIVALS = "association-frequency,*-given-*,mutual-information"


def figures(corpus, *lexicons):
    return {score.metric: score.value for score in score_lexicons(corpus, lexicons, "blind")}


def values(run, metric, protocol):
    rows = run.scores.query("source == 'measured' and metric == @metric and protocol == @protocol")
    return dict(zip(rows["model"], rows["value"], strict=True))


class Spy:
    def __init__(self, profile, answer=lambda situations, seed: Learned({}, [])):
        self.profile, self.answer, self.calls = profile, answer, []

    def learn(self, situations, seed):
        self.calls.append((situations, seed))
        return self.answer(situations, seed)

    def run(self, task="lexicon", **options):
        model = Model("spy", lambda context: self, protocol=Learner)
        return harness.run(model, task, "builtin", quiet=True, **options)


def test_the_scores_by_hand():
    corpus = Corpus(
        "by hand",
        [
            Utterance(("two", "pigs"), ("pig", "pig", "cow"), ("pig", "pig")),
            Utterance(("pigs", "moo"), ("pig", "cow"), ("cow",)),
            Utterance(("where", "cow"), (), ("cow",)),
            Utterance(("it",), ("pig",), ("pig",)),
        ],
        frozenset({("pigs", "pig"), ("cow", "cow"), ("it", "cow")}),
    )
    lexicon = {("pigs", "pig"), ("moo", "cow")}
    assert figures(corpus, lexicon) == pytest.approx(
        {
            "pairs": 2,
            **{"lexicon_precision": 1 / 2, "lexicon_recall": 1 / 3, "lexicon_f": 2 / 5},
            **{"referent_precision": 3 / 4, "referent_recall": 3 / 5, "referent_f": 2 / 3},
        }
    )
    over_seeds = figures(corpus, lexicon, set())
    assert over_seeds["lexicon_f"] == pytest.approx(0.2)
    assert over_seeds["lexicon_f_sd"] == pytest.approx(0.08**0.5)
    scores = {("pigs", "pig"): 10, ("moo", "cow"): 6, ("cow", "cow"): 4, ("two", "cow"): 1}
    assert gold_tuned_lexicon(corpus, scores) == list(scores)[:3]


@pytest.mark.parametrize(
    ("utterances", "gold", "cause"),
    [
        ([], [], "is empty"),
        ([Utterance(("hi",), ())], [], "no utterance with an object"),
        ([Utterance(("hi",), ("cow",))], [("moo", "cow")], "gold word 'moo' never occurs"),
        ([Utterance(("hi",), ("cow",))], [("hi", "pig")], "gold object 'pig' never occurs"),
    ],
)
def test_a_bad_corpus_names_its_fault(utterances, gold, cause):
    with pytest.raises(UsageError, match=cause):
        Corpus("mine", utterances, frozenset(gold))


@pytest.mark.parametrize(
    ("name", "load"), [("rollins", load_rollins), ("fm", load_fernald_morikawa)]
)
def test_the_corpora_are_read_whole(name, load, mirror, reference):
    corpus, rows = load(), read_csv(reference / name / "situations.csv")
    assert [
        [u.recording, *map(" ".join, (u.words, u.objects, u.intended))] for u in corpus.utterances
    ] == rows[["video", "words", "objects", "intended"]].values.tolist()
    gold = read_csv(reference / name / "gold_lexicon.csv")
    assert corpus.gold == set(zip(gold["word"], gold["object"], strict=True))
    assert (
        round(figures(corpus, corpus.gold)["referent_f"], 3)
        == {"rollins": 0.712, "fm": 0.607}[name]
    )
    gazes = rows["kid_eyes" if name == "fm" else "social_cues"]
    for utterance, coded in zip(corpus.utterances, gazes, strict=True):
        codes = [f"ie:{code}" if name == "fm" else code for code in coded.split()]
        expected = {o for o in utterance.objects if {f"ie:{o}", f"ie:{o}s"} & set(codes)}
        assert {o for cue, o in utterance.cues if cue == "listener_gaze"} == expected


def test_the_saved_lexicons_give_the_published_rows(mirror, reference):
    corpus, saved = load_rollins(), saved_lexicons(reference)
    for row in published_rows():
        published = {s.metric: s.value for s in row.scores if s.metric != "log_score"}
        assert figures(corpus, saved[row.details.name]) == pytest.approx(published)
    assert [[round(s.value, 3) for s in row.scores[1:7]] for row in published_rows()] == [
        [0.060, 0.265, 0.098, 0.270, 0.808, 0.405],
        [0.068, 0.206, 0.102, 0.589, 0.364, 0.450],
        [0.066, 0.324, 0.109, 0.321, 0.794, 0.457],
        [0.060, 0.471, 0.106, 0.360, 0.375, 0.367],
        [0.088, 0.265, 0.132, 0.569, 0.409, 0.476],
        [0.146, 0.382, 0.211, 0.400, 0.567, 0.469],
        [0.667, 0.471, 0.552, 0.833, 0.447, 0.582],
        [0.565, 0.382, 0.456, 0.774, 0.364, 0.495],
    ]


def test_the_rivals_on_rollins(mirror, reference):
    run = harness.run(RIVALS, "lexicon", "study", quiet=True)
    assert {name: round(f, 3) for name, f in values(run, "lexicon_f", "gold-tuned").items()} == {
        **{"association-frequency": 0.098, "object-given-word": 0.102, "word-given-object": 0.109},
        **{"mutual-information": 0.175, "ibm1-object-given-word": 0.125},
        "ibm1-word-given-object": 0.25,
    }
    (listing,) = Path("results/items").glob("*gold-tuned*")
    sections = {text.split()[0]: text for text in listing.read_text("utf-8").split("\n## ")}
    for name, saved in list(saved_lexicons(reference).items())[:3]:
        learned = sections[name].partition("**misses**")[0].replace(",", " ").split()
        assert {tuple(pair.split("–")) for pair in learned if "–" in pair} == saved

    blind = run.tables["Lexicon learning: Rollins (study data)"]
    tuned = run.tables["Lexicon learning: Rollins, gold-tuned (study data)"]
    assert (len(blind), blind["rank"].count(), set(blind["protocol"])) == (6, 6, {"blind"})
    assert ((tuned["source"] == "published").sum(), tuned["rank"].count()) == (8, 0)
    assert run.scores.query("source == 'published'")["model"].nunique() == 8
    assert all(path.name in page() for path in Path("results/figures").glob("*.png"))


def test_a_learner_sees_shuffled_ids_and_only_the_cues_that_it_declares():
    plain, social = Spy(Profile()), Spy(Profile(uses=(SOCIAL_CUES,), stochastic=True))
    plain.run()
    run = social.run(seed=7)
    ((first, _),), (second, _) = plain.calls, social.calls[0]
    assert {thing for situation in first for thing in situation.objects} == set(range(24))
    assert [s.objects for s in first] != [s.objects for s in second]
    assert [any(s.cues for s in situations) for situations in (first, second)] == [False, True]
    assert [seed for _, seed in social.calls] == [7, 8, 9, 10, 11]
    assert run.tables["Lexicon learning (builtin data)"]["Uses"].tolist() == [SOCIAL_CUES]


@pytest.mark.parametrize(("tuned_on", "rank"), [((), [1]), (("builtin",), [])])
def test_a_learner_is_not_ranked_on_its_own_development_data(tuned_on, rank):
    table = Spy(Profile(tuned_on)).run().tables["Lexicon learning (builtin data)"]
    assert table["rank"].dropna().tolist() == rank
    assert table["protocol"].tolist() == ["development" if tuned_on else "blind"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda *_: Learned({}, [("ball", "ball")]), "not in the corpus"),
        (lambda *_: Learned({("ball", 0): float("nan")}, []), "scores are 0 or more"),
    ],
)
def test_a_wrong_answer_fails_the_job(answer, cause):
    run = Spy(Profile(), answer).run()
    assert (run.ok, run.scores.empty) == (False, True)
    assert cause in run.problems[0].cause


def test_the_readout_gains_from_vectors_that_know_names_and_only_from_those():
    names = {word for word, _ in BUILTIN.gold}
    knowing = Function(lambda t: noise(t.word, 64) + 2 * (t.word in names), "knowing")
    constant = Function(lambda target: np.ones(4), "constant")
    run = harness.run(
        [knowing, constant, "readout-without-vectors"], "lexicon", "builtin", quiet=True
    )
    f = values(run, "lexicon_f", "development")
    assert f["constant"] == f["readout-without-vectors"]
    assert f["knowing"] > f["constant"] + 0.1


def test_the_readout_cuts_long_utterances_for_the_encoder():
    corpus = replace(BUILTIN, utterances=[*BUILTIN.utterances, Utterance(("la",) * 200, ("ball",))])
    encoder = Function(lambda target: noise(target.word))
    Readout(encoder).learn(BlindCorpus(corpus, 0).situations(Profile()), 0)
    assert 13 < max(len(target.text.split()) for target in encoder.seen) <= 25


def test_mutual_exclusivity():
    run = harness.run(
        "association-frequency,word-given-object", "mutual-exclusivity", "builtin", quiet=True
    )
    for metric, expected in (("new_object_pct", [50, 100]), ("one_trial_pct", [0, 100])):
        assert list(values(run, metric, "development").values()) == expected
    table = run.tables["Mutual exclusivity (builtin data)"].set_index("model")["Prefers"]
    assert table.tolist() == ["the new object", "the new object", "neither"]


def test_always_choosing_the_first_object_is_no_preference():
    def first_object(situations, seed):
        return Learned({(situations[-1].words[0], situations[-1].objects[0]): 1}, [])

    run = Spy(Profile(), first_object).run("mutual-exclusivity")
    assert values(run, "new_object_pct", "blind") == {"spy": 50}


def test_object_individuation_gives_the_papers_surprisals():
    run = harness.run("intentional,mutual-information", "object-individuation", quiet=True)
    tuned = run.scores.query("protocol == 'gold-tuned' and data == 'study'")
    assert tuned["value"].round(3).tolist() == [0.838, 0.567, 0.649, 0.740]
    assert {(p.model, p.status) for p in run.problems} == {("mutual-information", "not applicable")}
    assert page().count("8.6 / 7.3 | 5.4 / 7.8") == 2


def test_the_simulator_is_seeded_and_writes_a_data_folder():
    corpus = simulate(450, seed=3)
    assert corpus.fingerprint == simulate(450, seed=3).fingerprint != simulate(450, 4).fingerprint
    command = [sys.executable, "-m", "harness_tasks.lexicon.simulator", "made", "450", "3"]
    subprocess.run(command, check=True)
    read = load_folder(Path("made"))
    assert (list(read.utterances), read.gold) == (corpus.utterances, corpus.gold)
    assert len(corpus.utterances) == 450
