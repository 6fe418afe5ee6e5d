"""The dialog in which reviewers' disagreements get a final answer."""

from collections.abc import Sequence

from rich.text import Text

from labeltui.model.verdict import Answer
from labeltui.study.core import record_sightings
from labeltui.study.reviewing import Dispute, comments_on, final_answer, settle_dispute
from labeltui.text.catalogue import later, listed, t
from labeltui.tui.keymap import key, keys
from labeltui.tui.widgets.dialogs import Dialog
from labeltui.tui.widgets.drawn import paragraph, titled
from labeltui.tui.widgets.evidence import Evidence, evidence_for
from labeltui.tui.widgets.rows import Page
from labeltui.tui.widgets.verdicts import answer_sign, label_lines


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
        self._disputes = disputes
        self._evidence = Evidence()
        self._question = Page(classes="pane")
        title = t("Settle disagreements")
        super().__init__(title, "", self._evidence, self._question, classes="large")

    def on_mount(self) -> None:
        study = self.app.study
        still_open = (n for n, d in enumerate(self._disputes) if not final_answer(study, d))
        self._go_to(next(still_open, 0))

    def _go_to(self, place: int) -> None:
        self._place = max(0, min(place, len(self._disputes) - 1))
        study, dispute = self.app.study, self._disputes[self._place]
        subject = dispute.entry.subject
        record_sightings(study, self.app.reviewer, [subject.key], [*dispute.fine, *dispute.failing])
        self._evidence.display = subject.cluster is not None
        if subject.cluster:
            self._evidence.show(evidence_for(study, dispute.entry))
        done = sum(final_answer(study, d) is not None for d in self._disputes)
        title = t("{k} of {n}, {done} settled", k=self._place + 1, n=len(self._disputes), done=done)
        titled(self._question, title).write(lambda width: self._draw(dispute, width))

    def _draw(self, dispute: Dispute, width: int) -> list[Text]:
        study, palette, criterion = self.app.study, self.app.palette, dispute.criterion
        comments = comments_on(study, dispute.entry)
        lines = paragraph(f"{criterion.name}: {criterion.check}", width, palette.accent)
        for answer, side in ((Answer.FINE, dispute.fine), (Answer.FAILING, dispute.failing)):
            sign, style = answer_sign(answer, palette)
            names = (f"{r.name} (“{comments[r.id]}”)" if r.id in comments else r.name for r in side)
            lines += paragraph(listed(names), width, lead=Text(f"{sign} ", style))
        finals = {Answer.FINE: t("Final answer: fine"), Answer.FAILING: t("Final answer: failing")}
        final = final_answer(study, dispute)
        state = (finals[final], palette.strong) if final else (t("Not settled"), palette.muted)
        lines += [Text(*state), *label_lines(dispute.entry.label, width, palette)]
        if criterion.siblings:
            siblings = " / ".join(dispute.entry.siblings)
            lines += paragraph(siblings, width, palette.muted, lead=t("Siblings") + " ")
        return lines

    def action_final(self, answer: str) -> None:
        why = t("Settled by {name}.", name=self.app.reviewer.name)
        settle_dispute(self.app.study, self._disputes[self._place], Answer(answer), why)
        self._go_to(self._place + (answer != Answer.CLEARED))

    def action_step(self, by: int) -> None:
        self._go_to(self._place + by)

    def action_axis(self) -> None:
        self._evidence.pick_axis()
