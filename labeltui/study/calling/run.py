"""The limits of a run, and how it is going."""

import threading
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from labeltui.judges.job import CallJob
from labeltui.model.call import Spending
from labeltui.model.errors import FailedError, UserError
from labeltui.model.progress import Progress, quietly
from labeltui.study.calling.estimates import CostEstimate
from labeltui.text.catalogue import t, tn

if TYPE_CHECKING:
    from labeltui.judges.reply import Reply


@dataclass(eq=False)
class Run:
    """The limits of a run and how it stands. It adds up over several `run_calls`."""

    concurrency: int | None = None
    """Calls at once to each model. By default 8, or 2 for a server on this computer."""
    cap: float | None = None
    """In dollars. See `budget` for how it is kept."""
    timeout: float = 300
    """Seconds that an endpoint may stay silent."""
    progress: Progress = quietly
    """While calls are made, it gets no name for the task."""

    total: int = 0
    done: int = 0
    """Jobs with a result, the `cached` ones included."""
    cached: int = 0
    spending: Spending = field(default_factory=Spending)
    charged: float = 0
    """Against the cap: `spending`, and a guess for each call that reported no usage."""
    paused_until: float = 0
    """By `time.monotonic`, while an endpoint has asked for patience."""
    failures: list[tuple[CallJob[Any], str]] = field(default_factory=list)
    """Jobs that ended in an error, with its message."""
    stops: list[UserError] = field(default_factory=list)
    """Why jobs were left untried."""
    refused: dict[tuple[str, str], None] = field(default_factory=dict)
    """Hosts with a parameter that they refused, in the order found."""
    unmetered: dict[str, None] = field(default_factory=dict)
    """Hosts that reported no token use, so that the cap rests on estimates."""
    sampled: dict[str, int] = field(default_factory=dict)
    """By judge, on how many clusters it saw a sample since its window was too small."""
    new_rubric: str = ""
    """The rubric that the study was switched to."""
    kept_rubrics: dict[str, str] = field(default_factory=dict)
    """For each rubric that the study was not switched to, the one that it kept."""
    in_flight: "dict[CallJob[Any], Reply]" = field(default_factory=dict)
    """Copy it before iterating from another thread."""
    _cancelled: threading.Event = field(default_factory=threading.Event)

    def cancel(self) -> None:
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    @property
    def complete(self) -> bool:
        return self.done == self.total and not self.stops and not self.cancelled

    def raise_if_stopped(self) -> None:
        """Raises unless every job has its result."""
        if self.stops:
            raise FailedError("\n".join(map(str, self.stops)))
        if not self.complete:
            missing = self.total - self.done
            raise FailedError(
                tn("{n} answer is still missing.", "{n} answers are still missing.", missing),
                t("Run it again to ask only for what is missing."),
            )


def require_price(foreseen: CostEstimate, run: Run) -> None:
    if run.cap is not None and foreseen.spending.unpriced:
        raise UserError(
            t("A spending cap needs a price, and this model's is unknown."),
            t("Give its price in dollars per million tokens (--price IN OUT), or set no cap."),
        )
