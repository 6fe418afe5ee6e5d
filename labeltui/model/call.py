"""Calls to LLM endpoints."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from labeltui.model.ids import Record

JUDGING, AXES, PROBING = "judge", "axes", "probe"
"""The purposes of a judge's calls."""
OVERVIEW_CHECK, DRAFTING = "overview", "draft"
"""Those of the calls that check a report's overview, and that write one."""


class CallOutcome(StrEnum):
    OK = "ok"
    ERROR = "error"
    EXPORTED = "exported"
    """Written to a batch file. Its answer arrives as another call."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Call(Record):
    """One request and its result. A retry after an unusable reply is another call."""

    key: str
    """The hash of the endpoint and the request. Equal requests are paid for once."""
    repeat: int = 0
    """Tells apart requests that are repeated on purpose."""
    purpose: str
    rater: str = ""
    subject: str = ""
    host: str
    model: str
    outcome: CallOutcome
    error: str = ""
    tokens_in: int | None = None
    tokens_out: int | None = None
    cost: float | None = None
    """In dollars. None when the price or the token use is unknown."""
    seconds: float | None = None
    dropped: Sequence[str] = ()
    """Parameters that the endpoint refused, and that were left out."""
    details: Mapping[str, Any] = field(default_factory=dict)
    chances: Sequence[float | None] = ()
    """For each verdict in the reply, its probability by the logprobs, where they were usable."""
    request: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The body as it was sent."""
    reply: str = field(default="", repr=False)


class Spending(NamedTuple):
    calls: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    cost: float = 0.0
    """Of the calls whose price is known."""
    unpriced: int = 0
    """How many calls are not in `cost`."""

    def as_json(self) -> dict[str, object]:
        return {
            "calls": self.calls,
            "input_tokens": self.tokens_in,
            "output_tokens": self.tokens_out,
            "cost": None if self.unpriced else self.cost,
        }

    def plus(self, tokens_in: int | None, tokens_out: int | None, cost: float | None) -> "Spending":
        return Spending(
            self.calls + 1,
            self.tokens_in + (tokens_in or 0),
            self.tokens_out + (tokens_out or 0),
            self.cost + (cost or 0),
            self.unpriced + (cost is None),
        )
