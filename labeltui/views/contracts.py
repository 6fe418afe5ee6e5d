"""A contract's status, in sentences and as JSON."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, Self, TypeVar

from labeltui.contracts.fit import in_its_own_words
from labeltui.contracts.outcome import Count, status_name
from labeltui.contracts.result import ContractResult
from labeltui.model.contract import FATAL, Status
from labeltui.study.certifying import contract_results, contracts_of
from labeltui.study.core import Study
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.text.page import Block, Note, Tone

T = TypeVar("T")
_TONES = {
    Status.MET: Tone.GOOD,
    Status.INSUFFICIENT: Tone.HEADLINE,
    Status.INFEASIBLE: Tone.BAD,
    Status.VIOLATED: Tone.BAD,
    Status.STALE: Tone.WARNING,
}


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
            return t("Set its schema to score_rate, or delete it, on the Contracts tab of Stats.")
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
                "{n} draw was skipped, incomplete, unsure or assisted, and counts against the "
                "judge.",
                "{n} draws were skipped, incomplete, unsure or assisted, and count against "
                "the judge.",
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
                "Every reviewer has seen verdicts on {n} of the clusters still to be drawn. "
                "Only a new reviewer's answers count there.",
                n=seen,
            )
        if self.budget_left is not None and (self.needed or 0) > self.budget_left:
            yield t("The budget will not do. Reviews left in it: {n}.", n=self.budget_left)
        if self.withheld_by:
            yield t("Acceptance is withheld by: {ids}.", ids=listed(self.withheld_by))

    @property
    def notes(self) -> list[Note]:
        """The status, the claim, the reason, the evidence, warnings and the next step."""
        step = self.next_step
        notes = (
            Note(f"{self.contract.id}: {status_name(self.status)}", _TONES[self.status]),
            Note(self.claim),
            Note(self.outcome.reason),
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
            Count(seen, t("Seen before the test began, so never drawn")),
            Count(
                earlier, t("Of those, with a blind review, which speaks only for its own cluster")
            ),
            Count(unjudged, t("Without a verdict of the judge, so never drawn")),
        ]
        waiting = [
            Count(sample.unanswered, t("Drawn, but skipped, incomplete, unsure or assisted")),
            Count(sample.out_of_turn, t("Reviewed ahead of the random order, so not counted yet")),
        ]
        reviewed = t(
            "Reviewed: drawn, with a whole blind review (faults caught counts labels in these)"
        )
        return [
            Count(trial.clusters, t("Covered by the contract")),
            *(count for count in rare if count.clusters),
            *[Count(population, t("Open to being drawn"))] * (population < trial.clusters),
            Count(drawn, t("Drawn at random so far")),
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
            "Look {look}, tested at level {alpha}. Looks count the tests of this kind on "
            "this schema. The level is the chance allowed that a judge which misses the "
            "target passes this one by luck; all looks together stay within {delta}.",
            look=self.outcome.look,
            alpha=f"{self.alpha:.2g}",
            delta=f"{self.contract.delta:g}",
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


def countdown(study: Study, *, roomy: bool = False) -> str:
    """The contracts' status in a few words, or more if `roomy`. Empty without a contract."""
    if study.is_copy:
        return t("contract: tested after merging") if contracts_of(study) else ""
    results = [result for result in contract_results(study) if not result.schema.is_fit]
    # A contract that does not fit, like `fatal` on a weighted rubric, must not hide the others.
    results = [result for result in results if not result.misfit] or results
    if any(result.status is Status.VIOLATED for result in results):
        return t("contract: violated")
    if any(result.needed and result.budget_left == 0 for result in results):
        return t("contract: budget spent")
    tests = [result for result in results if result.contract.is_test] or results
    if any(r.needed and r.sample and r.sample.needs_a_newcomer for r in tests):
        return t("contract: needs a new reviewer")
    needs = [[r.needed for r in some if r.needed] for some in (tests, results)]
    if needed := max(needs[0] or needs[1], default=0):
        if roomy:
            return tn("contract: about {n} more review", "contract: about {n} more reviews", needed)
        return t("contract: about {n} more", n=needed)
    unmet = next((result for result in tests if result.status is not Status.MET), None)
    if unmet is None and any(result.proves_little for result in tests):
        if roomy:
            return t("contract: met, but never objecting would pass too")
        return t("contract: met, see warning")
    if unmet is None:
        return t("contract: met") if tests else ""
    if unmet.sample is None and unmet.status is Status.INSUFFICIENT:
        return t("contract: not started")
    return t("contract: {status}", status=status_name(unmet.status))


def contract_views(study: Study) -> list[ContractView]:
    return ContractView.all(contract_results(study))
