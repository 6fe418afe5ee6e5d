"""Contracts and the record of their tests."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Self

from labeltui.model.ids import Record

FATAL, FAULTS, SCORE_RATE, STARS = SCHEMAS = ("fatal", "faults", "score_rate", "stars")
"""What a contract can compare, besides one criterion."""


class Kind(StrEnum):
    SELECTIVE_RISK = "selective_risk"
    PPI = "ppi"
    NO_WORSE_THAN_HUMAN = "no_worse_than_human"
    BUDGET_FIRST = "budget_first"
    DISTRIBUTIONAL = "distributional"
    THRESHOLD_LEGACY = "threshold_legacy"

    @property
    def is_test(self) -> bool:
        """Tests spend looks. The other kinds estimate."""
        return self in (Kind.SELECTIVE_RISK, Kind.NO_WORSE_THAN_HUMAN)

    @property
    def accepts(self) -> bool:
        """Whether it has a say in which of a judge's verdicts stand without a review."""
        return self in (Kind.SELECTIVE_RISK, Kind.THRESHOLD_LEGACY)


class Status(StrEnum):
    MET = "met"
    INSUFFICIENT = "insufficient"
    INFEASIBLE = "infeasible"
    VIOLATED = "violated"
    STALE = "stale"


class Reliance(StrEnum):
    """How far a verdict can be relied on, weakest first."""

    UNACCEPTED = "unaccepted"
    PENDING_RECERT = "pending_recert"
    ACCEPTED_UNCERTIFIED = "accepted_uncertified"
    ACCEPTED = "accepted"
    HUMAN = "human"


@dataclass(frozen=True, kw_only=True)
class Contract:
    """A claim about a judge's verdicts. Each kind reads only its own keys: see `OWN_KEYS`."""

    id: str
    kind: Kind
    schema: str = FATAL
    confidence: float = 0.9
    judge: tuple[str, ...] = ()
    """Judges by name. Several are a cascade, cheapest first."""
    arm: str | None = None
    level: int | None = None
    overlap: float = 0.0
    overlap_k: int = 3
    budget: int | None = None
    """The most reviews that the queue asks for."""

    error: float = 0.1
    method: str = "sequential"
    per_class: bool = False
    tolerance: float | None = None
    min_coverage: float | None = None
    dev_fraction: float = 0.5
    estimand: str | None = None
    by: str = "arm"
    max_width: float | None = None
    epsilon: float = 0.1
    human_labels: int | None = None
    human_usd: float | None = None
    usd_per_review: float | None = None
    max_distance: float | None = None
    distribution_k: int = 5
    groups_by: str | None = None
    threshold: float | None = None

    @property
    def delta(self) -> float:
        return 1 - self.confidence

    @property
    def in_rounds(self) -> bool:
        """Whether it is tested at set times, each a look, rather than after every review."""
        split = self.kind is Kind.SELECTIVE_RISK and self.method == "split"
        return split or self.kind is Kind.NO_WORSE_THAN_HUMAN

    def as_json(self) -> dict[str, Any]:
        """The keys that differ from their defaults."""
        data = {f.name: v for f in fields(self) if (v := getattr(self, f.name)) != f.default}
        if self.judge:
            data["judge"] = list(self.judge)
        return data | {"kind": self.kind.value, "schema": self.schema}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, "kind": Kind(data["kind"]), "judge": tuple(data.get("judge", ()))})


OWN_KEYS = {
    Kind.SELECTIVE_RISK: (
        "error",
        "method",
        "per_class",
        "tolerance",
        "min_coverage",
        "dev_fraction",
    ),
    Kind.PPI: ("estimand", "by", "max_width"),
    Kind.NO_WORSE_THAN_HUMAN: ("epsilon", "tolerance"),
    Kind.BUDGET_FIRST: ("human_labels", "human_usd", "usd_per_review", "tolerance"),
    Kind.DISTRIBUTIONAL: ("max_distance", "distribution_k", "groups_by"),
    Kind.THRESHOLD_LEGACY: ("threshold", "tolerance"),
}

DEFAULT_CONTRACTS = (
    Contract(id="judge-error", kind=Kind.SELECTIVE_RISK),
    Contract(id="fault-share", kind=Kind.PPI),
)


@dataclass(frozen=True, kw_only=True, slots=True)
class Look(Record):
    """The start of a trial, or one round of it."""

    trial: str
    """The id of the record that started the trial."""
    number: int
    """Which look it took when it was made, from 1; 0 if it takes none."""
    draws: int
    """How many draws a round read."""
    facts: Mapping[str, Any]
    """What was frozen at that moment, so that no later change can move it."""
