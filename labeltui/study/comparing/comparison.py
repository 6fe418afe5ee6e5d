"""Which arm is better, whether the difference is real, and whether position swayed it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, compress
from math import comb
from typing import Any, NamedTuple

import numpy as np

from labeltui.model.interval import Interval
from labeltui.model.lineup import Lineup
from labeltui.model.rater import Rater
from labeltui.model.tree import Arm
from labeltui.stats.intervals import bounded_mean_interval, classic_mean_interval
from labeltui.stats.multiple import holm
from labeltui.stats.paired import fewest_to_reject, hits_p, sign_flip_p, smallest_p
from labeltui.study.comparing.filters import Declaration, Scorer, StatsFilter, declared_pair
from labeltui.study.comparing.grids import AnswerGrid, Floats, Mask, grid_of, known, mean_of_known
from labeltui.study.core import Study

ALPHA = 0.05
_COVERAGE = "coverage"
_DIGITS = 9


class ArmScore(NamedTuple):
    arm: Arm
    n: int
    """Clusters with a score."""
    mean: float | None
    interval: Interval | None
    partial: int
    """How many of those scores rest on only some of the criteria."""
    fatal_rate: float | None
    wins: int
    set_rate: float | None
    set_fatal: float | None
    clusters: int
    """All that pass the filter, scored or not."""
    clustered: int

    @property
    def unjudged(self) -> int:
        return self.clusters - self.n

    @property
    def arguments(self) -> int:
        """All arguments, with those that the clustering left out, as far as they are known."""
        return self.clustered + (self.arm.unclustered or 0)


@dataclass(frozen=True)
class Comparison:
    """Two arms of one tree on the clusters scored under both. `a` is the one ahead."""

    a: Arm
    b: Arm
    overlap: bool | None
    n: int
    difference: float
    labels_differ: int
    """Of those `n` clusters."""
    could_differ: int
    """Clusters, scored or not, where the two arms can be told apart at all."""
    a_ahead: int
    b_ahead: int
    more_fatal: bool
    worse_coverage: bool
    p_raw: float
    p: float = 1.0
    """After Holm's correction, unless this is the declared pair."""
    declared: bool = False
    too_few: bool = False
    """Too few scores differ for the test to reject, whichever way they fell."""
    never: bool = False
    """Too few labels differ for that ever to change."""
    needed: int = 0
    """This many differing clusters are always enough for the test to be able to reject."""

    @property
    def scores_differ(self) -> int:
        return self.a_ahead + self.b_ahead

    @property
    def winner(self) -> Arm | None:
        return self.a if self.p <= ALPHA else None

    @property
    def trade_off(self) -> bool:
        return self.difference > 0 and (self.more_fatal or self.worse_coverage)


class Ranking(NamedTuple):
    scorer: Scorer
    grids: Sequence[AnswerGrid]
    set_grids: Sequence[AnswerGrid]
    scores: Sequence[ArmScore]
    """Highest mean first."""
    comparisons: Sequence[Comparison]
    elsewhere: Sequence[ArmScore]
    """The arms of other trees, which cannot be paired with these."""
    declaration: Declaration | None
    uneven: Sequence[Rater]
    """The judges that a consensus leaves out wherever they have scored only some of the arms."""

    @property
    def scored(self) -> list[ArmScore]:
        return [score for score in self.scores if score.n]

    @property
    def has_label_sets(self) -> bool:
        return any(score.set_rate is not None for score in (*self.scores, *self.elsewhere))

    @property
    def clusters(self) -> int:
        return max(score.n for score in self.scores)

    @property
    def left_to_compare(self) -> int:
        """Unscored clusters whose labels differ, for the pair of arms that has the most."""
        return max((c.could_differ - c.labels_differ for c in self.comparisons), default=0)

    @property
    def is_compared(self) -> bool:
        """Whether every pair of arms is scored wherever its labels differ."""
        return len(self.comparisons) == comb(len(self.scores), 2) > 0 and not self.left_to_compare

    def beaten_by(self, arm: Arm) -> list[Arm]:
        return [c.b for c in self.comparisons if c.winner and c.a.id == arm.id]


