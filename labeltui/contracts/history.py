"""One rater's verdicts over time, read as the values of a schema."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from labeltui.contracts.schema import Schema, Slot, Values, value_at
from labeltui.model.rubric import Rubric
from labeltui.model.verdict import Answer, Mark, Sheet

_Row = tuple[str, str, str, Mark]
"""A wording, a context, a criterion and its mark."""
_DECIDED = (Answer.FINE, Answer.FAILING)


class Reading(NamedTuple):
    """A rater's answer for every distinct label of one cluster."""

    values: Values
    sureness: Mapping[Slot, float | None]
    """For each label, the lowest confidence of its verdicts; None if any has none."""
    blind: bool
    at: int
    """When the last of its verdicts was given."""


class History(Sheet):
    """Is filled like a sheet, but keeps every verdict, so that it can be read as of any time."""

    def __init__(self, rubric: Rubric) -> None:
        super().__init__(rubric)
        self._rows: dict[str, list[_Row]] = defaultdict(list)
        self._readings: dict[str, dict[object, Reading | None]] = {}

    def put(self, subject: str, wording: str, context: str, criterion: str, mark: Mark) -> None:
        self.subjects.add(subject)
        self._rows[subject].append((wording, context, criterion, mark))
        if subject in self._readings:
            del self._readings[subject]

    def rated(self, before: float = math.inf) -> set[str]:
        return {key for key, rows in self._rows.items() if any(row[3].at < before for row in rows)}

    def has_met(self, subject: str, slots: Iterable[Slot]) -> bool:
        """Whether each of these labels has a verdict, be it an abstention."""
        met = {row[0] for row in self._rows.get(subject, ())}
        return all(slot.wording in met for slot in slots)

    def is_unsure(self, subject: str) -> bool:
        latest = _standing(self._rows.get(subject, ()))
        return any(m.answer is Answer.UNSURE for marks in latest.values() for m in marks.values())

    def read(
        self,
        schema: Schema,
        subject: str,
        slots: tuple[Slot, ...],
        *,
        left_at: float | None = None,
        first: bool = False,
    ) -> Reading | None:
        """None unless every distinct label is settled.

        A reviewer is read as of `left_at`. A judge is read as it stands, or by its `first`
        verdicts, which no rerun can change.
        """
        if subject not in self._rows:
            return None
        readings, key = self._readings.setdefault(subject, {}), (schema.name, slots, left_at, first)
        if key not in readings:
            wanted = {criterion.id for criterion in schema.criteria}
            rows = [
                row
                for row in self._rows[subject]
                if row[2] in wanted and (left_at is None or row[3].at <= left_at)
            ]
            readings[key] = _read(schema, slots, _standing(rows, first), left_at is not None)
        return readings[key]


def lowest(confidences: Iterable[float | None]) -> float | None:
    """None if any is missing."""
    every = list(confidences)
    known = [confidence for confidence in every if confidence is not None]
    return min(known) if known and len(known) == len(every) else None


def _standing(rows: Iterable[_Row], first: bool = False) -> dict[Slot, dict[str, Mark]]:
    marks: dict[Slot, dict[str, Mark]] = defaultdict(dict)
    in_order = sorted(rows, key=lambda row: (row[3].at, row[3].id), reverse=first)
    for wording, context, criterion, mark in in_order:
        marks[Slot(wording, context)][criterion] = mark
    return marks


def _read(
    schema: Schema, slots: Sequence[Slot], standing: dict[Slot, dict[str, Mark]], reviewer: bool
) -> Reading | None:
    values, sureness = {}, {}
    used: list[Mark] = []
    for slot in slots:
        marks = standing[Slot(slot.wording, "")] | standing[slot]
        if (value := schema.value(marks, complete=reviewer)) is not None:
            values[slot] = value
            sureness[slot] = lowest(m.confidence for m in marks.values() if m.answer in _DECIDED)
            used += marks.values()
    if any(value_at(values, slot) is None for slot in slots):
        return None
    if not reviewer:
        values, sureness = ({s: value_at(own, s) for s in slots} for own in (values, sureness))
    return Reading(values, sureness, all(m.blind for m in used), max(m.at for m in used))
