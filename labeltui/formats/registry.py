"""Every reader, ours and those of plug-ins. The first that recognises a file reads it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from labeltui.formats import (
    any_table,
    batch,
    bertopic,
    changes,
    filings,
    fixes,
    kouchou,
    kouchou_csv,
    kouchou_judge,
    sensemaker,
    talk_to_the_city,
    topicgpt,
)
from labeltui.formats.columns import COLUMNS, named_keys
from labeltui.formats.decoding import describe_error
from labeltui.formats.places import suffix_of
from labeltui.formats.reader import FormatReader, InFolder, Source, unknown_format
from labeltui.formats.tables import TABLE_SUFFIXES, InputTable
from labeltui.model.errors import UserError
from labeltui.model.source import Columns, Item, Output
from labeltui.text.catalogue import t
from labeltui.text.safe import one_line

_LAST = InFolder.LAST_RESORT


def _json(name: str, fits: Callable[[Any], bool], read: Callable[..., Item]) -> FormatReader:
    return FormatReader(name, lambda s: s.is_json(fits), lambda s: [read(s.json, s.path)])


def _table(
    name: str, fits: Callable[[InputTable], bool], read: Callable[..., Item], **options: Any
) -> FormatReader:
    return FormatReader(name, lambda s: fits(s.table), lambda s: [read(s.table)], **options)


READERS = (
    FormatReader("Batch API", batch.recognises, lambda s: [s.path.resolve()], _LAST),
    FormatReader("Filings", filings.recognises, filings.read, InFolder.NEVER),
    _json("Talk to the City", talk_to_the_city.recognises, talk_to_the_city.read),
    _json("kouchou-ai", kouchou.recognises, kouchou.read),
    _json("kouchou-ai", kouchou_judge.recognises, kouchou_judge.read),
    FormatReader("kouchou-ai", kouchou.is_page, kouchou.read_page),
    # Readers of tables come last, because `Source.table` refuses any other file.
    FormatReader(
        "Changes", changes.recognises, changes.read, InFolder.NEVER, headers=changes.COLUMNS
    ),
    _table("kouchou-ai", kouchou_csv.holds_labels, kouchou_csv.read, headers=kouchou_csv.COLUMNS),
    _table("BERTopic", bertopic.is_topic_info, bertopic.read, headers=bertopic.COLUMNS),
    FormatReader("Table", any_table.has_named_columns, any_table.read, _LAST),
    _table("TopicGPT", topicgpt.is_by_product, topicgpt.read, in_folder=_LAST),
    _table("TopicGPT", topicgpt.recognises, topicgpt.read, headers=topicgpt.COLUMNS),
    FormatReader("Sensemaker", sensemaker.recognises, sensemaker.read, headers=sensemaker.COLUMNS),
    _table("kouchou-ai", kouchou_csv.holds_members, kouchou_csv.read_members, in_folder=_LAST),
    _table("kouchou-ai", kouchou_csv.is_download, kouchou_csv.read_download, in_folder=_LAST),
    _table("BERTopic", bertopic.is_document_info, bertopic.read_documents, in_folder=_LAST),
    FormatReader("Fixes", fixes.recognises, fixes.read, InFolder.NEVER, headers=fixes.COLUMNS),
    FormatReader("Table", lambda s: bool(s.table), any_table.read, _LAST, headers=COLUMNS),
)
PAGE_SUFFIXES = (".html", ".htm", ".txt")
USUAL_SUFFIXES = (*TABLE_SUFFIXES, ".json", ".jsonl", ".ndjson", *PAGE_SUFFIXES)
_GROUP = "labeltui.readers"


def all_readers() -> list[FormatReader]:
    return [*_plugins()[0], *READERS]


def recognise(
    path: Path, columns: Columns, failures: dict[str, str], *, named: bool = False
) -> tuple[FormatReader, Source]:
    """Find the reader of a path. A plug-in that fails is skipped, and noted in `failures`."""
    plugins, broken = _plugins()
    failures |= broken
    headers = {key for reader in all_readers() for key in reader.headers}
    source, suffix = Source(path, columns, headers.union(named_keys(columns))), suffix_of(path)

    def is_offered(reader: FormatReader) -> bool:
        return suffix in (reader.suffixes or USUAL_SUFFIXES) or (named and not reader.suffixes)

    for plugin in filter(is_offered, plugins):
        if outputs := _try_plugin(plugin, source, failures):
            return replace(plugin, read=lambda _: outputs), source
    for reader in filter(is_offered, READERS):
        if reader.recognises(source):
            if not reader.suffixes and source.json is not None:
                del source.text  # It is parsed, and can be 1 GB.
            return reader, source
    raise unknown_format(path)


def _try_plugin(plugin: FormatReader, source: Source, failures: dict[str, str]) -> list[Item]:
    """Recognise and read in one step, so that the next reader can take over after a crash."""
    recognised = False
    try:
        recognised = plugin.recognises(source)
        outputs = list(plugin.read(source)) if recognised else []
        if not all(isinstance(output, Output) for output in outputs):
            raise TypeError("read() must return a list of Output")
        return outputs
    except UserError as error:
        # From `recognises`, it only means that the file is not text, JSON or a table.
        if recognised:
            error.explain(*source.notes)
            raise UserError(f"{plugin.name}: {error.message}", error.hint) from error
    except (Exception, SystemExit) as error:  # noqa: BLE001
        failures.setdefault(plugin.name, _failure(plugin.name, error, source.path))
    return []


@cache
def _plugins() -> tuple[list[FormatReader], dict[str, str]]:
    """The readers of other packages, sorted by entry point, and a message for each broken one."""
    readers, broken = [], {}
    try:
        points = sorted(entry_points(group=_GROUP), key=lambda point: point.name)
    except (OSError, TypeError, ValueError) as error:  # Any package's list may be damaged.
        return [], {_GROUP: _failure(_GROUP, error)}
    for point in points:
        try:
            if not isinstance(reader := point.load(), FormatReader):
                raise TypeError("not a FormatReader")
            readers.append(replace(reader, name=f"{reader.name} ({point.value})"))
        except (Exception, SystemExit) as error:  # noqa: BLE001
            broken[point.name] = _failure(f"{point.name} ({point.value})", error)
    return readers, broken


def _failure(name: str, error: BaseException, *where: Path) -> str:
    parts = [*map(str, where), type(error).__name__, describe_error(error)]
    cause = one_line(": ".join(parts)).rstrip(".: ")
    return t("The plug-in {name} failed and was skipped: {cause}.", name=name, cause=cause)
