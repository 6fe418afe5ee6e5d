"""Runs made to learn about a judge. Their verdicts stay out of scores, juries and contracts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from labeltui.evidence.scope import SCOPES
from labeltui.judges.llm import LlmJudge
from labeltui.model.judge import JudgeConfig
from labeltui.model.lineup import Subject
from labeltui.model.rubric import Criterion
from labeltui.model.verdict import Sheet
from labeltui.study.calling import PaidWork, Run
from labeltui.study.core import Study, question_key
from labeltui.study.judging.judges import variant_of, version_of
from labeltui.study.judging.runs import RunPlan, plan_run
from labeltui.study.judging.stability import Stability, measure_stability

T = TypeVar("T")
# What a label claims, and what it leaves out, can only be checked against enough arguments.
NEED_MANY_ARGUMENTS = ("UNSUPPORTED_AXIS", "MISSING_VISIBLE_AXIS")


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
    return _followed_by(plan, lambda own: _compare(own, plan, variants))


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


def _compare(study: Study, plan: RunPlan, variants: Sequence[LlmJudge]) -> ScopeComparison:
    rubric = variants[0].rubric
    sheets = [study.sheet(variant.rater, rubric) for variant in variants]
    criteria = sorted(rubric.label_criteria, key=lambda c: c.id not in NEED_MANY_ARGUMENTS)
    effects = [_effect(plan, sheets, criterion) for criterion in criteria]
    return ScopeComparison(variants, [effect for effect in effects if effect.failing])


def _effect(plan: RunPlan, sheets: Sequence[Sheet], criterion: Criterion) -> ScopeEffect:
    entries = {question_key(e, criterion): e for s in plan.subjects for e in plan.lineup.entries(s)}
    rows = [[s.judgment(entry).failing(criterion.id) for s in sheets] for entry in entries.values()]
    return ScopeEffect(criterion, [list(map(bool, row)) for row in rows if None not in row])
