"""The user's folders and preferences."""

import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypeGuard

import platformdirs
import yaml

from labeltui.strict_yaml import parse_yaml


class SettingsError(Exception):
    """The settings file cannot be read or written. The cause is chained."""


@dataclass(frozen=True)
class Settings:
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


def saved_judge_files() -> list[Path]:
    return sorted((config_folder() / "judges").glob("*.y*ml"))


def settings_path() -> Path:
    return config_folder() / "settings.yaml"


def load_settings() -> Settings:
    if not settings_path().exists():
        return Settings()
    try:
        data = parse_yaml(settings_path().read_bytes()) or {}
        return Settings(**(data if _needs_no_check(data) else _validated(data)))
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise SettingsError from error


def _needs_no_check(data: object) -> TypeGuard[dict[str, Any]]:
    """Whether it is as `remember` writes it. Loading the validator delays the first frame."""

    def is_text(value: object) -> bool:
        return isinstance(value, str) and value != ""

    checks: dict[str, Callable[[Any], bool]] = {
        "theme": is_text,
        "language": lambda value: value in ("en", "ja", None),
        "reviewer": lambda value: value is None or is_text(value),
        "ascii": lambda value: isinstance(value, bool),
        "keys": lambda value: value == {},
    }
    return isinstance(data, dict) and all(k in checks and checks[k](v) for k, v in data.items())


def _validated(data: object) -> Any:
    """Validate with pydantic's core: all of pydantic would slow the first frame by a third."""
    from pydantic_core import SchemaValidator, core_schema as schema

    text = schema.str_schema(coerce_numbers_to_str=True, min_length=1)
    fields: dict[str, schema.CoreSchema] = {
        "theme": text,
        "language": schema.literal_schema(["en", "ja", None]),
        "reviewer": schema.nullable_schema(text),
        "ascii": schema.bool_schema(),
        "keys": schema.dict_schema(text, text),
    }
    optional = {key: schema.typed_dict_field(kind, required=False) for key, kind in fields.items()}
    shape = schema.typed_dict_schema(optional, extra_behavior="forbid")
    return SchemaValidator(shape).validate_python(data)


def remember(**changes: Any) -> None:
    settings = asdict(replace(load_settings(), **changes))
    draft = settings_path().with_suffix(f".{os.getpid()}.tmp")
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(yaml.safe_dump(settings, allow_unicode=True), encoding="utf-8")
        draft.replace(settings_path())
    except OSError as error:
        raise SettingsError from error
