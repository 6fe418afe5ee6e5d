"""Whether the judge can be trusted, and each contract as claim, state and next step."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from labeltui.contracts.contract import Contract
from labeltui.contracts.outcome import NextMove
from labeltui.model.contract import RetestPolicy
from labeltui.model.rater import Rater
from labeltui.study.certifying import delete_contract, run_due_tests
from labeltui.study.core import Study
from labeltui.text.catalogue import later, sentences, t
from labeltui.text.page import Note, Tone
from labeltui.text.wrap import pad
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screens.stats.contract_form import ContractForm, new_contract
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets import Reader, Rows
from labeltui.tui.widgets.results import block_lines
from labeltui.views import contract_standing
from labeltui.views.contract_card import (
    ContractBar,
    ContractCard,
    card_of,
    progress_of,
    tests_a_stand_in,
)
from labeltui.views.contract_terms import explained_terms
from labeltui.views.contracts import ContractView, contract_views
from labeltui.views.trust import verdict_beside

_WIDEST_BAR, _WIDEST_TEXT = 40, 120
_KEYS = {
    NextMove.REVIEW: later("Press {press[contracts.next_step]}."),
    NextMove.NEW_REVIEWER: later("Press {press[app.menu]} to change reviewer."),
    NextMove.RUN_JUDGE: later("Press {press[contracts.next_step]} for the Judge screen."),
    NextMove.IMPROVE_JUDGE: later(
        "Press {press[contracts.next_step]} for the Judge screen, or {press[contracts.edit]} to "
        "edit the contract."
    ),
    NextMove.EDIT: later("Press {press[contracts.edit]} to edit the contract."),
    NextMove.ADD: later("Press {press[contracts.add]} to add one."),
    NextMove.CERTIFICATE: later("Press {press[contracts.next_step]} to save a certificate."),
}


class _Shown(NamedTuple):
    results: Sequence[ContractView] = ()
    cards: Sequence[ContractCard] = ()
    answer: Sequence[Note] = ()
    bars: Sequence[ContractBar] = ()
    stand_in: bool = False
    verdict: str = ""


def _worked_out(
    study: Study, viewer: Rater, policy: RetestPolicy = RetestPolicy.WHEN_DUE
) -> _Shown:
    run_due_tests(study, policy)
    results = contract_views(study)
    if (lead := contract_standing.leading(results)) is None:
        return _Shown()
    # The cursor starts on the first, so its next step is the one that the answer calls for.
    results.sort(key=lambda result: result is not lead)
    answer = Note(contract_standing.answer(lead), contract_standing.tone_of(lead))
    bars, verdict = progress_of(lead), verdict_beside(study, lead, viewer)
    cards = list(_without_repeats(map(card_of, results)))
    if verdict:
        # A contract counts faults in its own way. Beside the judge's figure, that is a detail.
        cards = [card._replace(comparison="", faults_caught="") for card in cards]
    return _Shown(results, cards, [answer], bars, tests_a_stand_in(lead), verdict)


def _without_repeats(cards: Iterator[ContractCard]) -> Iterator[ContractCard]:
    """Contracts on the same reviews would say the same of them."""
    above: ContractCard | None = None
    for card in cards:
        said = [above.evidence, above.faults_caught, *above.warnings] if above else []
        warnings = [warning for warning in card.warnings if warning not in said]
        is_new = card.evidence not in said
        caught = card.faults_caught * (card.faults_caught not in said)
        yield card._replace(
            wrong=card.wrong * is_new,
            comparison=card.comparison * is_new,
            faults_caught=caught,
            warnings=warnings,
        )
        above = card


class ContractsPane(Rows):
    """Row 0 is the answer, and takes no cursor. No cluster is named, so a reader stays blind."""

    BINDINGS = keys(
        "contracts",
        footer("g", "next_step", "Next step"),
        footer("enter", "select", "Details"),
        footer("n", "add", "New"),
        footer("e", "edit", "Edit"),
        footer("x,delete", "delete", "Delete"),
        key("c", "certify", "Test now"),
    )

    _shown: _Shown | None = None
    _added = ""
    """The id of a new contract, until the cursor has gone to it."""

    def on_mount(self) -> None:
        self.show(0, self._draw_row, empty=t("Working out the figures…"))

    def reload(self) -> None:
        awaited = Awaited.SCREEN if self._shown is None or self._added else None
        self.app.jobs.compute(
            "contracts", partial(_worked_out, viewer=self.app.reviewer), self._present, awaited
        )

    def _present(self, shown: _Shown) -> None:
        before = self._result.contract.id if self._shown and self._shown.results else ""
        self._shown, ids = shown, [result.contract.id for result in shown.results]
        empty = t(
            "No contracts. Press {press[contracts.add]} to add one: it tests whether a "
            "judge can stand in for you."
        )
        self.show(len(ids) and len(ids) + 1, self._draw_row, empty=empty, keep_place=True)
        if self._added in ids:
            self.move_to(ids.index(self._added) + 1)
            self._added = ""
        else:
            self.move_to(ids.index(before) + 1 if before in ids else self.index)
        self.refresh_bindings()

    def move_to(self, index: int) -> None:
        if index <= 1:
            self._start_at((0, 0))
        super().move_to(max(index, 1))

    @property
    def _result(self) -> ContractView:
        assert self._shown
        return self._shown.results[self.index - 1]

    def _draw_row(self, index: int, width: int) -> list[Text]:
        assert self._shown
        width = min(width - 1, _WIDEST_TEXT)
        if index == 0:
            return [*self._draw_answer(self._shown, width), Text()]
        gap = [Text()] * (index < len(self._shown.cards))
        return [*self._draw_card(self._shown.cards[index - 1], width), *gap]

    def _draw_answer(self, shown: _Shown, width: int) -> Iterator[Text]:
        palette = self.palette
        for line in block_lines(shown.answer, width, palette):
            line.stylize(palette.strong)
            yield line
        indent = max((cell_len(bar.what) for bar in shown.bars), default=0) + 2
        for what, share, figure in shown.bars:
            cells = min(_WIDEST_BAR, width // 3)
            bar = ("█" * round(share * cells)).ljust(cells, "░")
            yield Text.assemble("  ", pad(what, indent), (bar, palette.accent), "  ", figure)
        if shown.verdict:
            yield from block_lines([Note(shown.verdict)], width, palette)
        about = [t("A contract is a pass-or-fail test of a judge against your own reviews.")]
        if shown.stand_in:
            about.append(t("To test an LLM judge instead, run one first: {press[app.go_judge]}."))
        yield from block_lines([Note(line, Tone.MUTED) for line in about], width, palette)

    def _draw_card(self, card: ContractCard, width: int) -> Iterator[Text]:
        palette, hint = self.palette, _KEYS.get(card.remedy)
        warnings = [Note(warning, Tone.WARNING) for warning in card.warnings]
        name = t("{state}.", state=card.state.text.capitalize())
        state = Note(sentences([name, card.finding]), card.state.tone)
        parts = {
            t("Claim"): [Note(card.claim)],
            t("State"): [state, *[Note(card.evidence)] * bool(card.evidence), *warnings],
            t("Next step"): [Note(sentences([card.next_step, t(hint) if hint else ""]))],
        }
        indent = max(map(cell_len, parts)) + 2
        yield from block_lines([Note(f"{card.title} ({card.id})", Tone.HEADING)], width, palette)
        for title, notes in parts.items():
            for n, line in enumerate(block_lines(notes, width - indent - 1, palette, tight=True)):
                yield Text.assemble(" ", (pad("" if n else title, indent), palette.muted), line)

    def check_action(self, action: str, _: object) -> bool:
        if not (self._shown and self._shown.results):
            return action not in ("next_step", "select", "edit", "delete", "certify")
        return True

    def action_next_step(self) -> None:
        assert self._shown
        match self._shown.cards[self.index - 1].remedy:
            case NextMove.REVIEW if self._result.schema.is_fit:
                self.app.action_go("spot")
            case NextMove.REVIEW:
                self.app.go_then("review", lambda screen: screen.use_queue("certify"))
            case NextMove.NEW_REVIEWER:
                self.app.action_menu()
            case NextMove.RUN_JUDGE | NextMove.IMPROVE_JUDGE:
                self.app.action_go("judge")
            case NextMove.EDIT:
                self.action_edit()
            case NextMove.ADD:
                self.action_add()
            case NextMove.CERTIFICATE:
                from labeltui.tui.menu.exporting import ask_where_to_export

                ask_where_to_export(self.app, "certificate")
            case NextMove.NONE:
                self.notify(self._shown.cards[self.index - 1].next_step)

    def action_select(self) -> None:
        result = self._result
        contract = result.contract
        terms = explained_terms(contract, result.schema.rubric)
        blocks = [
            *result.notes,
            *([Note(t("Details"), Tone.HEADING), *result.details] if result.details else []),
            Note(t(contract.title), Tone.HEADING),
            Note(t(contract.about)),
            *(Note(line, Tone.MUTED) for line in terms),
        ]
        self.app.push_screen(
            Reader(contract.id, partial(block_lines, blocks, palette=self.palette))
        )

    # After a change, a tick has the screen call `reload`, as it does after any other commit.
    def action_add(self) -> None:
        def added(contract: Contract) -> None:
            self._added = contract.id
            self.app.tick()

        new_contract(self.app, added)

    def action_edit(self) -> None:
        contract = self._result.contract
        self.app.ask(ContractForm(contract.as_json(), contract.id), lambda _: self.app.tick())

    def action_delete(self) -> None:
        name = self._result.contract.id

        def delete() -> None:
            delete_contract(self.study, name)
            self.app.tick()

        text = t("Verdicts that only it accepts are no longer accepted. Its tests stay on record.")
        self.app.confirm(t("Delete {name}?", name=name), text, delete)

    def action_certify(self) -> None:
        def tested(shown: _Shown) -> None:
            self._present(shown)
            self.notify(t("The contracts are up to date with every review so far."))

        work = partial(_worked_out, viewer=self.app.reviewer, policy=RetestPolicy.NOW)
        self.app.jobs.compute("contracts.now", work, tested)
