"""The boxes for answering by criterion: labels as columns, or as rows where those do not fit."""

from itertools import zip_longest
from typing import Self

from rich.cells import cell_len
from rich.text import Text

from labeltui.study.reviewing import GridCell
from labeltui.text.wrap import pad
from labeltui.tui.screens.review.cards import SIBLING_LINES, Cards, Plan
from labeltui.tui.screens.review.panel import LabelPanel, Room, clickable
from labeltui.tui.screens.review.texts import LabelTexts
from labeltui.tui.widgets.verdicts import answer_sign

# The width that a column needs to be readable, including its border and number.
_NARROWEST_JAPANESE, _NARROWEST_LATIN, _NARROWEST_SET = 26, 22, 10
_WIDEST_COLUMN = 100


def _box(panel: LabelPanel, cell: GridCell) -> Text:
    mark = panel.sitting.mark(cell)
    answer, score = (mark.answer, mark.score) if mark else (None, None)
    box = panel.box(answer, at_cursor=cell == panel.cursor, score=score)
    box.stylize(clickable(*cell))
    return box


class LabelColumns:
    """Every criterion at once, below whole labels and descriptions."""

    def __init__(self, panel: LabelPanel, texts: LabelTexts, width: int) -> None:
        self._panel, self._texts, self._sitting = panel, texts, panel.sitting
        self._all = range(len(texts.titles))
        self._margin = min(max(cell_len(str(c.name)) for c in self._sitting.criteria) + 4, 30)
        self._step = min((width - 1 - self._margin) // len(self._all), _WIDEST_COLUMN)
        self._header: list[Text] = []
        self._rows: dict[int, tuple[object, Text]] = {}

    @classmethod
    def fitting(cls, panel: LabelPanel, texts: LabelTexts, width: int, room: Room) -> Self | None:
        grid, wide = cls(panel, texts, width), any(cell_len(s) > len(s) for s in texts.titles)
        narrowest = _NARROWEST_JAPANESE if wide else _NARROWEST_LATIN
        if grid._step < (_NARROWEST_SET if texts.is_set else narrowest):
            return None
        grid._header = grid._draw_header()
        if len(grid._header) + len(panel.sitting.criteria) > room.most:
            return None
        for column in () if texts.is_set else grid._all:
            panel.sitting.note_shown(column)
        return grid

    def lines(self, _: int) -> list[Text]:
        return [*self._header, *map(self._row, range(len(self._sitting.criteria)))]

    def _draw_header(self) -> list[Text]:
        texts, palette, inner = self._texts, self._texts.palette, self._step - 4
        blocks = (
            [texts.title(column, inner) for column in self._all],
            [texts.description(column, inner) for column in self._all],
            [texts.siblings(column, inner, SIBLING_LINES) for column in self._all],
        )
        lines: list[Text] = []
        for parts in (parts for block in blocks for parts in zip_longest(*block, fillvalue=Text())):
            line = Text(" " * self._margin)
            for column, part in enumerate(parts):
                line.append("│ ", palette.border)
                line.append("  " if lines else f"{column + 1} ", palette.heading)
                line.append_text(part).append(" " * (inner - part.cell_len))
            lines.append(line)
        return lines

    def _row(self, row: int) -> Text:
        panel = self._panel
        marks = [self._sitting.mark(GridCell(row, column)) for column in self._all]
        state = marks, row == panel.cursor.row and (panel.cursor, panel.typed)
        if row not in self._rows or self._rows[row][0] != state:
            self._rows[row] = state, self._draw_row(row)
        return self._rows[row][1]

    def _draw_row(self, row: int) -> Text:
        palette, current = self._texts.palette, row == self._panel.cursor.row
        line = Text(" > " if current else "   ", palette.cursor if current else "")
        name = pad(str(self._sitting.criteria[row].name), self._margin - 3)
        line.append(name, palette.strong if current else "")
        for column in self._all:
            box = _box(self._panel, GridCell(row, column))
            line.append("│ ", palette.border).append_text(box)
            line.append(" " * (self._step - 2 - box.cell_len))
        return line


class LabelRows:
    """One criterion at a time. The marks at the right give the others."""

    def __init__(self, panel: LabelPanel, texts: LabelTexts, width: int, room: Room) -> None:
        self._panel, self._sitting, self._room = panel, panel.sitting, room
        self._tail = len(self._sitting.criteria) + 1
        self._cards = Cards(texts, width, 9 if self._sitting.rubric.weighted else 7, self._tail)
        self._planned: tuple[object, Plan] | None = None
        self._drawn: dict[int, tuple[object, list[Text]]] = {}

    def lines(self, reading: int) -> list[Text]:
        panel, cards, room = self._panel, self._cards, self._room
        state = reading, panel.asks_about_siblings
        if self._planned is None or self._planned[0] != state:
            in_turn = [*cards.all[reading:], *cards.all[:reading]] if state[1] else []
            plan = cards.plan(room.most, room.limit, reading, in_turn)
            cards.add_nearest(plan, room.most)
            cards.fill(plan, room.easy)
            self._planned, self._drawn = (state, plan), {}
        return [line for column in cards.all for line in self._card(self._planned[1], column)]

    def _card(self, plan: Plan, column: int) -> list[Text]:
        panel, rows = self._panel, range(len(self._sitting.criteria))
        marks = [self._sitting.mark(GridCell(row, column)) for row in rows]
        state = marks, panel.cursor.row, column == panel.cursor.column and (panel.typed,)
        if column in self._drawn and self._drawn[column][0] == state:
            return self._drawn[column][1]
        palette, box = panel.palette, _box(panel, GridCell(panel.cursor.row, column))
        lead = Text.assemble(" ", (f"{column + 1} ", palette.heading), box, " ")
        lines = self._cards.card(plan, column, lead)
        for first in lines[:1]:
            first.append(" " * (self._cards.width - self._tail - first.cell_len))
            signs = "".join(">" if row == panel.cursor.row else "·" for row in rows)
            start = len(first)
            first.append(
                "".join(
                    answer_sign(mark.answer, palette)[0] if mark else blank
                    for mark, blank in zip(marks, signs, strict=True)
                ),
                palette.muted,
            )
            for at, mark in enumerate(marks, start):
                if mark:
                    first.stylize(answer_sign(mark.answer, palette)[1], at, at + 1)
        self._drawn[column] = state, lines
        return lines
