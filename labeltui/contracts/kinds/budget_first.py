"""`budget_first`: what a given number of reviews could show. A projection, not a guarantee."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from labeltui.contracts import outcome as say
from labeltui.contracts.contract import Contract, option, tolerance_option
from labeltui.contracts.examiner import Examiner
from labeltui.contracts.kinds.ppi import ArmGroup, arm_groups
from labeltui.contracts.outcome import Baseline, Outcome, percent
from labeltui.contracts.sample import Sample
from labeltui.contracts.schema import Schema
from labeltui.contracts.scope import CoveredLabels
from labeltui.model.contract import Status
from labeltui.stats.looks import look_alpha
from labeltui.stats.risk import Candidate, certify, passes
from labeltui.text.catalogue import later, sentences, t
from labeltui.text.page import Note, Table

_ENOUGH = 20
_TARGETS = (0.02, 0.05, 0.1, 0.15, 0.2)


@dataclass(frozen=True, kw_only=True)
class BudgetFirst(Contract):
    kind = "budget_first"
    title = later("Plan for a budget")
    about = later("What could a fixed number of reviews show?")
    suggested: ClassVar = {"human_labels": 100}

    human_labels: int | None = option(
        None, later("Budget in reviews"), later("The budget, in reviewed clusters.")
    )
    human_usd: float | None = option(
        None, later("Budget in dollars"), later("The budget in dollars, instead of in reviews.")
    )
    usd_per_review: float | None = option(
        None,
        later("Price of a review"),
        later("What one review costs, for a budget in dollars."),
        ge=1e-6,
    )
    tolerance: float | None = tolerance_option()

    def checked(self) -> Self:
        in_dollars = self.human_usd is not None
        reviews = self.human_labels or (None if in_dollars else self.budget or None)
        if (reviews is not None) == in_dollars:
            raise ValueError(
                t("human_labels: give the budget either in reviews or in dollars (human_usd)")
            )
        if in_dollars and self.usd_per_review is None:
            raise ValueError(t("usd_per_review: a budget in dollars needs the price of one review"))
        return replace(self, human_labels=reviews)

    @property
    def reviews(self) -> int:
        if self.human_labels is not None:
            return self.human_labels
        return math.floor((self.human_usd or 0) / (self.usd_per_review or 1) + 1e-9)

    def target(self, judge: str, schema: Schema) -> str:
        return t(
            "The first reviews tell what {n} reviews could show about {judge} on {what}.",
            n=self.reviews,
            judge=judge,
            what=schema,
        )

    def assess(self, sample: Sample[Self], examiner: Examiner) -> Outcome:
        scope, ledger = examiner.scope_of(self), examiner.ledger
        # The plan is for the look that a test of this judge has, or would take.
        account = examiner.account_of(scope)._replace(kind="selective_risk")
        looks = (
            ledger.number(trial.start)
            for trial in ledger.open_trials()
            if trial.account == account and trial.judges == scope.judge_ids
        )
        look = next(filter(None, looks), ledger.next_number(account))
        return _assess(sample, scope.covered, look)


def _assess(sample: Sample[BudgetFirst], covered: CoveredLabels, look: int) -> Outcome:
    contract, size = sample.contract, len(sample.population)
    answered, enough = len(sample.draws) - sample.unanswered, min(_ENOUGH, size)
    if answered < enough:
        reason = t("A plan needs {n} reviews to project from, and has {k}.", n=enough, k=answered)
        needed = enough - answered
        return Outcome(Status.INSUFFICIENT, reason, say.review_more(needed), needed=needed)
    budget, alpha = min(contract.reviews, size), look_alpha(contract.delta, look)
    levels = [said.confidence for said in sample.population.values()]
    candidates = certify(levels, enumerate(sample.wrong), error=0.1, alpha=alpha).candidates
    shares = {}
    for error in _TARGETS:
        certified = 0
        for candidate in candidates:
            if not _would_pass(candidate, budget / size, error, alpha):
                break
            certified = candidate.size
        shares[error] = certified / sample.trial.clusters
    groups = arm_groups(sample, covered, len(sample.draws), mean=False, by="arm")
    widths = {group.arm: _width(group, budget / size, contract.confidence) for group in groups}
    pace = sample.reviews.records.pace(fit=sample.schema.is_fit)
    minutes = math.ceil(pace * budget / 60) if pace else None
    step = t("At the pace so far, {n} reviews take about {minutes} min.", n=budget, minutes=minutes)
    targets = [[percent(error), f"{share:.0%}"] for error, share in shares.items()]
    ranges = [[arm, f"{width:.1%}"] for arm, width in widths.items()]
    width_title = t("Width of the range of faults")
    return Outcome(
        Status.MET,
        t("A plan, not a promise: it is projected from {n} reviews.", n=answered),
        step if minutes else "",
        claim=_claim(budget, shares),
        finding=sentences([_claim(budget, shares), t("This is a plan, not a promise.")]),
        needed=0,
        baseline=Baseline.of(sample),
        details=[
            Table([t("Error target"), t("Clusters certified")], targets),
            Table([t("Arm"), width_title], ranges)
            if len(ranges) > 1
            else Note(f"{width_title}: {ranges[0][1]}"),
        ],
        figures={
            "reviews": budget,
            "minutes": minutes,
            "certifiable": [{"error": error, "share": share} for error, share in shares.items()],
            "widths": [{"arm": arm, "width": width} for arm, width in widths.items()],
        },
    )


def _would_pass(candidate: Candidate, reviewed: float, error: float, alpha: float) -> bool:
    # Half an error is added, so that no errors so far is not projected as none ever.
    rate = (candidate.wrong + 0.5) / (candidate.answered + 1)
    n = round(candidate.size * reviewed)
    return passes(candidate.size, n, round(rate * n), error=error, alpha=alpha)


def _width(group: ArmGroup, reviewed: float, confidence: float) -> float:
    from labeltui.stats.ppi import Stratum, stratified_interval

    *sampled, known = group.strata(by_verdict=True)
    projected = []
    for size, drawn, faulty, unanswered in sampled:
        n = round(size * reviewed)
        projected.append(Stratum(size, n, round(n * (faulty + 0.5) / (drawn - unanswered + 1))))
    return stratified_interval([*projected, known], confidence).width


def _claim(budget: int, shares: dict[float, float]) -> str:
    error = next((error for error, share in shares.items() if share), None)
    if error is None:
        return t(
            "{n} reviews would probably let the judge take over nothing, even with {error} "
            "of errors allowed.",
            n=budget,
            error=percent(_TARGETS[-1]),
        )
    return t(
        "{n} reviews could let the judge take over about {share} of the clusters, with "
        "{error} of errors allowed.",
        n=budget,
        share=f"{shares[error]:.0%}",
        error=percent(error),
    )
