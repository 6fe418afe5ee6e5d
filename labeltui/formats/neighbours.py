"""Finds the other files of a format that has several: named with it, beside it, or its sheets."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from labeltui.formats.decoding import decode
from labeltui.formats.in_memory import InMemory, file_of, is_on_disk
from labeltui.formats.places import PACKED_SUFFIXES, files_in, stem_of, suffix_of
from labeltui.formats.reader import Source
from labeltui.formats.tables import RECORD_SUFFIXES, TABLE_SUFFIXES, InputTable, lacking_columns
from labeltui.model.errors import UserError
from labeltui.text.catalogue import listed, t

SUFFIXES = (*TABLE_SUFFIXES, *RECORD_SUFFIXES, *PACKED_SUFFIXES)
_MOST_BYTES_KEPT = 50_000_000


def identity(path: Path) -> tuple[Path, str]:
    """Equal for one file or sheet, however its path is written."""
    return file_of(path).resolve(), path.title if isinstance(path, InMemory) else ""


def is_named(source: Source) -> bool:
    return identity(file_of(source.path)) in map(identity, source.company.named)


def neighbours(
    source: Source,
    suffixes: Collection[str] = SUFFIXES,
    *,
    folder_first: bool = False,
    most_bytes: float = float("inf"),
) -> Iterator[list[Source]]:
    """The other sources, a group at a time, from those most likely to belong with this one."""
    file, seen = file_of(source.path), {identity(source.path)}

    def group(paths: Iterable[Path]) -> list[Source]:
        found = {identity(s.path): s for path in paths for s in _opened(source, path)}
        fresh = [each for key, each in found.items() if key not in seen]
        seen.update(found)
        return fresh

    if file is not source.path:
        yield group([file])
    named = [p for p in source.company.named if not p.is_dir() and identity(p) != identity(file)]
    folders = Counter(path.parent.resolve() for path in named)
    near = [path for path in named if path.parent.resolve() == file.parent.resolve()]
    # Files named from one other folder are more likely to belong with each other.
    lone = [path for path in named if folders[path.parent.resolve()] == 1]
    if not folder_first:
        yield from map(group, (near, lone))
    beside = []
    with suppress(UserError):  # A folder may let its files be read, and not be listed.
        beside = [p for p in files_in(file.parent, suffixes) if p != file]
    beside = [path for path in beside if _size(path) <= most_bytes]
    yield from map(group, ([p for p in beside if suffix_of(p) in _alike(file)], beside, named))


def _alike(path: Path) -> Sequence[str]:
    suffix = suffix_of(file_of(path))
    return TABLE_SUFFIXES if suffix in TABLE_SUFFIXES else [suffix]


def _size(path: Path) -> int:
    return path.stat().st_size if is_on_disk(path) else 0


def _opened(source: Source, path: Path) -> list[Source]:
    """A file, or each of its sheets. Small ones are kept, since each neighbour may ask again."""
    kept = source.company.opened
    if (found := kept.get(path)) is None:
        found, whole = [], source.at(path)
        with suppress(UserError):
            found = list(map(source.at, whole.parts)) if len(whole.parts) > 1 else [whole]
        if (size := _size(path)) < _MOST_BYTES_KEPT:
            source.company.keep(path, found, size / _MOST_BYTES_KEPT)
    return found


def fitting(sources: Iterable[Source], fits: Callable[[InputTable], bool]) -> list[InputTable]:
    found = []
    for source in sources:
        with suppress(UserError):
            found += [source.table] * fits(source.table)
    return found


def table_beside(
    source: Source, usual_names: Sequence[str], fits: Callable[[InputTable], bool]
) -> InputTable | None:
    """Find the second file of a two-file format."""
    path, stems = source.path, [stem_of(Path(name)) for name in usual_names]
    # Most often it has its usual name, and then nothing else need be opened.
    for name in usual_names if suffix_of(path) in TABLE_SUFFIXES else ():
        for other in files_in(path.parent, TABLE_SUFFIXES):
            if other.name.lower() == name and other != path:
                if found := fitting(_opened(source, other), fits):
                    return found[0]
                if name == usual_names[0]:
                    decode(other)  # If it cannot be read at all, that is the better message.
                    raise lacking_columns(other)
    for group in neighbours(source, {*_alike(path), *TABLE_SUFFIXES}, folder_first=True):
        found = fitting(group, fits)
        usual = [table for stem in stems for table in found if stem_of(table.path) == stem]
        if len(found := usual[:1] or found) > 1:
            raise several(path, (table.path for table in found))
        if found:
            return found[0]
    return None


def several(path: Path, others: Iterable[Path]) -> UserError:
    names = listed(other.name for other in others)
    return UserError(
        t("Several files could go with {path}: {names}.", path=path, names=names),
        t("Keep each output in a folder of its own."),
    )
