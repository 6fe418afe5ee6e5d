"""Finds the way to write corrections to a place."""

from pathlib import Path

from labeltui.formats import places
from labeltui.formats.writing import folder
from labeltui.formats.writing.copies import CopyTarget, not_writable, place_beside
from labeltui.formats.writing.edits import Target
from labeltui.model.errors import UserError
from labeltui.model.paths import typed_path
from labeltui.model.tree import Arm, WriteBack
from labeltui.text.catalogue import t

_COPIED = (WriteBack.COPY, WriteBack.SITE)


def usual_place(arm: Arm) -> str:
    """Where an arm's corrections go unless the user says otherwise."""
    if arm.write_back is WriteBack.NONE:
        raise not_writable(arm.source)
    if arm.write_back in _COPIED:
        return str(place_beside(Path(arm.source), arm))
    return arm.source


def open_target(arm: Arm, target: str = "", output: str = "") -> Target:
    """`target` is the report, by default the arm's source. A copy of it goes to `output`."""
    if not target and arm.write_back is WriteBack.NONE:
        raise not_writable(arm.source)
    if target and not output and _names_the_copy(arm, target):
        target, output = "", target
    target = target or arm.source
    if places.is_url(target):
        from labeltui.formats.writing.server import ServerTarget  # Loads httpx.

        _refuse_output(output, target)
        return ServerTarget(target)
    if folder.is_output(path := places.existing(target)):
        _refuse_output(output, target)
        return folder.FolderTarget(path, arm.id)
    return CopyTarget(path, arm, typed_path(output) if output else None)


def is_copy_place(arm: Arm, place: str) -> bool:
    """Whether a place typed for a source that is copied is the copy's, and not another report."""
    if arm.write_back not in _COPIED or places.is_url(place):
        return False
    return _names_the_copy(arm, place) or not folder.is_output(typed_path(place))


def _names_the_copy(arm: Arm, target: str) -> bool:
    """Naming the copy is as natural as naming its source."""
    if arm.write_back not in _COPIED or places.is_url(target):
        return False
    path = typed_path(target)
    return not path.exists() or path.resolve() == Path(usual_place(arm)).resolve()


def _refuse_output(output: str, target: str) -> None:
    if output:
        raise UserError(
            t("{path} is corrected where it is, so there is no copy to name.", path=target),
            t("To leave it as it is, copy it first and apply to the copy."),
        )
