"""The clusters behind a figure, and the verdicts on them."""

from collections.abc import Sequence
from typing import NamedTuple

from labeltui.model.lineup import Entry, Subject
from labeltui.model.rater import Rater
from labeltui.model.rubric import Criterion
from labeltui.model.tree import Arm
from labeltui.model.verdict import Answer, Verdict
from labeltui.study.core import Study


class Drilldown(NamedTuple):
    """What a cell of a table counts."""

    title: str
    criteria: Sequence[Criterion]
    raters: Sequence[Rater]
    labels: Sequence[tuple[Subject, Arm]]


def verdicts_on(
    study: Study, entry: Entry, raters: Sequence[Rater], criteria: Sequence[Criterion]
) -> list[tuple[Rater, Criterion, Verdict]]:
    """The standing verdicts in full, by criterion."""
    wanted = {criterion.id for criterion in criteria}
    # Reading one cluster's verdicts is far quicker than reading whole sheets.
    stored = [
        verdict
        for verdict in study.store.verdicts.find(subject=entry.subject.key, wording=entry.wording)
        if verdict.criterion in wanted and verdict.rubric == study.rubric.version
    ]
    standing = {(v.rater, v.criterion): v for v in stored if v.context in ("", entry.context)}
    return [
        (rater, criterion, verdict)
        for criterion in criteria
        for rater in raters
        if (verdict := standing.get((rater.id, criterion.id)))
        and verdict.answer is not Answer.CLEARED
    ]
