"""The half of the Labels screen that acts on the row under the cursor, and moves on from it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from labeltui.model.change import Change
from labeltui.model.rater import Role
from labeltui.model.remark import RemarkKind
from labeltui.model.tree import Arm
from labeltui.study import fixing, judging
from labeltui.study.fixing import LabelState, ListedArgument, ListedOverview, RankedLabel, WorkItem
from labeltui.text.catalogue import t
from labeltui.tui.screens.labels.listing import Listing
from labeltui.tui.screens.labels.opening import Opener
from labeltui.tui.screens.labels.sources import WhoseFlags
from labeltui.tui.widgets import Rows

if TYPE_CHECKING:
    from labeltui.tui.screens.labels.deciding import Deciding

_ROWS_OF = {
    "fix": (RankedLabel, ListedOverview),
    "check_overview": (ListedOverview,),
    **dict.fromkeys(("evidence", "all_arguments"), (RankedLabel, ListedArgument)),
    **dict.fromkeys(("merge", "mixed", "flag_evidence"), (RankedLabel,)),
    **dict.fromkeys(("redact", "withhold", "move"), (ListedArgument,)),
}
"""The actions that are only for some kinds of row."""


class _Step(NamedTuple):
    key: str
    """The row that it was made on."""
    changes: Sequence[Change]
    """Empty for a label's fix or keeping."""


class RowKeys(WhoseFlags):
    shown_arm: Arm
    """The arm whose rows are listed. Every change is made to this arm."""

    def __init__(self) -> None:
        super().__init__()
        self.listing, self.rows = Listing(), Rows(id="list", classes="pane")
        self.steps: list[_Step] = []
        self.at_work = False
        """Whether the rows should stay put."""
        self._kind: type = type(None)

    @property
    def item(self) -> WorkItem | None:
        return next(iter(self.listing.rows[self.rows.index : self.rows.index + 1]), None)

    def fits_the_row(self, action: str) -> bool:
        return isinstance(self.item, _ROWS_OF.get(action, object))

    def refresh_keys(self) -> None:
        if self._kind is not type(self.item):
            self._kind = type(self.item)
            self.refresh_bindings()

    def move_to(self, key: str) -> None:
        place = self.listing.place_of(key)
        self.rows.move_to(self.rows.index if place is None else place)
        self.at_work = True

    @property
    def opener(self) -> Opener:
        noted = partial(self._noted, self.item.key if self.item else "")
        return Opener(self.app, self.shown_arm, self.listing, self.sources.shown, noted)

    def _deciding(self, item: WorkItem) -> "Deciding":
        from labeltui.tui.screens.labels.deciding import Deciding

        self.at_work = True
        done = partial(self._decided, self.shown_arm, item.key)
        return Deciding(self.app, self.shown_arm, self.opener.editor, done)

    def _noted(self, key: str, changes: Sequence[Change]) -> None:
        self.at_work = True
        self.steps += [_Step(key, changes)] * bool(changes)

    def changed(self) -> None:
        self.at_work = True
        self.tick()
        if any(rater.role == Role.BUILTIN for rater in self.sources.shown):
            self.compute(lambda study: judging.update_builtin(study), lambda _: self.tick())

    def _decided(self, arm: Arm, key: str, changes: Sequence[Change]) -> None:
        """Go on to the next row, unless this one still needs something."""
        self.steps.append(_Step(key, changes))
        self.changed()
        if self.shown_arm.id != arm.id:
            self.notify(t("The fix is saved on an arm that no longer shows."))
        if (place := self.listing.place_of(key)) is None:
            return
        item = self.listing.rows[place]
        flags = self.listing.flags_on(item) if isinstance(item, RankedLabel) else ()
        for flag in (flag for flag in flags if flag.kind is RemarkKind.CLAIM_LEFT):
            self.notify(f"{arm.cluster_ids[key]}: {flag.reason.text}")
        if fixing.is_decided(item):
            self.rows.move_to(self.listing.after(place))

    def _is_there(self, item: WorkItem) -> bool:
        if item.state in (LabelState.MERGED, LabelState.EMPTIED, LabelState.WITHHELD):
            self.notify(t("This has left the report. {press[labels.undo]} undoes the last step."))
            return False
        return True

    def on_rows_selected(self) -> None:
        self.app.run_command(self.action_evidence)

    def action_evidence(self) -> None:
        if isinstance(item := self.item, RankedLabel):
            self.opener.misses(item)
        elif isinstance(item, ListedArgument):
            self.opener.everything(item)
        else:
            self.action_fix()

    def action_flag_evidence(self) -> None:
        if isinstance(item := self.item, RankedLabel):
            self.opener.flagged(item)

    def action_all_arguments(self) -> None:
        if isinstance(item := self.item, RankedLabel | ListedArgument):
            self.opener.everything(item)

    def action_fix(self) -> None:
        if isinstance(item := self.item, ListedOverview):
            self._deciding(item).edit_overview(item)
        elif isinstance(item, RankedLabel) and self._is_there(item):
            self._deciding(item).fix(item)

    def action_fine(self) -> None:
        if item := self.item:
            self._deciding(item).keep(item)

    def action_note(self) -> None:
        if (item := self.item) and self._is_there(item):
            note = self.opener.note(item) if isinstance(item, RankedLabel) else ""
            self._deciding(item).note(item, note)

    def action_redact(self) -> None:
        if isinstance(item := self.item, ListedArgument) and self._is_there(item):
            self._deciding(item).redact(item)

    def action_withhold(self) -> None:
        if isinstance(item := self.item, ListedArgument) and self._is_there(item):
            self._deciding(item).withhold(item)

    def action_move(self) -> None:
        if isinstance(item := self.item, ListedArgument) and self._is_there(item):
            self._deciding(item).move(item)

    def action_mixed(self) -> None:
        if isinstance(item := self.item, RankedLabel) and self._is_there(item):
            self._deciding(item).mark_mixed(item)

    def action_merge(self) -> None:
        def name_both(key: str, changes: Sequence[Change]) -> None:
            self._noted(key, changes)
            self.changed()
            self.move_to(key)
            self.action_fix()

        if isinstance(item := self.item, RankedLabel) and self._is_there(item):
            self._deciding(item).merge(item, partial(name_both, item.key))

    def action_check_overview(self) -> None:
        from labeltui.tui.screens.labels.measuring import check_overview

        self.at_work = True
        check_overview(self.app, self.shown_arm)

    def action_undo(self) -> None:
        """The row's own last step. If it has none, the last one made here, wherever that was."""
        item = self.item
        is_last = bool(item and self.steps and self.steps[-1].key == item.key)
        if item and not is_last and self._deciding(item).undo(item):
            self.steps = [step for step in self.steps if step.key != item.key or step.changes]
            self.changed()
            return
        corrector = fixing.Corrector(self.study, self.reviewer, self.shown_arm)
        while self.steps:
            key, changes = self.steps.pop()
            if corrector.undo(changes) if changes else corrector.undo_on_cluster(key):
                self.changed()
                self.move_to(key)
                return
        self.notify(t("There is nothing to undo here."))
