"""JSON: parsing it, and checking its shape one item at a time."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    FailFast,
    ValidationError,
)

from labeltui.formats.clustering import check_argument_count
from labeltui.formats.decoding import describe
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
    """pandas writes an empty cell as NaN, and one that holds only digits as a number."""
    if isinstance(value, str):
        return clean(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return str(value) if type(value) in (int, float) else value


def _raw_text(value: object) -> object:
    return value if type(value) is str else as_text(value)


def _id(value: object) -> object:
    text = as_text(value)
    return identifier(text) if isinstance(text, str) else text


T = TypeVar("T")
S = TypeVar("S", bound=JsonModel)

Text = Annotated[str, BeforeValidator(as_text)]
RawText = Annotated[str, BeforeValidator(_raw_text)]
"""For arguments, which are cleaned when they are added."""
Id = Annotated[str, BeforeValidator(_id)]
Many = Annotated[list[T], FailFast(), BeforeValidator(lambda value: [] if value is None else value)]


def parse_each(
    shape: type[S], items: Iterable[object], source: object, field: str
) -> Iterator[tuple[Location, S]]:
    """The items of a long list, which never exist all at once in their checked form."""
    for number, item in enumerate(items):
        where = Location(source, number, field)
        yield where, parse_item(shape, item, where)


def parse_item(shape: type[S], item: object, where: Location) -> S:
    try:
        return shape.model_validate(item)
    except ValidationError as error:
        cause = f"{describe(error)}." if isinstance(item, dict) else t("Expected an object.")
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


def text_at(data: object, *keys: str) -> str:
    """The text at this path, or none. It never complains, so it never quotes a secret."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, str) else ""


def value_at(text: str, start: int, source: object) -> tuple[Any, int]:
    """The JSON value that begins at `start`, and where whatever follows it begins."""
    try:
        value, end = _DECODER.raw_decode(text, skip_space(text, start))
    except json.JSONDecodeError as error:
        raise _broken(text, error.pos, source, error.msg.removesuffix(" at")) from None
    except RecursionError:
        raise _broken(text, start, source, t("nested too deeply")) from None
    except ValueError:
        raise _broken(text, start, source, t("a number is too long")) from None
    return value, skip_space(text, end)


def first_value(text: str, source: object, start: int = 0) -> tuple[Any, int]:
    for key in _ARGUMENT_KEYS:
        check_argument_count(text.count(key), source)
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
    return BrokenJsonError(
        t(
            "{path} is not valid JSON: line {line}, column {column}: {cause}.",
            path=source,
            line=text.count("\n", 0, position) + 1,
            column=position - text.rfind("\n", 0, position),
            cause=cause,
        ),
        t("It may have been cut short. Export or copy it again."),
    )
