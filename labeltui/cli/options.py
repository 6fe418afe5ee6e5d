"""Helpers that declare commands and options, and the options that several commands share."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import click
from click.shell_completion import CompletionItem

from labeltui import model
from labeltui.cli.help import GroupedCommand
from labeltui.study import core
from labeltui.text.catalogue import later

Command = Callable[..., None]
Decorator = Callable[[Command], Command]


def subcommand(help: str, name: str | None = None) -> Callable[[Command], click.Command]:
    return click.command(name, GroupedCommand, help=help)


def option(usage: str, help: str, *other_names: str, **settings: Any) -> Decorator:
    """Declare an option. `usage` is written as the help shows it, such as `--arm NAME`."""
    name, _, metavar = usage.partition(" ")
    return click.option(name, *other_names, metavar=metavar or None, help=help, **settings)


flag = partial(option, is_flag=True)


def combined(*options: Decorator, heading: str | None = None) -> Decorator:
    """Join options into one decorator. The help lists them under `heading`, if there is one."""

    def decorate(command: Command) -> Command:
        for add_option in reversed(options):
            known = len(vars(command).get("__click_params__", ()))
            command = add_option(command)
            for added in vars(command)["__click_params__"][known:] if heading is not None else ():
                added.heading = heading
        return command

    return decorate


def gathered(argument: str, build: Callable[[Any], object], *options: Decorator) -> Decorator:
    """Pass options to a command as one `argument`, built from a dict of those that were given."""
    add_options = combined(*options)
    names = [param.name for param in vars(add_options(lambda: None))["__click_params__"]]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_argument(**values: Any) -> None:
            own = {name: values.pop(name) for name in reversed(names)}
            given = {name: value for name, value in own.items() if value not in (None, ())}
            command(**values, **{argument: build(given)})

        return add_options(with_argument)

    return decorate


def _complete_study(_context: object, _parameter: object, typed: str) -> list[CompletionItem]:
    names = [path.stem for path in core.kept_studies() if path.stem.startswith(typed)]
    return [CompletionItem(name) for name in names] or [CompletionItem(typed, type="file")]


study_argument = click.argument("study_name", metavar="STUDY", shell_complete=_complete_study)
json_option = flag("--json", later("Print JSON."), "as_json")
level_option = option("--level N", later("Only this level; the top one is 1."), type=int)
yes_option = flag("--yes", later("Do not ask first."), "-y")
column_options = gathered(
    "columns",
    lambda given: model.source.Columns(**given) if any(given.values()) else None,
    option("--text-column", later("A table's column of arguments."), "text"),
    option("--cluster-column", later("A table's column of cluster ids."), "cluster"),
    option(
        "--label-column",
        later("A table's column of labels. Repeat it for several arms."),
        "labels",
        multiple=True,
    ),
    option("--description-column", later("A table's column of descriptions."), "description"),
    option(
        "--parent-column",
        later("A table's column of labels for a level above. Repeat it for more levels."),
        "parents",
        multiple=True,
    ),
    option(
        "--separator", later("What stands between clusters where a cell names several, or `none`.")
    ),
)


def current_reviewer() -> str:
    return core.reviewer_name(click.get_current_context().obj)
