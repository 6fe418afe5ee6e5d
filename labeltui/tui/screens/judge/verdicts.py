"""A judge's verdicts beside the labels. Open these only through `StudyScreen.reveal`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from rich.cells import cell_len
from rich.text import Text
from textual.containers import Horizontal
from textual.widget import Widget

from labeltui.model.call import Call
from labeltui.model.judge import JudgeConfig
from labeltui.model.lineup import Entry, Subject
from labeltui.model.rater import Rater
from labeltui.model.verdict import Answer, Verdict
from labeltui.study import judging
from labeltui.study.core import Study, verdicts_on
from labeltui.study.judging import calls_behind, keep_draft
from labeltui.text.catalogue import later, listed, t
from labeltui.text.wrap import clip, pad
from labeltui.tui.keymap import key, keys
from labeltui.tui.screens.judge.call import CallDialog
from labeltui.tui.screens.judge.editor import PromptEditor
from labeltui.tui.themes import Palette
from labeltui.tui.widgets.dialogs import Choose, Dialog
from labeltui.tui.widgets.drawn import paragraph, plain
from labeltui.tui.widgets.evidence import ClusterEvidence, Evidence, EvidenceDialog
from labeltui.tui.widgets.rows import Page, Rows
from labeltui.tui.widgets.verdicts import focus_on, label_lines, score_words
from labeltui.views.calls import call_words
from labeltui.views.judges import disagreement_kind, disagreement_summary


def subject_name(subject: Subject) -> str:
    return subject.cluster.id if subject.cluster else t("set {level}", level=subject.level)


def _verdict_lines(
    head: str, verdict: Verdict, reason: str, width: int, palette: Palette
) -> list[Text]:
    sign, style = {
        Answer.FINE: ("✓", palette.fine),
        Answer.FAILING: ("✗", palette.failing),
    }.get(verdict.answer, ("?", palette.muted))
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
        key("enter", "evidence", later("Evidence"), show=True, first=True),
        key("p", "calls", later("Prompt and reply"), show=True),
    )

    def __init__(self, title: str, study: Study, judge: Rater) -> None:
        super().__init__(title, classes="large")
        self._study = study
        self._judge = judge
        self._list = Rows(id="list")

    def chosen(self) -> tuple[Entry, Verdict | None]:
        raise NotImplementedError

    def _exhibit(self) -> ClusterEvidence | None:
        (entry, verdict), study = self.chosen(), self._study
        if entry.subject.cluster is None:
            return None
        tree, focus = (
            study.tree(entry.arm.tree),
            focus_on(verdict, study.rubric) if verdict else None,
        )
        return ClusterEvidence(tree, entry.subject.cluster, study.axes(tree, entry.subject), focus)

    def on_rows_selected(self) -> None:
        self.action_evidence()

    def action_evidence(self) -> None:
        entry, verdict = self.chosen()
        if exhibit := self._exhibit():
            reason = verdict.rationale if verdict else ""
            self.app.push_screen(EvidenceDialog(entry.label.text, exhibit, reason))

    def action_calls(self) -> None:
        entry, verdict = self.chosen()
        calls = calls_behind(self._study, self._judge, entry.subject)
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

    def __init__(self, study: Study, judge: Rater, subject: Subject, error: str = "") -> None:
        super().__init__(f"{subject_name(subject)} · {judge.name}", study, judge)
        self._text = error
        self._groups: dict[tuple[str, str], list[Entry]] = {}
        for entry in study.lineup.entries(subject):
            self._groups.setdefault((entry.wording, entry.context), []).append(entry)
        self._rows: list[tuple[Entry, Verdict | None]] = []
        for entry, *_ in self._groups.values():
            verdicts = [each.verdict for each in verdicts_on(study, entry, [judge])]
            verdicts.sort(key=lambda v: (v.answer is not Answer.FAILING, v.answer is Answer.UNSURE))
            self._rows += [(entry, verdict) for verdict in [None, *verdicts]]

    def body(self) -> Iterable[Widget]:
        self._list.show(len(self._rows), self._draw)
        yield self._list

    def chosen(self) -> tuple[Entry, Verdict | None]:
        return self._rows[self._list.index]

    def _draw(self, row: int, width: int) -> list[Text]:
        (entry, verdict), palette = self._rows[row], self.app.palette
        if verdict:
            failing = verdict.answer is Answer.FAILING
            name = self._study.rubric.name_of(verdict.criterion, as_fault=failing)
            return _verdict_lines(name, verdict, verdict.rationale, width, palette)
        arms = listed(e.arm.name for e in self._groups[entry.wording, entry.context])
        facts = [arms, score_words(self._study.sheet(self._judge).judgment(entry))]
        first = self._rows[row + 1][1] if row + 1 < len(self._rows) else None
        if first and first.call and first.evidence != "all":
            facts.append(t("arguments shown: {scope}", scope=first.evidence))
        heading = paragraph(" · ".join(facts), width, palette.heading)
        return [Text()] * bool(row) + heading + label_lines(entry.label, width, palette)


def _facts(found: judging.Disagreement) -> tuple[str, str, str]:
    return disagreement_kind(found), subject_name(found.entry.subject), found.criterion.fault_name


class DisagreementsDialog(_AboutVerdicts):
    """Where a judge and a reviewer differ, with the ways to mend that. True asks for a rerun."""

    DEFAULT_CSS = """
    DisagreementsDialog #list { height: 25%; max-height: 10; }
    DisagreementsDialog Horizontal { height: 1fr; }
    DisagreementsDialog #reasons, DisagreementsDialog Evidence { width: 1fr; height: 100%; }
    """
    BINDINGS = keys(
        "disagreements",
        key("x", "example", later("Example"), show=True),
        key("e", "edit_prompt", later("Edit prompt"), show=True),
        key("r", "rerun", later("Rerun"), show=True),
    )

    def __init__(
        self,
        study: Study,
        reviewer: Rater,
        judge: Rater,
        config: JudgeConfig | None,
        found: Sequence[judging.Disagreement],
    ) -> None:
        super().__init__(disagreement_summary(reviewer, judge, found), study, judge)
        self._reviewer = reviewer
        self._config = config
        self._found = found
        self._widths = [
            min(max(map(cell_len, column)), 24) for column in zip(*map(_facts, found), strict=True)
        ]
        self._reasons = Page(id="reasons", classes="pane")
        self._evidence = Evidence()

    def body(self) -> Iterable[Widget]:
        self._list.show(len(self._found), self._draw)
        yield self._list
        yield Horizontal(self._reasons, self._evidence)

    def on_mount(self) -> None:
        self.on_rows_highlighted()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._config is not None or action not in ("example", "edit_prompt", "rerun")

    def chosen(self) -> tuple[Entry, Verdict | None]:
        found = self._found[self._list.index]
        return found.entry, found.verdict

    def _draw(self, row: int, width: int) -> Text:
        found, palette = self._found[row], self.app.palette
        subject = found.entry.subject
        example = self._config and subject.key in self._config.examples
        kind, *rest = (
            pad(fact, n) + "  " for fact, n in zip(_facts(found), self._widths, strict=True)
        )
        line = Text.assemble(
            (kind, palette.failing if found.missed else palette.unsure),
            *rest,
            (f"[{t('example')}] " if example else "", palette.accent),
        )
        return line.append(clip(found.entry.label.text, width - line.cell_len), palette.muted)

    def on_rows_highlighted(self) -> None:
        found, palette = self._found[self._list.index], self.app.palette
        comment = judging.comment_on(self._study, self._reviewer, found.entry)

        def draw(width: int) -> list[Text]:
            return [
                *paragraph(str(found.criterion.check), width, palette.muted),
                *_verdict_lines(self._reviewer.name, found.review, comment, width, palette),
                *_verdict_lines(
                    self._judge.name, found.verdict, found.verdict.rationale, width, palette
                ),
                Text(),
                *label_lines(found.entry.label, width, palette),
            ]

        self._reasons.border_title = plain(str(found.criterion.name))
        self._reasons.write(draw)
        exhibit = self._exhibit()
        self._evidence.display = exhibit is not None
        if exhibit:
            self._evidence.show(exhibit)

    def _change(self, change: Callable[[JudgeConfig], JudgeConfig]) -> None:
        assert self._config
        self._config = change(self._config)
        keep_draft(self._study, self._config)
        self._list.redraw()

    def action_example(self) -> None:
        subject = {self.chosen()[0].subject.key}

        def toggled(config: JudgeConfig) -> JudgeConfig:
            chosen = list(set(config.examples) ^ subject)
            return judging.with_examples(self._study, config, self._reviewer, chosen)

        self._change(toggled)

    def action_edit_prompt(self) -> None:
        assert self._config
        editor = PromptEditor(self._study, self._config)
        self.app.ask(editor, lambda prompt: self._change(lambda c: replace(c, prompt=prompt)))

    def action_rerun(self) -> None:
        self.dismiss(True)
