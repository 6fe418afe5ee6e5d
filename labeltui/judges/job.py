"""A call to an LLM that is yet to be made, and its answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from labeltui.evidence.scope import sample_across_children
from labeltui.judges.request import Request
from labeltui.model.call import Call, CallOutcome
from labeltui.model.tree import Cluster, Tree

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True, eq=False)
class CallJob(Generic[T]):
    request: Request
    parse: Callable[[str], T]
    """Reads the reply's JSON. A ValueError, as pydantic raises, makes the reply unusable."""
    purpose: str
    rater: str = ""
    subject: str = ""
    details: Mapping[str, Any] = field(default_factory=dict)
    repeat: int = 0
    since: int = 0
    """Answers from before this time are not reused. `now()` forces a new call."""
    shrink: "Callable[[int], CallJob[T] | None] | None" = None
    """Makes the same job within this many input tokens, if that is possible."""

    def fitted(self, window: int | None = None, tokens: int | None = None) -> "CallJob[T]":
        """Shrink the job to leave room for the reply. `tokens` is the endpoint's prompt count."""
        request, window = self.request, window or self.request.llm.window
        if not window or not self.shrink:
            return self
        room = 0.9 * window - min(request.reply_tokens, window / 2)
        share = room / (tokens or request.tokens)
        return self if share >= 1 else self.shrink(int(share * request.tokens)) or self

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


class CallAnswer(NamedTuple, Generic[T]):
    job: CallJob[T]
    """The original job, even if a smaller form of it was sent."""
    call: Call
    result: T
    cached: bool
    """If False, the call is not stored yet."""


def shrinking(
    tree: Tree, cluster: Cluster, positions: Sequence[int], make: Callable[..., CallJob[T]]
) -> CallJob[T]:
    """Call `make(positions, shrink=...)` for a job that shrinks by sampling across children."""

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
