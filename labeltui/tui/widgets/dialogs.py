"""Dialogs. Open one with `app.ask(dialog, then)`; `then` is not called when it is cancelled."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Generic, TypeVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.containers import Vertical
from textual.geometry import Size
from textual.screen import ModalScreen
from textual.widget import Widget

from labeltui.text.catalogue import t
from labeltui.text.safe import one_line
from labeltui.text.search import folded
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.widgets.bars import KeyBar
from labeltui.tui.widgets.drawn import Draw, InApp, Lines, paragraph, titled
from labeltui.tui.widgets.rows import Page, Rows

if TYPE_CHECKING:
    from labeltui.tui.app import LabelApp

T = TypeVar("T")
ResultT = TypeVar("ResultT")
_Options = Sequence[tuple[str, T]]

_FRAME_LINES = 5


class Dialog(ModalScreen[T | None], InApp):
    """A titled box with its keys below. The class `large` makes it fill the screen."""

    BINDINGS = keys("dialog", footer("escape", "cancel", "Close"))

    def __init__(self, title: str, text: str = "", *body: Widget, classes: str = "") -> None:
        super().__init__(classes=classes)
        self._title, self._text, self._body = title, text, body
        self._leave: Callable[[], object] | None = None

    def compose(self) -> ComposeResult:
        with titled(Vertical(id="box"), self._title):
            if self._text:
                yield Lines(lambda width: paragraph(self._text, width), id="text")
            yield from self._body
            yield KeyBar()

    def has_changes(self) -> bool:
        return False

    def action_cancel(self) -> None:
        if self.has_changes():
            self.app.confirm(t("Throw away your changes?"), "", self.dismiss)
        else:
            self.dismiss()

    def dismiss(self, result: T | None = None) -> AwaitComplete:
        """Wait until this dialog is on top: Textual would close a newer one that covers it."""
        if self.app.screen is self:
            return super().dismiss(result)
        self._leave = partial(self.dismiss, result)
        return AwaitComplete()

    def on_screen_resume(self) -> None:
        if self._leave:
            self._leave()


class Notice(Dialog[bool]):
    BINDINGS = keys("notice", footer("enter", "cancel", "Close"))


class Confirm(Dialog[bool]):
    BINDINGS = keys(
        "confirm",
        footer("y", "agree", "Yes"),
        footer("n,escape", "cancel", "No"),
    )

    def action_agree(self) -> None:
        self.dismiss(True)


class Ask(Dialog[str]):
    """Asks for one line of text."""

    BINDINGS = keys("ask", footer("enter", "submit", "OK", first=True))

    def __init__(self, title: str, text: str = "", *, value: str = "") -> None:
        from textual.widgets import Input  # No first frame needs it.

        self._input = Input(one_line(value), compact=True)
        super().__init__(title, text, self._input)

    def action_submit(self) -> None:
        self.dismiss(self._input.value.strip())


class Reader(Dialog[T]):
    """A page to scroll through."""

    def __init__(self, title: str, draw: Draw) -> None:
        page = Page()
        page.write(draw)
        super().__init__(title, "", page, classes="large")


class Descriptions(Reader[None]):
    """Labels in full. The key that opens it closes it."""

    BINDINGS = keys(
        "descriptions", key("d", "cancel", "Close"), footer("question_mark", "help", "Help")
    )

    def __init__(self, draw: Draw) -> None:
        super().__init__(t("Descriptions in full"), draw)

    def action_help(self) -> None:
        self.dismiss()
        self.app.action_help()


class _Choices(Rows):
    """A list as tall as its rows, up to the room that the dialog's text leaves."""

    DEFAULT_CSS = "_Choices { height: auto; }"

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        room = viewport.height - _FRAME_LINES - len(paragraph(self._text, width))
        rows = (self._draw(row, width - 1) for row in range(min(self.count, room)))
        return max(min(sum(map(len, rows)), room), 1)


class _Picker(Dialog[ResultT], Generic[T, ResultT]):
    """Lists (words, value) pairs. `/` filters them by their words."""

    BINDINGS = keys("pick", key("slash", "search", "Search"))

    def __init__(self, title: str, options: _Options[T], text: str) -> None:
        self._words = [words for words, _ in options]
        self._values = [value for _, value in options]
        self._matches: Sequence[int] = range(len(options))
        self._list = _Choices(text)
        super().__init__(title, text, self._list)
        self._show()

    def _show(self) -> None:
        self._list.show(len(self._matches), self._draw, empty=t("Nothing matches."))

    def _draw(self, row: int, width: int) -> list[Text]:
        index = self._matches[row]
        return paragraph(self._words[index], width, lead=self.lead(index), most=3)

    def lead(self, index: int) -> str:
        return " "

    def action_search(self) -> None:
        def narrow(query: str) -> None:
            self._matches = [i for i, w in enumerate(self._words) if folded(query) in folded(w)]
            self._show()

        self.app.ask(Ask(t("Search")), narrow)


class Choose(_Picker[T, T]):
    """Asks for one of the options. Choosing a value of None is the same as cancelling."""

    BINDINGS = keys("choose", footer("enter", "choose", "Choose", first=True))

    def __init__(
        self, title: str, options: _Options[T], text: str = "", *, current: object = None
    ) -> None:
        super().__init__(title, options, text)
        self._current = self._values.index(current) if current in self._values else None

    def on_mount(self) -> None:
        self._list.move_to(self._current or 0)

    def lead(self, index: int) -> str:
        return " " if self._current is None else "● " if index == self._current else "  "

    @on(Rows.Selected)
    def action_choose(self) -> None:
        if self._matches:
            self.dismiss(self._values[self._matches[self._list.index]])


class ChooseMany(_Picker[T, list[T]]):
    BINDINGS = keys(
        "choose",
        footer("space", "tick", "Tick"),
        footer("a", "tick_all", "All or none"),
        footer("enter", "done", "Done", first=True),
    )

    def __init__(
        self, title: str, options: _Options[T], text: str = "", *, ticked: Collection[T] = ()
    ) -> None:
        super().__init__(title, options, text)
        self._ticked = {i for i, value in enumerate(self._values) if value in ticked}

    def lead(self, index: int) -> str:
        return "[✓] " if index in self._ticked else "[ ] "

    @on(Rows.Selected)
    def action_tick(self) -> None:
        if self._matches:
            self._ticked ^= {self._matches[self._list.index]}
            self._list.redraw()

    def action_tick_all(self) -> None:
        self._ticked = set() if self._ticked >= set(self._matches) else set(self._matches)
        self._list.redraw()

    def action_done(self) -> None:
        self.dismiss([self._values[index] for index in sorted(self._ticked)])


def level_name(level: int | None) -> str:
    return t("Level {level}", level=level) if level else t("All levels")


def ask_level(
    app: "LabelApp", levels: Iterable[int], now: int | None, then: Callable[[int | None], object]
) -> None:
    """Ask for one level. `then` gets None for all levels."""
    options = [(level_name(level), level) for level in (0, *levels)]
    app.ask(Choose(t("Level"), options, current=now or 0), lambda level: then(level or None))
