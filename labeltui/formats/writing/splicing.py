"""Changes values in JSON and rows in tables, and leaves every other character as it is."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from labeltui.formats.json_data import children, skip_space, value_at
from labeltui.formats.list_cells import is_list
from labeltui.formats.places import Location
from labeltui.formats.tables import CsvTable, InputTable, RecordTable

GONE = object()
"""In place of a JSON value: leave it out, with its key."""

EditRow = Callable[[Location, list[str]], list[str] | None]
"""Takes a row's cells, and returns the new ones, or None to leave the row out."""
_Splice = tuple[slice, str]


def _spliced(text: str, splices: Iterable[_Splice]) -> str:
    parts, position = [], 0
    for place, new in splices:
        parts += [text[position : place.start], new]
        position = place.stop
    return "".join([*parts, text[position:]])


def edited_json(text: str, edit: Callable[[Any], Any], start: int = 0) -> str:
    """Edit each valid JSON value from `start` on; within a page, only the one."""
    escaped = text.isascii()

    def dumped(value: Any) -> str:
        written = json.dumps(without_gone(value), ensure_ascii=escaped)
        return written.replace("<", "\\u003c") if start else written

    def splices() -> Iterator[_Splice]:
        position = skip_space(text, start)
        while position < len(text):
            old, end = value_at(text, position, "")
            place = slice(position, position + len(text[position:end].rstrip()))
            if (new := edit(old)) is GONE:
                yield slice(position, end), ""
            else:
                yield place, _patched(text[place], old, new, dumped)
            position = len(text) if start else end

    return _spliced(text, splices())


def without_gone(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_gone(each) for key, each in value.items() if each is not GONE}
    return [without_gone(v) for v in value if v is not GONE] if isinstance(value, list) else value


def _patched(text: str, old: Any, new: Any, dumped: Callable[[Any], str]) -> str:
    """`text` is the value `old`. A new list has `GONE` in the place of each item that it drops."""
    if new is old or new == old:
        return text
    is_object = isinstance(old, dict) and isinstance(new, dict)
    is_alike = is_object or (
        isinstance(old, list) and isinstance(new, list) and len(old) == len(new)
    )
    if not (is_alike and old):
        return dumped(new)
    parts, end = list[str](), 1
    for number, (key, _, place) in enumerate(children(text, 0, "")):
        was, now = (old[key], new[key]) if is_object else (old[number], new[number])
        lead, end = text[end : place.start], place.stop
        if now is not GONE:
            if number and not parts:
                lead = re.sub(r"^\s*,", "", lead)
            parts.append(lead + _patched(text[place], was, now, dumped))
    for key in (key for key in new if key not in old) if is_object else ():
        parts.append(", " * bool(parts) + f"{dumped(key)}: {dumped(new[key])}")
    return "".join([text[0], *parts, text[end:] if parts else text[-1]])


def edited_rows(table: InputTable, text: str, edit: EditRow) -> str:
    """`text` is what the table was read from."""
    if isinstance(table, CsvTable):
        return _spliced(text, _row_splices(table, edit))
    assert isinstance(table, RecordTable)
    rows = table.rows_at(range(len(table.names)))

    def record(item: Any) -> Any:
        if isinstance(item, list):
            return list(map(record, item))
        where, cells = next(rows)
        if (new := edit(where, list(cells))) is None:
            return GONE
        changed = (each for each in zip(table.names, cells, new, strict=True) if each[1] != each[2])
        return item | {name: _like(item.get(name), cell) for name, _, cell in changed}

    return edited_json(text, record)


def _like(old: object, cell: str) -> object:
    """A cell as a value of the type that it replaces."""
    if isinstance(old, list) and is_list(cell):
        return json.loads(cell)
    if isinstance(old, bool):
        return cell == "True"
    return int(cell) if isinstance(old, int | float) and cell.isdecimal() else cell


def _row_splices(table: CsvTable, edit: EditRow) -> Iterator[_Splice]:
    for where, cells, place in table.located_rows():
        cells += [""] * (len(table.header) - len(cells))
        if (new := edit(where, list(cells))) is None:
            yield place, ""
        elif new != cells:
            row, old = io.StringIO(), table.text[place]
            csv.writer(row, delimiter=table.delimiter).writerow(new)
            yield place, row.getvalue().removesuffix("\r\n") + old[len(old.rstrip("\r\n")) :]
