"""Making calls to LLM endpoints. Each is paid for once, and stored as it arrives."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import Generic, NamedTuple

from labeltui.judges.job import CallAnswer, CallJob, T
from labeltui.study.calling.run import CostEstimate, Run, estimate_cost, require_price
from labeltui.study.core import Study


class PaidWork(NamedTuple, Generic[T]):
    """Work that may call an LLM: show the user the `estimate`, and then `carry_out`."""

    estimate: CostEstimate
    carry_out: Callable[[Study, Run], T]
    """Blocks. Another thread may read the `Run` and cancel it."""
    is_free: bool = False
    """Whether no LLM takes part, so that an estimate would say nothing."""


def stream_calls(
    study: Study, jobs: Sequence[CallJob[T]], run: Run
) -> Generator[CallAnswer[T], None, None]:
    """Yield the answers as they arrive. The caller stores each new call before the next.

    That lets it save a call and its results together. A missing key or a cap with no price raises
    UserError before any call. Later failures are in `run`.
    """
    if jobs:
        from labeltui.study.calling.dispatch import Dispatcher

        estimate = estimate_cost(study, jobs)
        estimate.require_keys()
        require_price(estimate, run)
        yield from Dispatcher(study, jobs, run).answers()


def run_calls(study: Study, jobs: Sequence[CallJob[T]], run: Run) -> list[T | None]:
    """Each job's result, or None where it failed."""
    results = {}
    with study.reopen() as own, closing(stream_calls(own, jobs, run)) as answers:
        for job, call, result, cached in answers:
            if not cached:
                own.store.calls.add([call])
            results[job] = result
    return [results.get(job) for job in jobs]
