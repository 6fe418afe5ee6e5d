"""A dialog of settings, each changed with Enter."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from rich.cells import cell_len
from rich.text import Text
from textual import events, on

from labeltui.text.page import Note, Tone, lay_out
from labeltui.text.wrap import clip, pad
from labeltui.tui.jobs import Command, do_nothing
from labeltui.tui.keymap import footer, keys
from labeltui.tui.widgets.dialogs import Dialog
from labeltui.tui.widgets.drawn import Lines
from labeltui.tui.widgets.results import block_lines
from labeltui.tui.widgets.rows import Rows

T = TypeVar("T")
U = TypeVar("U")


class Field(NamedTuple):
    """A row of a form. One without a value is a button."""

    title: str
    value: str | None
    act: Command
    about: str = ""


class Form(Dialog[T]):
    """Shows notes, the fields, and an explanation of the field under the cursor."""

    DEFAULT_CSS = "Form #about { height: 2; margin-top: 1; } Form #notes { padding-bottom: 1; }"
    BINDINGS = keys("form", footer("enter", "act", "Choose", first=True))

    def __init__(self, title: str) -> None:
        self._fields: Sequence[Field] = ()
        self._notes = Lines(lambda width: self._note_lines(self.notes(), width), id="notes")
        self._about = Lines(self._draw_about, id="about")
        self.rows = Rows()
        super().__init__(title, "", self._notes, self.rows, self._about)

    def fields(self) -> Iterable[Field]:
        raise NotImplementedError

    def notes(self) -> Sequence[Note]:
        return ()

    def _note_lines(self, notes: Iterable[Note], width: int) -> list[Text]:
        return block_lines(notes, width, self.palette, tight=True)

    @on(events.Mount)
    @on(events.Resize)
    def update(self) -> None:
        self._fields = list(self.fields())
        self._notes.display = bool(self.notes())
        self._about.display = any(field.about for field in self._fields)
        taken = 8 + len(lay_out(self.notes(), 68, tight=True))
        self.rows.styles.height = max(min(len(self._fields), self.app.size.height - taken), 3)
        self.rows.show(len(self._fields), self._draw_field, keep_place=True)
        self._notes.redraw()
        self._about.redraw()

    def _draw_field(self, row: int, width: int) -> Text:
        field, palette = self._fields[row], self.palette
        if field.value is None:
            return Text(f" ▸ {field.title}", palette.heading)
        indent = max(cell_len(each.title) for each in self._fields if each.value is not None) + 2
        title = (f" {pad(field.title, indent)}", palette.muted)
        return Text.assemble(title, clip(field.value, width - indent - 1))

    def _draw_about(self, width: int) -> list[Text]:
        about = self._fields[self.rows.index].about if self._fields else ""
        return self._note_lines([Note(about, Tone.MUTED, 2)], width)

    def on_rows_highlighted(self) -> None:
        self._about.redraw()

    def on_rows_selected(self) -> None:
        self.app.run_command(self.action_act)

    def action_act(self) -> None:
        self._fields[self.rows.index].act()

    def ask(
        self, dialog: Dialog[U], then: Callable[[U], object], cancelled: Command = do_nothing
    ) -> None:
        def apply(answer: U) -> None:
            then(answer)
            self.update()

        self.app.ask(dialog, apply, cancelled)
