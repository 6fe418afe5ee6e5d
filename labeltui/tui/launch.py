"""Running the app in the user's terminal."""

from collections.abc import Sequence

from labeltui.model.errors import UserError
from labeltui.settings import Settings
from labeltui.study.housekeeping import note_opened
from labeltui.study.study import Study
from labeltui.text.catalogue import t
from labeltui.tui.app import LabelApp


def require_writable(study: Study) -> None:
    if study.read_only:
        study.close()
        raise UserError(
            t("{path} is read-only, so nothing can be saved in it.", path=study.path),
            t("Make the file and its folder writable, or work on a copy."),
        )


def run_app(study: Study | None, settings: Settings, greeting: Sequence[str] = ()) -> None:
    """An error that ends the app is raised again once the terminal is restored."""
    if study:
        require_writable(study)
        note_opened(study.path)
    app = LabelApp(study, settings=settings, greeting=greeting)
    app.run()
    if app.crash:
        raise app.crash
