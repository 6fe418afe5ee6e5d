"""`labeltui import`."""

import click

from labeltui import views
from labeltui.cli.console import progress_bar, show, tell, tell_all
from labeltui.cli.options import column_options, current_reviewer, flag, study_argument
from labeltui.model.source import Columns
from labeltui.study import housekeeping, loading
from labeltui.text.catalogue import later, t


@click.command(
    "import",
    help=later(
        "Add arms, judge results, fixes or a copy's work to a study. Creates the study if need be."
        " Also takes a rubric or contracts as YAML, and the results of a batch."
    ),
)
@study_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path())
@flag(
    "--replace",
    help=later("Take each arm as a new version of the one with its name, which is retired."),
)
@column_options
def command(
    study_name: str, paths: tuple[str, ...], replace: bool, columns: Columns | None
) -> None:
    with progress_bar() as progress:
        found = loading.find_files(paths, columns, progress)
        loaded = loading.load_into(
            study_name, found, current_reviewer(), replace=replace, progress=progress
        )
    housekeeping.note_opened(loaded.path)
    for line in views.imports.loaded_lines(loaded):
        show(line)
    tell_all(views.imports.found_warnings(found))
    tell(t("The study is saved in {path}", path=loaded.path))
