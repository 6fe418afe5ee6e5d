"""Stands in for a path where there is no file: standard input, a frame, a workbook's sheet."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    _SystemPath = Path
else:
    _SystemPath = type(Path())  # Path itself cannot be subclassed before Python 3.12.


class InMemory(_SystemPath):
    """Readers take it as any path, and find no file at it or at any path made from it."""

    title = ""
    """What its arm is called."""
    content: str | bytes = ""
    kind = ".csv"
    """The suffix that it would have as a file."""
    file: Path | None = None
    """The file that it is a part of."""

    @classmethod
    def of(cls, title: str, content: str | bytes, kind: str = ".csv") -> Self:
        path = cls(f"<{_as_name(title)}>")
        path.title, path.content, path.kind = title, content, kind
        return path

    @classmethod
    def part_of(cls, whole: Path, title: str, content: str) -> Self:
        path = cls(f"{whole}[{_as_name(title)}]")
        path.title, path.content, path.file = title, content, whole
        return path

    def exists(self, **_: Any) -> bool:
        return False

    is_file = is_dir = exists

    def resolve(self, strict: bool = False) -> Self:
        return self


def _as_name(title: str) -> str:
    return re.sub(r"[/\\\0]", "-", title)


def file_of(path: Path) -> Path:
    """The whole that a sheet is in. Any other path is its own."""
    return path.file if isinstance(path, InMemory) and path.file else path


def is_on_disk(path: Path) -> bool:
    return not isinstance(file_of(path), InMemory)
