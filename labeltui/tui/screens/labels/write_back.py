"""Writing an arm's corrections back to its report, from the Labels screen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from rich.text import Text

from labeltui import views
from labeltui.formats.writing.targets import is_copy_place, usual_place
from labeltui.model.errors import UserError
from labeltui.model.tree import Arm, WriteBack
from labeltui.study import fixing
from labeltui.text.catalogue import sentences, t
from labeltui.tui.app import LabelApp
from labeltui.tui.jobs import BackgroundJob, Command
from labeltui.tui.keymap import footer, keys
from labeltui.tui.menu.exporting import ask_where_to_export
from labeltui.tui.themes import Palette
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets import Ask, Dialog, paragraph
from labeltui.tui.widgets.drawn import Draw
from labeltui.tui.widgets.rows import FittedPage


class _Plan(Dialog[bool]):
    DEFAULT_CSS = "_Plan FittedPage { height: auto; max-height: 82vh; }"

    def __init__(self, title: str, draw: Draw) -> None:
        (page := FittedPage()).write(draw)
        super().__init__(title, "", page, classes="broad")


class _Preview(_Plan):
    BINDINGS = keys("apply", footer("y", "write", "Write these changes"))

    def action_write(self) -> None:
        self.dismiss(True)


class _Written(Dialog[bool]):
    DEFAULT_CSS = "_Written FittedPage { height: auto; max-height: 70vh; }"
    BINDINGS = keys(
        "written",
        footer("E", "sheet", "Sign-off sheet"),
        footer("enter", "cancel", "Close", first=True),
    )

    def __init__(self, title: str, draw: Draw) -> None:
        (page := FittedPage()).write(draw)
        super().__init__(title, "", page)

    def action_sheet(self) -> None:
        self.dismiss(True)


def ask_where_to_apply(app: LabelApp, arm: Arm, if_allowed: Callable[[Command], object]) -> None:
    """The place to write to gives the arm away, so it shows only through `if_allowed`."""
    kind = arm.write_back
    if not fixing.has_corrections(app.study, arm):
        raise UserError(
            t("There is nothing to write back yet."),
            t("Press {press[labels.fix]} on a label to fix it."),
        )
    if kind is WriteBack.NONE:
        _export_corrections(app, arm)
        return
    is_copy = kind in (WriteBack.COPY, WriteBack.SITE)

    def plan(place: str) -> None:
        target, output = ("", place) if is_copy_place(arm, place) else (place, "")
        work = partial(fixing.plan_apply, target=target, arm=arm, output=output)
        job = BackgroundJob(t("Reading the report"), awaited=Awaited.DIALOG)
        app.jobs.read(job, work, partial(_preview, app))

    if sample := fixing.copy_of_sample(arm):
        text = t("This is a sample, so they go to a copy of it. You see the changes first.")
        app.ask(Ask(t("Write the fixes back to"), text, value=sample), plan)
        return
    way = views.write_back.way_back(kind) if kind else ""
    title = t("Write the corrected copy to") if is_copy else t("Write the fixes back to")
    text = sentences([way, t("You see the changes first.")])
    if_allowed(lambda: app.ask(Ask(title, text, value=usual_place(arm)), plan))


def _export_corrections(app: LabelApp, arm: Arm) -> None:
    """One table after the other. They count as written once the last one is."""
    study, corrections = app.study, fixing.corrections_of(app.study, arm)
    kinds = ["fixes"] * bool(fixing.fix_rows(study)) + ["changes"] * bool(study.changes(arm))
    kinds = kinds or ["fixes"]

    def export(done: int) -> None:
        if app.study is not study:
            return
        if done == len(kinds):
            fixing.note_written(study, arm, corrections)
            return
        which = t(
            "Table {k} of {n}: {kind}",
            k=done + 1,
            n=len(kinds),
            kind=t(views.exports.EXPORTS[kinds[done]].about),
        )
        text = f"{views.write_back.way_back(WriteBack.NONE)}\n{which}"
        ask_where_to_export(app, kinds[done], text=text, then=partial(export, done + 1))

    export(0)


def _plan_lines(plan: "fixing.ApplyPlan", width: int, palette: Palette) -> Iterator[Text]:
    for note in views.write_back.file_lines(plan):
        yield from paragraph(note, width, palette.muted)
    for note in views.write_back.apply_notes(plan):
        yield from paragraph(note, width, palette.unsure, lead="! ")
    for conflict in plan.conflicts:
        note = t(
            "{id} is left out: the report now says “{label}”, not the label you fixed.",
            id=t("Overview") if conflict.cluster_id == fixing.OVERVIEW else conflict.cluster_id,
            label=conflict.found.text,
        )
        yield from paragraph(note, width, palette.unsure, lead="! ")
    if not plan.draft.places:
        yield from paragraph(t("The report already has all of these fixes."), width)
    for change in filter(None, (*plan.changes, plan.overview)):
        yield Text()
        yield Text(change.cluster_id if change.key else t("Overview"), palette.heading)
        for before, after in zip(change.before, change.after, strict=True):
            if before != after:
                yield from paragraph(before, width, palette.muted, lead="- ")
                yield from paragraph(after, width, palette.fine, lead="+ ")
    if plan.reshaped:
        yield from (Text(), Text(t("Arguments and clusters"), palette.heading))
    for story in plan.reshaped:
        yield from paragraph(views.changes.change_line(story), width, lead="· ", most=3)


def _preview(app: LabelApp, plan: "fixing.ApplyPlan") -> None:
    study = app.study

    def note_written() -> None:
        if app.study is study:
            fixing.note_written(study, plan.arm, plan.corrections)

    def draw(width: int) -> list[Text]:
        question = views.write_back.question(plan) * bool(plan.draft.places)
        asked = paragraph(question, width, app.palette.strong) if question else []
        return [*asked, *_plan_lines(plan, width, app.palette)]

    def write(_: bool) -> None:
        job = BackgroundJob(t("Saving"), awaited=Awaited.SCREEN)
        work = partial(fixing.apply_plan, replace(plan, conflicts=()), job.report)
        app.jobs.start_plain(job, work, tell)

    def tell(notes: Sequence[str]) -> None:
        note_written()
        first, *rest = views.write_back.applied_lines(plan, notes)

        def said(width: int) -> list[Text]:
            lines = [*paragraph(first, width, app.palette.fine), Text()]
            lines += [line for note in rest for line in paragraph(note, width)]
            for note in views.write_back.cautions(plan):
                lines += paragraph(note, width, app.palette.unsure, lead="! ")
            return lines

        app.ask(
            _Written(t("Write back"), said),
            lambda _: ask_where_to_export(app, "report", plan.arm.name),
        )

    if not plan.draft.places:
        note_written()
    kind = _Preview if plan.draft.places else _Plan
    app.ask(kind(t("Write back"), draw), write)
