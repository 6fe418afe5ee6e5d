"""The panes above the labels under review: arguments, siblings and children, or label sets."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from labeltui.model.lineup import Entry
from labeltui.study.reviewing import Sitting
from labeltui.text.catalogue import t
from labeltui.text.wrap import pad, wrap
from labeltui.tui.widgets import InApp, Page, Rows, paragraph, titled
from labeltui.tui.widgets.evidence import Evidence, evidence_for

_SIDE_BY_SIDE_FROM = 110
_SET_MARGIN = 22
_NARROWEST_SET = 26
_ROOMY_SET = 44


class Surroundings(Horizontal, InApp):
    """These panes never take the focus. The page keys scroll the active one."""

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self.evidence = Evidence(focusable=False)
        self._sitting = sitting
        panes = [Page(classes="pane", focusable=False) for _ in range(3)]
        self._siblings, self._children, self._sets = panes
        self._side = Vertical(self._siblings, self._children, id="side")
        self._active: Evidence | Rows = self.evidence
        self._entry: Entry | None = None
        self._about_siblings = False

    def compose(self) -> ComposeResult:
        return self.evidence, self._side, self._sets

    def follow(self, column: int, *, about_siblings: bool) -> None:
        """Update the panes for the focused label. Show the siblings for a criterion on them."""
        entry, before = self._sitting.columns[column], self._entry
        new_subject = before is None or before.subject is not entry.subject
        self._entry = entry
        if entry is not before:
            if entry.subject.cluster is None:
                self._show_sets(column, keep_place=not new_subject)
            else:
                self._show_relatives(entry, column)
        if new_subject and entry.subject.cluster:
            self.evidence.show(evidence_for(self.app, entry))
        if new_subject or about_siblings != self._about_siblings:
            self._about_siblings = about_siblings
            self._activate(self._siblings if about_siblings else self.evidence)

    def show_evidence(self) -> Evidence:
        self._activate(self.evidence)
        return self.evidence

    def _activate(self, pane: Evidence | Rows) -> None:
        self._active = pane
        self._arrange()

    def next_pane(self) -> None:
        panes: list[Evidence | Rows] = [self.evidence, self._siblings]
        if self._children.count:
            panes.append(self._children)
        self._activate(panes[(panes.index(self._active) + 1) % len(panes)])

    @property
    def scrolled(self) -> Rows:
        if self._sitting.subject.is_set:
            return self._sets
        return self._active.arguments if isinstance(self._active, Evidence) else self._active

    @on(events.Resize)
    def _arrange(self) -> None:
        is_set = self._sitting.subject.is_set
        wide = self.app.size.width >= _SIDE_BY_SIDE_FROM
        self._sets.display = is_set
        for pane in (self.evidence, self._siblings, self._children):
            has_content = pane is not self._children or self._children.count > 0
            pane.display = not is_set and has_content and (wide or pane is self._active)
            pane.set_class(pane is self._active, "active")
        self._side.display = self._siblings.display or self._children.display

    def _show_relatives(self, entry: Entry, column: int) -> None:
        children = self._sitting.lineup.tree.children(entry.subject.key)
        self._list(self._siblings, entry.siblings, t("This label has no siblings."))
        labels = [f"{entry.arm.labels[c.key].text} ({c.size:,})" for c in children]
        self._list(self._children, labels)
        titled(self._siblings, t("Siblings of label {n}", n=column + 1))
        titled(self._children, t("Children of label {n}", n=column + 1))

    def _list(self, pane: Rows, labels: Sequence[str], empty: str = "") -> None:
        dash = Text("- ", self.palette.muted)
        pane.show(len(labels), lambda i, width: paragraph(labels[i], width, lead=dash), empty=empty)

    def _show_sets(self, focus: int, *, keep_place: bool) -> None:
        """Show a row for each cluster: its size and axes, and its label in as many sets as fit."""
        sitting, palette = self._sitting, self.palette
        tree, sets = sitting.lineup.tree, sitting.columns
        clusters = tree.levels[sitting.subject.level]

        def window(width: int) -> tuple[range, int]:
            room = width - _SET_MARGIN
            all_fit = room >= len(sets) * _NARROWEST_SET and width >= _SIDE_BY_SIDE_FROM - 3
            count = len(sets) if all_fit else max(min(len(sets), room // _ROOMY_SET), 1)
            first = min(focus // count * count, len(sets) - count)
            return range(first, first + count), (width - _SET_MARGIN) // count - 2

        def header(width: int) -> Text:
            shown, inner = window(width)
            line = Text(pad(t("Size and axes"), _SET_MARGIN))
            for column in shown:
                line.append("│ ", palette.border)
                name = pad(f"{column + 1} {t('List')}", inner)
                line.append(name, palette.heading if column == focus else "")
            if len(shown) < len(sets):
                line.rstrip()
                hint = t("(the others: {press[review.move_left]} {press[review.move_right]})")
                line.append(f"  {hint}")
            return line

        def draw(row: int, width: int) -> list[Text]:
            shown, inner = window(width)
            cluster = clusters[row]
            axes = sitting.study.axes(tree, sitting.lineup.subjects[cluster.key])
            labels = [wrap(sets[column].family[row], inner) for column in shown]
            words = " ".join([f"{sets[0].arm.size_of(cluster):,}", *(axis.word for axis in axes)])
            facts = wrap(words, _SET_MARGIN - 1, max(map(len, labels)))
            lines = []
            for fact, *parts in zip_longest(facts, *labels, fillvalue=""):
                line = Text.assemble((pad(fact, _SET_MARGIN), palette.muted))
                for part in parts:
                    line.append("│ ", palette.border).append(pad(part, inner))
                line.style = palette.stripe if row % 2 else ""
                lines.append(line)
            return lines

        titled(self._sets, t("Label sets of level {level}", level=sitting.subject.level))
        self._sets.show(len(clusters), draw, header=header, keep_place=keep_place)
