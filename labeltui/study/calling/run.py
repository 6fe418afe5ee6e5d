"""A run of calls: its estimated cost, its limits, and how it is going."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from operator import add
from statistics import median
from typing import TYPE_CHECKING, Any

from labeltui.judges.cost import cost_of
from labeltui.judges.endpoints import find_key
from labeltui.judges.job import CallAnswer, CallJob, T
from labeltui.model.call import Spending
from labeltui.model.errors import FailedError, UserError
from labeltui.model.progress import Progress, quietly
from labeltui.study.core import Study
from labeltui.text.catalogue import t, tn

if TYPE_CHECKING:
    from labeltui.judges.reply import Reply


def cached_call_id(study: Study, job: CallJob[Any]) -> str | None:
    return study.store.calls.answers(job.request.key, job.since).get(job.repeat)


def cached_answer(study: Study, job: CallJob[T]) -> CallAnswer[T] | None:
    if (call_id := cached_call_id(study, job)) and (call := study.store.calls.get(call_id)):
        from labeltui.judges.reply import json_in

        with suppress(ValueError):
            return CallAnswer(job, call, job.parse(json_in(call.reply)), cached=True)
    return None


class Forecaster:
    """Predicts a call's tokens from the median of what such calls to its model really used."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._scales: dict[tuple[str, str, str], tuple[float, float]] = {}

    def __call__(self, job: CallJob[Any]) -> tuple[int, int, float | None]:
        """Input tokens, output tokens and cost."""
        request, llm = job.request, job.request.llm
        kind = llm.host, llm.model, job.purpose
        if kind not in self._scales:
            past = self._study.store.calls.token_use(*kind) or [(1, 1)]
            self._scales[kind] = median(p[0] for p in past), median(p[1] for p in past)
        tokens_in = round(request.tokens * self._scales[kind][0])
        tokens_out = round(request.reply_tokens * self._scales[kind][1])
        return tokens_in, tokens_out, cost_of(llm, tokens_in, tokens_out)


@dataclass(frozen=True)
class CostEstimate:
    spending: Spending = field(default_factory=Spending)
    cached: int = 0
    """Jobs that an earlier call already answers."""
    endpoints: Sequence[str] = ()

    @property
    def calls(self) -> int:
        return self.spending.calls

    @property
    def hosts(self) -> list[str]:
        return list(dict.fromkeys(url.split("/")[2] for url in self.endpoints))

    def __add__(self, other: "CostEstimate") -> "CostEstimate":
        spending = Spending(*map(add, self.spending, other.spending))
        endpoints = list(dict.fromkeys([*self.endpoints, *other.endpoints]))
        return CostEstimate(spending, self.cached + other.cached, endpoints)

    def require_keys(self) -> None:
        for url in self.endpoints:
            find_key(url)


def estimate_cost(study: Study, jobs: Sequence[CallJob[Any]]) -> CostEstimate:
    forecast, spending, cached, urls = Forecaster(study), Spending(), 0, {}
    for job in (job.fitted() for job in jobs):
        if cached_call_id(study, job):
            cached += 1
        elif (job.request.key, job.repeat) not in urls:
            urls[job.request.key, job.repeat] = job.request.llm.base_url
            spending = spending.plus(*forecast(job))
    return CostEstimate(spending, cached, list(dict.fromkeys(urls.values())))


def stop_key(rater_id: str) -> str:
    """The meta key of the error that last stopped a judge. A stop leaves no call on record."""
    return f"stop:{rater_id}"


@dataclass(eq=False)
class Run:
    """The limits and progress of a run, added up over several `run_calls`."""

    concurrency: int | None = None
    """Calls at once to each model. By default 8, or 2 for a server on this computer."""
    cap: float | None = None
    """In dollars. See `budget` for how it is kept."""
    timeout: float = 300
    """Seconds that an endpoint may stay silent."""
    progress: Progress = quietly
    """During calls, the task's name is empty."""
    is_command: bool = False
    """Whether it may put speed first, since it does not run behind the app's keys."""

    total: int = 0
    done: int = 0
    """Jobs with a result, the `cached` ones included."""
    cached: int = 0
    spending: Spending = field(default_factory=Spending)
    charged: float = 0
    """Against the cap: `spending`, and a guess for each call that reported no usage."""
    paused_until: float = 0
    """The `time.monotonic` until which an endpoint has asked us to wait."""
    failures: list[tuple[CallJob[Any], str]] = field(default_factory=list)
    stops: list[UserError] = field(default_factory=list)
    """Why jobs were left untried."""
    refused: dict[tuple[str, str], None] = field(default_factory=dict)
    """Hosts with a parameter that they refused, in the order found."""
    unmetered: dict[str, None] = field(default_factory=dict)
    """Hosts that reported no token use, so that the cap rests on estimates."""
    sampled: dict[str, int] = field(default_factory=dict)
    """By judge, on how many clusters it saw a sample since its window was too small."""
    new_rubric: str = ""
    kept_rubrics: dict[str, str] = field(default_factory=dict)
    """For each rubric that the study was not switched to, the one that it kept."""
    in_flight: "dict[CallJob[Any], Reply]" = field(default_factory=dict)
    """Copy it before iterating from another thread."""
    cancelled: bool = False

    def cancel(self) -> None:
        self.cancelled = True

    @property
    def complete(self) -> bool:
        return self.done == self.total and not self.stops and not self.cancelled

    def as_json(self) -> dict[str, Any]:
        return {**self.spending.as_json(), "failed": len(self.failures)}

    def raise_if_unanswered(self) -> None:
        """For a run of one call, whose failure is the whole result."""
        if self.failures:
            raise FailedError(self.failures[0][1])
        self.raise_if_stopped()

    def raise_if_stopped(self) -> None:
        if self.stops:
            raise FailedError("\n".join(map(str, self.stops)))
        if not self.complete:
            missing = self.total - self.done
            raise FailedError(
                tn("{n} answer is still missing.", "{n} answers are still missing.", missing),
                t("Run it again to ask only for what is missing."),
            )


def require_price(estimate: CostEstimate, run: Run) -> None:
    if run.cap is not None and estimate.spending.unpriced:
        raise UserError(
            t("A spending cap needs a price, and this model's is unknown."),
            t("Give its price in dollars per million tokens (--price IN OUT), or set no cap."),
        )
