"""Editors for a piece of text with a reason: a redaction, a note for readers, the overview."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual import on
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Input, TextArea

from labeltui import views
from labeltui.model.judge import ModelConfig
from labeltui.model.remark import Priority
from labeltui.model.tree import Arm
from labeltui.study import filing, fixing, improving
from labeltui.study.calling import PaidWork
from labeltui.study.core import Study
from labeltui.text.catalogue import t, tn
from labeltui.text.differences import sentences_of
from labeltui.text.safe import printable
from labeltui.tui.keymap import footer, keys
from labeltui.tui.screens.labels.measuring import ask_an_llm
from labeltui.tui.themes import Palette
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets import Dialog, InApp, Lines, Page, paragraph, titled
from labeltui.tui.widgets.verdicts import fault_lines


class Edited(NamedTuple):
    text: str
    reason: str


class ReasonLine(Horizontal, InApp):
    """One line for an optional reason."""

    DEFAULT_CSS = "ReasonLine { height: 1; margin: 0 1; } ReasonLine Input { width: 1fr; }"

    def __init__(self, value: str = "") -> None:
        self.input = Input(value, t("Optional. Tab comes here."), compact=True)
        title = Lines(lambda _: [Text(t("Why:"), self.palette.muted)])
        title.styles.width = cell_len(t("Why:")) + 1
        super().__init__(title, self.input)


class TextEditor(Dialog[Edited]):
    CSS_PATH = "editors.tcss"
    AUTO_FOCUS = "TextArea"
    BINDINGS = keys("edit", footer("enter,ctrl+s", "save", "Save", first=True))

    def __init__(
        self, title: str, about: str, start: Edited, *panes: Widget, classes: str = ""
    ) -> None:
        self._start, self._shown = start, printable(start.text)
        self.area = TextArea(self._shown, compact=True, highlight_cursor_line=False)
        reason = ReasonLine(start.reason)
        self._reason = reason.input
        text = titled(Vertical(self.area, id="edited", classes="pane"), t("Text"))
        super().__init__(title, about, *panes[:1], text, reason, *panes[1:], classes=classes)

    @property
    def text(self) -> str:
        """Unchanged, it keeps even the characters that do not show."""
        return self._start.text if self.area.text == self._shown else self.area.text

    def action_save(self) -> None:
        self.dismiss(Edited(self.text, self._reason.value))

    def has_changes(self) -> bool:
        return Edited(self.text, self._reason.value) != self._start


def sentence_lines(
    text: str, check: "fixing.OverviewCheck", width: int, palette: Palette
) -> list[Text]:
    """Each doubtful sentence, by its number, with what is wrong with it."""
    lines, sentences = [], sentences_of(text)
    for flag in check.flags:
        sign, name, reason = views.overview.flag_words(flag)
        name = t("Sentence {n}", n=sentences.index(flag.sentence) + 1) + f" · {name}"
        style = palette.failing if flag.priority is Priority.CHANGE else palette.unsure
        lines += fault_lines(sign, name, reason, width, style)
    return lines


class OverviewEditor(TextEditor):
    BINDINGS = keys(
        "overview",
        footer("enter,ctrl+s", "save", "Save", first=True),
        footer("ctrl+t", "check", "Check with an LLM", first=True),
        footer("ctrl+g", "draft", "New draft", first=True),
        footer("pageup", "page('up')", "Scroll the labels", first=True),
        footer("pagedown", "page('down')", "Scroll the labels", first=True),
    )

    def __init__(
        self, arm: Arm, item: "fixing.ListedOverview", labels: Sequence[tuple[int, str]]
    ) -> None:
        self._arm, self._labels, self._flags = arm, labels, item.check.flags
        text = item.overview.text
        self._top = Page(classes="pane", focusable=False)
        self._checks = Page(id="checks", classes="pane")
        panes = titled(self._top, t("Top-level labels")), titled(self._checks, t("Checks"))
        super().__init__(t("Overview"), "", Edited(text, ""), *panes, classes="large")

    def on_mount(self) -> None:
        self._top.write(lambda width: sized_lines(self._labels, width, self.palette))
        self._run_checks()
        self.area.move_cursor(self._first_doubt())

    def _first_doubt(self) -> tuple[int, int]:
        """After the first flagged words, or else at the end."""
        text, end = self.area.text, len(self.area.text)
        for flag in self._flags[:1]:
            if (start := text.find(flag.sentence)) >= 0:
                words = next((w for w in flag.words if w in flag.sentence), flag.sentence)
                end = text.index(words, start) + len(words)
        *above, line = text[:end].split("\n")
        return len(above), len(line)

    def action_save(self) -> None:
        def ask(check: "fixing.OverviewCheck") -> None:
            if not self.is_attached:
                return
            if n := len({flag.sentence for flag in check.flags}):
                left = tn("{n} sentence is still flagged.", "{n} sentences are still flagged.", n)
                self.app.confirm(t("Save it all the same?"), left, save)
            else:
                save()

        save = super().action_save
        check = partial(fixing.check_overview, arm=self._arm, text=self.text)
        self.app.jobs.compute("saving", check, ask, Awaited.DIALOG)

    @on(TextArea.Changed)
    def _run_checks(self) -> None:
        arm, text, palette = self._arm, self.text, self.palette

        def show(check: "fixing.OverviewCheck") -> None:
            def draw(width: int) -> list[Text]:
                verdict = paragraph(views.overview.verdict(text, check), width, palette.muted)
                return [*sentence_lines(text, check, width, palette), *verdict]

            if self.is_attached:
                self._checks.write(draw)

        self.app.jobs.compute("draft", lambda study: fixing.check_overview(study, arm, text), show)

    def _judge(self, study: Study, llm: ModelConfig) -> "improving.OverviewJudge":
        return improving.OverviewJudge(filing.filer_for(study, llm), self._arm)

    def action_check(self) -> None:
        def plan(study: Study, llm: ModelConfig) -> PaidWork[None]:
            return self._judge(study, llm).check(study, text)

        text = self.text
        ask_an_llm(self.app, t("Checking…"), plan, lambda _: self._run_checks())

    def action_draft(self) -> None:
        def plan(study: Study, llm: ModelConfig) -> PaidWork[str]:
            return self._judge(study, llm).draft(study)

        def take(text: str) -> None:
            if self.is_attached:
                self.area.replace(text, (0, 0), self.area.document.end)
                self.notify(t("This draft is model-written. Read it before you save it."))

        ask_an_llm(self.app, t("Suggesting"), plan, take)

    def action_page(self, way: str) -> None:
        self._top.action_page(-1 if way == "up" else 1)


def sized_lines(labels: Sequence[tuple[int, str]], width: int, palette: Palette) -> list[Text]:
    """Labels after their clusters' sizes."""
    digits = len(str(max((size for size, _ in labels), default=0)))
    leads = ((Text(f"{size:>{digits}} ", palette.muted), text) for size, text in labels)
    return [line for lead, text in leads for line in paragraph(text, width, lead=lead)]
