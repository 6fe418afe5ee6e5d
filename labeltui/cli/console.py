"""Results go to stdout; progress, questions and messages go to stderr."""

import errno
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from labeltui.model.errors import FailedError, UserError
from labeltui.model.progress import Progress, quietly
from labeltui.text.catalogue import t
from labeltui.text.glyphs import to_ascii
from labeltui.text.safe import json_text, one_line, printable
from labeltui.text.wrap import wrap

if TYPE_CHECKING:
    from labeltui.text.page import Block


def _displayable(text: str) -> str:
    context = click.get_current_context(silent=True)
    text = printable(text)
    return to_ascii(text) if context and context.meta.get("ascii") else text


def put(result: str | bytes) -> None:
    """Write to stdout, unchanged."""
    try:
        click.echo(result, nl=False)
    except OSError as error:
        # A reader such as `head` may close the pipe early. click then exits quietly.
        if error.errno == errno.EPIPE:
            raise
        _discard(sys.stdout.fileno())
        raise FailedError(
            t("The output could not be written in full: {cause}.", cause=error.strerror),
            t("Free some space, or send it elsewhere."),
        ) from error


def _discard(stream: int) -> None:
    """Discard a broken stream's output, or Python would retry at exit and print an error."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)


def show(text: str = "") -> None:
    put(f"{_displayable(text)}\n")


def show_json(data: object) -> None:
    put(f"{json_text(data, indent=2)}\n".encode())


def tell(text: str = "") -> None:
    """Write a message to stderr. If that fails, as on a closed terminal, the work goes on."""
    try:
        click.echo(_displayable(text), err=True)
    except OSError:
        _discard(sys.stderr.fileno())


def width() -> int:
    return min(shutil.get_terminal_size((100, 24)).columns, 120)


def confirm(question: str, *, yes: bool) -> None:
    """Ask, unless `--yes` was given, and stop the command if the user does not agree."""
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
    """Show a progress bar during the block, if stderr is a terminal."""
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


def show_lines(lines: Iterable[str]) -> None:
    show("\n".join(lines))


def show_blocks(blocks: Iterable["Block"]) -> None:
    from labeltui.text.page import lay_out

    show_lines(line.text for line in lay_out(blocks, width()))


def tell_all(lines: Iterable[str]) -> None:
    for line in lines:
        tell(line)


def show_wrapped(text: str, first: str = "", indent: str = "") -> None:
    """Print wrapped text, with `first` before its first line and `indent` before the others."""
    show(first + f"\n{indent}".join(wrap(text, width() - len(indent))))
