"""The Stats screen: three tabs that each open with an answer, and the details behind them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from rich.style import Style
from rich.text import Text
from textual import events
from textual.widget import Widget

from labeltui.model.errors import UserError
from labeltui.model.lineup import MAX_ARMS
from labeltui.model.rater import BUILTIN
from labeltui.study import certifying, comparing, diffing
from labeltui.study.comparing import StatsFilter, scorers_of
from labeltui.study.core import Study
from labeltui.text.catalogue import later, t
from labeltui.text.page import Note, TableCell, Tone
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.screen import StudyScreen
from labeltui.tui.screens.stats.contracts_pane import ContractsPane
from labeltui.tui.screens.stats.drilldown import DrilldownDialog
from labeltui.tui.screens.stats.moves import MovesDialog
from labeltui.tui.widgets import Choose, ChooseMany, Lines, ask_level, titled
from labeltui.tui.widgets.bars import Tab, tab_line
from labeltui.tui.widgets.results import Results
from labeltui.views.diff_page import MatchLink
from labeltui.views.figures import Drilldown, LabelLink, scorer_title
from labeltui.views.stats.links import PairLink, ScreenLink, StatsTab
from labeltui.views.stats.tabs import TabContent, show_tab

_TABS = {
    StatsTab.OVERVIEW: later("Results"),
    StatsTab.JUDGES: later("Judges"),
    StatsTab.CONTRACTS: later("Contracts"),
}
_TAB_NAMES = dict(zip(("results", "judges", "contracts"), _TABS, strict=True))
_PAGES = {
    StatsTab.ARMS: later("Scores"),
    StatsTab.CRITERIA: later("Faults"),
    StatsTab.SETS: later("Label sets"),
    StatsTab.AB: later("A/B votes"),
    StatsTab.RATINGS: later("Ratings"),
    StatsTab.COVERAGE: later("Coverage"),
    StatsTab.RUNS: later("Two runs"),
    StatsTab.AGREEMENT: later("Agreement"),
    StatsTab.RATERS: later("More checks"),
}
# The ids of the keys 4 to 9 are released, so those lead straight to their pages.
_NUMBERED = (
    *_TABS,
    StatsTab.SETS,
    StatsTab.AGREEMENT,
    StatsTab.RATERS,
    StatsTab.CONTRACTS,
    StatsTab.COVERAGE,
    StatsTab.RUNS,
)
_OF_JUDGES = (StatsTab.AGREEMENT, StatsTab.RATERS)
_SCORED = (StatsTab.OVERVIEW, StatsTab.ARMS, StatsTab.CRITERIA, StatsTab.SETS)
# The bars, the tabs and the pane's title; and its padding and scroll bar.
_LINES_AROUND, _COLUMNS_AROUND = 4, 3
_PLACEHOLDER_DELAY = 0.15


class StatsScreen(StudyScreen):
    HELP = later(
        "Results says how good the labels are, Judges whether a judge can be trusted, and Contracts"
        " whether that is proven. Open a row for its details. A score is shown with the range in"
        " which its true value probably lies. Go by the faults that a judge caught: where faults"
        " are rare, one that never objects agrees with you most of the time."
    )
    BINDINGS = keys(
        "stats",
        footer("escape", "back", "Back"),
        *(footer(str(n), f"tab({n})", "Tabs") for n in (1, 2, 3)),
        *(key(str(n), f"tab({n})", "Straight to a page of details") for n in range(4, 10)),
        key("right_square_bracket", "next_tab", "Next tab"),
        key("left_square_bracket", "previous_tab", "Previous tab"),
        footer("f", "flags", "Labels to blame"),
        footer("o", "runs", "Choose runs"),
        footer("r", "rater", "Whose scores"),
        footer("p", "pair", "Who against whom"),
        footer("v", "level", "Level"),
        footer("a", "arms", "Choose arms"),
        key("d", "declare", "Choose the two arms that matter most"),
        key("i", "interval", "Ranges by the classic textbook formula"),
    )

    # Not set in `body`: the screen that is being left may ask for this one's keys before that.
    _tab = _page = StatsTab.OVERVIEW
    """`_page` is the tab itself, or a page of details that was opened from it."""
    _shown: TabContent | None = None

    def body(self) -> Iterable[Widget]:
        self._filter = StatsFilter(viewer=self.reviewer.id)
        self._left: dict[StatsTab, tuple[TabContent, TableCell | None]] = {}
        self._revealed: set[str] = set()
        self._tabs = Lines(self._draw_tabs, id="tabs")
        self._results = Results(classes="pane")
        self._contracts = titled(ContractsPane(classes="pane"), t("Contracts"))
        self._contracts.display = False
        return self._tabs, self._results, self._contracts

    def on_mount(self) -> None:
        self._show_pane()
        self._show_placeholder()
        if len(self.study.lineup.arms) > MAX_ARMS:
            text = t(
                "Only {n} arms are compared at once. Press {press[stats.arms]} to choose.",
                n=MAX_ARMS,
            )
            self.notify(text)

    def on_resize(self) -> None:
        if self._page in (StatsTab.OVERVIEW, StatsTab.JUDGES):
            self.study_changed()

    def open_tab(self, name: str) -> None:
        """Go to "results", "judges" or "contracts"."""
        if self.is_mounted:
            self._open(_TAB_NAMES[name])
        else:
            self._tab = self._page = _TAB_NAMES[name]

    def study_changed(self) -> None:
        if self._page is StatsTab.RUNS and not self._has_runs:
            self._open(StatsTab.OVERVIEW)
            return
        self.refresh_bindings()
        if self._filter.level not in (None, *self._levels):
            self._filter = replace(self._filter, level=None)
        if self._page is StatsTab.CONTRACTS:
            self._contracts.reload()
            return
        width, height = self.app.size - (_COLUMNS_AROUND, _LINES_AROUND)
        work = partial(show_tab, tab=self._page, view=self._filter, width=width, height=height)
        if self._page is StatsTab.OVERVIEW and not self._is_current:
            self.compute(partial(work, hurried=True), self._show, "first")
        shows_contracts = self._page in _TABS

        def up_to_date(study: Study) -> TabContent:
            if shows_contracts:
                certifying.run_due_tests(study)
            return work(study)

        self.compute(up_to_date, self._show)

    def _show(self, shown: TabContent, at: TableCell | None = None) -> None:
        if shown.tab is not self._page:
            return
        flagged = set(shown.flagged)
        blocks = shown.with_flags if flagged and flagged <= self._revealed else shown.blocks
        # The title of the page of scores begins with that word already.
        name = t(_PAGES[shown.tab]) if shown.tab in _PAGES.keys() - {StatsTab.ARMS} else ""
        titled(self._results, " · ".join(filter(None, [name, shown.title])))
        self._results.present(blocks, keep_place=self._is_current, at=at)
        self._shown = shown
        self.refresh_bindings()

    def action_flags(self) -> None:
        shown = self._shown
        assert shown

        def show() -> None:
            self._revealed.update(shown.flagged)
            self._show(shown)

        builtin = self.study.judges().get(BUILTIN)
        self.reveal(shown.flagged, [builtin] if builtin else [], show)

    @property
    def _has_runs(self) -> bool:
        return self.app.has_study and len(self.study.lineups()) > 1

    @property
    def _shows_runs(self) -> bool:
        is_answer = self._page is StatsTab.OVERVIEW and self.study.is_two_runs
        return is_answer or self._page is StatsTab.RUNS

    @property
    def _levels(self) -> list[int]:
        pair = diffing.usual_pair(self.study, self._filter.runs)
        tree = pair[1].tree if pair and self._shows_runs else self.study.lineup.tree.id
        return list(self.study.tree(tree).levels)

    @property
    def _is_current(self) -> bool:
        return self._shown is not None and self._shown.tab is self._page

    def _show_placeholder(self) -> None:
        if not self._is_current:
            self._shown = None
            titled(self._results, "").present([Note(t("Working out the figures…"), Tone.MUTED)])

    def _draw_tabs(self, width: int) -> list[Text]:
        tabs = [
            Tab(str(n), name, tab is self._tab, Style(meta={"tab": n}))
            for n, (tab, name) in enumerate(_TABS.items(), start=1)
        ]
        return [tab_line(tabs, width, self.palette)]

    def on_click(self, event: events.Click) -> None:
        if number := event.style.meta.get("tab"):
            self.action_tab(number)

    def check_action(self, action: str, parameters: tuple[Any, ...]) -> bool:
        if not (self.app.has_study and self.study.lineups()):
            return False
        page, has_arms = self._page, not self.study.is_single_report
        match action:
            case "tab":
                return _NUMBERED[parameters[0] - 1] is not StatsTab.RUNS or self._has_runs
            case "back":
                return page in _PAGES
            case "flags":
                flagged = self._shown.flagged if self._shown and self._is_current else ()
                return not self._revealed.issuperset(flagged)
            case "runs":
                return self._shows_runs
            case "rater":
                return page in _SCORED and bool(self._shown and self._shown.scorer)
            case "pair":
                return page is StatsTab.AGREEMENT
            case "level":
                return page not in (StatsTab.CONTRACTS, StatsTab.AB)
            case "arms":
                return has_arms and page in (*_SCORED, StatsTab.RATERS, StatsTab.COVERAGE)
            case "declare":
                return has_arms and page is StatsTab.ARMS
            case "interval":
                return page is StatsTab.ARMS
        return True

    def _open(self, page: StatsTab) -> None:
        if self._shown and self._is_current and self._page in _TABS:
            self._left[self._page] = self._shown, self._results.cell
        self._page, self._tab = page, page if page in _TABS else self._tab
        self._show_pane()
        # A tab comes back at once as it was left, and is then brought up to date.
        if page in self._left:
            self._show(*self._left[page])
        self.study_changed()
        # Most pages are ready within a frame or two, and a placeholder would only flicker.
        self.set_timer(_PLACEHOLDER_DELAY, self._show_placeholder)

    def _show_pane(self) -> None:
        pane = self._contracts if self._page is StatsTab.CONTRACTS else self._results
        for each in (self._results, self._contracts):
            each.display = each is pane
        self.set_focus(pane)
        self._tabs.redraw()

    def action_back(self) -> None:
        self._open(self._tab)

    def action_tab(self, number: int) -> None:
        page = _NUMBERED[number - 1]
        self._tab = StatsTab.JUDGES if page in _OF_JUDGES else StatsTab.OVERVIEW
        self._open(page)

    def action_next_tab(self) -> None:
        self.action_tab((list(_TABS).index(self._tab) + 1) % len(_TABS) + 1)

    def action_previous_tab(self) -> None:
        self.action_tab((list(_TABS).index(self._tab) - 1) % len(_TABS) + 1)

    def _change_filter(self, **changes: Any) -> None:
        self._filter = replace(self._filter, **changes)
        self.study_changed()

    def action_rater(self) -> None:
        options = [(scorer_title(s), s.id) for s in scorers_of(self.study.raters_with_verdicts())]
        dialog = Choose(t("Scores by"), options, current=self._shown and self._shown.scorer)
        self.app.ask(dialog, lambda rater: self._change_filter(rater=rater))

    def action_pair(self) -> None:
        if self._shown and self._shown.pairs:
            current = self._filter.pair or self._shown.pairs[0][1]
            dialog = Choose(t("Who against whom"), self._shown.pairs, current=current)
            self.app.ask(dialog, lambda pair: self._change_filter(pair=pair))

    def action_level(self) -> None:
        now = self._filter.level
        ask_level(self.app, self._levels, now, lambda level: self._change_filter(level=level))

    def action_runs(self) -> None:
        arms = [(arm.name, arm.id) for arm in diffing.arms_to_compare(self.study)]

        def ask_new(old: str) -> None:
            dialog = Choose(t("The new run"), [each for each in arms if each[1] != old])
            self.app.ask(dialog, lambda new: self._change_filter(runs=(old, new)))

        self.app.ask(Choose(t("The old run"), arms), ask_new)

    def _arm_options(self) -> list[tuple[str, str]]:
        return [(arm.name, arm.id) for arm in self.study.lineup.arms]

    def action_arms(self) -> None:
        def choose(arms: list[str]) -> None:
            comparing.require_comparable(arms)
            self._change_filter(arms=tuple(arms))

        ticked = [arm.id for arm in self._filter.chosen_arms(self.study.lineup.arms)]
        text = t("At most {n} arms can be compared at once.", n=MAX_ARMS)
        self.app.ask(ChooseMany(t("Choose arms"), self._arm_options(), text, ticked=ticked), choose)

    def action_declare(self) -> None:
        text = t(
            "Tick the two arms that this study is meant to compare, before you look at the scores."
            " Their test is then not corrected for the other pairs. Tick none to take it back."
        )
        declared = comparing.declared_pair(self.study)
        ticked = declared.arms if declared else ()
        dialog = ChooseMany(
            t("Choose the two arms that matter most"), self._arm_options(), text, ticked=ticked
        )
        self.app.ask(dialog, partial(comparing.declare_pair, self.study))

    def action_interval(self) -> None:
        self._change_filter(classic=not self._filter.classic)

    def on_results_opened(self, event: Results.Opened) -> None:
        match link := event.link if self._is_current else None:
            case StatsTab():
                self._open(link)
            case PairLink():
                self._filter = replace(self._filter, pair=link.pair)
                self._open(StatsTab.AGREEMENT)
            case ScreenLink():
                self.app.run_command(partial(self.app.action_go, link.screen))
            case Drilldown():
                dialog = DrilldownDialog(self, link)
                self.app.ask(dialog, lambda e: self.app.open_label(e.subject.key, e.arm))
            case LabelLink():
                self.app.run_command(partial(self._open_label, link))
            case MatchLink():
                self.app.push_screen(MovesDialog(link))

    def _open_label(self, link: LabelLink) -> None:
        if link.arm.tree != self.study.lineup.tree.id:
            raise UserError(
                t("{arm} labels another tree.", arm=link.arm.name),
                t("Switch to its tree in the menu ({press[app.menu]})."),
            )
        self.app.open_label(*link)
