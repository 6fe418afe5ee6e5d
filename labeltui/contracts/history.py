"""One rater's verdicts over time, read as the values of a schema."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from labeltui.contracts.schema import Schema, Slot, Values, value_at
from labeltui.model.rubric import Rubric
from labeltui.model.verdict import Answer, Mark, Sheet

_Row = tuple[Slot, str, Mark]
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
        self._since: dict[str, int] = {}
        self._readings: dict[str, dict[object, Reading | None]] = {}

    def put(self, subject: str, wording: str, context: str, criterion: str, mark: Mark) -> None:
        self.subjects.add(subject)
        self._rows[subject].append((Slot(wording, context), criterion, mark))
        self._readings.pop(subject, None)
        if mark.at < self._since.get(subject, math.inf):
            self._since[subject] = mark.at

    def rated(self, before: float = math.inf) -> set[str]:
        return {subject for subject, since in self._since.items() if since < before}

    def has_met(self, subject: str, slots: Iterable[Slot]) -> bool:
        """Whether each of these labels has a verdict, be it an abstention."""
        met = {slot.wording for slot, _, _ in self._rows.get(subject, ())}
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
                if row[1] in wanted and (left_at is None or row[2].at <= left_at)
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
    for slot, criterion, mark in sorted(rows, key=lambda r: (r[2].at, r[2].id), reverse=first):
        marks[slot][criterion] = mark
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
