"""A judge as flat data: in a YAML file, and in a study."""

import os
import re
from collections.abc import Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter

from labeltui.formats.decoding import Name, read_text, read_yaml, validated
from labeltui.formats.files import write_atomically
from labeltui.judges.endpoints import clean_url, preset_url
from labeltui.model.judge import MAX_REPEATS, AxesFrom, JudgeConfig, Mode, ModelConfig
from labeltui.model.track_record import PastStudy
from labeltui.strict_yaml import parse_yaml

_RECORD = re.compile(r"^record:.*\n?(?:(?:[ -].*)?\n|[ -].*)*", re.MULTILINE)
_Price = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class _JudgeFile(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    name: Name | None = None
    model: Name
    base_url: str | None = None
    temperature: float | None = Field(None, ge=0, le=2)
    max_tokens: int | None = Field(None, ge=1)
    reasoning_effort: str | None = None
    logprobs: bool = False
    window: int | None = Field(None, ge=256)
    schema_in_prompt: bool = False
    price: tuple[_Price, _Price] | None = None
    prompt: Annotated[str, StringConstraints(strip_whitespace=True)] = ""
    rubric: str = ""
    mode: Mode = Mode.LISTWISE
    separate: tuple[str, ...] = ()
    scope: Literal["all", "random", "representative"] = "all"
    count: int | None = Field(None, ge=1)
    axes: AxesFrom = AxesFrom.REPLY
    repeats: int = Field(1, ge=1, le=MAX_REPEATS)
    seed: int = 0
    examples: tuple[str, ...] = ()
    example_text: str = ""


FIELDS = frozenset(_JudgeFile.model_fields)


def judge_from(data: object, source: object) -> JudgeConfig:
    values = dict(validated(_JudgeFile, data, source))
    values["name"] = values["name"] or values["model"]
    values["base_url"] = clean_url(values["base_url"] or preset_url("openai"))
    llm = ModelConfig(**{field.name: values.pop(field.name) for field in fields(ModelConfig)})
    return JudgeConfig(llm=llm, **values)


def judge_data(config: JudgeConfig) -> dict[str, Any]:
    """Only what differs from the defaults, so that a setting added later changes no judge's id."""
    values = asdict(config)
    shape = validated(_JudgeFile, values.pop("llm") | values, config.name)
    return shape.model_dump(mode="json", exclude_defaults=True)


def _read(path: Path) -> tuple[JudgeConfig, list[PastStudy]]:
    data, record = read_yaml(path), None
    if isinstance(data, Mapping):
        data = {"name": path.stem, **data}
        record = data.pop("record", None)
    return judge_from(data, path), validated(list[PastStudy], record or [], f"{path}: record")


def read_judge(path: Path) -> JudgeConfig:
    return _read(path)[0]


def read_record(path: Path) -> list[PastStudy]:
    return _read(path)[1]


def _yaml(data: object) -> str:
    return yaml.safe_dump(data, allow_unicode=True, sort_keys=False)


def _record_text(record: list[PastStudy]) -> str:
    entries = TypeAdapter(list[PastStudy]).dump_python(record, mode="json", exclude_defaults=True)
    return _yaml({"record": entries}) if record else ""


def write_judge(path: Path, config: JudgeConfig) -> None:
    """A record that the file has stays in it."""
    record = read_record(path) if path.is_file() else []
    write_atomically(path, (_yaml(judge_data(config)) + _record_text(record)).encode())


def write_record(path: Path, record: list[PastStudy]) -> None:
    """The user's comments stay, and so does the file's time, which dates its settings."""
    data, times = read_yaml(path), path.stat()
    assert isinstance(data, dict)
    settings = _RECORD.sub("", read_text(path).replace("\r\n", "\n")).rstrip("\n") + "\n"
    data.pop("record", None)
    try:
        is_whole = parse_yaml(f"{settings}record: []") == data | {"record": []}
    except yaml.YAMLError:
        is_whole = False
    write_atomically(
        path, ((settings if is_whole else _yaml(data)) + _record_text(record)).encode()
    )
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
