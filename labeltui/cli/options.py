"""Arguments and options that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click
from click.shell_completion import CompletionItem

from labeltui.model.source import Columns
from labeltui.study.core import kept_studies, reviewer_name
from labeltui.text.catalogue import later

Command = Callable[..., None]


def _complete_study(_context: object, _parameter: object, typed: str) -> list[CompletionItem]:
    names = [path.stem for path in kept_studies() if path.stem.startswith(typed)]
    return [CompletionItem(name) for name in names] or [CompletionItem(typed, type="file")]


study_argument = click.argument("study_name", metavar="STUDY", shell_complete=_complete_study)
json_option = click.option("--json", "as_json", is_flag=True, help=later("Print JSON."))
level_option = click.option(
    "--level", type=int, metavar="N", help=later("Only this level; the top one is 1.")
)
yes_option = click.option("--yes", "-y", is_flag=True, help=later("Do not ask first."))


def column_options(command: Command) -> Command:
    """Adds the flags that map a table's columns, and passes `columns: Columns | None`."""

    @click.option("--text-column", default="", help=later("A table's column of arguments."))
    @click.option("--cluster-column", default="", help=later("A table's column of cluster ids."))
    @click.option(
        "--label-column",
        multiple=True,
        help=later("A table's column of labels. Repeat it for several arms."),
    )
    @click.option(
        "--description-column", default="", help=later("A table's column of descriptions.")
    )
    @click.option(
        "--parent-column",
        multiple=True,
        help=later("A table's column of labels for a level above. Repeat it for more levels."),
    )
    @click.option(
        "--separator",
        default="",
        help=later("What stands between clusters where a cell names several, or `none`."),
    )
    @wraps(command)
    def with_columns(
        text_column: str,
        cluster_column: str,
        label_column: tuple[str, ...],
        description_column: str,
        parent_column: tuple[str, ...],
        separator: str,
        **others: Any,
    ) -> None:
        columns = None
        given = (text_column, cluster_column, label_column, description_column, parent_column)
        if any(given) or separator:
            columns = Columns(*given, separator)
        command(columns=columns, **others)

    return with_columns


def current_reviewer() -> str:
    return reviewer_name(click.get_current_context().obj)


def flag(*names: str, help: str) -> Callable[[Command], Command]:
    return click.option(*names, is_flag=True, help=help)
