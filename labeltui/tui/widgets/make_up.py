"""A cluster's make-up above its arguments. Picking a part shows only its arguments."""

from collections.abc import Callable
from functools import cache

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical

from labeltui.study.reviewing import MakeUp, PartKind
from labeltui.text.catalogue import t
from labeltui.text.differences import without_stock_opening
from labeltui.text.safe import one_line
from labeltui.text.wrap import clip, pad, wrap
from labeltui.tui.widgets import Dialog, InApp, Lines, titled
from labeltui.tui.widgets.evidence import ArgumentFilter, ClusterEvidence, Evidence, EvidenceDialog

_BAR, _BARS_FROM = 10, 110
_ROWS_BEFORE_ARGUMENTS, _FILTERED_LINES = 8, 7
_OUTLIER = 8
_SMALL = 40


def lines_wanted(make_up: MakeUp, most_rows: int) -> int:
    return min(len(make_up.parts), most_rows) + bool(make_up.parts)


@cache
def _picks(index: int) -> Style:
    return Style(meta={"part": index})


class _Arguments(Evidence):
    def narrow(self, focus: ArgumentFilter | None) -> None:
        super().narrow(focus)
        pane = self.query_ancestor(MakeUpAndArguments)
        pane.share_lines()
        pane.narrowed()


