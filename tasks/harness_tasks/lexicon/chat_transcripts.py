"""Situations from a CHAT transcript whose dependent tiers list the objects."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import pylangacq

from harness import UsageError
from harness_tasks.lexicon.corpus import Utterance
from harness_tasks.lexicon.own_text import labels_in, words_in
from harness_tasks.own_files import limits
from harness_tasks.own_files.faults import Faults
from harness_tasks.own_files.files import read_text
from harness_tasks.own_files.typed_text import likely_meant, tidy

OBJECTS_TIER = "%xobj"
INTENDED_TIER = "%xint"

_TIER = re.compile(r"([*%][^\s:]+):(.*)")
# CHAT's own tier for intonation.
_NO_SLIP = "%int"


@dataclass
class _Turn:
    origin: str
    speaker: str
    tiers: dict[str, list[str]] = field(default_factory=dict)

    def text(self, tier: str) -> str:
        return tidy(" ".join(self.tiers.get(tier, [])))


def read_transcript(path: Path, faults: Faults) -> list[tuple[str, Utterance]]:
    """What the child heard, each utterance after its origin."""
    headers, turns = _scan(path, faults)
    if not any(OBJECTS_TIER in turn.tiers for turn in turns):
        raise UsageError(f"{path}: no utterance has a tier {OBJECTS_TIER} with the objects in view")
    main_tiers = [f"*{turn.speaker}:\t{turn.text('*') or '0 .'}" for turn in turns]
    chat = pylangacq.CHAT.from_strs(["\n".join([*headers, *main_tiers])], strict=False)
    children = {"CHI", *(p.code for p in chat.participants() if p.role == "Target_Child")}
    spoken = [utterance.tokens for utterance in chat.utterances() if utterance.tokens is not None]
    if len(spoken) != len(turns):
        raise UsageError(f"{path}: pylangacq reads {len(spoken)} of its {len(turns)} utterances")
    heard = []
    for turn, tokens in zip(turns, spoken, strict=True):
        if turn.speaker in children:
            continue
        # Terminators such as +... are tokens too.
        text = " ".join(token.word for token in tokens if not token.word.startswith("+"))
        with faults.gathering():
            limits.require_within(limits.CELL_CHARACTERS, len(text), "characters", turn.origin)
            objects = labels_in(turn.text(OBJECTS_TIER), turn.origin)
            intended = labels_in(turn.text(INTENDED_TIER), turn.origin)
            heard.append(
                (turn.origin, Utterance(words_in(text), objects, intended, tidy(path.stem)))
            )
    return heard


def _scan(path: Path, faults: Faults) -> tuple[list[str], list[_Turn]]:
    """Splits the tiers: pylangacq keeps no line numbers, and drops or joins faulty lines."""
    headers: list[list[str]] = []
    turns: list[_Turn] = []
    continued: list[str] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        origin, tier = f"{path}, line {number}", _TIER.fullmatch(line.lstrip())
        if tier and tier[1].startswith("*"):
            continued = [tier[2]]
            turns.append(_Turn(origin, tier[1][1:].upper(), {"*": continued}))
        elif tier and turns:
            name, continued = tier[1].lower(), [tier[2]]
            meant = likely_meant(name, [OBJECTS_TIER, INTENDED_TIER])
            if meant and name not in (meant, _NO_SLIP):
                faults.add(origin, f"the tier {name} is not read. Is it {meant}?")
            elif meant == name and name in turns[-1].tiers:
                faults.add(origin, f"the utterance above has a {name} tier already")
            turns[-1].tiers[name] = continued
        elif line.startswith("@"):
            continued = [line]
            if line.startswith(("@Participants", "@ID")):
                headers.append(continued)
        elif not line or line[0].isspace():
            continued.append(line)
        else:
            faults.add(
                origin,
                "a line is a header (@Begin), an utterance (*MOT:), a tier below one "
                f"({OBJECTS_TIER}:), or goes on from the last line after a tab",
            )
    return ["".join(lines) for lines in headers], turns
