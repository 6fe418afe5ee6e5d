"""The schema `fit`: whether its label speaks for an argument.

Filings and spot checks are read as verdicts on one criterion, with an argument on one level in
the place of a cluster. So every kind of contract, and every rule for reviews, applies unchanged.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from labeltui.contracts.history import ClusterAnswer, History
from labeltui.contracts.schema import FIT_RUBRIC, LabelKey, Schema
from labeltui.model.activity import Step, Visit
from labeltui.model.filing import SpotCheck, spoken_for_by, unit_key
from labeltui.model.ids import digest
from labeltui.text.catalogue import later, reworded

_FOR_ARGUMENTS = later(
    "a cluster>an argument|cluster>argument|Cluster>Argument|in random order>in the spot check"
)


def fit_key(own_labels: Iterable[str], label_list: str) -> LabelKey:
    """An argument's labels in one arm. A filing also depends on the other labels on offer."""
    return LabelKey("+".join(sorted({digest(text) for text in own_labels})), label_list)


def in_its_own_words(schema: Schema) -> AbstractContextManager[None]:
    """Contracts word their results for clusters. Within this, those on `fit` say arguments."""
    return reworded(_FOR_ARGUMENTS if schema.is_fit else "")


class NamedLabels(NamedTuple):
    """One filing."""

    at: int
    label_list: str
    labels: frozenset[str]
    """Digests of the labels that were named."""


class FilingHistory(History):
    """A judge objects to a label when it does not file the argument under it."""

    def __init__(self, filings: Callable[[str], Sequence[NamedLabels]], last_at: int) -> None:
        super().__init__(FIT_RUBRIC, lambda *_: [])
        self._filings, self.last_at = filings, last_at

    def has_verdicts(self, subject: str, labels: Iterable[LabelKey]) -> bool:
        return {label.context for label in labels} <= {f.label_list for f in self._filings(subject)}

    def read(
        self,
        schema: Schema,
        subject: str,
        labels: tuple[LabelKey, ...],
        *,
        left_at: float | None = None,
        first: bool = False,
    ) -> ClusterAnswer | None:
        ordered = sorted(self._filings(subject), key=lambda filing: filing.at, reverse=first)
        by_list = {filing.label_list: filing for filing in ordered}
        if any(label.context not in by_list for label in labels):
            return None
        values = {k: by_list[k.context].labels.isdisjoint(k.wording.split("+")) for k in labels}
        return ClusterAnswer(values, dict.fromkeys(labels), True, max(f.at for f in ordered))


class SpotHistory(History):
    """One reviewer's standing spot checks. An answer that was undone was never given."""

    def __init__(self, checks: Iterable[SpotCheck]) -> None:
        super().__init__(FIT_RUBRIC, lambda *_: [])
        self._checks: dict[str, dict[str, SpotCheck]] = {}
        for check in checks:
            unit = unit_key(check.argument, check.level)
            self._checks.setdefault(unit, {})[digest(check.label)] = check
            self.note(unit, check.at, check.at)

    def read(
        self,
        schema: Schema,
        subject: str,
        labels: tuple[LabelKey, ...],
        *,
        left_at: float | None = None,
        first: bool = False,
    ) -> ClusterAnswer | None:
        until = math.inf if left_at is None else left_at
        checks = {key: c for key, c in self._checks.get(subject, {}).items() if c.at <= until}
        values, used = {}, list[SpotCheck]()
        for label in labels:
            given = [checks.get(part) for part in label.wording.split("+")]
            if (spoken_for := spoken_for_by(given)) is None:
                return None
            values[label] = not spoken_for
            used += filter(None, given)
        blind, last_at = all(check.blind for check in used), max(check.at for check in used)
        return ClusterAnswer(values, dict.fromkeys(labels), blind, last_at)


def visits_of(checks: Iterable[SpotCheck]) -> Iterator[Visit]:
    """One key answers all the labels shown, and they share its time."""
    moments = {(c.at, c.reviewer, unit_key(c.argument, c.level)): c.seconds or 0 for c in checks}
    for (at, reviewer, unit), seconds in moments.items():
        for step, moment in ((Step.OPENED, at - round(seconds * 1e9) - 1), (Step.LEFT, at)):
            yield Visit(id="", at=moment, reviewer=reviewer, subject=unit, step=step)
