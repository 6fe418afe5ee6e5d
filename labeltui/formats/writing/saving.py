"""Replaces a set of files, all or none, and remembers what each was made from."""

from collections.abc import Mapping
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from labeltui.formats.files import back_up, drafts_in, write_together
from labeltui.formats.writing.edits import changed_meanwhile
from labeltui.model.errors import FailedError, UserError
from labeltui.model.ids import digest
from labeltui.settings import data_folder
from labeltui.text.catalogue import t


def content_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


class Originals:
    """For a file that one arm's changes were written to, the backup from before any of them.

    Starting from that is what lets an undo bring back a row that an earlier run took out.
    """

    def __init__(self, arm_id: str) -> None:
        self._arm_id = arm_id

    def _receipt(self, path: Path, data: bytes) -> Path:
        return (
            data_folder() / "written" / digest(self._arm_id, path.name, blake2b(data).hexdigest())
        )

    def of(self, path: Path, data: bytes) -> Path | None:
        receipt = content_of(self._receipt(path, data))
        original = Path(receipt.decode(errors="surrogateescape")) if receipt else None
        return original if original and original.is_file() else None

    def note(self, path: Path, before: bytes, after: bytes, backup: Path) -> None:
        original, receipt = self.of(path, before) or backup, self._receipt(path, after)
        receipt.parent.mkdir(exist_ok=True)
        write_together({receipt: str(original).encode(errors="surrogateescape")})


def save(
    folder: Path,
    seen: Mapping[Path, bytes | None],
    contents: Mapping[Path, bytes],
    originals: Originals | None = None,
) -> list[str]:
    """Write in the order given, unless a file is no longer as `seen`. Returns messages."""
    if changed := [path for path, data in seen.items() if content_of(path) != data]:
        raise changed_meanwhile(changed[0])
    before = {path: data for path in contents if (data := seen[path]) is not None}
    messages = []
    try:
        if before:
            names = {path: "__".join(path.relative_to(folder).parts) for path in before}
            backup = back_up(folder.name, {names[path]: data for path, data in before.items()})
            messages.append(t("Backup: {path}", path=backup))
        for path, data in before.items():
            if originals:
                originals.note(path, data, contents[path], backup / names[path])
        folder.mkdir(parents=True, exist_ok=True)
        for draft in {draft for path in contents for draft in drafts_in(path.parent)}:
            draft.unlink(missing_ok=True)
        write_together(contents)
    except BaseException as error:
        with suppress(UserError, OSError):
            written = [path for path, data in contents.items() if content_of(path) == data]
            write_together({path: before[path] for path in reversed(written) if path in before})
            for path in set(written) - set(before):
                path.unlink()
        if isinstance(error, UserError):
            raise FailedError(error.message, error.hint) from error
        raise
    return messages
