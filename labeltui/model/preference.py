"""Answers in A/B tests."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

from labeltui.model.ids import Record

MAX_STARS = 5
MAX_CONFIDENCE = 3


class Context(StrEnum):
    """What is shown with a label. The values are kouchou-ai's."""

    REPRESENTATIVES = "label_with_representatives"
    SIBLINGS = "sibling_label_set"
    LABEL = "label_only"


class Reason(StrEnum):
    COVERS_MORE = "covers_more"
    DISTINGUISHES_SIBLINGS = "distinguishes_siblings"
    MORE_CONCISE = "more_concise"
    LESS_UNSUPPORTED = "less_unsupported"
    BETTER_HEADING = "better_heading"


class Choice(StrEnum):
    LEFT = "left"
    RIGHT = "right"
    TIE = "tie"
    UNSURE = "unsure"

    @property
    def picks(self) -> bool:
        return self in (Choice.LEFT, Choice.RIGHT)

    @property
    def mirrored(self) -> "Choice":
        return {Choice.LEFT: Choice.RIGHT, Choice.RIGHT: Choice.LEFT}.get(self, self)


@dataclass(frozen=True, kw_only=True, slots=True)
class Decision(Record):
    rater: str
    subject: str
    context: Context
    tested: Sequence[str]
    """The ids of all the arms that were under test."""
    evidence: Sequence[int] = ()
    """Positions of the arguments shown."""
    blind: bool = True
    confidence: int | None = None
    comment: str = ""
    """A reviewer's comment, or a judge's rationale."""
    seconds: float | None = None
    undoes: str = ""
    """The id of an answer that this record takes back. It is then no answer itself."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Preference(Decision):
    left_arms: Sequence[str]
    """The arms under test that showed as the left label. For a judge, left is first."""
    right_arms: Sequence[str]
    left_label: str
    right_label: str
    choice: Choice
    reasons: Sequence[str] = ()
    call: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Rating(Decision):
    arm: str
    label: str
    stars: int


D = TypeVar("D", bound=Decision)


def standing(records: Iterable[D]) -> list[D]:
    """The answers that were not taken back, oldest first."""
    ordered = sorted(records, key=lambda record: (record.at, record.id))
    undone = {record.undoes for record in ordered}
    return [record for record in ordered if not record.undoes and record.id not in undone]
