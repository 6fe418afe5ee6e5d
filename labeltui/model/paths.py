"""Paths as users type them, and what to say when the system refuses one."""

import os
from pathlib import Path

from labeltui.model.errors import UserError
from labeltui.text.catalogue import t

STDIN = "-"
"""In place of a source's path."""
_LONGEST_SHOWN = 160


def typed_path(text: str | Path) -> Path:
    """Expand `~`, and refuse a path that cannot be looked up. An unknown `~name` is kept."""
    try:
        path = Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib's raises on such a name)
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        raise refused_path(error) from error
    except ValueError as error:
        raise UserError(t("That path holds a character that no file's name can.")) from error
    return path


def refused_path(error: OSError) -> UserError:
    path = str(error.filename)
    path = path if len(path) <= _LONGEST_SHOWN else f"{path[:_LONGEST_SHOWN]}…"
    return UserError(
        t("Cannot use {path}: {cause}.", path=path, cause=error.strerror),
        t("Check the path and its permissions."),
    )


def as_user_error(error: UserError | OSError) -> UserError:
    """Explain a system error to the user. One that names no file is a bug, and is raised."""
    if isinstance(error, UserError):
        return error
    if error.filename is None:
        raise error
    return refused_path(error)
