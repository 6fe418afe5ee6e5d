"""The texts of the labels under review, wrapped, with what tells them apart underlined."""

from collections.abc import Collection
from functools import cached_property

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from labeltui.study.reviewing import Sitting, siblings_by_likeness
from labeltui.text.catalogue import t
from labeltui.text.differences import telling_places, without_stock_opening
from labeltui.text.safe import one_line, printable
from labeltui.text.wrap import clip, wrap
from labeltui.tui.themes import Palette

_LEAD_IN = 12
# More than this never fit beside a label, and a flat tree may have thousands.
_MOST_SIBLINGS = 40


def _marked(
    text: str, places: Collection[int], width: int, most: int | None, style: Style, mark: Style
) -> list[Text]:
    lines = wrap(text, width, most) if text and most != 0 else []
    if not places:
        return [Text.assemble((line, style)) for line in lines]
    start = 0
    if lines and most and min(places) + _LEAD_IN > sum(map(len, lines)) < len(text) - most:
        # Folded from its start, it would look the same as the other.
        start = max(min(places) - _LEAD_IN, 0)
        lines = wrap("…" + text[start:], width, most) if start else lines
    # Wrapping drops only white space, so the other characters keep their order.
    flags = [False] * bool(start)
    flags += [at in places for at in range(start, len(text)) if not text[at].isspace()]
    left, drawn = iter(flags), []
    for line in lines:
        drawn.append(Text.assemble((line, style)))
        runs: list[list[int]] = []
        goes_on = False
        for at, character in enumerate(line):
            if not character.isspace():
                is_marked = next(left, False)
                if is_marked and goes_on:
                    runs[-1][1] = at + 1
                elif is_marked:
                    runs.append([at, at + 1])
                goes_on = is_marked
        for first, end in runs:
            drawn[-1].stylize(mark, first, end)
    return drawn


class LabelTexts:
    """Of the open cluster. `most` is a number of lines; None is as many as it takes."""

    def __init__(self, sitting: Sitting, palette: Palette) -> None:
        self.sitting, self.palette = sitting, palette
        self._mark = palette.accent + Style(underline=True)
        self.is_set = sitting.subject.is_set
        labels = [entry.label for entry in sitting.columns]
        self.titles = [
            t("List") if self.is_set else printable(label.text) or t("(no label)")
            for label in labels
        ]
        self.descriptions = [printable(label.description) for label in labels]
        self._in_titles = telling_places(self.titles)
        self._in_descriptions = telling_places(self.descriptions)
        for column, entry in enumerate(sitting.columns if sitting.shows_arms else ()):
            names = f"[{one_line(', '.join(sitting.arms_of(entry)))}] "
            self.titles[column] = names + self.titles[column]
            self._in_titles[column] = {at + len(names) for at in self._in_titles[column]}

    @cached_property
    def has_marks(self) -> bool:
        return any(self._in_titles) or any(self._in_descriptions)

    def title(self, column: int, width: int, most: int | None = None) -> list[Text]:
        text, places = self.titles[column], self._in_titles[column]
        return _marked(text, places, width, most, self.palette.strong, self._mark)

    def description(self, column: int, width: int, most: int | None = None) -> list[Text]:
        text, places = self.descriptions[column], self._in_descriptions[column]
        return _marked(text, places, width, most, Style(), self._mark)

    @cached_property
    def _siblings(self) -> list[list[str]]:
        tree = self.sitting.lineup.tree
        return [[] if self.is_set else siblings_by_likeness(tree, e) for e in self.sitting.columns]

    def siblings(self, column: int, width: int, most: int | None = None) -> list[Text]:
        """The most alike first. Those that do not fit are counted."""
        labels, own = self._siblings[column], self.sitting.columns[column].label.text
        if not labels or most == 0:
            return []
        names = [
            one_line(without_stock_opening(label, [own])) or t("(no label)")
            for label in labels[:_MOST_SIBLINGS]
        ]
        lead = t("Siblings:") + " "

        def words(count: int) -> str:
            more = f" (+{len(labels) - count})" if count < len(labels) else ""
            # Even the nearest may be too long for one line.
            first = clip(names[0], width - cell_len(lead + more)) if most == 1 else names[0]
            return lead + " | ".join([first, *names[1:count]]) + more

        count = len(names)
        if most is not None:
            count = 1
            while count < len(names) and len(wrap(words(count + 1), width)) <= most:
                count += 1
        return [Text.assemble((s, self.palette.muted)) for s in wrap(words(count), width, most)]

    def shares_siblings_with(self, column: int) -> int | None:
        """An earlier label with just the same siblings."""
        own = sorted(self._siblings[column])
        return next((c for c in range(column) if own and sorted(self._siblings[c]) == own), None)
