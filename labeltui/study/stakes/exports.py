"""What reading an export shows a reviewer."""

from collections.abc import Iterator
from typing import NamedTuple

from labeltui.model.activity import Sighting
from labeltui.model.filing import unit_key
from labeltui.model.rater import Rater
from labeltui.study import core, coverage
from labeltui.study.core import Study
from labeltui.study.stakes.stake import means_to_test

_WITH_VERDICTS = ("report", "summary", "judgments")


class ExportReading(NamedTuple):
    reviewer: Rater
    unseen: list[tuple[str, Rater]]
    """Subjects, each with a rater whose answer is new to the reviewer. Oneself is the arm names."""
    costs: bool
    """Whether it would spoil blind answers that the reviewer may still want to give."""

    def record(self, study: Study) -> None:
        if self.unseen and not study.read_only:
            me = core.sign_in(study, self.reviewer.name).id
            seen = (Sighting(reviewer=me, subject=key, rater=by.id) for key, by in self.unseen)
            study.store.sightings.add(seen)


def export_reading(study: Study, reviewer: Rater, kind: str) -> ExportReading:
    """A report lists only flags, but so it also tells which labels a judge passed."""
    if study.read_only or kind not in (*_WITH_VERDICTS, "filings"):
        return ExportReading(reviewer, [], costs=False)
    shown = _filed(study) if kind == "filings" else _rated(study, reviewer)
    known = {(s.subject, s.rater) for s in study.store.sightings.find(reviewer=reviewer.id)}
    new = {(key, by.id): (key, by) for key, by in shown if (key, by.id) not in known}
    if kind == "filings":
        return ExportReading(reviewer, list(new.values()), costs=bool(new))
    reviewed = study.sheet(reviewer).subjects
    costs = means_to_test(study, reviewer) and any(key not in reviewed for key, _ in new)
    return ExportReading(reviewer, list(new.values()), costs)


def _rated(study: Study, reviewer: Rater) -> Iterator[tuple[str, Rater]]:
    names_arms = not study.is_single_report
    for rater in study.raters_with_verdicts():
        for key in study.sheet(rater).subjects:
            if rater.id != reviewer.id:
                yield key, rater
            if names_arms:
                yield key, reviewer


def _filed(study: Study) -> Iterator[tuple[str, Rater]]:
    for each in coverage.coverages(study):
        yield from ((unit_key(key, each.level), each.filer) for key in each.standing)
