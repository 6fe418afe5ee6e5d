"""Every reader, ours and those of plug-ins. The first that recognises a file reads it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from labeltui.formats import (
    any_table,
    batch,
    bertopic,
    bertopic_model,
    changes,
    filings,
    fixes,
    kouchou,
    kouchou_csv,
    kouchou_judge,
    kura,
    latent_scope,
    pairs,
    ratings,
    sensemaker,
    sheets,
    talk_to_the_city,
    talk_to_the_city_csv,
    topicgpt,
    toponymy,
)
from labeltui.formats.columns import COLUMNS, named_keys
from labeltui.formats.decoding import describe_error
from labeltui.formats.not_read import unknown_format
from labeltui.formats.places import PACKED_SUFFIXES, suffix_of
from labeltui.formats.reader import Company, FormatReader, InFolder, Source
from labeltui.formats.tables import RECORD_SUFFIXES, TABLE_SUFFIXES, InputTable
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
    return FormatReader(name, _of_table(fits), lambda s: [read(s.table)], **options)


def _of_table(fits: Callable[[InputTable], bool]) -> Callable[[Source], bool]:
    return lambda source: fits(source.table)


READERS = (
    FormatReader("Batch API", batch.recognises, lambda s: [s.path.resolve()], _LAST),
    FormatReader("Filings", filings.recognises, filings.read, InFolder.NEVER),
    _json("Talk to the City", talk_to_the_city.recognises, talk_to_the_city.read),
    FormatReader("kouchou-ai", lambda s: s.is_json(kouchou.recognises), kouchou.read_file),
    _json("kouchou-ai", kouchou_judge.recognises, kouchou_judge.read),
    FormatReader(
        "BERTopic", lambda s: s.is_json(bertopic_model.is_model), bertopic_model.read, _LAST
    ),
    FormatReader("Talk to the City", talk_to_the_city.is_page, talk_to_the_city.read_page),
    FormatReader("kouchou-ai", kouchou.is_page, kouchou.read_page),
    FormatReader("BERTopic", bertopic_model.has_model, bertopic_model.read_documents, _LAST),
    # Readers of tables come last, because `Source.table` refuses any other file.
    FormatReader(
        ratings.NAME, ratings.recognises, ratings.read, InFolder.NEVER, headers=ratings.COLUMNS
    ),
    FormatReader(
        "Changes", changes.recognises, changes.read, InFolder.NEVER, headers=changes.COLUMNS
    ),
    FormatReader(
        "kouchou-ai",
        _of_table(kouchou_csv.holds_labels),
        kouchou_csv.read_labels,
        headers=kouchou_csv.COLUMNS,
    ),
    FormatReader("Kura", kura.has_clusters_beside, kura.read_summaries, headers=kura.COLUMNS),
    FormatReader("Kura", _of_table(kura.holds_clusters), kura.read, _LAST),
    FormatReader("Toponymy", toponymy.recognises, toponymy.read, _LAST),
    FormatReader("latent-scope", latent_scope.recognises, latent_scope.read),
    FormatReader(
        "Talk to the City",
        talk_to_the_city_csv.recognises,
        talk_to_the_city_csv.read,
        _LAST,
        headers=talk_to_the_city_csv.COLUMNS,
    ),
    FormatReader(pairs.NAME, pairs.has_topic_info, pairs.read),
    FormatReader(
        "BERTopic",
        _of_table(bertopic.is_topic_info),
        bertopic.read_topics,
        headers=bertopic.COLUMNS,
    ),
    FormatReader(pairs.NAME, pairs.recognises, pairs.read, _LAST),
    FormatReader("Table", any_table.has_named_columns, any_table.read, _LAST),
    _table("TopicGPT", topicgpt.is_by_product, topicgpt.read, in_folder=_LAST),
    _table("TopicGPT", topicgpt.recognises, topicgpt.read, headers=topicgpt.COLUMNS),
    FormatReader("Sensemaker", sensemaker.recognises, sensemaker.read, headers=sensemaker.COLUMNS),
    FormatReader(
        "kouchou-ai", _of_table(kouchou_csv.holds_members), kouchou_csv.read_members, _LAST
    ),
    _table("kouchou-ai", kouchou_csv.is_download, kouchou_csv.read_download, in_folder=_LAST),
    FormatReader("BERTopic", bertopic.lists_documents, bertopic.read_documents, _LAST),
    FormatReader("Fixes", fixes.recognises, fixes.read, InFolder.NEVER, headers=fixes.COLUMNS),
    FormatReader("Table", lambda s: bool(s.table), any_table.read, _LAST, headers=COLUMNS),
)
PAGE_SUFFIXES = (".html", ".htm", ".txt")
USUAL_SUFFIXES = (*TABLE_SUFFIXES, *RECORD_SUFFIXES, *PAGE_SUFFIXES, *PACKED_SUFFIXES)
_GROUP = "labeltui.readers"


def all_readers() -> list[FormatReader]:
    return [*_plugins()[0], *READERS]


def source_at(path: Path, columns: Columns, company: Company | None = None) -> Source:
    headers = {key for reader in all_readers() for key in reader.headers}
    return Source(path, columns, headers.union(named_keys(columns)), company=company or Company())


def recognise(
    path: Path,
    columns: Columns,
    failures: dict[str, str],
    company: Company | None = None,
    *,
    named: bool = False,
) -> tuple[FormatReader, Source]:
    """Find the reader of a path. A plug-in that fails is skipped, and noted in `failures`."""
    plugins, broken = _plugins()
    failures |= broken
    source, suffix = source_at(path, columns, company), suffix_of(path)

    def is_offered(reader: FormatReader) -> bool:
        return suffix in (reader.suffixes or USUAL_SUFFIXES) or (named and not reader.suffixes)

    for plugin in filter(is_offered, plugins):
        if outputs := _try_plugin(plugin, source, failures):
            return replace(plugin, read=lambda _: outputs), source

    def first_reader(source: Source) -> FormatReader:
        for reader in filter(is_offered, READERS):
            if reader.recognises(source):
                if not reader.suffixes and source.json is not None:
                    del source.text  # It is parsed, and can be 1 GB.
                return reader
        raise unknown_format(source.path)

    book = FormatReader("Workbook", bool, partial(sheets.read, recognise=first_reader), _LAST)
    return book if is_offered(book) and len(source.parts) > 1 else first_reader(source), source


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
