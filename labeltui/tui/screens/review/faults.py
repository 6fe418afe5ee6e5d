"""The list of faults that a label can be marked with."""

from rich.cells import cell_len
from rich.text import Text

from labeltui.model.verdict import Answer
from labeltui.study.reviewing import GridCell
from labeltui.text.catalogue import listed, t
from labeltui.text.wrap import pad, wrap
from labeltui.tui.keymap import first_key, key_name
from labeltui.tui.screens.review.panel import LabelPanel, clickable
from labeltui.tui.widgets import paragraph

# They take over these keys while a label is picked. Left out: moving, undo, quitting and the like.
FAULT_KEYS = "abcdefgimorstvyzDEFG"
_WIDEST_NAME = 28
_MOST_WORDING = 3
_GAP = 2


class FaultList:
    """Each beside its wording if that takes at most `easy` lines.

    Otherwise in columns, with the wording of the one under the cursor. It scrolls past `most`.
    """

    def __init__(self, panel: LabelPanel, width: int, easy: int, most: int) -> None:
        self._panel, self._width = panel, width
        sitting, remapped = panel.sitting, panel.app.settings.keys
        self._weighted = weighted = sitting.rubric.weighted
        self._plain = [str(c.name) if weighted else c.fault_name for c in sitting.criteria]
        serious = [c.fatal and not weighted for c in sitting.criteria]
        self._names = [name + "!" * mark for name, mark in zip(self._plain, serious, strict=True)]
        self._legend = [t("! serious")] * any(serious)
        self._keys = [
            key_name(first_key(remapped, f"review.fault_{row + 1}"))
            if row < len(FAULT_KEYS) and not weighted
            else ""
            for row in range(len(self._names))
        ]
        self._key_width = max(map(cell_len, self._keys))
        self._lead = self._key_width + (7 if weighted else 5)
        self._widths = self._name_widths(1)
        spare = width - 2 - self._lead - self._widths[0]
        stated = [c.fault_statement for c in sitting.criteria]
        # Statements and questions in one list would be ticked in opposite senses.
        self._stated = stated if all(stated) else []
        wordings = self._stated or [str(c.check) for c in sitting.criteria]
        self._beside = [wrap(wording, spare) for wording in wordings]
        self._below: list[list[Text]] = []
        self._rows = self._all_rows = len(self._names)
        self.height = 1 + sum(map(len, self._beside))
        if self.height > easy:
            self._in_columns(most)
        self._rules: dict[int, Text] = {}
        self._drawn: dict[int, tuple[object, list[Text]]] = {}

    def _name_widths(self, across: int) -> list[int]:
        columns = (self._names[start::across] for start in range(across))
        return [min(max(map(cell_len, names)), _WIDEST_NAME) + _GAP for names in columns]

    def _in_columns(self, most: int) -> None:
        count = len(self._names)
        for rows in range(1, count + 1):
            self._all_rows, self._widths = rows, self._name_widths(-(-count // rows))
            if 1 + sum(self._lead + width for width in self._widths) - _GAP <= self._width:
                break
        questions = self._stated or [
            t("{check} If not: {key}", check=c.check, key=key) if key else str(c.check)
            for c, key in zip(self._panel.sitting.criteria, self._keys, strict=True)
        ]
        muted = self._panel.palette.muted
        below = [paragraph(q, self._width, muted, lead=" ", most=_MOST_WORDING) for q in questions]
        tallest = max(map(len, below))
        self._beside = [[]] * count
        self._below = [own + [Text()] * (tallest - len(own)) for own in below]
        self._rows = max(min(self._all_rows, most - 1 - tallest), 1)
        self.height = 1 + self._rows + tallest

    def preview(self) -> list[Text]:
        """What to look for, before any label is picked."""
        words = t("Look for: {faults}", faults=listed(self._plain))
        return [Text(), *paragraph(words, self._width - 1, self._panel.palette.muted, lead=" ")]

    def lines(self) -> list[Text]:
        row, column = self._panel.cursor
        if column not in self._rules:
            hint = t("{press[review.move_left]} {press[review.move_right]} explain each")
            asks = not (self._weighted or self._stated)
            beside = [t("Mark a fault where the answer is no")] * asks
            notes = [hint] if self._below else beside
            self._rules[column] = self._panel.rule(self._title(column + 1), self._legend + notes)
        first = row // len(self._widths) // self._rows * self._rows
        first = min(first, self._all_rows - self._rows)
        listing = (line for n in range(first, first + self._rows) for line in self._row(n))
        return [self._rules[column], *listing, *(self._below[row] if self._below else ())]

    def _title(self, n: int) -> str:
        if self._weighted:
            return t("Score label {n}: type 0 to 100", n=n)
        if self._panel.sitting.subject.is_set:
            return t("What is wrong with list {n}? Type its letters", n=n)
        return t("What is wrong with label {n}? Type its letters", n=n)

    def _row(self, number: int) -> list[Text]:
        panel, palette, across = self._panel, self._panel.palette, len(self._widths)
        rows = range(number * across, min((number + 1) * across, len(self._names)))
        cells = [GridCell(row, panel.cursor.column) for row in rows]
        marks = [panel.sitting.mark(cell) for cell in cells]
        state = cells, marks, panel.cursor in cells and (panel.cursor, panel.typed)
        if number in self._drawn and self._drawn[number][0] == state:
            return self._drawn[number][1]
        text = Text(" ")
        for cell, mark, width in zip(cells, marks, self._widths, strict=False):
            answer, score = (mark.answer, mark.score) if mark else (None, None)
            # A tick beside the name of a fault would say the opposite of what it means.
            answer = None if answer is Answer.FINE and not self._weighted else answer
            start = len(text)
            text.append(pad(self._keys[cell.row], self._key_width) + " ", palette.heading)
            text.append_text(panel.box(answer, at_cursor=cell == panel.cursor, score=score))
            text.append(" " + pad(self._names[cell.row], width))
            text.stylize(clickable(*cell), start)
        lines, indent = [text], " " * text.cell_len
        for at, words in enumerate(self._beside[rows[0]]):
            if at:
                lines.append(Text(indent))
            lines[-1].append(words, palette.muted)
        self._drawn[number] = state, lines
        return lines
