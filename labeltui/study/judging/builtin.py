"""Running the built-in judge on a study."""

from collections.abc import Iterable
from dataclasses import replace

from labeltui.judges.builtin.identity import builtin_rater, knows
from labeltui.judges.builtin.judge import BuiltinJudge
from labeltui.model.ids import digest
from labeltui.model.lineup import Entry, Lineup, Subject
from labeltui.model.progress import Progress, quietly
from labeltui.model.rater import Rater
from labeltui.model.tree import Label
from labeltui.model.verdict import Judged
from labeltui.study.calling import Run
from labeltui.study.core import Study
from labeltui.study.judging.answering import answer_and_store, subjects_to_judge, tasks_for


def run_builtin(
    study: Study,
    subjects: Iterable[Subject] | None = None,
    *,
    lineup: Lineup | None = None,
    force: bool = False,
    progress: Progress = quietly,
) -> Rater:
    """Add the missing verdicts on a tree, by default the current one.

    Unlike a planned run, this leaves juries and contracts alone.
    """
    lineup, judge = lineup or study.lineup, BuiltinJudge(study.rubric)
    if judge.rater.id not in {current.id for current in study.raters()}:
        study.enrol(judge.rater)
    chosen = subjects_to_judge(lineup) if subjects is None else subjects
    tasks = tasks_for(study, judge, lineup, chosen, force=force)
    answer_and_store(study, tasks, Run(progress=progress))
    return study.all_raters()[judge.rater.id]


def update_builtin(
    study: Study, lineup: Lineup | None = None, progress: Progress = quietly
) -> None:
    if knows(study.rubric):
        run_builtin(study, lineup=lineup, progress=progress)


def check_draft(study: Study, entry: Entry, label: Label) -> tuple[Entry, Judged]:
    """The entry with `label` in its place, and what the built-in judge would say of it.

    The first call on a tree reads all its arguments; later ones are quick enough for each key.
    """
    from labeltui.judges.builtin.rules import BuiltinRules

    family = (*entry.siblings, label.text)
    draft = replace(
        entry, label=label, wording=label.wording, family=family, context=digest(*sorted(family))
    )
    rules, rubric = BuiltinRules(study.tree(entry.arm.tree), study.store.trees.corpus), study.rubric
    return draft, rules.judge([draft], rubric, builtin_rater().id) if knows(rubric) else Judged()
