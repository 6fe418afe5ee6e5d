"""Testing a filing judge: labels that are swapped between clusters must lose their coverage.

The judge never learns which label belongs to which cluster, so a swap changes nothing that it is
shown. The same answers are scored under the true labels and under the swapped ones.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from labeltui.judges.protocol import Judge
from labeltui.model.call import PROBING
from labeltui.model.errors import UserError
from labeltui.model.ids import digest
from labeltui.model.tree import Arm
from labeltui.study import coverage
from labeltui.study.calling import CostEstimate, PaidWork, Run, estimate_cost
from labeltui.study.core import Study
from labeltui.study.filing.asking import answers_to, errands_for, jobs_of
from labeltui.study.filing.filer import Filer, choose_filers, filer_for
from labeltui.study.filing.runs import arms_to_measure
from labeltui.study.judging import (
    JudgeOptions,
    ProbeCount,
    ProbeResult,
    choose_judges,
    known_judges,
    plan_probe,
)
from labeltui.text.catalogue import t

_ARGUMENTS = 100
_GROUPS = 2


class SwapResult(NamedTuple):
    judge: str
    arm: str
    level: int
    untouched: ProbeCount
    """The arguments that were found under their own label."""
    swapped: ProbeCount
    """Those found under the label that a swap gave their cluster."""

    @property
    def passed(self) -> bool:
        """Whether more than half of the coverage was lost, and by more than luck."""
        true, false = self.untouched.hits, self.swapped.hits
        return 2 * false < true and (true - false) ** 2 > 4 * (true + false)

    def as_json(self) -> dict[str, object]:
        counts = {name: getattr(self, name).as_json("own") for name in ("untouched", "swapped")}
        return self._asdict() | counts | {"passed": self.passed}


class Probes(NamedTuple):
    planted: Sequence[ProbeResult]
    swapped: Sequence[SwapResult]


def judges_to_probe(
    study: Study, options: JudgeOptions, *, only_filing: bool
) -> tuple[Sequence[Judge], list[Filer]]:
    """A judge is probed on the rubric, and on filing too if it has filed in this study."""
    names = set(options.get("names", ()))
    rubric_judges = {*study.judges(), *known_judges(study)}
    if only_filing or (names and names <= coverage.filers(study).keys() - rubric_judges):
        return [], choose_filers(study, options)
    judges = choose_judges(study, options)
    return judges, filers_among(study, judges)


def filers_among(study: Study, judges: Sequence[Judge]) -> list[Filer]:
    filers = (
        filer_for(study, judge.config.llm, judge.rater.name) for judge in judges if judge.config
    )
    return [filer for filer in filers if study.store.filings.exist(filer.rater.id)]


def plan_probes(
    study: Study,
    judges: Sequence[Judge],
    filers: Sequence[Filer],
    arm: Arm | None = None,
    level: int | None = None,
    clusters: int | None = None,
    seed: int = 0,
) -> PaidWork[Probes]:
    planted = [plan_probe(study, judges, arm, level, clusters, seed)] if judges else []
    swaps = [_plan_swap(study, filer, arm, level, seed) for filer in filers]

    def carry_out(own: Study, run: Run) -> Probes:
        found = [result for work in planted for result in work.carry_out(own, run)]
        return Probes(found, [result for work in swaps if (result := work.carry_out(own, run))])

    estimates = [work.estimate for work in planted] + [work.estimate for work in swaps]
    return PaidWork(sum(estimates, CostEstimate()), carry_out, not swaps and planted[0].is_free)


def _plan_swap(
    study: Study, filer: Filer, arm: Arm | None, level: int | None, seed: int
) -> PaidWork[SwapResult | None]:
    """No filing is stored. A judge that never answers gets no result."""
    arm = arms_to_measure(study, [(arm or study.lineup.arms[0]).name], level)[0]
    layout = coverage.layout_of(study, study.tree(arm.tree), level or 1)
    texts = coverage.LevelLabels(study, arm, layout).texts
    every = errands_for(filer, layout, texts, coverage.in_random_order(study, layout.seats))
    chosen = [errand for errand in every if len(errand.places) > 1][:_GROUPS]
    if not chosen:
        raise UserError(t("Swapping labels takes at least two different ones on the level."))
    each = _ARGUMENTS // len(chosen)
    errands = [replace(e, arguments=e.arguments[:each], purpose=PROBING) for e in chosen]

    def carry_out(own: Study, run: Run) -> SwapResult | None:
        found = swapped = answered = 0
        for errand, call, picks in answers_to(own, errands, run):
            own.store.calls.add([call])
            labels = errand.label_list.labels
            offered = [labels[place] for place in errand.places]
            for argument, places in picks.items():
                named = {labels[place] for place in places}
                true = {texts[key] for key in layout.clusters_of(argument)}
                # Each argument gets a swap of its own: a single one could be lucky throughout.
                wrong = [label for label in offered if label not in true]
                given = Random(digest(seed, argument)).sample(wrong, min(len(true), len(wrong)))
                found += not named.isdisjoint(true)
                swapped += not named.isdisjoint(given)
            answered += len(picks)
        missing = sum(len(errand.arguments) for errand in errands) - answered
        counts = (ProbeCount(hits, answered, missing) for hits in (found, swapped))
        return SwapResult(filer.name, arm.name, layout.level, *counts) if answered else None

    return PaidWork(estimate_cost(study, jobs_of(errands)), carry_out)
