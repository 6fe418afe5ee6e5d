"""The arguments of a cluster under its topics, with search and filters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical

from labeltui.model.lineup import Entry
from labeltui.model.tree import Axis, Cluster, Tree
from labeltui.model.verdict import Answer, Verdict
from labeltui.study.core import judged_topics
from labeltui.text.catalogue import t
from labeltui.text.search import folded
from labeltui.text.wrap import clip
from labeltui.tui.keymap import footer, keys
from labeltui.tui.widgets.dialogs import Ask, Dialog
from labeltui.tui.widgets.drawn import InApp, Lines, paragraph, titled
from labeltui.tui.widgets.rows import Page

if TYPE_CHECKING:
    from labeltui.tui.app import LabelApp

_ROWS_FOR_A_TOPIC_LINE = 12


@dataclass(frozen=True)
class ArgumentFilter:
    """Some of a cluster's arguments: those of an axis, of a search, or behind a flag."""

    name: str
    positions: Sequence[int]
    terms: Sequence[str] = ()
    headings: Mapping[int, str] = field(default_factory=dict)
    """By the position that each stands above."""


class Aside(NamedTuple):
    """A word on what was done to an argument."""

    words: str
    gone: bool = False


@dataclass(frozen=True)
class ClusterEvidence:
    tree: Tree
    cluster: Cluster
    axes: Sequence[Axis]
    focus: ArgumentFilter | None = None
    order: ArgumentFilter | None = None
    """How to list all the arguments, when nothing is in focus."""
    counted_among: int = 0
    """If the axes are an LLM judge's topics, how many arguments it read."""
    asides: Mapping[int, Aside] = field(default_factory=dict)
    joined: int = 0
    """How many of the arguments came after the axes were found."""
    numbered: bool = True

    @property
    def listed(self) -> ArgumentFilter:
        return self.focus or self.order or ArgumentFilter("", range(self.cluster.size))

    @property
    def positions(self) -> Sequence[int]:
        return self.listed.positions


def evidence_for(
    app: "LabelApp", entry: Entry, verdict: Verdict | None = None, *, is_test: bool = False
) -> ClusterEvidence:
    """The arguments of a label's cluster. If `verdict` cites some, only those."""
    study, subject, focus = app.study, entry.subject, None
    assert subject.cluster
    if verdict and verdict.cites:
        name = study.rubric.name_of(verdict.criterion, as_fault=verdict.answer is Answer.FAILING)
        focus = ArgumentFilter(name, verdict.cites, verdict.terms)
    tree = study.tree(entry.arm.tree)
    judged = None if is_test else judged_topics(study, subject, app.reviewer)
    axes, among = judged or (study.axes(tree, subject), 0)
    return ClusterEvidence(tree, subject.cluster, axes, focus, counted_among=among)


class _Arguments(Page):
    def view_changed(self) -> None:
        self.query_ancestor(Evidence).retitle()

    def on_show(self) -> None:
        # Coming back at the size that it had, it gets no resize.
        self.view_changed()


