"""The commands that manage studies and their reviewers."""

from pathlib import Path

import click

from labeltui import views
from labeltui.cli import options
from labeltui.cli.console import confirm, show, show_json, show_lines, tell
from labeltui.cli.options import flag, json_option, option, study_argument, subcommand, yes_option
from labeltui.model.paths import typed_path
from labeltui.study import core, housekeeping, reviewing
from labeltui.text.catalogue import later, listed, t
from labeltui.text.table import table_lines


@subcommand(later("List your studies."))
@json_option
def studies(as_json: bool) -> None:
    found = [(each.path, each.changed) for each in housekeeping.list_studies()]
    if as_json:
        times = [(path, changed.isoformat("T", "seconds")) for path, changed in found]
        show_json([{"name": path.stem, "path": str(path), "changed": at} for path, at in times])
    elif found:
        rows = [
            [path.stem, f"{changed:%Y-%m-%d %H:%M}", views.studies.contents_words(path), str(path)]
            for path, changed in found
        ]
        show_lines(table_lines([[t("Study"), t("Last changed"), t("Contents"), t("File")], *rows]))
    else:
        tell(t("There are no studies yet. Try `labeltui demo`."))


@subcommand(later("Rename a study."))
@study_argument
@click.argument("name")
def rename(study_name: str, name: str) -> None:
    path = housekeeping.rename_study(core.study_path(study_name), name)
    tell(t("The study is saved in {path}", path=path))


@subcommand(later("Delete a study, with all its reviews."))
@study_argument
@yes_option
def delete(study_name: str, yes: bool) -> None:
    path = core.study_path(study_name)
    confirm(views.studies.deletion_warning(path), yes=yes)
    housekeeping.delete_study(path)
    tell(t("Deleted {path}", path=path))


@subcommand(later("Hide arms or judges from all screens and figures. Nothing is deleted."))
@study_argument
@option("--arm NAME", later("An arm to retire."), "arms", multiple=True)
@option("--judge NAME", later("A judge to retire."), "judges", multiple=True)
@flag("--undo", later("Bring them back instead."))
def retire(study_name: str, arms: tuple[str, ...], judges: tuple[str, ...], undo: bool) -> None:
    if not arms and not judges:
        raise click.UsageError(t("Name an arm with --arm, or a judge with --judge."))
    with core.open_study(study_name) as study, study.store.writing():
        for name in arms:
            housekeeping.retire_arm(study, study.arm_named(name, retired=True), retired=not undo)
        for name in judges:
            housekeeping.retire_judge(study, name, retired=not undo)
    names = listed([*arms, *judges])
    tell(t("Back in use: {names}.", names=names) if undo else t("Retired: {names}.", names=names))


@subcommand(later("Show or switch a study's current clustering (its tree) and rubric."))
@study_argument
@option("--tree ARM", later("Switch to the tree of this arm."))
@option("--rubric NAME|FILE", later("Switch to this rubric."))
def use(study_name: str, tree: str | None, rubric: str | None) -> None:
    with core.open_study(study_name) as study:
        arm = study.arm_named(tree) if tree else None
        if rubric:
            core.use_rubric(study, core.find_rubric(rubric, study))
        if arm:
            housekeeping.switch_tree(study, arm)
        show(t("Trees"))
        for lineup in study.lineups():
            show(f"{'*' if lineup is study.lineup else ' '} {views.studies.lineup_words(lineup)}")
        show(t("Rubrics"))
        for name in core.rubric_names(study):
            show(f"{'*' if name == study.rubric.version else ' '} {name}")


@subcommand(later("Show each reviewer's progress and pace."))
@study_argument
@option(
    "--set KEY=VALUE",
    later("Give the current reviewer an attribute. An empty value takes it away."),
    "attributes",
    multiple=True,
)
@json_option
def reviewers(study_name: str, attributes: tuple[str, ...], as_json: bool) -> None:
    with core.open_study(study_name) as study:
        if changes := reviewing.parse_attributes(list(attributes)):
            reviewer = core.sign_in(study, options.current_reviewer())
            reviewing.set_attributes(study, reviewer, {**reviewer.config, **changes})
        progress = reviewing.reviewer_progress(study)
    if as_json:
        show_json([each.as_json() for each in progress])
    elif progress:
        show_lines(table_lines(views.studies.reviewer_table(progress)))
    else:
        tell(t("Nobody has reviewed yet."))


@subcommand(
    later(
        "Make a copy for each named reviewer, with a share of the queue."
        " Merge them back with `import`."
    )
)
@study_argument
@click.argument("names", metavar="REVIEWER...", nargs=-1, required=True)
@option(
    "--to",
    later("The folder for the copies."),
    "folder",
    default=".",
    type=click.Path(file_okay=False, path_type=Path),
)
def copy(study_name: str, names: tuple[str, ...], folder: Path) -> None:
    with core.open_study(study_name) as study:
        for path in reviewing.hand_out(study, names, typed_path(folder)):
            show(str(path))
