"""Running the app in the user's terminal."""

import sys
from collections.abc import Sequence

from labeltui.settings import Settings
from labeltui.study.housekeeping import note_opened
from labeltui.study.study import Study
from labeltui.tui.app import LabelApp


def run_app(study: Study | None, settings: Settings, greeting: Sequence[str] = ()) -> None:
    """An error that ends the app is raised again once the terminal is restored."""
    if study:
        note_opened(study.path)
    app = LabelApp(study, settings=settings, greeting=greeting)
    # A key gives up the interpreter at every query. It must get it back from a busy job at once.
    sys.setswitchinterval(0.0003)
    app.run()
    if app.crash:
        raise app.crash
