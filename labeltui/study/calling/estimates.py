"""What some calls will cost, before they are made."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import median
from typing import Any, TypeVar

from labeltui.judges.cost import cost_of
from labeltui.judges.endpoints import find_key
from labeltui.judges.job import CallAnswer, CallJob
from labeltui.model.call import Spending
from labeltui.study.core import Study

T = TypeVar("T")


def cached_call_id(study: Study, job: CallJob[Any]) -> str | None:
    """The id of a stored call that already answers the job."""
    return study.store.calls.answers(job.request.key, job.since).get(job.repeat)


def cached_answer(study: Study, job: CallJob[T]) -> CallAnswer[T] | None:
    """From a stored call, if there is one whose reply is still usable."""
    if (call_id := cached_call_id(study, job)) and (call := study.store.calls.get(call_id)):
        from labeltui.judges.reply import json_in

        with suppress(ValueError):
            return CallAnswer(job, call, job.parse(json_in(call.reply)), cached=True)
    return None


class Forecaster:
    """Scales a request's size by the median of what such calls to its model really used."""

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

    def require_keys(self) -> None:
        """Raises UserError if an endpoint that is to be called lacks its key."""
        for url in self.endpoints:
            find_key(url)


def estimate_cost(study: Study, jobs: Sequence[CallJob[Any]]) -> CostEstimate:
    """Touches no network."""
    forecast, spending, cached = Forecaster(study), Spending(), 0
    endpoints: dict[str, None] = {}
    asked = set()
    for job in (job.fitted(job.request.llm.window) for job in jobs):
        if cached_call_id(study, job):
            cached += 1
        elif (job.request.key, job.repeat) not in asked:
            asked.add((job.request.key, job.repeat))
            endpoints[job.request.llm.base_url] = None
            spending = spending.plus(*forecast(job))
    return CostEstimate(spending, cached, list(endpoints))


def stop_key(rater_id: str) -> str:
    """Where a study's meta holds what last stopped a judge, since that leaves no call on record."""
    return f"stop:{rater_id}"
