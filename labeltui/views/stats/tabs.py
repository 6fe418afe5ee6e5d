"""The tabs of the Stats screen. Importing this loads no numpy; showing a tab does."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from labeltui.study.comparing import StatsFilter
from labeltui.study.core import Study
from labeltui.text.catalogue import t
from labeltui.text.page import Block
from labeltui.views.figures import scorer_title


class StatsTab(Enum):
    OVERVIEW = auto()
    ARMS = auto()
    CRITERIA = auto()
    SETS = auto()
    AGREEMENT = auto()
    RATERS = auto()
    CONTRACTS = auto()


class TabContent(NamedTuple):
    tab: StatsTab
    title: str
    blocks: Sequence[Block]
    scorer: str | None
    """The id of the scorer whose scores are on the page."""
    pairs: Sequence[tuple[str, tuple[str, str]]]
    """On the Agreement tab, the pairs of raters to choose from: their names, and their ids."""


def show_tab(
    study: Study,
    *,
    tab: StatsTab,
    view: StatsFilter,
    width: int,
    height: int,
    hurried: bool = False,
) -> TabContent:
    from labeltui.study.comparing import Statistics, statistics_of
    from labeltui.views.stats import raters, sections

    about_raters = tab in (StatsTab.AGREEMENT, StatsTab.RATERS)
    findings = statistics_of(study, replace(view, rater=None) if about_raters else view)
    if tab is StatsTab.SETS and view.rater is None:
        scorers = (ranking.scorer.id for ranking in findings.rankings if ranking.has_label_sets)
        findings = statistics_of(study, replace(view, rater=next(scorers, None)))
    pages: dict[StatsTab, Callable[[Statistics], Iterable[Block]]] = {
        StatsTab.OVERVIEW: lambda found: sections.overview(found, width, height, hurried=hurried),
        StatsTab.ARMS: sections.arms_page,
        StatsTab.CRITERIA: sections.criteria_page,
        StatsTab.SETS: sections.label_sets_page,
        StatsTab.AGREEMENT: sections.agreement_page,
        StatsTab.RATERS: sections.raters_page,
    }
    title, scorer = sections.scope(findings), None
    if not about_raters and findings.ranking:
        scorer = findings.ranking.scorer
        title = f"{t('Scores by {rater}', rater=scorer_title(scorer))} · {title}"
    pairs = findings.agreements if tab is StatsTab.AGREEMENT else ()
    choices = [(raters.pair_title(pair), pair.ids) for pair in pairs]
    return TabContent(
        tab, title, list(pages[tab](findings)), scorer.id if scorer else None, choices
    )
