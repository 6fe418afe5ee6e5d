"""The `labeltui` command: global options, and what every command shares."""

from importlib import import_module
from typing import Any

import click

from labeltui.cli.console import tell
from labeltui.model.errors import FailedError, UserError

# Each is the function `command` of the module with this name.
COMMANDS = {
    "import": "load",
    "judge": "judge",
    "status": "status",
    "export": "export",
    "check": "check",
    "probe": "probe",
    "relabel": "relabel",
    "certify": "certify",
    "apply": "apply",
    "ab": "ab",
}


class _Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"labeltui.cli.{COMMANDS[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            tell(str(error))
            ctx.exit(1 if isinstance(error, FailedError) else 2)


@click.group(cls=_Root)
def main() -> None:
    pass
