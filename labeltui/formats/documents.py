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
from labeltui.formats.places import Spot
from labeltui.formats.values import clean, identifier
from labeltui.model.errors import UserError
from labeltui.text.catalogue import t

_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"\s*")
_ARGUMENT_KEYS = ('"arg_id"', '"claimId"', '"similarClaims"', '"topics"')


class BrokenJsonError(UserError):
    pass


class Shape(BaseModel):
    model_config = ConfigDict(extra="ignore", defer_build=True)


def _text(value: object) -> object:
    """pandas writes an empty cell as NaN, and one that holds only digits as a number."""
    if isinstance(value, str):
        return clean(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    return str(value) if type(value) in (int, float) else value


def _id(value: object) -> object:
    text = _text(value)
    return identifier(text) if isinstance(text, str) else text


T = TypeVar("T")
S = TypeVar("S", bound=Shape)

Text = Annotated[str, BeforeValidator(_text)]
Id = Annotated[str, BeforeValidator(_id)]
Many = Annotated[list[T], FailFast(), BeforeValidator(lambda value: [] if value is None else value)]


def each(
    shape: type[S], items: Iterable[object], source: object, field: str
) -> Iterator[tuple[Spot, S]]:
    """The items of a long list, which never exist all at once in their checked form."""
    for number, item in enumerate(items):
        spot = Spot(source, number, field)
        yield spot, checked(shape, item, spot)


def checked(shape: type[S], item: object, spot: Spot) -> S:
    try:
        return shape.model_validate(item)
    except ValidationError as error:
        cause = describe(error) if isinstance(item, dict) else t("Expected an object")
        # Not chained: pydantic's own message quotes the input.
        raise spot.refusal(f"{cause}.") from None


def value_at(text: str, start: int, source: object) -> tuple[Any, int]:
    """The JSON value that begins at `start`, and where whatever follows it begins."""
    try:
        value, end = _DECODER.raw_decode(text, skip_space(text, start))
    except json.JSONDecodeError as error:
        raise broken(text, error.pos, source, error.msg.removesuffix(" at")) from None
    except RecursionError:
        raise broken(text, start, source, t("nested too deeply")) from None
    except ValueError:
        raise broken(text, start, source, t("a number is too long")) from None
    return value, skip_space(text, end)


def values_in(text: str, source: object, start: int = 0) -> Iterator[tuple[Any, int]]:
    """Each value of a JSON or JSONL text, with where the next begins."""
    for key in _ARGUMENT_KEYS:
        check_argument_count(text.count(key), source)
    while start < len(text):
        value, start = value_at(text, start, source)
        yield value, start


def parse(text: str, source: object) -> Any:
    value, end = next(values_in(text or " ", source))
    if end < len(text):
        raise broken(text, end, source, t("more text follows the end"))
    return value


def skip_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def broken(text: str, position: int, source: object, cause: str) -> BrokenJsonError:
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
