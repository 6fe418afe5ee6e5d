"""`labeltui apply`."""

from __future__ import annotations

from dataclasses import replace

import click
from rich.cells import cell_len

from labeltui import views
from labeltui.cli.console import confirm, progress_bar, show, tell, tell_all, width
from labeltui.cli.options import flag, study_argument, yes_option
from labeltui.model.tree import Label
from labeltui.study import fixing
from labeltui.study.core import open_study
from labeltui.text.catalogue import later, t, tn
from labeltui.text.wrap import pad, wrap


@click.command(
    "apply",
    help=later(
        "Write fixed labels back to a kouchou-ai output folder, or to a report on a server"
        " (https://HOST/admin/reports/SLUG, with the admin key in KOUCHOU_ADMIN_API_KEY)."
        " Shows the changes first, and keeps a backup."
    ),
)
@study_argument
@click.argument("target", type=click.Path())
@click.option("--arm", metavar="NAME", help=later("Whose fixes, where several arms have some."))
@flag("--dry-run", help=later("Show the changes and write nothing."))
@flag(
    "--skip-conflicts",
    help=later("Leave labels that have changed in the target, and write the other fixes."),
)
@yes_option
def command(
    study_name: str, target: str, arm: str | None, dry_run: bool, skip_conflicts: bool, yes: bool
) -> None:
    with open_study(study_name) as study:
        plan = fixing.plan_apply(study, target, study.arm_named(arm) if arm else None)
    _preview(plan)
    if skip_conflicts:
        plan = replace(plan, conflicts=())
    fixing.refuse_conflicts(plan)
    if plan.changes and dry_run:
        tell(t("Nothing was written."))
        return
    if plan.changes:
        question = tn(
            "Write {n} label to {path}?",
            "Write {n} labels to {path}?",
            len(plan.changes),
            path=plan.target.name,
        )
        confirm(question, yes=yes)
    with progress_bar() as progress:
        notes = fixing.apply_plan(plan, progress)
    tell_all(views.fixes.applied_lines(plan, notes))


def _preview(plan: fixing.ApplyPlan) -> None:
    for change in plan.changes:
        show(t("Cluster {id}", id=change.cluster_id))
        _compare({t("now"): change.before, t("new"): change.after})
    for conflict in plan.conflicts:
        show(t("Cluster {id} has changed since it was fixed", id=conflict.cluster_id))
        _compare({t("was"): conflict.expected, t("now"): conflict.found, t("fix"): conflict.after})
    tell_all(views.fixes.apply_notes(plan))


def _compare(versions: dict[str, Label]) -> None:
    margin = max(map(cell_len, versions)) + 2
    labels, descriptions = zip(*versions.values(), strict=True)
    parts = {t("Label"): labels}
    if len(set(descriptions)) > 1:
        parts[t("Description")] = descriptions
    for heading, texts in parts.items():
        show(f"  {heading}")
        rows = zip(versions, texts, strict=True) if len(set(texts)) > 1 else [(t("now"), texts[0])]
        for name, text in rows:
            for number, line in enumerate(wrap(text or t("(empty)"), width() - margin - 4)):
                show(f"    {pad('' if number else name, margin)}{line}")
    show()
