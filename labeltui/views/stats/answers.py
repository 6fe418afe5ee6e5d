"""What Stats opens with, for other screens. Importing this loads no numpy; asking does."""

from dataclasses import replace

from labeltui.model.rater import Rater, Role
from labeltui.study import ab, comparing
from labeltui.study.core import Study
from labeltui.text.catalogue import t


def results_answer(study: Study, viewer: Rater | None = None) -> str:
    """How good the labels are, or whose are the best. Empty while there is nothing to say."""
    from labeltui.views.ab_answer import vote_outlook
    from labeltui.views.stats.headlines import short_answer

    shown = comparing.StatsFilter(viewer=viewer.id if viewer else None)
    stats = comparing.statistics_of(study, shown)
    votes = stats.ab_in_view
    held_back = t("Your latest answers are not in yet.") * (ab.HeldBack() in votes)
    if study.store.meta.get("sample"):
        # The verdicts that come with the sample would give the answer away.
        own = [r for r in stats.raters if r.role in (Role.REVIEWER, Role.LLM, Role.JURY)]
        if not own:
            outlook = vote_outlook(votes)
            level = t("No arm is ahead so far.") * bool(votes)
            return outlook.text if outlook else held_back or level
        if stats.ranking and stats.ranking.scorer.raters[0] not in own:
            stats = comparing.statistics_of(study, replace(shown, rater=own[0].id))
    return short_answer(stats, votes) or held_back


def judges_answer(study: Study, viewer: Rater | None = None) -> str:
    """Whether the leading judge can be trusted, with its figure. Empty until one has run."""
    from labeltui.views.stats.trust import trust_answer, verdicts_of

    shown = comparing.StatsFilter(viewer=viewer.id if viewer else None)
    return trust_answer(verdicts_of(comparing.statistics_of(study, shown)))
