"""A/B tests that stay valid when their result is looked at after every answer."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from labeltui.stats.looks import look_alpha

DELTA = 0.05
FIRST_MILESTONE = 30
"""Ratings per arm."""

_PRIOR = 3
_LARGEST_LOG = 700


def _log_beta(a: int, b: int) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def e_value(wins: int, losses: int) -> float:
    """The evidence against a fair coin: a Beta(3, 3) mixture of likelihood ratios.

    If each vote is a fair coin given those before it, the chance that this ever reaches 1/α is at
    most α (Ville's inequality). It is capped near the largest float.
    """
    mixture = _log_beta(_PRIOR + wins, _PRIOR + losses) - _log_beta(_PRIOR, _PRIOR)
    return math.exp(min((wins + losses) * math.log(2) + mixture, _LARGEST_LOG))


def threshold(pairs: int) -> float:
    """The e-value that decides one of `pairs` pairs of arms, with DELTA shared among them."""
    return pairs / DELTA


def first_decision(votes: Iterable[bool], pairs: int = 1) -> tuple[int, int] | None:
    """The wins and losses at which the votes, in the order given, first decided the test."""
    wins = losses = 0
    for won in votes:
        wins, losses = wins + won, losses + (not won)
        if e_value(wins, losses) >= threshold(pairs):
            return wins, losses
    return None


def votes_needed(wins: int, losses: int, pairs: int = 1) -> int:
    """The fewest further votes that could decide the test: all of them for the leader."""
    more = 0
    while e_value(max(wins, losses) + more, min(wins, losses)) < threshold(pairs):
        more += 1
    return more


class ChiSquare(NamedTuple):
    statistic: float
    dof: int
    p: float


def _chi_square(statistic: float, dof: int) -> ChiSquare:
    # The A/B screen needs the rest of this module for its first frame.
    from scipy.special import chdtrc

    return ChiSquare(statistic, dof, float(chdtrc(dof, statistic)))


def chi_square(table: Sequence[Sequence[int]]) -> ChiSquare | None:
    """Pearson's test that the rows share one distribution. It assumes independent counts.

    Empty rows and columns are dropped. None when fewer than two of either remain.
    """
    columns = [column for column in zip(*filter(any, table), strict=True) if any(column)]
    row_sums = [sum(row) for row in zip(*columns, strict=True)]
    if len(columns) < 2 or len(row_sums) < 2:
        return None
    total, statistic = sum(row_sums), 0.0
    for column in columns:
        for count, row_sum in zip(column, row_sums, strict=True):
            expected = row_sum * sum(column) / total
            statistic += (count - expected) ** 2 / expected
    return _chi_square(statistic, (len(columns) - 1) * (len(row_sums) - 1))


def chi_square_even(counts: Sequence[int]) -> ChiSquare:
    """Pearson's test that independent outcomes are equally likely. It needs at least one."""
    expected = sum(counts) / len(counts)
    return _chi_square(sum((n - expected) ** 2 for n in counts) / expected, len(counts) - 1)


def milestones() -> Iterator[int]:
    """The ratings per arm at which the star test runs: 30, 60, 120, ..."""
    size = FIRST_MILESTONE
    while True:
        yield size
        size *= 2


class StarLook(NamedTuple):
    size: int
    alpha: float
    p: float | None
    """None when all the ratings are the same."""
    lead: int
    """1 or -1 when the first or second arm is shown to be rated higher, else 0."""

    @property
    def differs(self) -> bool:
        return self.p is not None and self.p < self.alpha


def star_looks(a: Sequence[int], b: Sequence[int], pairs: int = 1) -> list[StarLook]:
    """The tests at the milestones reached, up to the first that finds a difference.

    Each uses the first `size` ratings of each arm. Their levels sum to DELTA / pairs, so with
    equal arms and independent ratings a difference is found at most about that often.
    """
    looks: list[StarLook] = []
    for k, size in enumerate(milestones(), start=1):
        if size > min(len(a), len(b)) or (looks and looks[-1].differs):
            break
        looks.append(_star_look(a[:size], b[:size], look_alpha(DELTA, k) / pairs))
    return looks


def _star_look(a: Sequence[int], b: Sequence[int], alpha: float) -> StarLook:
    both = [*a, *b]
    test = chi_square([[ratings.count(stars) for stars in set(both)] for ratings in (a, b)])
    if test is None:
        return StarLook(len(a), alpha, None, 0)
    # An arm rated 1 or 5 differs from one always rated 3, yet is no better. So a lead also needs
    # the means to differ, by the chi-square test for trend.
    mean, gap = sum(both) / len(both), sum(a) - sum(b)
    spread = sum((stars - mean) ** 2 for stars in both)
    trend = _chi_square(gap**2 * (len(both) - 1) / (len(both) * spread), 1)
    lead = (1 if gap > 0 else -1) if max(test.p, trend.p) < alpha else 0
    return StarLook(len(a), alpha, test.p, lead)
