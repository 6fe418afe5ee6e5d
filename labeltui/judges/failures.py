"""What can go wrong with a call, in plain words, and what to do about each."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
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
    r"|too many tokens|input token count",
    re.IGNORECASE,
)
_WINDOW = re.compile(r'(?:"n_ctx": ?|maximum context length is |context length of only )(\d+)')
_PROMPT = re.compile(r'(?:"n_prompt_tokens": ?|resulted in |request has )(\d+)')
_NO_CREDIT = re.compile(r"insufficient.(quota|credit|balance)|credit balance", re.IGNORECASE)
_BAD_KEY = re.compile(r"api.key.(not.valid|invalid)|invalid.api.key", re.IGNORECASE)
# For each parameter that can be left out, the words by which endpoints complain of it.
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
    """The endpoint asks for patience: hold every call back, then try again."""
    RETRY = auto()
    """The server or the network slipped."""
    RECONNECT = auto()
    """Nothing answers. If that lasts, no other call will do better."""
    ASK_AGAIN = auto()
    """The reply is unusable. It was paid for, so it is asked for only once more."""
    SHRINK = auto()
    GIVE_UP = auto()
    """On this call alone."""
    STOP = auto()


class CallError(FailedError):
    def __init__(
        self,
        remedy: Remedy,
        message: str,
        hint: str = "",
        *,
        wait: float | None = None,
        window: int | None = None,
        prompt_tokens: int | None = None,
    ) -> None:
        super().__init__(message, hint)
        self.remedy = remedy
        self.wait = wait
        self.window = window
        self.prompt_tokens = prompt_tokens


def too_long_hint() -> str:
    return t("Give the model a larger context window, or show it fewer arguments or labels a call.")


def unreachable(llm: ModelConfig) -> CallError:
    return CallError(
        Remedy.RECONNECT,
        t("Cannot reach {host}.", host=llm.host),
        t("Check that the server is running and that {url} is its address.", url=llm.base_url),
    )


def from_response(
    llm: ModelConfig, status: int, body: str, headers: Mapping[str, str] | None = None
) -> CallError:
    """What an error reply means. An error inside a 200 goes by the status that it names."""
    cause, named = _cause(body)
    status = (named or 500) if status == 200 else status
    said = t("{host} answered {status}: {cause}", host=llm.host, status=status, cause=cause)
    if status == 402 or _NO_CREDIT.search(body):
        return CallError(
            Remedy.STOP, said, t("The account has no credit left. Add some and rerun.")
        )
    if status == 401 or _BAD_KEY.search(body):
        message = t("{host} wants a valid API key.", host=llm.host)
        return CallError(Remedy.STOP, message, key_hint(llm.base_url))
    if status == 429:
        wait = _retry_after(headers or {})
        remedy = Remedy.STOP if (wait or 0) > LONGEST_WAIT else Remedy.WAIT
        return CallError(remedy, said, t("Rerun later, or with fewer calls at once."), wait=wait)
    if status == 413 or _OVERFLOW.search(body):
        window, prompt = (int(m[1]) if (m := p.search(body)) else None for p in (_WINDOW, _PROMPT))
        return CallError(Remedy.SHRINK, said, too_long_hint(), window=window, prompt_tokens=prompt)
    if status in (403, 404, 405) or 300 <= status < 400:
        hint = t("Check the model's name, your access to it, and the address (most end in /v1).")
        return CallError(Remedy.STOP, said, hint)
    if status in (408, 409) or status >= 500:
        return CallError(Remedy.RETRY, said, wait=_retry_after(headers or {}))
    return CallError(Remedy.GIVE_UP, said)


def refused_parameter(complaint: str, sent: Mapping[str, Any]) -> str | None:
    """What to leave out of a request that drew this complaint, if that can help."""
    named = [
        (match.start(), name)
        for name, words in _COMPLAINTS.items()
        if name in sent and (match := re.search(words, complaint, re.IGNORECASE))
    ]
    if named:
        return min(named, key=lambda found: found[0])[1]
    reply_format = sent.get("response_format")
    if not reply_format or not re.search("response.format|schema|grammar", complaint, re.I):
        return None
    if any(f'"{bound}"' in json.dumps(reply_format) for bound in BOUNDS):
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


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return None
