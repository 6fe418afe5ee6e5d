"""The menu's commands about reviewers."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.text import Text

from labeltui.model.errors import UserError
from labeltui.model.paths import typed_path
from labeltui.study import reviewing
from labeltui.study.core import remember, sign_in
from labeltui.text.catalogue import t, tn
from labeltui.text.table import table_lines
from labeltui.tui.app import LabelApp
from labeltui.tui.jobs import BackgroundJob
from labeltui.tui.menu.settle import Settle
from labeltui.tui.widgets.dialogs import Ask, Choose, Notice, Reader
from labeltui.views.studies import reviewer_table


def show_progress(app: LabelApp) -> None:
    def show(progress: list[reviewing.ReviewerProgress]) -> None:
        def draw(width: int) -> list[Text]:
            header, *rows = table_lines(reviewer_table(progress), width=width)
            return [Text(header, app.palette.muted), *map(Text, rows)]

        app.push_screen(Reader(t("Reviewers: progress and pace"), draw))

    app.jobs.compute("reviewers", reviewing.reviewer_progress, show)


def switch_reviewer(app: LabelApp) -> None:
    def use(name: str) -> None:
        name = sign_in(app.study, name).name
        app.settings = replace(app.settings, reviewer=name)
        app.start_over(app.study)
        remember(reviewer=name)

    def chosen(name: str) -> None:
        if name:
            use(name)
        else:
            app.ask(Ask(t("The new reviewer's name")), use)

    app.require_idle()
    options = [(reviewer.name, reviewer.name) for reviewer in reviewing.list_reviewers(app.study)]
    options.append((t("Somebody new…"), ""))
    app.ask(Choose(t("Who is reviewing?"), options, current=app.reviewer.name), chosen)


def edit_attributes(app: LabelApp) -> None:
    def save(typed: str) -> None:
        attributes = reviewing.parse_attributes(_split_at_commas(typed))
        reviewing.set_attributes(app.study, app.reviewer, attributes)

    attributes = app.study.all_raters()[app.reviewer.id].config
    text = t("Such as team=north, role=analyst. A contract can group reviewers by one of them.")
    value = ", ".join(f"{key}={value}" for key, value in attributes.items())
    app.ask(Ask(t("Reviewers: my attributes"), text, value=value), save)


def settle_disputes(app: LabelApp) -> None:
    def offer(found: list[reviewing.Dispute]) -> None:
        if not found:
            raise UserError(
                t("No two reviewers disagree yet."),
                t("They need to have reviewed some of the same clusters."),
            )
        text = tn(
            "There is {n} disagreement. You will see the others' answers, so your later reviews of"
            " that cluster are not blind. The answers already given stay as they are.",
            "There are {n} disagreements. You will see the others' answers, so your later reviews"
            " of those clusters are not blind. The answers already given stay as they are.",
            len(found),
        )
        app.confirm(t("Settle disagreements"), text, lambda: app.push_screen(Settle(found)))

    app.jobs.compute("disputes", reviewing.disputes, offer)


def hand_out_copies(app: LabelApp) -> None:
    def where(names: str) -> None:
        app.ask(Ask(t("The folder for the copies."), value=str(Path.cwd())), partial(make, names))

    def make(names: str, folder: str) -> None:
        work = partial(reviewing.hand_out, names=_split_at_commas(names), folder=typed_path(folder))
        app.jobs.start(BackgroundJob(t("Saving")), work, tell)

    def tell(paths: list[Path]) -> None:
        after = t("When they come back, add them to this study on the Load screen.")
        app.push_screen(Notice(t("The copies are ready"), "\n".join([*map(str, paths), after])))

    text = t("Their names, with commas between. Each copy gets its own share of the queue.")
    app.ask(Ask(t("Reviewers: hand out copies"), text), where)


def _split_at_commas(typed: str) -> list[str]:
    return [part.strip() for part in typed.replace("、", ",").split(",") if part.strip()]
