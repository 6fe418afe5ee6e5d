"""Pages of results, built once and shown alike by the command line, the app and the report."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from rich.cells import cell_len

from labeltui.text.catalogue import t
from labeltui.text.table import table_lines
from labeltui.text.wrap import clip, wrap

_PLOT_WIDTHS = (11, 61)
_SHORTEST_TITLE, _SHORTEST_NAME = 5, 10


class Tone(StrEnum):
    PLAIN = "plain"
    HEADING = "heading"
    HEADLINE = "headline"
    MUTED = "muted"
    OPEN = "open"
    """Undecided."""
    GOOD = "good"
    WARNING = "warning"
    BAD = "bad"


SIGNS = {Tone.OPEN: "? ", Tone.GOOD: "✓ ", Tone.WARNING: "! ", Tone.BAD: "✗ "}


class Note(NamedTuple):
    text: str
    tone: Tone = Tone.PLAIN
    most_lines: int | None = None


class Span(NamedTuple):
    """A mean with its interval, to be drawn."""

    low: float
    mean: float
    high: float


class Scale(NamedTuple):
    low: float
    high: float

    @classmethod
    def around(cls, spans: Sequence[Span]) -> "Scale":
        """A scale in whole tenths, so that narrow intervals can still be told apart."""
        low = math.floor(min(span.low for span in spans) * 10) / 10
        high = math.ceil(max(span.high for span in spans) * 10) / 10
        return cls(low, high) if low < high else cls(0, 1)

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


TableCell = tuple[int, int]
"""A row and a column."""


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    """If every title is empty, there is no line for them."""
    rows: Sequence[Sequence[str | Span]]
    left: Sequence[int] = (0,)
    """The columns of words. The others hold figures, and are aligned to the right."""
    links: Mapping[TableCell, object] = field(default_factory=dict)
    """What some cells open when they are chosen."""
    in_percent: bool = False
    """How the ends of the plot are written."""

    @property
    def scale_ends(self) -> list[str]:
        return [f"{end:.0%}" if self.in_percent else f"{end:.1f}" for end in self.scale]

    @property
    def plot_column(self) -> int | None:
        columns = (i for row in self.rows for i, cell in enumerate(row) if isinstance(cell, Span))
        return next(columns, None)

    @property
    def scale(self) -> Scale:
        return Scale.around([cell for row in self.rows for cell in row if isinstance(cell, Span)])


Block = Note | Table


def blocks_as_json(blocks: Sequence[Block]) -> dict[str, object]:
    """For a page that has no figures but those in its tables."""
    tables = (block for block in blocks if isinstance(block, Table))
    return {
        "statements": [block.text for block in blocks if isinstance(block, Note)],
        "tables": [{"header": table.header, "rows": table.rows} for table in tables],
    }


def draw_interval(span: Span, scale: Scale, width: int) -> str:
    """`├──●──┤` in exactly `width` cells."""
    low, mean, high = (round(scale.share(value) * (width - 1)) for value in span)
    cells = ["─" if low < i < high else " " for i in range(width)]
    cells[low], cells[high] = "├", "┤"
    cells[mean] = "●"
    return "".join(cells)


def draw_bar(share: float, width: int) -> str:
    """`███░░` in exactly `width` cells. It is empty or full only if the share is exactly that."""
    filled = round(share * width)
    if 0 < share < 1:
        filled = min(max(filled, 1), width - 1)
    return "█" * filled + "░" * (width - filled)


def links_of(blocks: Iterable[Block]) -> dict[TableCell, object]:
    """The links of a page, whose linked tables are numbered on from one another."""
    links, first = dict[TableCell, object](), 0
    for table in (block for block in blocks if isinstance(block, Table) and block.links):
        links |= {(first + row, column): link for (row, column), link in table.links.items()}
        first += len(table.rows)
    return links


class Line(NamedTuple):
    text: str
    tone: Tone
    row: int | None = None
    """Which row it is, counted through the page's tables with links."""


