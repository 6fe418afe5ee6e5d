"""File names and paths, and locations in files for error messages."""

import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from labeltui.formats.in_memory import InMemory, file_of
from labeltui.formats.values import clean
from labeltui.model.errors import UserError
from labeltui.model.paths import typed_path
from labeltui.text.catalogue import t

LABELS_CSV = "hierarchical_merge_labels.csv"
ORIGINAL_CSV = "hierarchical_merge_labels.original.csv"
INITIAL_CSV = "hierarchical_initial_labels.csv"
MEMBERS_CSV = "hierarchical_clusters.csv"
RESULT_JSON = "hierarchical_result.json"
OVERVIEW_TXT = "hierarchical_overview.txt"
DOWNLOAD_CSV = "final_result_with_comments.csv"
TOPICS_CSV = "topic_info.csv"
DOCUMENTS_CSV = "document_info.csv"
REPORT_FILES = (RESULT_JSON, "public_result.json", "report.html", "index.txt", "index.html")
"""The forms of one kouchou-ai report, the one nearest to the source first."""
PACKED_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet", ".pq")
"""Of tables that are not text."""

_STANDARD_NAMES = {
    *REPORT_FILES,
    LABELS_CSV,
    MEMBERS_CSV,
    "arguments.csv",
    "clusters.csv",
    "comments.csv",
    "comments.json",
    DOCUMENTS_CSV,
    DOWNLOAD_CSV,
    "result.json",
    TOPICS_CSV,
}


class UnrecognisedError(UserError):
    """A file in no known format. In a folder it is skipped."""


class IncompleteError(UnrecognisedError):
    """A file of a known format, without another that it needs."""


class Location(NamedTuple):
    """A row of a table, or with a `field`, an item of that list in a JSON file."""

    source: object
    number: int
    field: str = ""

    def __str__(self) -> str:
        if self.field:
            return f"{self.source}, {self.field}[{self.number}]"
        return t("{path}, row {row}", path=self.source, row=self.number)

    def error(self, cause: str, hint: str = "") -> UserError:
        return UserError(f"{self}: {cause}", hint or t("Correct the file, or export it again."))


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def existing(source: str) -> Path:
    """The path of a file or folder. A pipe or device is refused: it may never end."""
    path = typed_path(source)
    if source.strip() and (path.is_file() or path.is_dir()):
        return path
    if path.is_fifo():
        raise UserError(
            t("{path} is a pipe, not a file.", path=source),
            t("Pipe a table in, as in `labeltui check - < table.csv`, or name a file."),
        )
    raise UserError(t("There is no file or folder at {path}.", path=source), t("Check the path."))


def unreadable(path: object, error: OSError) -> UserError:
    return UserError(
        t("Cannot read {path}: {cause}.", path=path, cause=error.strerror),
        t("Check the path and its permissions."),
    )


def suffix_of(path: Path) -> str:
    """The lower-case suffix, or `/` for a folder."""
    if isinstance(path, InMemory):
        return path.kind
    return "/" if os.path.isdir(path) else path.suffix.lower()  # noqa: PTH112 (never raises)


def has_standard_name(path: Path) -> bool:
    return name_as_text(path).lower() in _STANDARD_NAMES


def name_as_text(path: Path) -> str:
    """The file's name, or for a workbook, a sheet or a Parquet file, the name of its CSV."""
    if isinstance(path, InMemory) and path.file:
        return re.sub(r'[\\/:*?"<>|]', "-", f"{path.title}.csv")
    return f"{path.stem}.csv" if path.suffix.lower() in PACKED_SUFFIXES else path.name


def stem_of(path: Path) -> str:
    """What a file, a sheet or a frame is called, in lower case and without a suffix."""
    return (Path(path.title) if isinstance(path, InMemory) else path).stem.lower()


def folder_name(path: Path) -> str:
    """For an arm whose file has a name that says nothing about it."""
    if isinstance(path, InMemory):
        return arm_name(path)
    return Path(os.path.normpath(path.absolute())).parent.name or path.stem


def arm_name(path: Path) -> str:
    if isinstance(path, InMemory):
        return f"{arm_name(path.file)}-{path.title}" if path.file else path.title
    # Not `resolve`: a link's name is the one that the user knows.
    if path.is_dir():
        return Path(os.path.normpath(path.absolute())).name
    folder = folder_name(path)
    if name_as_text(path).lower() == ORIGINAL_CSV:
        return f"{folder}-original"
    return folder if has_standard_name(path) else path.stem


def resolved(path: Path) -> str:
    """The absolute path as storable text, even if a name is in another encoding."""
    return clean(str(file_of(path).resolve()))


def files_in(folder: Path, suffixes: Collection[str]) -> list[Path]:
    paths = (path for path in entries_of(folder) if path.suffix.lower() in suffixes)
    return list(filter(os.path.isfile, paths))


def entries_of(folder: Path) -> list[Path]:
    """List a folder in natural order, without hidden files and Excel's lock files."""
    if isinstance(folder, InMemory):
        return []
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith((".", "~$"))]
    except OSError as error:
        raise unreadable(folder, error) from error
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(12), path.name))
