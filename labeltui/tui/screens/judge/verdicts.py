"""A judge's verdicts beside the labels. Open these only through `StudyScreen.reveal`."""

from collections.abc import Sequence
from dataclasses import replace

from rich.cells import cell_len
from rich.text import Text
from textual import events, on
from textual.containers import Horizontal
from textual.widget import Widget

from labeltui.model.call import Call
from labeltui.model.judge import JudgeConfig
from labeltui.model.lineup import Entry, Subject
from labeltui.model.rater import Rater
from labeltui.model.verdict import Answer, Verdict
from labeltui.study import judging
from labeltui.study.core import verdicts_on
from labeltui.text.catalogue import listed, t
from labeltui.text.wrap import clip, pad
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screens.judge.editor import PromptEditor
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import Choose, Dialog, Lines, Page, Rows, paragraph, titled
from labeltui.tui.widgets.evidence import Evidence, evidence_for, verdict_evidence
from labeltui.tui.widgets.verdicts import answer_sign, label_lines, score_words
from labeltui.views.calls import call_words, outline, parameters, prompt_parts
from labeltui.views.judges import disagreement_kind, disagreement_summary


def subject_name(subject: Subject) -> str:
    return subject.cluster.id if subject.cluster else t("set {level}", level=subject.level)


def _verdict_lines(
    head: str, verdict: Verdict, reason: str, width: int, palette: Palette
) -> list[Text]:
    sign, style = answer_sign(verdict.answer, palette)
    style = palette.muted if sign == "?" else style
    head += "" if verdict.score is None else f" {verdict.score}"
    if verdict.confidence is not None:
        head += f" ({verdict.confidence:.0%})"
    cited = ", ".join(str(position + 1) for position in verdict.cites[:5]) if verdict.call else ""
    text = " ".join(filter(None, [f"{head}:" if reason else head, reason, cited and f"[{cited}]"]))
    lines = paragraph(text, width, lead=Text(f"{sign} ", style))
    lines[0].stylize(style, 2, 2 + len(head))
    return lines


class _AboutVerdicts(Dialog[bool]):
    BINDINGS = keys(
        "verdicts",
        footer("enter", "evidence", "Evidence", first=True),
        footer("p", "calls", "Prompt and reply"),
    )

    def __init__(self, title: str, text: str, judge: Rater, *below: Widget) -> None:
        self._judge, self._list = judge, Rows(id="list")
        super().__init__(title, text, self._list, *below, classes="large")

    def chosen(self) -> tuple[Entry, Verdict | None]:
        raise NotImplementedError

    @on(Rows.Selected)
    def action_evidence(self) -> None:
        entry, verdict = self.chosen()
        if entry.subject.cluster:
            self.app.push_screen(verdict_evidence(self.app, entry, verdict))

    def action_calls(self) -> None:
        entry, verdict = self.chosen()
        calls = judging.calls_behind(self.study, self._judge, entry.subject)
        if len(calls) == 1:
            self._read(calls[0])
            return
        own = next((call for call in calls if verdict and call.id == verdict.call), None)
        options = [(call_words(call), call) for call in calls]
        self.app.ask(Choose(t("Which call?"), options, current=own), self._read)

    def _read(self, call: Call) -> None:
        self.app.push_screen(CallDialog(call))


class VerdictsDialog(_AboutVerdicts):
    """Every label of one subject, each with its faults first."""

    def __init__(self, judge: Rater, subject: Subject, error: str = "") -> None:
        super().__init__(f"{subject_name(subject)} · {judge.name}", error, judge)
        self._groups: dict[tuple[str, str], list[Entry]] = {}
        for entry in self.study.lineup.entries(subject):
            self._groups.setdefault((entry.wording, entry.context), []).append(entry)
        self._rows: list[tuple[Entry, Verdict | None]] = []
        for entry, *_ in self._groups.values():
            verdicts = [each.verdict for each in verdicts_on(self.study, entry, [judge])]
            verdicts.sort(key=lambda v: (v.answer is not Answer.FAILING, v.answer is Answer.UNSURE))
            self._rows += [(entry, verdict) for verdict in [None, *verdicts]]
        self._list.show(len(self._rows), self._draw)

    def chosen(self) -> tuple[Entry, Verdict | None]:
        return self._rows[self._list.index]

    def _draw(self, row: int, width: int) -> list[Text]:
        (entry, verdict), palette = self._rows[row], self.palette
        if verdict:
            failing = verdict.answer is Answer.FAILING
            name = self.study.rubric.name_of(verdict.criterion, as_fault=failing)
            return _verdict_lines(name, verdict, verdict.rationale, width, palette)
        arms = listed(e.arm.name for e in self._groups[entry.wording, entry.context])
        facts = [arms, score_words(self.study.sheet(self._judge).judgment(entry))]
        first = self._rows[row + 1][1] if row + 1 < len(self._rows) else None
        if first and first.call and first.evidence != "all":
            facts.append(t("arguments shown: {scope}", scope=first.evidence))
        heading = paragraph(" · ".join(facts), width, palette.heading)
        return [Text()] * bool(row) + heading + label_lines(entry.label, width, palette)


def _columns(found: judging.Disagreement) -> tuple[str, str, str]:
    return disagreement_kind(found), subject_name(found.entry.subject), found.criterion.fault_name