def lay_out(
    blocks: Iterable[Block], width: int, *, tight: bool = False, cursor: TableCell | None = None
) -> list[Line]:
    """`tight` leaves out blank lines. The linked cell at `cursor` is put in brackets."""
    lines: list[Line] = []
    before: Block | None = None
    first_row = 0
    for block in blocks:
        if before is not None and not tight and _stand_apart(before, block):
            lines.append(Line("", Tone.PLAIN))
        if isinstance(block, Note):
            lines += _note(block, width)
        else:
            lines += _table(block, width, cursor, first_row)
            first_row += len(block.rows) if block.links else 0
        before = block
    return lines


def _stand_apart(before: Block, block: Block) -> bool:
    if isinstance(before, Note) and before.tone is Tone.HEADING:
        return False
    if isinstance(before, Table) or isinstance(block, Table):
        return True
    return block.tone in (Tone.HEADING, Tone.HEADLINE)


def _note(note: Note, width: int) -> Iterator[Line]:
    sign = SIGNS.get(note.tone, "")
    for number, line in enumerate(wrap(note.text, width - len(sign), note.most_lines)):
        yield Line((" " * len(sign) if number else sign) + line, note.tone)


def _table(table: Table, width: int, cursor: TableCell | None, first_row: int) -> Iterator[Line]:
    rows = [[c if isinstance(c, str) else "" for c in row] for row in (table.header, *table.rows)]
    right = {column for column in range(len(table.header)) if column not in table.left}
    linked = {column for _, column in table.links}
    # Where a row has several links, each keeps room for the brackets.
    for column in linked if len(linked) > 1 else ():
        for number, row in enumerate(rows, start=first_row - 1):
            is_chosen = number >= first_row and (number, column) == cursor
            row[column] = f"[{row[column]}]" if is_chosen else f"{row[column]} "
    if (plot := table.plot_column) is not None:
        size = min(max(width - _natural_width(rows), _PLOT_WIDTHS[0]), _PLOT_WIDTHS[1])
        scale = table.scale
        start, end = table.scale_ends
        rows[0][plot] = start + end.rjust(size - len(start))
        for row, cells in zip(rows[1:], table.rows, strict=True):
            if isinstance(span := cells[plot], Span):
                row[plot] = draw_interval(span, scale, size)
    clipped = _abridge(rows, [(0, column) for column in linked - {0}], _SHORTEST_TITLE, width)
    names = [(row, c) for row in range(1, len(rows)) for c in (0, 1) if c in table.left]
    _abridge(rows, names, _SHORTEST_NAME, width)
    header, *body = table_lines(rows, right=right, width=width)
    if header:
        yield Line(header, Tone.MUTED)
    for number, line in enumerate(body, start=first_row):
        yield Line(line, Tone.PLAIN, number if table.links else None)
    if clipped:
        titles = ", ".join(table.header[column] for column in sorted(linked))
        yield from _note(Note(t("Columns: {titles}.", titles=titles), Tone.MUTED), width)


def _abridge(rows: Sequence[list[str]], cells: Sequence[TableCell], least: int, width: int) -> bool:
    """Shorten these cells until the table fits, and say whether any was.

    They lose their middle, since names often differ only in how they end.
    """
    whole = {(row, column): rows[row][column] for row, column in cells}
    longest = min(max(map(cell_len, whole.values()), default=0), width)
    for most in range(longest, least - 1, -1):
        if _natural_width(rows) <= width:
            break
        for (row, column), text in whole.items():
            if cell_len(text) > most:
                end = clip(text[::-1], most // 2 + 1)[:-1][::-1]
                rows[row][column] = clip(text, most - cell_len(end)) + end
    return any(rows[row][column] != text for (row, column), text in whole.items())


def _natural_width(rows: Sequence[Sequence[str]]) -> int:
    return cell_len(table_lines([*rows, [*rows[0][:-1], "-"]], right=range(len(rows[0])))[-1])
