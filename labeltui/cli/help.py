"""Help texts are declared before the language is known, and translated when a command is used."""

import click

from labeltui.text.catalogue import t

_english: dict[int, str] = {}


def translate_help(command: click.Command) -> click.Command:
    for owner in (command, *command.params):
        if isinstance(owner, click.Command | click.Option) and owner.help:
            owner.help = t(_english.setdefault(id(owner), owner.help))
    if command.help:
        # Click would cut at a space, which Japanese does not have.
        command.short_help = command.help.split(". ")[0].split("。")[0].rstrip(".")
    return command
