"""Support for terminals that are small, or that draw symbols at the wrong width."""

from rich.segment import Segment
from textual import events, on
from textual.app import ComposeResult
from textual.color import Color
from textual.filter import LineFilter
from textual.geometry import Size
from textual.screen import ModalScreen

from labeltui.text.catalogue import later, t
from labeltui.text.glyphs import to_ascii
from labeltui.tui.keymap import key, keys
from labeltui.tui.widgets.drawn import Lines, paragraph

SMALLEST = Size(72, 20)


def fits(size: Size) -> bool:
    return size.width >= SMALLEST.width and size.height >= SMALLEST.height


class AsciiFilter(LineFilter):
    """Replace symbols with ASCII in every output line, so that no widget has to."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(text), style, control) for text, style, control in segments]


class TooSmall(ModalScreen[None]):
    BINDINGS = keys("small", key("q", "app.quit", later("Quit")))

    def compose(self) -> ComposeResult:
        note = t(
            "Please make this window at least {width} columns by {height} lines."
            " Your work is saved.",
            width=SMALLEST.width,
            height=SMALLEST.height,
        )
        yield Lines(lambda width: paragraph(note, width))

    @on(events.Resize)
    @on(events.ScreenResume)
    def _close_if_it_fits(self) -> None:
        if fits(self.app.size) and self.app.screen is self:
            self.dismiss()
