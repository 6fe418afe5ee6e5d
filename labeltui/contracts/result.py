"""A contract with its outcome, as screens, `status` and the certificate show it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from labeltui.contracts.outcome import Count, Outcome
from labeltui.contracts.sample import Sample
from labeltui.model.contract import Contract, Status
from labeltui.stats.looks import look_alpha
from labeltui.text.catalogue import later, listed, sentences, t, tn
from labeltui.text.page import Block, Note, Tone

_STATUS_NAMES = {
    Status.MET: later("met"),
    Status.INSUFFICIENT: later("insufficient"),
    Status.INFEASIBLE: later("infeasible"),
    Status.VIOLATED: later("violated"),
    Status.STALE: later("stale"),
}
_TONES = {
    Status.MET: Tone.GOOD,
    Status.INSUFFICIENT: Tone.HEADLINE,
    Status.INFEASIBLE: Tone.BAD,
    Status.VIOLATED: Tone.BAD,
    Status.STALE: Tone.WARNING,
}


@dataclass(frozen=True)
class ContractResult:
    contract: Contract
    judges: Sequence[str]
    target: str
    outcome: Outcome
    sample: Sample | None = None
    """None until its trial has started."""
    lapsed: Outcome | None = None
    """The pass of a trial that a change has ended, while the next one is undecided."""
    lapsed_sample: Sample | None = None
    budget_left: int | None = None
    withheld_by: Sequence[str] = ()
    """The ids of contracts that keep verdicts which this one accepts from being accepted."""

    def __post_init__(self) -> None:
        # A result goes to other threads and outlives its study, so its draws are read here.
        if self.sample:
            _ = self.sample.draws, self.sample.out_of_turn

    @property
    def status(self) -> Status:
        return self.outcome.status

    @property
    def status_name(self) -> str:
        return t(_STATUS_NAMES[self.status])

    @property
    def needed(self) -> int | None:
        return self.outcome.needed

    @property
    def claim(self) -> str:
        """An unmet claim is worded as a target."""
        return self.outcome.claim or self.target

    @property
    def statement(self) -> str:
        return sentences((self.claim, self.outcome.reason, self.outcome.next_step))

    @property
    def alpha(self) -> float | None:
        return look_alpha(self.contract.delta, self.outcome.look) if self.outcome.look else None

    @property
    def evidence(self) -> list[str]:
        """Faults caught, and how a judge that never objects fares."""
        baseline = self.outcome.baseline
        return (
            baseline.lines()
            if baseline and (baseline.answered or self.status is Status.MET)
            else []
        )

    @property
    def proves_little(self) -> bool:
        """Whether it is met, but a judge that never objects would have met it too."""
        baseline = self.outcome.baseline
        return bool(self.status is Status.MET and baseline and baseline.silent_passes)

    @property
    def warnings(self) -> list[str]:
        warnings = []
        if self.proves_little:
            warnings.append(
                t(
                    "A judge that never objects would have passed too, so this pass does not "
                    "show that the judge finds faults."
                )
            )
        if self.sample and self.sample.unanswered and self.status is Status.INSUFFICIENT:
            warnings.append(
                tn(
                    "{n} draw was skipped, incomplete, unsure or assisted, and counts against the "
                    "judge.",
                    "{n} draws were skipped, incomplete, unsure or assisted, and count against "
                    "the judge.",
                    self.sample.unanswered,
                )
            )
        if self.needed and self.sample and self.sample.out_of_turn:
            warnings.append(
                tn(
                    "{n} more review counts once the clusters before it in the random order are "
                    "done.",
                    "{n} more reviews count once the clusters before them in the random order are "
                    "done.",
                    self.sample.out_of_turn,
                )
            )
        if self.needed and self.sample and (spoilt := self.sample.spoilt):
            warnings.append(
                t(
                    "Every reviewer has seen verdicts on {n} of the clusters still to be drawn. "
                    "Only a new reviewer's answers count there.",
                    n=spoilt,
                )
            )
        if self.budget_left is not None and (self.needed or 0) > self.budget_left:
            warnings.append(
                t("The budget will not do. Reviews left in it: {n}.", n=self.budget_left)
            )
        if self.withheld_by:
            warnings.append(t("Acceptance is withheld by: {ids}.", ids=listed(self.withheld_by)))
        return warnings

    @property
    def notes(self) -> list[Note]:
        """The status, the claim, why, what stands beside it, and the next step."""
        step = self.outcome.next_step
        notes = (
            Note(f"{self.contract.id}: {self.status_name}", _TONES[self.status]),
            Note(self.claim),
            Note(self.outcome.reason),
            Note(sentences(self.evidence)),
            *(Note(warning, Tone.WARNING) for warning in self.warnings),
            Note(step, Tone.MUTED)
            if self.status is Status.MET
            else Note(step and t("Next: {step}", step=step)),
        )
        return [note for note in notes if note.text]

    @property
    def counts(self) -> list[Count]:
        """Every number of clusters in the result, from the whole down to its parts."""
        if self.sample is None:
            return []
        sample, trial = self.sample, self.sample.trial
        population, drawn = len(sample.population), len(sample.draws)
        seen, earlier = len(trial.predictions) - population, len(sample.earlier)
        rare = [
            Count(seen, t("Seen before the test began, so never drawn")),
            Count(
                earlier, t("Of those, with a blind review, which speaks only for its own cluster")
            ),
            Count(
                trial.clusters - len(trial.predictions),
                t("Without a verdict of the judge, so never drawn"),
            ),
        ]
        waiting = [
            Count(sample.unanswered, t("Drawn, but skipped, incomplete, unsure or assisted")),
            Count(
                sample.out_of_turn,
                t("Reviewed ahead of the random order, so not counted yet"),
            ),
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

    @property
    def details(self) -> list[Block]:
        counts = [Note(f"{count.what}: {count.clusters:,}") for count in self.counts]
        return [
            *self.workings,
            *[Note(t("Numbers of clusters"), Tone.HEADING)] * bool(counts),
            *counts,
        ]

    @property
    def workings(self) -> list[Block]:
        lines = []
        if self.alpha:
            lines.append(
                t(
                    "Look {look}, tested at level {alpha}. Looks count the tests of this kind on "
                    "this schema. The level is the chance allowed that a judge which misses the "
                    "target passes this one by luck; all looks together stay within {delta}.",
                    look=self.outcome.look,
                    alpha=f"{self.alpha:.2g}",
                    delta=f"{self.contract.delta:g}",
                )
            )
        return [*self.outcome.details, *map(Note, lines)]

    def as_json(self) -> dict[str, Any]:
        sample, baseline = self.sample, self.outcome.baseline
        return {
            "id": self.contract.id,
            "kind": self.contract.kind.value,
            "schema": self.contract.schema,
            "status": self.status.value,
            "needed": self.needed,
            "statement": self.statement,
            "claim": self.claim,
            "reason": self.outcome.reason,
            "next_step": self.outcome.next_step,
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
