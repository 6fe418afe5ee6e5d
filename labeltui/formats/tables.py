"""Tables: JSON records, or CSV with any delimiter, title rows and blank rows."""

import csv
import json
import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from labeltui.formats.clustering import MAX_ARGUMENTS, check_argument_count
from labeltui.formats.decoding import MAX_FILE_BYTES
from labeltui.formats.json_data import as_text, value_at
from labeltui.formats.places import Location, UnrecognisedError
from labeltui.formats.values import is_number
from labeltui.model.errors import UserError
from labeltui.text.catalogue import t

TABLE_SUFFIXES = (".csv", ".tsv")
RECORD_SUFFIXES = (".json", ".jsonl", ".ndjson")
_DELIMITERS = ",;\t|"
SAMPLE_ROWS = 1000
_HEADER_WITHIN_ROWS = 40
_MAX_COLUMNS = 16_384
_SAMPLE_CHARACTERS = 500_000
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")

csv.field_size_limit(MAX_FILE_BYTES)


def column_key(header: str) -> str:
    """Normalise a header: `Cluster ID` and `cluster-id` become `cluster_id`."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", header).casefold().strip())


class InputTable(ABC):
    def __init__(self, path: Path, header: Sequence[str]) -> None:
        _check_column_count(len(header), path)
        self.path = path
        self.notes: Sequence[str] = ()
        self.header = [name.strip() for name in header]
        self.keys = [column_key(name) for name in header]
        self._indexes: dict[str, list[int]] = {}
        for index, key in enumerate(self.keys):
            if key:
                self._indexes.setdefault(key, []).append(index)

    def has(self, *keys: str) -> bool:
        return all(key in self._indexes for key in keys)

    def first_of(self, *keys: str) -> str:
        return next(filter(self.has, keys), "")

    def sole_of(self, *keys: str) -> str:
        """Like `first_of`, for a column that is optional: one that is there twice is skipped."""
        return next((key for key in keys if len(self._indexes.get(key, ())) == 1), "")

    def index(self, key: str) -> int:
        index, *others = self._indexes[key]
        if others:
            raise UserError(
                t("{path} has two columns called {name}.", path=self.path, name=key),
                t("Rename or delete one of them."),
            )
        return index

    def rows(self, *keys: str) -> Iterator[tuple[Location, list[str]]]:
        """The cells of these columns. A column that the table lacks has empty cells."""
        return self.rows_at(self.indexes(*keys))

    def indexes(self, *keys: str) -> list[int]:
        return [self.index(key) if self.has(key) else _MAX_COLUMNS for key in keys]

    def name_of(self, key: str) -> str:
        return self.header[self._indexes[key][0]] if self.has(key) else ""

    def is_filled(self, key: str) -> bool:
        return any(self._filled_cells(key))

    def is_worded(self, key: str) -> bool:
        """Whether the column's first filled cells hold anything but numbers."""
        return not all(map(is_number, islice(self._filled_cells(key), SAMPLE_ROWS)))

    def _filled_cells(self, key: str) -> Iterator[str]:
        return (cell for _, (cell,) in self.rows(key) if cell.strip())

    @abstractmethod
    def rows_at(self, indexes: Sequence[int]) -> Iterator[tuple[Location, list[str]]]:
        """Every row that is not blank. Cells past its end are empty."""


class CsvTable(InputTable):
    """A CSV or TSV file. `known` column keys help to find its header row."""

    def __init__(self, path: Path, text: str, known: Collection[str], delimiter: str = "") -> None:
        self.text = text
        sample = text[:_SAMPLE_CHARACTERS]
        layouts = [(_find_header(sample, each, known), each) for each in delimiter or _DELIMITERS]
        (_, self._header_row, header), self.delimiter = max(layouts, key=lambda pair: pair[0][0])
        self._counted = False
        super().__init__(path, header)

    def rows_at(self, indexes: Sequence[int]) -> Iterator[tuple[Location, list[str]]]:
        self._check_length()
        for where, cells, _ in self.located_rows():
            width = len(cells)
            yield where, [cells[index] if index < width else "" for index in indexes]

    def _check_length(self) -> None:
        """Check the row limit first: counting is far quicker than reading."""
        if not self._counted and max(map(self.text.count, "\r\n")) > MAX_ARGUMENTS:
            filled = filter(any, islice(_reader(self.text, self.delimiter), self._header_row, None))
            check_argument_count(sum(1 for _ in islice(filled, MAX_ARGUMENTS + 1)), self.path)
        self._counted = True

    def located_rows(self) -> Iterator[tuple[Location, list[str], slice]]:
        """Each row with its span in the text, numbered as in a spreadsheet."""
        start = end = number = 0
        width = len(self.header)

        def lines() -> Iterator[str]:
            nonlocal end
            for line in _LINE.finditer(self.text):
                end = line.end()
                yield line[0]

        reader = csv.reader(lines(), delimiter=self.delimiter, strict=True)
        try:
            for number, cells in enumerate(reader, 1):
                is_data = number > self._header_row and cells != self.header
                if is_data and any(map(str.strip, cells)):
                    where = Location(self.path, number)
                    if len(cells) > width and _width(cells) > width:
                        raise where.error(
                            t("There are more cells than the header has columns."),
                            t("Put quotes round a text that holds the delimiter."),
                        )
                    yield where, cells[:width], slice(start, end)
                start = end
        except csv.Error as error:
            raise Location(self.path, number + 1).error(
                t("A quoted cell does not end where it should."),
                t("Check the quotes in that row, and that the file is complete."),
            ) from error


