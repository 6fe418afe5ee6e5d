"""The texts of the labels under review, wrapped, with what tells them apart underlined."""

from functools import cached_property
from itertools import accumulate

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from labeltui.study.reviewing import Sitting, siblings_by_likeness
from labeltui.text.catalogue import t
from labeltui.text.differences import telling_places, without_stock_opening
from labeltui.text.safe import one_line, printable
from labeltui.text.wrap import clip, wrap
from labeltui.tui.themes import Palette
from labeltui.tui.widgets.marked import marked_lines

# More than this never fit beside a label, and a flat tree may have thousands.
_MOST_SIBLINGS = 40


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
        return marked_lines(text, places, width, most, self.palette.strong, self._mark)

    def description(self, column: int, width: int, most: int | None = None) -> list[Text]:
        text, places = self.descriptions[column], self._in_descriptions[column]
        return marked_lines(text, places, width, most, Style(), self._mark)

    @cached_property
    def _siblings(self) -> list[list[str]]:
        tree = self.sitting.lineup.tree
        return [[] if self.is_set else siblings_by_likeness(tree, e) for e in self.sitting.columns]

    def siblings(self, column: int, width: int, most: int) -> list[Text]:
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

        ends = accumulate((cell_len(name) + 3 for name in names), initial=cell_len(lead) - 3)
        count = max(sum(end <= most * width for end in ends) - 1, 1)
        while count > 1 and len(wrap(words(count), width)) > most:
            count -= 1
        return [Text.assemble((s, self.palette.muted)) for s in wrap(words(count), width, most)]

    def shares_siblings_with(self, column: int) -> int | None:
        """An earlier label with just the same siblings."""
        own = sorted(self._siblings[column])
        return next((c for c in range(column) if own and sorted(self._siblings[c]) == own), None)
