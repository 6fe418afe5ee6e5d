"""What a reader is, and what it is given to read."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from labeltui.formats import not_read
from labeltui.formats.decoding import decode
from labeltui.formats.in_memory import InMemory
from labeltui.formats.json_data import BrokenJsonError, check_end, skip_space
from labeltui.formats.packed import tables_in
from labeltui.formats.places import IncompleteError, UnrecognisedError, suffix_of
from labeltui.formats.repeats import LatestArguments
from labeltui.formats.tables import TABLE_SUFFIXES, CsvTable, InputTable, RecordTable, read_lines
from labeltui.model.errors import UserError
from labeltui.model.source import Columns, ColumnsNeededError, Item
from labeltui.text.catalogue import listed, t

T = TypeVar("T")

_KEYS_OF_OUTPUTS = re.compile(r'"(arguments|clusters|criteria_results|topicName|topics)"\s*:')


class InFolder(Enum):
    """When to read a file that was found in a folder, not named by the user."""

    ALWAYS = auto()
    LAST_RESORT = auto()
    """Only with no output beside or below it, since it may be an input or a by-product."""
    NEVER = auto()


@dataclass(frozen=True)
class FormatReader:
    name: str
    recognises: Callable[["Source"], bool]
    read: Callable[["Source"], Sequence[Item]]
    in_folder: InFolder = InFolder.ALWAYS
    suffixes: tuple[str, ...] = ()
    """If given, only these are offered to the reader. Lower case; `/` stands for a folder."""
    headers: Collection[str] = ()
    """The format's column keys, which help to find the header row of a table."""


@dataclass
class Company:
    """What the sources of one call share, for formats that have several files."""

    named: Sequence[Path] = ()
    opened: dict[Path, list["Source"]] = field(default_factory=dict)
    arguments: LatestArguments = field(default_factory=LatestArguments)
    _filled: float = 0

    def keep(self, path: Path, sources: list["Source"], share_of_room: float) -> None:
        if self._filled + share_of_room > 1:
            self.opened.clear()
            self._filled = 0
        self.opened[path] = sources
        self._filled += share_of_room


