"""A judge's verdicts beside the labels. Open these only through `StudyScreen.reveal`."""

from rich.text import Text
from textual import on
from textual.widget import Widget

from labeltui.model.call import Call
from labeltui.model.lineup import Entry, Subject
from labeltui.model.rater import Rater
from labeltui.model.verdict import Answer, Verdict
from labeltui.study import judging
from labeltui.study.core import verdicts_on
from labeltui.text.catalogue import listed, t
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import Choose, Dialog, Lines, Page, Rows, paragraph
from labeltui.tui.widgets.evidence import verdict_evidence
from labeltui.tui.widgets.verdicts import answer_sign, label_lines, score_words
from labeltui.views.calls import call_words, outline, parameters, prompt_parts


def subject_name(subject: Subject) -> str:
    if subject.cluster:
        return subject.cluster.id
    return t("Level {level} as a whole", level=subject.level)


def verdict_lines(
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


class AboutVerdicts(Dialog[bool]):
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


class VerdictsDialog(AboutVerdicts):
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
            return verdict_lines(name, verdict, verdict.rationale, width, palette)
        arms = listed(e.arm.name for e in self._groups[entry.wording, entry.context])
        facts = [arms] * (len(self.study.lineup.arms) > 1)
        facts.append(score_words(self.study.sheet(self._judge).judgment(entry)))
        first = self._rows[row + 1][1] if row + 1 < len(self._rows) else None
        if first and first.call and first.evidence != "all":
            facts.append(t("arguments shown: {scope}", scope=first.evidence))
        heading = paragraph(" · ".join(facts), width, palette.heading)
        return [Text()] * bool(row) + heading + label_lines(entry.label, width, palette)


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
