"""Where fixed labels are written back to: a kouchou-ai folder, or a report on a server."""

import codecs
import json
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Protocol

from labeltui.formats import kouchou, kouchou_csv, places
from labeltui.formats.decoding import decode, read_text
from labeltui.formats.files import back_up, write_together
from labeltui.formats.json_data import parse
from labeltui.formats.kouchou_edit import edited_csv, edited_download, edited_json
from labeltui.formats.kouchou_server import KouchouServer
from labeltui.formats.places import DOWNLOAD_CSV, LABELS_CSV, MEMBERS_CSV, RESULT_JSON
from labeltui.formats.tables import CsvTable, table_at
from labeltui.formats.values import clean, identifier
from labeltui.model.errors import FailedError, UserError
from labeltui.model.progress import Progress
from labeltui.model.tree import Arm, Label
from labeltui.text.catalogue import listed, t

AGGREGATION_SECONDS = 20.0
_FIRST_PAUSE_SECONDS = 0.05


class Target(Protocol):
    name: str
    copies: list[Arm]
    """The labels in each place that holds them. The rest are built from the first."""
    notes: list[str]

    def write(self, labels: Mapping[str, Label], progress: Progress) -> list[str]:
        """Set all these labels, by cluster key, or none. Returns messages for the user."""


def open_target(target: str) -> Target:
    if places.is_url(target):
        return _ServerTarget(KouchouServer(target))
    return _FolderTarget(places.existing(target))


class _File(NamedTuple):
    path: Path
    text: str
    arm: Arm
    edited: Callable[[Path, str, Mapping[str, Label]], str]


class _FolderTarget:
    def __init__(self, path: Path) -> None:
        self.notes: list[str] = []
        if path.is_file() and path.name in (LABELS_CSV, MEMBERS_CSV, RESULT_JSON, DOWNLOAD_CSV):
            path = path.parent
        self.name = str(path.resolve())
        paths = [path / LABELS_CSV, path / RESULT_JSON] if path.is_dir() else [path]
        self._files = [self._read(file) for file in paths if file.is_file()]
        if not self._files:
            raise self._no_output()
        self.copies = [file.arm for file in self._files]
        if self.copies[0].tree != self.copies[-1].tree:
            raise UserError(
                t("The CSV files and the JSON in {path} are of different clusterings.", path=path),
                t("Run kouchou-ai's aggregation again, and then apply."),
            )
        if (path / DOWNLOAD_CSV).is_file():
            self._add_download(path / DOWNLOAD_CSV)
        if self._files[0].path.name != LABELS_CSV:
            note = t(
                "There is no {name} here. If kouchou-ai aggregates this report again, "
                "the fixes are lost.",
                name=LABELS_CSV,
            )
            self.notes.append(note)

    def _read(self, path: Path) -> _File:
        text, notes = decode(path)
        self.notes += notes
        if path.name == LABELS_CSV:
            table = CsvTable(path, text, kouchou_csv.COLUMNS)
            if kouchou_csv.holds_labels(table):
                output = kouchou_csv.read(table)
                self.notes += output.notes
                return _File(path, text, output.arms[0], edited_csv)
        elif path.suffix.lower() == ".json" and kouchou.recognises(data := parse(text, path)):
            return _File(path, text, kouchou.read(data, path).arms[0], edited_json)
        raise self._no_output()

    def _add_download(self, path: Path) -> None:
        """Add the admin download. Labels that it lacks are taken from the first file."""
        table, first = table_at(path, kouchou_csv.COLUMNS), self.copies[0]
        if not table.has("category_id", "category"):
            note = t("{name} has other columns than usual, and is left as it is.", name=path.name)
            self.notes.append(note)
            return
        rows = table.rows("category_id", "category")
        found = {identifier(id_): clean(label) for _, (id_, label) in rows}
        labels = {
            key: label._replace(text=found.get(first.cluster_ids[key], label.text))
            for key, label in first.labels.items()
        }
        self.notes += table.notes
        self.copies.append(replace(first, labels=labels))
        self._files.append(_File(path, table.text, self.copies[-1], edited_download))

    def _no_output(self) -> UserError:
        return UserError(
            t("{path} is not the output of kouchou-ai.", path=self.name),
            t(
                "Give the folder with {name}. For other tools, use `labeltui export STUDY fixes`.",
                name=LABELS_CSV,
            ),
        )

    def write(self, labels: Mapping[str, Label], progress: Progress) -> list[str]:
        before, after = {}, {}
        for path, text, arm, edited in self._files:
            if read_text(path) != text:
                raise _changed_meanwhile(path)
            due = {arm.cluster_ids[k]: new for k, new in labels.items() if arm.labels[k] != new}
            if due and (changed := edited(path, text, due)) != text:
                before[path] = path.read_bytes()
                # A BOM makes kouchou-ai skip every label. The download's is there for Excel.
                has_bom = path.name == DOWNLOAD_CSV and before[path].startswith(codecs.BOM_UTF8)
                after[path] = changed.encode("utf-8-sig" if has_bom else "utf-8")
        try:
            backup = back_up(self.copies[0].name, {p.name: data for p, data in before.items()})
            write_together(after)
        except BaseException as error:
            with suppress(UserError, OSError):
                write_together({p: before[p] for p in after if p.read_bytes() == after[p]})
            if isinstance(error, UserError):
                raise FailedError(error.message, error.hint) from error
            raise
        return [t("Backup: {path}", path=backup)]


