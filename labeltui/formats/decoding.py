"""From a file to text, and from parsed data to a checked shape."""

from pathlib import Path
from typing import TypeVar

import yaml
from charset_normalizer import from_bytes
from pydantic import TypeAdapter, ValidationError

from labeltui.model.errors import UserError
from labeltui.text.catalogue import t

T = TypeVar("T")

MAX_FILE_BYTES = 1_000_000_000
_MAX_PROBLEMS_SHOWN = 3


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UserError(t("{path} is over the limit of 1 GB a file.", path=path))
        data = path.read_bytes()
    except OSError as error:
        raise UserError(
            t("Cannot read {path}: {cause}.", path=path, cause=error.strerror),
            t("Check the path and its permissions."),
        ) from error
    # The default threshold rules out the right encoding for short files with many symbols.
    match = from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp932", "cp1252"], threshold=99
    ).best()
    if match is None:
        raise UserError(
            t("{path} is not text in UTF-8, UTF-16, Shift_JIS or Windows-1252.", path=path),
            t("Save it as UTF-8."),
        )
    return str(match)


def read_yaml(path: Path) -> object:
    try:
        return yaml.safe_load(read_text(path))
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UserError(
            t("{path} is not valid YAML: {cause}", path=path, cause=describe(error))
        ) from error


def validated(shape: type[T], data: object, source: object) -> T:
    """`data` as a `shape`, or an error that names the source, the place and the cause."""
    try:
        return TypeAdapter(shape).validate_python(data)
    except ValidationError as error:
        raise UserError(f"{source}: {describe(error)}") from error


def describe(error: BaseException) -> str:
    """The place and cause of a parser's complaint, without the input, which may hold a secret."""
    if isinstance(error, ValidationError):
        problems = error.errors(include_input=False)[:_MAX_PROBLEMS_SHOWN]
        return "; ".join(
            _place(problem["loc"]) + problem["msg"].removeprefix("Value error, ")
            for problem in problems
        )
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return t("line {line}: {cause}", line=error.problem_mark.line + 1, cause=error.problem)
    return str(error)


def _place(location: tuple[int | str, ...]) -> str:
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in location)
    return f"{path.removeprefix('.')}: " if path else ""
