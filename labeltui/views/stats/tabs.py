"""The tabs of the Stats screen. Importing this loads no numpy; showing a tab does."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from labeltui import views
from labeltui.study import comparing, diffing
from labeltui.study.core import Study
from labeltui.text.page import Block


class StatsTab(Enum):
    OVERVIEW = auto()
    ARMS = auto()
    CRITERIA = auto()
    SETS = auto()
    AGREEMENT = auto()
    RATERS = auto()
    CONTRACTS = auto()
    COVERAGE = auto()
    RUNS = auto()


class TabContent(NamedTuple):
    tab: StatsTab
    title: str
    blocks: Sequence[Block]
    scorer: str | None
    """The id of the scorer whose scores are on the page."""
    pairs: Sequence[tuple[str, tuple[str, str]]]
    """On the Agreement tab, the pairs of raters to choose from: their names, and their ids."""
    flagged: Sequence[str] = ()
    """The clusters on which the page shows what the built-in judge said."""


def _runs_tab(study: Study, view: comparing.StatsFilter) -> TabContent:
    if not (pair := diffing.usual_pair(study, view.runs)):
        return TabContent(StatsTab.RUNS, "", [], None, ())
    found, page = diffing.diff_of_arms(study, *pair), views.diff_page
    level = next((each for each in found.levels if each.new.level == view.level), found.levels[0])
    title = f"{pair[0].name} → {pair[1].name} · {page.level_title(level)}"
    blocks = list(page.level_page(found, level))
    return TabContent(StatsTab.RUNS, title, blocks, None, (), page.flags_shown(found))


def show_tab(
    study: Study,
    *,
    tab: StatsTab,
    view: comparing.StatsFilter,
    width: int,
    height: int,
    hurried: bool = False,
) -> TabContent:
    if tab is StatsTab.RUNS:
        return _runs_tab(study, view)
    from labeltui.views.stats import raters, sections

    about_raters = tab in (StatsTab.AGREEMENT, StatsTab.RATERS)
    stats = comparing.statistics_of(study, replace(view, rater=None) if about_raters else view)
    if tab is StatsTab.SETS and view.rater is None:
        scorers = (ranking.scorer.id for ranking in stats.rankings if ranking.has_label_sets)
        stats = comparing.statistics_of(study, replace(view, rater=next(scorers, None)))
    pages: dict[StatsTab, Callable[[comparing.Statistics], Iterable[Block]]] = {
        StatsTab.OVERVIEW: lambda found: sections.overview(found, width, height, hurried=hurried),
        StatsTab.ARMS: sections.arms_page,
        StatsTab.CRITERIA: sections.criteria_page,
        StatsTab.SETS: lambda found: sections.criteria_page(found, for_sets=True),
        StatsTab.AGREEMENT: sections.agreement_page,
        StatsTab.RATERS: sections.raters_page,
        StatsTab.COVERAGE: lambda found: views.coverage_page.coverage_blocks(found.coverage),
    }
    title, scorer = sections.scope(stats), None
    if not about_raters and tab is not StatsTab.COVERAGE and stats.ranking:
        title, scorer = f"{sections.scores_title(stats.ranking)} · {title}", stats.ranking.scorer.id
    pairs = stats.agreements if tab is StatsTab.AGREEMENT else ()
    choices = [(raters.pair_title(pair), pair.ids) for pair in pairs]
    return TabContent(tab, title, list(pages[tab](stats)), scorer, choices)
