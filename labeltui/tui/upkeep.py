"""Keeping the study's one file whole while the app is open, so that it can be sent at any time."""

import time
from contextlib import suppress
from typing import TYPE_CHECKING

from labeltui.model.errors import UserError
from labeltui.study.core import Study

if TYPE_CHECKING:
    from labeltui.tui.app import LabelApp

_IDLE_SECONDS = 1
_LONGEST_WAIT_SECONDS = 5


class Upkeep:
    """Commits go to the `-wal` file. This moves them on in each pause, or after a while."""

    def __init__(self, app: "LabelApp") -> None:
        self._app = app
        self._seen: object = None
        self._changed_at = 0.0
        self._waiting_since: float | None = None

    def tick(self, study: Study) -> None:
        moment, state = time.monotonic(), (study, study.store.revision())
        if state != self._seen:
            self._seen, self._changed_at = state, moment
            self._waiting_since = self._waiting_since or moment
        if self._waiting_since and (
            moment - self._changed_at >= _IDLE_SECONDS
            or moment - self._waiting_since >= _LONGEST_WAIT_SECONDS
        ):
            self._waiting_since = None
            self._app.jobs.compute("upkeep", _fold, self._folded)

    def _folded(self, whole: bool) -> None:
        if not whole:
            self._seen = None


def _fold(study: Study) -> bool:
    # The commits are safe in the log. A full disk is reported by the next key that meets it.
    with suppress(UserError):
        return study.store.database.fold_log()
    return False
