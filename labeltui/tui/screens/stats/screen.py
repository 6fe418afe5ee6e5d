"""The Stats screen: which arm is better, how far raters agree, and where contracts stand."""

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
from labeltui.text.page import Note, Tone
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
from labeltui.views.stats.tabs import StatsTab, TabContent, show_tab

_TABS = {
    StatsTab.OVERVIEW: later("Overview"),
    StatsTab.ARMS: later("Arms"),
    StatsTab.CRITERIA: later("Criteria"),
    StatsTab.SETS: later("Sets"),
    StatsTab.AGREEMENT: later("Agreement"),
    StatsTab.RATERS: later("Raters"),
    StatsTab.CONTRACTS: later("Contracts"),
    StatsTab.COVERAGE: later("Coverage"),
    StatsTab.RUNS: later("Runs"),
}
_SCORED_TABS = (StatsTab.OVERVIEW, StatsTab.ARMS, StatsTab.CRITERIA, StatsTab.SETS)
# The bars, the tabs and the pane's title; and its padding and scroll bar.
_LINES_AROUND, _COLUMNS_AROUND = 4, 3
_PLACEHOLDER_DELAY = 0.15


class StatsScreen(StudyScreen):
    HELP = later(
        "Each arm's mean score is drawn with the range in which its true value probably lies."
        " Only a paired test names a winner, never the order of the means. Judge a judge by the"
        " faults it caught: where faults are rare, one that never objects agrees with you most of"
        " the time. Everything updates as verdicts arrive."
    )
    BINDINGS = keys(
        "stats",
        *(footer(str(n), f"tab({n})", "Tabs") for n in range(1, len(_TABS) + 1)),
        key("right_square_bracket", "next_tab", "Next tab"),
        key("left_square_bracket", "previous_tab", "Previous tab"),
        footer("r", "rater", "Rater"),
        footer("p", "pair", "Pair of raters"),
        footer("o", "runs", "Choose runs"),
        footer("v", "level", "Level"),
        footer("a", "arms", "Choose arms"),
        footer("d", "declare", "Declare a pair"),
        footer("i", "interval", "Switch interval"),
    )

    # Not set in `body`: the screen that is being left may ask for this one's keys before that.
    _tab = StatsTab.OVERVIEW

    def body(self) -> Iterable[Widget]:
        self._filter = StatsFilter()
        self._shown: TabContent | None = None
        self._tabs = Lines(self._draw_tabs, id="tabs")
        self._results = Results(classes="pane")
        self._contracts = titled(ContractsPane(classes="pane"), t("Contracts"))
        self._contracts.display = False
        return self._tabs, self._results, self._contracts

    @property
    def _offered(self) -> list[StatsTab]:
        has_runs = self.app.has_study and len(self.study.lineups()) > 1
        return [tab for tab in _TABS if has_runs or tab is not StatsTab.RUNS]

    def on_mount(self) -> None:
        if self.study.is_two_runs:
            self._tab = StatsTab.RUNS
        self._show_placeholder()
        if len(self.study.lineup.arms) > MAX_ARMS:
            text = t(
                "Only {n} arms are compared at once. Press {press[stats.arms]} to choose.",
                n=MAX_ARMS,
            )
            self.notify(text)

    def on_resize(self) -> None:
        if self._tab is StatsTab.OVERVIEW:
            self.study_changed()

    def study_changed(self) -> None:
        if self._tab not in self._offered:
            self.action_tab(1)
            return
        self._tabs.redraw()
        if self._filter.level not in (None, *self._levels):
            self._filter = replace(self._filter, level=None)
        if self._tab is StatsTab.CONTRACTS:
            self._contracts.reload()
            return
        width, height = self.app.size - (_COLUMNS_AROUND, _LINES_AROUND)
        work = partial(show_tab, tab=self._tab, view=self._filter, width=width, height=height)
        is_overview = self._tab is StatsTab.OVERVIEW
        if self._shown is None and is_overview:
            self.compute(partial(work, hurried=True), self._show, "first")

        def up_to_date(study: Study) -> TabContent:
            if is_overview:
                certifying.run_due_tests(study)
            return work(study)

        self.compute(up_to_date, self._show)

    def _show(self, shown: TabContent) -> None:
        def present() -> None:
            titled(self._results, shown.title).present(shown.blocks, keep_place=self._is_current)
            self._shown = shown

        if shown.tab is self._tab:
            builtin = self.study.judges().get(BUILTIN) if shown.flagged else None
            self.reveal(shown.flagged, [builtin], present) if builtin else present()

    @property
    def _levels(self) -> list[int]:
        pair = diffing.usual_pair(self.study, self._filter.runs)
        tree = pair[1].tree if pair and self._tab is StatsTab.RUNS else self.study.lineup.tree.id
        return list(self.study.tree(tree).levels)

    @property
    def _is_current(self) -> bool:
        return self._shown is not None and self._shown.tab is self._tab

    def _show_placeholder(self) -> None:
        if not self._is_current:
            self._shown = None
            self._results.present([Note(t("Working out the figures…"), Tone.MUTED)])

    def _draw_tabs(self, width: int) -> list[Text]:
        tabs = [
            Tab(str(n), _TABS[tab], tab is self._tab, Style(meta={"tab": n}))
            for n, tab in enumerate(self._offered, start=1)
        ]
        return [tab_line(tabs, width, self.palette)]

    def on_click(self, event: events.Click) -> None:
        if number := event.style.meta.get("tab"):
            self.action_tab(number)

    def check_action(self, action: str, parameters: tuple[Any, ...]) -> bool:
        if action == "tab":
            return bool(parameters[0] <= len(self._offered))
        tabs = {
            "runs": (StatsTab.RUNS,),
            "rater": _SCORED_TABS,
            "pair": (StatsTab.AGREEMENT,),
            "level": [tab for tab in _TABS if tab is not StatsTab.CONTRACTS],
            "arms": (*_SCORED_TABS, StatsTab.RATERS, StatsTab.COVERAGE),
            "declare": (StatsTab.OVERVIEW, StatsTab.ARMS),
            "interval": (StatsTab.OVERVIEW, StatsTab.ARMS),
        }
        return self._tab in tabs.get(action, _TABS)

    def action_tab(self, number: int) -> None:
        self._tab = self._offered[(number - 1) % len(self._offered)]
        pane = self._contracts if self._tab is StatsTab.CONTRACTS else self._results
        for each in (self._results, self._contracts):
            each.display = each is pane
        self.set_focus(pane)
        self._tabs.redraw()
        self.refresh_bindings()
        self.study_changed()
        # Most tabs are ready within a frame or two, and a placeholder would only flicker.
        self.set_timer(_PLACEHOLDER_DELAY, self._show_placeholder)

    def action_next_tab(self) -> None:
        self.action_tab(list(_TABS).index(self._tab) + 2)

    def action_previous_tab(self) -> None:
        self.action_tab(list(_TABS).index(self._tab))

    def _change_filter(self, **changes: Any) -> None:
        self._filter = replace(self._filter, **changes)
        self.study_changed()

    def action_rater(self) -> None:
        options = [(scorer_title(s), s.id) for s in scorers_of(self.study.raters_with_verdicts())]
        if not options:
            self.notify(t("No verdicts yet. Review some clusters, or run a judge."))
            return
        dialog = Choose(t("Scores by"), options, current=self._shown and self._shown.scorer)
        self.app.ask(dialog, lambda rater: self._change_filter(rater=rater))

    def action_pair(self) -> None:
        if self._shown and self._shown.pairs:
            current = self._filter.pair or self._shown.pairs[0][1]
            dialog = Choose(t("Rater / reference"), self._shown.pairs, current=current)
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
        dialog = ChooseMany(t("Declare a pair"), self._arm_options(), text, ticked=ticked)
        self.app.ask(dialog, partial(comparing.declare_pair, self.study))

    def action_interval(self) -> None:
        self._change_filter(classic=not self._filter.classic)

    def on_results_opened(self, event: Results.Opened) -> None:
        if self._is_current and isinstance(event.link, Drilldown):
            dialog = DrilldownDialog(self, event.link)
            self.app.ask(dialog, lambda entry: self.app.open_label(entry.subject.key, entry.arm))
        elif self._is_current and isinstance(event.link, LabelLink):
            self.app.run_command(partial(self._open_label, event.link))
        elif self._is_current and isinstance(event.link, MatchLink):
            self.app.push_screen(MovesDialog(event.link))

    def _open_label(self, link: LabelLink) -> None:
        if link.arm.tree != self.study.lineup.tree.id:
            raise UserError(
                t("{arm} labels another tree.", arm=link.arm.name),
                t("Switch to its tree in the menu ({press[app.menu]})."),
            )
        self.app.open_label(*link)
