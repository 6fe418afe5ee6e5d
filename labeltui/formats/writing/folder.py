"""A kouchou-ai output folder, or one of its JSON reports, corrected where it lies."""

import codecs
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from labeltui.formats import kouchou, kouchou_csv, places
from labeltui.formats.decoding import decode, read_text
from labeltui.formats.json_data import first_value, items_of, parse, text_at
from labeltui.formats.places import DOWNLOAD_CSV, LABELS_CSV, MEMBERS_CSV, OVERVIEW_TXT, RESULT_JSON
from labeltui.formats.tables import CsvTable
from labeltui.formats.values import clean, identifier
from labeltui.formats.writing import kouchou_files
from labeltui.formats.writing.edits import Draft, ReportEdits
from labeltui.formats.writing.saving import Originals, content_of, save
from labeltui.formats.writing.splicing import edited_json
from labeltui.formats.writing.traces import TEXT_SUFFIXES, Traces
from labeltui.model.databases import is_database, is_side_file
from labeltui.model.errors import UserError
from labeltui.model.tree import Arm, Label, WriteBack
from labeltui.text.catalogue import listed, t
from labeltui.text.wrap import clip

_LABELS, _MEMBERS = kouchou_csv.LABEL_FILES, (MEMBERS_CSV, "arguments.csv")
_RESULTS = (RESULT_JSON, "public_result.json")
_OWN = re.compile(
    r"(hierarchical_.*|args|relations|clusters|arguments|final_result_with_comments)\.csv"
    r"|(hierarchical_(result|status)|public_result|kouchou_.*)\.json|hierarchical_overview\.txt"
    r"|report\.html"
)
_MOST_FILES = 5000
_MOST_QUOTED, _LONGEST_QUOTE = 10, 300


def is_output(path: Path) -> bool:
    """Whether it is a folder that kouchou-ai wrote, one of its main files, or a JSON report."""
    if path.is_file() and path.name not in (*_LABELS, *_MEMBERS, *_RESULTS, DOWNLOAD_CSV):
        if path.suffix.lower() != ".json":
            return False
        return kouchou.recognises(first_value(read_text(path), path)[0])
    folder = path if path.is_dir() else path.parent
    return bool(_first_in(folder, _RESULTS) or _labels_in(folder))


def _first_in(folder: Path, names: tuple[str, ...]) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)


def _labels_in(folder: Path) -> Path | None:
    path = _first_in(folder, _LABELS)
    return path if path and kouchou_csv.holds_labels(_table(path, read_text(path))) else None


def _table(path: Path, text: str) -> CsvTable:
    return CsvTable(path, text, {*kouchou_csv.COLUMNS, "comment_id"})


def _as_this_report(path: Path, text: str, edits: ReportEdits, wanted: Arm) -> str:
    """A page or another JSON file is corrected only if that makes it the `wanted` report."""
    start = kouchou.script_start(text) or 0 if path.suffix == ".html" else 0

    def read(page: str) -> Arm:
        return kouchou.read(first_value(page, path, start)[0], path).arms[0]

    with suppress(UserError):
        read(text)
        new = edited_json(text, partial(kouchou_files.edited_report, edits=edits), start)
        return new if read(new).cluster_ids == wanted.cluster_ids else text
    return text


