"""Setting up an endpoint and a model, and trying them."""

import asyncio
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from labeltui.judges.endpoints import assign_key, clean_url, preset_url
from labeltui.model.errors import UserError
from labeltui.model.judge import ModelConfig
from labeltui.text.catalogue import t

MODEL_FIELDS = frozenset(field.name for field in fields(ModelConfig))
_TEST_SECONDS = 120


def endpoint_from(options: Mapping[str, Any], base_url: str = "") -> str:
    """The address that `base_url`, `preset` and `key_env` among the options stand for."""
    if "preset" in options or not base_url:
        base_url = preset_url(options.get("preset", "openai"))
    base_url = clean_url(options.get("base_url", base_url))
    if options.get("key_env"):
        assign_key(base_url, options["key_env"])
    return base_url


def model_from(options: Mapping[str, Any], base: ModelConfig | None = None) -> ModelConfig:
    """A model from the options that were given, with the rest as in `base`."""
    model = options.get("model", base.model if base else "").strip()
    if not model:
        raise UserError(
            t("No model is named."),
            t("Name one with --model. `labeltui judge --models` lists those of an endpoint."),
        )
    base_url = endpoint_from(options, base.base_url if base else "")
    changes = {name: value for name, value in options.items() if name in MODEL_FIELDS}
    changes |= {"model": model, "base_url": base_url}
    return replace(base, **changes) if base else ModelConfig(**changes)


def list_models(base_url: str) -> list[str]:
    """Blocks while it asks the endpoint."""
    from labeltui.judges.client import Client

    async def ask() -> list[str]:
        async with Client(ModelConfig(model="", base_url=base_url), _TEST_SECONDS) as client:
            return sorted(model.id for model in await client.models())

    return asyncio.run(ask())
