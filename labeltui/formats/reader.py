"""What a reader is, and what it is given to read."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any

from labeltui.formats.decoding import decode
from labeltui.formats.json_data import BrokenJsonError, check_end, first_value, skip_space
from labeltui.formats.places import UnrecognisedError, suffix_of
from labeltui.formats.tables import TABLE_SUFFIXES, CsvTable, InputTable, RecordTable, read_lines
from labeltui.model.errors import UserError
from labeltui.model.source import Columns, Item
from labeltui.text.catalogue import t

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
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
class Source:
    """A file or folder. `text`, `json` and `table` are parsed once, or raise a UserError."""

    path: Path
    columns: Columns
    headers: set[str]
    notes: list[str] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        if suffix_of(self.path) in _WORKBOOKS:
            problem = t("{path} is a workbook.", path=self.path)
            raise UnrecognisedError(problem, t("Save its sheet as CSV."))
        try:
            text, notes = decode(self.path)
        except UserError as error:
            raise UnrecognisedError(error.message, error.hint) from error
        if skip_space(text, 0) == len(text):
            problem = t("{path} is empty.", path=self.path)
            raise UnrecognisedError(problem, t("Export or copy it again."))
        self.notes += notes
        return text

    @property
    def json(self) -> Any:
        """The object or list that the file begins with, or None."""
        return self._json_and_end[0]

    def is_json(self, test: Callable[[object], bool]) -> bool:
        """Whether `json` passes the test. If so, any text after it is an error."""
        if passes := test(self.json):
            check_end(self.text, self._json_and_end[1], self.path)
        return passes

    @cached_property
    def table(self) -> InputTable:
        """The rows of a CSV, TSV or JSONL file, or of a JSON list of objects."""
        path, text, (data, end) = self.path, self.text, self._json_and_end
        with self._json_errors():
            if isinstance(data, dict) and (end < len(text) or suffix_of(path) == ".jsonl"):
                return read_lines(text, path)
            if data is not None:
                check_end(text, end, path)
                if isinstance(data, list) and data and isinstance(data[0], dict):
                    return RecordTable(path, data)
                raise unknown_format(path)
        table = CsvTable(path, text, self.headers)
        # Prose and markup have commas too. Tabs in a .txt file are Excel's "Unicode Text".
        looks_right = len(self.headers.intersection(table.keys)) > 1 or table.delimiter == "\t"
        is_table = looks_right or suffix_of(path) in TABLE_SUFFIXES
        # Damaged JSON is no table: its "columns" would be shown, and one may be an API key.
        if is_table and sum(map(bool, table.keys)) > 1 and '"user_api_key"' not in text:
            return table
        if suffix_of(path).startswith(".json"):
            raise UnrecognisedError(
                t("{path} is not valid JSON: it does not begin with a bracket.", path=path),
                t("Remove whatever stands before the data, or export it again."),
            )
        raise unknown_format(path)

    @cached_property
    def _json_and_end(self) -> tuple[Any, int]:
        with self._json_errors():
            if self.text[skip_space(self.text, 0)] in "{[":
                return first_value(self.text, self.path)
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


def unknown_format(path: Path) -> UnrecognisedError:
    problem = t("{path} is in no format that labeltui reads.", path=path)
    return UnrecognisedError(problem, what_is_read())


def what_is_read() -> str:
    return t(
        "Give the output of kouchou-ai, BERTopic, Talk to the City, Sensemaker or TopicGPT, "
        "or a CSV, TSV or JSONL table with a column of texts and one of clusters or labels."
    )
