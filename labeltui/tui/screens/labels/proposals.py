"""Proposed labels, one at a time: the old beside the new, and one key to decide."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len
from rich.text import Text

from labeltui.model.lineup import Entry
from labeltui.model.tree import Arm, Label
from labeltui.study import fixing, improving
from labeltui.study.improving import OpenProposal
from labeltui.text.catalogue import t
from labeltui.text.wrap import pad
from labeltui.tui.jobs import Command, do_nothing
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screen import StudyScreen
from labeltui.tui.screens.labels.measuring import improve_arm
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets import Dialog, Lines, Reader, in_columns, paragraph, titled
from labeltui.tui.widgets.evidence import Evidence, evidence_for
from labeltui.tui.widgets.results import block_lines
from labeltui.views import proposals

EditProposal = Callable[[Entry, Label, Callable[[Label], None]], object]
_TALL_FROM = 34


class ProposalsDialog(Dialog[bool]):
    AUTO_FOCUS = ""
    BINDINGS = keys(
        "proposal",
        footer("y", "accept", "Accept"),
        footer("e", "edit", "Edit"),
        footer("n", "reject", "Reject"),
        footer("u", "undo", "Undo"),
        footer("left,h", "step(-1)", "Previous, next"),
        footer("right,l", "step(1)", "Previous, next"),
        footer("d", "descriptions", "Descriptions"),
        key("up,k", "scroll(-1)", "Scroll the evidence"),
        key("down,j", "scroll(1)", "Scroll the evidence"),
    )

    def __init__(self, offers: Sequence[OpenProposal], edit: EditProposal) -> None:
        self._offers, self._edit, self._index = list(offers), edit, 0
        self._decided: list[tuple[int, OpenProposal, bool]] = []
        """Where each one stood, and whether it was accepted."""
        self._sides, self._evidence = Lines(self._draw), Evidence(focusable=False)
        super().__init__("", "", self._sides, self._evidence, classes="large")

    def on_mount(self) -> None:
        self._show()

    @property
    def _offer(self) -> OpenProposal:
        return self._offers[self._index]

    def check_action(self, action: str, _: object) -> bool:
        return bool(self._offers) or action in ("undo", "cancel")

    def _show(self) -> None:
        title = t("Proposed labels")
        if self._offers:
            self._index %= len(self._offers)
            offer, place = self._offer, t("{k} of {n}", k=self._index + 1, n=len(self._offers))
            title = " · ".join([title, place, offer.entry.cluster_id or "", offer.filer.name])
            self._evidence.show(evidence_for(self.app, offer.entry))
        self._evidence.visible = bool(self._offers)
        titled(self.query_one("#box"), title)
        self._sides.redraw()
        self.refresh_bindings()

    def _draw(self, width: int) -> list[Text]:
        palette = self.palette
        if not self._offers:
            accepted = sum(was_accepted for _, _, was_accepted in self._decided)
            text = t("That was the last one. Accepted ones are now fixes: {n}.", n=accepted)
            return paragraph(text, width)
        verdict = block_lines([proposals.gain_note(self._offer)], width, palette)
        if self.app.size.height >= _TALL_FROM:
            return [*verdict, Text(), *self._side_by_side(width)]
        return [*verdict, *self._in_brief(width)]

    def _side_by_side(self, width: int) -> list[Text]:
        palette = self.palette

        def side(number: int, room: int) -> list[list[Text]]:
            title, label, found, length = proposals.sides(self._offer)[number]
            return [
                [Text.assemble((title, palette.heading), (f" · {length}", palette.muted))],
                paragraph(label.text or t("(no label)"), room, palette.strong),
                paragraph(found, room, palette.accent) if found else [],
                paragraph(label.description, room, palette.muted),
            ]

        return in_columns(side, 2, width, palette)

    def _in_brief(self, width: int) -> list[Text]:
        """A short screen keeps its room for the arguments."""
        palette, sides, lines = self.palette, proposals.sides(self._offer), []
        *counts, n = self._offer.result.own
        titles = max(cell_len(side.title) for side in sides)
        for side, k in zip(sides, counts, strict=True):
            share = t("{k} of {n}", k=f"{k:>{len(str(n))}}", n=n) + "  " if n else ""
            lead = Text.assemble(
                (pad(side.title, titles + 1), palette.heading), (share, palette.accent)
            )
            lines += paragraph(side.label.text or t("(no label)"), width, palette.strong, lead=lead)
        return lines + paragraph(self._offer.label.description, width, palette.muted, most=2)

    def action_descriptions(self) -> None:
        self.app.push_screen(Reader(t("Descriptions"), self._side_by_side))

    def _decide(self, *, accepted: bool) -> None:
        self._decided.append((self._index, self._offers.pop(self._index), accepted))
        self._show()

    def _take(self, edited: Label | None = None) -> None:
        if improving.accept_proposal(self.study, self.reviewer, self._offer, edited):
            self._decide(accepted=True)
        else:
            self.notify(t("This label has just been changed, so the proposal no longer applies."))
            self._offers.pop(self._index)
            self._show()

    def action_accept(self) -> None:
        self._take()

    def action_edit(self) -> None:
        self._edit(self._offer.entry, self._offer.label, self._take)

    def action_reject(self) -> None:
        improving.reject_proposal(self.study, self.reviewer, self._offer)
        self._decide(accepted=False)

    def action_undo(self) -> None:
        if not self._decided:
            return
        self._index, offer, accepted = self._decided.pop()
        if accepted:
            fixing.undo_fix(self.study, self.reviewer, offer.arm, offer.proposal.subject)
        else:
            improving.reject_proposal(self.study, self.reviewer, offer, undone=True)
        self._offers.insert(self._index, offer)
        self._show()

    def action_step(self, by: int) -> None:
        self._index += by
        self._show()

    def action_scroll(self, lines: int) -> None:
        self._evidence.arguments.scroll_lines(lines)


def offer_proposals(
    screen: StudyScreen, arm: Arm, level: int | None, edit: EditProposal, closed: Command
) -> None:
    """Show the proposals that wait. If there are none, ask an LLM for some first."""

    def look(otherwise: Command) -> None:
        def show(offers: Sequence[OpenProposal]) -> None:
            if not offers:
                otherwise()
            elif screen.is_active:
                screen.app.ask(ProposalsDialog(offers, edit), do_nothing, closed)
            else:
                screen.notify(t("New labels are proposed. See them on the Labels screen."))

        screen.compute(
            lambda study: improving.open_proposals(study, arm, level),
            show,
            "offers",
            Awaited.DIALOG,
        )

    none = t("Every label speaks for nearly all of its arguments, or has had a proposal.")
    look(lambda: improve_arm(screen.app, arm, level, lambda: look(lambda: screen.notify(none))))
