"""Reading text and YAML files, and validating parsed data."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, BinaryIO, NamedTuple, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, StringConstraints, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from labeltui.formats.in_memory import InMemory
from labeltui.formats.places import unreadable
from labeltui.model.databases import refuse_to_read_a_database
from labeltui.model.errors import UserError
from labeltui.strict_yaml import RepeatedKeyError, TooManyAliasesError, parse_yaml
from labeltui.text.catalogue import later, t

T = TypeVar("T")

MAX_FILE_BYTES = 1_000_000_000
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp932", "cp1252"]
_ENCODING_NAMES = {"utf-16": "UTF-16", "cp932": "Shift_JIS", "cp1252": "Windows-1252"}
_MAX_PROBLEMS_SHOWN = 3
_PAGE_START = 4096
# By pydantic error type. Its own messages are English only, and name Python types.
_CAUSES = {
    "missing": later("is missing"),
    "extra_forbidden unexpected_keyword_argument": later("is not a known key"),
    "string_type": later("should be text"),
    "string_too_short too_short": later("should not be empty"),
    "too_long": later("should have at most {max_length} items"),
    "int_type int_parsing int_from_float": later("should be a whole number"),
    "float_type float_parsing finite_number": later("should be a number"),
    "bool_type bool_parsing": later("should be true or false"),
    "list_type tuple_type": later("should be a list"),
    "dict_type model_type dataclass_type": later("should be keys with values"),
    "literal_error enum": later("should be {expected}"),
    "greater_than": later("should be more than {gt:.9g}"),
    "greater_than_equal": later("should be at least {ge:.9g}"),
    "less_than": later("should be less than {lt:.9g}"),
    "less_than_equal": later("should be at most {le:.9g}"),
}


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class StrictModel(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class Decoded(NamedTuple):
    text: str
    notes: tuple[str, ...]
    """Names the encoding, unless that is UTF-8."""


def check_file_size(size: int, source: object) -> None:
    if size > MAX_FILE_BYTES:
        raise UserError(t("{path} is over the limit of 1 GB a file.", path=source))


def read_text(path: Path) -> str:
    return decode(path).text


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    if isinstance(path, InMemory):
        yield io.BytesIO(path.content if isinstance(path.content, bytes) else b"")
        return
    try:
        refuse_to_read_a_database(path)
        check_file_size(path.stat().st_size, path)
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise unreadable(path, error) from error


def decode(path: Path) -> Decoded:
    if isinstance(path, InMemory) and isinstance(path.content, str):
        return Decoded(path.content, ())
    with opened(path) as file:
        data = file.read()
    # Detecting takes as long as parsing. Only UTF-16, and a page that names its own encoding,
    # can pass for UTF-8 and not be.
    if b"\0" not in data and not data[:_PAGE_START].lstrip().startswith(b"<"):
        with suppress(UnicodeError):
            return Decoded(data.decode().removeprefix("\ufeff"), ())
    import chardet

    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)
    try:
        encoding = codecs.lookup(found["encoding"] or "utf-8").name
        text = data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise UserError(
            t("{path} is not text in UTF-8, UTF-16, Shift_JIS or Windows-1252.", path=path),
            t("Save it as UTF-8."),
        ) from None
    if encoding not in _ENCODING_NAMES or data.isascii():
        return Decoded(text, ())
    note = t(
        "{name} is not in UTF-8, so it was read as {encoding}. If any letters look wrong, save it"
        " as UTF-8 and load it again.",
        name=path.name,
        encoding=_ENCODING_NAMES[encoding],
    )
    return Decoded(text, (note,))


def read_yaml(path: Path) -> object:
    try:
        return parse_yaml(read_text(path))
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        problem = t("{path} is not valid YAML: {cause}", path=path, cause=describe_error(error))
        raise UserError(problem) from error


def validated(shape: type[T], data: object, source: object) -> T:
    """`data` as a `shape`, or an error that names the source, the place and the cause."""
    try:
        return TypeAdapter(shape).validate_python(data)
    except ValidationError as error:
        raise UserError(f"{source}: {describe_error(error)}") from error


def describe_error(error: BaseException) -> str:
    """The place and cause of a parse error, without the input, which may hold a secret."""
    if isinstance(error, ValidationError):
        problems = error.errors(include_input=False)[:_MAX_PROBLEMS_SHOWN]
        return "; ".join(_place(problem["loc"]) + _cause(problem) for problem in problems)
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return t("line {line}: {cause}", line=error.problem_mark.line + 1, cause=_yaml_cause(error))
    return str(error)


def _yaml_cause(error: yaml.MarkedYAMLError) -> str | None:
    if isinstance(error, RepeatedKeyError):
        return t("the key {key} is given twice (is a dash missing?)", key=error.problem)
    if isinstance(error, TooManyAliasesError):
        return t("its aliases (*name) repeat far too much")
    return error.problem


def _cause(problem: ErrorDetails) -> str:
    for kinds, words in _CAUSES.items():
        if problem["type"] in kinds.split():
            return t(words, **problem.get("ctx", {}))
    return problem["msg"].removeprefix("Value error, ")


def _place(location: tuple[int | str, ...]) -> str:
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in location)
    return f"{path.removeprefix('.')}: " if path else ""
