"""Exporting from the app."""

from functools import partial
from pathlib import Path

from labeltui.model.paths import typed_path
from labeltui.study import certifying, core
from labeltui.text.catalogue import t
from labeltui.tui.app import LabelApp
from labeltui.tui.jobs import BackgroundJob
from labeltui.tui.widgets import Ask, Choose
from labeltui.views.exports import EXPORTS, export_to


def choose_export(app: LabelApp) -> None:
    options = [(t(kind.about), name) for name, kind in EXPORTS.items()]
    app.ask(Choose(t("Export"), options), partial(ask_where_to_export, app))


def ask_where_to_export(app: LabelApp, kind: str, arm: str = "") -> None:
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

        job = BackgroundJob(t("Exporting"))
        app.jobs.read(job, work, lambda _: app.notify(t("Wrote {path}", path=path)))

    name = f"{app.study.name}-{kind}{EXPORTS[kind].suffix}"
    app.ask(Ask(t("Save as"), value=str(Path.cwd() / name)), check)
