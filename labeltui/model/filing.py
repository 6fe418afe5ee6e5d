"""Filings, spot checks and proposed labels: the records that coverage is made from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from hashlib import blake2b
from typing import Self

from labeltui.model.ids import Record, digest
from labeltui.model.verdict import Answer

FILING, PROPOSING = "filing", "propose"
"""The purposes of the calls that file arguments, and of those that write a better label."""
MOST_PICKS = 3


def argument_key(text: str) -> str:
    """The same text is the same argument, in any tree."""
    # As `digest("argument", text)`, but quicker: a large study has all its texts hashed.
    return blake2b(
        f"argument\x1f{text}".encode("utf-8", "surrogatepass"), digest_size=10
    ).hexdigest()


def unit_key(argument: str, level: int) -> str:
    """An argument on one level, as the subject of a sighting or of a contract."""
    return f"{argument}/{level}"


def is_unit(subject: str) -> bool:
    return "/" in subject


class Placement(StrEnum):
    """Where a filing put an argument."""

    OWN = "own"
    ELSEWHERE = "elsewhere"
    NOWHERE = "nowhere"


@dataclass(frozen=True, kw_only=True, slots=True)
class LabelList(Record):
    """The distinct labels of one level. Arms that have the same ones share their filings."""

    labels: Sequence[str]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        labels = sorted(set(filter(None, texts)))
        return cls(id=digest("labels", *labels), labels=labels)


@dataclass(frozen=True, kw_only=True, slots=True)
class Filing(Record):
    """The labels that a judge put one argument under, not knowing its cluster."""

    rater: str
    label_list: str
    argument: str
    picks: Sequence[int]
    """Places in the list, the best first."""
    offered: int
    """How many of the list's labels the judge was shown."""
    call: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class SpotCheck(Record):
    """A reviewer's answer to "does this label speak for this argument?". The latest counts."""

    reviewer: str
    argument: str
    level: int
    label: str
    answer: Answer
    blind: bool = True
    """False if the reviewer had seen where a judge filed the argument."""
    seconds: float | None = None


def spoken_for_by(checks: Iterable[SpotCheck | None]) -> bool | None:
    """Whether any of an argument's labels speaks for it. None while one that might is open."""
    said = {check.answer if check else Answer.UNSURE for check in checks}
    return Answer.FINE in said or (None if Answer.UNSURE in said else False)


@dataclass(frozen=True, kw_only=True, slots=True)
class Proposal(Record):
    """A label that an LLM wrote to replace `was`. Accepting it makes an ordinary fix."""

    rater: str
    arm: str
    subject: str
    was: str
    text: str
    description: str
    unseen: Sequence[str]
    """The arguments that were kept from its writer, to measure it on."""
    call: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Rejection(Record):
    """The latest one on a proposal counts."""

    reviewer: str
    proposal: str
    undone: bool = False
