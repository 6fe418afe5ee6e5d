"""Parsing and validating JSON."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, FailFast, ValidationError

from labeltui.formats import clustering
from labeltui.formats.decoding import describe_error
from labeltui.formats.places import Location
from labeltui.formats.values import clean, identifier
from labeltui.model.errors import UserError
from labeltui.text.catalogue import t

_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"\s*")
_ARGUMENT_KEYS = ('"arg_id"', '"claimId"', '"similarClaims"', '"topics"')


class BrokenJsonError(UserError):
    pass


class JsonModel(BaseModel):
    model_config = ConfigDict(extra="ignore", defer_build=True)


def as_text(value: object) -> object:
    """Turn a scalar into text. pandas writes an empty cell as NaN, and digits as a number."""
    if isinstance(value, str):
        return clean(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return str(value) if type(value) in (int, float) else value


def _id(value: object) -> object:
    text = as_text(value)
    return identifier(text) if isinstance(text, str) else text


T = TypeVar("T")
S = TypeVar("S", bound=JsonModel)

Text = Annotated[str, BeforeValidator(as_text)]
RawText = Annotated[str, BeforeValidator(lambda v: v if type(v) is str else as_text(v))]
"""For arguments, which are cleaned when they are added."""
Id = Annotated[str, BeforeValidator(_id)]
Many = Annotated[list[T], FailFast(), BeforeValidator(lambda value: [] if value is None else value)]


def parse_each(
    model: type[S], items: Iterable[object], source: object, field: str
) -> Iterator[tuple[Location, S]]:
    """Validate the items one at a time, to save memory."""
    for number, item in enumerate(items):
        where = Location(source, number, field)
        yield where, parse_item(model, item, where)


def parse_item(model: type[S], item: object, where: Location) -> S:
    try:
        return model.model_validate(item)
    except ValidationError as error:
        cause = f"{describe_error(error)}." if isinstance(item, dict) else t("Expected an object.")
        # Not chained: pydantic's own message quotes the input.
        raise where.error(cause) from None


def list_in(data: object, key: str, source: object) -> list[object]:
    items = data.get(key) if isinstance(data, dict) else None
    if not isinstance(items, list):
        raise UserError(
            t("{path} has no list called {name}.", path=source, name=key),
            t("Correct the file, or export it again."),
        )
    return items


def items_of(
    model: type[S], data: object, key: str, source: object
) -> Iterator[tuple[Location, S]]:
    return parse_each(model, list_in(data, key, source), source, key)


def text_at(data: object, *paths: str) -> str:
    """The first text found at these dotted paths. Never raises, so it cannot quote a secret."""
    for path in paths:
        value = data
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value and isinstance(value, str):
            return value
    return ""


def value_at(text: str, start: int, source: object) -> tuple[Any, int]:
    """The JSON value at `start`, and the position of the text after it."""
    try:
        value, end = _DECODER.raw_decode(text, skip_space(text, start))
    except json.JSONDecodeError as error:
        raise _broken(text, error.pos, source, error.msg.removesuffix(" at")) from None
    except RecursionError:
        raise _broken(text, start, source, t("nested too deeply")) from None
    except ValueError:
        raise _broken(text, start, source, t("a number is too long")) from None
    return value, skip_space(text, end)


def check_counts(text: str, source: object) -> None:
    """Refuse too many arguments before parsing them takes all the memory."""
    # Each is an object, and counting one character is far quicker than counting words.
    for key in _ARGUMENT_KEYS if text.count("{") > clustering.MAX_ARGUMENTS else ():
        clustering.check_argument_count(text.count(key), source)


def first_value(text: str, source: object, start: int = 0) -> tuple[Any, int]:
    check_counts(text, source)
    return value_at(text, start, source)


def parse(text: str, source: object) -> Any:
    value, end = first_value(text, source)
    check_end(text, end, source)
    return value


def check_end(text: str, end: int, source: object) -> None:
    if end < len(text):
        raise _broken(text, end, source, t("more text follows the end"))


def children(text: str, start: int, source: object) -> Iterator[tuple[str, Any, slice]]:
    """The key, value and place of each part of the valid JSON object or list at `start`."""
    start = skip_space(text, start)
    keyed = text[start] == "{"
    position = skip_space(text, start + 1)
    while text[position] not in "]}":
        key = ""
        if keyed:
            key, colon = value_at(text, position, source)
            position = skip_space(text, colon + 1)
        value, end = _DECODER.raw_decode(text, position)
        yield key, value, slice(position, end)
        position = skip_space(text, end)
        position = skip_space(text, position + (text[position] == ","))


def skip_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def _broken(text: str, position: int, source: object, cause: str) -> BrokenJsonError:
    problem = t(
        "{path} is not valid JSON: line {line}, column {column}: {cause}.",
        path=source,
        line=text.count("\n", 0, position) + 1,
        column=position - text.rfind("\n", 0, position),
        cause=cause,
    )
    return BrokenJsonError(problem, t("It may have been cut short. Export or copy it again."))
