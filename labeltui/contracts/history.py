"""One rater's verdicts over time, read as the values of a schema."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from labeltui.contracts.schema import LabelKey, Schema, Values, value_at
from labeltui.model.rubric import Rubric
from labeltui.model.verdict import Answer, Mark, Sheet

Row = tuple[str, str, str, Mark]
"""A wording, a context, a criterion and its mark."""
_DECIDED = (Answer.FINE, Answer.FAILING)


class ClusterAnswer(NamedTuple):
    """A rater's answer for every distinct label of one cluster."""

    values: Values
    sureness: Mapping[LabelKey, float | None]
    """For each label, the lowest confidence of its verdicts; None if any has none."""
    blind: bool
    at: int
    """When the last of its verdicts was given."""


class History:
    """Every verdict of one rater under one rubric, so that it can be read as of any time.

    `fetch` gives those on one subject and some criteria. A test needs few of a large study's.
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
        """There are new verdicts on this subject, given between these times."""
        self.first_at[subject] = min(first_at, self.first_at.get(subject, first_at))
        self.last_at = max(last_at, self.last_at)
        self._wordings.pop(subject, None)
        self._readings.pop(subject, None)

    def rated(self, before: float = math.inf) -> set[str]:
        return {key for key, at in self.first_at.items() if at < before}

    def has_met(self, subject: str, slots: Iterable[LabelKey]) -> bool:
        """Whether each of these labels has a verdict, be it an abstention."""
        if subject not in self._wordings:
            self._wordings[subject] = {row[0] for row in self._rows(subject, self._criteria)}
        return all(slot.wording in self._wordings[subject] for slot in slots)

    def is_unsure(self, subject: str) -> bool:
        return any(mark.answer is Answer.UNSURE for mark in self._sheet(subject, self._criteria))

    def _sheet(
        self,
        subject: str,
        criteria: Collection[str],
        until: float | None = None,
        first: bool = False,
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
        slots: tuple[LabelKey, ...],
        *,
        left_at: float | None = None,
        first: bool = False,
    ) -> ClusterAnswer | None:
        """None unless every distinct label is settled.

        A reviewer is read as of `left_at`. A judge is read as it stands, or by its `first`
        verdicts, which no rerun can change.
        """
        if subject not in self.first_at:
            return None
        readings, key = self._readings.setdefault(subject, {}), (schema.name, slots, left_at, first)
        if key not in readings:
            sheet = self._sheet(subject, [c.id for c in schema.criteria], left_at, first)
            readings[key] = _read(schema, sheet, subject, slots, left_at is not None)
        return readings[key]


def lowest(confidences: Iterable[float | None]) -> float | None:
    """None if any is missing."""
    every = list(confidences)
    known = [confidence for confidence in every if confidence is not None]
    return min(known) if known and len(known) == len(every) else None


def _read(
    schema: Schema,
    sheet: Sheet,
    subject: str,
    slots: Sequence[LabelKey],
    reviewer: bool,
) -> ClusterAnswer | None:
    values, sureness = {}, {}
    used: list[Mark] = []
    for slot in slots:
        marks = sheet.standing(subject, *slot)
        if (value := schema.value(marks, complete=reviewer)) is not None:
            values[slot] = value
            sureness[slot] = lowest(m.confidence for m in marks.values() if m.answer in _DECIDED)
            used += marks.values()
    if any(value_at(values, slot) is None for slot in slots):
        return None
    if not reviewer:
        values, sureness = ({s: value_at(own, s) for s in slots} for own in (values, sureness))
    return ClusterAnswer(values, sureness, all(m.blind for m in used), max(m.at for m in used))
