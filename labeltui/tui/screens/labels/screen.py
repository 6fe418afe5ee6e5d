"""The Labels screen: everything to deal with in one report, the most urgent first."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from rich.text import Text
from textual import on
from textual.containers import Container, Vertical
from textual.widget import Widget

from labeltui.model.rater import Rater
from labeltui.model.tree import Arm, Origin
from labeltui.study import coverage, fixing
from labeltui.study.fixing import LabelFilter, ListedArgument, ListedOverview, RankedLabel, WorkItem
from labeltui.text.catalogue import later, t
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screens.labels import details, drawing, narrowing, reasons
from labeltui.tui.screens.labels.coverage import ArmCoverage
from labeltui.tui.screens.labels.listing import MOST_FOUND, Extras
from labeltui.tui.screens.labels.row_keys import RowKeys
from labeltui.tui.widgets import Choose, ChooseMany, Lines, Page, Rows, titled
from labeltui.tui.widgets.evidence import Evidence

_WIDE_FROM, _TALL_FROM, _MOST_LINES = 130, 30, 4


class LabelsScreen(RowKeys):
    HELP = later(
        "Everything to deal with in one report, the most urgent first: its labels, the arguments"
        " that name somebody or are junk, and its overview. “Change” would mislead readers or"
        " cannot be published, “look” may do, and “not checked” has not been compared with its"
        " arguments. People's answers count first, then LLM judges and coverage, then the built-in"
        " judge, which only counts words. Coverage is the share of a cluster's arguments that an"
        " LLM, not knowing their cluster, files under its label. {press[labels.evidence]} shows the"
        " ones that it did not, or else those behind a flag; there you can move, withhold or redact"
        " them. The report's files stay as they are until you write back."
    )
    BINDINGS = keys(
        "labels",
        footer("enter", "evidence", "Evidence", first=True),
        footer("f", "fix", "Fix"),
        footer("f", "redact", "Redact"),
        footer("d", "withhold", "Withhold"),
        footer("o", "fine", "It is fine"),
        footer("ctrl+t", "check_overview", "Check with an LLM"),
        footer("u", "undo", "Undo"),
        footer("w", "write_back", "Write back"),
        footer("m", "measure", "Coverage"),
        footer("slash", "search", "Search"),
        footer("E", "sheet", "Sign-off sheet"),
        footer("i", "improve", "Improve"),
        footer("a", "arm", "Arm"),
        footer("r", "raters", "Raters"),
        footer("c", "criterion", "Criterion"),
        footer("s", "states", "State"),
        footer("l", "level", "Level"),
        footer("t", "tree", "Tree or list"),
        footer("v", "by_loss", "Most missed first"),
        key("greater_than_sign", "move", "Move"),
        key("A", "all_arguments", "All arguments"),
        key("e", "flag_evidence", "Arguments behind a flag"),
        key("n", "note", "Keep it, or say why"),
        key("g", "merge", "Merge with a sibling"),
        key("x", "mixed", "Mark as mixed"),
        key("p", "label_sets", "Findings on whole levels"),
        key("b", "filer", "Whose coverage"),
        key("escape", "everything", "Clear the filters, and sort again"),
        key("comma", "detail('up')", "Scroll the flags"),
        key("full_stop", "detail('down')", "Scroll the flags"),
    )

    _has_filings = _has_answers = False
    _lines = 1

    def body(self) -> Iterable[Widget]:
        self._arm_id: str | None = self.study.store.meta.get("labels arm")
        self._rater_ids: list[str] | None = None
        self._filer = ""
        self.shown_arm = self._arm
        self._hidden: list[Rater] = []
        """Those with verdicts whose showing would end the reviewer's blindness."""
        self._offered: set[str] = set()
        self._filters = Lines(self._draw_filters, id="filters")
        self._detail = Page(id="detail", classes="pane", focusable=False)
        self._evidence = Evidence(focusable=False)
        yield self._filters
        self._keys = Lines(lambda width: details.more_keys(self.item, width, self.palette))
        about = Vertical(self._detail, self._keys, self._evidence, id="about")
        yield Container(self.rows, about, id="main")

    def on_resize(self) -> None:
        self.set_class(self.app.size.width >= _WIDE_FROM, "wide")
        if self.listing.labels and self._lines != self._room_for_a_label:
            self._draw_rows(keep_place=True)

    @property
    def _room_for_a_label(self) -> int:
        return _MOST_LINES if self.app.size.height >= _TALL_FROM else 1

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

    def study_changed(self) -> None:
        self._load(keep_order=True)

    def _read_the_rest(self) -> None:
        """After the list has been painted: in a large study this takes a while the first time."""
        arm, judge, listing = self.shown_arm, self._filer, self.listing

        def show_coverage(found: ArmCoverage) -> None:
            if found.arm_id == self.shown_arm.id:
                listing.coverage = found
                self._rank(keep_order=True)

        def show_extras(found: Extras) -> None:
            if found.arm_id == self.shown_arm.id and found != listing.extras:
                listing.take(found)
                self._draw_rows(keep_place=True)

        if self._has_filings or self._has_answers:
            self.compute(lambda study: ArmCoverage.of(study, arm, judge), show_coverage, "coverage")
        self.compute(lambda study: Extras.of(study, arm), show_extras, "extras")

    def _reveal_all(self, raters: list[Rater], show: Callable[[], None]) -> None:
        # The order alone reveals something about every cluster, so all of them count as seen.
        self.reveal([cluster.key for cluster in self.study.lineup.tree.clusters], raters, show)

    def _load(self, *, keep_order: bool = False) -> None:
        self._reveal_all(self._raters, lambda: self._show(keep_order))

    def _show(self, keep_order: bool) -> None:
        arm, at, listing = self._arm, self.item, self.listing
        same_arm, self.shown_arm = self.shown_arm.id == arm.id, arm
        self._has_filings = bool(coverage.filers(self.study))
        self._has_answers = bool(self.study.store.spot_checks.latest_time())
        if not (same_arm and (self._has_filings or self._has_answers)):
            listing.coverage = ArmCoverage()
        if not same_arm:
            listing.by_loss, listing.extras, self.steps = False, Extras(), []
        self._rank(keep_order=keep_order and same_arm)
        if at and keep_order and not same_arm:
            self.move_to(at.key)
        self.call_after_refresh(self._read_the_rest)
        self.call_after_refresh(self._offer_hidden)

    def _rank(self, *, keep_order: bool) -> None:
        self.shown_raters = raters = self._raters
        self._hidden = fixing.hidden_raters(self.study, raters)
        keep_order &= self.at_work or self.rows.index > 0
        at = self.item if keep_order else None
        kept = self.listing.read(self.study, self.shown_arm, raters, keep_order=keep_order)
        self.at_work &= kept
        self._draw_rows(keep_place=kept, at=at)

    def _draw_rows(self, *, keep_place: bool, at: WorkItem | None = None) -> None:
        listing, self._lines = self.listing, self._room_for_a_label
        table = drawing.LabelTable(
            listing, self.shown_arm, self.app, bars=self._has_filings, lines=self._lines
        )
        empty = t("No label passes the filters. {press[labels.everything]} clears them.")
        count = len(listing.rows)
        self.rows.show(count, table.row, header=table.header, empty=empty, keep_place=keep_place)
        if at and self.item and self.item.key != at.key:
            self.move_to(at.key)
        titled(self.rows, drawing.tally(listing.work))
        self._filters.redraw()
        self._show_item()

    def _offer_hidden(self) -> None:
        new = [rater for rater in self._hidden if rater.id not in self._offered]
        if new and self.is_active and self._rater_ids is None:
            self._offered.update(rater.id for rater in new)
            use = partial(self._use_raters, [*self._raters, *new], chosen=False)
            reasons.offer_flags(self.app, new, use)

    @on(Rows.Highlighted)
    def _show_item(self) -> None:
        item, study, opener = self.item, self.study, self.opener
        self.refresh_keys()
        self._keys.redraw()
        self._detail.visible = item is not None
        self._evidence.visible = item is not None and not isinstance(item, ListedOverview)
        several = sum(not rater.is_human for rater in self.shown_raters) > 1
        arm, corrected = fixing.with_fixes(study, self.shown_arm), study.corrected(self.shown_arm)
        about = details.Details(arm, corrected, self.listing.coverage, self.palette, several)
        if isinstance(item, RankedLabel):
            titled(self._detail, details.label_title(item, opener.people(item)))
            flags = self.listing.flags_on(item)
            self._detail.write(partial(about.of_label, item, flags, opener.note(item)))
        elif isinstance(item, ListedArgument):
            titled(self._detail, about.argument_title(item))
            self._detail.write(partial(about.of_argument, item))
        elif item:
            titled(self._detail, t("Overview"))
            self._detail.write(partial(about.of_overview, item))
        if item and not isinstance(item, ListedOverview):
            self._evidence.show(opener.beside(item))

    def _draw_filters(self, width: int) -> list[Text]:
        listing, palette, level = self.listing, self.palette, self.listing.filter.level
        facts = [
            *narrowing.filter_words(listing.filter, self.study.rubric),
            *[t("the first {k:,} of {n:,} arguments", k=MOST_FOUND, n=listing.found)]
            * (listing.found > MOST_FOUND),
            *[t("most missed first")] * listing.by_loss,
            *drawing.rater_words(self.shown_raters, self._hidden),
        ]
        on_sets = {n: flags for n, flags in listing.set_flags.items() if level in (None, n)}
        lines = [
            drawing.arm_line(self.shown_arm, facts, width, palette),
            *drawing.label_set_lines(on_sets, width, palette),
        ]
        if listing.coverage.arm_id:
            lines += listing.coverage.top_lines(level, width, palette)
        elif self._has_filings or self._has_answers:
            lines.append(Text(" " + t("Working out the figures…"), palette.muted))
        return lines + drawing.finish_lines(listing.work, width, palette)

    def go_to(self, subject: str, arm_id: str | None) -> None:
        arm = next((arm for arm in self.study.lineup.arms if arm.id == arm_id), self._arm)
        self._arm_id, self.listing.filter = fixing.base_of(self.study, arm).id, LabelFilter()
        self._load()
        self.move_to(subject)

    def action_label_sets(self) -> None:
        reasons.open_label_sets(self.app, self.listing.set_flags)

    def action_measure(self) -> None:
        from labeltui.tui.screens.labels.measuring import measure_arm

        measure_arm(
            self.app, self.shown_arm, self.listing.filter.level, partial(self._use_filer, "")
        )

    def action_improve(self) -> None:
        from labeltui.tui.screens.labels.proposals import offer_proposals

        level = self.listing.filter.level
        offer_proposals(self, self.shown_arm, level, self.opener.editor, self.changed)

    def _use_filer(self, name: str) -> None:
        self._filer, self._has_filings = name, bool(coverage.filers(self.study))
        self._read_the_rest()

    def action_filer(self) -> None:
        options = [(name, name) for name in coverage.filers(self.study)]
        self.app.ask(Choose(t("Whose coverage"), options, current=self._filer), self._use_filer)

    def action_by_loss(self) -> None:
        self.listing.by_loss = not self.listing.by_loss
        self._load()

    def check_action(self, action: str, _: object) -> bool:
        return self._has_filings if action in ("filer", "by_loss") else self.fits_the_row(action)

    def action_write_back(self) -> None:
        from labeltui.tui.screens.labels.write_back import ask_where_to_apply

        ask_where_to_apply(self.app, self.shown_arm)

    def action_sheet(self) -> None:
        from labeltui.tui.menu.exporting import ask_where_to_export

        ask_where_to_export(self.app, "report", self.shown_arm.name)

    def _narrow(self, **changes: Any) -> None:
        self.listing.filter = replace(self.listing.filter, **changes)
        self._load()

    def action_search(self) -> None:
        narrowing.ask_search(self.app, self.listing.filter, self._narrow)

    def action_criterion(self) -> None:
        narrowing.ask_criterion(self.app, self.listing.filter, self._narrow, self.listing.labels)

    def action_states(self) -> None:
        narrowing.ask_states(self.app, self.listing.filter, self._narrow)

    def action_level(self) -> None:
        self._narrow(level=narrowing.next_level(self.app, self.listing.filter.level))

    def action_tree(self) -> None:
        self.listing.as_tree = not self.listing.as_tree
        self._load()

    def action_everything(self) -> None:
        self.listing.filter = LabelFilter()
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
