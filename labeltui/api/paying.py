"""Running work that may call an LLM, from a script or from inside an event loop."""

import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from labeltui import views
from labeltui.api.results import Result
from labeltui.model.errors import UserError
from labeltui.study.calling import CostEstimate, PaidWork, Run
from labeltui.study.core import Study
from labeltui.text.page import Note
from labeltui.text.safe import printable

T = TypeVar("T")


def estimated(cost: CostEstimate, warnings: Iterable[str] = ()) -> Result:
    data = views.runs.estimate_json(cost)
    return Result(data, map(Note, [*warnings, *views.runs.estimate_lines(cost)]), [data])


def carried_out(study: Study, work: PaidWork[T], run: Run, warnings: Iterable[str] = ()) -> T:
    """Calls run in an event loop of their own, so they need a thread that has none."""
    work.estimate.require_keys()
    if work.estimate.calls:
        lines = [*warnings, *views.runs.estimate_lines(work.estimate)]
        print(printable("\n".join(lines)), file=sys.stderr)
    with ThreadPoolExecutor(1) as pool:
        try:
            result = pool.submit(work.carry_out, study, run).result()
        except BaseException:
            # After an interrupt, leaving the pool waits until what has arrived is saved.
            run.cancel()
            raise
    try:
        run.raise_if_stopped()
    except UserError as error:
        error.explain(*views.runs.run_summary(run))
        raise
    return result
