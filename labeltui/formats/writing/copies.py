"""A corrected copy, for a source that is not written to: a table, BERTopic's files or a site."""

import codecs
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from labeltui.formats import any_table, bertopic, kouchou, places
from labeltui.formats.decoding import decode, validated
from labeltui.formats.places import RESULT_JSON
from labeltui.formats.reader import Source
from labeltui.formats.registry import recognise
from labeltui.formats.sources import read_sources
from labeltui.formats.tables import TABLE_SUFFIXES
from labeltui.formats.writing import kouchou_files
from labeltui.formats.writing.edits import Draft, ReportEdits
from labeltui.formats.writing.plain_table import edited_table
from labeltui.formats.writing.saving import content_of, save
from labeltui.formats.writing.splicing import without_gone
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


def place_beside(source: Path, kind: WriteBack) -> Path:
    """Outside a folder that is the source, which would otherwise be read with the copy in it."""
    if source.is_dir() or places.has_standard_name(source):
        folder = (source if source.is_dir() else source.parent).resolve()
        return folder.with_name(f"{folder.name or 'report'}-corrected")
    copy = source.with_stem(f"{source.stem}-corrected")
    return copy.with_suffix("") if kind is WriteBack.SITE else copy


class CopyTarget:
    def __init__(self, path: Path, arm: Arm, place: Path | None) -> None:
        self._columns = validated(Columns, arm.made.get("columns", {}), arm.name)
        outputs = read_sources([str(path)], self._columns).outputs
        pairs = [(output, each) for output in outputs for each in output.arms]
        if not pairs:
            raise not_writable(path)
        self._output, found = max(pairs, key=lambda p: (p[1].id == arm.id, p[1].tree == arm.tree))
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
        names = [RESULT_JSON] if self.kind is WriteBack.SITE else [f.name for f in self._files]
        place = place or place_beside(path, self.kind)
        is_file = len(names) == 1 and bool(place.suffix) and not place.is_dir()
        is_file &= place.suffix.lower() == Path(names[0]).suffix.lower()
        self._copies = [place] if is_file else [place / name for name in names]
        if any(copy.exists() and copy.samefile(f) for copy in self._copies for f in self._files):
            raise UserError(t("The copy would replace its own source."), t("Choose another name."))
        self.name = str((self._copies[0] if len(names) == 1 else place).resolve())

    def draft(self, edits: ReportEdits) -> Draft:
        traces = Traces(edits)
        contents = {}
        for copy, file, text in zip(self._copies, self._files, self._edited(edits), strict=True):
            # Excel reads UTF-8 only after a BOM, so a table that it saved gets one.
            from_excel = decode(file).notes or file.read_bytes().startswith(codecs.BOM_UTF8)
            has_bom = from_excel and copy.suffix.lower() in (*TABLE_SUFFIXES, ".txt")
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

    def _source(self, path: Path) -> Source:
        return recognise(path, self._columns, {}, named=True)[1]

    def _edited(self, edits: ReportEdits) -> Iterator[str]:
        first, output = self._source(self._files[0]), self._output
        if self.kind is WriteBack.SITE:
            data = kouchou_files.edited_report(kouchou.report_in(first.text, first.path), edits)
            if isinstance(data.get("config"), dict):
                data["config"] = {k: v for k, v in data["config"].items() if "api_key" not in k}
            yield json.dumps(without_gone(data), ensure_ascii=False, indent=2) + "\n"
        elif output.format.startswith("kouchou-ai"):
            yield kouchou_files.edited_arguments(first.table, first.text, edits)
        elif output.format == bertopic.NAME:
            number = self._place_among(bertopic.read_any(first.table).arms)
            key = first.table.keys[bertopic.label_columns(first.table)[number]] * bool(number)
            for source in (first, *map(self._source, self._files[1:])):
                yield edited_topics(source.table, source.text, key, edits)
        else:
            reading = any_table.read_table(first)
            yield edited_table(first, reading, self._place_among(reading.output.arms), edits)

    def _place_among(self, arms: tuple[Arm, ...]) -> int:
        return next(n for n, arm in enumerate(arms) if self.arm and arm.id == self.arm.id)

    def _read_back(self, contents: Mapping[Path, bytes], edits: ReportEdits) -> Arm:
        with TemporaryDirectory() as folder:
            for copy, data in contents.items():
                Path(folder, copy.name).write_bytes(data)
            first = str(Path(folder, self._copies[0].name))
            try:
                outputs = read_sources([first], self._columns).outputs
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
        if replaced:
            yield t("{names} is there already, and is replaced.", names=listed(map(str, replaced)))
        if any(edits.hidden):
            yield t(
                "{path} is left as it is, with the withheld and redacted words and their source"
                " comments. Publish only the copy.",
                path=self._output.source,
            )
