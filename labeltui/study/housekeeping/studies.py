"""Listing, renaming and deleting studies."""

import json
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from labeltui.model.errors import UserError
from labeltui.settings import data_folder
from labeltui.store.database import Database
from labeltui.store.store import count_contents
from labeltui.study.core import Study, creating, kept_studies, study_path
from labeltui.text.catalogue import t

_RECENT_KEPT = 30


class StudyListing(NamedTuple):
    path: Path
    changed: datetime


def contents_of(path: Path) -> tuple[int, int, int]:
    """Count a study's arms, clusters and reviewed clusters. The file is only read."""
    with closing(Database(path, read_only=True)) as database:
        return count_contents(database)


def _recent_file() -> Path:
    return data_folder() / "recent.json"


def _recent() -> list[Path]:
    with suppress(OSError, ValueError, TypeError):
        return [Path(path) for path in json.loads(_recent_file().read_bytes())]
    return []


def note_opened(path: Path) -> None:
    """Remember a study, so that it is listed even outside the data folder. Never raises."""
    paths = list(dict.fromkeys([path.resolve(), *_recent()]))[:_RECENT_KEPT]
    with suppress(OSError):
        data_folder().mkdir(parents=True, exist_ok=True)
        _recent_file().write_text(json.dumps(list(map(str, paths))), encoding="utf-8")


def list_studies() -> list[StudyListing]:
    paths = {path.resolve() for path in (*kept_studies(), *_recent()) if path.is_file()}
    listings = [
        StudyListing(path, datetime.fromtimestamp(max(f.stat().st_mtime for f in _files_of(path))))
        for path in paths
    ]
    return sorted(listings, key=lambda listing: listing.changed, reverse=True)


def _files_of(path: Path) -> list[Path]:
    return [file for end in ("", "-wal", "-shm") if (file := Path(f"{path}{end}")).exists()]


def _require_unused(path: Path) -> None:
    """Refuse a file that is no study, or is in use: SQLite's side files outlast our close."""
    Study(path).close()
    if len(_files_of(path)) > 1:
        raise UserError(
            t("{name} is open in another window.", name=path.stem), t("Close it there first.")
        )


def rename_study(path: Path, name: str) -> Path:
    target = study_path(name)
    if target.parent != path.parent and Path(name).name == name:
        target = path.with_name(target.name)
    if target.exists():
        raise UserError(t("{path} already exists.", path=target), t("Choose another name."))
    _require_unused(path)
    with creating(target):
        path.rename(target)
    note_opened(target)
    return target


def delete_study(path: Path) -> None:
    _require_unused(path)
    remove_files(path)


def remove_files(path: Path) -> None:
    try:
        for file in _files_of(path):
            file.unlink()
    except OSError as error:
        facts = {"path": path, "cause": error.strerror}
        raise UserError(t("Cannot delete {path}: {cause}.", **facts)) from error
