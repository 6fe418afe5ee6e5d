"""`labeltui studies`, `rename`, `delete`, `retire` and `use`."""

import click

from labeltui import views
from labeltui.cli.console import confirm, show, show_json, tell
from labeltui.cli.options import flag, json_option, study_argument, yes_option
from labeltui.study import core, housekeeping
from labeltui.study.core import open_study, study_path
from labeltui.text.catalogue import later, listed, t
from labeltui.text.table import table_lines


@click.command(help=later("List your studies."))
@json_option
def studies(as_json: bool) -> None:
    listings = housekeeping.list_studies()
    if as_json:
        show_json(
            [
                {
                    "name": s.path.stem,
                    "path": str(s.path),
                    "changed": s.changed.isoformat("T", "seconds"),
                }
                for s in listings
            ]
        )
    elif listings:
        rows = [
            [
                s.path.stem,
                f"{s.changed:%Y-%m-%d %H:%M}",
                views.studies.contents_words(s.path),
                str(s.path),
            ]
            for s in listings
        ]
        show("\n".join(table_lines([[t("Study"), t("Changed"), t("Contents"), t("File")], *rows])))
    else:
        tell(t("There are no studies yet. Try `labeltui demo`."))


@click.command(help=later("Rename a study."))
@study_argument
@click.argument("name")
def rename(study_name: str, name: str) -> None:
    tell(
        t(
            "The study is saved in {path}",
            path=housekeeping.rename_study(study_path(study_name), name),
        )
    )


@click.command(help=later("Delete a study, with all its reviews."))
@study_argument
@yes_option
def delete(study_name: str, yes: bool) -> None:
    path = study_path(study_name)
    confirm(views.studies.deletion_warning(path), yes=yes)
    housekeeping.delete_study(path)
    tell(t("Deleted {path}", path=path))


@click.command(
    help=later("Take arms or judges out of all screens and figures. Nothing is deleted.")
)
@study_argument
@click.option("--arm", "arms", multiple=True, metavar="NAME", help=later("An arm to retire."))
@click.option("--judge", "judges", multiple=True, metavar="NAME", help=later("A judge to retire."))
@flag("--undo", help=later("Bring them back instead."))
def retire(study_name: str, arms: tuple[str, ...], judges: tuple[str, ...], undo: bool) -> None:
    if not arms and not judges:
        raise click.UsageError(t("Name an arm with --arm, or a judge with --judge."))
    with open_study(study_name) as study, study.store.writing():
        for name in arms:
            housekeeping.retire_arm(study, study.arm_named(name, retired=True), retired=not undo)
        for name in judges:
            housekeeping.retire_judge(study, name, retired=not undo)
    names = listed([*arms, *judges])
    tell(t("Back in use: {names}.", names=names) if undo else t("Retired: {names}.", names=names))


@click.command(help=later("Show or switch a study's current tree and rubric."))
@study_argument
@click.option("--tree", metavar="ARM", help=later("Switch to the tree of this arm."))
@click.option("--rubric", metavar="NAME|FILE", help=later("Switch to this rubric."))
def use(study_name: str, tree: str | None, rubric: str | None) -> None:
    with open_study(study_name) as study:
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
