"""Running a panel of judges: first a plan to show the user, then the run."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from labeltui.judges.asking import items_to_ask, shuffled_entries
from labeltui.model.errors import UserError
from labeltui.model.ids import now
from labeltui.model.lineup import Entry, Lineup, Subject
from labeltui.model.rubric import Criterion, Rubric
from labeltui.model.verdict import Sheet
from labeltui.study.calling import CostEstimate, Run, require_price
from labeltui.study.core import Study, find_rubric, study_changed, use_rubric
from labeltui.study.judging.judge_jobs import Agenda, Task
from labeltui.study.judging.judges import (
    LlmJudge,
    change_warnings,
    current_version,
    keep_draft,
    version_of,
)
from labeltui.study.judging.juries import convene, juries
from labeltui.study.judging.panel import Panel
from labeltui.text.catalogue import listed, t, tn


class _CancelledError(Exception):
    pass


@dataclass
class RunPlan:
    panel: Panel
    judges: Sequence[LlmJudge]
    lineup: Lineup
    """As it was when the plan was made. The study may be on another tree by the end of the run."""
    subjects: Sequence[Subject]
    force: bool = False
    agenda: Agenda = field(default_factory=Agenda)
    estimate: CostEstimate = field(default_factory=CostEstimate)
    warnings: list[str] = field(default_factory=list)
    by_tree: Mapping[str, Sequence[Subject]] = field(default_factory=dict)
    """For the built-in judge: `subjects`, and those of other trees."""


def subjects_to_judge(
    lineup: Lineup, level: int | None = None, cluster_ids: Sequence[str] = (), *, sets: bool = False
) -> list[Subject]:
    """The clusters, with the top level's label set; with `sets`, that of each level chosen."""
    levels = list(lineup.tree.levels)
    if level not in (None, *levels):
        raise UserError(
            t("There is no level {level}.", level=level),
            t("The levels are: {levels}.", levels=listed(map(str, levels))),
        )
    if cluster_ids:
        return [cluster_called(lineup, name, level) for name in dict.fromkeys(cluster_ids)]
    with_sets = [each for each in (levels if sets else levels[:1]) if level in (None, each)]
    return [*lineup.clusters(level), *map(lineup.label_set, with_sets)]


def subjects_elsewhere(
    study: Study, level: int | None = None, *, sets: bool = False
) -> dict[str, list[Subject]]:
    """The same for each other tree that has the level, by the tree's id."""
    return {
        lineup.tree.id: subjects_to_judge(lineup, level, sets=sets)
        for lineup in study.lineups()[1:]
        if level in (None, *lineup.tree.levels)
    }


def cluster_called(lineup: Lineup, name: str, level: int | None = None) -> Subject:
    for subject in lineup.clusters(level):
        if subject.cluster and subject.cluster.id == name:
            return subject
    raise UserError(
        t("There is no cluster {name}.", name=name), t("`labeltui export STUDY labels` lists them.")
    )


def plan_run(
    study: Study,
    panel: Panel,
    subjects: Sequence[Subject],
    *,
    force: bool = False,
    elsewhere: Mapping[str, Sequence[Subject]] | None = None,
    pay_elsewhere: bool = False,
) -> RunPlan:
    """Asks for what is missing, or with `force` for everything. It touches no network.

    The built-in judge is free, so it always takes the subjects `elsewhere` too.
    """
    from labeltui.study.certifying import passed_on

    lineup, subjects = study.lineup, _in_lineup(study.lineup, subjects)
    judges = [version_of(study, config) for config in panel.configs]
    plan = RunPlan(panel, judges, lineup, subjects, force)
    plan.by_tree = {**(elsewhere or {}), lineup.tree.id: subjects}
    plan.warnings += change_warnings(study, panel.configs)
    for judge in plan.judges:
        name, own = judge.config.name, subjects
        if not force and len(subjects) > 1 and (passed := passed_on(study, name)) is not None:
            keys = {subject.key for subject in passed}
            own = [subject for subject in subjects if subject.key in keys]
            note = tn(
                "{name} is a later tier of a cascade, so it gets the {n} cluster passed on to it.",
                "{name} is a later tier of a cascade, so it gets the {n} clusters passed on to it.",
                len(own),
                name=name,
            )
            plan.warnings.append(note)
        _add_tasks(study, plan, judge, lineup, own)
        for other in study.lineups()[1:] if pay_elsewhere else ():
            _add_tasks(study, plan, judge, other, plan.by_tree.get(other.tree.id, ()))
    plan.estimate = plan.agenda.estimate(study)
    return plan


def plan_experiment(
    study: Study, variants: Sequence[LlmJudge], subjects: Sequence[Subject]
) -> RunPlan:
    plan = RunPlan(Panel(), variants, study.lineup, _in_lineup(study.lineup, subjects))
    for variant in variants:
        _add_tasks(study, plan, variant, plan.lineup, plan.subjects)
    plan.estimate = plan.agenda.estimate(study)
    return plan


