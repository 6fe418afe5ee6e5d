"""`labeltui import`."""

from typing import TYPE_CHECKING

import click

from labeltui.cli.app import current_reviewer
from labeltui.cli.console import progress_bar, show, tell
from labeltui.cli.options import column_options, study_argument
from labeltui.text.catalogue import later, t

if TYPE_CHECKING:
    from labeltui.model.source import Columns


@click.command(
    "import",
    help=later(
        "Add arms, judge results, fixes or a copy's work to a study. Creates the study if need be."
        " Also takes a rubric or contracts as YAML, and the results of a batch."
    ),
)
@study_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path())
@click.option(
    "--replace",
    is_flag=True,
    help=later("Take each arm as a new version of the one with its name, which is retired."),
)
@column_options
def command(
    study_name: str, paths: tuple[str, ...], replace: bool, columns: "Columns | None"
) -> None:
    from labeltui.study.housekeeping import note_opened
    from labeltui.study.loading import find_files, load_into, warnings_of

    with progress_bar() as progress:
        found = find_files(paths, columns, progress)
        path, messages = load_into(
            study_name, found, current_reviewer(), replace=replace, progress=progress
        )
    note_opened(path)
    for message in messages:
        show(message)
    for warning in warnings_of(found):
        tell(warning)
    tell(t("The study is saved in {path}", path=path))
