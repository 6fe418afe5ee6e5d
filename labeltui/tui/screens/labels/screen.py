"""The Labels screen: everything to deal with in one report, the most urgent first."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from rich.cells import cell_len
from rich.text import Text
from textual import on
from textual.containers import Container, Vertical
from textual.widget import Widget

from labeltui.model.rater import Role
from labeltui.model.tree import Arm
from labeltui.study import coverage, fixing
from labeltui.study.fixing import LabelFilter, ListedArgument, ListedOverview, RankedLabel, WorkItem
from labeltui.text.catalogue import later, t
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screens.labels import details, drawing, heading, narrowing, reasons
from labeltui.tui.screens.labels.arms import arm_words, ask_which_arm
from labeltui.tui.screens.labels.coverage import ArmCoverage
from labeltui.tui.screens.labels.listing import MOST_FOUND, Extras
from labeltui.tui.screens.labels.row_keys import RowKeys
from labeltui.tui.widgets import Choose, Lines, Rows, titled
from labeltui.tui.widgets.evidence import Evidence
from labeltui.tui.widgets.rows import FittedPage

_WIDE_FROM, _TALL_FROM, _MOST_LINES = 130, 30, 4
_TITLE_FRAME, _NARROWEST_LIST = 6, 80


class LabelsScreen(RowKeys):
    HELP = later(
        "Check a report, fix it and publish it. The list has its labels, the arguments that name"
        " somebody or are junk, and its overview, the most urgent first. “To fix” would mislead"
        " readers or cannot be published, and “doubtful” may be fine. A flag can be wrong: the"
        " built-in judge only counts words. Coverage is the share of a cluster's arguments that an"
        " LLM, not knowing their cluster, puts under its label. {press[labels.evidence]} shows the"
        " ones that it did not, or else those behind a flag; there you can move, withhold or redact"
        " them. The report's files stay as they are until you write back"
        " ({press[labels.write_back]})."
    )
    BINDINGS = keys(
        "labels",
        footer("enter", "evidence", "Arguments", first=True),
        footer("f", "fix", "Fix"),
        footer("f", "redact", "Redact"),
        footer("d", "withhold", "Withhold"),
        footer("o", "fine", "Keep"),
        footer("ctrl+t", "check_overview", "Check with an LLM"),
        footer("u", "undo", "Undo"),
        footer("w", "write_back", "Publish"),
        footer("m", "measure", "Measure coverage"),
        footer("slash", "search", "Search"),
        footer("E", "sheet", "Sign-off sheet"),
        footer("i", "improve", "Improve"),
        footer("a", "arm", "Arm"),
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
        key("V", "show_flags", "Show more flags"),
        key("r", "raters", "Whose flags"),
        key("b", "filer", "Whose coverage"),
        key("escape", "everything", "Clear the filters, and sort again"),
        key("comma", "detail('up')", "Scroll the flags"),
        key("full_stop", "detail('down')", "Scroll the flags"),
    )

    _has_filings = _has_answers = False
    _lines = 1
    _sent_to = ""

    def body(self) -> Iterable[Widget]:
        self.shown_arm = fixing.arm_to_fix(self.study)
        self._arm_id, self._filer = self.shown_arm.id, ""
        self._heading: heading.Heading | None = None
        self._filters = Lines(self._draw_filters, id="filters")
        self._detail = FittedPage(id="detail", classes="pane", focusable=False)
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
    def _list_width(self) -> int:
        width = self.app.size.width
        return (
            max(width // 2, _NARROWEST_LIST) if width >= _WIDE_FROM else width
        )  # As in screen.tcss.

    @property
    def _arm(self) -> Arm:
        own = (arm for arm in fixing.listed_arms(self.study) if arm.id == self._arm_id)
        return next(own, None) or fixing.arm_to_fix(self.study)

    def study_changed(self) -> None:
        self.load(keep_order=True)

    def _read_the_rest(self) -> None:
        """After the list has been painted: in a large study this takes a while the first time."""
        arm, judge, listing = self.shown_arm, self._filer, self.listing

        def show_coverage(found: ArmCoverage) -> None:
            if found.arm_id == self.shown_arm.id:
                listing.coverage = found
                self._rank(keep_order=True)

        def show_extras(found: Extras) -> None:
            if found.arm_id == self.shown_arm.id and found != listing.extras:
                is_rejudged = found.rejudged != listing.extras.rejudged
                listing.take(found)
                self._rank(keep_order=True) if is_rejudged else self._draw_rows(keep_place=True)

        if self._has_filings or self._has_answers:
            self.compute(lambda study: ArmCoverage.of(study, arm, judge), show_coverage, "coverage")
        self.compute(lambda study: Extras.of(study, arm), show_extras, "extras")

    def load(self, *, keep_order: bool = False) -> None:
        before = self._whose
        self.read_sources()
        if self._whose - before and self.item and self.item.key != self._sent_to:
            # New flags are of no use where the old order leaves them.
            keep_order = self.at_work = False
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

    @property
    def _whose(self) -> set[str]:
        return {rater.id for rater in self.sources.shown}

    def sort_again(self) -> None:
        """The cursor stays with its row if the user was sent there, or the flags are the same."""
        at, before = self.item if self.at_work else None, self._whose
        self.load()
        if at and (at.key == self._sent_to or self._whose == before):
            self.move_to(at.key)

    def _rank(self, *, keep_order: bool) -> None:
        keep_order &= self.at_work or self.rows.index > 0
        at = self.item if keep_order else None
        kept = self.listing.read(self.study, self.shown_arm, self.sources, keep_order=keep_order)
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
        order = t("most missed first") * listing.by_loss
        room = self._list_width - _TITLE_FRAME - cell_len(order and f" · {order}")
        tally = t("Labels") if listing.is_blind else drawing.tally(listing.work, room)
        titled(self.rows, " · ".join(filter(None, [tally, order])))
        study, arm = self.study, self.shown_arm
        self._heading = heading.Heading(
            arm,
            arm_words(study, arm, named=self.names_arms),
            self.reviewer,
            self.sources,
            listing.work,
            len(fixing.corrections_of(study, arm)),
            fixing.count_unwritten(study, arm),
            self.can_check,
        )
        self._filters.redraw()
        self._show_item()

    @on(Rows.Highlighted)
    def _show_item(self) -> None:
        item, study, opener = self.item, self.study, self.opener
        self.refresh_keys()
        self._keys.redraw()
        self._detail.visible = item is not None
        self._evidence.visible = item is not None and not isinstance(item, ListedOverview)
        several = sum(not rater.is_human for rater in self.sources.shown) > 1
        arm, corrected = fixing.with_fixes(study, self.shown_arm), study.corrected(self.shown_arm)
        found, is_blind = self.listing.coverage, self.listing.is_blind
        raters = (rater for group in self.sources for rater in group)
        judged = any(not rater.is_human and rater.role != Role.BUILTIN for rater in raters)
        about = details.Details(arm, corrected, found, self.palette, several, is_blind, judged)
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
        if self._heading is None:
            return []
        filters = [
            *narrowing.filter_words(listing.filter, self.study.rubric),
            *[t("the first {k:,} of {n:,} arguments", k=MOST_FOUND, n=listing.found)]
            * (listing.found > MOST_FOUND),
        ]
        on_sets = {n: flags for n, flags in listing.set_flags.items() if level in (None, n)}
        lines = self._heading.lines(filters, width, palette)
        lines += heading.label_set_lines(
            on_sets, width, palette, is_done=not any(listing.work.left)
        )
        if listing.coverage.arm_id:
            lines += listing.coverage.top_lines(level, width, palette)
        elif self._has_filings or self._has_answers:
            lines.append(Text(" " + t("Working out the figures…"), palette.muted))
        return lines

    def go_to(self, subject: str, arm_id: str | None) -> None:
        def go() -> None:
            arm = next((arm for arm in self.study.lineup.arms if arm.id == arm_id), self._arm)
            self._arm_id, self.listing.filter = fixing.base_of(self.study, arm).id, LabelFilter()
            self.load()
            self._sent_to = subject
            self.move_to(subject)

        self.with_arm_names(go) if arm_id else go()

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
        self.load()

    def check_action(self, action: str, _: object) -> bool:
        if action == "arm":
            return len(fixing.listed_arms(self.study)) > 1 if self.study.lineups() else False
        return self._has_filings if action in ("filer", "by_loss") else self.fits_the_row(action)

    def action_write_back(self) -> None:
        from labeltui.tui.screens.labels.write_back import ask_where_to_apply

        title = t("Writing back shows who wrote these labels. Go on?")
        ask_where_to_apply(self.app, self.shown_arm, partial(self.with_arm_names, title=title))

    def publish(self) -> None:
        """Write the corrections back or export them. Without any, make the sign-off sheet."""
        has_any = fixing.has_corrections(self.study, self.shown_arm)
        self.app.run_command(self.action_write_back if has_any else self.action_sheet)

    def action_sheet(self) -> None:
        from labeltui.tui.menu.exporting import ask_where_to_export

        ask_where_to_export(self.app, "report", self.shown_arm.name)

    def _narrow(self, **changes: Any) -> None:
        self.listing.filter = replace(self.listing.filter, **changes)
        self.load()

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
        self.load()

    def action_everything(self) -> None:
        self.listing.filter = LabelFilter()
        self.load()

    def action_arm(self) -> None:
        def use(arm: Arm) -> None:
            self._arm_id = arm.id
            fixing.choose_arm(self.study, arm)
            self.load()

        name_them = partial(self.with_arm_names, self.action_arm)
        ask_which_arm(self.app, self.shown_arm, use, None if self.names_arms else name_them)

    def action_detail(self, way: str) -> None:
        self._detail.action_page(-1 if way == "up" else 1)
