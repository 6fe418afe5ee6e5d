"""A judge as flat data: in a YAML file, and in a study."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from labeltui.formats.decoding import Name, read_yaml, validated
from labeltui.formats.files import write_atomically
from labeltui.judges.endpoints import clean_url, preset_url
from labeltui.model.judge import MAX_REPEATS, AxesFrom, JudgeConfig, Mode, ModelConfig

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


def read_judge(path: Path) -> JudgeConfig:
    data = read_yaml(path)
    return judge_from({"name": path.stem, **data} if isinstance(data, Mapping) else data, path)


def write_judge(path: Path, config: JudgeConfig) -> None:
    text = yaml.safe_dump(judge_data(config), allow_unicode=True, sort_keys=False)
    write_atomically(path, text.encode())
