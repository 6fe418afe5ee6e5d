"""Looking at outside files, before any study is touched."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from labeltui.formats.decoding import decode, read_yaml
from labeltui.formats.frames import Frame
from labeltui.formats.places import is_url
from labeltui.formats.sources import read_sources
from labeltui.model.databases import is_database
from labeltui.model.errors import UserError
from labeltui.model.paths import STDIN, typed_path
from labeltui.model.progress import Progress, quietly
from labeltui.model.source import Columns, Reading
from labeltui.text.catalogue import t


@dataclass
class FoundFiles:
    sources: Sequence[str]
    reading: Reading
    copies: list[Path] = field(default_factory=list)
    rubrics: list[Path] = field(default_factory=list)
    contracts: list[Path] = field(default_factory=list)


def find_files(
    sources: Sequence[str | Frame], columns: Columns | None = None, progress: Progress = quietly
) -> FoundFiles:
    found, others = FoundFiles([s for s in sources if isinstance(s, str)], Reading()), []
    for source in sources:
        is_path = isinstance(source, str) and not is_url(source) and source != STDIN
        path = typed_path(str(source)) if is_path else Path()
        if is_database(path):
            found.copies.append(path)
        elif path.suffix.lower() in (".yaml", ".yml"):
            data = read_yaml(path)
            is_rubric = isinstance(data, dict) and bool({"criteria", "version"} & set(data))
            (found.rubrics if is_rubric else found.contracts).append(path)
        else:
            others.append(source)
    if others:
        found.reading = read_sources(others, columns, progress)
    for path in (*found.rubrics, *found.contracts):
        found.reading.notes += decode(path).notes
    return found


def ask_for_columns(sources: Sequence[str]) -> None:
    """Raise a table's ColumnsNeededError, even if its columns could be guessed."""
    read_sources(sources, Columns(ask=True))
    raise UserError(t("Only a plain table has columns to choose."))
