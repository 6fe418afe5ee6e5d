"""Running the built-in judge on a study."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from labeltui.judges.builtin import BuiltinJudge, builtin_rater, knows
from labeltui.model.errors import UserError
from labeltui.model.ids import digest, new_id
from labeltui.model.lineup import Entry, Lineup, Subject
from labeltui.model.progress import Progress, quietly
from labeltui.model.rater import Rater
from labeltui.model.rubric import DEFAULT_RUBRIC, Rubric
from labeltui.model.tree import Label
from labeltui.model.verdict import Sheet, Verdict, context_of
from labeltui.study.core import Study
from labeltui.text.catalogue import t

_VERDICTS_A_TRANSACTION = 2_000


def default_subjects(lineup: Lineup) -> list[Subject]:
    return [*lineup.clusters(), lineup.label_set()]


def require_known(rubric: Rubric) -> Rubric:
    if not knows(rubric):
        raise UserError(
            t("The built-in judge can answer no criterion of {rubric}.", rubric=rubric.version),
            t("Use an LLM judge, or switch to the rubric {rubric}.", rubric=DEFAULT_RUBRIC),
        )
    return rubric


def run_builtin(
    study: Study,
    subjects: Iterable[Subject] | None = None,
    *,
    lineup: Lineup | None = None,
    force: bool = False,
    progress: Progress = quietly,
) -> Rater:
    """Judge every arm of a tree. By default: the current one, its clusters and its top label set.

    Only missing verdicts are stored, unless `force`. An abstention is stored as unsure.
    `progress` may raise to stop the run; a later one goes on from what was stored.
    """
    lineup, rubric = lineup or study.lineup, require_known(study.rubric)
    rater = builtin_rater()
    if rater.id not in {current.id for current in study.raters()}:
        study.enrol(rater)
    sheet = Sheet(rubric) if force else study.sheet(rater)
    chosen = default_subjects(lineup) if subjects is None else subjects
    work = [(s, done) for s in chosen if (done := _answered(lineup.entries(s), sheet)) is not None]
    task = t("Running the built-in judge")
    if work:
        progress(task, 0, len(work))
        judge = BuiltinJudge(lineup.tree)
        batch: list[Verdict] = []
        for number, (subject, done) in enumerate(work, 1):
            verdicts = judge.verdicts(lineup.entries(subject), rubric, rater.id)
            if force:
                verdicts = [replace(verdict, id=new_id()) for verdict in verdicts]
            batch += [v for v in verdicts if (v.wording, v.context, v.criterion) not in done]
            if len(batch) >= _VERDICTS_A_TRANSACTION or number == len(work):
                study.store.verdicts.add(batch)
                batch = []
            progress(task, number, len(work))
    return study.all_raters()[rater.id]


def _answered(entries: Sequence[Entry], sheet: Sheet) -> set[tuple[str, str, str]] | None:
    """The wording, context and criterion of each verdict on the sheet; None if none is missing."""
    done, complete = set(), True
    for entry in entries:
        marks = sheet.marks(entry)
        for criterion in sheet.rubric.criteria(for_set=entry.subject.is_set):
            if criterion.id in marks:
                done.add((entry.wording, context_of(entry, criterion), criterion.id))
            else:
                complete = False
    return None if complete else done


def check_draft(study: Study, entry: Entry, label: Label) -> list[Verdict]:
    """The verdicts that `label` would get in the entry's place. Nothing is stored.

    The first call on a tree reads all its arguments; later ones are quick enough for each key.
    """
    rubric = require_known(study.rubric)
    family = (*entry.siblings, label.text)
    draft = replace(
        entry, label=label, wording=label.wording, family=family, context=digest(*sorted(family))
    )
    return BuiltinJudge(study.tree(entry.arm.tree)).verdicts([draft], rubric, builtin_rater().id)
