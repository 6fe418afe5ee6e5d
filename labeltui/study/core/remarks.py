"""The standing remarks of judges, and the topics that they found."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from labeltui.model.lineup import Entry, Subject
from labeltui.model.rater import Rater
from labeltui.model.remark import Remark, RemarkKind
from labeltui.model.tree import Axis
from labeltui.study.core.blindness import raters_seen, tests_judges
from labeltui.study.core.left_out import left_out_ids
from labeltui.study.core.study import Study


class RemarkSheet:
    """One rater's latest remark of each kind on each label and cluster."""

    def __init__(self, remarks: Iterable[Remark] = ()) -> None:
        self.last_row = 0
        self._latest: dict[tuple[str, str, str], dict[str, Remark]] = defaultdict(dict)
        self._subjects: set[str] = set()
        self.add(remarks)

    def add(self, remarks: Iterable[Remark]) -> None:
        for remark in sorted(remarks, key=lambda remark: (remark.at, remark.id)):
            self._subjects.add(remark.subject)
            own = self._latest[remark.subject, remark.wording, remark.context]
            # Each count lists topics, and so takes back an earlier one's "mixed".
            kind = RemarkKind.MIXED if remark.kind is RemarkKind.TOPIC else remark.kind
            old = own.get(kind)
            if not old or (old.at <= remark.at and not _same_count(old, remark)):
                own[kind] = remark

    def on(self, entry: Entry) -> list[Remark]:
        if entry.subject.key not in self._subjects:
            return []
        places = dict.fromkeys([(entry.wording, ""), (entry.wording, entry.context), ("", "")])
        found = (self._latest.get((entry.subject.key, *place), {}) for place in places)
        return [r for own in found for r in own.values() if r.kind is not RemarkKind.TOPIC]


def _same_count(old: Remark, new: Remark) -> bool:
    return new.kind is RemarkKind.TOPIC and old.call == new.call


def remark_sheet(study: Study, rater: Rater) -> RemarkSheet:
    """Only remarks that are new since the last call are read."""
    version = study.rubric.version
    sheet = study.reader((RemarkSheet, rater.id, version), RemarkSheet)
    sheet.last_row, new = study.store.remarks.since(sheet.last_row, rater=rater.id, rubric=version)
    sheet.add(new)
    return sheet


class Topics(NamedTuple):
    axes: list[Axis]
    """The largest first."""
    among: int
    """How many of the cluster's arguments the judge read."""


def judged_topics(study: Study, subject: Subject, reviewer: Rater) -> Topics | None:
    """The topics of the latest count, if the reviewer may see them.

    They name no fault, but a judge's verdicts follow from them. So where blind reviews test a
    judge, they show only with its verdicts.
    """
    own = study.store.remarks.find(subject=subject.key, kind=str(RemarkKind.TOPIC))
    own = [remark for remark in own if not study.all_raters()[remark.rater].experiment]
    if own and (left_out := left_out_ids(study)):
        own = [remark for remark in own if remark.rater not in left_out]
    if own and tests_judges(study):
        seen = {rater.id for rater in raters_seen(study, reviewer, subject.key)}
        own = [remark for remark in own if remark.rater in seen]
    if not own:
        return None
    latest = (r for r in own if (r.rater, r.call) == (own[-1].rater, own[-1].call))
    axes = {remark.rationale: Axis(remark.rationale, remark.cites) for remark in latest}
    return Topics(sorted(axes.values(), key=lambda a: (-len(a.positions), a.word)), own[-1].among)
