"""The Labels screen: one arm's labels with their flags, worst first, and the way to fix them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rich.text import Text
from textual import on
from textual.containers import Container, Vertical
from textual.widget import Widget

from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater, Role
from labeltui.model.remark import RemarkKind
from labeltui.model.tree import Arm, Label, Origin
from labeltui.study import coverage, fixing, judging
from labeltui.study.fixing import Flag, LabelFilter, LabelState, RankedLabel
from labeltui.text.catalogue import later, listed, t
from labeltui.text.wrap import clip
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screen import StudyScreen
from labeltui.tui.screens.labels import drawing, narrowing, reasons
from labeltui.tui.screens.labels.coverage import ArmCoverage
from labeltui.tui.screens.labels.mending import mend
from labeltui.tui.screens.labels.write_back import ask_where_to_apply
from labeltui.tui.widgets import Choose, ChooseMany, Lines, Page, Rows, titled
from labeltui.tui.widgets.evidence import ClusterEvidence, Evidence, EvidenceDialog

_WIDE_FROM = 130


class LabelsScreen(StudyScreen):
    HELP = later(
        "The labels of one arm, the most urgent first. “Change” would mislead readers, “look” may"
        " do, and “not checked” has not been compared with its arguments. People's answers count"
        " first, then LLM judges and coverage, then the built-in judge, which only counts words."
        " Coverage is the share of a cluster's arguments that an LLM, not knowing their cluster,"
        " files under its label. {press[labels.evidence]} shows the ones that it did not, or else"
        " those behind a flag. Fixes are kept beside the arm until you write them back."
    )
    BINDINGS = keys(
        "labels",
        footer("enter", "evidence", "Evidence", first=True),
        footer("f", "fix", "Fix"),
        footer("o", "fine", "It is fine"),
        footer("u", "undo", "Undo"),
        footer("w", "write_back", "Write back"),
        footer("m", "measure", "Coverage"),
        footer("i", "improve", "Improve"),
        footer("slash", "search", "Search"),
        footer("a", "arm", "Arm"),
        footer("r", "raters", "Raters"),
        footer("c", "criterion", "Criterion"),
        footer("s", "states", "State"),
        footer("l", "level", "Level"),
        footer("t", "tree", "Tree or list"),
        footer("v", "by_loss", "Most missed first"),
        key("e", "flag_evidence", "Arguments behind a flag"),
        key("p", "label_sets", "Findings on whole levels"),
        key("b", "filer", "Whose coverage"),
        key("escape", "everything", "Clear the filters, and sort again"),
        key("comma", "detail('up')", "Scroll the flags"),
        key("full_stop", "detail('down')", "Scroll the flags"),
    )

    _has_filings = _has_answers = False

    def body(self) -> Iterable[Widget]:
        self._arm_id: str | None = self.study.store.meta.get("labels arm")
        self._rater_ids: list[str] | None = None
        self._filter = LabelFilter()
        self._as_tree = self._by_loss = False
        self._filer = ""
        self._coverage = ArmCoverage()
        self._shown_arm = self._arm
        """The arm whose labels are listed. Every change is made to this arm."""
        self._all: list[RankedLabel] = []
        self._items: list[RankedLabel] = []
        self._flags: dict[str, Sequence[Flag]] = {}
        self._set_flags: Mapping[int, Sequence[Flag]] = {}
        self._shown_raters: list[Rater] = []
        self._hidden: list[Rater] = []
        """Those with verdicts whose showing would end the reviewer's blindness."""
        self._offered: set[str] = set()
        self._at_work = False
        self._filters = Lines(self._draw_filters, id="filters")
        self._list = Rows(id="list", classes="pane")
        self._detail = Page(id="detail", classes="pane", focusable=False)
        self._evidence = Evidence(focusable=False)
        yield self._filters
        yield Container(self._list, Vertical(self._detail, self._evidence, id="about"), id="main")

    def on_resize(self) -> None:
        self.set_class(self.app.size.width >= _WIDE_FROM, "wide")

    @property
    def _arms(self) -> list[Arm]:
        return [arm for arm in self.study.lineup.arms if arm.origin is not Origin.FIXES]

    @property
    def _arm(self) -> Arm:
        return next((arm for arm in self._arms if arm.id == self._arm_id), self._arms[0])

    @property
    def _raters(self) -> list[Rater]:
        if self._rater_ids is None:
            return fixing.default_raters(self.study, self.reviewer)
        return [rater for rater in self.study.raters() if rater.id in self._rater_ids]

    @property
    def _item(self) -> RankedLabel | None:
        return self._items[self._list.index] if self._items else None

    def study_changed(self) -> None:
        self._load(keep_order=True)

    def _read_coverage(self) -> None:
        """After the list has been painted: in a large study this takes a while the first time."""
        arm, judge = self._shown_arm, self._filer

        def show(found: ArmCoverage) -> None:
            if found.arm_id == self._shown_arm.id:
                self._coverage = found
                self._rank(keep_order=True)

        self.compute(lambda study: ArmCoverage.of(study, arm, judge), show, "coverage")

    def _reveal_all(self, raters: list[Rater], show: Callable[[], None]) -> None:
        # The order alone reveals something about every cluster, so all of them count as seen.
        self.reveal([cluster.key for cluster in self.study.lineup.tree.clusters], raters, show)

    def _load(self, *, keep_order: bool = False) -> None:
        self._reveal_all(self._raters, lambda: self._show(keep_order))

    def _show(self, keep_order: bool) -> None:
        arm, at = self._arm, self._item
        same_arm, self._shown_arm = self._shown_arm.id == arm.id, arm
        self._has_filings = bool(coverage.filers(self.study))
        self._has_answers = bool(self.study.store.spot_checks.latest_time())
        measured = self._has_filings or self._has_answers
        self._coverage = self._coverage if same_arm and measured else ArmCoverage()
        self._by_loss &= same_arm
        self.set_class(self._has_filings, "measured")
        self._rank(keep_order=keep_order and same_arm)
        if at and keep_order and not same_arm:
            self._move_to(at.cluster.key)
        if measured:
            self.call_after_refresh(self._read_coverage)
        self.call_after_refresh(self._offer_hidden)

    def _rank(self, *, keep_order: bool) -> None:
        before, raters = self._all, self._raters
        self._shown_raters, self._hidden = raters, fixing.hidden_raters(self.study, raters)
        self._triage = fixing.Triage(self.study, self._shown_arm, raters, self._coverage.filed)
        self._all, self._flags = self._triage.ranked(), {}
        self._set_flags = self._triage.on_label_sets()
        # Rows stay put under the user's hands, except when the first verdicts arrive.
        at_work = self._at_work or self._list.index > 0
        at = self._item if keep_order and at_work else None
        first_verdicts = _any_checked(self._all) and not _any_checked(before)
        keep_order = keep_order and bool(before) and at_work and not first_verdicts
        if keep_order:
            fresh = {item.cluster.key: item for item in self._all}
            self._items = [fresh[item.cluster.key] for item in self._items]
        else:
            self._at_work, passing = False, list(filter(self._filter.passes, self._all))
            if self._by_loss:
                passing.sort(key=lambda item: -self._coverage.lost(item.cluster))
            self._items = fixing.as_tree(passing) if self._as_tree else passing
        bars = self._coverage if self._has_filings else None
        table = drawing.LabelTable(
            self._items, self.app, bars, self._flags_on, indent=self._as_tree
        )
        empty = t("No label passes the filters. {press[labels.everything]} clears them.")
        count = len(self._items)
        self._list.show(count, table.row, header=table.header, empty=empty, keep_place=keep_order)
        if at and not keep_order:
            self._move_to(at.cluster.key)
        titled(self._list, drawing.tally(self._all))
        self._filters.redraw()
        self._show_item()

    def _offer_hidden(self) -> None:
        new = [rater for rater in self._hidden if rater.id not in self._offered]
        if new and self.is_active and self._rater_ids is None:
            self._offered.update(rater.id for rater in new)
            use = partial(self._use_raters, [*self._raters, *new], chosen=False)
            reasons.offer_flags(self.app, new, use)

    def _flags_on(self, item: RankedLabel) -> Sequence[Flag]:
        if item.cluster.key not in self._flags:
            self._flags[item.cluster.key] = self._triage.flags(item)
        return self._flags[item.cluster.key]

    @on(Rows.Highlighted)
    def _show_item(self) -> None:
        item = self._item
        self._detail.visible = self._evidence.visible = item is not None
        if item is None:
            return
        flags, several = self._flags_on(item), sum(not r.is_human for r in self._shown_raters) > 1
        titled(self._detail, drawing.title(item))
        self._detail.write(
            lambda w: drawing.detail(
                item, flags, self._coverage, w, self.palette, name_raters=several
            )
        )
        citing = next((flag for flag in flags if flag.reason.cites), None)
        self._evidence.show(reasons.evidence_of(self.app, item.entry, citing))

    def _draw_filters(self, width: int) -> list[Text]:
        palette, level = self.palette, self._filter.level
        names, hidden = (listed(r.name for r in own) for own in (self._shown_raters, self._hidden))
        facts = [
            *narrowing.filter_words(self._filter, self.study.rubric),
            *[t("most missed first")] * self._by_loss,
            t("flags by {names}", names=names),
            *[t("{press[labels.raters]} adds {names}", names=hidden)] * bool(hidden),
        ]
        line = Text.assemble(" ", (clip(self._shown_arm.name, width // 3), palette.heading))
        line.append(clip(" · " + " · ".join(facts), width - line.cell_len), palette.muted)
        on_sets = {n: flags for n, flags in self._set_flags.items() if level in (None, n)}
        lines = [line, *drawing.label_set_lines(on_sets, width, palette)]
        if not (self._has_filings or self._has_answers):
            return lines
        if not self._coverage.arm_id:
            return [*lines, Text(" " + t("Working out the figures…"), palette.muted)]
        return [*lines, *self._coverage.top_lines(level, width, palette)]

    def on_rows_selected(self) -> None:
        self.app.run_command(self.action_evidence)

    def go_to(self, subject: str, arm_id: str | None) -> None:
        arm = next((arm for arm in self.study.lineup.arms if arm.id == arm_id), self._arm)
        self._arm_id, self._filter = fixing.base_of(self.study, arm).id, LabelFilter()
        self._load()
        self._move_to(subject)

    def _move_to(self, subject: str) -> None:
        places = {item.cluster.key: place for place, item in enumerate(self._items)}
        self._list.move_to(places.get(subject, 0))
        self._at_work = True

    def action_evidence(self) -> None:
        if not ((item := self._item) and (missed := self._coverage.misses(item.entry))):
            self.action_flag_evidence()
            return

        def show(evidence: ClusterEvidence) -> None:
            dialog = EvidenceDialog(item.entry.label.text, replace(evidence, focus=missed))
            self.app.push_screen(dialog)

        self._coverage.misses_first(self.app, item.entry, show)

    def action_flag_evidence(self) -> None:
        if item := self._item:
            reasons.open_flag(self.app, item.entry, self._flags_on(item))

    def action_label_sets(self) -> None:
        reasons.open_label_sets(self.app, self._set_flags)

    def action_fix(self) -> None:
        def fixed() -> None:
            self._fixed()
            if self._shown_arm.id != arm.id:
                self.notify(t("The fix is saved on {arm}, which no longer shows.", arm=arm.name))
            for flag in self._flags_on(self._item) if self._item else ():
                if flag.kind is RemarkKind.CLAIM_LEFT:
                    self.notify(flag.reason.text)

        arm = self._shown_arm
        if item := self._item:
            self._at_work = True
            mend(self.app, arm, item, self._edit, fixed)

    def _edit(self, entry: Entry, start: Label, save: Callable[[Label], object]) -> None:
        from labeltui.tui.screens.labels.fix_editor import FixEditor

        own = (item for item in self._all if item.cluster.key == entry.subject.key)
        flags, raters = [flag for item in own for flag in self._flags_on(item)], self._raters

        def open_editor(evidence: ClusterEvidence) -> None:
            self.app.ask(FixEditor(entry, evidence, flags, raters, start), save)

        self._coverage.misses_first(self.app, entry, open_editor)

    def action_measure(self) -> None:
        from labeltui.tui.screens.labels.measuring import measure_arm

        measure_arm(self.app, self._shown_arm, self._filter.level, partial(self._use_filer, ""))

    def action_improve(self) -> None:
        from labeltui.tui.screens.labels.proposals import offer_proposals

        offer_proposals(self, self._shown_arm, self._filter.level, self._edit, self._fixed)

    def _use_filer(self, name: str) -> None:
        self._filer = name
        self._read_coverage()

    def action_filer(self) -> None:
        options = [(name, name) for name in coverage.filers(self.study)]
        self.app.ask(Choose(t("Whose coverage"), options, current=self._filer), self._use_filer)

    def action_by_loss(self) -> None:
        self._by_loss = not self._by_loss
        self._load()

    def check_action(self, action: str, _: object) -> bool:
        return action not in ("filer", "by_loss") or self._has_filings

    def action_fine(self) -> None:
        if not (item := self._item):
            return
        if item.rivals:
            self.action_fix()
        elif item.state is LabelState.FIXED or item.entry.label != item.original:
            self.notify(t("This label has a fix. Press {press[labels.undo]} to undo it first."))
        else:
            self._at_work = True
            if item.state is not LabelState.FINE:
                fixing.mark_fine(self.study, self.reviewer, self._shown_arm, item.cluster.key)
                self.tick()
            self._list.move_to(self._list.index + 1)

    def action_undo(self) -> None:
        item = self._item
        if item and fixing.undo_fix(self.study, self.reviewer, self._shown_arm, item.cluster.key):
            self._fixed()
        else:
            self.notify(t("This label has no fix to undo."))

    def _fixed(self) -> None:
        self._at_work = True
        self.tick()
        if any(rater.role == Role.BUILTIN for rater in self._raters):
            self.compute(lambda study: judging.update_builtin(study), lambda _: self.tick())

    def action_write_back(self) -> None:
        ask_where_to_apply(self.app, self._shown_arm)

    def _narrow(self, **changes: Any) -> None:
        self._filter = replace(self._filter, **changes)
        self._load()

    def action_search(self) -> None:
        narrowing.ask_search(self.app, self._filter, self._narrow)

    def action_criterion(self) -> None:
        narrowing.ask_criterion(self.app, self._filter, self._narrow, self._all)

    def action_states(self) -> None:
        narrowing.ask_states(self.app, self._filter, self._narrow)

    def action_level(self) -> None:
        self._narrow(level=narrowing.next_level(self.app, self._filter.level))

    def action_tree(self) -> None:
        self._as_tree = not self._as_tree
        self._load()

    def action_everything(self) -> None:
        self._filter = LabelFilter()
        self._load()

    def action_arm(self) -> None:
        def use(arm_id: str) -> None:
            self._arm_id = arm_id
            self.study.store.meta.set("labels arm", arm_id)
            self._load()

        options = [(arm.name, arm.id) for arm in self._arms]
        self.app.ask(Choose(t("Arm"), options, current=self._arm.id), use)

    def action_raters(self) -> None:
        options = [(rater.name, rater) for rater in self.study.raters()]
        self.app.ask(ChooseMany(t("Whose flags?"), options, ticked=self._raters), self._use_raters)

    def _use_raters(self, raters: list[Rater], *, chosen: bool = True) -> None:
        def use() -> None:
            self._rater_ids = [rater.id for rater in raters] if chosen else None
            self._load()

        self._reveal_all(raters, use)

    def action_detail(self, way: str) -> None:
        self._detail.action_page(-1 if way == "up" else 1)


def _any_checked(items: Iterable[RankedLabel]) -> bool:
    return any(item.assessment.checked for item in items)
