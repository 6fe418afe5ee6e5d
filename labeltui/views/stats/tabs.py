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


class Tab(Enum):
    OVERVIEW = auto()
    ARMS = auto()
    CRITERIA = auto()
    SETS = auto()
    AGREEMENT = auto()
    RATERS = auto()
    CONTRACTS = auto()


class Shown(NamedTuple):
    tab: Tab
    title: str
    blocks: Sequence[Block]
    scorer: str | None
    """The id of the scorer whose scores are on the page."""
    pairs: Sequence[tuple[str, tuple[str, str]]]
    """On the Agreement tab, the pairs of raters to choose from: their names, and their ids."""


def show_tab(
    study: Study, *, tab: Tab, view: StatsFilter, width: int, height: int, hurried: bool = False
) -> Shown:
    from labeltui.study.comparing import Statistics, statistics_of
    from labeltui.views.stats import raters, sections

    about_raters = tab in (Tab.AGREEMENT, Tab.RATERS)
    findings = statistics_of(study, replace(view, rater=None) if about_raters else view)
    if tab is Tab.SETS and view.rater is None:
        scorers = (ranking.scorer.id for ranking in findings.rankings if ranking.has_label_sets)
        findings = statistics_of(study, replace(view, rater=next(scorers, None)))
    pages: dict[Tab, Callable[[Statistics], Iterable[Block]]] = {
        Tab.OVERVIEW: lambda found: sections.overview(found, width, height, hurried=hurried),
        Tab.ARMS: sections.arms_page,
        Tab.CRITERIA: sections.criteria_page,
        Tab.SETS: sections.label_sets_page,
        Tab.AGREEMENT: sections.agreement_page,
        Tab.RATERS: sections.raters_page,
    }
    title, scorer = sections.scope(findings), None
    if not about_raters and findings.ranking:
        scorer = findings.ranking.scorer
        title = f"{t('Scores by {rater}', rater=scorer_title(scorer))} · {title}"
    pairs = findings.agreements if tab is Tab.AGREEMENT else ()
    choices = [(raters.pair_title(pair), pair.ids) for pair in pairs]
    return Shown(tab, title, list(pages[tab](findings)), scorer.id if scorer else None, choices)
