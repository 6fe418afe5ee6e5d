"""The tabs of the Stats screen. Importing this loads no numpy; showing a tab does."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from labeltui import views
from labeltui.study import comparing, diffing
from labeltui.study.core import Study
from labeltui.text.catalogue import t
from labeltui.text.page import Block
from labeltui.views.stats.links import StatsTab


class TabContent(NamedTuple):
    tab: StatsTab
    title: str
    blocks: Sequence[Block]
    scorer: str | None = None
    """The id of the scorer whose scores are on the page."""
    pairs: Sequence[tuple[str, tuple[str, str]]] = ()
    """On the page of agreement, the pairs of raters to choose from: their names, and their ids."""
    flagged: Sequence[str] = ()
    """The clusters on which `with_flags` shows what the built-in judge said."""
    with_flags: Sequence[Block] = ()


def _runs_page(study: Study, view: comparing.StatsFilter) -> TabContent:
    if not (pair := diffing.usual_pair(study, view.runs)):
        return TabContent(StatsTab.RUNS, "", [])
    found, page = diffing.diff_of_arms(study, *pair), views.diff_page
    level = page.level_of(found, view.level)
    title = f"{pair[0].name} → {pair[1].name} · {page.level_title(level)}"
    plain, whole = (list(page.level_page(found, level, with_flags=each)) for each in (False, True))
    flagged = page.flags_shown(found, level)
    return TabContent(StatsTab.RUNS, title, plain, flagged=flagged, with_flags=whole)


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
        return _runs_page(study, view)
    from labeltui.views.stats import headlines, raters, results, sections, trust

    about_raters = tab in (StatsTab.JUDGES, StatsTab.AGREEMENT, StatsTab.RATERS)
    stats = comparing.statistics_of(study, replace(view, rater=None) if about_raters else view)
    pages: dict[StatsTab, Callable[[], Iterable[Block]]] = {
        StatsTab.OVERVIEW: lambda: results.results_view(stats, width, height, hurried=hurried),
        StatsTab.JUDGES: lambda: trust.judges_view(stats, width, height),
        StatsTab.ARMS: lambda: sections.arms_page(stats),
        StatsTab.CRITERIA: lambda: sections.criteria_page(stats),
        StatsTab.SETS: lambda: sections.criteria_page(stats, for_sets=True),
        StatsTab.AB: lambda: views.ab_tests.ab_page(stats.ab_in_view, viewer=stats.shown.viewer),
        StatsTab.RATINGS: lambda: sections.ratings_blocks(stats),
        StatsTab.COVERAGE: lambda: sections.coverage_blocks(stats),
        StatsTab.AGREEMENT: lambda: sections.agreement_page(stats),
        StatsTab.RATERS: lambda: sections.raters_page(stats),
    }
    title, scorer = sections.scope(stats), None
    if tab is StatsTab.AB:
        title = ""
    elif tab in (StatsTab.OVERVIEW, StatsTab.ARMS, StatsTab.CRITERIA, StatsTab.SETS):
        ranking = (tab is StatsTab.SETS and stats.set_ranking) or stats.ranking
        scorer = ranking.scorer.id if ranking else None
        question = tab is StatsTab.OVERVIEW and headlines.question_of(stats, stats.ab_in_view)
        if question is headlines.AnswerKind.TWO_RUNS:
            level = views.diff_page.level_of(headlines.run_diff(stats), view.level)
            title = views.diff_page.level_title(level)
        elif question and headlines.ahead_by_votes(stats, stats.ab_in_view):
            title = t("A/B votes")
        elif ranking and question is not headlines.AnswerKind.ONE_REPORT:
            title = f"{sections.scores_title(ranking)} · {title}"
    pairs = stats.agreements if tab is StatsTab.AGREEMENT else ()
    choices = [(raters.pair_title(pair), pair.ids) for pair in pairs]
    return TabContent(tab, title, list(pages[tab]()), scorer, choices)
