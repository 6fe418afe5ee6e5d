"""Scores that people gave elsewhere. How they were sampled is unknown, so they test nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from labeltui.model.ids import Record


class Grade(NamedTuple):
    """A value on a scale whose high end is good."""

    value: float
    low: float
    high: float

    @property
    def share(self) -> float:
        return (self.value - self.low) / (self.high - self.low)


@dataclass(frozen=True, kw_only=True, slots=True)
class Score(Record):
    """How good a label is, or with an `argument`, how well that fits it. The latest counts."""

    rater: str
    subject: str
    label: str
    argument: str = ""
    value: float
    low: float
    high: float

    @property
    def grade(self) -> Grade:
        return Grade(self.value, self.low, self.high)

    @property
    def question(self) -> tuple[str, str, str, str]:
        return self.rater, self.subject, self.label, self.argument


def standing_scores(oldest_first: Iterable[Score]) -> dict[tuple[str, str, str, str], Score]:
    return {score.question: score for score in oldest_first}


class RatingRow(NamedTuple):
    """One row of a table of ratings."""

    where: str
    """The file and row, for messages."""
    rater: str
    arm: str
    cluster_id: str
    label: str
    text: str
    """The argument whose fit is rated, if any."""
    grade: Grade | None
    others: Mapping[str, str]
    """The filled cells that may be answers to criteria, by their header."""
    comment: str = ""
    folder: str = ""
    """Where the table lies. An output beside it is the one meant, if nothing else decides."""
