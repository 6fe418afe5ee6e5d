"""Runs made to learn about a judge. Their verdicts stay out of scores, juries and contracts."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from itertools import product
from typing import Any, NamedTuple, TypeVar

from labeltui.evidence.scope import SCOPES
from labeltui.judges.llm import LlmJudge
from labeltui.judges.planted import PlantedFault, plant_faults
from labeltui.judges.protocol import Judge, LabelToJudge, Task
from labeltui.model.call import PROBING
from labeltui.model.ids import digest
from labeltui.model.judge import JudgeConfig
from labeltui.model.lineup import Entry, Subject
from labeltui.model.rater import Rater
from labeltui.model.remark import MILDER_FORM_OF
from labeltui.model.rubric import Criterion, Rubric
from labeltui.model.track_record import Showing
from labeltui.model.tree import Arm
from labeltui.model.verdict import Answer, Mark, Sheet, Verdict
from labeltui.stats.intervals import clopper_pearson
from labeltui.study.calling import PaidWork, Run
from labeltui.study.core import Study, keep_probe, question_key
from labeltui.study.judging import answering
from labeltui.study.judging.judges import variant_of, version_of
from labeltui.study.judging.runs import RunPlan, plan_run
from labeltui.study.judging.stability import Stability, measure_stability

T = TypeVar("T")
# What a label claims, and what it leaves out, can only be checked against enough arguments.
NEED_MANY_ARGUMENTS = ("UNSUPPORTED_AXIS", "MISSING_VISIBLE_AXIS")
_PAID_PROBE_CLUSTERS = 12
_FEWEST_ARGUMENTS = 5


def plan_repeats(
    study: Study, config: JudgeConfig, subjects: Sequence[Subject], times: int
) -> PaidWork[Stability]:
    """Plan to measure a judge's stability. Its own run counts as the first repeat."""
    variant = variant_of(version_of(study, config), repeats=times)
    plan = plan_run(study, [variant], subjects)
    return _followed_by(plan, lambda own: measure_stability(own, variant.rater))


def plan_scopes(
    study: Study, config: JudgeConfig, subjects: Sequence[Subject]
) -> "PaidWork[ScopeComparison]":
    judge = version_of(study, config)
    counts = {config.scope: config.count}
    variants = [variant_of(judge, scope=s, count=counts.get(s), repeats=1) for s in SCOPES]
    plan = plan_run(study, variants, [subject for subject in subjects if not subject.is_set])

    def compare(own: Study) -> ScopeComparison:
        sheets = [own.sheet(variant.rater, judge.rubric) for variant in variants]
        entries = [entry for subject in plan.subjects for entry in plan.lineup.entries(subject)]
        criteria, effects = judge.rubric.label_criteria, []
        for criterion in sorted(criteria, key=lambda c: c.id not in NEED_MANY_ARGUMENTS):
            distinct = {question_key(entry, criterion): entry for entry in entries}.values()
            rows = [[s.judgment(e).failing(criterion.id) for s in sheets] for e in distinct]
            if failing := [list(map(bool, row)) for row in rows if None not in row]:
                effects.append(ScopeEffect(criterion, failing))
        return ScopeComparison(variants, effects)

    return _followed_by(plan, compare)


def _followed_by(plan: RunPlan, result: Callable[[Study], T]) -> PaidWork[T]:
    def carry_out(study: Study, run: Run) -> T:
        plan.carry_out(study, run)
        return result(study)

    return PaidWork(plan.estimate, carry_out)


class ScopeEffect(NamedTuple):
    """One criterion's verdicts on the labels that were answered under every scope."""

    criterion: Criterion
    failing: Sequence[Sequence[bool]]
    """For each such label, whether it failed under each scope. The first scope is `all`."""

    def failures(self, scope: int) -> int:
        return sum(label[scope] for label in self.failing)

    def lost(self, scope: int) -> int:
        return sum(label[0] and not label[scope] for label in self.failing)

    def gained(self, scope: int) -> int:
        return sum(label[scope] and not label[0] for label in self.failing)


class ScopeComparison(NamedTuple):
    variants: Sequence[LlmJudge]
    effects: Sequence[ScopeEffect]

    def as_json(self) -> dict[str, object]:
        rows = [
            {
                "criterion": effect.criterion.id,
                "scope": variant.config.scope,
                "labels": len(effect.failing),
                "failing": effect.failures(scope),
                "gained": effect.gained(scope),
                "lost": effect.lost(scope),
            }
            for effect in self.effects
            for scope, variant in enumerate(self.variants)
        ]
        return {"judge": self.variants[0].config.name, "scopes": rows}


class ProbeCase(NamedTuple):
    fault: PlantedFault | None
    """None for an untouched label."""
    entry: Entry


class ProbeCount(NamedTuple):
    hits: int
    n: int
    unanswered: int = 0
    """Labels on which the judge abstained or failed. They are not in `n`."""

    def as_json(self, hits: str) -> dict[str, Any]:
        low, high = clopper_pearson(self.hits, self.n) if self.n else (None, None)
        rate = self.hits / self.n if self.n else None
        counts = {hits: self.hits, "n": self.n, "unanswered": self.unanswered}
        return counts | {"rate": rate, "low": low, "high": high}


