"""Exporting from the app."""

from functools import partial
from pathlib import Path

from labeltui.model.paths import typed_path
from labeltui.study import certifying, core, stakes
from labeltui.text.catalogue import t
from labeltui.tui.app import LabelApp
from labeltui.tui.jobs import BackgroundJob, Command, do_nothing
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets import Ask, Choose
from labeltui.views.exports import EXPORTS, export_to, reading_warning


def choose_export(app: LabelApp) -> None:
    options = [(t(kind.about), name) for name, kind in EXPORTS.items()]
    app.ask(Choose(t("Export"), options), partial(ask_where_to_export, app))


def ask_where_to_export(
    app: LabelApp, kind: str, arm: str = "", *, text: str = "", then: Command = do_nothing
) -> None:
    """Ask first whether the reviewer will read it, if that would cost blind answers.

    Only a yes counts as seen, since the file is often for somebody else.
    """

    def ask(reading: "stakes.ExportReading") -> None:
        save = partial(_ask_for_path, app, kind, arm, text, then)
        if not reading.costs:
            save(None)
            return
        options = [
            (t("No: it is for somebody else, or for after my reviews"), partial(save, None)),
            (t("Yes: count its answers as seen"), partial(save, reading)),
        ]
        dialog = Choose(t("Will you read it now?"), options, reading_warning())
        app.ask(dialog, app.run_command)

    work = partial(stakes.export_reading, reviewer=app.reviewer, kind=kind)
    app.jobs.compute("export", work, ask, Awaited.DIALOG)


def _ask_for_path(
    app: LabelApp,
    kind: str,
    arm: str,
    text: str,
    then: Command,
    reading: "stakes.ExportReading | None",
) -> None:
    def check(typed: str) -> None:
        path = typed_path(typed)
        if path.is_file():
            app.confirm(t("Replace {path}?", path=path.name), "", partial(write, path))
        else:
            write(path)

    def write(path: Path) -> None:
        def work(study: core.Study) -> None:
            if EXPORTS[kind].shows_contracts:
                certifying.run_due_tests(study)
            export_to(study, kind, path, arm=arm)
            if reading:
                reading.record(study)

        def written(_: None) -> None:
            app.notify(t("Wrote {path}", path=path))
            then()

        awaited = None if then is do_nothing else Awaited.DIALOG
        app.jobs.read(BackgroundJob(t("Exporting"), awaited=awaited), work, written)

    name = f"{app.study.name}-{kind}{EXPORTS[kind].suffix}"
    app.ask(Ask(t("Save as"), text, value=str(Path.cwd() / name)), check)
