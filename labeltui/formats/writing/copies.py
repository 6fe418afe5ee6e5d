"""A corrected copy, for a source that is not written to: a table, BERTopic's files or a site."""

import codecs
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from labeltui.formats import any_table, bertopic, kouchou, pairs, places
from labeltui.formats.decoding import decode, validated
from labeltui.formats.in_memory import file_of
from labeltui.formats.packed import is_packed
from labeltui.formats.places import RESULT_JSON
from labeltui.formats.reader import Source
from labeltui.formats.registry import source_at
from labeltui.formats.sources import read_sources
from labeltui.formats.tables import TABLE_SUFFIXES
from labeltui.formats.writing import kouchou_files
from labeltui.formats.writing.edits import Draft, ReportEdits
from labeltui.formats.writing.joined_tables import edited_pair
from labeltui.formats.writing.plain_table import row_editor
from labeltui.formats.writing.saving import content_of, save
from labeltui.formats.writing.splicing import edited_rows, without_gone
from labeltui.formats.writing.topics import edited_topics
from labeltui.formats.writing.traces import Traces
from labeltui.model.errors import UserError
from labeltui.model.source import Columns
from labeltui.model.tree import Arm, Label, WriteBack
from labeltui.text.catalogue import listed, t


def not_writable(path: object) -> UserError:
    if str(path).startswith("<"):
        return UserError(
            t("{path} was not read from a file, so there is none to correct.", path=path),
            t(
                "If you have the table as a file, name it: `labeltui apply STUDY FILE`. Or export"
                " the corrections: `labeltui export STUDY fixes`, and `changes`."
            ),
        )
    return UserError(
        t("Corrections cannot be written in the format of {path}.", path=path),
        t("Export them as tables instead: `labeltui export STUDY fixes`, and `changes`."),
    )


def would_read_otherwise(path: object) -> UserError:
    return UserError(
        t("{path} would not be read as the corrected report, so it is not written.", path=path),
        t("Two clusters may have the same label in a table that tells them apart by their labels."),
    )


def place_beside(source: Path, arm: Arm) -> Path:
    """Outside a folder that is the source, which would otherwise be read with the copy in it."""
    if source.is_dir() or places.has_standard_name(source):
        folder = (source if source.is_dir() else source.parent).resolve()
        return folder.with_name(f"{folder.name or 'report'}-corrected")
    copy = source.with_name(places.name_as_text(source)).with_stem(f"{source.stem}-corrected")
    is_folder = arm.write_back is WriteBack.SITE or "files" in arm.made
    return copy.with_suffix("") if is_folder else copy


