"""The keys and clicks that answer in the grid."""

from collections.abc import Callable
from typing import Any

from textual import events

from labeltui.model.errors import UserError
from labeltui.model.lineup import MAX_ARMS
from labeltui.model.verdict import Answer
from labeltui.study.reviewing import GridCell, Sitting
from labeltui.text.catalogue import t
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screens.review.grid import LabelGrid

_STEPS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_NEXT_ANSWER = {
    None: Answer.FINE,
    Answer.FINE: Answer.FAILING,
    Answer.FAILING: Answer.UNSURE,
    Answer.UNSURE: Answer.CLEARED,
}


class AnsweringGrid(LabelGrid, can_focus=True):
    BINDINGS = keys(
        "review",
        *(footer(str(n), f"fail({n})", "Fails") for n in range(1, MAX_ARMS + 1)),
        *(footer(str(n), f"digit({n})", "Score") for n in range(10)),
        footer("enter", "rest_fine", "Rest fine"),
        footer("enter", "save_score", "Save score"),
        key("backspace", "erase", "Erase a digit"),
        footer("minus", "unsure", "Unsure"),
        footer("A", "all_fine", "All fine"),
        key("space", "cycle", "Change one cell"),
        key("up,k", "move('up')", "Move"),
        key("down,j", "move('down')", "Move"),
        key("left,h", "move('left')", "Move"),
        key("right,l", "move('right')", "Move"),
    )

    def __init__(
        self, sitting: Sitting, moved: Callable[[], None], finished: Callable[[], None]
    ) -> None:
        # Callbacks, not messages: they must be finished before a fast typist's next key.
        super().__init__(sitting)
        self._moved, self._finished = moved, finished

    def check_action(self, action: str, _: object) -> bool:
        if action in ("fail", "rest_fine", "all_fine", "cycle"):
            return not self.sitting.rubric.weighted
        return action not in ("digit", "erase", "save_score") or self.sitting.rubric.weighted

    def begin(self, room: int) -> None:
        """Show the sitting's subject, at the first criterion that is still open."""
        self.cursor = GridCell(next(iter(self.sitting.unanswered()), GridCell(0, 0)).row, 0)
        self.typed = ""
        self.lay_out(room)
        self._moved()

    def move_to(self, cell: GridCell) -> None:
        row = max(0, min(cell.row, len(self.sitting.criteria) - 1))
        column = max(0, min(cell.column, len(self.sitting.columns) - 1))
        self.cursor, self.typed = GridCell(row, column), ""
        self.redraw()
        self._moved()

    def _answer(self, cells: list[GridCell], answer: Answer, then: GridCell, **how: Any) -> None:
        self.sitting.answer(cells, answer, **how)
        self.move_to(then)

    def _go_on(self) -> None:
        """Go to the first unanswered cell, or else to the next cluster."""
        if left := self.sitting.unanswered():
            self.move_to(left[0])
        else:
            self._finished()

    def _after(self, cell: GridCell) -> GridCell:
        count = len(self.sitting.columns)
        following = GridCell(*divmod(cell.row * count + cell.column + 1, count))
        return following if following.row < len(self.sitting.criteria) else cell

    def action_fail(self, number: int) -> None:
        if number <= len(self.sitting.columns):
            mark = self.sitting.mark(cell := GridCell(self.cursor.row, number - 1))
            failing = mark is not None and mark.answer is Answer.FAILING
            self._answer([cell], Answer.CLEARED if failing else Answer.FAILING, cell)

    def action_rest_fine(self) -> None:
        row, column = self.cursor
        if row < len(self.sitting.criteria) - 1 or self.sitting.unanswered(row):
            self._answer(self.sitting.unanswered(row), Answer.FINE, GridCell(row + 1, column))
        else:
            self._go_on()

    def action_unsure(self) -> None:
        row, column = self.cursor
        if self.sitting.rubric.weighted:
            self._answer([self.cursor], Answer.UNSURE, self._after(self.cursor))
        else:
            cells = self.sitting.unanswered(row) or [self.cursor]
            self._answer(cells, Answer.UNSURE, GridCell(row + 1, column))

    def action_all_fine(self) -> None:
        last = GridCell(len(self.sitting.criteria) - 1, self.cursor.column)
        self._answer(self.sitting.unanswered(), Answer.FINE, last, bulk=True)

    def action_cycle(self) -> None:
        mark = self.sitting.mark(self.cursor)
        self._answer([self.cursor], _NEXT_ANSWER[mark.answer if mark else None], self.cursor)

    def on_click(self, event: events.Click) -> None:
        if "cell" in event.style.meta:
            self.move_to(GridCell(*event.style.meta["cell"]))
            if not self.sitting.rubric.weighted:
                self.app.run_command(self.action_cycle)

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
            self._answer([cell], Answer.of_score(score), self._after(cell), score=score)
        elif self._after(cell) == cell:
            self._go_on()
        else:
            self.move_to(self._after(cell))

    def action_move(self, way: str) -> None:
        down, right = _STEPS[way]
        rows, columns = (down, right) if self.labels_are_columns else (right, down)
        self.move_to(GridCell(self.cursor.row + rows, self.cursor.column + columns))
