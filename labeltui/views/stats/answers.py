"""What Stats opens with, for other screens. Importing this loads no numpy; asking does."""

from labeltui.study import comparing
from labeltui.study.core import Study


def results_answer(study: Study) -> str:
    """How good the labels are, or whose are the best. Empty while there is nothing to say."""
    from labeltui.views.stats.headlines import short_answer

    stats = comparing.statistics_of(study, comparing.StatsFilter())
    return short_answer(stats, stats.ab_in_view)


def judges_answer(study: Study) -> str:
    """Whether the judges can be trusted. Empty until one has run."""
    from labeltui.views.stats.trust import overall_answer

    return overall_answer(comparing.statistics_of(study, comparing.StatsFilter()))
