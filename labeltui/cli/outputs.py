"""`labeltui import` and `check`: reading cluster outputs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import click

from labeltui import views
from labeltui.cli import options
from labeltui.cli.console import (
    progress_bar,
    show,
    show_json,
    show_wrapped,
    tell,
    tell_all,
    width,
)
from labeltui.cli.options import column_options, flag, option, study_argument, subcommand
from labeltui.model.source import Columns
from labeltui.study import fixing, housekeeping, loading
from labeltui.text.catalogue import later, listed, t
from labeltui.text.safe import one_line
from labeltui.text.wrap import clip

_MOST_ARGUMENTS = 20
_paths = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path())
_rubric = option(
    "--rubric NAME",
    later("A rubric's name or file. label-quality-v2 is recommended; the default is v0."),
)


@subcommand(
    later(
        "Add arms, judge results, fixes, changes or a copy's work to a study. Creates the study if"
        " need be. Also takes a rubric or contracts as YAML, and the results of a batch."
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
    tell_all([*views.imports.found_warnings(found), *views.imports.ways_back(loaded)])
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
            show_wrapped(sentence)
    if strict and (checked.flagged or checked.arguments):
        raise click.exceptions.Exit(1)


def _show_flagged(label: fixing.FlaggedLabel, *, name_arms: bool) -> None:
    entry = label.entry
    heading = [
        views.flags.priority_name(label.priority),
        entry.cluster_id or t("Label set of level {level}", level=entry.subject.level),
        views.changes.size_words(label.size, label.people),
        *([listed(label.arms)] if name_arms else ()),
    ]
    show_wrapped(" · ".join(heading), indent="  ")
    if not entry.subject.is_set and entry.label.text.strip():
        show_wrapped(entry.label.text, "  ", "  ")
    for found, _, arms in label.reasons:
        where = f" ({listed(arms)})" * (len(arms) < len(label.arms))
        show_wrapped(
            f"{views.flags.flag_name(found)}{where}: {found.reason.text}",
            f"  {views.flags.sign_of(found)} ",
            "    ",
        )
    show()


def _show_arguments(flags: Sequence[fixing.ArgumentFlag]) -> None:
    """Identical ones are shown once. The rest of a long list is left to --json."""
    distinct = Counter((views.flags.argument_heading(flag), flag.argument) for flag in flags)
    for (heading, text), n in list(distinct.items())[:_MOST_ARGUMENTS]:
        show_wrapped(heading + f" · ×{n}" * (n > 1), indent="  ")
        show(f"  {clip(one_line(text), width() - 2)}\n")
    if (more := len(distinct) - _MOST_ARGUMENTS) > 0:
        show_wrapped(t("--json lists {n:,} more flagged arguments.", n=more))
