"""Scrolling lists and pages that draw only what is on screen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import events, on
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from labeltui.tui.keymap import key, keys
from labeltui.tui.widgets.drawn import Draw, DrawnWidget, paragraph

DrawRow = Callable[[int, int], Text | Sequence[Text]]
"""Takes a row's index and the width, and returns the row's line or lines."""

_Spot = tuple[int, int]
"""A row's index, and the index of a line within that row."""

_WHEEL_LINES = 3
_CACHED_ROWS = 500


class Rows(DrawnWidget, can_focus=True):
    """Any number of rows of any height. Without a cursor, the arrow keys scroll."""

    has_cursor = True
    DEFAULT_CSS = "Rows { height: 1fr; }"
    BINDINGS = keys(
        "list",
        key("up,k", "step(-1)", "Up, down"),
        key("down,j", "step(1)", "Up, down"),
        key("pageup", "page(-1)", "Page up, down"),
        key("pagedown", "page(1)", "Page up, down"),
        key("home", "first", "First, last"),
        key("end", "last", "First, last"),
        key("enter", "select", "Open"),
    )

    @dataclass
    class _AboutRow(Message):
        rows: "Rows"
        index: int

    class Highlighted(_AboutRow):
        """The cursor was moved to a row."""

    class Selected(_AboutRow):
        """The user pressed Enter, or clicked the row under the cursor."""

    def __init__(self, *, id: str | None = None, classes: str = "", focusable: bool = True) -> None:
        super().__init__(id=id, classes=classes)
        self.count = 0
        self.index = 0
        self.can_focus = focusable
        self._draw: DrawRow = lambda _index, _width: ()
        self._header: Callable[[int], Text] | None = None
        self._empty = ""
        self._top: _Spot = (0, 0)
        self._rows: dict[int, Sequence[Text]] = {}
        self._spots: list[_Spot] | None = None
        self._fitted = Size()
        self._strips: list[Strip] | None = None

    def show(
        self,
        count: int,
        draw: DrawRow,
        *,
        header: Callable[[int], Text] | None = None,
        empty: str = "",
        keep_place: bool = False,
    ) -> None:
        """`header` stays above the rows. `empty` says what to do when there are none."""
        self.count, self._draw, self._header, self._empty = count, draw, header, empty
        last = max(count - 1, 0)
        self.index = min(self.index, last) if keep_place else 0
        self._top = self._top if keep_place and self._top[0] <= last else (0, 0)
        self.redraw()

    def redraw(self) -> None:
        self._rows.clear()
        self._repaint()

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual paints a new size before it sends Resize. Adjusting now avoids a second paint.
        self._fit_to_size()
        return super().render_lines(crop)

    @on(events.Resize)
    def _fit_to_size(self) -> None:
        before, self._fitted = self._fitted, self.size
        if before.width != self._fitted.width:
            self._rows.clear()
        if before != self._fitted:
            self._start_at(self._top)
            self._reveal_cursor()

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self._repaint()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips = None

    @property
    def on_screen(self) -> range:
        """The rows that are fully or partly visible."""
        spots = self._visible()
        return range(spots[0][0], spots[-1][0] + 1) if spots else range(0)

    def move_to(self, index: int) -> None:
        index = max(0, min(index, self.count - 1))
        moved, self.index = index != self.index, index
        self._reveal_cursor()
        if moved:
            self.post_message(self.Highlighted(self, index))

    def scroll_lines(self, lines: int) -> None:
        if self.count:
            self._start_at(self._walk(self._top, lines))

    def check_action(self, action: str, _: object) -> bool:
        return action != "select" or self.has_cursor

    def action_step(self, by: int) -> None:
        if self.has_cursor:
            self.move_to(self.index + by)
        else:
            self.scroll_lines(by)

    def action_page(self, by: int) -> None:
        if self.has_cursor:
            self.move_to(self.index + by * max(len(self.on_screen) - 1, 1))
        else:
            self.scroll_lines(by * max(self._height - 1, 1))

    def action_first(self) -> None:
        self.move_to(0)
        self._start_at((0, 0))

    def action_last(self) -> None:
        self.move_to(self.count - 1)
        self._start_at((self.count, 0))

    def action_select(self) -> None:
        if self.count:
            self.post_message(self.Selected(self, self.index))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        y = offset.y - bool(self._header) if offset else -1
        if self.has_cursor and 0 <= y < len(self._visible()):
            clicked = self._visible()[y][0]
            if clicked == self.index:
                self.action_select()
            self.move_to(clicked)

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(_WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-_WHEEL_LINES)

    def render_line(self, y: int) -> Strip:
        if self._strips is None:
            self._strips = list(self._paint())
        return self._strips[min(y, len(self._strips) - 1)]

    def _paint(self) -> Iterator[Strip]:
        """Yield the visible lines, then one blank line that is reused for the space below."""
        width, palette = self._width, self.palette
        if self.count:
            if self._header:
                yield self.strip(self._header(width), width + 1, palette.muted)
            unfocused = self.can_focus and not self.has_focus
            cursor = palette.resting_cursor if unfocused else palette.cursor
            edges = [self.strip(Text(edge, palette.border), 1) for edge in " ┃"]
            thumb = self._thumb()
            for y, (row, line) in enumerate(self._visible()):
                under = cursor if self.has_cursor and row == self.index else None
                yield self.strip(self._lines(row)[line], width, under) + edges[y in thumb]
        else:
            for note in paragraph(self._empty, width, palette.muted):
                yield self.strip(note, width + 1)
        yield self.strip(Text(), width + 1)

    @property
    def _width(self) -> int:
        return max(self.size.width - 1, 8)

    @property
    def _height(self) -> int:
        return self.size.height - bool(self._header)

    def _lines(self, row: int) -> Sequence[Text]:
        if row not in self._rows:
            if len(self._rows) > _CACHED_ROWS:
                self._rows.clear()
            drawn = self._draw(row, self._width)
            self._rows[row] = [drawn] if isinstance(drawn, Text) else drawn or [Text()]
        return self._rows[row]

    def _visible(self) -> list[_Spot]:
        if self._spots is None:
            spots: list[_Spot] = []
            (row, first), height = self._top, self._height
            while row < self.count and len(spots) < height:
                stop = min(len(self._lines(row)), first + height - len(spots))
                spots += [(row, line) for line in range(first, stop)]
                row, first = row + 1, 0
            self._spots = spots
        return self._spots

    def _thumb(self) -> range:
        """The lines on which the scrollbar's handle is drawn."""
        if not (spots := self._visible()):
            return range(0)
        (row, line), (end_row, end_line) = spots[0], spots[-1]
        start = (row + line / len(self._lines(row))) / self.count
        end = (end_row + (end_line + 1) / len(self._lines(end_row))) / self.count
        if start == 0 and end == 1:
            return range(0)
        first = int(start * len(spots))
        return range(first, max(int(end * len(spots)), first + 1))

    def _walk(self, spot: _Spot, lines: int) -> _Spot:
        row, line = spot[0], spot[1] + lines
        while line < 0 and row > 0:
            row -= 1
            line += len(self._lines(row))
        while row < self.count - 1 and line >= len(self._lines(row)):
            line -= len(self._lines(row))
            row += 1
        return row, max(0, min(line, len(self._lines(row)) - 1))

    def _top_that_ends_with(self, row: int) -> _Spot:
        return self._walk((row, len(self._lines(row)) - 1), 1 - self._height)

    def _start_at(self, top: _Spot) -> None:
        self._top = top
        self._spots = None
        if self.count and top != (0, 0) and len(self._visible()) < self._height:
            self._top = self._top_that_ends_with(self.count - 1)
        self._repaint()

    def _reveal_cursor(self) -> None:
        if self.has_cursor and self.count and self._height > 0:
            lowest = max(self._top, self._top_that_ends_with(self.index))
            self._start_at(min(lowest, (self.index, 0)))

    def _repaint(self) -> None:
        self._spots = self._strips = None
        self.refresh()
        if self.is_mounted and self._height > 0:
            self.view_changed()

    def view_changed(self) -> None:
        """Called when the visible rows may have changed. Subclasses override it."""


class Page(Rows):
    """Scrolling text."""

    has_cursor = False

    def write(self, draw: Draw, *, keep_place: bool = False) -> None:
        self.show(1, lambda _, width: draw(width), keep_place=keep_place)
        self._start_at(self._top)


class FittedPage(Page):
    """With `height: auto`, it is as tall as its text."""

    def write(self, draw: Draw, *, keep_place: bool = False) -> None:
        super().write(draw, keep_place=keep_place)
        if (height := self.styles.height) and height.is_auto:
            size = self.size
            if not size.width or self.get_content_height(size, size, size.width) != size.height:
                self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        lines = self._draw(0, width - 1)
        return 1 if isinstance(lines, Text) else len(lines)