def _changed_meanwhile(place: object) -> UserError:
    return UserError(
        t("{path} has changed since the preview. Nothing was written.", path=place),
        t("Apply again to see what would change now."),
    )


class _ServerTarget:
    def __init__(self, server: KouchouServer) -> None:
        self._server = server
        self.name = server.url
        self.notes: list[str] = []
        self.copies = list(server.read().arms)

    def write(self, labels: Mapping[str, Label], progress: Progress) -> list[str]:
        (arm,) = self.copies
        wanted = {arm.cluster_ids[key]: label for key, label in labels.items()}
        before = {arm.cluster_ids[key]: arm.labels[key] for key in labels}
        current = self._server.labels()
        if missing := [cluster_id for cluster_id in wanted if cluster_id not in current]:
            raise UserError(
                t("{url} lists no cluster {id} to edit.", url=self.name, id=missing[0]),
                t("Check that its {name} is UTF-8 without a BOM.", name=LABELS_CSV),
            )
        if any(current[cluster_id] != label for cluster_id, label in before.items()):
            raise _changed_meanwhile(self.name)
        backup = self._back_up(current)
        published = True
        sent: list[str] = []
        try:
            for cluster_id, label in wanted.items():
                progress(t("Writing {id}", id=cluster_id), len(sent), len(wanted))
                sent.append(cluster_id)
                self._set(cluster_id, label)
                # Aggregations that overlap may finish out of order and publish an older label.
                published = self._is_published({id_: wanted[id_] for id_ in sent})
        except BaseException as error:
            outcome = self._undo({id_: before[id_] for id_ in sent}, backup)
            if isinstance(error, UserError):
                raise FailedError(error.message, outcome) from error
            raise
        messages = [t("Backup: {path}", path=backup)]
        if not published:
            messages.append(t("The server is still rebuilding the report. Check it in a while."))
        return messages

    def _back_up(self, labels: Mapping[str, Label]) -> Path:
        rows = [{"id": k, "label": v.text, "description": v.description} for k, v in labels.items()]
        content = json.dumps({"report": self.name, "clusters": rows}, ensure_ascii=False, indent=2)
        return back_up(self._server.name, {"labels.json": content.encode()})

    def _set(self, cluster_id: str, label: Label) -> None:
        self._server.send(cluster_id, label)
        # The server reports success whether or not it changed anything.
        if self._server.labels().get(cluster_id) != label:
            problem = t("{url} did not keep the label of {id}.", url=self.name, id=cluster_id)
            raise FailedError(problem)

    def _is_published(self, labels: Mapping[str, Label]) -> bool:
        """Wait a while for the report to show all these labels."""
        deadline = time.monotonic() + AGGREGATION_SECONDS
        pause = _FIRST_PAUSE_SECONDS
        while True:
            # The report can be missing or half-written while it is being rebuilt.
            with suppress(UserError):
                if labels.items() <= self._server.published_labels().items():
                    return True
            left = deadline - time.monotonic()
            if left <= 0:
                return False
            time.sleep(min(pause, left))
            pause *= 1.5

    def _undo(self, before: Mapping[str, Label], backup: Path) -> str:
        try:
            current = self._server.labels()
            for cluster_id, label in before.items():
                if current.get(cluster_id) != label:
                    self._set(cluster_id, label)
                    self._is_published({cluster_id: label})
        except UserError:
            return t(
                "These may already be changed: {ids}. Apply again to finish. Backup: {path}",
                ids=listed(before),
                path=backup,
            )
        return t("Its labels are as they were before.")
