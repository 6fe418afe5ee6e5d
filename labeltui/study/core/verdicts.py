"""The standing verdicts on one label."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater
from labeltui.model.rubric import Criterion
from labeltui.model.verdict import Answer, Sheet, Verdict, context_of
from labeltui.study.core.study import Study


class StandingVerdict(NamedTuple):
    rater: Rater
    criterion: Criterion
    verdict: Verdict


def verdicts_on(
    study: Study, entry: Entry, raters: Iterable[Rater], criteria: Sequence[Criterion] | None = None
) -> list[StandingVerdict]:
    """By criterion and then by rater. By default, on all criteria."""
    # Reading one label's verdicts is far quicker than reading the raters' whole sheets.
    rubric, sheets = study.rubric, {rater: Sheet(study.rubric) for rater in raters}
    stored = study.store.verdicts.find(subject=entry.subject.key, wording=entry.wording)
    by_id = {verdict.id: verdict for verdict in stored if verdict.rubric == rubric.version}
    for rater, sheet in sheets.items():
        sheet.add(verdict for verdict in by_id.values() if verdict.rater == rater.id)
    marks = {rater: sheet.marks(entry) for rater, sheet in sheets.items()}
    return [
        StandingVerdict(rater, criterion, by_id[own[criterion.id].id])
        for criterion in criteria or rubric.criteria(for_set=entry.subject.is_set)
        for rater, own in marks.items()
        if criterion.id in own
    ]


def flags_on(study: Study, entry: Entry, raters: Sequence[Rater]) -> list[StandingVerdict]:
    """The failing verdicts, the most severe first."""
    flags = (v for v in verdicts_on(study, entry, raters) if v.verdict.answer is Answer.FAILING)
    return sorted(flags, key=lambda flag: (flag.criterion.severity, raters.index(flag.rater)))


def judges_of(study: Study, entries: Iterable[Entry]) -> list[Rater]:
    entries = list(entries)
    return [j for j in study.judges().values() if any(map(study.sheet(j).marks, entries))]


def question_key(entry: Entry, criterion: Criterion) -> tuple[str, str, str, str]:
    """Equal for the arms that share one verdict on this criterion."""
    return entry.subject.key, entry.wording, context_of(entry, criterion), criterion.id