class RecordTable(InputTable):
    """JSON objects as rows. For JSONL, `lines` has their line numbers."""

    def __init__(self, path: Path, items: Sequence[Any], lines: Sequence[int] = ()) -> None:
        check_argument_count(len(items), path)
        self._items = items
        self._lines = lines
        names: dict[str, None] = {}
        for number, item in enumerate(items):
            if not isinstance(item, dict):
                raise self._location(path, number).error(t("Expected an object."))
            names.update(dict.fromkeys(item))
            _check_column_count(len(names), path)
        # Columns are shown with an example when they have to be mapped.
        self.names = [name for name in names if "api_key" not in column_key(name)]
        super().__init__(path, self.names)

    def _location(self, path: Path, number: int) -> Location:
        return Location(path, self._lines[number]) if self._lines else Location(path, number, "$")

    def records(self) -> Iterator[tuple[Location, Any]]:
        return ((self._location(self.path, n), item) for n, item in enumerate(self._items))

    def values(self, key: str) -> Iterator[object]:
        """A column as parsed, lists and objects included."""
        name = self.names[self.index(key)]
        return (item.get(name) for item in self._items)

    def rows_at(self, indexes: Sequence[int]) -> Iterator[tuple[Location, list[str]]]:
        names = [self.names[index] if index < len(self.names) else None for index in indexes]
        for number, item in enumerate(self._items):
            yield self._location(self.path, number), [_cell(item.get(name)) for name in names]


def _cell(value: object) -> str:
    """A value as cell text. A list is written as pandas writes it in CSV."""
    if isinstance(value, list) and all(type(each) in (str, int) for each in value):
        return json.dumps(value, ensure_ascii=False)
    text = as_text(value)
    return text if isinstance(text, str) else ""


def read_lines(text: str, path: Path) -> RecordTable:
    check_argument_count(text.count("\n{") + 1, path)
    items, lines = [], []
    start, line = 0, 1
    while start < len(text):
        item, end = value_at(text, start, path)
        items.append(item)
        lines.append(line)
        check_argument_count(len(items), path)
        start, line = end, line + text.count("\n", start, end)
    return RecordTable(path, items, lines)


def _check_column_count(count: int, path: Path) -> None:
    if count > _MAX_COLUMNS:
        raise UnrecognisedError(
            t("{path} is over the limit of {n:,} columns.", path=path, n=_MAX_COLUMNS),
            t("Delete the columns that are not needed."),
        )


def _reader(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(map(re.Match.group, _LINE.finditer(text)), delimiter=delimiter)


def _width(cells: Sequence[str]) -> int:
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip()), 0)


def _find_header(
    sample: str, delimiter: str, known: Collection[str]
) -> tuple[tuple[int, ...], int, list[str]]:
    """How well the delimiter fits, and the header's row number and cells."""
    reader = islice(_reader(sample, delimiter), SAMPLE_ROWS)
    filled = ((number, cells) for number, cells in enumerate(reader, 1) if _width(cells))
    rows = list(islice(filled, _HEADER_WITHIN_ROWS))
    if not rows:
        return (0, 0, 0), 0, []
    names = [
        len({key for cell in cells if len(cell) < 100 and (key := column_key(cell)) in known})
        for _, cells in rows
    ]
    widths = [_width(cells) for _, cells in rows]
    usual, count = max(Counter(widths).items(), key=lambda pair: pair[::-1])
    if max(names) > 1:
        return (max(names), 0, 0), *rows[names.index(max(names))]
    first = next(index for index, width in enumerate(widths) if width >= usual)
    return (0, count if usual > 1 else 0, usual), *rows[first]


def lacking_columns(path: Path) -> UserError:
    return UserError(
        t("{path} lacks the columns that its name promises.", path=path),
        t("Correct the file, or export it again."),
    )
