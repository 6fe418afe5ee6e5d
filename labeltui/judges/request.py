"""One request to a chat endpoint, and the body that carries it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from labeltui.judges.cost import TOKENS_PER_CALL, likely_tokens
from labeltui.judges.endpoints import provider
from labeltui.model.ids import digest
from labeltui.model.judge import ModelConfig
from labeltui.text.safe import to_json

Schema = Mapping[str, Any]

BOUNDS = ("maxLength", "minLength", "maxItems", "minItems", "minimum", "maximum")
"""Schema keys that keep replies short. Not every endpoint accepts them."""


def object_schema(**properties: Schema) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def chat(instructions: str, material: str) -> list[dict[str, str]]:
    return [{"role": "system", "content": instructions}, {"role": "user", "content": material}]


def as_data(text: str) -> str:
    """Put outside text on one line without `<` or `>`, so it cannot fake a tag or item."""
    return " ".join(text.split()).replace("<", "‹").replace(">", "›")


@dataclass(frozen=True, eq=False)
class Request:
    llm: ModelConfig
    messages: Sequence[Mapping[str, str]]
    schema: Schema
    reply_tokens: int = 200
    """About how long the reply will be."""

    @cached_property
    def key(self) -> str:
        return digest(self.llm.base_url, to_json(self.body()))

    @property
    def text(self) -> str:
        return "".join(message["content"] for message in self.messages)

    @cached_property
    def tokens(self) -> int:
        """The input, estimated. Hosted endpoints bill the schema too."""
        return round(likely_tokens(self.text + to_json(self.schema))) + TOKENS_PER_CALL

    def body(self, dropped: Collection[str] = (), *, spell_out: bool = False) -> dict[str, Any]:
        """The body without `dropped` parameters. `spell_out` adds the schema to the prompt."""
        llm, hosted = self.llm, provider(self.llm.base_url)
        schema = _unbounded(self.schema) if hosted or "bounds" in dropped else self.schema
        strict = {"name": "reply", "strict": True, "schema": schema}
        reply_format: Schema = {"type": "json_schema", "json_schema": strict}
        if "json_schema" in dropped:
            reply_format = {"type": "json_object"}
        messages = [dict(message) for message in self.messages]
        if spell_out or llm.schema_in_prompt or hosted == "anthropic" or "json_schema" in dropped:
            messages[0]["content"] += f"\n\nReply with JSON of this schema:\n{to_json(schema)}"
        newer_limit = hosted in ("openai", "azure") or "max_tokens" in dropped
        body = {
            "model": llm.model,
            "messages": messages,
            "response_format": reply_format,
            "temperature": llm.temperature,
            "max_completion_tokens" if newer_limit else "max_tokens": llm.max_tokens,
            "reasoning_effort": llm.reasoning_effort,
        }
        if llm.logprobs and "logprobs" not in dropped:
            body |= {"logprobs": True, "top_logprobs": 5}
        if hosted == "openrouter":
            # Otherwise it may pick a provider that ignores the schema, or cut the prompt's middle.
            body |= {"provider": {"require_parameters": True}, "transforms": []}
        return {name: v for name, v in body.items() if v is not None and name not in dropped}

    def streamed(
        self, dropped: Collection[str], *, spell_out: bool = False, reply_limit: int | None = None
    ) -> dict[str, Any]:
        """The streaming body. `reply_limit` is not in the key: a reply within it is the same."""
        llm = replace(self.llm, max_tokens=reply_limit or self.llm.max_tokens)
        body = replace(self, llm=llm).body(dropped, spell_out=spell_out)
        if "stream" not in dropped:
            body["stream"] = True
            if "stream_options" not in dropped:
                body["stream_options"] = {"include_usage": True}
        return body


def _unbounded(schema: Schema) -> dict[str, Any]:
    return {
        name: _unbounded(value) if isinstance(value, Mapping) else value
        for name, value in schema.items()
        if name not in BOUNDS or isinstance(value, Mapping)
    }
