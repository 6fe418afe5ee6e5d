"""Whether two raters rank the arms alike, and whether a rater favours what is shown first."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from labeltui.model.rater import Rater
from labeltui.stats.paired import hits_p
from labeltui.stats.ranks import kendall_tau, spearman_rho
from labeltui.study.comparing.agreement import example_subjects, outside
from labeltui.study.comparing.comparison import ALPHA, common_rates, winners
from labeltui.study.comparing.filters import StatsFilter
from labeltui.study.comparing.grids import grid_of, mean_of_known
from labeltui.study.core import Study

_GRADES = ((0.7, "high"), (0.4, "medium"), (-np.inf, "low"))


class RankAgreement(NamedTuple):
    reference: Rater
    rater: Rater
    arms: int
    clusters: int
    labels_differ: int
    """In how many of those clusters the arms have different labels."""
    tau: float | None
    rho: float | None

    @property
    def grade(self) -> str | None:
        if self.tau is None:
            return None
        return next(grade for least, grade in _GRADES if round(self.tau, 9) >= least)


def rank_agreement(
    study: Study, reference: Rater, rater: Rater, filters: StatsFilter
) -> RankAgreement | None:
    """Compare rankings on the labels and criteria that both answered. None under two arms."""
    lineup = study.lineup
    arms = filters.chosen_arms(lineup.arms)
    x, y = (grid_of(study, r, lineup).narrowed(filters.level, arms) for r in (reference, rater))
    shared = x.answered & y.answered & outside(x, example_subjects(reference, rater))
    first, second = x.rates(shared), y.rates(shared)
    ranked = ~np.isnan(first).all(axis=0)
    if ranked.sum() < 2:
        return None
    means = mean_of_known(first[:, ranked]), mean_of_known(second[:, ranked])
    scored = ~np.isnan(first).all(axis=1)
    return RankAgreement(
        reference,
        rater,
        int(ranked.sum()),
        int(scored.sum()),
        int((np.ptp(x.wordings[scored][:, ranked], axis=1) > 0).sum()),
        kendall_tau(*means),
        spearman_rho(*means),
    )


class PositionBias(NamedTuple):
    """Counted over the clusters where one of several labels won outright."""

    rater: Rater
    first_won: int
    chances: Sequence[float]
    """For each of those clusters, the chance that the winner stands first in a fair shuffle."""
    p: float

    @property
    def n(self) -> int:
        return len(self.chances)

    @property
    def chance(self) -> float:
        return sum(self.chances) / self.n

    @property
    def biased(self) -> bool:
        return self.p <= ALPHA


def position_bias(study: Study, rater: Rater, level: int | None = None) -> PositionBias | None:
    """None when no label has won among several that were shown in a recorded order."""
    grid = grid_of(study, rater).narrowed(level)
    won, first = winners(grid), grid.first_of > 1
    contenders = grid.once(~np.isnan(common_rates(grid))).sum(axis=1)
    # Otherwise the scored labels were not all rated side by side, in one order.
    one_order = (grid.once(first).sum(axis=1) == 1) & (grid.first_of.max(axis=1) == contenders)
    counted = one_order & won.any(axis=1)
    hits = int((won & first)[counted].any(axis=1).sum())
    chances = (1 / contenders[counted]).tolist()
    return PositionBias(rater, hits, chances, hits_p(hits, chances)) if chances else None
