"""Results go to stdout; progress, questions and messages go to stderr."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from labeltui.model.errors import UserError
from labeltui.model.progress import Progress, quietly
from labeltui.text.catalogue import t
from labeltui.text.glyphs import to_ascii
from labeltui.text.safe import json_text, one_line, printable


def _displayable(text: str) -> str:
    context = click.get_current_context(silent=True)
    text = printable(text)
    return to_ascii(text) if context and context.meta.get("ascii") else text


def show(text: str = "") -> None:
    click.echo(_displayable(text))


def show_json(data: object) -> None:
    click.echo(json_text(data, indent=2).encode())


def tell(text: str = "") -> None:
    click.echo(_displayable(text), err=True)


def width() -> int:
    return min(shutil.get_terminal_size((100, 24)).columns, 120)


def confirm(question: str, *, yes: bool) -> None:
    """Go on only with the user's consent, given now or beforehand with `--yes`."""
    if yes:
        return
    try:
        agreed = click.confirm(_displayable(question), err=True)
    except click.Abort:
        if sys.stdin.isatty():
            raise
        tell()
        raise UserError(t("Nobody answered the question."), t("Pass --yes to go ahead.")) from None
    if not agreed:
        raise click.Abort


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Shown only on a terminal, and gone when the work is."""
    if not sys.stderr.isatty():
        yield quietly
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        row = bar.add_task("", total=None)
        yield lambda task, done, total: bar.update(
            row, description=one_line(task), completed=done, total=total
        )
