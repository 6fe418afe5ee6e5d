"""Widgets that draw their own lines, which is several times faster than nesting widgets."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise, zip_longest
from typing import TYPE_CHECKING, TypeVar

from rich.segment import Segment
from rich.style import Style, StyleType
from rich.text import Text
from textual import events
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from labeltui.text.safe import one_line
from labeltui.text.wrap import wrap
from labeltui.tui.themes import Palette

if TYPE_CHECKING:
    from labeltui.model.rater import Rater
    from labeltui.study.core import Study
    from labeltui.tui.app import LabelApp

_RULE = " │ "
W = TypeVar("W", bound=Widget)
Draw = Callable[[int], Sequence[Text]]
"""Takes the width and returns the lines."""


def paragraph(
    text: str, width: int, style: StyleType = "", *, lead: Text | str = "", most: int | None = None
) -> list[Text]:
    """Wrap text into lines. `lead` goes before the first, and the others are indented to match."""
    lead = Text(lead) if isinstance(lead, str) else lead
    return [
        Text.assemble(" " * lead.cell_len if number else lead, (line, style))
        for number, line in enumerate(wrap(text, width - lead.cell_len, most))
    ]


def in_columns(
    blocks_of: Callable[[int, int], Sequence[Sequence[Text]]],
    count: int,
    width: int,
    palette: Palette,
) -> list[Text]:
    """Columns side by side, with their blocks level. `blocks_of` takes a column and its width."""
    room, lines = (width - len(_RULE) * (count - 1)) // count, []
    for blocks in zip(*(blocks_of(column, room) for column in range(count)), strict=True):
        for cells in zip_longest(*blocks):
            filled = [cell or Text() for cell in cells]
            for cell in filled:
                cell.pad_right(room - cell.cell_len)
            lines.append(Text.assemble((_RULE, palette.border)).join(filled))
    return lines


def titled(widget: W, title: str) -> W:
    """Set a border title that may hold users' text. Textual would read a str as markup."""
    widget.border_title = Content(one_line(title))
    return widget


@cache
def press_style(pressed: str) -> Style:
    """Make a click on some text act as a key press."""
    return Style.from_meta({"press": pressed})


class InApp(Widget):
    """Gives a widget the app's state. List it last: CSS is inherited from the first base."""

    app: "LabelApp"

    @property
    def palette(self) -> Palette:
        return self.app.palette

    @property
    def study(self) -> "Study":
        return self.app.study

    @property
    def reviewer(self) -> "Rater":
        return self.app.reviewer


class DrawnWidget(InApp):
    """Draws lines of rich `Text`, which is never read as markup, and drops control codes."""

    ALLOW_SELECT = False
    _base: Style | None = None

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, self._theme_changed)

    def on_click(self, event: events.Click) -> None:
        if pressed := event.style.meta.get("press"):
            self.app.simulate_key(pressed)

    def _theme_changed(self, _: object) -> None:
        self._base = None
        self.redraw()

    def redraw(self) -> None:
        """Drop any cached lines and draw again."""
        self.refresh()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._base = None

    def strip(self, line: Text, width: int, under: Style | None = None) -> Strip:
        # Cached, because Textual computes `rich_style` from all the ancestors on every call.
        self._base = self._base or self.rich_style
        base, console = self._base + under, self.app.console
        own = base + console.get_style(line.style or "none")
        # Text.render takes twice as long, and this runs for every line that a key changes.
        text, spans = line.plain, line.spans
        cuts = sorted({0, len(text), *(at for span in spans for at in span[:2] if at < len(text))})
        styles = [own] * (len(cuts) - 1)
        for start, end, style in spans:
            added = style if isinstance(style, Style) else console.get_style(style, default="none")
            for piece in range(bisect_left(cuts, start), min(bisect_left(cuts, end), len(styles))):
                styles[piece] += added
        segments = [
            Segment(one_line(text[start:end]), style)
            for (start, end), style in zip(pairwise(cuts), styles, strict=True)
        ]
        return Strip(segments).adjust_cell_length(width, base)


class Lines(DrawnWidget):
    """A few lines that never scroll, as tall as they need to be."""

    DEFAULT_CSS = "Lines { height: auto; }"

    def __init__(self, draw: Draw = lambda _: (), *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw
        self._drawn: tuple[int, Sequence[Text]] | None = None

    def draw(self, width: int) -> Sequence[Text]:
        return self._draw(width)

    def show(self, draw: Draw) -> None:
        self._draw = draw
        self.redraw()

    def redraw(self) -> None:
        before, self._drawn = self._drawn, None
        if before is None:
            self.refresh(layout=True)
            return
        width, old = before
        new = self._lines(width)
        if len(new) != len(old):
            self.refresh(layout=True)
            return
        for y, (line, was) in enumerate(zip(new, old, strict=True)):
            if line is not was and (line != was or line.style != was.style):
                self.refresh(Region(0, y, width, 1))

    def _lines(self, width: int) -> Sequence[Text]:
        if self._drawn is None or self._drawn[0] != width:
            self._drawn = width, self.draw(width)
        return self._drawn[1]

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return len(self._lines(width))

    def render_line(self, y: int) -> Strip:
        lines = self._lines(self.size.width)
        return self.strip(lines[y] if y < len(lines) else Text(), self.size.width)
