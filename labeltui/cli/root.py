"""The `labeltui` command: global options, and what every command shares."""

import atexit
import gc
import io
import os
import sys
from dataclasses import replace
from importlib import import_module
from itertools import pairwise
from typing import Any

import click

from labeltui import views
from labeltui.cli.console import tell
from labeltui.cli.help import translate_click, translate_help
from labeltui.cli.options import flag, option
from labeltui.cli.signals import ending_by, interrupt
from labeltui.model.errors import FailedError, UserError
from labeltui.model.paths import refused_path
from labeltui.study.core import read_settings
from labeltui.text.catalogue import LANGUAGES, later, set_language, system_language

# Each command's module in this package, and its function there.
COMMANDS = {
    "open": "app.open_app",
    "demo": "app.demo",
    "import": "outputs.import_files",
    "judge": "judge.judge",
    "judges": "judges.group",
    "coverage": "coverage.measure",
    "improve": "coverage.improve",
    "overview": "overview.overview",
    "status": "status.status",
    "export": "export.export",
    "check": "outputs.check",
    "diff": "diff.diff",
    "probe": "judge.probe",
    "relabel": "arms.relabel",
    "ab": "arms.ab_test",
    "certify": "status.certify",
    "apply": "apply.apply",
    "use": "housekeeping.use",
    "retire": "housekeeping.retire",
    "reviewers": "housekeeping.reviewers",
    "copy": "housekeeping.copy",
    "studies": "housekeeping.studies",
    "rename": "housekeeping.rename",
    "delete": "housekeeping.delete",
    "keys": "app.keys",
}


def _split_global_options(args: list[str]) -> tuple[list[str], list[str]]:
    shared, rest = [], []
    words = iter(args)
    for word in words:
        name, equals, value = word.partition("=")
        if word == "--":
            rest += [word, *words]
        elif word == "--ascii":
            shared.append(word)
        elif name in ("--lang", "--reviewer"):
            shared += [name, value if equals else next(words, "")]
        else:
            rest.append(word)
    return shared, rest


class _Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name = COMMANDS[cmd_name].split(".")
        return translate_help(getattr(import_module(f"labeltui.cli.{module}"), name))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Global options may stand anywhere, and paths with no command mean `open`."""
        if ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        shared, rest = _split_global_options(args)
        # `--help` is answered while parsing, so the language cannot wait for the callback.
        asked = next((b for a, b in pairwise(shared) if a == "--lang" and b in LANGUAGES), None)
        set_language(asked or system_language())
        ctx.obj = read_settings()
        set_language(asked or ctx.obj.language or system_language())
        if not rest or rest[0] not in (*COMMANDS, "--help", "-h", "--version"):
            rest.insert(0, "open")
        return super().parse_args(ctx, shared + rest)

    def get_help(self, ctx: click.Context) -> str:
        translate_help(self)
        return super().get_help(ctx)

    def main(self, *arguments: Any, **options: Any) -> Any:
        # A study is millions of objects with few cycles, so collect rarely, and never at exit.
        gc.set_threshold(1_000_000, 10, 100)
        atexit.register(gc.freeze)
        translate_click()
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")
        try:
            with ending_by(interrupt):
                return super().main(*arguments, **options)
        except UserError as error:
            tell(str(error))
            sys.exit(1 if isinstance(error, FailedError) else 2)
        except Exception as error:
            if isinstance(error, OSError) and error.filename:
                tell(str(refused_path(error)))
                sys.exit(2)
            if os.environ.get("LABELTUI_DEBUG"):
                raise
            tell(views.crash.report_crash(error))
            sys.exit(1)


@click.group(
    cls=_Root,
    name="labeltui",
    context_settings={"help_option_names": ["--help", "-h"]},
    subcommand_metavar="[PATH... | COMMAND [ARGS]...]",
    help=later(
        "Review the labels of comment clusters, and the judges that check them. With no command,"
        " opens the app on a study or on cluster outputs. Start with `labeltui demo`.\n\nAn"
        " argument is one opinion in a cluster. An arm is one set of labels for the clusters. A"
        " contract tests whether a judge can stand in for you. A study is the file with your work."
    ),
)
@option(
    "--lang", later("The interface's language."), type=click.Choice(LANGUAGES), expose_value=False
)
@option("--reviewer NAME", later("Who is reviewing."))
@flag("--ascii", later("Use ASCII symbols only."), "ascii_only")
@click.version_option(
    package_name="labeltui", message="labeltui %(version)s", help=later("Show the version.")
)
@click.pass_context
def main(context: click.Context, reviewer: str | None, ascii_only: bool) -> None:
    settings = context.obj
    context.meta["reviewer"] = reviewer
    context.meta["ascii"] = ascii_only = ascii_only or settings.ascii
    context.obj = replace(settings, reviewer=reviewer or settings.reviewer, ascii=ascii_only)
