"""`selective_risk`: a bound on the judge's errors, by one of two methods."""

from dataclasses import dataclass
from typing import Literal, Self

from labeltui.contracts.contract import Contract, option, tolerance_option
from labeltui.contracts.examiner import Examiner
from labeltui.contracts.kinds import sequential, split
from labeltui.contracts.outcome import Outcome, percent
from labeltui.contracts.sample import Round, Sample
from labeltui.contracts.schema import Schema
from labeltui.model.contract import RetestPolicy
from labeltui.text.catalogue import later, t


@dataclass(frozen=True, kw_only=True)
class SelectiveRisk(Contract):
    kind = "selective_risk"
    title = later("Judge's errors")
    about = later("Can the judge take over the rest of the reviewing?")
    is_test = accepts = True

    error: float = option(
        0.1,
        later("Allowed error"),
        later("The share of clusters on which the judge may be wrong. Less takes more reviews."),
        share=True,
        gt=0,
        lt=1,
    )
    method: Literal["sequential", "split"] = option(
        "sequential",
        later("Holds for"),
        later(
            "Future data takes several times as many reviews, and allows a second judge "
            "after the first."
        ),
        words={"sequential": later("this study"), "split": later("future data too")},
    )
    per_class: bool = option(
        False,
        later("Test fine and faulty apart"),
        later("Test what the judge calls fine and what it calls faulty apart."),
    )
    tolerance: float | None = tolerance_option()
    min_coverage: float | None = option(
        None,
        later("Least to take over"),
        later("The smallest share of the clusters that the judge must be sure of."),
        share=True,
        gt=0,
        le=1,
    )
    dev_fraction: float = option(
        0.5,
        later("Reviews set aside"),
        later("The share of the reviews that decide how sure the judge must be. The rest test it."),
        share=True,
        gt=0,
        lt=1,
    )

    @property
    def in_rounds(self) -> bool:
        return self.method == "split"

    allows_cascade = in_rounds

    @property
    def keys_in_use(self) -> list[str]:
        return [key for key in self.own_keys() if self.in_rounds or key != "dev_fraction"]

    def target(self, judge: str, schema: Schema) -> str:
        return t(
            "{judge} is wrong about {what} in at most {error} of the clusters, leaving aside any"
            " that it is unsure of.",
            judge=judge,
            what=schema,
            error=percent(self.error),
        )

    def assess(self, sample: Sample[Self], examiner: Examiner) -> Outcome:
        return split.assess(sample) if self.in_rounds else sequential.assess(sample)

    def next_round(self, sample: Sample[Self], look: int, policy: RetestPolicy) -> Round | None:
        return split.next_round(sample, look, policy) if self.in_rounds else None

    def passed_on(self, sample: Sample[Self], tier: int) -> list[str]:
        return split.passed_on(sample, tier)
