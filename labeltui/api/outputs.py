"""`check` and `diff`: cluster outputs, with no study."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from labeltui import views
from labeltui.api import paying
from labeltui.api.arguments import (
    ColumnOptions,
    DiffOptions,
    is_model,
    source_of,
    unpacked,
    users_settings,
)
from labeltui.api.results import DiffResult, Result
from labeltui.study import diffing, fixing

_FLAG_COLUMNS = ("arms", "cluster_id", "level", "size", "label", "priority", "rationale")


def check(
    source: object,
    *,
    docs: Iterable[str] | None = None,
    name: str | None = None,
    rubric: str | Path | None = None,
    **columns: Unpack[ColumnOptions],
) -> Result:
    """Run the built-in checks, as `labeltui check` does. The frame has a row for each flag.

    `source` is a path, a pandas or polars frame, or a fitted BERTopic model with its `docs`.
    `name` is what to call the labels of a frame or model. Bad input raises `UserError`.
    """
    users_settings()
    given = unpacked(columns, ColumnOptions)
    checked = fixing.check_sources(
        [source_of(source, docs, name)], given.columns, rubric=os.fspath(rubric or "")
    )
    data, page = checked.as_json(), views.flags.check_blocks(checked)
    return Result(data, page, data["flags"], _FLAG_COLUMNS, checked.notes)


def diff(
    old: object,
    new: object,
    *,
    docs: Iterable[str] | None = None,
    new_docs: Iterable[str] | None = None,
    tolerance: float = diffing.DEFAULT_TOLERANCE,
    level: int | None = None,
    old_arm: str | None = None,
    new_arm: str | None = None,
    rubric: str | Path | None = None,
    study: str | Path | None = None,
    **options: Unpack[DiffOptions],
) -> DiffResult:
    """Compare two runs, as `labeltui diff` does. The frame has a row for each match of clusters.

    Each run is a source as for `check`. `docs` serves both models, unless there are `new_docs`.
    With `model` or `judge`, an LLM measures coverage without asking first; `cap` limits the cost.
    """
    users_settings()
    given, texts = unpacked(options, DiffOptions), None if docs is None else list(docs)
    sources = (
        source_of(old, texts if is_model(old) or not is_model(new) else None, "old"),
        source_of(new, texts if new_docs is None and is_model(new) else new_docs, "new"),
    )
    terms = diffing.DiffTerms(
        old_arm=old_arm,
        new_arm=new_arm,
        level=level,
        tolerance=diffing.tolerance_in(tolerance),
        rubric=os.fspath(rubric or ""),
        columns=given.columns,
        study=study,
        judge=given.judge,
    )
    with diffing.open_for_diff(terms) as kept:
        plan = diffing.plan_diff(kept, *sources, terms)
        if kept and plan.filing:
            warnings = views.coverage.plan_warnings(plan.filing)
            paying.carried_out(kept, plan.filing.work(kept), given.run, warnings)
        found, page = plan.compare(), views.diff_page
        data = views.diff_json.diff_data(found) | given.run.as_json()
        notes = [*views.diff.plan_notes(plan), *views.runs.run_summary(given.run)]
        return DiffResult(data, page.diff_blocks(found), page.diff_markdown(found), notes)
