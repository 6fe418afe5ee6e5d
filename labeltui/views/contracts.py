"""A contract's status, in sentences and as JSON."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, Self, TypeVar

from labeltui.contracts.fit import in_its_own_words
from labeltui.contracts.outcome import Count, percent
from labeltui.contracts.result import ContractResult
from labeltui.model.contract import FATAL, Status
from labeltui.study import comparing
from labeltui.study.certifying import contract_results, contracts_of
from labeltui.study.core import Study, tests_judges
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.text.page import Block, Note, Tone
from labeltui.views.contract_standing import (
    ContractState,
    answer,
    capitalised,
    in_brief,
    judge_words,
    leading,
    reviews_to_go,
    standing_of,
    state_name,
    tone_of,
    why_failed,
)
from labeltui.views.contract_terms import with_titles

T = TypeVar("T")

_FIRST_REVIEWS = 10
"""About so many find enough faults for a verdict on a judge."""


def _worded(make: Callable[["ContractView"], T]) -> "cached_property[T]":
    """A property whose sentences speak of arguments where the contract is about those."""

    def within(view: "ContractView") -> T:
        with in_its_own_words(view.schema):
            return make(view)

    return cached_property(within)


class ContractView(ContractResult):
    """A contract's result, with the sentences that describe it."""

    @classmethod
    def all(cls, results: Iterable[ContractResult]) -> list[Self]:
        return [cls(**vars(result)) for result in results]

    @_worded
    def next_step(self) -> str:
        if self.misfit and self.schema.name == FATAL and not self.schema.criteria:
            return t(
                "Have it compare the score instead, or delete it, on the Contracts tab of Stats."
            )
        if self.misfit:
            return t("Edit or delete the contract on the Contracts tab of Stats.")
        switch = t(
            "Or switch to {judge}, which has judged every cluster: edit the contract on the "
            "Contracts tab of Stats, or import it with `judge: {judge}`.",
            judge=self.better_judge,
        )
        return sentences([self.outcome.next_step, switch if self.better_judge else ""])

    @property
    def statement(self) -> str:
        return sentences((self.claim, self.outcome.reason, self.next_step))

    @_worded
    def evidence(self) -> list[str]:
        """Faults caught, and what a judge that never objects would score."""
        baseline = self.outcome.baseline
        if baseline and (baseline.answered or self.status is Status.MET):
            return baseline.lines()
        return []

    @_worded
    def warnings(self) -> list[str]:
        return list(self._warnings())

    def _warnings(self) -> Iterator[str]:
        sample = self.sample
        if self.proves_little:
            yield t(
                "A judge that never objects would have passed too, so this pass does not "
                "show that the judge finds faults."
            )
        if sample and sample.unanswered and self.status is Status.INSUFFICIENT:
            yield tn(
                "{n} sampled cluster was skipped, unfinished, unsure or not blind, and counts "
                "against the judge.",
                "{n} sampled clusters were skipped, unfinished, unsure or not blind, and count "
                "against the judge.",
                sample.unanswered,
            )
        if self.needed and sample and sample.out_of_turn:
            yield tn(
                "{n} more review counts once the clusters before it in the random order are done.",
                "{n} more reviews count once the clusters before them in the random order are "
                "done.",
                sample.out_of_turn,
            )
        if self.needed and sample and (seen := sample.not_blind_ahead):
            yield t(
                "Every reviewer has seen verdicts on {n} of the clusters still to come. Only a "
                "new reviewer's answers count there.",
                n=seen,
            )
        if self.budget_left is not None and (self.needed or 0) > self.budget_left:
            yield t("The budget will not do. Reviews left in it: {n}.", n=self.budget_left)
        if self.withheld_by:
            yield t(
                "Some of the verdicts are not accepted until these contracts allow it too: {ids}.",
                ids=listed(self.withheld_by),
            )

    @property
    def notes(self) -> list[Note]:
        """The status, the claim, the reason, the evidence, warnings and the next step."""
        step = self.next_step
        notes = (
            Note(f"{self.contract.id}: {state_name(self)}", tone_of(self)),
            Note(self.claim),
            Note(with_titles(type(self.contract), self.outcome.reason)),
            Note(sentences(self.evidence)),
            *(Note(warning, Tone.WARNING) for warning in self.warnings),
            Note(step, Tone.MUTED)
            if self.status is Status.MET
            else Note(step and t("Next: {step}", step=step)),
        )
        return [note for note in notes if note.text]

    @_worded
    def counts(self) -> list[Count]:
        """Every number of clusters in the result, from the whole down to its parts."""
        if self.sample is None:
            return []
        sample, trial = self.sample, self.sample.trial
        population, drawn = len(sample.population), len(sample.draws)
        seen, earlier = len(trial.predictions) - population, len(sample.earlier)
        unjudged = trial.clusters - len(trial.predictions)
        rare = [
            Count(seen, t("Seen before the test began, so never sampled")),
            Count(
                earlier, t("Of those, with a blind review, which speaks only for its own cluster")
            ),
            Count(unjudged, t("Without a verdict of the judge, so never sampled")),
        ]
        waiting = [
            Count(sample.unanswered, t("Sampled, but skipped, unfinished, unsure or not blind")),
            Count(sample.out_of_turn, t("Reviewed ahead of the random order, so not counted yet")),
        ]
        reviewed = t(
            "Reviewed: sampled, with a whole blind review (faults caught counts labels in these)"
        )
        return [
            Count(trial.clusters, t("Covered by the contract")),
            *(count for count in rare if count.clusters),
            *[Count(population, t("Open to being sampled"))] * (population < trial.clusters),
            Count(drawn, t("Sampled at random so far")),
            Count(drawn - sample.unanswered, reviewed),
            *(count for count in waiting if count.clusters),
            *self.outcome.counts,
        ]

    @_worded
    def details(self) -> list[Block]:
        counts = [Note(f"{count.what}: {count.clusters:,}") for count in self.counts]
        heading = [Note(t("Numbers of clusters"), Tone.HEADING)] if counts else []
        return [*self.workings, *heading, *counts]

    @property
    def workings(self) -> list[Block]:
        """How the result was calculated."""
        if not self.alpha:
            return list(self.outcome.details)
        look = t(
            "A judge that is not good enough could still pass by luck: at most {alpha} of the time "
            "on this try (number {look}), and at most {delta} of the time over all tries together.",
            look=self.outcome.look,
            alpha=f"{100 * self.alpha:.2g}%",
            delta=percent(self.contract.delta),
        )
        return [*self.outcome.details, Note(look)]

    def as_json(self) -> dict[str, Any]:
        sample, baseline = self.sample, self.outcome.baseline
        return {
            "id": self.contract.id,
            "kind": self.contract.kind,
            "schema": self.contract.schema,
            "status": self.status.value,
            "needed": self.needed,
            "statement": self.statement,
            "claim": self.claim,
            "reason": self.outcome.reason,
            "next_step": self.next_step,
            "warnings": self.warnings,
            "judges": list(self.judges),
            "confidence": self.contract.confidence,
            "look": self.outcome.look,
            "alpha": self.alpha,
            "population": sample and len(sample.population),
            "drawn": sample and len(sample.draws),
            "unanswered": sample and sample.unanswered,
            "counts": [count._asdict() for count in self.counts],
            "out_of_turn": sample and sample.out_of_turn,
            "faults_caught": baseline and baseline.faults.caught,
            "faults_found": baseline and baseline.faults.found,
            "never_objecting": baseline
            and {
                "wrong": baseline.silent_wrong,
                "reviewed": baseline.answered,
                "passes": baseline.silent_passes,
            },
            "withheld_by": list(self.withheld_by),
            "figures": dict(self.outcome.figures),
        }


