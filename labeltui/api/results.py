"""What the API returns: the command's JSON, a frame, and a page for notebooks."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.util import find_spec
from typing import Any, Literal

from labeltui.model.errors import UserError
from labeltui.text.catalogue import t
from labeltui.text.page import Block, Table, lay_out
from labeltui.text.safe import json_text, printable
from labeltui.views.figures import muted

Row = dict[str, Any]
Library = Literal["pandas", "polars"]
_WIDTH = 100
_ROWS_SHOWN = 30


class Result:
    """Print it, or leave it at the end of a notebook's cell, to read it."""

    def __init__(
        self,
        data: Mapping[str, Any],
        page: Iterable[Block],
        rows: Iterable[Mapping[str, Any]] = (),
        columns: Sequence[str] = (),
        notes: Iterable[str] = (),
    ) -> None:
        self.notes: list[str] = list(notes)
        """What the command would say on stderr, such as which columns were guessed."""
        self._json = json_text(data)
        self._page = [*page, *map(muted, self.notes)]
        self._rows: list[Row] = json.loads(json_text(list(rows)))
        self._columns = list(self._rows[0] if self._rows else columns)

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        data: dict[str, Any] = json.loads(self._json)
        return data

    def __getitem__(self, key: str) -> Any:
        return self.to_dict()[key]

    def to_frame(self, library: Library | None = None) -> Any:
        """The main table: a pandas frame, or a polars one if asked for or if only that is here."""
        import narwhals as nw

        wanted: Sequence[Library] = [library] if library else ["pandas", "polars"]
        if not (backend := next(filter(find_spec, wanted), None)):
            raise UserError(
                t("A frame needs {name}, which is not installed.", name=wanted[0]),
                t("Install it with `pip install {name}`, or use `to_dict()`.", name=wanted[0]),
            )
        columns = {name: [row.get(name) for row in self._rows] for name in self._columns}
        return nw.from_dict(columns, backend=backend).to_native()

    def __repr__(self) -> str:
        return printable("\n".join(line.text for line in lay_out(self._page, _WIDTH)))

    def _repr_html_(self) -> str:
        from labeltui.views.report.templates import notebook_html

        return notebook_html(self._page)


class TableResult(Result):
    """Rows, each a dict. `to_dict()` has them under one key, which is the export's name."""

    def __init__(self, name: str, rows: Sequence[Row], columns: Sequence[str]) -> None:
        shown = [
            ["" if row[key] is None else str(row[key]) for key in columns]
            for row in rows[:_ROWS_SHOWN]
        ]
        page: list[Block] = [Table(columns, shown, left=range(len(columns)))]
        if (more := len(rows) - len(shown)) > 0:
            page.append(muted(t("and {n} more", n=more)))
        super().__init__({name: rows}, page, rows, columns)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)


class DiffResult(Result):
    def __init__(
        self, data: Row, page: Iterable[Block], markdown: str, notes: Iterable[str]
    ) -> None:
        levels = ("old_level", "new_level")
        rows = (
            {k: level[k] for k in levels} | m for level in data["levels"] for m in level["matches"]
        )
        super().__init__(data, page, rows, notes=notes)
        self._markdown = markdown
        self.worse: bool = data["worse"]
        """Whether `labeltui diff --fail-if-worse` would fail."""
        self.reasons: list[str] = data["reasons"]
        """Why, each with the first labels to blame."""

    def to_markdown(self) -> str:
        """What the command prints with `--markdown`."""
        return self._markdown