def rank_arms(study: Study, scorer: Scorer, filters: StatsFilter) -> Ranking:
    lineup, level = study.lineup, filters.level
    grids, sets, uneven = _grids(study, scorer, lineup, level, filters.chosen_arms(lineup.arms))
    scores = _scores(lineup, grids, sets, filters)
    elsewhere = []
    for other in study.lineups()[1:]:
        if level in (None, *other.tree.levels):
            labels, label_sets, _ = _grids(study, scorer, other, level, other.arms)
            elsewhere += _scores(other, labels, label_sets, filters)
    declaration = declared_pair(study)
    pairs = [_pair(grids, a, b) for a, b in combinations(scores, 2)]
    comparisons = _corrected([pair for pair in pairs if pair], declaration)
    scorer = scorer._replace(is_viewer=scorer.id == filters.viewer)
    return Ranking(scorer, grids, sets, scores, comparisons, elsewhere, declaration, uneven)


def _grids(
    study: Study, scorer: Scorer, lineup: Lineup, level: int | None, arms: Sequence[Arm]
) -> tuple[list[AnswerGrid], list[AnswerGrid], list[Rater]]:
    """For the labels and for the label sets, and the raters whom `_even` cut."""
    set_level, raters = lineup.label_set(level).level, scorer.raters
    labels = [grid_of(study, r, lineup).narrowed(level, arms) for r in raters]
    sets = [grid_of(study, r, lineup, for_set=True).narrowed(set_level, arms) for r in raters]
    (labels, cut), (sets, cut_sets) = _even(labels), _even(sets)
    return labels, sets, list(compress(raters, cut | cut_sets))


def _even(grids: Sequence[AnswerGrid]) -> tuple[list[AnswerGrid], Mask]:
    """Drop a judge from a subject where it scored only some arms, and say who was cut.

    Else an arm that a lenient judge missed would lose. If no judge scored every arm, all stay.
    """
    scored = np.array([grid.answered.any(axis=2) for grid in grids])
    whole = (scored == scored.any(axis=0)).all(axis=2)
    cut = scored.any(axis=2) & ~whole & whole.any(axis=0)
    even = [
        replace(g, values=np.where(rows[:, None, None], np.nan, g.values)) if rows.any() else g
        for g, rows in zip(grids, cut, strict=True)
    ]
    return even, np.asarray(cut.any(axis=1))


def _scores(
    lineup: Lineup,
    grids: Sequence[AnswerGrid],
    set_grids: Sequence[AnswerGrid],
    filters: StatsFilter,
) -> list[ArmScore]:
    rates = mean_of_known([grid.rates() for grid in grids])
    partial = ~np.any([grid.answered.all(axis=2) for grid in grids], axis=0) & ~np.isnan(rates)
    fatal = mean_of_known(mean_of_known([grid.fatal() for grid in grids]))
    wins = np.sum([winners(grid).sum(axis=0) for grid in grids], axis=0)
    set_rates = mean_of_known([grid.rates()[0] for grid in set_grids])
    set_fatal = mean_of_known([grid.fatal()[0] for grid in set_grids])
    interval_of = classic_mean_interval if filters.classic else bounded_mean_interval

    def score(i: int, arm: Arm) -> ArmScore:
        own = known(rates[:, i])
        return ArmScore(
            arm,
            n=own.size,
            mean=float(own.mean()) if own.size else None,
            interval=interval_of(own) if own.size else None,
            partial=int(partial[:, i].sum()),
            fatal_rate=_or_none(fatal[i]),
            wins=int(wins[i]),
            set_rate=_or_none(set_rates[i]),
            set_fatal=_or_none(set_fatal[i]),
            clusters=len(rates),
            clustered=arm.clustered(lineup.tree),
        )

    scores = [score(i, arm) for i, arm in enumerate(grids[0].arms)]
    return sorted(scores, key=lambda s: 1 if s.mean is None else -round(s.mean, _DIGITS))


def common_rates(grid: AnswerGrid) -> Floats:
    """Score rates on the criteria that are answered for every scored arm of a cluster."""
    scored = ~np.isnan(grid.rates())[:, :, None]
    common = (grid.answered | ~scored).all(axis=1, keepdims=True)
    return np.round(grid.rates(common & scored), _DIGITS)


