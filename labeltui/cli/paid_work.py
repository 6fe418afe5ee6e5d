"""The steps of LLM work on the command line: estimate, confirm and run."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from labeltui import views
from labeltui.cli.console import confirm, progress_bar, show_json, show_lines, tell, tell_all
from labeltui.cli.signals import interrupted_by
from labeltui.study import calling
from labeltui.study.core import Study
from labeltui.text.catalogue import t

T = TypeVar("T")


def show_estimate(cost: calling.CostEstimate, as_json: bool, warnings: Iterable[str] = ()) -> None:
    if as_json:
        show_json(cost.spending.as_json() | {"cached": cost.cached, "hosts": cost.hosts})
    else:
        show_lines([*warnings, *views.runs.estimate_lines(cost)])


def confirm_and_run(
    study: Study, work: calling.PaidWork[T], run: calling.Run, *warnings: str, yes: bool
) -> T:
    """Show what the calls will cost and where the text goes, ask, and then run them."""
    if not work.is_free:
        work.estimate.require_keys()
        tell_all([*warnings, *views.runs.estimate_lines(work.estimate)])
        confirm(t("Go ahead?"), yes=yes or not work.estimate.calls)
    try:
        with progress_bar() as bar, interrupted_by(run.cancel):
            run.progress = lambda task, *reached: bar(
                task or views.runs.progress_line(run), *reached
            )
            return work.carry_out(study, run)
    except KeyboardInterrupt:
        tell(t("Cancelled. What had arrived is saved."))
        raise
    finally:
        tell_all(views.runs.run_summary(run))