class DisagreementsDialog(_AboutVerdicts):
    """Lists where a judge and a reviewer differ. Returns True to ask for a rerun."""

    DEFAULT_CSS = """
    DisagreementsDialog #list { height: 25%; max-height: 10; }
    DisagreementsDialog #reasons, DisagreementsDialog Evidence { width: 1fr; height: 100%; }
    """
    BINDINGS = keys(
        "disagreements",
        footer("x", "example", "Example"),
        footer("e", "edit_prompt", "Edit prompt"),
        footer("r", "rerun", "Rerun"),
    )

    def __init__(
        self,
        reviewer: Rater,
        judge: Rater,
        config: JudgeConfig | None,
        found: Sequence[judging.Disagreement],
    ) -> None:
        self._reviewer, self._config, self._found = reviewer, config, found
        columns = zip(*map(_columns, found), strict=True)
        self._widths = [min(max(map(cell_len, column)), 24) for column in columns]
        self._reasons, self._evidence = Page(id="reasons", classes="pane"), Evidence()
        title = disagreement_summary(reviewer, judge, found)
        super().__init__(title, "", judge, Horizontal(self._reasons, self._evidence))
        self._list.show(len(found), self._draw)

    def check_action(self, action: str, _: object) -> bool:
        return self._config is not None or action not in ("example", "edit_prompt", "rerun")

    def chosen(self) -> tuple[Entry, Verdict | None]:
        found = self._found[self._list.index]
        return found.entry, found.verdict

    def _draw(self, row: int, width: int) -> Text:
        found, palette = self._found[row], self.palette
        example = self._config and found.entry.subject.key in self._config.examples
        facts = zip(_columns(found), self._widths, strict=True)
        kind, *rest = (pad(fact, n) + "  " for fact, n in facts)
        line = Text.assemble(
            (kind, palette.failing if found.missed else palette.unsure),
            *rest,
            (f"[{t('example')}] " if example else "", palette.accent),
        )
        return line.append(clip(found.entry.label.text, width - line.cell_len), palette.muted)

    @on(events.Mount)
    @on(Rows.Highlighted)
    def _show_reasons(self) -> None:
        found, palette = self._found[self._list.index], self.palette
        comment = judging.comment_on(self.study, self._reviewer, found.entry)

        def draw(width: int) -> list[Text]:
            reason = found.verdict.rationale
            return [
                *paragraph(str(found.criterion.check), width, palette.muted),
                *_verdict_lines(self._reviewer.name, found.review, comment, width, palette),
                *_verdict_lines(self._judge.name, found.verdict, reason, width, palette),
                Text(),
                *label_lines(found.entry.label, width, palette),
            ]

        titled(self._reasons, str(found.criterion.name)).write(draw)
        self._evidence.display = found.entry.subject.cluster is not None
        if found.entry.subject.cluster:
            self._evidence.show(evidence_for(self.app, found.entry, found.verdict))

    def _keep(self, config: JudgeConfig) -> None:
        self._config = config
        judging.keep_draft(self.study, config)
        self._list.redraw()

    def action_example(self) -> None:
        if config := self._config:
            chosen = list(set(config.examples) ^ {self.chosen()[0].subject.key})
            self._keep(judging.with_examples(self.study, config, self._reviewer, chosen))

    def action_edit_prompt(self) -> None:
        if config := self._config:
            editor = PromptEditor(config)
            self.app.ask(editor, lambda prompt: self._keep(replace(config, prompt=prompt)))

    def action_rerun(self) -> None:
        self.dismiss(True)


class CallDialog(Dialog[bool]):
    """One call to an LLM: what was sent and what came back, a page each."""

    DEFAULT_CSS = "CallDialog #pages { margin-bottom: 1; }"
    BINDINGS = keys(
        "call",
        footer("tab,right,l", "turn(1)", "Next page", first=True),
        key("shift+tab,left,h", "turn(-1)", "Previous page", first=True),
    )

    def __init__(self, call: Call) -> None:
        reply = call.reply or t("(empty)")
        self._pages = [
            (t("Prompt"), prompt_parts(call)),
            (t("Reply"), [("", outline(reply))]),
            (t("Raw reply"), [("", reply)]),
            (t("Parameters"), [("", outline(parameters(call)))]),
        ]
        self._open = 0
        self._titles = Lines(self._draw_titles, id="pages")
        self._page = Page()
        self._page.write(self._draw)
        super().__init__(call_words(call), call.error, self._titles, self._page, classes="large")

    def _draw_titles(self, width: int) -> list[Text]:
        titles = [Text(f" {title} ", self.palette.muted) for title, _ in self._pages]
        titles[self._open] = Text(f"[{self._pages[self._open][0]}]", self.palette.heading)
        return [Text(" ").join(titles)]

    def _draw(self, width: int) -> list[Text]:
        lines = []
        for heading, text in self._pages[self._open][1]:
            lines += [Text(heading, self.palette.heading)] if heading else []
            for line in text.splitlines():
                words = line.lstrip(" ")
                indent = min(len(line) - len(words), width // 2)
                lines += paragraph(words, width, lead=" " * indent) or [Text()]
            lines.append(Text())
        return lines

    def action_turn(self, step: int) -> None:
        self._open = (self._open + step) % len(self._pages)
        self._titles.redraw()
        self._page.write(self._draw)
