"""What the keys of the Labels screen do to the row under the cursor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from labeltui import views
from labeltui.model.change import Change
from labeltui.model.errors import UserError
from labeltui.model.tree import Arm
from labeltui.study import fixing
from labeltui.study.fixing import LabelState, ListedArgument, ListedOverview, RankedLabel, WorkItem
from labeltui.text.catalogue import listed, t, tn
from labeltui.tui.app import LabelApp
from labeltui.tui.screens.labels.arguments import ArgumentChanges, cluster_words
from labeltui.tui.screens.labels.editors import Edited, OverviewEditor, TextEditor
from labeltui.tui.screens.labels.mending import Edit, mend
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets import Ask, Choose


@dataclass(frozen=True)
class Deciding:
    """`done` is told of each decision, with its changes unless it was a label's fix or keeping."""

    app: LabelApp
    arm: Arm
    edit: Edit
    done: Callable[[Sequence[Change]], object]

    @property
    def _corrector(self) -> "fixing.Corrector":
        return fixing.Corrector(self.app.study, self.app.reviewer, self.arm)

    @property
    def _arguments(self) -> ArgumentChanges:
        return ArgumentChanges(self.app, self.arm, self.done)

    def fix(self, item: RankedLabel) -> None:
        mend(self.app, self.arm, item, self.edit, lambda: self.done(()))

    def keep(self, item: WorkItem, reason: str = "") -> None:
        if isinstance(item, RankedLabel) and item.rivals:
            self.fix(item)
        elif item.state is LabelState.FINE and not reason:
            self.done(())
        elif fixing.is_decided(item) and item.state not in (LabelState.FINE, LabelState.MOVED):
            self.app.notify(
                t("This has been changed. Press {press[labels.undo]} to undo that first.")
            )
        elif isinstance(item, ListedOverview):
            self.done(fixing.set_overview(self._corrector, item.overview.text, reason))
        elif isinstance(item, ListedArgument):
            self.done(self._corrector.keep(item.was, reason))
        else:
            fixing.keep_label(self.app.study, self.app.reviewer, self.arm, item.key)
            if reason:
                self._corrector.note(item.key, reason)
            self.done(())

    def note(self, item: WorkItem, now: str) -> None:
        """Keep it and say why; or, for a label that is fixed, say why that was done."""

        def explain(reason: str) -> None:
            if isinstance(item, ListedOverview):
                self.done(fixing.set_overview(self._corrector, item.overview.text, reason))
            else:
                self._corrector.note(item.key, reason)

        is_label = isinstance(item, RankedLabel)
        if item.state is LabelState.FIXED or (is_label and item.state is LabelState.FINE):
            self.app.ask(Ask(t("Why? It goes on the sign-off sheet."), value=now), explain)
        else:
            dialog = Ask(t("Keep it as it is. Why?"), t("The reason goes on the sign-off sheet."))
            self.app.ask(dialog, partial(self.keep, item))

    def undo(self, item: WorkItem) -> bool:
        if isinstance(item, ListedOverview):
            return self._corrector.undo(filter(None, [item.overview.decided]))
        if isinstance(item, ListedArgument):
            return self._corrector.undo_on_arguments([item.was])
        return self._corrector.undo_on_cluster(item.key)

    def withhold(self, item: ListedArgument) -> None:
        self._arguments.withhold([item.was], _reason_for(item))

    def redact(self, item: ListedArgument) -> None:
        self._arguments.redact(item.was, item.text, _reason_for(item))

    def move(self, item: ListedArgument) -> None:
        self._arguments.move([item.was], item.cluster.key)

    def edit_overview(self, item: ListedOverview) -> None:
        def save(edited: Edited) -> None:
            self.done(fixing.set_overview(self._corrector, *edited))

        labels = fixing.labels_below(self.app.study, self.arm, None)
        self.app.ask(OverviewEditor(self.arm, item, labels), save)

    def mark_mixed(self, item: RankedLabel) -> None:
        def save(edited: Edited) -> None:
            self.done(self._corrector.mark_mixed(item.key, *edited))

        about = t(
            "For a cluster that no one label can speak for. This sentence is added to its"
            " description, for the report's readers. Delete it to add nothing."
        )
        start = Edited(views.changes.mixed_sentence(item.entry.label), "")
        self.app.ask(
            TextEditor(t("Mark {id} as mixed", id=item.entry.cluster_id), about, start), save
        )

    def merge(self, item: RankedLabel, merged: Callable[[Sequence[Change]], object]) -> None:
        study, arm, own = self.app.study, self.arm, item.key

        def ask_why(other: str) -> None:
            def merge(reason: str) -> None:
                merged(self._corrector.merge(other, own, reason))

            title = t("Merge {a} into {b}", a=arm.cluster_ids[other], b=arm.cluster_ids[own])
            about = t("Why? This is optional. The label for both comes on the next screen.")
            self.app.ask(Ask(title, about), merge)

        def choose(found: Sequence[str]) -> None:
            if not found:
                raise UserError(t("This cluster has no sibling to merge with."))
            tree = study.corrected(arm).tree
            found = [key for key in found if key in tree.by_key]
            sizes = (tn("{n} argument", "{n} arguments", tree.by_key[key].size) for key in found)
            names = (cluster_words(study, arm, key) for key in found)
            options = [(f"{a} ({b})", key) for a, b, key in zip(names, sizes, found, strict=True)]
            order = t("The most alike first. {press[pick.search]} searches.")
            text = f"{cluster_words(study, arm, own)}\n{order}"
            self.app.ask(Choose(t("Merge with which sibling?"), options, text), ask_why)

        self.app.jobs.compute(
            "places", partial(fixing.likely_twins, arm=arm, key=own), choose, Awaited.DIALOG
        )


def _reason_for(item: ListedArgument) -> str:
    return listed(map(views.flags.kind_name, item.flags))
