"""A table whose rows are records: one column for each field of a dataclass."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from enum import Enum
from functools import cached_property
from itertools import islice
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar, get_origin

from labeltui.model.ids import Record
from labeltui.store.database import Database
from labeltui.text.safe import to_json

R = TypeVar("R", bound=Record)

_ADDED_AT_ONCE = 1_000


class _Column(NamedTuple):
    name: str
    encode: Callable[[Any], Any] | None = None
    decode: Callable[[Any], Any] | None = None


def _column(name: str, kind: object) -> _Column:
    if get_origin(kind) in (Sequence, Mapping):
        return _Column(name, _short_json, json.loads)
    if isinstance(kind, type) and issubclass(kind, Enum | bool):
        # sqlite3 takes a slow path for every value that is not exactly an int or a str.
        return _Column(name, int if kind is bool else str, kind)
    return _Column(name)


def _short_json(value: object) -> str:
    # Most verdicts cite nothing, and a judge run writes them by the ten thousand.
    return "[]" if value == () else to_json(value)


class Log(Generic[R]):
    """Fields typed as `Sequence` or `Mapping` are stored as JSON."""

    def __init__(self, database: Database, table: str, record: Callable[[], type[R]]) -> None:
        """`record` gives the dataclass, once a row is read or written."""
        self.database = database
        self.table = table
        self._load_record = record

    @cached_property
    def _record(self) -> type[R]:
        return self._load_record()

    @cached_property
    def _columns(self) -> list[_Column]:
        return [_column(field.name, field.type) for field in fields(self._record)]

    @cached_property
    def _names(self) -> str:
        return ", ".join(f'"{column.name}"' for column in self._columns)

    def add(self, records: Iterable[R]) -> int:
        """Add the records whose ids are new, and return how many those were."""
        added, rest = 0, iter(records)
        with self.database.writing():
            while batch := list(islice(rest, _ADDED_AT_ONCE)):
                added += self._insert(batch)
        return added

    def find(self, **equal: object) -> list[R]:
        """The matching records, oldest first."""
        sql = f"SELECT {self._names} FROM {self.table} {_where(equal)} ORDER BY at, id"
        rows = self.database.query(sql, list(equal.values()))
        with self.database.decoding():
            return [self._read(row) for row in rows]

    def since(self, row: int, **equal: object) -> tuple[int, list[R]]:
        """The row to go on from next time, and the matching records stored after this one."""
        where = f"{_where(equal)} AND" if equal else "WHERE"
        sql = f"SELECT rowid, {self._names} FROM {self.table} {where} rowid > ? ORDER BY rowid"
        rows = self.database.query(sql, (*equal.values(), row))
        with self.database.decoding():
            return rows[-1][0] if rows else row, [self._read(each[1:]) for each in rows]

    def get(self, record_id: str) -> R | None:
        return next(iter(self.find(id=record_id)), None)

    def count(self, **equal: object) -> int:
        sql = f"SELECT count(*) FROM {self.table} {_where(equal)}"
        return int(self.database.value(sql, list(equal.values())))

    def update(self, record_id: str, **changes: object) -> None:
        """For the few tables that are not append-only."""
        encoders = {column.name: column.encode for column in self._columns}
        values = [encode(v) if (encode := encoders[name]) else v for name, v in changes.items()]
        assignments = ", ".join(f'"{name}" = ?' for name in changes)
        sql = f"UPDATE {self.table} SET {assignments} WHERE id = ?"
        self.database.write(sql, [*values, record_id])

    def latest_time(self) -> int:
        return self.database.value(f"SELECT at FROM {self.table} ORDER BY rowid DESC LIMIT 1") or 0

    def _insert(self, records: Sequence[R]) -> int:
        columns = {}
        for name, encode, _ in self._columns:
            values = map(attrgetter(name), records)
            columns[name] = list(map(encode, values) if encode else values)
        return self.database.insert(self.table, columns, "ON CONFLICT DO NOTHING")

    def _read(self, row: Sequence[Any]) -> R:
        cells = zip(self._columns, row, strict=True)
        return self._record(**{name: decode(v) if decode else v for (name, _, decode), v in cells})


def _where(equal: Mapping[str, object]) -> str:
    return "WHERE " + " AND ".join(f'"{name}" IS ?' for name in equal) if equal else ""