def _in_lineup(lineup: Lineup, subjects: Sequence[Subject]) -> list[Subject]:
    """They may have been chosen on another tree, where the same cluster has another parent."""
    if not all(subject.key in lineup.subjects for subject in subjects):
        raise study_changed()
    return [lineup.subjects[subject.key] for subject in subjects]


def _add_tasks(
    study: Study, plan: RunPlan, judge: LlmJudge, lineup: Lineup, subjects: Sequence[Subject]
) -> None:
    since = now() if plan.force else 0
    sheet = Sheet(judge.rubric) if plan.force else study.sheet(judge.rater, judge.rubric)
    orders = shuffled_entries(lineup, judge.config.seed)
    for subject in subjects:
        if items := items_to_ask(orders[subject.key], partial(unanswered, sheet)):
            plan.agenda.add(study, Task(judge, lineup.tree, subject, items, since))


def unanswered(sheet: Sheet, entry: Entry) -> list[Criterion]:
    marks = sheet.marks(entry)
    return [c for c in sheet.rubric.criteria(for_set=entry.subject.is_set) if c.id not in marks]


def carry_out(study: Study, plan: RunPlan, run: Run) -> None:
    """Blocks until the run ends, however it does. `run` then says how."""
    plan.estimate.require_keys()
    require_price(plan.estimate, run)
    try:
        if plan.panel.builtin:
            _run_builtin(study, plan, run)
        plan.agenda.carry_out(study, run)
    finally:
        if run.done or run.failures or plan.panel.builtin or not run.stops:
            wind_up(study, plan.judges, plan.panel, run)


def _run_builtin(study: Study, plan: RunPlan, run: Run) -> None:
    from labeltui.study.judging.builtin import require_known, run_builtin

    def progress(task: str, done: int, total: int) -> None:
        if run.cancelled:
            raise _CancelledError
        run.progress(task, done, total)

    if plan.panel.rubric:
        rubric = require_known(find_rubric(plan.panel.rubric, study))
        if rubric != study.rubric and not _adopt(study, rubric, run):
            raise UserError(
                t("The built-in judge uses the study's current rubric."), _switch(rubric)
            )
    with suppress(_CancelledError):
        for lineup in study.lineups():
            subjects = plan.by_tree.get(lineup.tree.id, ())
            run_builtin(study, subjects, lineup=lineup, force=plan.force, progress=progress)


def wind_up(study: Study, judges: Sequence[LlmJudge], panel: Panel, run: Run) -> None:
    """Make what was run current, and bring juries and contracts up to date with it."""
    from labeltui.study.certifying import start_tests

    ran = [j for j in judges if study.store.verdicts.exist(j.rater.id, j.rubric.version)]
    for judge in judges:
        if judge not in ran and study.store.calls.errors(judge.rater.id):
            # Its errors stay on show and can be rerun, while an earlier version's results stand.
            judge.mention(study)
            if not judge.rater.experiment:
                keep_draft(study, judge.config)
    for judge in ran:
        known = current_version(study, judge.config.name)
        if judge.rater.experiment or not known or known.config != judge.rater.config:
            judge.enrol(study)
        _note_sampling(study, judge, run)
        if judge.rubric != study.rubric and not judge.rater.experiment:
            _adopt(study, judge.rubric, run)
    if panel.builtin or any(not judge.rater.experiment for judge in ran):
        for name, members in (juries(study) | dict(panel.juries)).items():
            convene(study, name, members, ran[0].rubric if ran else study.rubric)
        start_tests(study)


def _note_sampling(study: Study, judge: LlmJudge, run: Run) -> None:
    if sampled := study.store.calls.sampled_subjects(judge.rater.id):
        note = tn(
            "{name} saw a sample of {n} cluster's arguments, since all did not fit its window.",
            "{name} saw a sample of {n} clusters' arguments, since all did not fit its window.",
            sampled,
            name=judge.config.name,
        )
        run.notes[note] = None


def _adopt(study: Study, rubric: Rubric, run: Run) -> bool:
    """Switch the study to a judge's rubric, unless that would take reviews off the screens."""
    if any(rater.is_human for rater in study.raters_with_verdicts()):
        kept = t(
            "The study's reviews use {rubric}, which stays current.", rubric=study.rubric.version
        )
        run.notes[f"{kept} {_switch(rubric)}"] = None
        return False
    rubric = use_rubric(study, rubric)
    run.notes[t("The study now uses the rubric {rubric}.", rubric=rubric.version)] = None
    return True


def _switch(rubric: Rubric) -> str:
    return t("Switch with `labeltui use STUDY --rubric {rubric}`.", rubric=rubric.version)
