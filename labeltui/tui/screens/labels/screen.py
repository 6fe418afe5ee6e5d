"""The Labels screen: one arm's labels with their flags, worst first, and the way to fix them."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from rich.text import Text
from textual import on
from textual.containers import Container, Vertical
from textual.widget import Widget

from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater, Role
from labeltui.model.tree import Arm, Label, Origin
from labeltui.model.verdict import Verdict
from labeltui.study import coverage, fixing, judging
from labeltui.study.core import StandingVerdict, flags_on
from labeltui.study.fixing import LabelFilter, LabelState, RankedLabel, RivalFix
from labeltui.text.catalogue import later, listed, t
from labeltui.text.wrap import clip
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screen import StudyScreen
from labeltui.tui.screens.labels import drawing
from labeltui.tui.screens.labels.coverage import ArmCoverage
from labeltui.tui.screens.labels.write_back import ask_where_to_apply
from labeltui.tui.widgets import Ask, Choose, ChooseMany, Lines, Page, Rows, titled
from labeltui.tui.widgets.evidence import (
    ClusterEvidence,
    Evidence,
    EvidenceDialog,
    evidence_for,
    verdict_evidence,
)
from labeltui.tui.widgets.verdicts import by_reason, fault_names
from labeltui.views.fixes import rival_words

_WIDE_FROM = 130


class LabelsScreen(StudyScreen):
    HELP = later(
        "The labels of one arm, the most doubtful first. Coverage is the share of a"
        " cluster's arguments that an LLM, not knowing their cluster, files under its label."
        " {press[labels.evidence]} shows the ones that it did not, or else those behind a flag."
        " Fixes are kept beside the arm, which never "
        "changes, until you write them back. The built-in judge only counts words: take"
        " its flags as places to look."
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
                self._show_rows(keep_place=True)

        self.compute(lambda study: ArmCoverage.of(study, arm, judge), show, "coverage")

    def _reveal_all(self, raters: list[Rater], show: Callable[[], None]) -> None:
        # The order alone reveals something about every cluster, so all of them count as seen.
        self.reveal([cluster.key for cluster in self.study.lineup.tree.clusters], raters, show)

    def _load(self, *, keep_order: bool = False) -> None:
        self._reveal_all(self._raters, lambda: self._show(keep_order))

    def _show(self, keep_order: bool) -> None:
        was_listed, was_rated = bool(self._all), _any_rated(self._all)
        arm, at = self._arm, self._item
        same_arm, self._shown_arm = self._shown_arm.id == arm.id, arm
        self._coverage = self._coverage if same_arm else ArmCoverage()
        self._by_loss &= same_arm
        self._all = fixing.rank_labels(self.study, arm, self._raters)
        fresh = {item.cluster.key: item for item in self._all}
        # Keep the order while the user fixes labels, but sort when the first verdicts arrive.
        if keep_order and was_listed and same_arm and (was_rated or not _any_rated(self._all)):
            self._items = [fresh[item.cluster.key] for item in self._items]
        else:
            at = at if keep_order and not same_arm else None
            keep_order, passing = False, list(filter(self._filter.passes, self._all))
            if self._by_loss:
                passing.sort(key=lambda item: -self._coverage.lost(item.cluster))
            self._items = fixing.as_tree(passing) if self._as_tree else passing
        self._has_filings = bool(coverage.filers(self.study))
        self._has_answers = bool(self.study.store.spot_checks.latest_time())
        self.set_class(self._has_filings, "measured")
        self._show_rows(keep_place=keep_order)
        if at and not keep_order:
            self._move_to(at.cluster.key)
        if self._has_filings or self._has_answers:
            self.call_after_refresh(self._read_coverage)
        else:
            self._coverage = ArmCoverage()

    def _show_rows(self, *, keep_place: bool) -> None:
        bars = self._coverage if self._has_filings else None
        table = drawing.LabelTable(self._items, self.app, bars, indent=self._as_tree)
        empty = t("No label passes the filters. {press[labels.everything]} clears them.")
        count = len(self._items)
        self._list.show(count, table.row, header=table.header, empty=empty, keep_place=keep_place)
        titled(self._list, drawing.tally(self._all))
        self._filters.redraw()
        self._show_item()

    def _flags(self, item: RankedLabel) -> list[StandingVerdict]:
        return flags_on(self.study, item.entry, self._raters)

    @on(Rows.Highlighted)
    def _show_item(self) -> None:
        item = self._item
        self._detail.visible = self._evidence.visible = item is not None
        if item is None:
            return
        flags, rubric = self._flags(item), self.study.rubric
        titled(self._detail, drawing.title(item))
        self._detail.write(
            lambda w: drawing.detail(item, flags, rubric, self._coverage, w, self.palette)
        )
        citing = next((flag.verdict for flag in flags if flag.verdict.cites), None)
        self._evidence.show(evidence_for(self.study, item.entry, citing))

    def _draw_filters(self, width: int) -> list[Text]:
        palette = self.palette
        raters = listed(rater.name for rater in self._raters)
        facts = [
            t("flags and mean score by {names}", names=raters),
            *drawing.filter_words(self._filter, self.study.rubric),
            *[t("most missed first")] * self._by_loss,
        ]
        line = Text.assemble(" ", (clip(self._shown_arm.name, width // 3), palette.heading))
        line.append(clip(" · " + " · ".join(facts), width - line.cell_len), palette.muted)
        if not (self._has_filings or self._has_answers):
            return [line]
        if not self._coverage.arm_id:
            return [line, Text(" " + t("Working out the figures…"), palette.muted)]
        return [line, *self._coverage.top_lines(self._filter.level, width, palette)]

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

    def action_evidence(self) -> None:
        if not ((item := self._item) and (missed := self._coverage.misses(item.entry))):
            self.action_flag_evidence()
            return

        def show(evidence: ClusterEvidence) -> None:
            dialog = EvidenceDialog(item.entry.label.text, replace(evidence, focus=missed))
            self.app.push_screen(dialog)

        self._coverage.misses_first(self.app, item.entry, show)

    def action_flag_evidence(self) -> None:
        if not (item := self._item):
            return

        def show(verdict: Verdict | None) -> None:
            self.app.push_screen(verdict_evidence(self.study, item.entry, verdict))

        groups = by_reason(flag.verdict for flag in self._flags(item) if flag.verdict.rationale)
        if len(groups) > 1:
            rubric = self.study.rubric
            options = [(f"✗ {fault_names(g, rubric)}: {g[0].rationale}", g[0]) for g in groups]
            self.app.ask(Choose(t("Which flag?"), options), show)
        else:
            show(groups[0][0] if groups else None)

    def action_fix(self) -> None:
        if not (item := self._item):
            return

        study, arm, subject = self.study, self._shown_arm, item.cluster.key
        seen = fixing.open_fixes(study, arm, subject)

        def save(label: Label) -> None:
            if label != item.entry.label or item.rivals:
                if fixing.fix_as_seen(study, self.reviewer, arm, subject, label, seen):
                    self.notify(t("Somebody else has just fixed this label too. Both are kept."))
                self._fixed()
                if self._shown_arm.id != arm.id:
                    text = t("The fix is saved on {arm}, which no longer shows.", arm=arm.name)
                    self.notify(text)

        def edit() -> None:
            self._edit(item.entry, item.entry.label, save)

        def take(rival: RivalFix) -> None:
            if rival.is_edit:
                save(rival.label)
            else:
                fixing.mark_fine(study, self.reviewer, arm, subject)
                self._fixed()

        differ = len({rival.label.description for rival in item.rivals}) > 1
        options = [
            (f"{rival_words(r)}\n{r.label.description * differ}".strip(), partial(take, r))
            for r in item.rivals
        ]
        if options:
            self.app.offer(t("Which fix should stand?"), [*options, (t("Write another"), edit)])
        else:
            edit()

    def _edit(self, entry: Entry, start: Label, save: Callable[[Label], object]) -> None:
        from labeltui.tui.screens.labels.fix_editor import FixEditor

        flags = [flag.verdict for flag in flags_on(self.study, entry, self._raters)]
        self._coverage.misses_first(
            self.app, entry, lambda shown: self.app.ask(FixEditor(entry, shown, flags, start), save)
        )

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
        elif item.state is LabelState.FIXED:
            self.notify(t("This label has a fix. Press {press[labels.undo]} to undo it first."))
        else:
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
        self.tick()
        if any(rater.role == Role.BUILTIN for rater in self._raters):
            self.compute(lambda study: judging.update_builtin(study), lambda _: self.tick())

    def action_write_back(self) -> None:
        ask_where_to_apply(self.app, self._shown_arm)

    def _narrow(self, **changes: Any) -> None:
        self._filter = replace(self._filter, **changes)
        self._load()

    def action_search(self) -> None:
        dialog = Ask(t("Search labels, descriptions and ids"), value=self._filter.search)
        self.app.ask(dialog, lambda words: self._narrow(search=words))

    def action_criterion(self) -> None:
        counts = Counter(criterion.id for item in self._all for criterion in item.faults)
        criteria = self.study.rubric.label_criteria
        options = [(f"{c.fault_name} ({counts[c.id]})", c.id) for c in criteria]
        dialog = Choose(t("Criterion"), [(t("Any"), ""), *options], current=self._filter.criterion)
        self.app.ask(dialog, lambda chosen: self._narrow(criterion=chosen))

    def action_states(self) -> None:
        options = [(drawing.state_name(state), state) for state in LabelState]
        dialog = ChooseMany(t("State"), options, ticked=self._filter.states)
        self.app.ask(dialog, lambda states: self._narrow(states=states))

    def action_level(self) -> None:
        levels = [*self.study.lineup.tree.levels, None]
        now = self._filter.level
        self._narrow(level=levels[(levels.index(now) + 1) % len(levels)] if now in levels else None)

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
        def use(raters: list[Rater]) -> None:
            self._rater_ids = [rater.id for rater in raters]
            self._load()

        options = [(rater.name, rater) for rater in self.study.raters()]
        dialog = ChooseMany(t("Whose flags?"), options, ticked=self._raters)
        self.app.ask(dialog, lambda raters: self._reveal_all(raters, lambda: use(raters)))

    def action_detail(self, way: str) -> None:
        self._detail.action_page(-1 if way == "up" else 1)


def _any_rated(items: Iterable[RankedLabel]) -> bool:
    return any(item.state is not LabelState.UNRATED for item in items)
