"""The checkboxes of the Review screen: labels as columns, or as rows where those would not fit."""

from collections.abc import Sequence
from functools import cache
from itertools import zip_longest

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from labeltui.model.verdict import Mark
from labeltui.study.reviewing import GridCell, Sitting
from labeltui.text.catalogue import t
from labeltui.text.wrap import clip, pad, wrap
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import Lines, paragraph
from labeltui.tui.widgets.verdicts import answer_sign

# The width that a column needs to be readable, including its border and number.
_NARROWEST_JAPANESE, _NARROWEST_LATIN, _NARROWEST_SET = 26, 22, 10
_WIDEST_COLUMN = 64
_FOLDED_LINES = 2
_SHORTEST_PREVIEW = 10


def _mark_sign(mark: Mark | None, palette: Palette, blank: str = " ") -> tuple[str, Style]:
    return (blank, palette.muted) if mark is None else answer_sign(mark.answer, palette)


@cache
def _clickable(cell: GridCell) -> Style:
    return Style(meta={"cell": tuple(cell)})


class _Layout:
    """Keeps the wrapped text of one subject, so that a key press only redraws the boxes."""

    def __init__(self, grid: "LabelGrid", width: int) -> None:
        self.grid, self.width, self.palette = grid, width, grid.palette
        self.sitting = sitting = grid.sitting
        self.titles = [self._title(column) for column in range(len(sitting.columns))]
        self.descriptions = [entry.label.description for entry in sitting.columns]
        self.checks = [paragraph(str(c.check), width, lead=" ") for c in sitting.criteria]
        self.check_height = max(map(len, self.checks))

    def _title(self, column: int) -> str:
        entry = self.sitting.columns[column]
        title = t("List") if entry.subject.is_set else entry.label.text or t("(no label)")
        if self.sitting.shows_arms:
            title = f"[{', '.join(self.sitting.arms_of(entry))}] {title}"
        return title

    def question(self) -> list[Text]:
        """The current criterion as a pane's title, and its full wording."""
        row, criteria, border = self.grid.cursor.row, self.sitting.criteria, self.palette.border
        values = {"name": criteria[row].name, "k": row + 1, "n": len(criteria)}
        if self.sitting.rubric.weighted:
            title = t("{name} ({k} of {n}): type 0 to 100", **values)
        else:
            title = t("{name} ({k} of {n}): which labels fail?", **values)
        title = clip(f" {title} ", self.width - 4)
        rest = "─" * (self.width - 3 - cell_len(title)) + "┐"
        rule = Text.assemble(("┌─", border), (title, self.palette.heading), (rest, border))
        return [rule, *self.checks[row], *[Text()] * (self.check_height - len(self.checks[row]))]

    def box(self, cell: GridCell) -> Text:
        mark = self.sitting.mark(cell)
        sign, style = _mark_sign(mark, self.palette)
        at_cursor = cell == self.grid.cursor
        if self.sitting.rubric.weighted:
            sign = pad(str(mark.score) if mark and mark.score is not None else sign, 3, right=True)
            sign = pad(self.grid.typed + "_", 3) if at_cursor and self.grid.typed else sign
        box = Text.assemble(("[", self.palette.muted), (sign, style), ("]", self.palette.muted))
        box.stylize(_clickable(cell))
        if at_cursor:
            box.stylize(Style(reverse=True))
        return box


