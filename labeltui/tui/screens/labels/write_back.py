"""Writing an arm's fixes back to its report, from the Labels screen."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rich.text import Text

from labeltui.model.errors import UserError
from labeltui.model.tree import Arm
from labeltui.study import fixing
from labeltui.text.catalogue import t
from labeltui.tui.app import LabelApp
from labeltui.tui.jobs import BackgroundJob
from labeltui.tui.keymap import footer, keys
from labeltui.tui.widgets import Ask, Notice, Reader, paragraph
from labeltui.views.fixes import applied_lines, apply_notes


class _Preview(Reader[bool]):
    BINDINGS = keys("apply", footer("y", "write", "Write these changes"))

    def action_write(self) -> None:
        self.dismiss(True)


def ask_where_to_apply(app: LabelApp, arm: Arm) -> None:
    if not app.study.store.fixes.count(arm=arm.id):
        raise UserError(
            t("This arm has no fixes yet."), t("Press {press[labels.fix]} on a label to fix it.")
        )
    text = t(
        "The kouchou-ai folder, or the report's address on a server. You see the "
        "changes first. For another tool's report, export the fixes from the menu "
        "({press[app.menu]}) instead."
    )
    app.ask(Ask(t("Write the fixes back to"), text, value=arm.source), partial(_plan, app, arm))


def _plan(app: LabelApp, arm: Arm, target: str) -> None:
    job = BackgroundJob(t("Reading the report"))
    app.jobs.read(job, lambda study: fixing.plan_apply(study, target, arm), partial(_preview, app))


def _preview(app: LabelApp, plan: "fixing.ApplyPlan") -> None:
    def draw(width: int) -> list[Text]:
        palette, lines = app.palette, []
        for note in apply_notes(plan):
            lines += paragraph(note, width, palette.unsure)
        for conflict in plan.conflicts:
            note = t(
                "{id} is left out: the report now says “{label}”, not the label you fixed.",
                id=conflict.cluster_id,
                label=conflict.found.text,
            )
            lines += [*paragraph(note, width, palette.unsure), Text()]
        for change in plan.changes:
            lines.append(Text(change.cluster_id, palette.heading))
            for before, after in zip(change.before, change.after, strict=True):
                if before != after:
                    lines += paragraph(before, width, palette.muted, lead="- ")
                    lines += paragraph(after, width, palette.fine, lead="+ ")
            lines.append(Text())
        return lines or paragraph(t("The report already has all of these fixes."), width)

    def write(_: bool) -> None:
        job = BackgroundJob(t("Saving"))
        work = partial(fixing.apply_plan, replace(plan, conflicts=()), job.report)
        app.jobs.start_plain(job, work, tell)

    def tell(notes: Sequence[str]) -> None:
        app.push_screen(Notice(t("Write back"), "\n".join(applied_lines(plan, notes))))

    app.ask(_Preview(plan.target.name, draw), write)