@dataclass
class Source:
    """A file or folder. `text`, `json` and `table` are parsed once, or raise a UserError."""

    path: Path
    columns: Columns
    headers: set[str]
    notes: list[str] = field(default_factory=list)
    company: Company = field(default_factory=Company, repr=False, compare=False)
    _derived: dict[object, object] = field(default_factory=dict, repr=False, compare=False)

    def at(self, path: Path) -> "Source":
        return Source(path, self.columns, self.headers, company=self.company)

    def given_with(self, other: "Source") -> "Source":
        """This source, as if it had been named with the other, and if need be instead of more."""
        if other.path not in self.company.named:
            return self
        twin = copy(self)
        twin.company = replace(self.company, named=[self.path, other.path])
        return twin

    def derived(self, work: Callable[["Source"], T]) -> T:
        """Worked out once, for both `recognises` and `read`."""
        if work not in self._derived:
            self._derived[work] = work(self)
        return cast(T, self._derived[work])

    @cached_property
    def parts(self) -> list[InMemory]:
        """The tables of a workbook or a Parquet file. A text file has none."""
        with _as_unrecognised():
            return tables_in(self.path)

    @property
    def _is_made_here(self) -> bool:
        """Whether `text` is CSV that was made of a frame, a sheet or a Parquet file."""
        held = self.path.content if isinstance(self.path, InMemory) else None
        return isinstance(held, str) or bool(self.parts)

    @cached_property
    def text(self) -> str:
        with _as_unrecognised():
            text, notes = decode(self.parts[0] if self.parts else self.path)
        if skip_space(text, 0) == len(text):
            problem = t("{path} is empty.", path=self.path)
            raise UnrecognisedError(problem, t("Export or copy it again."))
        self.notes += notes
        return text

    @property
    def json(self) -> Any:
        """The object or list that the file begins with, or None."""
        return self._json_and_end[0]

    @property
    def may_be_page(self) -> bool:
        is_table = self._is_made_here or suffix_of(self.path) in TABLE_SUFFIXES
        return self.json is None and not is_table

    def is_json(self, test: Callable[[object], bool]) -> bool:
        """Whether `json` passes the test. If so, any text after it is an error."""
        if passes := test(self.json):
            check_end(self.text, self._json_and_end[1], self.path)
        return passes

    @cached_property
    def table(self) -> InputTable:
        """The rows of a CSV, TSV, JSONL or Parquet file, a sheet, or a JSON list of objects."""
        table = self._table()
        table.notes = self.notes
        return table

    def _table(self) -> InputTable:
        path, text, (data, end) = self.path, self.text, self._json_and_end
        with self._json_errors():
            if isinstance(data, dict) and (end < len(text) or suffix_of(path) == ".jsonl"):
                return read_lines(text, path)
            if data is not None:
                check_end(text, end, path)
                if isinstance(data, list) and data and isinstance(data[0], dict):
                    return RecordTable(path, data)
                raise not_read.json_file(path, data)
        if refusal := not_read.markup(path, text):
            raise refusal
        table = CsvTable(path, text, self.headers, "," * self._is_made_here)
        # Prose and markup have commas too. Tabs in a .txt file are Excel's "Unicode Text".
        looks_right = len(self.headers.intersection(table.keys)) > 1 or table.delimiter == "\t"
        is_table = looks_right or self._is_made_here or suffix_of(path) in TABLE_SUFFIXES
        # Damaged JSON is no table: its "columns" would be shown, and one may be an API key.
        if is_table and sum(map(bool, table.keys)) > 1 and '"user_api_key"' not in text:
            return table
        if suffix_of(path).startswith(".json"):
            raise UnrecognisedError(
                t("{path} is not valid JSON: it does not begin with a bracket.", path=path),
                t("Remove whatever stands before the data, or export it again."),
            )
        is_prose = suffix_of(path) in (*TABLE_SUFFIXES, ".txt", ".md") or self._is_made_here
        if is_prose and '"user_api_key"' not in text:
            raise not_read.plain_text(path)
        raise not_read.unknown_format(path)

    @cached_property
    def _json_and_end(self) -> tuple[Any, int]:
        with self._json_errors():
            if self.text[skip_space(self.text, 0)] in "{[" and not self._is_made_here:
                return self.company.arguments.first_value(self.text, self.path)
        return None, 0

    @contextmanager
    def _json_errors(self) -> Iterator[None]:
        """Report a damaged output, but let a CSV file begin with a bracket."""
        try:
            yield
        except BrokenJsonError as error:
            if _KEYS_OF_OUTPUTS.search(self.text):
                raise
            if suffix_of(self.path) not in TABLE_SUFFIXES:
                raise UnrecognisedError(error.message, error.hint) from None


@contextmanager
def _as_unrecognised() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UnrecognisedError(error.message, error.hint) from error


def lacking(path: Path, tool: str, names: Sequence[str]) -> IncompleteError:
    return IncompleteError(
        t("{path} is one of the files of {tool}, and cannot be read alone.", path=path, tool=tool),
        t("Put {name} in the same folder.", name=listed(names)),
    )


def most_telling(problems: Iterable[UserError]) -> UserError | None:
    """Of several files that could not be read, the one that was likely meant."""

    def rank(problem: UserError) -> tuple[bool, ...]:
        is_fault = not isinstance(problem, UnrecognisedError | ColumnsNeededError)
        is_incomplete = isinstance(problem, IncompleteError)
        columns = len(problem.guess.names) if isinstance(problem, ColumnsNeededError) else -1
        return is_fault, is_incomplete, columns > 0, columns == 0

    return max(problems, key=rank, default=None)
