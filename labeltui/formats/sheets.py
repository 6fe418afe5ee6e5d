"""A workbook with several sheets, which is read much as a folder of tables is."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from labeltui.formats.in_memory import InMemory
from labeltui.formats.neighbours import is_named
from labeltui.formats.places import UnrecognisedError, arm_name
from labeltui.formats.reader import FormatReader, InFolder, Source, most_telling
from labeltui.model.errors import UserError
from labeltui.model.source import ColumnsNeededError, Item, Output
from labeltui.text.catalogue import listed, t


def read(book: Source, recognise: Callable[[Source], FormatReader]) -> list[Item]:
    read: dict[Path, list[Item]] = {}
    on_request: dict[Path, tuple[FormatReader, Source]] = {}
    problems: dict[Path, UserError] = {}
    for sheet in map(book.at, book.parts):
        try:
            if (reader := recognise(sheet)).in_folder is InFolder.NEVER:
                on_request[sheet.path] = reader, sheet
            else:
                read[sheet.path] = list(reader.read(sheet))
        except UserError as error:
            problems[sheet.path] = error
    # Beside a clustering, a sheet with one row for each cluster is a summary, not fixes.
    for path, (reader, sheet) in on_request.items() if not read and is_named(book) else ():
        read[path] = list(reader.read(sheet))
        book.notes += sheet.notes
    if not read:
        raise most_telling(problems.values()) or UnrecognisedError(_passed_over(book, book.parts))
    items = [item for own in read.values() for item in own]
    outputs = [item for item in items if isinstance(item, Output)]
    used = {*read, *(file for output in outputs for file in output.files)}
    if unread := [part for part in book.parts if part not in used]:
        book.notes.append(_passed_over(book, unread))
        faults = (problems[part] for part in unread if part in problems)
        mere = UnrecognisedError | ColumnsNeededError
        book.notes += [fault.message for fault in faults if not isinstance(fault, mere)]
    if len({output.files[0] for output in outputs if output.files}) == 1:
        return [*_named_after(book.path, outputs), *(i for i in items if not isinstance(i, Output))]
    return items


def _passed_over(book: Source, sheets: list[InMemory]) -> str:
    names = listed(sheet.title for sheet in sheets)
    return t("{file}: these sheets are not read: {names}.", file=book.path.name, names=names)


def _named_after(book: Path, outputs: list[Output]) -> Iterator[Output]:
    """With one clustering in the workbook, its arms need no sheet's name."""
    for output in outputs:
        long, short = arm_name(output.files[0]), arm_name(book)
        arms = (replace(arm, name=arm.name.replace(long, short, 1)) for arm in output.arms)
        yield replace(output, arms=tuple(arms))
