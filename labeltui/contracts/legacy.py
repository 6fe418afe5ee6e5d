"""`threshold_legacy`: a fixed confidence threshold that nothing tests."""

from labeltui.contracts.outcome import Acceptance, Baseline, Count, Outcome
from labeltui.contracts.sample import Sample
from labeltui.contracts.schema import Schema
from labeltui.model.contract import Contract, Status
from labeltui.text.catalogue import t


def target(contract: Contract, judge: str, schema: Schema) -> str:
    return t(
        "Verdicts of {judge} on {what} are accepted, untested, from a confidence of {threshold}.",
        judge=judge,
        what=schema,
        threshold=f"{contract.threshold:g}",
    )


def assess(sample: Sample) -> Outcome:
    contract = sample.contract
    if all(said.confidence is None for said in sample.population.values()):
        return Outcome(
            Status.INSUFFICIENT,
            t("This judge gives no confidence, so no verdict reaches the threshold."),
            t("Run it with repeats or as a jury, or use a selective_risk contract."),
        )
    accepted = {
        key: Acceptance(0, said)
        for key, said in sample.population.items()
        if said.confidence is not None and said.confidence >= (contract.threshold or 0)
    }
    drawn = zip(sample.draws, sample.wrong, strict=True)
    errors = [wrong for draw, wrong in drawn if draw.cluster in accepted and wrong is not None]
    measured = t(
        "Not a guarantee: {k} of {n} reviewed ones were wrong.", k=sum(errors), n=len(errors)
    )
    return Outcome(
        Status.MET,
        measured if errors else t("Not a guarantee: none of them has been reviewed."),
        t("For a guarantee, add a selective_risk contract."),
        claim=target(contract, sample.judge_names[0], sample.schema),
        needed=0,
        baseline=Baseline.of(sample),
        counts=[
            Count(len(accepted), t("Reaching the threshold")),
            Count(len(errors), t("Of those, reviewed")),
        ],
        figures={"clusters": len(accepted), "reviewed": len(errors), "wrong": sum(errors)},
        accepted=accepted,
    )