def winners(grid: AnswerGrid) -> Mask:
    """By cluster and arm: whose label outscores every other label. Arms that share it all win."""
    rates = common_rates(grid)
    best = np.fmax.reduce(rates, axis=1, keepdims=True)
    top = rates == best
    wording = np.take_along_axis(grid.wordings, top.argmax(axis=1, keepdims=True), axis=1)
    other = grid.wordings != wording
    outright = ~(top & other).any(axis=1) & ((rates < best) & other).any(axis=1)
    return np.asarray(top & outright[:, None])


def _pair(grids: Sequence[AnswerGrid], a: ArmScore, b: ArmScore) -> Comparison | None:
    if not (a.n and b.n):
        return None
    pairs = [grid.narrowed(arms=(a.arm, b.arm)) for grid in grids]
    both = [pair.answered[:, :1] & pair.answered[:, 1:] for pair in pairs]
    coverage = np.array([criterion.axis == _COVERAGE for criterion in pairs[0].criteria])

    def lead(measure: Callable[[AnswerGrid, Mask], Floats]) -> Floats:
        """By cluster, how far the first arm is above the second."""
        values = map(measure, pairs, both)
        return np.round(mean_of_known([v[:, 0] - v[:, 1] for v in values]), _DIGITS)

    gaps = lead(AnswerGrid.rates)
    differences = known(gaps)
    if not differences.size:
        return None
    fatal = lead(AnswerGrid.fatal)
    covered = lead(lambda pair, counted: pair.passed(counted & coverage))
    # The order of the means can differ from this one, since they may rest on other clusters.
    side = -1 if round(differences.sum(), _DIGITS - 3) < 0 else 1
    first, second = (a, b)[::side]
    apart = (pairs[0].wordings[:, 0] != pairs[0].wordings[:, 1]) | (np.abs(gaps) > 0)
    return Comparison(
        first.arm,
        second.arm,
        overlap=overlap(a, b),
        n=differences.size,
        difference=abs(round(float(differences.mean()), _DIGITS - 3)),
        labels_differ=int((apart & ~np.isnan(gaps)).sum()),
        could_differ=int(apart.sum()),
        a_ahead=int((side * differences > 0).sum()),
        b_ahead=int((side * differences < 0).sum()),
        more_fatal=bool(side * round(np.nansum(fatal), _DIGITS - 3) > 0),
        worse_coverage=bool(side * round(np.nansum(covered), _DIGITS - 3) < 0),
        p_raw=sign_flip_p(differences),
    )


def overlap(a: ArmScore, b: ArmScore) -> bool | None:
    return a.interval.overlaps(b.interval) if a.interval and b.interval else None


def _corrected(pairs: Sequence[Comparison], declaration: Declaration | None) -> list[Comparison]:
    def is_declared(pair: Comparison) -> bool:
        return declaration is not None and declaration.arms == {pair.a.id, pair.b.id}

    def adjusted(p_values: list[float]) -> list[float]:
        both = zip(pairs, p_values, holm(p_values), strict=True)
        return [raw if is_declared(pair) else corrected for pair, raw, corrected in both]

    p = adjusted([pair.p_raw for pair in pairs])
    best_now = adjusted([smallest_p(pair.scores_differ) for pair in pairs])
    best_ever = adjusted([smallest_p(pair.could_differ) for pair in pairs])
    return [
        replace(
            pair,
            p=p[i],
            declared=is_declared(pair),
            too_few=best_now[i] > ALPHA,
            never=best_ever[i] > ALPHA,
            needed=fewest_to_reject(ALPHA / (1 if is_declared(pair) else len(pairs))),
        )
        for i, pair in enumerate(pairs)
    ]


def _or_none(value: Any) -> float | None:
    return None if np.isnan(value) else float(value)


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
    grid = grid_of(study, rater).narrowed(level)
    won, first = winners(grid), grid.first_of > 1
    contenders = grid.once(~np.isnan(common_rates(grid))).sum(axis=1)
    # Otherwise the scored labels were not all rated side by side, in one order.
    one_order = (grid.once(first).sum(axis=1) == 1) & (grid.first_of.max(axis=1) == contenders)
    counted = one_order & won.any(axis=1)
    hits = int((won & first)[counted].any(axis=1).sum())
    chances = (1 / contenders[counted]).tolist()
    return PositionBias(rater, hits, chances, hits_p(hits, chances)) if chances else None
