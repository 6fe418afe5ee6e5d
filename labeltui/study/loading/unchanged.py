"""Reopening outputs without reading them, when nothing in or beside them has changed."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from labeltui.model.ids import digest
from labeltui.model.paths import typed_path
from labeltui.study import core
from labeltui.study.core import Study
from labeltui.study.loading.editions import edition, open_if_current

# Beyond this, listing saves little. It also ends a loop of links.
_MOST_FILES = 2000


def stamp_of(sources: Sequence[str], columns: object) -> str | None:
    """What reading the sources depends on, or None if that is unknown. Take it before reading."""
    if any("://" in source for source in sources):
        return None
    places = sorted(typed_path(source).resolve() for source in sources)
    try:
        files = list(islice(chain.from_iterable(map(_files_read_with, places)), _MOST_FILES))
        # Every install writes this module anew, and may read the files differently.
        states = {str(file): file.stat() for file in (*files, Path(__file__))}
    except OSError:
        return None
    facts = [(name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in states.items()]
    return digest(sorted(facts), columns) if len(files) < _MOST_FILES else None


def unchanged_study(sources: Sequence[str], stamp: str | None) -> Study | None:
    """The sources' own study, open, if reading them would add nothing to it."""
    return open_if_current(core.study_path_for(sources), "read", stamp) if stamp else None


def note_read(study: Study, stamp: str | None) -> None:
    study.store.meta.set("read", stamp and edition(study, stamp))


def _files_read_with(place: Path) -> Iterator[Path]:
    if not place.is_dir():
        # A reader may take part of an output from the files beside the one that is named.
        yield from chain([place], filter(Path.is_file, place.parent.iterdir()))
        return
    for entry in place.iterdir():
        yield entry
        if entry.is_dir():
            yield from _files_read_with(entry)
