"""Data frames as sources. Each becomes the text of a CSV file, and is read as that would be."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from labeltui.model.errors import UserError
from labeltui.text.catalogue import t


@dataclass(frozen=True, eq=False)
class Frame:
    name: str
    """What its arm is called."""
    data: object = field(repr=False)
    """A pandas, polars or pyarrow frame, eager or lazy."""


def frame_text(data: object, source: object) -> str:
    from labeltui.formats.clustering import MAX_ARGUMENTS, check_argument_count

    try:
        header, columns = _columns(data, source, MAX_ARGUMENTS + 1)
    except (UserError, MemoryError):
        raise
    except Exception as error:  # Each library has errors of its own, and a lazy frame runs now.
        cause = str(error).strip().partition("\n")[0].rstrip(".:")
        raise UserError(t("Cannot read {path}: {cause}.", path=source, cause=cause)) from error
    check_argument_count(max(map(len, columns), default=0), source)
    return csv_text([header, *zip(*columns, strict=True)])


def _columns(data: Any, source: object, most: int) -> tuple[list[str], list[list[object]]]:
    import narwhals as nw

    names, index = None, []
    if nw.dependencies.is_pandas_like_dataframe(data):
        # pandas alone has an index, and names that repeat or are not text.
        names = [_name(name) for name in data.columns]
        index = list(_index_columns(data.index[:most], names))
        data = data.set_axis([str(number) for number in range(len(names))], axis="columns")
    frame = nw.from_native(data, pass_through=True)
    if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
        raise UserError(
            t("{path} is a {kind}, not a data frame.", path=source, kind=type(data).__name__),
            t("Give a pandas, polars or pyarrow table with one argument a row."),
        )
    frame = frame.head(most)
    frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    columns = [values for _, values in index]
    for series in frame.iter_columns():
        inner = getattr(series.dtype, "inner", None)
        if inner is not None and inner.is_float():  # Embeddings, which dwarf the rest.
            columns.append([None] * len(series))
        else:
            # Without pandas, pyarrow has no Python type for a time in nanoseconds.
            series = series.cast(nw.String) if series.dtype == nw.Datetime else series
            cells = zip(series.to_list(), series.is_null().to_list(), strict=True)
            columns.append([None if is_null else cell for cell, is_null in cells])
    return [name for name, _ in index] + (names or frame.columns), columns


def _name(name: object) -> str:
    parts = name if isinstance(name, tuple) else [name]
    return "_".join(filter(None, map(str, parts)))


def _index_columns(index: Any, taken: Sequence[str]) -> Iterator[tuple[str, list[object]]]:
    """The levels of a pandas index that say more than the row's number."""
    for number, name in enumerate(index.names):
        level = index.get_level_values(number)
        shown = "index" if name is None else _name(name)
        if shown not in taken and not (name is None and level.dtype.kind in "iu"):
            cells = zip(level.tolist(), level.isna(), strict=True)
            yield shown, [None if is_null else cell for cell, is_null in cells]


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    if type(value) is str:
        return value
    value = _plain(value)
    if isinstance(value, tuple):
        return "" if value and type(value[0]) is float else repr(list(value))
    return "" if value is None else str(value)


def _plain(value: Any) -> object:
    """In Python's own types, with a whole number as an int, and lists without their gaps."""
    if getattr(value, "ndim", 0) and value.dtype.kind == "f":
        return None
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, float):
        return int(value) if value.is_integer() else value if value == value else None
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        return tuple(item for item in map(_plain, value) if item is not None)
    if isinstance(value, bytes):
        return None if b"\0" in value else value.decode(errors="replace")
    return value
