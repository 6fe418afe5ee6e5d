"""Running jobs against LLM endpoints: each is paid for once, and stored as it arrives.

jobs = [Job(request=Request(llm, chat(...), schema), parse=..., keep=..., purpose="...")]
estimate_cost(study, jobs).lines()         # ask the user
run = Run(concurrency=8, cap=2.0)     # another thread may read it, and call run.cancel()
results = run_calls(study, jobs, run)
run.raise_if_stopped()
"""

import math
import threading
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from labeltui.judges.cost import cost_text
from labeltui.model.call import Spending
from labeltui.model.errors import FailedError, UserError
from labeltui.model.progress import Progress, quietly
from labeltui.study.calling.jobs import CallJob, CostEstimate, estimate_cost
from labeltui.study.core import Study
from labeltui.text.catalogue import t, tn

if TYPE_CHECKING:
    from labeltui.judges.reply import Reply


T = TypeVar("T")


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
    notes: dict[str, None] = field(default_factory=dict)
    """What the user should know about how the calls went, in order and each once."""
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

    def usage_line(self) -> str:
        return tn(
            "{n} call, {tokens_in} input and {tokens_out} output tokens, cost {cost}.",
            "{n} calls, {tokens_in} input and {tokens_out} output tokens, cost {cost}.",
            self.spending.calls,
            tokens_in=f"{self.spending.tokens_in:,}",
            tokens_out=f"{self.spending.tokens_out:,}",
            cost=cost_text(self.spending),
        )

    def progress_line(self) -> str:
        if (wait := self.paused_until - time.monotonic()) > 1:
            return t("Waiting {n} s for the service's rate limit.", n=math.ceil(wait))
        return self.usage_line()

    def summary(self) -> list[str]:
        """What was used and what failed, without the `stops`."""
        lines = [self.usage_line()] if self.spending.calls else []
        if self.cap is not None and self.spending.cost > self.cap:
            lines.append(
                t("That is over the cap: the endpoint used more tokens than it was allowed.")
            )
        lines += list(self.notes)
        for message, n in Counter(message for _, message in self.failures).most_common(5):
            lines.append(
                tn("{n} call failed: {cause}", "{n} calls failed: {cause}", n, cause=message)
            )
        return lines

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


def run_calls(study: Study, jobs: Sequence[CallJob[T]], run: Run) -> list[T | None]:
    """The result of each job, or None. Blocks, with its own event loop and its own connection.

    It raises UserError, before any call, for a missing key or a cap that cannot be kept.
    Whatever goes wrong after that is in `run`.
    """
    if not jobs:
        return []
    import asyncio

    from labeltui.study.calling.dispatch import Dispatcher

    with study.reopen() as own:
        foreseen = estimate_cost(own, jobs)
        foreseen.require_keys()
        require_price(foreseen, run)
        return asyncio.run(Dispatcher(own, jobs, run).work())


def require_price(foreseen: CostEstimate, run: Run) -> None:
    if run.cap is not None and foreseen.spending.unpriced:
        raise UserError(
            t("A spending cap needs a price, and this model's is unknown."),
            t("Give its price in dollars per million tokens (--price IN OUT), or set no cap."),
        )