def contract_views(study: Study) -> list[ContractView]:
    return ContractView.all(contract_results(study))


def _has_begun(study: Study, results: Iterable[ContractResult]) -> bool:
    """Whether anybody has set out to test a judge. Every study starts with contracts."""
    return tests_judges(study) or any(
        result.status is Status.STALE or (result.sample and result.sample.draws)
        for result in results
    )


def contracts_line(study: Study) -> Note:
    """All the contracts in a line. The judge's own figure stands beside it."""
    lead = leading(results := contract_results(study))
    if lead is None or not _has_begun(study, results):
        return Note(t("No review has tested a judge yet."), Tone.MUTED)
    if study.is_copy:
        return Note(t("Tested after merging."), Tone.MUTED)
    if lead.contract.is_test:
        facts = {"judge": judge_words(lead), "state": state_with_reason(lead)}
        return Note(t("Test of {judge}: {state}", **facts), tone_of(lead))
    return Note(capitalised(f"{judge_words(lead)}: {state_with_reason(lead)}", lead), tone_of(lead))


def state_with_reason(result: ContractResult) -> str:
    state = in_brief(result)
    if why := why_failed(result):
        state = t("{state} ({why})", state=state, why=why)
    elif result.contract.is_test and standing_of(result) is ContractState.REVIEWING:
        state = t("a guarantee takes {more}", more=reviews_to_go(result))
    return state


def before_first_answer(study: Study, result: ContractResult) -> str:
    """What an open test waits for, until its judge has a verdict. Then, or otherwise, empty."""
    sample = result.sample
    if sample is None or not _counts_reviews(result):
        return ""
    if comparing.has_first_answer(study, study.all_raters()[sample.trial.judges[0]]):
        return ""
    left = min(_FIRST_REVIEWS - len(sample.draws) + sample.unanswered, sample.undrawn)
    if left <= 0:
        return t("too few faults to tell yet")
    return tn("first answer in about {n} review", "first answer in about {n} reviews", left)


def _counts_reviews(result: ContractResult) -> bool:
    """Whether it is a test that one person's reviews will decide."""
    is_own = result.contract.is_test and not (result.contract.team_size or result.schema.is_fit)
    return is_own and standing_of(result) is ContractState.REVIEWING


def countdown(study: Study, *, roomy: bool = False) -> str:
    """What reviewing still has to do for the contracts: in 40 cells, or a sentence if `roomy`."""
    if study.is_copy:
        return t("judge's test: {state}", state=t("after merging")) if contracts_of(study) else ""
    lead = leading([result for result in contract_results(study) if not result.schema.is_fit])
    if lead is None or lead.misfit:
        return ""
    if lead.sample and _counts_reviews(lead):
        # The number still needed jumps when the judge errs, which would tell the reviewer so.
        state = before_first_answer(study, lead)
        if roomy:
            state = state or t("first answer ready on Home; review on for a guarantee")
            return t("Testing {judge}: {state}", judge=judge_words(lead), state=state)
        return state or t("first answer ready on Home")
    if roomy:
        return answer(lead)
    if lead.contract.is_test or lead.contract.accepts:
        return t("judge's test: {state}", state=in_brief(lead))
    return t("estimate: {state}", state=in_brief(lead))
