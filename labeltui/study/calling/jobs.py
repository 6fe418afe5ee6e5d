"""Calls that are yet to be made, and what they will cost."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Any, Generic, TypeVar

from labeltui.evidence.scope import sample_across_children
from labeltui.judges.cost import cost_of, cost_text
from labeltui.judges.endpoints import find_key, is_local
from labeltui.judges.request import Request
from labeltui.model.call import Call, CallOutcome, Spending
from labeltui.model.tree import Cluster, Tree
from labeltui.study.core import Study
from labeltui.text.catalogue import listed, t, tn

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True, eq=False)
class CallJob(Generic[T]):
    request: Request
    parse: Callable[[str], T]
    """From the reply's JSON text. A ValueError, as pydantic raises, makes the reply unusable."""
    keep: Callable[[Study, Call, T], None] | None = None
    """Stores the result, in the call's own transaction.

    It also runs for an answer from the cache, so records need ids that follow from the call's.
    """
    purpose: str
    rater: str = ""
    subject: str = ""
    details: Mapping[str, Any] = field(default_factory=dict)
    repeat: int = 0
    since: int = 0
    """Answers from before this time are not reused. `now()` forces a new call."""
    shrink: "Callable[[int], CallJob[T] | None] | None" = None
    """The same job within so many input tokens, if it can be cut down to that."""

    def fitted(self, window: int | None, tokens: int | None = None) -> "CallJob[T]":
        """Cut down to leave room for the reply. `tokens` is the endpoint's count of the prompt."""
        request = self.request
        if not window or not self.shrink:
            return self
        room = 0.9 * window - min(request.reply_tokens, window / 2)
        share = room / (tokens or request.tokens)
        return self if share >= 1 else self.shrink(int(share * request.tokens)) or self

    def cached(self, study: Study) -> str | None:
        """The id of the call that already answers it."""
        return study.store.calls.answers(self.request.key, self.since).get(self.repeat)

    def call(self, outcome: CallOutcome, **facts: Any) -> Call:
        request = self.request
        return Call(
            key=request.key,
            repeat=self.repeat,
            purpose=self.purpose,
            rater=self.rater,
            subject=self.subject,
            host=request.llm.host,
            model=request.llm.model,
            outcome=outcome,
            details={**self.details, "foreseen": [request.tokens, request.reply_tokens]},
            **facts,
        )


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

    def lines(self) -> list[str]:
        """What to tell the user before the first call."""
        if not self.calls:
            return [t("No call is needed: everything has been asked before.")]
        lines = [
            tn(
                "{n} call, about {tokens_in} input and {tokens_out} output tokens.",
                "{n} calls, about {tokens_in} input and {tokens_out} output tokens.",
                self.calls,
                tokens_in=f"{self.spending.tokens_in:,}",
                tokens_out=f"{self.spending.tokens_out:,}",
            ),
            t("Estimated cost: {cost}.", cost=cost_text(self.spending)),
        ]
        hosts = listed(self.hosts)
        if all(map(is_local, self.endpoints)):
            lines.append(t("The text goes to {hosts}, on this computer.", hosts=hosts))
        else:
            lines.append(t("The text goes to {hosts}.", hosts=hosts))
        if self.cached:
            lines.append(
                tn("{n} earlier answer is reused.", "{n} earlier answers are reused.", self.cached)
            )
        return lines


def estimate_cost(study: Study, jobs: Sequence[CallJob[Any]]) -> CostEstimate:
    """Touches no network."""
    forecast, spending, cached = Forecaster(study), Spending(), 0
    endpoints: dict[str, None] = {}
    asked = set()
    for job in (job.fitted(job.request.llm.window) for job in jobs):
        if job.cached(study):
            cached += 1
        elif (job.request.key, job.repeat) not in asked:
            asked.add((job.request.key, job.repeat))
            endpoints[job.request.llm.base_url] = None
            spending = spending.plus(*forecast(job))
    return CostEstimate(spending, cached, list(endpoints))


def stop_key(rater_id: str) -> str:
    """Where a study's meta holds what last stopped a judge, since that leaves no call on record."""
    return f"stop:{rater_id}"


def shrinking(
    tree: Tree, cluster: Cluster, positions: Sequence[int], make: Callable[..., CallJob[T]]
) -> CallJob[T]:
    """`make(positions, shrink=...)`, able to make do with a sample across the child clusters."""

    def shrink(tokens: int) -> CallJob[T] | None:
        count, smaller = len(positions), job
        while smaller.request.tokens > tokens:
            count = min(count - 1, count * tokens // smaller.request.tokens)
            if count < 1:
                return None
            smaller = shrinking(tree, cluster, sample_across_children(tree, cluster, count), make)
        return smaller

    job = make(positions, shrink=shrink)
    return job
