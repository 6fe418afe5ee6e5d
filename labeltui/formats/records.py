"""A JSON list of objects, or a JSONL file, seen as a table."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from labeltui.formats.clustering import check_argument_count
from labeltui.formats.json_data import as_text, value_at
from labeltui.formats.places import Location
from labeltui.formats.tables import InputTable, check_column_count, column_key
from labeltui.text.catalogue import t


class RecordTable(InputTable):
    """One object a row. For JSONL, `lines` has their line numbers."""

    def __init__(self, path: Path, items: Sequence[Any], lines: Sequence[int] = ()) -> None:
        check_argument_count(len(items), path)
        self._items = items
        self._lines = lines
        names: dict[str, None] = {}
        for number, item in enumerate(items):
            if not isinstance(item, dict):
                raise self._location(path, number).error(t("Expected an object."))
            names.update(dict.fromkeys(item))
            check_column_count(len(names), path)
        # Columns are shown with an example when they have to be mapped.
        self._names = [name for name in names if "api_key" not in column_key(name)]
        super().__init__(path, self._names)

    def _location(self, path: Path, number: int) -> Location:
        return Location(path, self._lines[number]) if self._lines else Location(path, number, "$")

    def values(self, key: str) -> Iterator[object]:
        """A column as parsed, lists and objects included."""
        name = self._names[self.index(key)]
        return (item.get(name) for item in self._items)

    def rows_at(self, indexes: Sequence[int]) -> Iterator[tuple[Location, list[str]]]:
        names = [self._names[index] if index < len(self._names) else None for index in indexes]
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
