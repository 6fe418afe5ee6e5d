"""Writing files so that a crash or a full disk leaves the old content whole."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from labeltui.model.databases import refuse_to_overwrite_a_database
from labeltui.model.errors import UserError
from labeltui.model.ids import new_id
from labeltui.text.catalogue import t


def write_atomically(path: Path, data: bytes) -> None:
    write_together({path: data})


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Every file is complete on the disk before the first one is replaced."""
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
        raise unwritable(path, error) from error
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def unwritable(path: Path, error: OSError) -> UserError:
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
