"""Running the app in the user's terminal."""

import gc
import io
import sys
from collections.abc import Callable
from typing import Any

from labeltui.study.housekeeping import note_opened
from labeltui.tui.app import LabelApp


class _Display(io.FileIO):
    """Calls `lost` if a write fails. Textual's painting thread would die, and the app hang."""

    def __init__(self, descriptor: int, lost: Callable[[], object]) -> None:
        super().__init__(descriptor, "w", closefd=False)
        self._lost = lost

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            self._lost()
            return len(data)


def run_app(app: LabelApp) -> None:
    """Run the app. If it crashes, raise the error once the terminal is restored."""
    if app.has_study:
        note_opened(app.study.path)
    # Handling a key releases the GIL at every query, and must get it back from a busy job at once.
    sys.setswitchinterval(0.0003)
    # More often than a command does, so that no collection is long enough to delay a key.
    gc.set_threshold(50_000, 10, 100)
    if sys.platform != "win32":
        display = io.BufferedWriter(_Display(sys.stderr.fileno(), app.end_soon))
        sys.__stderr__ = io.TextIOWrapper(display, sys.stderr.encoding, "replace")  # type: ignore[misc]
    app.run()
    if app.crash:
        raise app.crash
