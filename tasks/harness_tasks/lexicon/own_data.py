"""A user's situations, as a table or as CHAT transcripts, with an optional gold lexicon."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from harness_tasks.lexicon.chat_transcripts import read_transcript
from harness_tasks.lexicon.corpus import (
    CUES,
    Corpus,
    NamedPair,
    Utterance,
    absent_gold,
    cues_in_view,
)
from harness_tasks.lexicon.own_text import labels_in, words_in
from harness_tasks.own_files.faults import Faults
from harness_tasks.own_files.files import copy_example, entries
from harness_tasks.own_files.header import Layout
from harness_tasks.own_files.table import Row, read_table
from harness_tasks.own_files.typed_text import likely_meant, plain

SITUATIONS = Layout(
    "situations",
    ("utterance", "objects"),
    ("intended", "recording", *CUES),
    {"object": "objects"},
    ignored=("speaker", "listener"),
)
GOLD = Layout("gold_lexicon", ("word", "object"))


def load_folder(folder: Path) -> Corpus | None:
    """None if the folder has no situations. Raises `UsageError` with all faults."""
    faults = Faults()
    heard = _read_situations(folder, faults)
    # A word or an object may seem absent only because its row couldn't be read.
    is_whole = not faults
    gold_rows = read_table(folder, GOLD, faults) or []
    if heard is None:
        if gold_rows:
            faults.add(str(folder), "the gold lexicon needs a table 'situations' or .cha files")
        faults.refuse()
        return None
    utterances = [replace(u, cues=cues_in_view(u.cues, u.objects)) for _, u in heard]
    gold = _read_gold(gold_rows, faults)
    if is_whole:
        _check_labels(heard, faults)
        for origin, kind, name in absent_gold(gold, utterances):
            faults.add(origin, f"the {kind} '{name}' never occurs in the situations")
    faults.refuse()
    return Corpus("own data", utterances, frozenset(pair for _, pair in gold))


def write_template(folder: Path) -> None:
    copy_example(Path(__file__).with_name("own_example"), folder)


def contents(corpus: Corpus) -> list[str]:
    """What `harness check` says of the corpus."""
    utterances = corpus.utterances
    cues = {cue for utterance in utterances for cue, _ in utterance.cues}
    return [
        f"Situations: {len(utterances):,}. "
        f"Words: {len({word for u in utterances for word in u.words}):,}. "
        f"Objects: {len({label for u in utterances for label in u.objects}):,}. "
        f"Recordings: {len({u.recording for u in utterances}):,}.",
        f"Situations with no object: {sum(not u.objects for u in utterances):,}. "
        f"With an intended one: {sum(bool(u.intended) for u in utterances):,}.",
        f"Gold pairs: {len(corpus.gold):,}. Cues: {', '.join(sorted(cues)) or 'none'}.",
    ]


def _read_situations(folder: Path, faults: Faults) -> list[tuple[str, Utterance]] | None:
    rows = read_table(folder, SITUATIONS, faults)
    transcripts = [path for path in entries(folder) if path.suffix.lower() == ".cha"]
    for path in entries(folder):
        if path.name.lower().endswith((".chat", ".cha.txt")):
            faults.add(str(path), "it is not read. A transcript's name ends in .cha")
    if rows is None and not transcripts:
        return None
    if rows and transcripts:
        faults.add(str(transcripts[0]), "the table 'situations' is here too. Keep one of the kinds")
    heard = []
    for path in transcripts:
        with faults.gathering():
            heard += read_transcript(path, faults)
    recordings: dict[str, str] = {}
    recording = ""
    for row in rows or []:
        # People write a recording's name on its first row alone.
        recording = row["recording"] or recording
        spelling = recordings.setdefault(plain(recording), recording)
        with faults.gathering():
            heard.append((row.origin, _utterance(row, spelling)))
    return [(origin, u) for origin, u in heard if u.words or u.objects or u.intended]


def _utterance(row: Row, recording: str) -> Utterance:
    def labels(column: str) -> tuple[str, ...]:
        return labels_in(row[column], row.origin) if row[column] else ()

    cues = tuple((cue, label) for cue in CUES for label in labels(cue))
    words = words_in(row["utterance"])
    return Utterance(words, labels("objects"), labels("intended"), recording, cues)


def _check_labels(heard: Sequence[tuple[str, Utterance]], faults: Faults) -> None:
    seen = {label for _, utterance in heard for label in utterance.objects}
    meant_by = cache(lambda label: likely_meant(label, seen))
    for origin, utterance in heard:
        # One may mean or look at something that is never listed, so only a likely slip is a fault.
        for role, label in [*utterance.cues, *(("intended", x) for x in utterance.intended)]:
            if label not in seen and (meant := meant_by(label)):
                faults.add(origin, f"'{label}' ({role}) is never in view. Is it '{meant}'?")


def _read_gold(rows: Sequence[Row], faults: Faults) -> list[tuple[str, NamedPair]]:
    pairs = []
    for row in rows:
        with faults.gathering():
            word, label = row.filled(*GOLD.required)
            words, labels = words_in(word), labels_in(label, row.origin)
            if len(words) != 1 or len(labels) != 1:
                raise row.fault(
                    f"'{word}' and '{label}' must be one word and one object. Give each pair its "
                    "own row, and join a name's parts with _"
                )
            pairs.append((row.origin, (words[0], labels[0])))
    return pairs
