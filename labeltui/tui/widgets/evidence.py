"""The arguments of a cluster under its axes, with search and filters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget

from labeltui.model.tree import Axis, Cluster, Tree
from labeltui.text.catalogue import later, t
from labeltui.text.search import folded
from labeltui.tui.keymap import key, keys
from labeltui.tui.widgets.dialogs import Ask, Dialog
from labeltui.tui.widgets.drawn import Lines, paragraph, plain
from labeltui.tui.widgets.rows import Rows


@dataclass(frozen=True)
class ArgumentFilter:
    """Some of a cluster's arguments: those of an axis, of a search, or behind a flag."""

    name: str
    positions: Sequence[int]
    terms: Sequence[str] = ()


@dataclass(frozen=True)
class ClusterEvidence:
    tree: Tree
    cluster: Cluster
    axes: Sequence[Axis]
    focus: ArgumentFilter | None = None

    @property
    def positions(self) -> Sequence[int]:
        return self.focus.positions if self.focus else range(self.cluster.size)


class _Arguments(Rows):
    def view_changed(self) -> None:
        self.query_ancestor(Evidence).retitle()


class Evidence(Vertical):
    """Arguments are numbered by position, as they are in prompts and rationales."""

    def __init__(self, *, focusable: bool = True, id: str | None = None) -> None:
        super().__init__(id=id, classes="pane")
        self.exhibit: ClusterEvidence | None = None
        self.arguments = _Arguments(cursor=False)
        self.arguments.can_focus = focusable
        self._axes = Lines(self._draw_axes, id="axes")

    def compose(self) -> ComposeResult:
        yield self._axes
        yield self.arguments

    def show(self, exhibit: ClusterEvidence) -> None:
        self.exhibit = exhibit
        self._axes.redraw()
        self.arguments.show(
            len(exhibit.positions),
            lambda row, width: self._draw_argument(exhibit, row, width),
            empty=t("No argument matches."),
        )

    def narrow(self, focus: ArgumentFilter | None) -> None:
        if self.exhibit:
            self.show(replace(self.exhibit, focus=focus))

    def pick_axis(self, index: int | None = None) -> None:
        """Show the arguments of one axis. By default the next one, and after the last, all."""
        if not self.exhibit:
            return
        choices = [*map(_focus_on, self.exhibit.axes), None]
        if index is None:
            current = self.exhibit.focus
            index = (choices.index(current) + 1) % len(choices) if current in choices else 0
        self.narrow(choices[index])

    def search(self) -> None:
        self._axes.app.ask(Ask(t("Search the arguments")), self._find)

    def _find(self, query: str) -> None:
        if not self.exhibit or not query:
            self.narrow(None)
            return
        words = folded(query).split()
        texts = map(folded, self.exhibit.tree.texts(self.exhibit.cluster))
        found = [n for n, text in enumerate(texts) if all(word in text for word in words)]
        self.narrow(ArgumentFilter(query, found, query.split()))

    def enlarge(self) -> None:
        if self.exhibit:
            self.app.push_screen(EvidenceDialog(t("Evidence"), self.exhibit))

    def retitle(self) -> None:
        if not self.exhibit:
            return
        shown, focus = self.arguments.on_screen, self.exhibit.focus
        span = f"{shown.start + 1}-{shown.stop}" if shown else "0"
        title = t("Arguments {span} of {n:,}", span=span, n=len(self.exhibit.positions))
        self.border_title = plain(f"{title} · {focus.name}" if focus else title)

    def on_click(self, event: events.Click) -> None:
        if "axis" in event.style.meta:
            self.pick_axis(event.style.meta["axis"])

    def _draw_axes(self, width: int) -> list[Text]:
        palette = self._axes.palette
        line = Text.assemble((t("Axes"), palette.muted), " ")
        if not self.exhibit or not self.exhibit.axes:
            return [line.append(t("none stands out"), palette.muted)]
        for index, axis in enumerate(self.exhibit.axes):
            share = len(axis.positions) / self.exhibit.cluster.size
            picked = self.exhibit.focus == _focus_on(axis)
            chip = Text.assemble(" ", (axis.word, palette.accent), f" {share:.0%} ")
            chip.stylize(Style(meta={"axis": -1 if picked else index}))
            chip.stylize(palette.cursor if picked else "")
            line += chip
        return [line]

    def _draw_argument(self, exhibit: ClusterEvidence, row: int, width: int) -> list[Text]:
        palette, position = self.arguments.palette, exhibit.positions[row]
        text = exhibit.tree.arguments[exhibit.cluster.members[position]]
        digits = len(str(exhibit.cluster.size))
        number = Text(f"{position + 1:>{digits}} ", palette.muted)
        lines = paragraph(text, width, lead=number)
        if exhibit.focus and exhibit.focus.terms:
            _highlight(lines, number.cell_len, exhibit.focus.terms, palette.match)
        return lines


def _focus_on(axis: Axis) -> ArgumentFilter:
    return ArgumentFilter(axis.word, axis.positions, [axis.word])


def _highlight(lines: Sequence[Text], indent: int, terms: Sequence[str], style: Style) -> None:
    """Terms are sought in the joined lines, since a Japanese word may be wrapped in two."""
    from labeltui.evidence.terms import spans_of

    bodies = [line.plain[indent:] for line in lines]
    bodies = [body + " " if body[-1:].isascii() else body for body in bodies]
    spans = spans_of("".join(bodies), terms)
    offset = 0
    for line, body in zip(lines, bodies, strict=True):
        for start, end in spans:
            if start < offset + len(body) and end > offset:
                line.stylize(style, indent + max(start - offset, 0), indent + end - offset)
        offset += len(body)


class EvidenceDialog(Dialog[bool]):
    """The evidence on a screen of its own, below some `text`."""

    BINDINGS = keys(
        "evidence",
        key("x", "axis", later("Next axis"), show=True),
        key("slash", "search", later("Search"), show=True),
        key("a", "everything", later("All arguments"), show=True),
        key("escape,e", "cancel", later("Close"), show=True),
    )

    def __init__(self, title: str, exhibit: ClusterEvidence, text: str = "") -> None:
        super().__init__(title, text, classes="large")
        self._exhibit = exhibit
        self._evidence = Evidence()

    def body(self) -> Iterable[Widget]:
        yield self._evidence

    def on_mount(self) -> None:
        self._evidence.show(self._exhibit)

    def action_axis(self) -> None:
        self._evidence.pick_axis()

    def action_search(self) -> None:
        self._evidence.search()

    def action_everything(self) -> None:
        self._evidence.narrow(None)
