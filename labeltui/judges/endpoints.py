"""Known endpoints, and which API key may go to which."""

import json
import os
import re
from typing import NamedTuple
from urllib.parse import quote, urlsplit, urlunsplit

import yaml

from labeltui.model.errors import UserError
from labeltui.settings import config_folder
from labeltui.strict_yaml import parse_yaml
from labeltui.text.catalogue import t


class Preset(NamedTuple):
    title: str
    base_url: str
    key_variable: str = ""


_SHORTEST_SECRET = 5
_ASSIGNMENTS = "key-variables.yaml"
_AZURE = "https://NAME.openai.azure.com"
_AZURE_DOMAINS = (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com")
PRESETS = {
    "openai": Preset("OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY"),
    "azure": Preset("Azure OpenAI", f"{_AZURE}/openai/v1", "AZURE_OPENAI_API_KEY"),
    "openrouter": Preset("OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "gemini": Preset(
        "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"
    ),
    "anthropic": Preset("Anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    "ollama": Preset("Ollama", "http://localhost:11434/v1"),
    "llama-server": Preset("llama-server", "http://localhost:8080/v1"),
    "lm-studio": Preset("LM Studio", "http://localhost:1234/v1"),
    "vllm": Preset("vLLM", "http://localhost:8000/v1"),
}


def preset_url(name: str) -> str:
    """The preset's address, or the one that its usual environment variable names."""
    if name == "openai" and (url := os.environ.get("OPENAI_BASE_URL", "").strip()):
        return url
    if name == "azure" and (url := os.environ.get("AZURE_OPENAI_ENDPOINT", "").strip()):
        return f"{_origin(url)}/openai/v1"
    return PRESETS[name].base_url


def clean_url(text: str) -> str:
    """A base URL in the one form that is stored and compared."""
    if text.startswith(_AZURE):
        raise UserError(
            t("Azure needs the address of your resource."),
            t("Put its name in place of NAME, or set AZURE_OPENAI_ENDPOINT."),
        )
    try:
        url = urlsplit(text.strip())
        sound = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        sound = False
    # The text is not repeated in these messages, since it may hold a secret.
    if not sound or re.search(r"[\s\x00-\x1f]", text.strip()):
        raise UserError(
            t("The endpoint's address is not an http or https URL."),
            t("Write it like http://localhost:11434/v1."),
        )
    if url.username or url.password or url.query:
        raise UserError(
            t("The endpoint's address is stored, so it cannot hold a password or a query."),
            t("Put its key in an environment variable and name that with --key-env."),
        )
    path = url.path.rstrip("/").removesuffix("/chat/completions")
    return urlunsplit((url.scheme, url.netloc.lower(), path, "", ""))


def provider(base_url: str) -> str:
    """The name of the hosted preset that this address belongs to, or an empty string."""
    host = urlsplit(base_url).hostname or ""
    if host.endswith(_AZURE_DOMAINS):
        return "azure"
    hosted = {urlsplit(p.base_url).hostname: name for name, p in PRESETS.items() if p.key_variable}
    return hosted.get(host, "")


def is_local(base_url: str) -> bool:
    return urlsplit(base_url).hostname in ("localhost", "127.0.0.1", "::1")


def key_variable(base_url: str) -> str:
    """The environment variable that was set for this endpoint, or an empty string.

    Only the user's environment and settings decide: a study or judge file can come from anyone.
    """
    origin = _origin(base_url)
    usual = [p.key_variable for name, p in PRESETS.items() if _origin(preset_url(name)) == origin]
    usual.sort(key=lambda variable: not os.environ.get(variable))
    return _assignments().get(origin) or next(iter(usual), "")


def find_key(base_url: str) -> str:
    """The key for this endpoint. Empty where it is called without one."""
    variable = key_variable(base_url)
    key = os.environ.get(variable, "").strip()
    if key and not re.fullmatch(r"[!-~]+", key):
        raise UserError(
            t("{variable} holds characters that no API key has.", variable=variable),
            t("Set it again, with the key alone."),
        )
    if not key and provider(base_url):
        host = urlsplit(base_url).netloc
        raise UserError(t("There is no API key for {host}.", host=host), key_hint(base_url))
    return key


def without_key(text: str, key: str) -> str:
    """Hide the key, which some endpoints echo. Short dummy keys such as "none" are left."""
    if len(key) >= _SHORTEST_SECRET:
        escaped = json.dumps(key)[1:-1]
        for form in (key, escaped, escaped.replace("/", "\\/"), quote(key, safe="")):
            text = text.replace(form, "[key]")
    return text.encode(errors="replace").decode()


def key_hint(base_url: str) -> str:
    if variable := key_variable(base_url):
        return t("Set {variable} to a valid key and start labeltui again.", variable=variable)
    return t("Put its key in an environment variable and name that with --key-env.")


def assign_key(base_url: str, variable: str) -> None:
    """Remember which variable holds the key of an endpoint. The key itself is never written."""
    if variable == key_variable(base_url):
        return
    if not os.environ.get(variable):
        # What was typed is not shown: it may be the key, given by mistake for the name.
        raise UserError(
            t("No environment variable of that name is set."),
            t("Give the name of the variable that holds the key, not the key itself."),
        )
    assignments = _assignments() | {_origin(base_url): variable}
    path = config_folder() / _ASSIGNMENTS
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(yaml.safe_dump(assignments), encoding="utf-8")
    except OSError as error:
        problem = t("Cannot create {path}: {cause}.", path=path, cause=error.strerror)
        raise UserError(problem) from error


def _origin(url: str) -> str:
    scheme, _, rest = url.strip().lower().partition("://")
    host = rest.partition("/")[0]
    return f"{scheme}://{host.removesuffix(':443' if scheme == 'https' else ':80')}"


def _assignments() -> dict[str, str]:
    path = config_folder() / _ASSIGNMENTS
    if not path.is_file():
        return {}
    from pydantic import TypeAdapter

    try:
        data = parse_yaml(path.read_bytes()) or {}
        return TypeAdapter(dict[str, str]).validate_python(data)
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise UserError(
            t("{path} cannot be read.", path=path),
            t("Each line should read `address: VARIABLE`. Mend the file or delete it."),
        ) from error
