"""The states of contracts and of verdicts, and the record of a test."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Any

from labeltui.model.ids import Record

FATAL, FAULTS, SCORE_RATE, STARS = SCHEMAS = ("fatal", "faults", "score_rate", "stars")
"""What a contract can compare, besides one criterion."""
FIT = "fit"
"""The schema of filings and spot checks, which no rubric has a part in."""
CONTRACTS_KEY = "contracts"
"""Where a study keeps the contracts that its user has set."""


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


@dataclass(frozen=True, kw_only=True, slots=True)
class Look(Record):
    """The start of a trial, or one round of it."""

    trial: str
    """The id of the record that started the trial."""
    number: int
    """Its look, from 1, when it was made; 0 if it takes none."""
    draws: int
    """How many draws a round read."""
    facts: Mapping[str, Any]
    """What was recorded at that moment, so that no later change can affect it."""


class RetestPolicy(Enum):
    WHEN_DUE = auto()
    NOW = auto()
    RETEST = auto()
    """Also when the only new reviews are those that choose thresholds."""
