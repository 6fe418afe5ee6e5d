"""Writing files so that a crash or a full disk leaves the old content whole."""

import os
import re
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from labeltui.model.databases import refuse_to_overwrite_a_database
from labeltui.model.errors import UserError
from labeltui.model.ids import new_id
from labeltui.settings import data_folder
from labeltui.text.catalogue import t


def write_atomically(path: Path, data: bytes) -> None:
    write_together({path: data})


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Write every file in full before replacing any."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            refuse_to_overwrite_a_database(path)
            if path.exists() and not path.is_file():
                # A device or a pipe, such as /dev/stdout, must not be replaced by a file.
                path.write_bytes(data)
                continue
            target = Path(os.path.realpath(path))
            drafts[target] = target.with_name(f".{new_id()}.part")
            _write_draft(drafts[target], target, data)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise _unwritable(path, error) from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def drafts_in(folder: Path) -> list[Path]:
    """What a `write_together` that was killed has left there."""
    return list(folder.glob(f".{'[0-9a-f]' * len(new_id())}.part"))


def back_up(report: str, files: Mapping[str, bytes]) -> Path:
    """Save the files in a new folder under the data folder, and return it.

    An output folder may be published, and kouchou-ai's server deletes unknown files from it.
    """
    name = re.sub(r"[^\w-]+", "-", report).strip("-")[:40] or "report"
    first = data_folder() / "backups" / f"{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    folders = (first.with_name(f"{first.name}-{n}") if n > 1 else first for n in count(1))
    try:
        folder = next(folder for folder in folders if not folder.exists())
        # For this user alone, since a report may hold an API key.
        folder.mkdir(0o700, parents=True)
    except OSError as error:
        raise _unwritable(first, error) from error
    write_together({folder / name: data for name, data in files.items()})
    return folder


def _unwritable(path: Path, error: OSError) -> UserError:
    return UserError(
        t("Cannot write {path}: {cause}.", path=path, cause=error.strerror),
        t("Check the folder, its permissions and its free space, and close the file in Excel."),
    )


def _write_draft(draft: Path, target: Path, data: bytes) -> None:
    with draft.open("xb") as file:
        if target.exists():
            # Replacing would get round a file that is read-only, or open in Excel.
            target.open("ab").close()
            shutil.copymode(target, draft)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
