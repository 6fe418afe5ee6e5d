"""The parts of a first view: lines that each open a page, and bars."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from labeltui.text.page import SIGNS, Block, Table, TableCell, Tone, draw_bar, lay_out
from labeltui.text.wrap import clip, wrap

_LONGEST_TITLE = 20
_BAR_WIDTHS = (10, 50)


class DigestRow(NamedTuple):
    title: str
    text: str
    link: object = None
    tone: Tone = Tone.PLAIN
    most_lines: int = 1


def digest(rows: Sequence[DigestRow], width: int) -> Table:
    titles = [clip(row.title, max(_LONGEST_TITLE, width // 4)) for row in rows]
    room = width - max(map(cell_len, titles), default=0) - 4
    cells: list[list[str]] = []
    links: dict[TableCell, object] = {}
    for title, row in zip(titles, rows, strict=True):
        if row.link is not None:
            links[len(cells), 0] = row.link
        first, *rest = wrap(row.text, room, row.most_lines)
        cells += [[title, SIGNS.get(row.tone, "  ") + first], *(["", f"  {x}"] for x in rest)]
    return Table(["", ""], cells, left=(0, 1), links=links)


def bar(share: float, width: int) -> str:
    """A bar for a page of this width. Full blocks would merge with those of the next row."""
    drawn = draw_bar(share, min(max((width - 40) // 2, _BAR_WIDTHS[0]), _BAR_WIDTHS[1]))
    return drawn.replace("█", "■").replace("░", "·")


def fits(blocks: Iterable[Block], width: int, height: int, *, tight: bool = False) -> bool:
    return len(lay_out(blocks, width, tight=tight)) <= height


def with_extras(
    blocks: Sequence[Block], extras: Iterable[Sequence[Block]], width: int, height: int
) -> list[Block]:
    """The page, and below it each extra that there is room for."""
    page = list(blocks)
    for extra in extras if fits(page, width, height - 5) else ():
        if fits([*page, *extra], width, height):
            page += extra
    return page
