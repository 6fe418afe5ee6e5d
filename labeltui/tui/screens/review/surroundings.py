"""The panes above the labels under review: make-up and arguments, siblings, or label sets."""

from collections.abc import Callable
from itertools import zip_longest

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from labeltui.model.lineup import Subject
from labeltui.study.reviewing import (
    MakeUp,
    PartKind,
    Queue,
    Sitting,
    make_up_of,
    siblings_by_likeness,
)
from labeltui.text.catalogue import t
from labeltui.text.wrap import pad, wrap
from labeltui.tui.screens.review.panel import Room
from labeltui.tui.widgets import InApp, Page, Rows, titled
from labeltui.tui.widgets.evidence import evidence_for
from labeltui.tui.widgets.make_up import MakeUpAndArguments, lines_wanted

# The two bars and the status line; a pane's borders and its scrollbar.
_OTHER_LINES, _PANE_EDGES = 3, 3
_EVIDENCE_LINES, _FEWEST_LINES = 9, 5
_TALL_FROM = 36
_SET_MARGIN = 22
_NARROWEST_SET, _NARROWEST_SIBLINGS = 26, 36


def _window(focus: int, count: int, fit: int) -> range:
    """As many of `count` columns as fit, with the focused one among them."""
    fit = max(min(fit, count), 1)
    first = min(focus // fit * fit, count - fit)
    return range(first, first + fit)


class Surroundings(Vertical, InApp):
    """One pane shows at a time, and none takes the focus. A pane is redrawn only if it changes."""

    def __init__(self, sitting: Sitting, room_changed: Callable[[], None]) -> None:
        super().__init__()
        self._sitting, self._room_changed = sitting, room_changed
        self.contents = MakeUpAndArguments(room_changed)
        self._lists = Page(classes="pane active", focusable=False)
        self._made_up: tuple[Subject, MakeUp] | None = None
        self._shown: MakeUp | None = None
        self._listed: object = None
        self._capped: object = None
        self._column = 0
        self._about_siblings = self._shows_siblings = False

    def compose(self) -> ComposeResult:
        return self.contents, self._lists

    def begin(self) -> None:
        """Take up the sitting's subject."""
        sitting, subject = self._sitting, self._sitting.subject
        self._listed, self._about_siblings, self._shows_siblings = None, False, False
        self._capped = None
        if subject.cluster:
            made_up = make_up_of(
                self.study, sitting.lineup, subject, self.reviewer, is_test=self._is_test
            )
            self._made_up = subject, made_up

    @property
    def _is_test(self) -> bool:
        return self._sitting.queue_kind is Queue.CERTIFY

    @property
    def room(self) -> Room:
        """What the labels may take, so that the make-up and some arguments stay in view."""
        height = self.app.size.height
        body, is_tall = height - _OTHER_LINES, height >= _TALL_FROM
        fewest, wanted, with_arguments = _FEWEST_LINES, _EVIDENCE_LINES, _EVIDENCE_LINES
        if self._made_up and not self._sitting.subject.is_set:
            make_up = self._made_up[1]
            fewest = max(lines_wanted(make_up, 8 if is_tall else 5), fewest)
            parts = lines_wanted(make_up, 8)
            with_arguments = max(parts + (5 if is_tall else 3), _EVIDENCE_LINES)
            # Children stand for all the arguments, so a few more of those are worth less than
            # whole descriptions. Counted words do not.
            is_enough = make_up.kind is PartKind.CHILDREN and not is_tall
            wanted = max(parts, fewest) if is_enough else with_arguments
            if self._is_asked_for:
                wanted = with_arguments = max(with_arguments, body // 2 + 1)
        marking = body - with_arguments
        return Room(min(marking, body * 3 // 5), body - wanted, body - fewest, marking)

    @property
    def _is_asked_for(self) -> bool:
        """Whether the reviewer has called up the siblings, or some of this cluster's arguments."""
        if self._shows_siblings:
            return not self._about_siblings
        showing, made_up = self.contents.evidence.showing, self._made_up
        return bool(made_up and made_up[1] is self._shown and showing and showing.focus)

    def follow(self, column: int, taken: int, *, about_siblings: bool) -> None:
        """Fit above labels that take these lines. Show the siblings for a criterion on them."""
        self._column, lines = column, self.app.size.height - _OTHER_LINES - taken
        if about_siblings != self._about_siblings:
            self._about_siblings = self._shows_siblings = about_siblings
        if self._made_up and self._made_up[1] is not self._shown:
            self._shown = self._made_up[1]
            evidence = evidence_for(self.app, self._sitting.columns[0], is_test=self._is_test)
            self.contents.show(self._shown, evidence, lines)
        self.contents.fit(lines)
        self._arrange()

    def show_contents(self) -> MakeUpAndArguments:
        self._shows_siblings = False
        self._arrange()
        return self.contents

    def next_pane(self) -> None:
        self._shows_siblings = not self._shows_siblings
        self._room_changed()

    @property
    def scrolled(self) -> Rows | None:
        """None if the arguments have no room."""
        if self._lists.display:
            return self._lists
        return self.contents.evidence.arguments if self.contents.evidence.display else None

    def _arrange(self) -> None:
        is_set, count = self._sitting.subject.is_set, len(self._sitting.columns)
        listing, width = is_set or self._shows_siblings, self.app.size.width - _PANE_EDGES
        if self._lists.display != listing or self.contents.display == listing:
            self._lists.display, self.contents.display = listing, not listing
        if (listing, size := self.app.size) != self._capped:
            self._capped = listing, size
            is_capped = size.height >= _TALL_FROM and not listing
            self.styles.max_height = self.contents.most_lines(width) if is_capped else None
        if not listing:
            return
        fit = (width - _SET_MARGIN) // _NARROWEST_SET if is_set else width // _NARROWEST_SIBLINGS
        shown = _window(self._column, count, fit)
        if shown != self._listed:
            (self._show_sets if is_set else self._show_siblings)(shown)
            self._listed = shown

    def _header(self, lead: str, names: dict[int, str], inner: int) -> Text:
        line = Text(lead)
        for name in names.values():
            line.append("│ ", self.palette.border).append(pad(name, inner), self.palette.heading)
        return line

    def _row(self, row: int, leads: list[str], labels: list[str], inner: int) -> list[Text]:
        """One label of each list, side by side."""
        palette, lines = self.palette, []
        margin = _SET_MARGIN if leads else 0
        for lead, *parts in zip_longest(leads, *(wrap(s, inner) for s in labels), fillvalue=""):
            line = Text.assemble((pad(lead, margin), palette.muted))
            for part in parts:
                line.append("│ ", palette.border).append(pad(part, inner))
            line.style = palette.stripe if row % 2 else ""
            lines.append(line)
        return lines

    def _show_siblings(self, shown: range) -> None:
        sitting = self._sitting
        lists = [siblings_by_likeness(sitting.lineup.tree, sitting.columns[c]) for c in shown]
        names = {column: t("Siblings of label {n}", n=column + 1) for column in shown}

        def draw(row: int, width: int) -> list[Text]:
            return self._row(row, [], [own[row] for own in lists], width // len(shown) - 2)

        titled(self._lists, t("The labels that stand beside it in the report"))
        self._lists.show(
            len(lists[0]),
            draw,
            header=lambda width: self._header("", names, width // len(shown) - 2),
            empty=t("This label has no siblings."),
        )

    def _show_sets(self, shown: range) -> None:
        """A row for each cluster: its size and topics, and its label in as many sets as fit."""
        sitting = self._sitting
        tree, sets, level = sitting.lineup.tree, sitting.columns, sitting.subject.level
        clusters = tree.levels[level]
        names = {column: f"{column + 1} {t('List')}" for column in shown}
        for column in shown:
            sitting.note_shown(column)

        def inner(width: int) -> int:
            return (width - _SET_MARGIN) // len(shown) - 2

        def header(width: int) -> Text:
            return self._header(pad(t("Size and topics"), _SET_MARGIN), names, inner(width))

        def draw(row: int, width: int) -> list[Text]:
            cluster, labels = clusters[row], [sets[column].family[row] for column in shown]
            axes = sitting.study.axes(tree, sitting.lineup.subjects[cluster.key])
            words = " ".join([f"{sets[0].arm.size_of(cluster):,}", *(axis.word for axis in axes)])
            height = max(len(wrap(label, inner(width))) for label in labels)
            return self._row(row, wrap(words, _SET_MARGIN - 1, height), labels, inner(width))

        title = t("Label sets of level {level}", level=level)
        if len(shown) < len(sets):
            title += " · " + t("{k} of {n} lists in view", k=len(shown), n=len(sets))
        titled(self._lists, title)
        self._lists.show(len(clusters), draw, header=header, keep_place=self._listed is not None)