class FolderTarget:
    kind = WriteBack.FOLDER

    def __init__(self, path: Path, arm_id: str) -> None:
        self.notes: list[str] = []
        self._named, self._folder = path, path if path.is_dir() else path.parent
        self._originals = Originals(arm_id)
        self._seen: dict[Path, bytes | None] = {}
        self._labels = self._members = None
        self._result: Path | None = path
        own = [path]
        if path.is_dir() or places.has_standard_name(path):
            self._labels, self._result = _labels_in(self._folder), _first_in(self._folder, _RESULTS)
            self._members = self._labels and _first_in(self._folder, _MEMBERS)
            path, own = self._folder, places.files_in(self._folder, TEXT_SUFFIXES)
            own = [file for file in own if _OWN.fullmatch(file.name)]
        self.name = str(path.resolve())
        # The files that an import reads go last, so a run that is cut off changes it the least.
        last = [file for file in (self._result, self._labels, self._members) if file]
        self._now, self._bases = {}, {}
        for file in (*(file for file in own if file not in last), *last):
            self._now[file], self._bases[file] = self._read(file)
        self._read_labels()
        self.arm: Arm | None = None
        with suppress(UserError):
            self.arm = self._as_read(self._bases)[0]
        if not self._labels:
            note = t(
                "There is no {name} here. If kouchou-ai aggregates this report again, "
                "the fixes are lost.",
                name=LABELS_CSV,
            )
            self.notes.append(note)

    def _read(self, path: Path) -> tuple[str, str]:
        """Its text, and the text that it had before any change to the arguments."""
        text, notes = decode(path)
        self.notes += notes
        self._seen[path] = data = path.read_bytes()
        original = self._originals.of(path, data)
        return text, read_text(original) if original else text

    def _read_labels(self) -> None:
        self.labels: list[Mapping[str, Label]] = []
        overview = ""
        if self._labels:
            self.labels.append(kouchou_files.labels_in(self._table_now(self._labels)))
        if self._result:
            data = parse(self._now[self._result], self._result)
            rows = items_of(kouchou.ClusterRow, data, "clusters", self._result)
            self.labels.append({row.id: row.as_label() for _, row in rows if row.level})
            overview = text_at(data, "overview")
        in_file = self._now.get(self._folder / OVERVIEW_TXT, overview)
        self.overview: str | None = clean(in_file if self._labels else overview)
        if (path := self._folder / DOWNLOAD_CSV) in self._now:
            if not (table := self._table_now(path)).has("category_id", "category"):
                said = t(
                    "{name} has other columns than usual, and is left as it is.", name=path.name
                )
                self.notes += [said] * (not table.has("argument"))
                return
            found = {identifier(i): clean(x) for _, (i, x) in table.rows("category_id", "category")}
            first = self.labels[0]
            self.labels.append({i: first[i]._replace(text=found[i]) for i in found if i in first})

    def _table_now(self, path: Path) -> CsvTable:
        return _table(path, self._now[path])

    def _as_read(self, texts: Mapping[Path, str]) -> list[Arm]:
        """The report as its CSV files give it, and as its JSON does."""
        data = self._result and parse(texts[self._result], self._result)
        arms = [kouchou.read(data, self._result).arms[0]] if self._result else []
        if self._labels:
            members = self._members and _table(self._members, texts[self._members])
            labels = _table(self._labels, texts[self._labels])
            arms.insert(0, kouchou_csv.read_alone(labels, members or data).arms[0])
        return arms

    def draft(self, edits: ReportEdits) -> Draft:
        lost, traces = self._lost_ids(edits), Traces(edits)
        texts = {path: self._edited(path, text, edits, lost) for path, text in self._bases.items()}
        try:
            arms = self._as_read(texts)
        except UserError:
            if self.arm is None:
                raise
            return Draft([], [None], lambda _: ())
        read = {path: texts[path] for path in (self._result, self._labels, self._members) if path}
        for path, text in texts.items():
            is_other_form = path != self._result and path.suffix in (".json", ".html")
            text = _as_this_report(path, text, edits, arms[0]) if is_other_form else text
            texts[path] = traces.removed(path, text)
        if any(texts[path] != text for path, text in read.items()):
            arms = self._as_read(texts)
        others: dict[Path, str] = {}
        # An aggregation takes the overview from this file.
        path, is_aggregated = self._folder / OVERVIEW_TXT, self._folder / LABELS_CSV in texts
        if is_aggregated and path not in texts and edits.overview not in (None, self.overview):
            others[path], self._seen[path] = str(edits.overview), None
        stay = list(self._sweep(traces, others)) if edits.arguments else []
        contents = {
            path: self._encoded(path, text)
            for path, text in (others | texts).items()
            if text != self._now.get(path)
        }
        originals = self._originals if edits.shapes else None
        return Draft(
            [str(path.relative_to(self._folder)) for path in contents],
            arms,
            lambda _: save(self._folder, self._seen, contents, originals),
            list(self._warnings(edits, texts, stay)),
        )

    def _encoded(self, path: Path, text: str) -> bytes:
        """A BOM makes kouchou-ai skip every label. Files that it does not read keep theirs."""
        had_bom = (self._seen[path] or b"").startswith(codecs.BOM_UTF8)
        keeps_it = had_bom and (path.name == DOWNLOAD_CSV or path not in self._bases)
        return text.encode("utf-8-sig" if keeps_it else "utf-8")

    def _lost_ids(self, edits: ReportEdits) -> set[str]:
        if not (self._members and edits.arguments):
            return kouchou_files.withheld_ids(edits, ())
        rows = _table(self._members, self._bases[self._members]).rows("arg_id", "argument")
        kept = {
            identifier(i): edits.argument(text, i, ()).text is not None for _, (i, text) in rows
        }
        used = [arg_id for arg_id, is_kept in kept.items() if is_kept]
        return kouchou_files.withheld_ids(edits, used) | kept.keys() - {"", *used}

    def _edited(self, path: Path, text: str, edits: ReportEdits, lost: set[str]) -> str:
        if path.name == OVERVIEW_TXT:
            return text if edits.overview in (None, clean(text)) else str(edits.overview)
        if path.suffix == ".csv":
            table = _table(path, text)
            if path == self._labels:
                return kouchou_files.edited_labels(table, text, edits)
            if kouchou_csv.holds_labels(table):
                # The labels of an earlier step: only their clusters change.
                return kouchou_files.edited_labels(table, text, replace(edits, labels={}))
            if table.has("arg_id") or table.has("argument") or table.has("category_id"):
                return kouchou_files.edited_arguments(table, text, edits, lost)
            return text
        if path != self._result:
            return text
        if self.arm is None:
            kouchou.read(parse(text, path), path)  # It names whatever the report lacks.
        return edited_json(text, partial(kouchou_files.edited_report, edits=edits))

    def _sweep(self, traces: Traces, texts: dict[Path, str]) -> Iterator[Path]:
        """Add the folder's other files to `texts`. Yields those in which a trace has to stay."""
        for path in islice(self._other_files(), _MOST_FILES):
            if is_database(path) or is_side_file(path):
                yield from [path] * is_database(path)
                continue
            data = content_of(path) or b""
            # A file that was named says nothing of whose the files beside it are.
            if (
                self._named.is_dir()
                and path.suffix.lower() in TEXT_SUFFIXES
                and not path.is_symlink()
            ):
                with suppress(UserError):
                    notes = list(self.notes)
                    self._now[path], base = self._read(path)
                    texts[path], self.notes = traces.removed(path, base), notes
                    continue
            if traces.are_in(data):
                yield path

    def _other_files(self) -> Iterator[Path]:
        if not (self._named.is_dir() or places.has_standard_name(self._named)):
            return
        for folder, below, names in os.walk(self._folder):
            below[:] = sorted(n for n in below if self._named.is_dir() and not n.startswith("."))
            paths = (Path(folder, name) for name in sorted(names) if not name.endswith(".part"))
            yield from (path for path in paths if path not in self._bases and path.is_file())

    def _warnings(
        self, edits: ReportEdits, texts: Mapping[Path, str], stay: list[Path]
    ) -> Iterator[str]:
        if not (hidden := list(edits.hidden)):
            return
        if stay:
            yield t(
                "These files are not changed, and may hold withheld or redacted words: {names}.",
                names=listed(str(path.relative_to(self._folder)) for path in stay),
            )
        ids = sorted({edit.respondent for edit in hidden} - {""})
        shown: set[str] = set()
        for path, held in self._comments(texts):
            if left := [each for each in ids if each in held]:
                yield t(
                    "{name} keeps the source comments {ids}. The same words are taken out of them,"
                    " but they may say it in other words: read them before you publish.",
                    name=path.name,
                    ids=listed(left),
                )
                unread = [each for each in left if each not in shown][: _MOST_QUOTED - len(shown)]
                shown.update(unread)
                yield from (f"{each}: {clip(held[each], _LONGEST_QUOTE)}" for each in unread)
        source = self._folder.resolve().parent.parent / "inputs"
        source /= f"{self._folder.resolve().name}.csv"
        yield t(
            "The comments that the withheld and redacted arguments came from ({ids}) are still in"
            " kouchou-ai's input, {name}. Take them out there too, or its next run may copy them"
            " back.",
            ids=listed(ids) or "?",
            name=source if source.is_file() else t("outside this folder"),
        )

    def _comments(self, texts: Mapping[Path, str]) -> Iterator[tuple[Path, dict[str, str]]]:
        """The source comments that each file holds, by id."""
        if self._result:
            comments = parse(texts[self._result], self._result).get("comments")
            own = comments.items() if isinstance(comments, dict) else ()
            yield self._result, {identifier(id_): text_at(each, "comment") for id_, each in own}
        if (path := self._folder / DOWNLOAD_CSV) in texts:
            rows = _table(path, texts[path]).rows("comment_id", "original_comment")
            yield path, {identifier(id_): text for _, (id_, text) in rows if text.strip()}
