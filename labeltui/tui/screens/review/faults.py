"""The list of faults that a label can be marked with."""

from rich.cells import cell_len
from rich.text import Text

from labeltui.model.verdict import Answer
from labeltui.study.reviewing import GridCell
from labeltui.text.catalogue import listed, t
from labeltui.text.wrap import pad
from labeltui.tui.keymap import first_key, key_name
from labeltui.tui.screens.review.panel import LabelPanel, clickable
from labeltui.tui.widgets import paragraph

# They take over these keys while a label is picked. Left out: moving, undo, quitting and the like.
FAULT_KEYS = "abcdefgimorstvyzDEFG"
_WIDEST_NAME = 28
_MOST_WORDING = 3


class FaultList:
    """In columns, with the wording of the one under the cursor. It scrolls past `most` lines."""

    def __init__(self, panel: LabelPanel, width: int, most: int) -> None:
        self._panel, self._width = panel, width
        sitting, palette = panel.sitting, panel.palette
        self._weighted = weighted = sitting.rubric.weighted
        self._names = [str(c.name) if weighted else c.fault_name for c in sitting.criteria]
        self._keys = [
            key_name(first_key(panel.app.settings.keys, f"review.fault_{row + 1}"))
            if row < len(FAULT_KEYS) and not weighted
            else ""
            for row in range(len(self._names))
        ]
        self._key_width = max(map(cell_len, self._keys))
        self._name_width = min(max(map(cell_len, self._names)), _WIDEST_NAME) + 2
        step = self._key_width + self._name_width + (7 if weighted else 5)
        rows = -(-len(self._names) // max((width + 1) // step, 1))
        self._across = -(-len(self._names) // rows)
        checks = [
            str(c.check) if weighted else t("Mark it if not: {check}", check=c.check)
            for c in sitting.criteria
        ]
        self._wordings = [
            paragraph(check, width - 1, palette.muted, lead=" ", most=_MOST_WORDING)
            for check in checks
        ]
        self._wording_height = max(map(len, self._wordings))
        self._all_rows = rows
        self._rows = max(min(rows, most - 1 - self._wording_height), 1)
        self.height = 1 + self._rows + self._wording_height
        self._rules: dict[int, Text] = {}
        self._drawn: dict[int, tuple[object, Text]] = {}

    def preview(self) -> list[Text]:
        """What to look for, before any label is picked."""
        words = t("Look for: {faults}", faults=listed(self._names))
        return [Text(), *paragraph(words, self._width - 1, self._panel.palette.muted, lead=" ")]

    def lines(self) -> list[Text]:
        row, column = self._panel.cursor
        if column not in self._rules:
            self._rules[column] = self._panel.rule(self._title(column + 1), legend=False)
        first = min(row // self._across // self._rows * self._rows, self._all_rows - self._rows)
        wording = self._wordings[row]
        return [
            self._rules[column],
            *map(self._line, range(first, first + self._rows)),
            *wording,
            *[Text()] * (self._wording_height - len(wording)),
        ]

    def _title(self, n: int) -> str:
        if self._weighted:
            return t("Score label {n}: type 0 to 100", n=n)
        if self._panel.sitting.subject.is_set:
            return t("What is wrong with list {n}?", n=n)
        return t("What is wrong with label {n}?", n=n)

    def _line(self, line: int) -> Text:
        panel, palette = self._panel, self._panel.palette
        rows = range(line * self._across, min((line + 1) * self._across, len(self._names)))
        cells = [GridCell(row, panel.cursor.column) for row in rows]
        marks = [panel.sitting.mark(cell) for cell in cells]
        state = cells, marks, panel.cursor in cells and (panel.cursor, panel.typed)
        if line in self._drawn and self._drawn[line][0] == state:
            return self._drawn[line][1]
        text = Text(" ")
        for cell, mark in zip(cells, marks, strict=True):
            answer, score = (mark.answer, mark.score) if mark else (None, None)
            # A tick beside the name of a fault would say the opposite of what it means.
            answer = None if answer is Answer.FINE and not self._weighted else answer
            start = len(text)
            text.append(pad(self._keys[cell.row], self._key_width) + " ", palette.heading)
            text.append_text(panel.box(answer, at_cursor=cell == panel.cursor, score=score))
            text.append(" " + pad(self._names[cell.row], self._name_width))
            text.stylize(clickable(*cell), start)
        self._drawn[line] = state, text
        return text
