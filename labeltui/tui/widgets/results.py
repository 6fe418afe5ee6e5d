"""A scrolling page of results, with a cursor on the table cells that have links."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from rich.style import Style
from rich.text import Text
from textual import events
from textual.message import Message

from labeltui.text.page import SIGNS, Block, Line, TableCell, Tone, lay_out, links_of
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.themes import Palette
from labeltui.tui.widgets.rows import Page

_INTERVAL = r"[├●]─*●?─*[┤●]|●|[█■]+"
_WARNING_SIGN = r"(?<=  )!(?= \S)"
_CHOSEN_CELL = re.compile(r"\[[^\[\]]*\](?=[^\[]*$)")
_TOLERATED_EXTRA_LINES = 4


def tone_style(tone: Tone, palette: Palette) -> Style:
    return {
        Tone.HEADING: palette.heading,
        Tone.HEADLINE: palette.strong,
        Tone.MUTED: palette.muted,
        Tone.GOOD: palette.fine,
        Tone.WARNING: palette.unsure,
        Tone.BAD: palette.failing,
    }.get(tone, Style())


def block_lines(
    blocks: Iterable[Block], width: int, palette: Palette, *, tight: bool = False
) -> list[Text]:
    lines = lay_out(blocks, width, tight=tight)
    return [Text(line.text, tone_style(line.tone, palette)) for line in lines]


class Results(Page):
    BINDINGS = keys(
        "results",
        footer("enter", "open", "Details"),
        key("left,h", "side(-1)", "Left, right"),
        key("right,l", "side(1)", "Left, right"),
    )

    @dataclass
    class Opened(Message):
        link: object

    _blocks: Sequence[Block] = ()
    _links: Mapping[TableCell, object] = {}
    _cell: TableCell | None = None
    _laid_out: Sequence[Line] = ()

    @property
    def cell(self) -> TableCell | None:
        return self._cell

    def present(
        self, blocks: Iterable[Block], *, keep_place: bool = False, at: TableCell | None = None
    ) -> None:
        self._blocks = list(blocks)
        self._links = links_of(self._blocks)
        wanted = self._cell if keep_place else at
        self._cell = wanted if wanted in self._links else min(self._links, default=None)
        self.write(self._draw_page, keep_place=keep_place)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: object) -> bool:
        if action in ("open", "side"):
            return self._cell is not None
        return super().check_action(action, parameters)

    def action_open(self) -> None:
        if self._cell:
            self.post_message(self.Opened(self._links[self._cell]))

    def action_side(self, by: int) -> None:
        if self._cell:
            self._move((self._cell[0], self._cell[1] + by))

    def action_step(self, by: int) -> None:
        """Move the cursor to the next link if that is in view; otherwise scroll towards it."""
        row, column = self._cell or (-1, 0)
        beyond = (cell for cell in self._links if (cell[0] - row) * by > 0)
        nearest = min(beyond, key=lambda c: (abs(c[0] - row), abs(c[1] - column)), default=None)
        in_view = self._rows_in_view()
        if nearest and nearest[0] not in in_view:
            self.scroll_lines(by)
            in_view = self._rows_in_view()
        elif nearest is None:
            self.scroll_lines(by)
        if nearest and nearest[0] in in_view:
            self._move(nearest)

    def on_click(self, event: events.Click) -> None:
        offset, rows = event.get_content_offset(self), self._rows_in_view()
        if self._cell and offset and offset.y < len(rows) and (row := rows[offset.y]) is not None:
            if row == self._cell[0]:
                self.action_open()
            own = (cell for cell in self._links if cell[0] == row)
            if not self._move((row, self._cell[1])):
                self._move(min(own, default=self._cell))

    def _rows_in_view(self) -> list[int | None]:
        spots = self._visible()
        return [self._laid_out[line].row for _, line in spots if line < len(self._laid_out)]

    def _move(self, cell: TableCell) -> bool:
        if cell in self._links:
            self._cell = cell
            self.redraw()
        return cell in self._links

    def _draw_page(self, width: int) -> list[Text]:
        lines = lay_out(self._blocks, width, cursor=self._cell)
        if len(lines) > self.size.height:
            tight = lay_out(self._blocks, width, tight=True, cursor=self._cell)
            # Drop the blank lines only if the page then fits, or nearly.
            lines = tight if len(tight) <= self.size.height + _TOLERATED_EXTRA_LINES else lines
        self._laid_out = lines
        return list(map(self._styled, lines))

    def _styled(self, line: Line) -> Text:
        palette = self.palette
        text = Text(line.text, tone_style(line.tone, palette))
        if line.tone is Tone.PLAIN:
            text.highlight_regex(_INTERVAL, palette.accent)
            text.highlight_regex("░+|··+|(?<=■)·", palette.border)
            text.highlight_regex(_WARNING_SIGN, palette.unsure)
            for tone in (Tone.GOOD, Tone.BAD):
                text.highlight_regex(SIGNS[tone].strip(), tone_style(tone, palette))
        if self._cell and line.row == self._cell[0]:
            text.stylize(palette.cursor)
            if self._cell[1]:
                text.highlight_regex(_CHOSEN_CELL, palette.heading)
        return text
