"""The editor for one label, beside its evidence and the built-in checks."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text
from textual import on
from textual.containers import Container, Vertical
from textual.widgets import Input, TextArea

from labeltui.model.errors import UserError
from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater
from labeltui.model.tree import Label
from labeltui.study import fixing, improving
from labeltui.study.core import Study
from labeltui.study.fixing import Flag
from labeltui.text.catalogue import t, tn
from labeltui.text.page import Note
from labeltui.text.safe import one_line, printable
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.llm.paid_work import PaidRun
from labeltui.tui.screens.labels.details import counted_before, unchecked_words
from labeltui.tui.screens.labels.drawing import flag_lines
from labeltui.tui.screens.labels.editors import ReasonLine, sized_lines
from labeltui.tui.screens.labels.measuring import measure_wording
from labeltui.tui.widgets import Choose, Dialog, InApp, Page, Reader, paragraph, titled
from labeltui.tui.widgets.evidence import ClusterEvidence, Evidence
from labeltui.tui.widgets.results import block_lines
from labeltui.tui.widgets.rows import FittedPage
from labeltui.views.proposals import wording_note

_WIDE_FROM, _TALL_FROM = 120, 30


class ClusterFacts(NamedTuple):
    """What the editor shows of a cluster besides its label and arguments."""

    size: str
    children: Sequence[tuple[int, str]]
    merged: Sequence[tuple[str, Label]]
    """The id and label of each cluster that became part of it."""
    note: str
    is_changed: bool
    """Whether it has gained or lost arguments."""
    is_blind: bool
    """Whether the built-in judge's findings are hidden."""


