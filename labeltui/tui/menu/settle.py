"""The dialog in which reviewers' disagreements get a final answer."""

from collections.abc import Iterable, Sequence

from rich.text import Text
from textual.widget import Widget

from labeltui.model.verdict import Answer
from labeltui.study.core import record_sightings
from labeltui.study.reviewing import Dispute, comments_on, final_answer, settle_dispute
from labeltui.text.catalogue import later, listed, t
from labeltui.tui.keymap import key, keys
from labeltui.tui.widgets.dialogs import Dialog
from labeltui.tui.widgets.drawn import paragraph, plain
from labeltui.tui.widgets.evidence import ClusterEvidence, Evidence
from labeltui.tui.widgets.rows import Page
from labeltui.tui.widgets.verdicts import label_lines


class Settle(Dialog[bool]):
    BINDINGS = keys(
        "settle",
        key("o", "final('fine')", later("It is fine"), show=True),
        key("1", "final('failing')", later("It fails"), show=True),
        key("u", "final('cleared')", later("Reopen"), show=True),
        key("n", "step(1)", later("Next"), show=True),
        key("p", "step(-1)", later("Previous"), show=True),
        key("x", "axis", later("Next axis"), show=True),
    )

    def __init__(self, disputes: Sequence[Dispute]) -> None:
        super().__init__(t("Settle disagreements"), classes="large")
        self._disputes = disputes
        self._evidence = Evidence()
        self._question = Page(classes="pane")

    def body(self) -> Iterable[Widget]:
        return self._evidence, self._question

    def on_mount(self) -> None:
        study = self.app.study
        still_open = (n for n, d in enumerate(self._disputes) if not final_answer(study, d))
        self._go_to(next(still_open, 0))

    def _go_to(self, place: int) -> None:
        self._place = max(0, min(place, len(self._disputes) - 1))
        study, dispute = self.app.study, self._disputes[self._place]
        subject, tree = dispute.entry.subject, study.tree(dispute.entry.arm.tree)
        record_sightings(study, self.app.reviewer, [subject.key], [*dispute.fine, *dispute.failing])
        self._evidence.display = subject.cluster is not None
        if subject.cluster:
            self._evidence.show(ClusterEvidence(tree, subject.cluster, study.axes(tree, subject)))
        done = sum(final_answer(study, d) is not None for d in self._disputes)
        title = t("{k} of {n}, {done} settled", k=self._place + 1, n=len(self._disputes), done=done)
        self._question.border_title = plain(title)
        self._question.write(lambda width: self._draw(dispute, width))

    def _draw(self, dispute: Dispute, width: int) -> list[Text]:
        study, palette, criterion = self.app.study, self.app.palette, dispute.criterion
        comments = comments_on(study, dispute.entry)
        lines = paragraph(f"{criterion.name}: {criterion.check}", width, palette.accent)
        for sign, style, side in (
            ("✓ ", palette.fine, dispute.fine),
            ("✗ ", palette.failing, dispute.failing),
        ):
            names = (f"{r.name} (“{comments[r.id]}”)" if r.id in comments else r.name for r in side)
            lines += paragraph(listed(names), width, lead=Text(sign, style))
        finals = {Answer.FINE: t("Final answer: fine"), Answer.FAILING: t("Final answer: failing")}
        final = final_answer(study, dispute)
        lines.append(
            Text(finals[final], palette.strong) if final else Text(t("Not settled"), palette.muted)
        )
        lines += label_lines(dispute.entry.label, width, palette)
        if criterion.siblings:
            lines += paragraph(
                " / ".join(dispute.entry.siblings), width, palette.muted, lead=t("Siblings") + " "
            )
        return lines

    def action_final(self, answer: str) -> None:
        why = t("Settled by {name}.", name=self.app.reviewer.name)
        settle_dispute(self.app.study, self._disputes[self._place], Answer(answer), why)
        self._go_to(self._place + (answer != Answer.CLEARED))

    def action_step(self, by: int) -> None:
        self._go_to(self._place + by)

    def action_axis(self) -> None:
        self._evidence.pick_axis()
