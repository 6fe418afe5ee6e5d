"""Where a judge and a reviewer differ. Open it only through `StudyScreen.reveal`."""

from collections.abc import Sequence
from dataclasses import replace

from rich.cells import cell_len
from rich.text import Text
from textual import events, on
from textual.containers import Horizontal

from labeltui.model.judge import JudgeConfig
from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater
from labeltui.model.verdict import Verdict
from labeltui.study import judging
from labeltui.text.catalogue import t
from labeltui.text.wrap import clip, pad
from labeltui.tui.keymap import footer, keys
from labeltui.tui.screens.judge.editor import PromptEditor
from labeltui.tui.screens.judge.verdicts import AboutVerdicts, subject_name, verdict_lines
from labeltui.tui.widgets import Page, Rows, paragraph, titled
from labeltui.tui.widgets.evidence import Evidence, evidence_for
from labeltui.tui.widgets.verdicts import label_lines
from labeltui.views.judges import disagreement_kind, disagreement_summary, why_it_differs


def _columns(found: judging.Disagreement) -> tuple[str, str, str]:
    return disagreement_kind(found), subject_name(found.entry.subject), found.criterion.fault_name


def _agreed() -> str:
    return "✓ " + t("now agreed")


def _upheld() -> str:
    return "✓ " + t("I am right")


class DisagreementsDialog(AboutVerdicts):
    """Lists where a judge and a reviewer differ. Returns True to ask for a rerun."""

    DEFAULT_CSS = """
    DisagreementsDialog #list { height: 25%; max-height: 10; }
    DisagreementsDialog #reasons, DisagreementsDialog Evidence { width: 1fr; height: 100%; }
    """
    BINDINGS = keys(
        "disagreements",
        footer("a", "concede", "The judge is right"),
        footer("i", "stand", "I am right"),
        footer("u", "undo", "Undo"),
        footer("x", "example", "Teach it"),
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
        self._conceded: list[int] = []
        """Rows, in the order in which the reviewer agreed."""
        self._upheld: set[int] = set()
        columns = zip(*map(_columns, found), strict=True)
        self._widths = [min(max(map(cell_len, column)), 24) for column in columns]
        self._widths[0] = max(self._widths[0], cell_len(_agreed()), cell_len(_upheld()))
        self._reasons, self._evidence = Page(id="reasons", classes="pane"), Evidence()
        self._is_own = reviewer.id == self.reviewer.id
        self._whom = t("you") if self._is_own else reviewer.name
        title = disagreement_summary(self._whom, judge, found)
        super().__init__(title, "", judge, Horizontal(self._reasons, self._evidence))
        self._list.show(len(found), self._draw)

    def check_action(self, action: str, _: object) -> bool:
        if action == "concede":
            # Nobody changes another person's answers.
            return self._is_own and not self.study.read_only
        if action == "stand":
            return self._is_own
        if action == "undo":
            return bool(self._conceded)
        return self._config is not None or action not in ("example", "edit_prompt", "rerun")

    def chosen(self) -> tuple[Entry, Verdict | None]:
        found = self._found[self._list.index]
        return found.entry, found.verdict

    def _draw(self, row: int, width: int) -> Text:
        found, palette = self._found[row], self.palette
        example = self._config and found.entry.subject.key in self._config.examples
        facts = zip(_columns(found), self._widths, strict=True)
        kind, *rest = (pad(fact, n) + "  " for fact, n in facts)
        style = palette.failing if found.missed else palette.unsure
        if row in self._conceded:
            kind, style = pad(_agreed(), self._widths[0]) + "  ", palette.fine
        elif row in self._upheld:
            kind, style = pad(_upheld(), self._widths[0]) + "  ", palette.muted
        line = Text.assemble(
            (kind, style),
            *rest,
            (f"[{t('example')}] " if example else "", palette.accent),
        )
        return line.append(clip(found.entry.label.text, width - line.cell_len), palette.muted)

    @on(events.Mount)
    @on(Rows.Highlighted)
    def _show_reasons(self) -> None:
        found, palette = self._found[self._list.index], self.palette
        mine, its = (found.criterion.fault_name, t("no fault"))[:: 1 if found.missed else -1]
        comment = judging.comment_on(self.study, self._reviewer, found.entry) or mine

        why = why_it_differs(self._judge, found)
        if found.unchecked:
            its = t("could not check this")
        changed = t(
            "Answers changed: {n}. To be fair, the judge's test keeps your first ones.",
            n=len(self._conceded),
        )
        taught = t(
            "Press {press[disagreements.rerun]} to rerun the judge with this review as an example."
        )

        def draw(width: int) -> list[Text]:
            name, reason = self._judge.name, found.rationale or its
            is_example = self._config and found.entry.subject.key in self._config.examples
            return [
                *(paragraph(changed, width, palette.fine) if self._conceded else ()),
                *(paragraph(taught, width, palette.accent) if is_example else ()),
                *[Text()] * bool(self._conceded or is_example),
                *label_lines(found.entry.label, width, palette),
                Text(),
                *verdict_lines(self._whom, found.review, comment, width, palette),
                *(
                    verdict_lines(name, found.verdict, reason, width, palette)
                    if found.verdict
                    else paragraph(f"{name}: {reason}", width, lead="? ")
                ),
                *(paragraph(why, width, palette.muted) if why else ()),
                Text(),
                *paragraph(t("The rule: {rule}", rule=found.criterion.check), width, palette.muted),
            ]

        titled(self._reasons, t("Label")).write(draw)
        self._evidence.display = found.entry.subject.cluster is not None
        if found.entry.subject.cluster:
            self._evidence.show(evidence_for(self.app, found.entry, found.verdict))

    def action_concede(self) -> None:
        row = self._list.index
        if self._found[row].unchecked:
            self.notify(t("The judge gave no answer here to agree with."))
            return
        if row not in self._conceded:
            judging.concede(self.study, self._found[row])
            self._conceded.append(row)
            self._upheld.discard(row)
        self._show_at(min(row + 1, len(self._found) - 1))

    def action_stand(self) -> None:
        """The review stands as it is, so only the list remembers this."""
        row = self._list.index
        if row in self._conceded:
            judging.take_back(self.study, self._found[row])
            self._conceded.remove(row)
        self._upheld.add(row)
        self._show_at(min(row + 1, len(self._found) - 1))

    def action_undo(self) -> None:
        judging.take_back(self.study, self._found[self._conceded[-1]])
        self._show_at(self._conceded.pop())

    def _show_at(self, row: int) -> None:
        left = [each for n, each in enumerate(self._found) if n not in self._conceded]
        titled(self.query_one("#box"), disagreement_summary(self._whom, self._judge, left))
        self._list.redraw()
        self._list.move_to(row)
        self._show_reasons()
        self.refresh_bindings()

    def _keep(self, config: JudgeConfig) -> None:
        self._config = config
        judging.keep_draft(self.study, config)
        self._list.redraw()
        self._show_reasons()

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
