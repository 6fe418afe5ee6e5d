"""Setting up an endpoint and a model, and trying them."""

import json
import re
import time
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, TypedDict

from labeltui import formats
from labeltui.judges.endpoints import assign_key, clean_url, preset_url
from labeltui.judges.failures import CallError, refused_parameter
from labeltui.judges.request import Request, chat, object_schema
from labeltui.model.errors import UserError
from labeltui.model.judge import ModelConfig
from labeltui.model.paths import typed_path
from labeltui.study.core import Study
from labeltui.text.catalogue import t
from labeltui.text.search import folded

_MODEL_FIELDS = frozenset(field.name for field in fields(ModelConfig))
_TEST_SECONDS = 60


class ModelOptions(TypedDict, total=False):
    """What a user said about a model. A key is there only if it was given."""

    model: str
    base_url: str
    preset: str
    key_env: str
    temperature: float
    max_tokens: int
    reasoning_effort: str
    logprobs: bool
    window: int
    schema_in_prompt: bool
    price: tuple[float, float]


def endpoint_from(options: ModelOptions, base_url: str = "") -> str:
    if "preset" in options or not base_url:
        base_url = preset_url(options.get("preset", "openai"))
    base_url = clean_url(options.get("base_url", base_url))
    if options.get("key_env"):
        assign_key(base_url, options["key_env"])
    return base_url


def model_from(options: ModelOptions, base: ModelConfig | None = None) -> ModelConfig:
    model = options.get("model", base.model if base else "").strip()
    if not model:
        raise UserError(
            t("No model is named."),
            t("Name one with --model. `labeltui judges models` lists those of an endpoint."),
        )
    base_url = endpoint_from(options, base.base_url if base else "")
    changes: dict[str, Any] = {k: v for k, v in options.items() if k in _MODEL_FIELDS}
    changes |= {"model": model, "base_url": base_url}
    return replace(base, **changes) if base else ModelConfig(**changes)


def list_models(base_url: str) -> list[str]:
    import asyncio

    from labeltui.judges.client import Client

    async def ask() -> list[str]:
        async with Client(ModelConfig(model="", base_url=base_url), _TEST_SECONDS) as client:
            return sorted(model.id for model in await client.models())

    return asyncio.run(ask())


def try_model(llm: ModelConfig) -> float:
    """Make one tiny call with none of the study's text. Returns the seconds taken, or raises."""
    import asyncio

    from labeltui.judges.client import Client
    from labeltui.judges.reply import Reply

    schema = object_schema(ready={"type": "boolean"})
    request = Request(llm, chat("Reply with one JSON object.", 'Is "ready" true?'), schema)

    async def ask() -> None:
        dropped: set[str] = set()
        async with Client(llm, _TEST_SECONDS) as client:
            while True:
                body, reply = request.streamed(dropped), Reply()
                try:
                    await client.complete(body, reply)
                except CallError as error:
                    if not (name := refused_parameter(error, body)):
                        raise
                    dropped.add(name)
                else:
                    reply.read(request, json.loads)
                    return

    started = time.monotonic()
    asyncio.run(ask())
    return time.monotonic() - started


def amount_in(text: str) -> float | None:
    """Parse dollars as a user typed them."""
    figure = folded(text).strip("$ ")
    if figure and not re.fullmatch(r"\d+\.?\d*|\.\d+", figure):
        raise UserError(t("{value} is not a number.", value=text))
    return float(figure) if figure else None


def read_prompt(path: Path) -> str:
    prompt = "\n".join(formats.decoding.read_text(typed_path(path)).splitlines()).strip()
    if not prompt:
        raise UserError(t("The prompt file {path} is empty.", path=path))
    return prompt


def remember_model(study: Study, llm: ModelConfig) -> None:
    study.store.meta.set("last model", asdict(llm))


def last_model(study: Study) -> ModelConfig | None:
    saved = study.store.meta.get("last model")
    return formats.decoding.validated(ModelConfig, saved, study.path) if saved else None
