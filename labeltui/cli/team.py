"""`labeltui reviewers` and `labeltui copy`."""

from pathlib import Path

import click

from labeltui import views
from labeltui.cli.console import show, show_json, tell
from labeltui.cli.options import current_reviewer, json_option, study_argument
from labeltui.model.paths import typed_path
from labeltui.study import reviewing
from labeltui.study.core import open_study, sign_in
from labeltui.text.catalogue import later, t
from labeltui.text.table import table_lines


@click.command(help=later("Show each reviewer's progress and pace."))
@study_argument
@click.option(
    "--set",
    "attributes",
    multiple=True,
    metavar="KEY=VALUE",
    help=later("Give the current reviewer an attribute. An empty value takes it away."),
)
@json_option
def reviewers(study_name: str, attributes: tuple[str, ...], as_json: bool) -> None:
    with open_study(study_name) as study:
        if changes := reviewing.parse_attributes(list(attributes)):
            reviewer = sign_in(study, current_reviewer())
            reviewing.set_attributes(study, reviewer, {**reviewer.config, **changes})
        standings = reviewing.reviewer_progress(study)
    if as_json:
        show_json([standing.as_json() for standing in standings])
    elif standings:
        show("\n".join(table_lines(views.studies.reviewer_table(standings))))
    else:
        tell(t("Nobody has reviewed yet."))


@click.command(
    help=later(
        "Make a copy for each named reviewer, with a share of the queue."
        " Merge them back with `import`."
    )
)
@study_argument
@click.argument("names", metavar="REVIEWER...", nargs=-1, required=True)
@click.option(
    "--to",
    "folder",
    default=".",
    type=click.Path(file_okay=False, path_type=Path),
    help=later("The folder for the copies."),
)
def copy(study_name: str, names: tuple[str, ...], folder: Path) -> None:
    with open_study(study_name) as study:
        for path in reviewing.hand_out(study, names, typed_path(folder)):
            show(str(path))