class FixEditor(Dialog[Label]):
    CSS_PATH = "fix_editor.tcss"
    AUTO_FOCUS = "Input"
    BINDINGS = keys(
        "fix",
        footer("enter,ctrl+s", "save", "Save", first=True),
        key("ctrl+u", "clear", "Clear the field", first=True),
        footer("ctrl+t", "measure", "Measure", first=True),
        footer("ctrl+l", "children", "Child labels", first=True),
        footer("ctrl+o", "other_wording", "Other wordings", first=True),
        footer("ctrl+g", "suggest", "Ask an LLM", first=True),
        footer("ctrl+n", "axis", "Next topic", first=True),
        footer("pageup", "page('up')", "Scroll the evidence", first=True),
        footer("pagedown", "page('down')", "Scroll the evidence", first=True),
        footer("ctrl+f", "search", "Search", first=True),
    )

    def __init__(
        self,
        entry: Entry,
        evidence: ClusterEvidence,
        flags: Sequence[Flag],
        raters: Sequence[Rater],
        start: Label,
        around: ClusterFacts,
    ) -> None:
        why = ReasonLine(around.note)
        self._around, self.reason = around, why.input
        self._children = FittedPage(id="children", classes="pane", focusable=False)
        self._children.display = bool(around.children)
        self._entry, self._flags, self._raters, self._start = entry, flags, raters, start
        self._measured: dict[str, Note] = {}
        self._evidence = Evidence(focusable=False)
        self._evidence.show(evidence)
        self._shown = Label(one_line(start.text), printable(start.description))
        self._label = Input(self._shown.text, compact=True, select_on_focus=False)
        self._description = TextArea(
            self._shown.description, compact=True, highlight_cursor_line=False
        )
        self._checks = Page(id="checks", classes="pane")
        description = Vertical(self._description, id="description", classes="pane")
        panes = (
            titled(
                Vertical(self._label, id="label", classes="pane"),
                t("Label ({press[fix.clear]} clears it)"),
            ),
            titled(description, t("Description (Tab to read or edit it all)")),
            why,
            titled(self._checks, t("Checks")),
        )
        title = f"{t('Fix {id}', id=entry.cluster_id)} · {around.size}"
        titled(self._children, tn("{n} child label", "{n} child labels", len(around.children)))
        above = Container(self._children, self._evidence, id="above")
        super().__init__(title, "", above, *panes, classes="large")

    def on_resize(self) -> None:
        self.set_class(self.app.size.width >= _WIDE_FROM, "wide")
        self.set_class(self.app.size.height < _TALL_FROM, "short")
        self.set_class(not self._around.children, "leaf")

    def _child_lines(self, width: int) -> list[Text]:
        return sized_lines(self._around.children, width, self.palette)

    def check_action(self, action: str, _: object) -> bool:
        if action == "other_wording":
            return not self.study.is_single_report or bool(self._around.merged)
        return action != "children" or bool(self._around.children)

    def action_clear(self) -> None:
        if isinstance(self.focused, Input | TextArea):
            self.focused.clear()

    def action_children(self) -> None:
        self.app.push_screen(Reader(t("Child labels"), self._child_lines))

    def on_mount(self) -> None:
        self._children.write(self._child_lines)
        self._checks.write(lambda _: [Text(t("Checking…"), self.palette.muted)])
        self._run_checks()

    @property
    def _draft(self) -> Label:
        """The label as typed. An unchanged field keeps even the characters that do not show."""
        typed = Label(self._label.value, self._description.text)
        fields = zip(typed, self._shown, self._start, strict=True)
        return Label(*(exact if now == shown else now for now, shown, exact in fields))

    @on(Input.Changed)
    @on(TextArea.Changed)
    def _run_checks(self) -> None:
        entry, draft, raters, standing = self._entry, self._draft, self._raters, self._flags

        if self._around.is_blind:
            hidden = t("The built-in judge's checks are hidden, so that you can still test it.")
            self._show_checks(standing if draft == entry.label else (), hidden)
            return

        def check(study: Study) -> tuple[Sequence[Flag], str]:
            found = fixing.assess_draft(study, entry, draft, raters)
            if draft == entry.label and standing:
                return standing, ""
            return found.flags(), "" if found.checked else unchecked_words(found)

        self.app.jobs.compute("draft", check, lambda found: self._show_checks(*found))

    def _show_checks(self, flags: Sequence[Flag], unchecked: str) -> None:
        palette = self.palette

        def draw(width: int) -> list[Text]:
            lines = []
            for cluster_id, label in self._around.merged:
                said = t("Took in {id}: {label}", id=cluster_id, label=label.text)
                lines += paragraph(said, width, palette.accent)
            lines += flag_lines(flags, width, palette)
            lines += counted_before(width, palette) * (bool(flags) and self._around.is_changed)
            lines += paragraph(unchecked, width, palette.accent) if unchecked else []
            return lines or [Text(t("✓ The built-in judge finds no fault."), palette.fine)]

        if self.is_attached:
            measured = list(filter(None, [self._measured.get(self._draft.text)]))
            self._checks.write(lambda width: block_lines(measured, width, palette) + draw(width))

    def action_measure(self) -> None:
        def show(result: "improving.WordingResult") -> None:
            self._measured[text] = wording_note(result)
            if self.is_attached:
                self._run_checks()

        text = self._draft.text
        measure_wording(self.app, self._entry, text, show)

    def _offer(self, title: str, labels: Sequence[tuple[str, Label]]) -> None:
        def take(label: Label) -> None:
            self._label.value = one_line(label.text)
            self._description.text = printable(label.description)

        options = [(f"{lead}{new.text}\n{new.description}".strip(), new) for lead, new in labels]
        self.app.ask(Choose(title, options), take)

    def action_other_wording(self) -> None:
        named = fixing.may_name_arms(self.study, self.reviewer)
        others = [
            (f"[{', '.join(entry.arm.name for entry in group)}] " * named, group[0].label)
            for group in self.study.lineup.distinct(self._entry.subject)
            if group[0].label != self._draft
        ]
        if not named:  # The arms' own order would give their names away.
            others.sort(key=lambda other: other[1].text)
        others += [(f"[{cluster_id}] ", label) for cluster_id, label in self._around.merged]
        if not others:
            raise UserError(t("There is no other wording for this cluster."))
        self._offer(t("Take another wording"), others)

    def action_suggest(self) -> None:
        def offer(labels: Sequence[Label]) -> None:
            if self.is_attached:
                self._offer(t("Take a suggestion"), [("", label) for label in labels])

        ask_for_suggestions(self, self._entry, self._flags, offer)

    def action_axis(self) -> None:
        self._evidence.pick_axis()

    def action_search(self) -> None:
        self._evidence.search()

    def action_page(self, way: str) -> None:
        self._evidence.arguments.action_page(-1 if way == "up" else 1)

    def action_save(self) -> None:
        if not self._draft.text.strip():
            raise UserError(t("A label cannot be empty."))
        self.dismiss(self._draft)

    def has_changes(self) -> bool:
        return self._draft != self._start or self.reason.value != self._around.note


def ask_for_suggestions(
    screen: InApp,
    entry: Entry,
    flags: Sequence[Flag],
    then: Callable[[Sequence[Label]], object],
) -> None:
    """`then` gets at least one label, unless the user cancels or the call fails."""
    paid: PaidRun[list[Label]] = PaidRun(screen.app, t("Suggesting"), then)
    paid.begin_with_model(lambda study, llm: fixing.plan_suggestions(study, llm, entry, flags))
