"""Results go to stdout; progress, questions and messages go to stderr."""

import errno
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from labeltui.model.errors import FailedError, UserError
from labeltui.model.progress import Progress, quietly
from labeltui.text.catalogue import t
from labeltui.text.glyphs import to_ascii
from labeltui.text.page import Block, lay_out
from labeltui.text.safe import json_text, one_line, printable


def _displayable(text: str) -> str:
    context = click.get_current_context(silent=True)
    text = printable(text)
    return to_ascii(text) if context and context.meta.get("ascii") else text


def put(result: str | bytes) -> None:
    """Exactly this, on stdout."""
    try:
        click.echo(result, nl=False)
    except OSError as error:
        # A reader that has had enough, such as `head`, is no failure: click ends quietly.
        if error.errno == errno.EPIPE:
            raise
        _abandon(sys.stdout.fileno())
        raise FailedError(
            t("The output could not be written in full: {cause}.", cause=error.strerror),
            t("Free some space, or send it elsewhere."),
        ) from error


def _abandon(stream: int) -> None:
    """Or Python would try again on its way out, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)


def show(text: str = "") -> None:
    put(f"{_displayable(text)}\n")


def show_json(data: object) -> None:
    put(f"{json_text(data, indent=2)}\n".encode())


def tell(text: str = "") -> None:
    """A message that nobody can read, as when the terminal is gone, must not stop the work."""
    try:
        click.echo(_displayable(text), err=True)
    except OSError:
        _abandon(sys.stderr.fileno())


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
            row, description=one_line(str(task)), completed=done, total=total
        )


def show_blocks(blocks: Iterable[Block]) -> None:
    show("\n".join(line.text for line in lay_out(blocks, width())))


def tell_all(lines: Iterable[str]) -> None:
    for line in lines:
        tell(line)
