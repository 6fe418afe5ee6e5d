"""The contracts of a study: each one's claim, status, reason and next step."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text

from labeltui.contracts.contract import Contract
from labeltui.model.contract import RetestPolicy
from labeltui.study.certifying import delete_contract, run_due_tests
from labeltui.study.core import Study
from labeltui.text.catalogue import t
from labeltui.text.page import Note, Tone
from labeltui.tui.keymap import footer, keys
from labeltui.tui.screens.stats.contract_form import ContractForm, new_contract
from labeltui.tui.widgets import Reader, Rows
from labeltui.tui.widgets.results import block_lines
from labeltui.views.contract_terms import explained_terms
from labeltui.views.contracts import ContractView, contract_views


def _run_tests(study: Study, policy: RetestPolicy = RetestPolicy.WHEN_DUE) -> list[ContractView]:
    run_due_tests(study, policy)
    return contract_views(study)


class ContractsPane(Rows):
    """Lists the contracts. It never names a cluster, so reading it keeps a reviewer blind."""

    BINDINGS = keys(
        "contracts",
        footer("enter", "select", "Details"),
        footer("n", "add", "New"),
        footer("e", "edit", "Edit"),
        footer("x,delete", "delete", "Delete"),
        footer("c", "certify", "Test now"),
    )

    _results: Sequence[ContractView] = ()

    def on_mount(self) -> None:
        self.show(0, self._draw_result, empty=t("Working out the figures…"))

    def reload(self) -> None:
        self.app.jobs.compute("contracts", _run_tests, self._present)

    def _present(self, results: Sequence[ContractView]) -> None:
        self._results = results
        empty = t(
            "No contracts. Press {press[contracts.add]} to add one: it tests whether a "
            "judge can stand in for you."
        )
        self.show(len(results), self._draw_result, empty=empty, keep_place=True)
        self.refresh_bindings()

    def _draw_result(self, index: int, width: int) -> list[Text]:
        result = self._results[index]
        headline, *notes = result.notes
        *above, last = block_lines([headline], width, self.palette)
        last.append(f"   {t(result.contract.title)}", self.palette.muted)
        below = [Text("  ") + line for line in block_lines(notes, width - 2, self.palette)]
        return [*above, last, *below, Text()]

    def check_action(self, action: str, _: object) -> bool:
        return bool(self._results) or action not in ("select", "edit", "delete", "certify")

    def action_select(self) -> None:
        result = self._results[self.index]
        contract = result.contract
        blocks = [
            *result.notes,
            *([Note(t("Details"), Tone.HEADING), *result.details] if result.details else []),
            Note(t(contract.title), Tone.HEADING),
            Note(t(contract.about)),
            *(Note(line, Tone.MUTED) for line in explained_terms(contract)),
        ]
        self.app.push_screen(
            Reader(contract.id, partial(block_lines, blocks, palette=self.palette))
        )

    def action_add(self) -> None:
        def show(added: Contract, results: Sequence[ContractView]) -> None:
            self._present(results)
            self.move_to(next((n for n, r in enumerate(results) if r.contract.id == added.id), 0))

        compute = partial(self.app.jobs.compute, "contracts.added", _run_tests)
        new_contract(self.app, lambda added: compute(partial(show, added)))

    def action_edit(self) -> None:
        contract = self._results[self.index].contract
        self.app.ask(ContractForm(contract.as_json(), contract.id), lambda _: self.reload())

    def action_delete(self) -> None:
        name = self._results[self.index].contract.id

        def delete() -> None:
            delete_contract(self.study, name)
            self.reload()

        text = t("Verdicts that only it accepts are no longer accepted. Its tests stay on record.")
        self.app.confirm(t("Delete {name}?", name=name), text, delete)

    def action_certify(self) -> None:
        def tested(results: Sequence[ContractView]) -> None:
            self._present(results)
            self.notify(t("The contracts are up to date with every review so far."))

        self.app.jobs.compute("contracts.now", lambda s: _run_tests(s, RetestPolicy.NOW), tested)
