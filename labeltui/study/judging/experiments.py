"""Runs made to learn about a judge. Their verdicts stay out of scores, juries and contracts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from labeltui.evidence.scope import DEFAULT_COUNTS, SCOPES
from labeltui.model.judge import JudgeConfig
from labeltui.model.lineup import Subject
from labeltui.model.rubric import Criterion
from labeltui.model.verdict import Sheet, context_of
from labeltui.study.core import Study
from labeltui.study.judging.judges import LlmJudge, variant_of, version_of
from labeltui.study.judging.runs import RunPlan, plan_experiment
from labeltui.study.judging.stability import Stability, measure_stability
from labeltui.text.catalogue import t
from labeltui.text.page import Block, Note, Table, Tone

# What a label claims, and what it leaves out, can only be checked against enough arguments.
_WATCHED = ("UNSUPPORTED_AXIS", "MISSING_VISIBLE_AXIS")


def plan_repeats(
    study: Study, config: JudgeConfig, subjects: Sequence[Subject], times: int
) -> RunPlan:
    """The judge's own run counts as the first of them."""
    return plan_experiment(study, [variant_of(version_of(study, config), repeats=times)], subjects)


def repeats_result(study: Study, plan: RunPlan) -> Stability:
    return measure_stability(study, plan.judges[0].rater)


def plan_scopes(study: Study, config: JudgeConfig, subjects: Sequence[Subject]) -> RunPlan:
    judge = version_of(study, config)
    variants = [
        variant_of(
            judge, scope=scope, count=config.count if scope == config.scope else None, repeats=1
        )
        for scope in SCOPES
    ]
    return plan_experiment(study, variants, [s for s in subjects if not s.is_set])


@dataclass(frozen=True)
class ScopeEffect:
    """On the labels that were answered under every scope."""

    criterion: Criterion
    failing: Sequence[Sequence[bool]]
    """For each such label, whether it failed under each scope. The first scope is `all`."""

    def failures(self, scope: int) -> int:
        return sum(label[scope] for label in self.failing)

    def lost(self, scope: int) -> int:
        return sum(label[0] and not label[scope] for label in self.failing)

    def gained(self, scope: int) -> int:
        return sum(label[scope] and not label[0] for label in self.failing)


@dataclass(frozen=True)
class ScopeComparison:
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

    def blocks(self) -> Iterator[Block]:
        if not self.effects:
            yield Note(t("No label has been judged under all three scopes yet."))
            return
        for effect in (e for e in self.effects if e.criterion.id in _WATCHED):
            sentence = t(
                "{criterion} fails on {all} of {n} labels with all arguments, on {random} with"
                " random ones, and on {representative} with representative ones.",
                criterion=t("“{name}”", name=effect.criterion.name),
                n=len(effect.failing),
                all=effect.failures(0),
                random=effect.failures(1),
                representative=effect.failures(2),
            )
            yield Note(sentence, Tone.HEADLINE)
        random, typical = (
            variant.config.count or DEFAULT_COUNTS[variant.config.scope]
            for variant in self.variants[1:]
        )
        names = [t("All"), t("Random {n}", n=random), t("Representative {n}", n=typical)]
        rows = [
            [str(e.criterion.name), str(len(e.failing)), str(e.failures(0))]
            + [f"{e.failures(s)} (+{e.gained(s)} -{e.lost(s)})" for s in (1, 2)]
            for e in self.effects
        ]
        yield Table([t("Criterion"), t("Labels"), *names], rows)
        legend = t(
            "Failing labels under each scope. In brackets: those that fail only with the sample"
            " (+), and only with all arguments (-). Some change is noise: repeat a run to see how"
            " much."
        )
        yield Note(legend, Tone.MUTED)


def scopes_result(study: Study, plan: RunPlan) -> ScopeComparison:
    rubric = plan.judges[0].rubric
    sheets = [study.sheet(variant.rater, rubric) for variant in plan.judges]
    criteria = sorted(rubric.label_criteria, key=lambda criterion: criterion.id not in _WATCHED)
    effects = [_effect(plan, sheets, criterion) for criterion in criteria]
    return ScopeComparison(plan.judges, [effect for effect in effects if effect.failing])


def _effect(plan: RunPlan, sheets: Sequence[Sheet], criterion: Criterion) -> ScopeEffect:
    entries = {
        (subject.key, entry.wording, context_of(entry, criterion)): entry
        for subject in plan.subjects
        for entry in plan.lineup.entries(subject)
    }
    rows = [[s.judgment(entry).failing(criterion.id) for s in sheets] for entry in entries.values()]
    return ScopeEffect(criterion, [list(map(bool, row)) for row in rows if None not in row])
