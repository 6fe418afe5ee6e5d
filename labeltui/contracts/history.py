"""One rater's verdicts over time, read as the values of a schema."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from labeltui.contracts.schema import LabelKey, Schema, Values, value_at
from labeltui.model.rubric import Rubric
from labeltui.model.verdict import Answer, Mark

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
        latest = _standing(self._rows(subject, self._criteria))
        return any(m.answer is Answer.UNSURE for marks in latest.values() for m in marks.values())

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
            every = self._rows(subject, [criterion.id for criterion in schema.criteria])
            rows = [row for row in every if left_at is None or row[3].at <= left_at]
            readings[key] = _read(schema, slots, _standing(rows, first), left_at is not None)
        return readings[key]


def lowest(confidences: Iterable[float | None]) -> float | None:
    """None if any is missing."""
    every = list(confidences)
    known = [confidence for confidence in every if confidence is not None]
    return min(known) if known and len(known) == len(every) else None


def _standing(rows: Iterable[Row], first: bool = False) -> dict[LabelKey, dict[str, Mark]]:
    marks: dict[LabelKey, dict[str, Mark]] = defaultdict(dict)
    in_order = sorted(rows, key=lambda row: (row[3].at, row[3].id), reverse=first)
    for wording, context, criterion, mark in in_order:
        marks[LabelKey(wording, context)][criterion] = mark
    return marks


def _read(
    schema: Schema,
    slots: Sequence[LabelKey],
    standing: dict[LabelKey, dict[str, Mark]],
    reviewer: bool,
) -> ClusterAnswer | None:
    values, sureness = {}, {}
    used: list[Mark] = []
    for slot in slots:
        marks = standing[LabelKey(slot.wording, "")] | standing[slot]
        if (value := schema.value(marks, complete=reviewer)) is not None:
            values[slot] = value
            sureness[slot] = lowest(m.confidence for m in marks.values() if m.answer in _DECIDED)
            used += marks.values()
    if any(value_at(values, slot) is None for slot in slots):
        return None
    if not reviewer:
        values, sureness = ({s: value_at(own, s) for s in slots} for own in (values, sureness))
    return ClusterAnswer(values, sureness, all(m.blind for m in used), max(m.at for m in used))
