"""The clusters behind one figure of the Stats screen."""

from collections.abc import Iterable, Sequence

from rich.text import Text
from textual import on

from labeltui.model.lineup import Entry
from labeltui.model.verdict import Answer
from labeltui.study.core import verdicts_on
from labeltui.text.catalogue import t, tn
from labeltui.tui.keymap import footer, keys
from labeltui.tui.screen import StudyScreen
from labeltui.tui.widgets import Dialog, Rows, paragraph
from labeltui.tui.widgets.verdicts import answer_sign, label_lines
from labeltui.views.figures import Drilldown

_INDENT = "  "


class DrilldownDialog(Dialog[Entry]):
    """Lists the clusters. Labels show only on request, since seeing verdicts ends blindness."""

    BINDINGS = keys(
        "behind",
        footer("enter", "open", "Open in Labels", first=True),
        footer("v", "reveal", "Show this label"),
        footer("V", "reveal_all", "Show all"),
    )

    def __init__(self, screen: StudyScreen, figure: Drilldown) -> None:
        self._list = Rows()
        title = f"{figure.title} ({len(figure.labels):,})"
        own = [rater.id for rater in figure.raters] == [screen.reviewer.id]
        own = own and screen.study.is_single_report
        why = t("The labels stay hidden until you ask, so that they do not sway your reviews.")
        super().__init__(
            title, "" if own or not figure.labels else why, self._list, classes="large"
        )
        self._stats = screen
        self._figure = figure
        lineup = screen.study.lineup
        present = {arm.id for arm in lineup.arms}
        self._entries = [lineup.entry(s, arm) for s, arm in figure.labels if arm.id in present]
        self._revealed = {entry.subject.key for entry in self._entries} if own else set()
        empty = t("No cluster is behind this figure.")
        self._list.show(len(self._entries), self._draw, empty=empty)

    def check_action(self, action: str, _: object) -> bool:
        return action == "cancel" or bool(self._entries)

    @on(Rows.Selected)
    def action_open(self) -> None:
        self.dismiss(self._entries[self._list.index])

    def action_reveal(self) -> None:
        self._reveal([self._entries[self._list.index]])

    def action_reveal_all(self) -> None:
        self._reveal(self._entries)

    def _reveal(self, entries: Sequence[Entry]) -> None:
        subjects = list(dict.fromkeys(entry.subject.key for entry in entries))

        def show() -> None:
            self._revealed.update(subjects)
            self._list.redraw()
            self._list.move_to(self._list.index)

        self._stats.reveal(subjects, self._figure.raters, show, arm_names=True)

    def _draw(self, index: int, width: int) -> list[Text]:
        entry, palette = self._entries[index], self.palette
        is_only = len(self.study.lineup.arms) == 1
        arm = "" if is_only else entry.arm.name
        if entry.subject.cluster:
            size = tn("{n} argument", "{n} arguments", entry.size)
            parts = [entry.cluster_id, arm, size]
        else:
            parts = [t("Label set"), arm]
        lines = paragraph(" · ".join(filter(None, parts)), width, palette.accent)
        if entry.subject.key in self._revealed:
            lines += label_lines(entry.label, width, palette, _INDENT)
            lines += [*self._verdict_lines(entry, width), Text()]
        return lines

    def _verdict_lines(self, entry: Entry, width: int) -> Iterable[Text]:
        palette, figure = self.palette, self._figure
        found = verdicts_on(self.study, entry, figure.raters, figure.criteria)
        faulted = {c for _, c, verdict in found if verdict.answer is Answer.FAILING}
        for rater, criterion, verdict in found:
            if len(figure.criteria) > 1 and criterion not in faulted:
                continue
            sign, style = answer_sign(verdict.answer, palette)
            score = "" if verdict.score is None else f"{verdict.score} "
            name = criterion.fault_name if verdict.answer is Answer.FAILING else criterion.name
            head = f"{score}{name} ({rater.name})"
            words = f"{head}: {verdict.rationale}" if verdict.rationale else head
            yield from paragraph(words, width, lead=Text(f"{_INDENT}{sign} ", style))