class Evidence(Vertical, InApp):
    """A pane of topics and arguments. Arguments have the same numbers as in prompts."""

    def __init__(self, *, focusable: bool = True, with_cursor: bool = False) -> None:
        super().__init__(classes="pane")
        self.showing: ClusterEvidence | None = None
        self.arguments = _Arguments(focusable=focusable)
        self.arguments.has_cursor = with_cursor
        self.ticked: set[int] = set()
        self.topics = Lines(self._draw_axes)

    def compose(self) -> ComposeResult:
        return self.topics, self.arguments

    def show(self, evidence: ClusterEvidence, *, keep_place: bool = False) -> None:
        self.showing = evidence
        self.topics.redraw()
        draw = partial(self._draw_argument, evidence)
        count, empty = len(evidence.positions), t("No argument matches.")
        self.arguments.show(count, draw, empty=empty, keep_place=keep_place)

    def narrow(self, focus: ArgumentFilter | None) -> None:
        if self.showing:
            self.ticked = set()
            self.show(replace(self.showing, focus=focus))

    @property
    def shows_a_topic(self) -> bool:
        showing = self.showing
        return showing is not None and showing.focus in [*map(self._focus_on, showing.axes)]

    def pick_axis(self, index: int | None = None) -> None:
        """Show the arguments of one axis. By default the next one, and after the last, all."""
        if not self.showing:
            return
        choices = [*map(self._focus_on, self.showing.axes), None]
        if index is None:
            current = self.showing.focus
            index = (choices.index(current) + 1) % len(choices) if current in choices else 0
        self.narrow(choices[index])

    def search(self) -> None:
        self.app.ask(Ask(t("Search the arguments")), self._find)

    def _find(self, query: str) -> None:
        if not self.showing or not query:
            self.narrow(None)
            return
        words = folded(query).split()
        texts = map(folded, self.showing.tree.texts(self.showing.cluster))
        found = [n for n, text in enumerate(texts) if all(word in text for word in words)]
        self.narrow(ArgumentFilter(query, found, query.split()))

    def enlarge(self) -> None:
        if self.showing:
            self.app.push_screen(EvidenceDialog(t("Evidence"), self.showing))

    def retitle(self) -> None:
        if not self.showing:
            return
        shown, focus = self.arguments.on_screen, self.showing.focus
        span = f"{shown.start + 1}-{shown.stop}" if shown else "0"
        title = t("Arguments {span} of {n:,}", span=span, n=len(self.showing.positions))
        titled(self, f"{title} · {focus.name}" if focus else title)

    def on_click(self, event: events.Click) -> None:
        if "axis" in event.style.meta:
            self.pick_axis(event.style.meta["axis"])

    def _draw_axes(self, width: int) -> list[Text]:
        palette, showing = self.palette, self.showing
        among = showing.counted_among if showing else 0
        title = t("LLM's topics") if among else t("Topics")
        lines = [Text.assemble((title, palette.muted), " ")]
        if not showing or not showing.axes:
            return [lines[0].append(t("none stands out"), palette.muted)]
        indent = lines[0].cell_len
        for index, axis in enumerate(showing.axes):
            share = len(axis.positions) / (among or showing.cluster.size - showing.joined)
            picked = showing.focus == self._focus_on(axis)
            name = clip(axis.word, (width - indent) // 2 - 6) if among else axis.word
            chip = Text.assemble(" ", (name, palette.accent), f" {share:.0%} ")
            chip.stylize(Style(meta={"axis": -1 if picked else index}))
            chip.stylize(palette.cursor if picked else "")
            if among and lines[-1].cell_len + chip.cell_len > width:
                if len(lines) >= self.app.size.height // _ROWS_FOR_A_TOPIC_LINE:
                    break
                lines.append(Text(" " * indent))
            lines[-1] += chip
        return lines

    def _focus_on(self, axis: Axis) -> ArgumentFilter:
        # A judge's name for a topic is not a word to look for.
        words = [] if self.showing and self.showing.counted_among else [axis.word]
        return ArgumentFilter(axis.word, axis.positions, words)

    def _draw_argument(self, evidence: ClusterEvidence, row: int, width: int) -> list[Text]:
        palette, position = self.palette, evidence.positions[row]
        text = evidence.tree.arguments[evidence.cluster.members[position]]
        digits = len(str(evidence.cluster.size))
        number = Text(f"{position + 1:>{digits}} " if evidence.numbered else "- ", palette.muted)
        if self.ticked:
            number = Text.assemble(
                ("✓ " if position in self.ticked else "  ", palette.fine), number
            )
        aside = evidence.asides.get(position)
        if aside:
            number.append(f"[{aside.words}] ", palette.accent)
        lines = paragraph(text, width, palette.muted if aside and aside.gone else "", lead=number)
        if evidence.focus and evidence.focus.terms:
            _highlight(lines, number.cell_len, evidence.focus.terms, palette.match)
        if heading := evidence.listed.headings.get(position):
            return [*paragraph(heading, width, palette.heading), *lines]
        return lines


def _highlight(lines: Sequence[Text], indent: int, terms: Sequence[str], style: Style) -> None:
    """Highlight terms in the joined lines, since a Japanese word may be split over two."""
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
        footer("a", "everything", "All arguments"),
        footer("x", "axis", "Next topic"),
        footer("slash", "search", "Search"),
        footer("escape,e", "cancel", "Close"),
    )

    def __init__(
        self, title: str, evidence: ClusterEvidence, text: str = "", *, with_cursor: bool = False
    ) -> None:
        self.evidence = Evidence(with_cursor=with_cursor)
        self.evidence.show(evidence)
        super().__init__(title, text, self.evidence, classes="large")

    def action_axis(self) -> None:
        self.evidence.pick_axis()

    def action_search(self) -> None:
        self.evidence.search()

    def action_everything(self) -> None:
        self.evidence.narrow(None)


def verdict_evidence(app: "LabelApp", entry: Entry, verdict: Verdict | None) -> EvidenceDialog:
    reason = verdict.rationale if verdict else ""
    return EvidenceDialog(entry.label.text, evidence_for(app, entry, verdict), reason)