class CopyTarget:
    def __init__(self, path: Path, arm: Arm, place: Path | None) -> None:
        self._columns = validated(Columns, arm.made.get("columns", {}), arm.name)
        is_source = places.resolved(path) == arm.source
        sources = arm.made.get("files", ()) if is_source else ()
        outputs = read_sources(sources or [str(path)], self._columns).outputs
        arms = [(output, each) for output in outputs for each in output.arms]
        if not arms:
            raise not_writable(path)
        self._output, found = max(arms, key=lambda p: (p[1].id == arm.id, p[1].tree == arm.tree))
        if found.write_back not in (WriteBack.COPY, WriteBack.SITE):
            raise not_writable(path)
        self.kind: WriteBack = found.write_back
        self.notes: list[str] = []
        self.arm: Arm | None = found
        self.labels: list[Mapping[str, Label]] = [
            {found.cluster_ids[key]: label for key, label in found.labels.items()}
        ]
        self.overview = found.made.get("overview", "") if self.kind is WriteBack.SITE else None
        self._files = list(dict.fromkeys(self._output.files))
        self._packed = [file for file in map(file_of, self._files) if is_packed(file)]
        names = list(map(places.name_as_text, self._files))
        if len(set(names)) < len(names):
            names = [f"{n}-{name}" for n, name in enumerate(names, 1)]
        names = [RESULT_JSON] if self.kind is WriteBack.SITE else names
        place = place or place_beside(path, found)
        is_file = len(names) == 1 and bool(place.suffix) and not place.is_dir()
        is_file &= place.suffix.lower() == Path(names[0]).suffix.lower()
        self._copies = [place] if is_file else [place / name for name in names]
        self._refuse_to_destroy(place)
        self.name = str((self._copies[0] if len(names) == 1 else place).resolve())

    def _refuse_to_destroy(self, place: Path) -> None:
        there = [copy for copy in (place, *self._copies) if copy.is_file()]
        if place.suffix.lower() in places.PACKED_SUFFIXES or any(map(is_packed, there)):
            raise UserError(
                t(
                    "The copy is text, so it cannot be the workbook or Parquet file {path}.",
                    path=place,
                ),
                t("Choose a name that ends in .csv, or a folder."),
            )
        if any(copy.samefile(file_of(file)) for copy in there for file in self._files):
            raise UserError(t("The copy would replace its own source."), t("Choose another name."))

    def draft(self, edits: ReportEdits) -> Draft:
        traces = Traces(edits)
        contents = {}
        for copy, file, text in zip(self._copies, self._files, self._edited(edits), strict=True):
            # Excel reads UTF-8 only after a BOM, so a table that it saved gets one.
            has_bom = self._is_from_excel(file) and copy.suffix.lower() in (*TABLE_SUFFIXES, ".txt")
            contents[copy] = traces.removed(copy, text).encode("utf-8-sig" if has_bom else "utf-8")
        arm = self._read_back(contents, edits)
        seen = {copy: content_of(copy) for copy in contents}
        due = {copy: data for copy, data in contents.items() if data != seen[copy]}
        return Draft(
            [copy.name for copy in due],
            [arm],
            lambda _: save(self._copies[0].parent, seen, due),
            list(self._warnings(edits, arm, [c for c in due if seen[c] is not None])),
        )

    def _is_from_excel(self, file: Path) -> bool:
        if file_of(file) in self._packed:
            return file.suffix.lower() not in (".parquet", ".pq")
        return bool(decode(file).notes) or file.read_bytes().startswith(codecs.BOM_UTF8)

    def _source(self, path: Path) -> Source:
        return source_at(path, self._columns)

    def _edited(self, edits: ReportEdits) -> Iterator[str]:
        sources, output = list(map(self._source, self._files)), self._output
        first, last = sources[0], sources[-1]
        if self.kind is WriteBack.SITE:
            data = kouchou_files.edited_report(kouchou.report_in(first.text, first.path), edits)
            if isinstance(data.get("config"), dict):
                data["config"] = {k: v for k, v in data["config"].items() if "api_key" not in k}
            yield json.dumps(without_gone(data), ensure_ascii=False, indent=2) + "\n"
        elif output.format.startswith("kouchou-ai"):
            yield kouchou_files.edited_arguments(first.table, first.text, edits)
        elif len(sources) > 1 and output.format != bertopic.NAME:
            joined, reading = pairs.read_pair(first, pairs.pair_of(first, last))
            number = self._place_among(reading.output.arms)
            yield from edited_pair(joined, reading, [first.text, last.text], number, edits)
        elif output.format == bertopic.NAME:
            documents = last.table if bertopic.holds_documents(last.table) else None
            number = self._place_among(bertopic.read(first.table, documents).arms)
            key = first.table.keys[bertopic.label_columns(first.table)[number]] * bool(number)
            for source in sources:
                yield edited_topics(source.table, source.text, key, edits)
        else:
            reading = any_table.read_table(first.table, self._columns)
            edit = row_editor(first.table, reading, self._place_among(reading.output.arms), edits)
            yield edited_rows(first.table, first.text, edit)

    def _place_among(self, arms: tuple[Arm, ...]) -> int:
        return next(n for n, arm in enumerate(arms) if self.arm and arm.id == self.arm.id)

    def _read_back(self, contents: Mapping[Path, bytes], edits: ReportEdits) -> Arm:
        with TemporaryDirectory() as folder:
            for copy, data in contents.items():
                Path(folder, copy.name).write_bytes(data)
            copies = [str(Path(folder, copy.name)) for copy in contents]
            try:
                outputs = read_sources(copies, self._columns).outputs
            except UserError as error:
                raise would_read_otherwise(self.name) from error
        fixed = {label.text for label in edits.labels.values()}
        arms = [arm for output in outputs for arm in output.arms]
        return max(arms, key=lambda arm: len(fixed & {label.text for label in arm.labels.values()}))

    def _warnings(self, edits: ReportEdits, arm: Arm, replaced: list[Path]) -> Iterator[str]:
        kept = set(arm.labels.values())
        live = (id_ for id_ in edits.labels if edits.shapes.get(id_, ()) is not None)
        if lost := [id_ for id_ in live if edits.labels[id_] not in kept]:
            yield t(
                "The copy has no place for the new description of {ids}, so that is left out.",
                ids=listed(lost),
            )
        if self._packed:
            yield t(
                "The copy is CSV, and has only the table that was read from {name}: no formatting,"
                " formulas or embeddings.",
                name=self._packed[0].name,
            )
        if replaced:
            yield t("{names} is there already, and is replaced.", names=listed(map(str, replaced)))
        if any(edits.hidden):
            yield t(
                "{path} is left as it is, with the withheld and redacted words and their source"
                " comments. Publish only the copy.",
                path=self._output.source,
            )
