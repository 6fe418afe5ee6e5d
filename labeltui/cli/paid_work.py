"""The steps of any LLM work on the command line: the estimate, consent, and the run."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from labeltui import views
from labeltui.cli.console import confirm, progress_bar, show, show_json, tell, tell_all
from labeltui.cli.options import flag
from labeltui.cli.signals import interrupted_by
from labeltui.study import calling
from labeltui.study.core import Study
from labeltui.text.catalogue import later, t

T = TypeVar("T")
dry_run_option = flag("--dry-run", help=later("Show the estimate and stop."))


def show_estimate(
    work: calling.PaidWork[T], warnings: Iterable[str] = (), *, as_json: bool
) -> None:
    estimate = work.estimate
    if as_json:
        show_json(
            estimate.spending.as_json() | {"cached": estimate.cached, "hosts": estimate.hosts}
        )
    else:
        show("\n".join([*warnings, *views.runs.estimate_lines(estimate)]))


def confirm_and_run(
    study: Study,
    work: calling.PaidWork[T],
    run: calling.Run,
    warnings: Iterable[str] = (),
    *,
    yes: bool,
) -> T:
    """Show what the calls will cost and where the text goes, and go on only with consent."""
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
