"""What the two ways of answering share: the cursor, the boxes, and typing a score."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from labeltui.model.errors import UserError
from labeltui.model.verdict import Answer
from labeltui.study.reviewing import GridCell, Sitting
from labeltui.text.catalogue import t
from labeltui.text.wrap import clip, pad
from labeltui.tui.screens.review.cards import Plan
from labeltui.tui.screens.review.texts import LabelTexts
from labeltui.tui.widgets import Lines
from labeltui.tui.widgets.verdicts import answer_sign

STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_REVERSE = Style(reverse=True)


class Room(NamedTuple):
    """Numbers of lines for the labels. The evidence gets the rest."""

    easy: int
    """For what is only nice to have."""
    most: int
    limit: int
    """For what an answer cannot do without."""
    marking: int
    """In place of `most` while one label's faults are marked, which takes some arguments."""


@cache
def clickable(row: int | None, column: int) -> Style:
    return Style(meta={"cell": (row, column)})


class LabelPanel(Lines, can_focus=True):
    def __init__(
        self, sitting: Sitting, moved: Callable[[], None], finished: Callable[[], None]
    ) -> None:
        # Callbacks, not messages: they must be finished before a fast typist's next key.
        super().__init__()
        self.sitting, self._moved, self._finished = sitting, moved, finished
        self.cursor = GridCell(0, 0)
        self.typed = ""
        """The digits of a score that is being typed."""
        self.room = Room(0, 0, 0, 0)
        self._texts: LabelTexts | None = None
        self._width = 0

    @property
    def asks_about_siblings(self) -> bool:
        return self.sitting.criteria[self.cursor.row].siblings

    @property
    def height(self) -> int:
        return len(self._lines(self._width))

    def begin(self, room: Room) -> None:
        """Show the sitting's subject, at the first criterion that is still open."""
        self.cursor = GridCell(next(iter(self.sitting.unanswered()), GridCell(0, 0)).row, 0)
        self.typed = ""
        self.lay_out(room)

    def lay_out(self, room: Room) -> None:
        """Lay out a new subject or size at once, since the next key acts on what is shown."""
        self.room, self._texts, self._width = room, None, self.app.size.width
        self.redraw()
        self._moved()

    def draw(self, _: int) -> list[Text]:
        if not self._width or not self.display:
            return []
        if self._texts is None or self._texts.palette is not self.palette:
            self._texts = LabelTexts(self.sitting, self.palette)
            self.prepare(self._texts, self._width)
        return self.lines()

    def prepare(self, texts: LabelTexts, width: int) -> None:
        """Work out what stays the same from one key to the next."""
        raise NotImplementedError

    def lines(self) -> list[Text]:
        raise NotImplementedError

    def notes_on(self, plan: Plan | None) -> list[str]:
        """What to say of the labels as they are laid out."""
        notes = [t("Underlined: what differs")] if self._texts and self._texts.has_marks else []
        if plan and plan.is_cut:
            notes.append(t("{press[review.descriptions]} in full"))
        return notes

    def rule(self, title: str, notes: Sequence[str]) -> Text:
        """A line like the top of a pane, with as many of the notes as fit."""
        palette, title = self.palette, clip(f" {title} ", self._width - 4)
        rest, said = self._width - 4 - cell_len(title), ""
        for note in notes:
            if cell_len(longer := f"{said}{'·' if said else ''} {note} ") < rest:
                said = longer
        return Text.assemble(
            ("┌─", palette.border),
            (title, palette.heading),
            ("─" * (rest - cell_len(said)), palette.border),
            (said, palette.muted),
            ("─┐", palette.border),
        )

    def box(self, answer: Answer | None, *, at_cursor: bool, score: int | None = None) -> Text:
        palette = self.palette
        sign, style = (" ", palette.muted) if answer is None else answer_sign(answer, palette)
        if self.sitting.rubric.weighted:
            sign = pad(sign if score is None else str(score), 3, right=True)
            sign = pad(self.typed + "_", 3) if at_cursor and self.typed else sign
        box = Text.assemble(("[", palette.muted), (sign, style), ("]", palette.muted))
        if at_cursor:
            box.stylize(_REVERSE)
        return box

    def move_to(self, cell: GridCell) -> None:
        row = max(0, min(cell.row, len(self.sitting.criteria) - 1))
        column = max(0, min(cell.column, len(self.sitting.columns) - 1))
        self.cursor, self.typed = GridCell(row, column), ""
        self.redraw()
        self._moved()

    def show_undone(self, cell: GridCell) -> None:
        self.move_to(cell)

    def answer(self, cells: list[GridCell], answer: Answer, then: GridCell, **how: Any) -> None:
        self.sitting.answer(cells, answer, **how)
        self.move_to(then)

    def toggle(self, cell: GridCell, answer: Answer = Answer.FAILING) -> None:
        mark = self.sitting.mark(cell)
        self.answer([cell], Answer.CLEARED if mark and mark.answer is answer else answer, cell)

    def after(self, cell: GridCell) -> GridCell:
        """The cell whose score is typed next. After the last one, the same."""
        raise NotImplementedError

    def go_on(self) -> None:
        """Go to the first unanswered cell, or else to the next cluster."""
        if left := self.sitting.unanswered():
            self.move_to(left[0])
        else:
            self._finished()

    def check_action(self, action: str, values: tuple[object, ...]) -> bool:
        if action == "fail" and int(str(values[0])) > len(self.sitting.columns):
            return False
        if action in ("fail", "fault", "rest_fine", "all_fine", "cycle"):
            return not self.sitting.rubric.weighted
        return action not in ("digit", "erase", "save_score") or self.sitting.rubric.weighted

    def action_digit(self, digit: int) -> None:
        score = int(f"{self.typed}{digit}")
        self.typed = str(score) if score <= 100 else ""
        self.redraw()
        if score > 100:
            # A dialog, since the Enter that follows must not save what is left of the number.
            raise UserError(t("A score is a number from 0 to 100."))

    def action_erase(self) -> None:
        self.typed = self.typed[:-1]
        self.redraw()

    def action_save_score(self) -> None:
        cell = self.cursor
        if self.typed:
            score = int(self.typed)
            self.answer([cell], Answer.of_score(score), self.after(cell), score=score)
        elif self.after(cell) == cell:
            self.go_on()
        else:
            self.move_to(self.after(cell))
