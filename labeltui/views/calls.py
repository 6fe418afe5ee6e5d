"""One call to an LLM: what was sent, and what came back."""

import json
import sys
from collections.abc import Iterator, Sequence

import yaml

from labeltui.model.call import AXES, Call
from labeltui.text.catalogue import listed, t


def call_words(call: Call) -> str:
    words = [f"{call.model} @ {call.host}"]
    if call.purpose == AXES:
        words.append(t("topics"))
    if call.repeat:
        words.append(t("repeat {n}", n=call.repeat + 1))
    if call.tokens_in:
        words.append(t("{a:,} + {b:,} tokens", a=call.tokens_in, b=call.tokens_out or 0))
    if call.seconds is not None:
        words.append(f"{call.seconds:.1f} s")
    if call.dropped:
        words.append(t("without {names}", names=listed(call.dropped)))
    return " · ".join([*words, t("error")] if call.error else words)


def prompt_parts(call: Call) -> list[tuple[str, str]]:
    messages: Sequence[dict[str, str]] = call.request.get("messages", ())
    return [(t("Prompt ({role})", role=each["role"]), each["content"]) for each in messages]


def parameters(call: Call) -> str:
    rest = {name: value for name, value in call.request.items() if name != "messages"}
    return json.dumps(rest, ensure_ascii=False)


def outline(text: str) -> str:
    """Show JSON with one field on each line. Other text is unchanged."""
    try:
        data = json.loads(text)
        return yaml.safe_dump(
            data, allow_unicode=True, sort_keys=False, default_flow_style=None, width=sys.maxsize
        )
    except (ValueError, RecursionError):
        return text


def transcript(call: Call) -> Iterator[tuple[str, str]]:
    """Headings, each with text exactly as it was sent or received."""
    if call.error:
        yield t("Error"), call.error
    yield from prompt_parts(call)
    yield t("Raw reply"), call.reply or t("(empty)")
    yield t("Parameters"), parameters(call)
