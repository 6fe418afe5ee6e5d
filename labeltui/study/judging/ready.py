"""A judge that needs no setting up, for a provider whose key is in the environment.

The first screen asks for it, so nothing slow is imported here.
"""

import os

from labeltui.judges.endpoints import PRESETS, clean_url, preset_url
from labeltui.model.errors import UserError
from labeltui.model.judge import JudgeConfig, ModelConfig

# Small, current models with a listed price. Providers retire them, so check these at a release.
_MODELS = {
    "openai": "gpt-5.4-mini",
    "anthropic": "claude-haiku-4-5",
    "gemini": "gemini-3.5-flash",
    "openrouter": "openai/gpt-5.4-mini",
}
_AZURE_DEPLOYMENT = "AZURE_OPENAI_DEPLOYMENT"


def _ready() -> tuple[str, ModelConfig] | None:
    # On Azure a model goes by the name that its owner gave the deployment.
    models = _MODELS | {"azure": os.environ.get(_AZURE_DEPLOYMENT, "").strip()}
    for name, model in models.items():
        if model and os.environ.get(PRESETS[name].key_variable, "").strip():
            try:
                address = clean_url(preset_url(name))
            except UserError:
                continue
            return PRESETS[name].title, ModelConfig(model=model, base_url=address)
    return None


def ready_provider() -> str | None:
    """The provider's name, as it is shown."""
    return found[0] if (found := _ready()) else None


def ready_judge() -> JudgeConfig | None:
    """It is named after its model, and is in no study until it is run or changed."""
    return JudgeConfig(name=found[1].model, llm=found[1]) if (found := _ready()) else None
