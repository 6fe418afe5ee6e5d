"""What an endpoint sent back, whole or in pieces, and whether it can be trusted."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, ValidationError

from labeltui.judges.cost import Cache, cost_of, fewest_tokens
from labeltui.judges.endpoints import provider
from labeltui.judges.failures import CallError, Remedy, too_long_hint
from labeltui.judges.request import Request
from labeltui.model.judge import ModelConfig
from labeltui.text.catalogue import t

T = TypeVar("T")

_BEFORE_VERDICT = re.compile(r'"verdict"\s*:\s*"?$')
_WINDOW_STEP = 1024


class _Alternative(BaseModel):
    token: str = ""
    logprob: float | None = None


class _Token(_Alternative):
    top_logprobs: list[_Alternative] | None = None


class _Logprobs(BaseModel):
    content: list[_Token] | None = None


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    delta: _Message | None = None
    message: _Message | None = None
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


_Count = Annotated[int | None, Field(ge=0, lt=2**40)]


class _InputDetails(BaseModel):
    cached_tokens: _Count = None
    cache_write_tokens: _Count = None


class _Usage(BaseModel):
    prompt_tokens: _Count = None
    completion_tokens: _Count = None
    total_tokens: _Count = None
    prompt_tokens_details: _InputDetails | None = None

    @property
    def billed_output(self) -> int | None:
        """Output tokens with thinking, which Gemini counts only in the total."""
        if not self.total_tokens:
            return self.completion_tokens
        return max(self.completion_tokens or 0, self.total_tokens - (self.prompt_tokens or 0))


class _Completion(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None


@dataclass
class Reply:
    """A reply, filled as it streams in, so that another thread can show progress."""

    text: str = ""
    refusal: str = ""
    finish: str | None = None
    tokens_in: int | None = None
    tokens_out: int | None = None
    cached: Cache = field(default_factory=Cache)
    chances: list[float | None] = field(default_factory=list)
    _tail: str = ""

    def take(self, data: object) -> None:
        """Add a chunk or a whole completion. Raises ValueError on anything else."""
        completion = _Completion.model_validate(data)
        if completion.usage and completion.usage.prompt_tokens:
            self.tokens_in = completion.usage.prompt_tokens
            self.tokens_out = completion.usage.billed_output
            details = completion.usage.prompt_tokens_details or _InputDetails()
            self.cached = Cache(details.cached_tokens or 0, details.cache_write_tokens or 0)
        for choice in (completion.choices or [])[:1]:
            message = choice.delta or choice.message or _Message()
            self.text += message.content or ""
            self.refusal += message.refusal or ""
            self.finish = choice.finish_reason or self.finish
            for token in (choice.logprobs and choice.logprobs.content) or []:
                if _BEFORE_VERDICT.search(self._tail) and _verdict_in(token):
                    self.chances.append(_chance(token))
                self._tail = (self._tail + token.token)[-40:]

    def cost(self, llm: ModelConfig) -> float | None:
        return cost_of(llm, self.tokens_in, self.tokens_out, self.cached)

    def read(self, request: Request, parse: Callable[[str], T]) -> T:
        """Parse the reply. Raises CallError if it is malformed, or it or the prompt was cut."""
        if self.tokens_in and _was_cut(request, self.tokens_in):
            message = t(
                "{host} read only {read} tokens of a longer prompt, and did not say so.",
                host=request.llm.host,
                read=f"{self.tokens_in:,}",
            )
            hints = too_long_hint(), t("If its count is wrong, state its window with --window.")
            raise CallError(Remedy.SHRINK, message, " ".join(hints), window=self.tokens_in)
        if self.refusal or self.finish == "content_filter":
            raise CallError(Remedy.ASK_AGAIN, t("The model refused to answer."))
        if self.finish == "length":
            hint = t("Allow more reply tokens, or give the model a larger context window.")
            raise CallError(Remedy.ASK_AGAIN, t("The reply was cut off at the length limit."), hint)
        if self.finish in (None, "error"):
            raise CallError(Remedy.ASK_AGAIN, t("The reply ended before it was complete."))
        try:
            return parse(json_in(self.text))
        except ValidationError as error:
            problem = error.errors(include_input=False)[0]
            cause = ": ".join(filter(None, [".".join(map(str, problem["loc"])), problem["msg"]]))
        except ValueError as error:
            cause = str(error)
        message = t("The reply does not have the form asked for ({cause}).", cause=cause)
        raise CallError(Remedy.ASK_AGAIN, message)


def json_in(text: str) -> str:
    """The JSON object of a reply, without the reasoning, fences or remarks around it."""
    if not text.lstrip().startswith("{"):
        text = text.rpartition("</think>")[2]
    return text[max(text.find("{"), 0) : text.rfind("}") + 1]


def _was_cut(request: Request, tokens_read: int) -> bool:
    # A server that cuts to its window reports exactly the window, whatever its tokenizer.
    if tokens_read % _WINDOW_STEP == 0 and not provider(request.llm.base_url):
        return True
    return not request.llm.window and tokens_read < fewest_tokens(request.text)


def _verdict_in(token: _Alternative) -> str | None:
    start = token.token.strip(' "')
    return next((word for word in ("pass", "fail") if start and word.startswith(start)), None)


def _chance(token: _Token) -> float | None:
    """The given verdict's probability against the other, or None if one is not listed."""
    odds = {"pass": 0.0, "fail": 0.0}
    for alternative in token.top_logprobs or []:
        if (word := _verdict_in(alternative)) and alternative.logprob is not None:
            odds[word] += math.exp(min(alternative.logprob, 0))
    given = odds[_verdict_in(token) or ""]
    # A nearly certain verdict does not need the other to be listed.
    if given > 0.99 and not all(odds.values()):
        return min(given, 1.0)
    return given / sum(odds.values()) if all(odds.values()) else None
