"""What reviewers did besides giving verdicts."""

from dataclasses import dataclass
from enum import StrEnum

from labeltui.model.ids import Record


class Step(StrEnum):
    OPENED = "opened"
    LEFT = "left"
    """The reviewer moved on. Only now do their answers count for a contract."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Visit(Record):
    reviewer: str
    subject: str
    step: Step


@dataclass(frozen=True, kw_only=True, slots=True)
class Sighting(Record):
    """A reviewer was shown another rater's verdicts beside the labels of a subject.

    A sighting of oneself means that the arms' names were shown, which also ends blindness.
    """

    reviewer: str
    subject: str
    rater: str


@dataclass(frozen=True, kw_only=True, slots=True)
class Comment(Record):
    """The latest one counts; an empty one takes the comment back."""

    reviewer: str
    subject: str
    wording: str
    text: str


class FixAction(StrEnum):
    EDITED = "edited"
    FINE = "fine"
    """The label was looked at and needs no change."""
    UNDONE = "undone"


@dataclass(frozen=True, kw_only=True, slots=True)
class Fix(Record):
    """A change to one label of an arm. The latest one counts, and the arm itself never changes."""

    reviewer: str
    arm: str
    subject: str
    action: FixAction
    text: str = ""
    description: str = ""
    undoes: bool = False
    """Whether it is an undo, which repeats an older fix. A further undo goes further back."""
