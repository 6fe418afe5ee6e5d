"""The failing verdicts that stand against a label."""

from collections.abc import Iterable
from typing import NamedTuple

from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater
from labeltui.model.verdict import Verdict
from labeltui.study.core.study import Study


class Flag(NamedTuple):
    rater: Rater
    verdict: Verdict


def flags_on(study: Study, entry: Entry, raters: Iterable[Rater]) -> list[Flag]:
    """Fatal ones first, then the costliest."""
    found = []
    for rater in raters:
        judgment = study.sheet(rater).judgment(entry)
        for criterion in judgment.faults:
            if verdict := study.store.verdicts.get(judgment.marks[criterion.id].id):
                found.append(((not criterion.fatal, -abs(criterion.points)), Flag(rater, verdict)))
    return [flag for _, flag in sorted(found, key=lambda pair: pair[0])]


def judges_of(study: Study, entries: Iterable[Entry]) -> list[Rater]:
    """The judges that have a verdict on any of these labels."""
    entries = list(entries)
    judges = (rater for rater in study.raters() if not rater.is_human)
    return [judge for judge in judges if any(map(study.sheet(judge).marks, entries))]