class ProbeResult(NamedTuple):
    judge: str
    arm: str
    clusters: int
    caught: Mapping[PlantedFault, ProbeCount]
    flagged: ProbeCount
    """Untouched labels that fail any criterion."""
    faulted: ProbeCount
    """Untouched labels that fail a criterion meant for faults of content."""
    only_arm: bool = False
    """Whether the study has no other."""

    @property
    def showing(self) -> Showing:
        caught, planted = (sum(count[i] for count in self.caught.values()) for i in (0, 1))
        return Showing(caught, planted, self.faulted.hits, self.faulted.n, self.clusters)

    def as_json(self) -> dict[str, Any]:
        return {
            "judge": self.judge,
            "arm": self.arm,
            "clusters": self.clusters,
            "faults": [{"kind": f, **share.as_json("caught")} for f, share in self.caught.items()],
            "untouched": self.flagged.as_json("flagged"),
            "untouched_content": self.faulted.as_json("flagged"),
        }


class _ProbeContext(answering.StudyContext):
    """Keeps the verdicts in memory, where a jury finds those of its members."""

    def __init__(self, study: Study, run: Run) -> None:
        super().__init__(study, run)
        self.sheets: dict[tuple[Rater, Entry], Sheet] = defaultdict(lambda: Sheet(study.rubric))
        self.by_id: dict[str, Verdict] = {}
        self.doubted: dict[tuple[Rater, Entry], set[str | None]] = defaultdict(set)
        """The criteria on which a judge said to look. That catches a fault as well."""

    def marks(self, rater: Rater, rubric: Rubric, entry: Entry) -> Mapping[str, Mark]:
        return self.sheets[rater, entry].marks(entry)

    def verdict(self, mark: Mark) -> Verdict:
        return self.by_id[mark.id]

    def answers(self, judge: Judge, entry: Entry) -> dict[str, Answer]:
        """By criterion id. Empty unless every call about the label came back."""
        marks = self.marks(judge.rater, judge.rubric, entry)
        whole = judge.members or len(marks) == len(judge.rubric.label_criteria)
        doubted = self.doubted[judge.rater, entry]
        return {c: Answer.FAILING if c in doubted else m.answer for c, m in marks.items() if whole}


def plan_probe(
    study: Study,
    judges: Sequence[Judge],
    arm: Arm | None = None,
    level: int | None = None,
    clusters: int | None = None,
    seed: int = 0,
) -> PaidWork[list[ProbeResult]]:
    """Plan to test judges on labels broken on purpose. No verdict is stored.

    By default it takes every cluster, or a dozen if calls are paid. A judge that never answers
    gets no result.
    """
    lineup = next(each for each in study.lineups() if arm is None or each.tree.id == arm.tree)
    arm, is_free = arm or lineup.arms[0], not any(judge.kind.costs_money for judge in judges)
    subjects = [s for s in answering.subjects_to_judge(lineup, level) if s.cluster]
    large = [s for s in subjects if s.cluster and s.cluster.size >= _FEWEST_ARGUMENTS]
    drawn = sorted(large or subjects, key=lambda subject: digest(seed, subject.key))
    drawn = drawn[: clusters or (None if is_free else _PAID_PROBE_CLUSTERS)]
    cases = [ProbeCase(None, lineup.entry(subject, arm)) for subject in drawn]
    cases += [ProbeCase(p.fault, p.entry) for p in plant_faults(lineup, arm, drawn, seed=seed)]
    tasks = {}
    for judge, (_, entry) in product(judges, cases):
        # Each label is shown alone: beside its original, a planted fault is easy to spot.
        label = LabelToJudge(entry, judge.rubric.label_criteria)
        tasks[Task(lineup, entry.subject, [label], purpose=PROBING)] = judge

    def carry_out(own: Study, run: Run) -> list[ProbeResult]:
        context = _ProbeContext(own, run)
        with context.open_calls:
            for task, verdicts, call, remarks in answering.answers_to(tasks, context):
                if call:
                    own.store.calls.add([call])
                case = tasks[task].rater, task.labels[0].entry
                context.sheets[case].add(verdicts)
                context.doubted[case] |= {MILDER_FORM_OF.get(remark.kind) for remark in remarks}
                context.by_id |= {verdict.id: verdict for verdict in verdicts}
        answers = {judge: [context.answers(judge, c.entry) for c in cases] for judge in judges}
        results = {
            judge: _probe_result(judge, cases, given)._replace(only_arm=len(own.arms()) == 1)
            for judge, given in answers.items()
            if any(given)
        }
        for judge, result in results.items():
            if result.showing.faults and not own.read_only:
                keep_probe(own, judge.rater, result.showing)
        return list(results.values())

    return PaidWork(answering.estimate_tasks(study, tasks), carry_out, is_free)


def _probe_result(
    judge: Judge, cases: Sequence[ProbeCase], answers: list[dict[str, Answer]]
) -> ProbeResult:
    everything = {criterion.id for criterion in judge.rubric.label_criteria}

    def share(fault: PlantedFault | None, meant: Set[str]) -> ProbeCount:
        # A user's rubric has ids of its own, and then any objection counts.
        criteria = everything & meant or everything
        said = [
            {given.get(criterion) for criterion in criteria}
            for case, given in zip(cases, answers, strict=True)
            if case.fault is fault
        ]
        n = sum(not each.isdisjoint((Answer.FINE, Answer.FAILING)) for each in said)
        return ProbeCount(sum(Answer.FAILING in each for each in said), n, len(said) - n)

    kinds = [fault for fault in PlantedFault if any(case.fault is fault for case in cases)]
    of_content = set(PlantedFault) - {PlantedFault.PADDED, PlantedFault.DUPLICATED_SIBLING}
    return ProbeResult(
        judge.rater.name,
        cases[0].entry.arm.name,
        sum(case.fault is None for case in cases),
        {fault: share(fault, fault.caught_by) for fault in kinds},
        share(None, everything),
        share(None, {criterion for fault in of_content for criterion in fault.caught_by}),
    )
