"""Answering by criterion: one question at a time, for all the labels."""

from rich.text import Text
from textual import events

from labeltui.model.lineup import MAX_ARMS
from labeltui.model.verdict import Answer
from labeltui.study.reviewing import GridCell
from labeltui.text.catalogue import t
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screens.review.grid import LabelColumns, LabelRows
from labeltui.tui.screens.review.panel import STEPS, LabelPanel, Room
from labeltui.tui.screens.review.texts import LabelTexts
from labeltui.tui.widgets import paragraph

_NEXT_ANSWER = {
    None: Answer.FINE,
    Answer.FINE: Answer.FAILING,
    Answer.FAILING: Answer.UNSURE,
    Answer.UNSURE: Answer.CLEARED,
}


class ByCriterion(LabelPanel):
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
    _reading = 0
    """The label whose description opens. Marking one leaves it be, so that nothing jumps."""

    def begin(self, room: Room) -> None:
        self._reading = 0
        super().begin(room)

    def prepare(self, texts: LabelTexts, width: int) -> None:
        self._checks = [paragraph(str(c.check), width, lead=" ") for c in self.sitting.criteria]
        self._questions: dict[int, list[Text]] = {}
        above = 1 + max(map(len, self._checks))
        room = Room(*(lines - above for lines in self.room))
        self._grid = LabelColumns.fitting(self, texts, width, room) or LabelRows(
            self, texts, width, room
        )

    def lines(self) -> list[Text]:
        row = self.cursor.row
        if row not in self._questions:
            self._questions[row] = self._question(row)
        return self._questions[row] + self._grid.lines(self._reading)

    def _question(self, row: int) -> list[Text]:
        criteria, check = self.sitting.criteria, self._checks[row]
        values = {"name": criteria[row].name, "k": row + 1, "n": len(criteria)}
        if self.sitting.rubric.weighted:
            title = t("{name} ({k} of {n}): type 0 to 100", **values)
        else:
            title = t("{name} ({k} of {n}): which labels fail?", **values)
        return [
            self.rule(title, self.notes_on(None)),
            *check,
            *[Text()] * (max(map(len, self._checks)) - len(check)),
        ]

    def after(self, cell: GridCell) -> GridCell:
        count = len(self.sitting.columns)
        following = GridCell(*divmod(cell.row * count + cell.column + 1, count))
        return following if following.row < len(self.sitting.criteria) else cell

    def move_to(self, cell: GridCell) -> None:
        if self.sitting.rubric.weighted:
            self._read(cell)
        else:
            super().move_to(cell)

    def _read(self, cell: GridCell) -> None:
        self._reading = max(0, min(cell.column, len(self.sitting.columns) - 1))
        super().move_to(cell)

    def action_fail(self, number: int) -> None:
        self.toggle(GridCell(self.cursor.row, number - 1))

    def action_rest_fine(self) -> None:
        row, column = self.cursor
        if row == len(self.sitting.criteria) - 1 and not self.sitting.unanswered(row):
            self.go_on()
        elif left := self.sitting.pass_the_rest(row):
            self._read(left[0])
        else:
            self.move_to(GridCell(row + 1, column))

    def action_all_fine(self) -> None:
        if left := self.sitting.pass_the_rest():
            self._read(left[0])
        else:
            self.move_to(GridCell(len(self.sitting.criteria) - 1, self.cursor.column))

    def action_unsure(self) -> None:
        row, column = self.cursor
        if self.sitting.rubric.weighted:
            self.answer([self.cursor], Answer.UNSURE, self.after(self.cursor))
        else:
            cells = self.sitting.unanswered(row) or [self.cursor]
            self.answer(cells, Answer.UNSURE, GridCell(row + 1, column))

    def action_cycle(self) -> None:
        mark = self.sitting.mark(self.cursor)
        self.answer([self.cursor], _NEXT_ANSWER[mark.answer if mark else None], self.cursor)

    def action_move(self, way: str) -> None:
        down, right = STEPS[way]
        rows, columns = (down, right) if isinstance(self._grid, LabelColumns) else (right, down)
        self._read(GridCell(self.cursor.row + rows, self.cursor.column + columns))

    def on_click(self, event: events.Click) -> None:
        if "cell" in event.style.meta:
            self.move_to(GridCell(*event.style.meta["cell"]))
            if not self.sitting.rubric.weighted:
                self.app.run_command(self.action_cycle)
