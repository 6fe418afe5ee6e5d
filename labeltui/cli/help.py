"""Translates and lays out help texts, which are declared before the language is known."""

import click

from labeltui.text.catalogue import later, t

# The most common of click's own messages.
_CLICK_MESSAGES = (
    later("Usage:"),
    later("Options"),
    later("Commands"),
    later("Show this message and exit."),
    later("Try '{command} {option}' for help."),
    later("Error: {message}"),
    later("Aborted!"),
    later("Missing argument"),
    later("Missing option"),
    later("No such option {name!r}."),
    later("Invalid value for {param_hint}: {message}"),
    later("{value!r} is not a valid {number_type}."),
    later("{value} is not in the range {range}."),
    later("{name} {filename!r} does not exist."),
)

_english: dict[int, str] = {}


def translate_click() -> None:
    """Replace click's message lookup, which reads only compiled gettext files."""

    def translated(message: str) -> str:
        return t(message) if message in _CLICK_MESSAGES else message

    for module in (click.core, click.decorators, click.exceptions, click.formatting, click.types):
        vars(module)["_"] = translated


def translate_help(command: click.Command) -> click.Command:
    for owner in (command, *command.params):
        if isinstance(owner, click.Command | click.Option) and owner.help:
            owner.help = t(_english.setdefault(id(owner), owner.help))
    for subcommand in getattr(command, "commands", {}).values():
        translate_help(subcommand)
    if command.help:
        # Click would cut at a space, which Japanese does not have.
        command.short_help = command.help.split(". ")[0].split("。")[0].rstrip(".")
    return command


class GroupedCommand(click.Command):
    """Lists each option under its `heading` in the help."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for param in self.get_params(ctx):
            if isinstance(param, click.Option) and (record := param.get_help_record(ctx)):
                sections.setdefault(getattr(param, "heading", "Options"), []).append(record)
        for heading, records in sections.items():
            with formatter.section(t(heading)):
                formatter.write_dl(records)
