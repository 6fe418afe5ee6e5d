"""`threshold_legacy`: a fixed confidence threshold that nothing tests."""

from dataclasses import dataclass
from typing import ClassVar, Self

from labeltui.contracts.contract import Contract, option, tolerance_option
from labeltui.contracts.examiner import Examiner
from labeltui.contracts.outcome import Acceptance, Baseline, Count, NextMove, Outcome
from labeltui.contracts.sample import Sample
from labeltui.contracts.schema import Schema
from labeltui.model.contract import Status
from labeltui.text.catalogue import later, t


@dataclass(frozen=True, kw_only=True)
class ThresholdLegacy(Contract):
    kind = "threshold_legacy"
    title = later("Trust without a test")
    about = later("Accept what the judge is sure of, with no guarantee.")
    accepts = True
    can_go_stale = False
    suggested: ClassVar = {"threshold": 0.9}

    threshold: float | None = option(
        None,
        later("Least confidence"),
        later("How sure the judge must be of a verdict, from 0 to 1."),
        share=True,
        decimal=True,
        ge=0,
        le=1,
    )
    tolerance: float | None = tolerance_option()

    def checked(self) -> Self:
        if self.threshold is None:
            raise ValueError(t("threshold: give the confidence from which verdicts are accepted"))
        return self

    def target(self, judge: str, schema: Schema) -> str:
        return t(
            "Verdicts of {judge} on {what} are accepted, untested, from a confidence of"
            " {threshold}.",
            judge=judge,
            what=schema,
            threshold=f"{self.threshold:g}",
        )

    def assess(self, sample: Sample[Self], examiner: Examiner) -> Outcome:
        if all(said.confidence is None for said in sample.population.values()):
            reason = t("This judge gives no confidence, so no verdict reaches the threshold.")
            step = t("Run it with repeats or as a jury, or test its errors instead.")
            return Outcome(Status.INSUFFICIENT, reason, step, remedy=NextMove.RUN_JUDGE)
        accepted = {
            key: Acceptance(0, said)
            for key, said in sample.population.items()
            if said.confidence is not None and said.confidence >= (self.threshold or 0)
        }
        drawn = zip(sample.draws, sample.wrong, strict=True)
        errors = [wrong for draw, wrong in drawn if draw.cluster in accepted and wrong is not None]
        k, n = sum(errors), len(errors)
        measured = t("Not a guarantee: {k} of {n} reviewed ones were wrong.", k=k, n=n)
        return Outcome(
            Status.MET,
            measured if errors else t("Not a guarantee: none of them has been reviewed."),
            t("For a guarantee, add a contract on the judge's errors."),
            claim=self.target(sample.judge_names[0], sample.schema),
            remedy=NextMove.ADD,
            needed=0,
            baseline=Baseline.of(sample),
            counts=[
                Count(len(accepted), t("Reaching the threshold")),
                Count(n, t("Of those, reviewed")),
            ],
            figures={"clusters": len(accepted), "reviewed": n, "wrong": k},
            accepted=accepted,
        )
