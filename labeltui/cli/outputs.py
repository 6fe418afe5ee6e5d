"""`labeltui import`, `check` and `apply`: reading cluster outputs, and writing fixes to them."""

from __future__ import annotations

import dataclasses
from collections import Counter
from collections.abc import Sequence

import click
from rich.cells import cell_len

from labeltui import views
from labeltui.cli import options
from labeltui.cli.console import confirm, progress_bar, show, show_json, tell, tell_all, width
from labeltui.cli.options import column_options, flag, option, study_argument, subcommand
from labeltui.model.source import Columns
from labeltui.model.tree import Label
from labeltui.study import core, fixing, housekeeping, loading
from labeltui.text.catalogue import later, listed, t, tn
from labeltui.text.safe import one_line
from labeltui.text.wrap import clip, pad, wrap

_MOST_ARGUMENTS = 20
_paths = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path())
_rubric = option(
    "--rubric NAME",
    later("A rubric's name or file. label-quality-v2 is recommended; the default is v0."),
)


@subcommand(
    later(
        "Add arms, judge results, fixes or a copy's work to a study. Creates the study if need be."
        " Also takes a rubric or contracts as YAML, and the results of a batch."
    ),
    "import",
)
@study_argument
@_paths
@flag(
    "--replace", later("Take each arm as a new version of the one with its name, which is retired.")
)
@_rubric
@column_options
def import_files(
    study_name: str,
    paths: tuple[str, ...],
    replace: bool,
    rubric: str | None,
    columns: Columns | None,
) -> None:
    reviewer = options.current_reviewer()
    with progress_bar() as progress:
        found = loading.find_files(paths, columns, progress)
        loaded = loading.load_into(
            study_name, found, reviewer, replace=replace, rubric=rubric or "", progress=progress
        )
    housekeeping.note_opened(loaded.path)
    for line in views.imports.loaded_lines(loaded):
        show(line)
    tell_all(views.imports.found_warnings(found))
    tell(t("The study is saved in {path}", path=loaded.path))


@subcommand(
    later(
        "List the built-in judge's flags on cluster outputs, the worst and largest first."
        " Needs no study, key or network."
    )
)
@_paths
@options.json_option
@flag("--strict", later("Exit with status 1 if anything is flagged."))
@_rubric
@column_options
def check(
    paths: tuple[str, ...], as_json: bool, strict: bool, rubric: str | None, columns: Columns | None
) -> None:
    with progress_bar() as progress:
        checked = fixing.check_sources(paths, columns, progress, rubric or "")
    tell_all(checked.notes)
    if as_json:
        show_json(checked.as_json())
    else:
        for label in checked.flagged:
            _show_flagged(label, name_arms=checked.arms > 1)
        _show_arguments(checked.arguments)
        for sentence in views.flags.check_summary(checked):
            _show_wrapped(sentence)
    if strict and (checked.flagged or checked.arguments):
        raise click.exceptions.Exit(1)


def _show_flagged(label: fixing.FlaggedLabel, *, name_arms: bool) -> None:
    entry = label.entry
    heading = [
        views.flags.priority_name(label.priority),
        entry.cluster_id or t("Label set of level {level}", level=entry.subject.level),
        tn("{n} argument", "{n} arguments", label.size),
        *([listed(label.arms)] if name_arms else ()),
    ]
    _show_wrapped(" · ".join(heading), indent="  ")
    if not entry.subject.is_set and entry.label.text.strip():
        _show_wrapped(entry.label.text, "  ", "  ")
    for found, _, arms in label.reasons:
        where = f" ({listed(arms)})" * (len(arms) < len(label.arms))
        _show_wrapped(
            f"{views.flags.flag_name(found)}{where}: {found.reason.text}",
            f"  {views.flags.sign_of(found)} ",
            "    ",
        )
    show()


def _show_arguments(flags: Sequence[fixing.ArgumentFlag]) -> None:
    """Identical ones are shown once. The rest of a long list is left to --json."""
    distinct = Counter((views.flags.argument_heading(flag), flag.argument) for flag in flags)
    for (heading, text), n in list(distinct.items())[:_MOST_ARGUMENTS]:
        _show_wrapped(heading + f" · ×{n}" * (n > 1), indent="  ")
        show(f"  {clip(one_line(text), width() - 2)}\n")
    if (more := len(distinct) - _MOST_ARGUMENTS) > 0:
        _show_wrapped(t("--json lists {n:,} more flagged arguments.", n=more))


def _show_wrapped(text: str, first: str = "", indent: str = "") -> None:
    """Print wrapped text, with `first` before its first line and `indent` before the others."""
    show(first + f"\n{indent}".join(wrap(text, width() - len(indent))))


@subcommand(
    later(
        "Write fixed labels back to a kouchou-ai output folder, or to a report on a server"
        " (https://HOST/admin/reports/SLUG, with the admin key in KOUCHOU_ADMIN_API_KEY)."
        " Shows the changes first, and keeps a backup."
    )
)
@study_argument
@click.argument("target", type=click.Path())
@option("--arm NAME", later("Whose fixes, where several arms have some."))
@flag("--dry-run", later("Show the changes and write nothing."))
@flag(
    "--skip-conflicts",
    later("Leave labels that have changed in the target, and write the other fixes."),
)
@options.yes_option
def apply(
    study_name: str, target: str, arm: str | None, dry_run: bool, skip_conflicts: bool, yes: bool
) -> None:
    with core.open_study(study_name) as study:
        plan = fixing.plan_apply(study, target, study.arm_named(arm) if arm else None)
    _preview(plan)
    if skip_conflicts:
        plan = dataclasses.replace(plan, conflicts=())
    fixing.refuse_conflicts(plan)
    if plan.changes and dry_run:
        tell(t("Nothing was written."))
        return
    if plan.changes:
        n, path = len(plan.changes), plan.target.name
        question = tn("Write {n} label to {path}?", "Write {n} labels to {path}?", n, path=path)
        confirm(question, yes=yes)
    with progress_bar() as progress:
        notes = fixing.apply_plan(plan, progress)
    tell_all(views.fixes.applied_lines(plan, notes))


def _preview(plan: fixing.ApplyPlan) -> None:
    for change in plan.changes:
        show(t("Cluster {id}", id=change.cluster_id))
        _show_versions({t("now"): change.before, t("new"): change.after})
    for each in plan.conflicts:
        show(t("Cluster {id} has changed since it was fixed", id=each.cluster_id))
        _show_versions({t("was"): each.expected, t("now"): each.found, t("fix"): each.after})
    tell_all(views.fixes.apply_notes(plan))


def _show_versions(versions: dict[str, Label]) -> None:
    margin = max(map(cell_len, versions)) + 2
    labels, descriptions = zip(*versions.values(), strict=True)
    parts = {t("Label"): labels}
    if len(set(descriptions)) > 1:
        parts[t("Description")] = descriptions
    for heading, texts in parts.items():
        show(f"  {heading}")
        rows = zip(versions, texts, strict=True) if len(set(texts)) > 1 else [(t("now"), texts[0])]
        for name, text in rows:
            _show_wrapped(text or t("(empty)"), f"    {pad(name, margin)}", " " * (margin + 4))
    show()
