"""Asking an LLM for alternatives to one label."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from labeltui.model.judge import ModelConfig
from labeltui.model.lineup import Entry
from labeltui.model.tree import Label
from labeltui.model.verdict import Verdict
from labeltui.study.fixing.suggest import suggest, suggestion_job
from labeltui.study.study import Study
from labeltui.text.catalogue import t
from labeltui.tui.paid_work import Work, ask_model, estimate_and_run

if TYPE_CHECKING:
    from labeltui.tui.screen import MainScreen
    from labeltui.tui.widgets.dialogs import Dialog


def ask_for_suggestions(
    screen: "MainScreen | Dialog[Any]",
    entry: Entry,
    verdicts: Sequence[Verdict],
    then: Callable[[Sequence[Label]], object],
) -> None:
    """`then` gets at least one label, unless the user backs out or the call fails."""

    def ask(llm: ModelConfig) -> None:
        def prepare(study: Study) -> Work[list[Label]]:
            job = suggestion_job(study, llm, entry, verdicts)
            return [job], lambda own, run: suggest(own, job, run)

        estimate_and_run(screen.app, t("Suggesting"), prepare, then)

    ask_model(screen.app, ask)
