"""One rater's verdicts over time, read as the values of a schema."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from labeltui.contracts.schema import LabelKey, Schema, Values, value_at
from labeltui.model.rubric import Rubric
from labeltui.model.verdict import DECIDED, Answer, Mark, Sheet

Row = tuple[str, str, str, Mark]
"""A wording, a context, a criterion and its mark."""


class ClusterAnswer(NamedTuple):
    """A rater's answer for every distinct label of one cluster."""

    values: Values
    sureness: Mapping[LabelKey, float | None]
    """For each label, the lowest confidence of its verdicts; None if any has none."""
    blind: bool
    last_at: int


class History:
    """Every verdict of one rater under one rubric, so that it can be read as of any time.

    `fetch` gets the verdicts on one subject and some criteria, since a test needs only a few.
    """

    def __init__(self, rubric: Rubric, fetch: Callable[[str, Collection[str]], list[Row]]) -> None:
        self.first_at: dict[str, int] = {}
        """By subject, for those with any verdict."""
        self.last_at = 0
        self._criteria = [criterion.id for criterion in rubric.label_criteria]
        self._rubric = rubric
        self._fetch = fetch
        self._wordings: dict[str, set[str]] = {}
        self._readings: dict[str, dict[object, ClusterAnswer | None]] = {}

    def note(self, subject: str, first_at: int, last_at: int) -> None:
        """Record that this subject has new verdicts, given between these times."""
        self.first_at[subject] = min(first_at, self.first_at.get(subject, first_at))
        self.last_at = max(last_at, self.last_at)
        self._wordings.pop(subject, None)
        self._readings.pop(subject, None)

    def rated(self, before: float = math.inf) -> set[str]:
        return {key for key, at in self.first_at.items() if at < before}

    def has_verdicts(self, subject: str, labels: Iterable[LabelKey]) -> bool:
        """Whether each of these labels has a verdict. An abstention counts."""
        if subject not in self._wordings:
            self._wordings[subject] = {row[0] for row in self._rows(subject, self._criteria)}
        return all(label.wording in self._wordings[subject] for label in labels)

    def is_unsure(self, subject: str) -> bool:
        sheet = self._sheet(subject, self._criteria, None, first=False)
        return any(mark.answer is Answer.UNSURE for mark in sheet)

    def _sheet(
        self, subject: str, criteria: Collection[str], until: float | None, first: bool
    ) -> Sheet:
        sheet = Sheet(self._rubric, earliest=first)
        for wording, context, criterion, mark in self._rows(subject, criteria):
            if until is None or mark.at <= until:
                sheet.put(subject, wording, context, criterion, mark)
        return sheet

    def _rows(self, subject: str, criteria: Collection[str]) -> list[Row]:
        return self._fetch(subject, criteria) if subject in self.first_at else []

    def read(
        self,
        schema: Schema,
        subject: str,
        labels: tuple[LabelKey, ...],
        *,
        left_at: float | None = None,
        first: bool = False,
    ) -> ClusterAnswer | None:
        """The answer on a cluster, or None unless every distinct label has a value.

        A reviewer is read as of `left_at`. A judge is read as of now, or by its `first`
        verdicts, which no rerun can change.
        """
        if subject not in self.first_at:
            return None
        readings = self._readings.setdefault(subject, {})
        key = schema.name, labels, left_at, first
        if key not in readings:
            sheet = self._sheet(subject, [c.id for c in schema.criteria], left_at, first)
            readings[key] = _read(schema, sheet, subject, labels, left_at is not None)
        return readings[key]


def lowest(confidences: Iterable[float | None]) -> float | None:
    """None if any is missing."""
    every = list(confidences)
    known = [confidence for confidence in every if confidence is not None]
    return min(known) if known and len(known) == len(every) else None


def _read(
    schema: Schema, sheet: Sheet, subject: str, labels: Sequence[LabelKey], reviewer: bool
) -> ClusterAnswer | None:
    values, sureness = {}, {}
    used: list[Mark] = []
    for label in labels:
        marks = sheet.standing(subject, *label)
        if (value := schema.value(marks, complete=reviewer)) is not None:
            values[label] = value
            sureness[label] = lowest(m.confidence for m in marks.values() if m.answer in DECIDED)
            used += marks.values()
    if any(value_at(values, label) is None for label in labels):
        return None
    if not reviewer:
        values, sureness = ({s: value_at(own, s) for s in labels} for own in (values, sureness))
    return ClusterAnswer(values, sureness, all(m.blind for m in used), max(m.at for m in used))