class _Columns(_Layout):
    def __init__(self, grid: "LabelGrid", width: int) -> None:
        super().__init__(grid, width)
        self.margin = min(max(cell_len(str(c.name)) for c in self.sitting.criteria) + 4, 30)
        self.step = min((width - 1 - self.margin) // len(self.titles), _WIDEST_COLUMN)
        inner = self.step - 4
        self.labels = [wrap(title, inner) for title in self.titles]
        self.folded = [wrap(d, inner, _FOLDED_LINES) if d else [] for d in self.descriptions]
        self.opened = [
            paragraph(text, width, lead=Text(f" {column + 1} ", self.palette.heading))
            if len(wrap(text, inner, _FOLDED_LINES + 1)) > _FOLDED_LINES
            else []
            for column, text in enumerate(self.descriptions)
        ]
        self._headers: dict[int, list[Text]] = {}
        self._rows: dict[int, tuple[object, Text]] = {}

    @property
    def readable(self) -> bool:
        if self.sitting.subject.is_set:
            return self.step >= _NARROWEST_SET
        wide = any(cell_len(title) > len(title) for title in self.titles)
        return self.step >= (_NARROWEST_JAPANESE if wide else _NARROWEST_LATIN)

    def lines(self) -> list[Text]:
        column = self.grid.cursor.column
        if column not in self._headers:
            self._headers[column] = self._header(column)
        opened = self.opened[column]
        return [
            *self.question(),
            *self._headers[column],
            *map(self._row, range(len(self.sitting.criteria))),
            *opened,
            *[Text()] * (max(map(len, self.opened)) - len(opened)),
        ]

    def _header(self, focus: int) -> list[Text]:
        palette = self.palette
        lines = []
        for block, is_label in ((self.labels, True), (self.folded, False)):
            for y, parts in enumerate(zip_longest(*block, fillvalue="")):
                line = Text(" " * self.margin)
                for column, part in enumerate(parts):
                    number = f"{column + 1} " if is_label and y == 0 else "  "
                    style = palette.heading if column == focus else palette.strong
                    line.append("│ ", palette.border).append(number, palette.heading)
                    line.append(pad(part, self.step - 4), style if is_label else palette.muted)
                lines.append(line)
        return lines

    def _row(self, row: int) -> Text:
        marks = [self.sitting.mark(GridCell(row, column)) for column in range(len(self.titles))]
        state = marks, row == self.grid.cursor.row and (self.grid.cursor, self.grid.typed)
        if row not in self._rows or self._rows[row][0] != state:
            self._rows[row] = state, self._draw_row(row)
        return self._rows[row][1]

    def _draw_row(self, row: int) -> Text:
        criterion, current = self.sitting.criteria[row], row == self.grid.cursor.row
        line = Text(" > " if current else "   ", self.palette.cursor if current else "")
        name = pad(str(criterion.name), self.margin - 3)
        line.append(name, self.palette.strong if current else "")
        for column in range(len(self.titles)):
            box = self.box(GridCell(row, column))
            line.append("│ ", self.palette.border).append_text(box)
            line.append(" " * (self.step - 2 - box.cell_len))
        return line


class _OneCriterion(_Layout):
    def __init__(self, grid: "LabelGrid", width: int, room: int) -> None:
        super().__init__(grid, width)
        self.indent = 9 if self.sitting.rubric.weighted else 7
        self.inner = width - self.indent - len(self.sitting.criteria) - 2
        self.labels = [wrap(title, self.inner) for title in self.titles]
        spare = room - 1 - self.check_height - sum(map(len, self.labels))
        body = width - self.indent - 1
        longest = max(len(wrap(text, body)) if text else 0 for text in self.descriptions)
        self.opened_height = min(longest, max(spare, _FOLDED_LINES))
        others_fit = longest and spare - self.opened_height >= len(self.titles) - 1
        self.folded_height = 1 if others_fit else 0

    def lines(self) -> list[Text]:
        row, focus = self.grid.cursor
        lines = self.question()
        for column in range(len(self.titles)):
            lines += self._label(GridCell(row, column), column == focus)
            height = self.opened_height if column == focus else self.folded_height
            lines += self._description(column, height, column == focus)
        return lines

    def _label(self, cell: GridCell, focused: bool) -> list[Text]:
        palette = self.palette
        first, *rest = self.labels[cell.column]
        line = Text.assemble(" ", (f"{cell.column + 1} ", palette.heading), self.box(cell), " ")
        # Labels that differ only in their descriptions would look the same without this.
        hidden = not (focused or self.folded_height or rest)
        has_room = self.inner - cell_len(first) >= _SHORTEST_PREVIEW
        preview = "  " + self.descriptions[cell.column] if hidden and has_room else ""
        line.append(first, palette.strong)
        line.append(pad(preview, self.inner - cell_len(first)) + " ", palette.muted)
        for row in range(len(self.sitting.criteria)):
            blank = ">" if row == cell.row else "·"
            line.append(*_mark_sign(self.sitting.mark(GridCell(row, cell.column)), palette, blank))
        lines = [line, *(Text.assemble(" " * self.indent, (more, palette.strong)) for more in rest)]
        for line in lines:
            line.style = palette.cursor if focused else ""
            line.set_length(len(line) + self.width - line.cell_len)
        return lines

    def _description(self, column: int, height: int, focused: bool) -> Sequence[Text]:
        style = "" if focused else self.palette.muted
        text = self.descriptions[column]
        lines = paragraph(text, self.width - 1, style, lead=" " * self.indent, most=height)
        return lines + [Text()] * (height - len(lines))


class LabelGrid(Lines):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self.sitting = sitting
        self.cursor = GridCell(0, 0)
        self.typed = ""
        """The digits of a score that is being typed."""
        self._room = 0
        self._layout: _Columns | _OneCriterion | None = None

    @property
    def labels_are_columns(self) -> bool:
        return isinstance(self._layout, _Columns)

    def lay_out(self, room: int) -> None:
        """Lay out a new subject or size. `room` is the most lines that the grid should use."""
        self._room, self._layout = room, None
        self.redraw()

    def draw(self, width: int) -> list[Text]:
        layout = self._layout
        if layout is None or layout.width != width or layout.palette is not self.palette:
            layout = _Columns(self, width)
            if not layout.readable or len(layout.lines()) > self._room:
                layout = _OneCriterion(self, width, self._room)
            self._layout = layout
        return layout.lines()
