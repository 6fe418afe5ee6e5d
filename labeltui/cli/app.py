"""`labeltui [PATH...]`, `demo` and `keys`: opening the app, and listing its keys."""

import gc
import sys
from collections.abc import Sequence
from dataclasses import replace

import click

from labeltui import model, views
from labeltui.cli.console import progress_bar, show_lines
from labeltui.cli.options import column_options, current_reviewer, subcommand
from labeltui.cli.signals import ending_by
from labeltui.model.databases import is_database
from labeltui.model.errors import UserError
from labeltui.model.paths import STDIN, typed_path
from labeltui.study import core, loading
from labeltui.text.catalogue import LANGUAGES, language, later, t
from labeltui.text.table import table_lines


@click.command("open", hidden=True, help=later("Open the app, on a study or on cluster outputs."))
@click.argument("paths", metavar="[PATH...]", nargs=-1, type=click.Path())
@column_options
def open_app(paths: tuple[str, ...], columns: "model.source.Columns | None") -> None:
    if not paths:
        return _run(None)
    if STDIN in paths:
        raise UserError(
            t("The app cannot read standard input, because it needs that for the keyboard."),
            t("Pipe the table into `labeltui import STUDY -`, and then open `labeltui STUDY`."),
        )
    first = paths[0]
    if "://" not in first:
        if len(paths) == 1 and (
            is_database(path := core.study_path(first)) or first.endswith(core.SUFFIX)
        ):
            return _run(core.open_for_work(path))
        if not typed_path(first).exists():
            raise UserError(
                t("{name} is not a file, a folder, a study or a command.", name=first),
                t("See `labeltui studies` and `labeltui --help`."),
            )
    return _run(*_load(paths, columns))


def _load(
    paths: Sequence[str], columns: "model.source.Columns | None"
) -> tuple["core.Study", list[str]]:
    stamp = loading.stamp_of(paths, columns)
    if study := loading.unchanged_study(paths, stamp):
        return study, []
    with progress_bar() as progress:
        found = loading.find_files(paths, columns, progress)
        opened = loading.open_found(found, current_reviewer(), progress)
    study = core.open_for_work(opened.loaded.path)
    loading.note_read(study, stamp)
    return study, views.imports.greeting(opened)


@subcommand(later("Open a bundled sample, in English or Japanese."))
@click.argument("sample", type=click.Choice(LANGUAGES), required=False)
def demo(sample: str | None) -> None:
    code = sample or language()
    if not (study := loading.loaded_sample(code)):
        with progress_bar() as progress:
            study = core.open_for_work(loading.open_sample(code, current_reviewer(), progress))
    _run(study)


@subcommand(later("List the app's actions with their keys, for remapping them."))
def keys() -> None:
    from labeltui.tui.keymap import all_actions, require_known_actions

    remapped = click.get_current_context().obj.keys
    rows = [
        [action_id, remapped.get(action_id, action.default.key), t(action.default.description)]
        for action_id, action in all_actions().items()
    ]
    show_lines(table_lines(rows))
    require_known_actions(remapped)


def _run(study: "core.Study | None", greeting: Sequence[str] = ()) -> None:
    context = click.get_current_context()
    settings = context.obj
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        if study:
            study.close()
        raise UserError(t("The app needs a terminal."), t("For scripts, see `labeltui --help`."))
    if study and not context.meta["reviewer"]:
        # A copy opens as the reviewer that it was made for.
        settings = replace(settings, reviewer=study.store.meta.get("for") or settings.reviewer)
    # Start-up makes no garbage, so collecting wastes time. The app turns it on again.
    gc.disable()

    from labeltui.tui.app import LabelApp
    from labeltui.tui.launch import run_app

    app = LabelApp(study, settings=settings, greeting=greeting, offers_rubric=True)
    with ending_by(app.end_soon):
        run_app(app)
