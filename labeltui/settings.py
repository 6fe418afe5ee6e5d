"""The user's folders and preferences."""

import os
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import platformdirs
import yaml


class SettingsError(Exception):
    """The settings file cannot be read or written. The cause is chained."""


@dataclass(frozen=True)
class Settings:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    theme: str = "dark"
    language: Literal["en", "ja"] | None = None
    reviewer: str | None = None
    ascii: bool = False
    keys: dict[str, str] = field(default_factory=dict)


def config_folder() -> Path:
    home = os.environ.get("LABELTUI_HOME")
    return Path(home) if home else platformdirs.user_config_path("labeltui", appauthor=False)


def data_folder() -> Path:
    home = os.environ.get("LABELTUI_HOME")
    return Path(home) if home else platformdirs.user_data_path("labeltui", appauthor=False)


def bundled_folder(name: str) -> Path:
    """`themes` or `sample_data`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def settings_path() -> Path:
    return config_folder() / "settings.yaml"


def load_settings() -> Settings:
    if not settings_path().exists():
        return Settings()
    from pydantic import TypeAdapter

    try:
        return TypeAdapter(Settings).validate_python(
            yaml.safe_load(settings_path().read_bytes()) or {}
        )
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise SettingsError from error


def remembered_language() -> str | None:
    """Read on its own, because even an error about the settings needs a language."""
    try:
        code = yaml.safe_load(settings_path().read_bytes())["language"]
    except (OSError, ValueError, yaml.YAMLError, TypeError, KeyError):
        return None
    return str(code) if code in ("en", "ja") else None


def remember(**changes: Any) -> None:
    """Change some settings and leave the rest as they are on disk."""
    settings = asdict(replace(load_settings(), **changes))
    draft = settings_path().with_suffix(f".{os.getpid()}.tmp")
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(yaml.safe_dump(settings, allow_unicode=True), encoding="utf-8")
        draft.replace(settings_path())
    except OSError as error:
        raise SettingsError from error