class MakeUpAndArguments(Vertical, InApp):
    def __init__(self, narrowed: Callable[[], None], *, focusable: bool = False) -> None:
        super().__init__()
        self.narrowed = narrowed
        self.make_up = MakeUp(PartKind.COUNTED_TOPICS, [], 0)
        self.evidence = _Arguments(focusable=focusable)
        self._table = Lines(self._draw).add_class("pane")
        self._lines = self._rows = 0
        self._last_picked: tuple[int, ArgumentFilter] | None = None

    def compose(self) -> ComposeResult:
        return self._table, self.evidence

    def show(self, make_up: MakeUp, evidence: ClusterEvidence, lines: int) -> None:
        self.make_up, self._lines = make_up, lines
        self.evidence.show(evidence)
        titled(self._table, self._title())
        self.share_lines()

    def clear(self) -> None:
        self.make_up = MakeUp(PartKind.COUNTED_TOPICS, [], 0)
        self.evidence.showing = self.evidence.border_title = None
        self.share_lines()

    def _title(self) -> str:
        make_up, showing = self.make_up, self.evidence.showing
        if make_up.kind is PartKind.CHILDREN:
            return t("Made up of {n} smaller clusters", n=len(make_up.parts))
        if make_up.kind is PartKind.COUNTED_TOPICS:
            return t("Topics, by the words that come up most")
        if showing and make_up.among < showing.cluster.size:
            return t("Topics that an LLM found in {n:,} of the arguments", n=make_up.among)
        return t("Topics that an LLM found")

    def most_lines(self, width: int) -> int | None:
        """All that a small cluster can fill, so that no gap parts it from what is below."""
        showing = self.evidence.showing
        if not showing or showing.cluster.size > _SMALL:
            return None
        texts = (showing.tree.arguments[index] for index in showing.cluster.members)
        # Two titles, the topics and a blank line; a part's typical argument may take two lines.
        frame = 4 + len(self.make_up.parts)
        long = (cell_len(text) > width // 2 for text in self.make_up.typical(_SMALL))
        return frame + sum(long) + sum(len(wrap(text, width - 3)) for text in texts)

    def fit(self, lines: int) -> None:
        if lines != self._lines:
            self._lines = lines
            self.share_lines()

    def rows_wanted(self, lines: int) -> int:
        showing = self.evidence.showing
        if showing and showing.focus:
            return max(lines - _FILTERED_LINES, 2)
        # Counted words fit on one line, and say less than the arguments that they would hide.
        is_counted = self.make_up.kind is PartKind.COUNTED_TOPICS
        if is_counted and lines - len(self.make_up.parts) < _FILTERED_LINES:
            return 0
        return max(lines // 2, _ROWS_BEFORE_ARGUMENTS)

    def more_words(self, n: int) -> str:
        return t("and {n} more: {press[review.axis]} shows each in turn", n=n)

    def share_lines(self) -> None:
        lines, parts = self._lines - 1, self.make_up.parts
        self._rows = max(min(self.rows_wanted(lines), lines, len(parts)), 0)
        self._table.display = self._rows > 0
        self.evidence.display = not self._rows or lines - self._rows >= 2
        # Beside children, the topics say something more, where a line can be spared.
        has_children = self.make_up.kind is PartKind.CHILDREN
        beside = has_children and lines - self._rows > _FILTERED_LINES
        self.evidence.topics.display = beside or bool(parts and not self._rows)
        self._table.redraw()

    @property
    def _picked(self) -> int | None:
        showing, last = self.evidence.showing, self._last_picked
        return last[0] if showing and last and showing.focus is last[1] else None

    def pick(self, index: int) -> None:
        part = self.make_up.parts[index]
        # Only a counted topic is a word to look for.
        words = [part.name] if self.make_up.kind is PartKind.COUNTED_TOPICS else []
        self._last_picked = index, ArgumentFilter(part.name, part.positions, words)
        self.evidence.narrow(self._last_picked[1])

    def pick_next(self) -> None:
        """Each part in turn, then any topics beside them, then all the arguments."""
        picked, evidence = self._picked, self.evidence
        following = 0 if picked is None else picked + 1
        has_children = self.make_up.kind is PartKind.CHILDREN
        if has_children and evidence.shows_a_topic:
            evidence.pick_axis()
        elif following < len(self.make_up.parts):
            self.pick(following)
        elif has_children:
            evidence.pick_axis(0)
        else:
            evidence.narrow(None)

    def on_click(self, event: events.Click) -> None:
        index = event.style.meta.get("part")
        if index is not None and index == self._picked:
            self.evidence.narrow(None)
        elif index is not None:
            self.pick(index)

    def _draw(self, width: int) -> list[Text]:
        palette, parts, picked = self.palette, self.make_up.parts, self._picked
        count = self._rows - (1 < self._rows < len(parts))
        if not count:
            return []
        first = max((picked or 0) + 1 - count, 0)
        shown = range(first, first + count)
        typical, digits = self.make_up.typical(shown.stop), len(f"{parts[0].size:,}")
        bar = _BAR if width >= _BARS_FROM else 0
        room = width - digits - bar - 7 - bool(bar)
        names = {index: parts[index].name or t("(no label)") for index in shown}
        longest = room * 3 // 5
        for index, name in list(names.items()):
            if cell_len(name) > longest:
                others = (part.name for part in parts[: shown.stop + 1])
                names[index] = clip(without_stock_opening(name, others), longest)
        # In a narrow window one long name pushes its own argument aside, and not all the others.
        *_, second, name_width = sorted([0, *map(cell_len, names.values())])
        name_width = second if not bar and name_width - second > _OUTLIER else name_width
        quotes = {index: f"“{one_line(typical[index][:600])}”" for index in shown}
        # A second line for the typical arguments only where the others lose nothing by it.
        tall = 2 if 2 * self._rows + 2 * _FILTERED_LINES < self._lines else 1
        lines = []
        for index in shown:
            size, share = parts[index].size, parts[index].size / max(self.make_up.among, 1)
            line = Text(f"{'>' if index == picked else ' '}{size:>{digits},}")
            line.append(f"{share:>5.0%} ", palette.muted)
            if bar:
                filled = max(round(bar * size / max(parts[0].size, 1)), 1)
                line.append(pad("■" * filled, bar + 1), palette.border)
            name = pad(names[index], max(name_width, cell_len(names[index])))
            line.append(name + "  ", palette.accent)
            quote, *more = wrap(quotes[index], width - line.cell_len, tall)
            own = [Text(" " * line.cell_len + each) for each in more]
            for each in (line.append(quote), *own):
                each.stylize(_picks(index))
                each.style = palette.cursor if index == picked else ""
                lines.append(each)
        if count < self._rows:
            words = self.more_words(len(parts) - count)
            lines.append(Text.assemble((clip(" " * (digits + 7) + words, width), palette.muted)))
            lines[-1].stylize(_picks(shown.stop % len(parts)))
        return lines


class MakeUpDialog(Dialog[bool]):
    """The same on a screen of its own."""

    BINDINGS = EvidenceDialog.BINDINGS
    AUTO_FOCUS = "Page"

    def __init__(self, source: MakeUpAndArguments) -> None:
        self._source, self._pane = source, MakeUpAndArguments(lambda: None, focusable=True)
        super().__init__(t("Arguments"), "", self._pane, classes="large")

    def on_mount(self) -> None:
        source = self._source
        assert source.evidence.showing
        self._pane._last_picked = source._last_picked
        self._pane.show(source.make_up, source.evidence.showing, self.app.size.height - 3)

    def on_resize(self) -> None:
        self._pane.fit(self.app.size.height - 3)

    def action_axis(self) -> None:
        self._pane.pick_next()

    def action_search(self) -> None:
        self._pane.evidence.search()

    def action_everything(self) -> None:
        self._pane.evidence.narrow(None)
