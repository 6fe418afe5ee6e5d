"""Where fixed labels are written back to: a kouchou-ai folder, or a report on a server."""

import json
import shutil
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple, Protocol

from labeltui.formats import kouchou, kouchou_csv
from labeltui.formats.decoding import read_text
from labeltui.formats.documents import parse
from labeltui.formats.files import unwritable, write_atomically, write_together
from labeltui.formats.kouchou_edit import edited_csv, edited_json
from labeltui.formats.kouchou_server import Server
from labeltui.formats.places import LABELS_CSV, MEMBERS_CSV, RESULT_JSON, existing, is_url
from labeltui.formats.tables import CsvTable
from labeltui.model.errors import FailedError, UserError
from labeltui.model.ids import digest
from labeltui.model.progress import Progress
from labeltui.model.tree import Arm, Label
from labeltui.settings import data_folder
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
    return _ServerTarget(Server(target)) if is_url(target) else _FolderTarget(existing(target))


class _File(NamedTuple):
    path: Path
    text: str
    arm: Arm
    edited: Callable[[Path, str, Mapping[str, Label]], str]


class _FolderTarget:
    def __init__(self, path: Path) -> None:
        self.notes: list[str] = []
        if path.is_file() and path.name in (LABELS_CSV, MEMBERS_CSV, RESULT_JSON):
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
        if self._files[0].path.name != LABELS_CSV:
            self.notes.append(
                t(
                    "There is no {name} here. If kouchou-ai aggregates this report again, "
                    "the fixes are lost.",
                    name=LABELS_CSV,
                )
            )

    def _read(self, path: Path) -> _File:
        text = read_text(path)
        if path.name == LABELS_CSV:
            table = CsvTable(path, text, kouchou_csv.COLUMNS)
            if kouchou_csv.holds_labels(table):
                output = kouchou_csv.read(table)
                self.notes += output.notes
                return _File(path, text, output.arms[0], edited_csv)
        elif path.suffix.lower() == ".json" and kouchou.recognises(data := parse(text, path)):
            return _File(path, text, kouchou.read(data, path).arms[0], edited_json)
        raise self._no_output()

    def _no_output(self) -> UserError:
        return UserError(
            t("{path} is not the output of kouchou-ai.", path=self.name),
            t(
                "Give the folder with {name}. For other tools, use `labeltui export STUDY fixes`.",
                name=LABELS_CSV,
            ),
        )

    def write(self, labels: Mapping[str, Label], progress: Progress) -> list[str]:
        contents = {}
        for path, text, arm, edited in self._files:
            if read_text(path) != text:
                raise _changed_meanwhile(path)
            due = {arm.cluster_ids[k]: new for k, new in labels.items() if arm.labels[k] != new}
            if due:
                # Never with a BOM, which makes kouchou-ai skip every row.
                contents[path] = edited(path, text, due).encode("utf-8")
        backups: dict[Path, Path] = {}
        try:
            for path in contents:
                backups[path] = _free_backup(path)
                _back_up(path, backups[path])
            write_together(contents)
        except BaseException as error:
            _restore(backups, contents)
            if isinstance(error, UserError):
                raise FailedError(error.message, error.hint) from error
            raise
        return [t("Backup: {path}", path=backup) for backup in backups.values()]


def _free_backup(path: Path) -> Path:
    """The suffix keeps it from being read as another arm."""
    stamp = time.strftime("%Y%m%d-%H%M%S")
    names = (f"{path.name}.{stamp}{f'-{n}' if n > 1 else ''}.bak" for n in count(1))
    return next(backup for name in names if not (backup := path.with_name(name)).exists())


def _back_up(path: Path, backup: Path) -> None:
    try:
        # As private as the original from the start, since that may hold an API key.
        backup.touch(path.stat().st_mode, exist_ok=False)
        shutil.copyfile(path, backup)
    except OSError as error:
        raise unwritable(backup, error) from error


def _restore(backups: Mapping[Path, Path], contents: Mapping[Path, bytes]) -> None:
    for path, backup in backups.items():
        with suppress(OSError):
            if path.read_bytes() == contents[path]:
                backup.replace(path.resolve())
            else:
                backup.unlink()


def _changed_meanwhile(place: object) -> UserError:
    return UserError(
        t("{path} has changed since the preview. Nothing was written.", path=place),
        t("Apply again to see what would change now."),
    )


class _ServerTarget:
    def __init__(self, server: Server) -> None:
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
                published = published and self._is_published(cluster_id, label)
        except BaseException as error:
            outcome = self._take_back({id_: before[id_] for id_ in sent}, backup)
            if isinstance(error, UserError):
                raise FailedError(error.message, outcome) from error
            raise
        messages = [t("Backup: {path}", path=backup)]
        if not published:
            messages.append(t("The server is still rebuilding the report. Check it in a while."))
        return messages

    def _back_up(self, labels: Mapping[str, Label]) -> Path:
        folder = data_folder() / "backups"
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise unwritable(folder, error) from error
        clusters = [
            {"id": id_, "label": text, "description": more} for id_, (text, more) in labels.items()
        ]
        backup = _free_backup(folder / f"labels-{digest(self.name)[:6]}.json")
        content = json.dumps(
            {"report": self.name, "clusters": clusters}, ensure_ascii=False, indent=2
        )
        write_atomically(backup, content.encode())
        return backup

    def _set(self, cluster_id: str, label: Label) -> None:
        self._server.send(cluster_id, label)
        # The server reports success whether or not it changed anything.
        if self._server.labels().get(cluster_id) != label:
            raise FailedError(
                t("{url} did not keep the label of {id}.", url=self.name, id=cluster_id)
            )

    def _is_published(self, cluster_id: str, label: Label) -> bool:
        deadline = time.monotonic() + AGGREGATION_SECONDS
        pause = _FIRST_PAUSE_SECONDS
        while True:
            # The report can be missing or half-written while it is being rebuilt.
            with suppress(UserError):
                if self._server.published_labels().get(cluster_id) == label:
                    return True
            left = deadline - time.monotonic()
            if left <= 0:
                return False
            time.sleep(min(pause, left))
            pause *= 1.5

    def _take_back(self, before: Mapping[str, Label], backup: Path) -> str:
        try:
            current = self._server.labels()
            for cluster_id, label in before.items():
                if current.get(cluster_id) != label:
                    self._set(cluster_id, label)
        except UserError:
            return t(
                "These may already be changed: {ids}. Apply again to finish. Backup: {path}",
                ids=listed(before),
                path=backup,
            )
        return t("Its labels are as they were before.")
