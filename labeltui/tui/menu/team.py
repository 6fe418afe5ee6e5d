"""The menu's commands about reviewers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.text import Text

from labeltui.model.errors import UserError
from labeltui.model.paths import typed_path
from labeltui.model.verdict import Answer
from labeltui.study import reviewing
from labeltui.study.core import record_sightings, remember, sign_in
from labeltui.study.reviewing import Dispute, final_answer
from labeltui.text.catalogue import listed, t
from labeltui.text.table import table_lines
from labeltui.tui import blindness
from labeltui.tui.app import LabelApp
from labeltui.tui.jobs import BackgroundJob
from labeltui.tui.keymap import footer, keys
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets import Ask, Choose, Dialog, Notice, Page, Reader, paragraph, titled
from labeltui.tui.widgets.evidence import Evidence, evidence_for
from labeltui.tui.widgets.verdicts import answer_sign, label_lines
from labeltui.views.studies import reviewer_table


def show_progress(app: LabelApp) -> None:
    def show(progress: list[reviewing.ReviewerProgress]) -> None:
        def draw(width: int) -> list[Text]:
            header, *rows = table_lines(reviewer_table(progress), width=width)
            return [Text(header, app.palette.muted), *map(Text, rows)]

        app.push_screen(Reader(t("Reviewers: progress and pace"), draw))

    app.jobs.compute("reviewers", reviewing.reviewer_progress, show, Awaited.DIALOG)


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
    text = t(
        "For example team=north, role=analyst. A contract can check a judge against each"
        " such group of reviewers."
    )
    value = ", ".join(f"{key}={value}" for key, value in attributes.items())
    app.ask(Ask(t("Reviewers: my attributes"), text, value=value), save)


def settle_disputes(app: LabelApp) -> None:
    def offer(found: list[Dispute]) -> None:
        if not found:
            raise UserError(
                t("No two reviewers disagree yet."),
                t("They need to have reviewed some of the same clusters."),
            )
        subjects = {dispute.entry.subject.key for dispute in found}
        raters = {rater.id: rater for each in found for rater in (*each.fine, *each.failing)}
        # `Settle` records only the ones that it gets to.
        blindness.ask_first(
            app, subjects, [*raters.values()], lambda: app.push_screen(Settle(found))
        )

    app.jobs.compute("disputes", reviewing.disputes, offer, Awaited.DIALOG)


def hand_out_copies(app: LabelApp) -> None:
    def where(names: str) -> None:
        app.ask(Ask(t("Folder for the copies"), value=str(Path.cwd())), partial(make, names))

    def make(names: str, folder: str) -> None:
        work = partial(reviewing.hand_out, names=_split_at_commas(names), folder=typed_path(folder))
        app.jobs.start(BackgroundJob(t("Saving"), awaited=Awaited.SCREEN), work, tell)

    def tell(paths: list[Path]) -> None:
        after = t("When they come back, press {press[app.go_load]} and add them to this study.")
        app.push_screen(Notice(t("The copies are ready"), "\n".join([*map(str, paths), after])))

    text = t("Their names, with commas between. Each copy gets its own share of the queue.")
    app.ask(Ask(t("Reviewers: hand out copies"), text), where)


def _split_at_commas(typed: str) -> list[str]:
    return [part.strip() for part in typed.replace("、", ",").split(",") if part.strip()]


class Settle(Dialog[bool]):
    """Gives each disagreement between reviewers a final answer."""

    BINDINGS = keys(
        "settle",
        footer("o", "final('fine')", "It is fine"),
        footer("1", "final('failing')", "It fails"),
        footer("u", "final('cleared')", "Reopen"),
        footer("n", "step(1)", "Next"),
        footer("p", "step(-1)", "Previous"),
        footer("x", "axis", "Next topic"),
    )

    def __init__(self, disputes: Sequence[Dispute]) -> None:
        self._disputes = disputes
        self._evidence = Evidence()
        self._question = Page(classes="pane")
        title = t("Settle disagreements")
        super().__init__(title, "", self._evidence, self._question, classes="large")

    def on_mount(self) -> None:
        study = self.study
        still_open = (n for n, d in enumerate(self._disputes) if not final_answer(study, d))
        self._go_to(next(still_open, 0))

    def _go_to(self, place: int) -> None:
        self._place = max(0, min(place, len(self._disputes) - 1))
        study, dispute = self.study, self._disputes[self._place]
        subject = dispute.entry.subject
        record_sightings(study, self.reviewer, [subject.key], [*dispute.fine, *dispute.failing])
        self._evidence.display = subject.cluster is not None
        if subject.cluster:
            self._evidence.show(evidence_for(self.app, dispute.entry))
        done = sum(final_answer(study, d) is not None for d in self._disputes)
        title = t("{k} of {n}, {done} settled", k=self._place + 1, n=len(self._disputes), done=done)
        titled(self._question, title).write(lambda width: self._draw(dispute, width))

    def _draw(self, dispute: Dispute, width: int) -> list[Text]:
        study, palette, criterion = self.study, self.palette, dispute.criterion
        comments = reviewing.comments_on(study, dispute.entry)
        lines = paragraph(f"{criterion.name}: {criterion.check}", width, palette.accent)
        for answer, side in ((Answer.FINE, dispute.fine), (Answer.FAILING, dispute.failing)):
            sign, style = answer_sign(answer, palette)
            names = (f"{r.name} (“{comments[r.id]}”)" if r.id in comments else r.name for r in side)
            lines += paragraph(listed(names), width, lead=Text(f"{sign} ", style))
        finals = {Answer.FINE: t("Final answer: fine"), Answer.FAILING: t("Final answer: failing")}
        final = final_answer(study, dispute)
        state = (finals[final], palette.strong) if final else (t("Not settled"), palette.muted)
        lines += [Text(*state), *label_lines(dispute.entry.label, width, palette)]
        if criterion.siblings:
            siblings = " / ".join(dispute.entry.siblings)
            lines += paragraph(siblings, width, palette.muted, lead=t("Siblings") + " ")
        return lines

    def action_final(self, answer: str) -> None:
        why = t("Settled by {name}.", name=self.reviewer.name)
        reviewing.settle_dispute(self.study, self._disputes[self._place], Answer(answer), why)
        self._go_to(self._place + (answer != Answer.CLEARED))

    def action_step(self, by: int) -> None:
        self._go_to(self._place + by)

    def action_axis(self) -> None:
        self._evidence.pick_axis()
