"""`labeltui apply`: writing fixes and changes back."""

from __future__ import annotations

import dataclasses

import click
from rich.cells import cell_len

from labeltui import views
from labeltui.cli import options
from labeltui.cli.console import confirm, progress_bar, show, show_wrapped, tell, tell_all
from labeltui.cli.options import flag, option, study_argument, subcommand
from labeltui.model.tree import Label
from labeltui.study import core, fixing
from labeltui.text.catalogue import later, t
from labeltui.text.wrap import pad


@subcommand(
    later(
        "Write fixed labels, changed arguments and the overview back to TARGET, by default the"
        " report's source. A kouchou-ai folder is corrected, with a backup. A table, BERTopic's"
        " files and a published site get a corrected copy. A server"
        " (https://HOST/admin/reports/SLUG, with the admin key in KOUCHOU_ADMIN_API_KEY) takes only"
        " labels. Shows the changes first."
    )
)
@study_argument
@click.argument("target", type=click.Path(), default="")
@option("--output PATH", later("Where a corrected copy goes."), "-o", type=click.Path(), default="")
@option("--arm NAME", later("Whose fixes, where several arms have some."))
@flag("--dry-run", later("Show the changes and write nothing."))
@flag(
    "--skip-conflicts",
    later("Leave labels that have changed in the target, and write the other fixes."),
)
@options.yes_option
def apply(
    study_name: str,
    target: str,
    output: str,
    arm: str | None,
    dry_run: bool,
    skip_conflicts: bool,
    yes: bool,
) -> None:
    with core.open_study(study_name) as study:
        plan = fixing.plan_apply(study, target, study.arm_named(arm) if arm else None, output)
    _preview(plan)
    if skip_conflicts:
        plan = dataclasses.replace(plan, conflicts=())
    fixing.refuse_conflicts(plan)
    if plan.draft.places and dry_run:
        tell(t("Nothing was written."))
        return
    if plan.draft.places:
        confirm(views.write_back.question(plan), yes=yes)
    with progress_bar() as progress:
        notes = fixing.apply_plan(plan, progress)
    with core.open_study(study_name) as study:
        fixing.note_written(study, plan.arm, plan.corrections)
    tell_all(views.write_back.applied_lines(plan, notes))


def _preview(plan: fixing.ApplyPlan) -> None:
    for change in plan.changes:
        show(t("Cluster {id}", id=change.cluster_id))
        _show_versions({t("now"): change.before, t("new"): change.after})
    if plan.overview:
        _show_versions(
            {t("now"): plan.overview.before, t("new"): plan.overview.after}, t("Overview")
        )
    for story in plan.reshaped:
        show_wrapped(views.changes.change_line(story), "- ", "  ")
    for each in plan.conflicts:
        is_label = each.cluster_id != fixing.OVERVIEW
        if is_label:
            show(t("Cluster {id} has changed since it was fixed", id=each.cluster_id))
        title = "" if is_label else t("The overview has changed since it was edited")
        _show_versions({t("was"): each.expected, t("now"): each.found, t("fix"): each.after}, title)
    tell_all([*views.write_back.apply_notes(plan), *views.write_back.file_lines(plan)])


def _show_versions(versions: dict[str, Label], title: str = "") -> None:
    margin = max(map(cell_len, versions)) + 2
    labels, descriptions = zip(*versions.values(), strict=True)
    parts = {title or t("Label"): labels}
    if len(set(descriptions)) > 1:
        parts[t("Description")] = descriptions
    for heading, texts in parts.items():
        show(title or f"  {heading}")
        rows = zip(versions, texts, strict=True) if len(set(texts)) > 1 else [(t("now"), texts[0])]
        for name, text in rows:
            show_wrapped(text or t("(empty)"), f"    {pad(name, margin)}", " " * (margin + 4))
    show()
