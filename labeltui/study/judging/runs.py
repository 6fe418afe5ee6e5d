"""Running judges: first a plan to show the user, then the run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from labeltui.judges.jury import Jury
from labeltui.judges.protocol import Judge
from labeltui.model.errors import UserError
from labeltui.model.lineup import Lineup, Subject
from labeltui.model.rater import Rater
from labeltui.model.rubric import Rubric
from labeltui.study.calling import CostEstimate, PaidWork, Run, require_price
from labeltui.study.certifying import ChangeCost, cost_of_change, passed_on, start_tests
from labeltui.study.core import Study, study_changed, use_rubric
from labeltui.study.judging import answering
from labeltui.study.judging.judges import changed_settings, current_version, juries, keep_draft
from labeltui.study.judging.second_process import answer_in_two
from labeltui.text.catalogue import t


@dataclass
class RunPlan:
    judges: Sequence[Judge]
    lineup: Lineup
    """The lineup when the plan was made. The study may switch trees during the run."""
    subjects: Sequence[Subject]
    tasks: answering.Tasks = field(default_factory=dict)
    estimate: CostEstimate = field(default_factory=CostEstimate)
    changes: dict[str, list[str]] = field(default_factory=dict)
    """By judge, the settings in which it differs from its current version."""
    change_cost: ChangeCost | None = None
    later_tiers: dict[str, int] = field(default_factory=dict)
    """By judge, how many clusters a cascade passes on to it."""

    @property
    def work(self) -> PaidWork[None]:
        is_free = not any(judge.kind.costs_money for judge in self.judges)
        return PaidWork(self.estimate, self.carry_out, is_free)

    def carry_out(self, study: Study, run: Run) -> None:
        """Run the judges, blocking until the run ends. `run` then says how it ended."""
        self.estimate.require_keys()
        require_price(self.estimate, run)
        fixed = [judge for judge in self.judges if not judge.kind.tunable]
        for rubric in (judge.rubric for judge in fixed):
            if not _adopt_rubric(study, rubric, run):
                raise UserError(
                    t("The built-in judge uses the study's current rubric."),
                    t("Switch with `labeltui use STUDY --rubric {rubric}`.", rubric=rubric.version),
                )
        try:
            answer_in_two(study, self.tasks, run)
        finally:
            if run.done or run.failures or fixed or not run.stops:
                finish_run(study, self.judges, run)


def plan_run(
    study: Study,
    judges: Sequence[Judge],
    subjects: Sequence[Subject],
    *,
    force: bool = False,
    elsewhere: Mapping[str, Sequence[Subject]] | None = None,
    pay_elsewhere: bool = False,
) -> RunPlan:
    """Plan what is missing, or with `force` everything. Nothing is sent or written.

    `elsewhere` has the subjects of other trees, by tree id. A free judge always takes those too.
    """
    lineup = study.lineup
    if not all(subject.key in lineup.subjects for subject in subjects):
        raise study_changed()
    # They may have been chosen on another tree, where the same cluster has another parent.
    plan = RunPlan(judges, lineup, [lineup.subjects[subject.key] for subject in subjects])
    # A jury waits for the end of the run, when it is known which of its members have answered.
    for judge in (judge for judge in judges if not judge.members):
        name, own, paid = judge.rater.name, plan.subjects, judge.kind.costs_money
        if judge.config and not judge.rater.experiment:
            if (current := current_version(study, name)) and current.id != judge.rater.id:
                plan.changes[name] = changed_settings(current, judge.rater)
            if not force and len(own) > 1 and (passed := passed_on(study, name)) is not None:
                keys = {subject.key for subject in passed}
                own = [subject for subject in own if subject.key in keys]
                plan.later_tiers[name] = len(own)
        plan.tasks |= answering.tasks_for(study, judge, lineup, own, force=force)
        for other in study.lineups()[1:] if pay_elsewhere or not paid else ():
            there = elsewhere.get(other.tree.id, ()) if elsewhere else ()
            plan.tasks |= answering.tasks_for(study, judge, other, there, force=force)
    plan.change_cost = cost_of_change(study) if plan.changes else None
    plan.estimate = answering.estimate_tasks(study, plan.tasks)
    return plan


def plan_judging(
    study: Study,
    judges: Sequence[Judge],
    level: int | None = None,
    cluster_ids: Sequence[str] = (),
    *,
    sets: bool = False,
    force: bool = False,
    all_trees: bool = False,
) -> RunPlan:
    """`plan_run` for these clusters of the current tree, or else for a level of every tree."""
    with study.steady():
        subjects = answering.subjects_to_judge(study.lineup, level, cluster_ids, sets=sets)
        elsewhere = None if cluster_ids else answering.subjects_elsewhere(study, level, sets=sets)
        return plan_run(
            study, judges, subjects, force=force, elsewhere=elsewhere, pay_elsewhere=all_trees
        )


def judges_that_ran(study: Study, plan: RunPlan) -> list[tuple[Judge, Rater]]:
    """Each with its stored version. One that got no verdict does not replace the earlier one."""
    found = ((judge, current_version(study, judge.rater.name)) for judge in plan.judges)
    return [(j, rater) for j, rater in found if rater and (not j.config or j.rater.id == rater.id)]


def finish_run(study: Study, judges: Sequence[Judge], run: Run) -> None:
    """Make the judges that ran current, then update juries and contracts."""
    ran = []
    for judge in (judge for judge in judges if not judge.members):
        if study.store.verdicts.exist(judge.rater.id, judge.rubric.version):
            _make_current(study, judge, run)
            ran += [] if judge.rater.experiment else [judge]
        elif study.store.calls.errors(judge.rater.id):
            # Its errors are shown and can be retried. An earlier version's results still count.
            answering.register_unlisted(study, judge)
            if judge.config and not judge.rater.experiment:
                keep_draft(study, judge.config)
    if ran:
        update_juries(study, next((j.rubric for j in ran if j.config), study.rubric), judges)
        start_tests(study)


def _make_current(study: Study, judge: Judge, run: Run) -> None:
    rater = judge.rater
    known = current_version(study, rater.name)
    if rater.experiment or not known or known.config != rater.config:
        answering.enrol(study, judge)
    if judge.kind.costs_money and (sampled := study.store.calls.sampled_subjects(rater.id)):
        run.sampled[rater.name] = sampled
    if not rater.experiment:
        _adopt_rubric(study, judge.rubric, run)


def _adopt_rubric(study: Study, rubric: Rubric, run: Run) -> bool:
    """Switch the study to a judge's rubric, unless that would take reviews off the screens."""
    if rubric != study.rubric and any(rater.is_human for rater in study.raters_with_verdicts()):
        run.kept_rubrics[rubric.version] = study.rubric.version
    elif rubric != study.rubric:
        run.new_rubric = use_rubric(study, rubric).version
    return rubric == study.rubric


def update_juries(study: Study, rubric: Rubric, judges: Iterable[Judge]) -> None:
    new = {j.rater.name: [member.name for member in j.members] for j in judges if j.members}
    for name, names in (juries(study) | new).items():
        members = [rater for each in names if (rater := current_version(study, each))]
        if len(members) == len(names):
            answering.enrol(study, jury := Jury(name, members, rubric))
            for lineup in study.lineups():
                # A member may have answered again, so the jury looks at everything.
                subjects = lineup.subjects.values()
                tasks = answering.tasks_for(study, jury, lineup, subjects, force=True)
                answering.answer_and_store(study, tasks, Run())
