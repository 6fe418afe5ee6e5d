"""Errors of model calls, and what to do about each."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

from labeltui.judges.endpoints import key_hint
from labeltui.judges.request import BOUNDS
from labeltui.model.errors import FailedError
from labeltui.model.judge import ModelConfig
from labeltui.text.catalogue import t
from labeltui.text.wrap import clip

LONGEST_WAIT = 120

_OVERFLOW = re.compile(
    r"exceed_context_size|context.length|context.(size|window)|maximum context|prompt is too long"
    r"|too many tokens|input token count|n_keep: ?\d+ ?>= ?n_ctx",
    re.IGNORECASE,
)
_WINDOW = re.compile(r'(?:n_ctx"?: ?|maximum context length is |context length of only )(\d+)')
_PROMPT = re.compile(r'(?:"n_prompt_tokens": ?|n_keep: ?|resulted in |request has )(\d+)')
_OVER_THE_RATE = re.compile(r"request too large.*?limit (\d+), requested (\d+)", re.IGNORECASE)
_WAIT = re.compile(
    r'(?:retry in|retry after|try again in|"retryDelay":)[ "]*((?:\d+(?:\.\d+)? ?(?:ms|[hms]))+)',
    re.IGNORECASE,
)
_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_NO_ROUTE = re.compile("no endpoints found that can handle the requested param", re.IGNORECASE)
_BARE_COMPLAINT = re.compile(r"(request contains an )?invalid.argument\.", re.IGNORECASE)
# The least needed first.
_OPTIONAL = ("logprobs", "temperature", "reasoning_effort", "max_tokens", "max_completion_tokens")
_NO_CREDIT = re.compile(r"insufficient.(quota|credit|balance)|credit balance", re.IGNORECASE)
_BAD_KEY = re.compile(r"api.key.(not.valid|invalid)|invalid.api.key", re.IGNORECASE)
# For each parameter that can be left out, how error messages name it.
_COMPLAINTS = {
    "stream_options": "stream_options|include_usage",
    "max_tokens": "max_tokens",
    "max_completion_tokens": "max_completion_tokens",
    "temperature": "temperature",
    "logprobs": "logprobs",
    "reasoning_effort": "reasoning.effort|thinking",
    "stream": r"\bstream",
}


class Remedy(Enum):
    WAIT = auto()
    """Rate limited: pause all calls, then retry."""
    RETRY = auto()
    """A temporary server or network error."""
    RECONNECT = auto()
    """No connection. If that lasts, all calls will fail."""
    ASK_AGAIN = auto()
    """The reply is unusable. Retry only once, since each costs money."""
    SHRINK = auto()
    GIVE_UP = auto()
    """On this call alone."""
    STOP = auto()


@dataclass(eq=False)
class CallError(FailedError):
    remedy: Remedy
    message: str
    hint: str = ""
    wait: float | None = None
    window: int | None = None
    prompt_tokens: int | None = None
    complaint: str = ""
    """The endpoint's own message, if leaving out a parameter might help."""
    may_be_billed: bool = False

    def __post_init__(self) -> None:
        super().__init__(self.message, self.hint)


def too_long_hint() -> str:
    return t("Give the model a larger context window, or show it fewer arguments or labels a call.")


def from_response(
    llm: ModelConfig, status: int, body: str, headers: Mapping[str, str] | None = None
) -> CallError:
    """Classify an error reply. Inside a 200, the status in its body counts."""
    cause, named = _cause(body)
    status = (named or 500) if status == 200 else status
    said = t("{host} answered {status}: {cause}", host=llm.host, status=status, cause=cause)
    if status == 402 or _NO_CREDIT.search(body):
        hint = t("The account has no credit left. Add some and rerun.")
        return CallError(Remedy.STOP, said, hint)
    if status == 401 or _BAD_KEY.search(body):
        message = t("{host} wants a valid API key.", host=llm.host)
        return CallError(Remedy.STOP, message, key_hint(llm.base_url))
    if over := _OVER_THE_RATE.search(cause):
        # No wait helps a request that is larger than a whole minute's allowance.
        hint = t("Show it fewer arguments or labels a call, or raise the account's rate limit.")
        return CallError(Remedy.SHRINK, said, hint, window=int(over[1]), prompt_tokens=int(over[2]))
    if status == 429:
        wait = _retry_after(headers or {}, body)
        remedy = Remedy.STOP if (wait or 0) > LONGEST_WAIT else Remedy.WAIT
        return CallError(remedy, said, t("Rerun later, or with fewer calls at once."), wait=wait)
    if status == 413 or _OVERFLOW.search(body):
        window, prompt = (int(m[1]) if (m := p.search(body)) else None for p in (_WINDOW, _PROMPT))
        return CallError(Remedy.SHRINK, said, too_long_hint(), window=window, prompt_tokens=prompt)
    if status == 403 and re.search(r'"metadata":\s*\{.*"reasons"', body, re.DOTALL):
        return CallError(Remedy.GIVE_UP, said, t("Its moderation refused the text of this call."))
    if status in (403, 404, 405) or 300 <= status < 400:
        hint = t("Check the model's name, your access to it, and the address (most end in /v1).")
        is_about_parameters = status == 403 or _NO_ROUTE.search(cause)
        return CallError(Remedy.STOP, said, hint, complaint=cause if is_about_parameters else "")
    if status in (408, 409) or status >= 500:
        return CallError(Remedy.RETRY, said, wait=_retry_after(headers or {}, body))
    return CallError(Remedy.GIVE_UP, said, complaint=cause)


def refused_parameter(error: CallError, sent: Mapping[str, Any]) -> str | None:
    complaint = error.complaint
    named = [
        (match.start(), name)
        for name, words in _COMPLAINTS.items()
        if name in sent and (match := re.search(words, complaint, re.IGNORECASE))
    ]
    if named:
        return min(named, key=lambda found: found[0])[1]
    # OpenRouter does not say which parameter it cannot route, nor Gemini what it finds invalid.
    if _NO_ROUTE.search(complaint) and (name := next((n for n in _OPTIONAL if n in sent), None)):
        return name
    is_vague = _NO_ROUTE.search(complaint) or _BARE_COMPLAINT.fullmatch(complaint)
    reply_format = sent.get("response_format")
    names_format = re.search("response.format|schema|grammar", complaint, re.IGNORECASE)
    if not reply_format or not (is_vague or names_format):
        return None
    if not is_vague and any(f'"{bound}"' in json.dumps(reply_format) for bound in BOUNDS):
        return "bounds"
    return "json_schema" if "json_schema" in reply_format else "response_format"


def _cause(body: str) -> tuple[str, int | None]:
    """The message in an error body, and the status that it names."""
    try:
        error = json.loads(body)
    except (ValueError, RecursionError):
        error = re.sub(r"<[^>]*>", " ", body[:2000])
    if isinstance(error, list) and error:
        error = error[0]
    if isinstance(error, dict):
        error = error.get("error") or error
    code = None
    if isinstance(error, dict):
        code = error.get("code")
        error = error.get("message") or error.get("detail") or body
    text = clip(" ".join(str(error).split()), 300).rstrip(".") + "."
    return text, code if isinstance(code, int) and 400 <= code < 600 else None


def _retry_after(headers: Mapping[str, str], body: str) -> float | None:
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    waits = (re.findall(r"([\d.]+) ?(ms|[hms])", wait.lower()) for wait in _WAIT.findall(body))
    return max((sum(float(n) * _SECONDS_IN[unit] for n, unit in w) for w in waits), default=None)
