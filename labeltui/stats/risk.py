"""Tests that a judge's error is within a target where the judge is confident.

The review queue calls these before the first frame, so they avoid numpy.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

MIN_COVERAGE = 0.7
_LOOSER_COVERAGES = (0.8, 0.9, 1.0)
_SLACK = 1e-9

Review = tuple[int, bool | None]
"""A cluster's index, and whether the judge was wrong about it; None if the draw is unanswered."""


def allowed_errors(size: int, error: float) -> int:
    return math.floor(error * size + _SLACK)


def _likelihood_ratio(size: int, n: int, k: int, totals: range, against: int) -> float:
    """How much likelier k errors in n draws are under `totals` errors, on average."""

    def log_chance(total: int) -> float:
        right = size - total
        if k > total or n - k > right:
            return -math.inf
        return (
            math.lgamma(total + 1)
            - math.lgamma(total - k + 1)
            + math.lgamma(right + 1)
            - math.lgamma(right - n + k + 1)
        )

    logs, null = [log_chance(total) for total in totals], log_chance(against)
    if max(logs) == -math.inf:
        return 0.0
    return sum(math.exp(min(log - null, 600)) for log in logs) / len(logs)


def e_value(size: int, n: int, k: int, error: float) -> float:
    """Evidence that at most `error` of `size` clusters are wrong, from k wrong in n draws.

    If more are wrong and the draws are uniform without replacement, the chance that it ever
    reaches 1/α is at most α, however often it is looked at.
    """
    good = allowed_errors(size, 0.7 * error)
    return _likelihood_ratio(size, n, k, range(good + 1), allowed_errors(size, error) + 1)


def opposite_e_value(size: int, n: int, k: int, error: float) -> float:
    """Like `e_value`, for the claim that more than `error` of the clusters are wrong."""
    bad = allowed_errors(size, error) + 1
    return _likelihood_ratio(size, n, k, range(bad, min(size, 3 * bad) + 1), bad - 1)


def passes(size: int, n: int, k: int, *, error: float, alpha: float) -> bool:
    bad = allowed_errors(size, error) + 1
    return k + size - n < bad or (bad * n > k * size and e_value(size, n, k, error) >= 1 / alpha)


def _first_pass(size: int, wrong: Sequence[bool], error: float, alpha: float) -> int | None:
    """After how many draws the test first passes."""
    start = 0
    # Evidence only grows between two errors, so the end of each stretch tells whether to search it.
    for k, end in enumerate([*(n for n, is_wrong in enumerate(wrong) if is_wrong), len(wrong)]):

        def passed(n: int, k: int = k) -> bool:
            return passes(size, n, k, error=error, alpha=alpha)

        if passed(end):
            return bisect_left(range(end + 1), True, lo=start, key=passed)
        start = end + 1
    return None


def _first_refutation(size: int, wrong: Sequence[bool], error: float, alpha: float) -> int | None:
    bad = allowed_errors(size, error) + 1
    for k, n in enumerate((n for n, is_wrong in enumerate(wrong, 1) if is_wrong), 1):
        # Below this rate the likelihood peaks within the target, and the ratio is at most 1.
        suspect = k * (size + 1) >= bad * n
        if k >= bad or (suspect and opposite_e_value(size, n, k, error) >= 1 / alpha):
            return n
    return None


def thresholds_covering(confidence: Iterable[float], shares: Iterable[float]) -> list[float]:
    """Strict to loose: the highest thresholds that accept these shares, ties included."""
    ranked = sorted(confidence, reverse=True)
    ranks = (max(math.ceil(share * len(ranked) - _SLACK), 1) for share in shares)
    return sorted({ranked[rank - 1] for rank in ranks} if ranked else (), reverse=True)


def candidate_thresholds(
    confidence: Iterable[float], min_coverage: float = MIN_COVERAGE
) -> list[float]:
    looser = (share for share in _LOOSER_COVERAGES if share > min_coverage)
    return thresholds_covering(confidence, (min_coverage, *looser))


@dataclass(frozen=True)
class Candidate:
    """One threshold, and what the draws at or above it show."""

    threshold: float
    size: int
    outcomes: Sequence[bool | None]
    passed_at: int | None
    """Counted in draws of the whole sample, like `refuted_at`."""
    refuted_at: int | None

    @property
    def wrong(self) -> int:
        return sum(outcome is True for outcome in self.outcomes)

    @property
    def answered(self) -> int:
        return sum(outcome is not None for outcome in self.outcomes)


@dataclass(frozen=True)
class Certification:
    candidates: Sequence[Candidate]
    """Strict to loose."""
    accepted: Candidate | None
    """The loosest that passed together with all stricter ones, even if violated since."""

    @property
    def violated(self) -> bool:
        return self.accepted is not None and self.accepted.refuted_at is not None

    @property
    def infeasible(self) -> bool:
        return self.accepted is None and any(c.refuted_at for c in self.candidates[:1])

    @property
    def met(self) -> bool:
        return self.accepted is not None and not self.violated

    @property
    def threshold(self) -> float | None:
        """Verdicts at or above this confidence are accepted."""
        return self.accepted.threshold if self.accepted and self.met else None


def certify(
    confidence: Iterable[float | None],
    reviews: Iterable[Review],
    *,
    error: float,
    alpha: float,
    min_coverage: float = MIN_COVERAGE,
) -> Certification:
    """Test that at most `error` of the clusters at or above a threshold are wrong.

    The chance of ever accepting a threshold for which that is false is at most `alpha`. It
    assumes that `reviews` are uniform draws without replacement, in order, and that
    `confidence` (one for each cluster; None counts as 0) was fixed before them. An unanswered
    draw counts as wrong towards a pass and as right towards a refutation.
    """
    levels = [float(value) if value and value > 0 else 0.0 for value in confidence]
    drawn = [(index, None if wrong is None else bool(wrong)) for index, wrong in reviews]
    if len(dict(drawn)) < len(drawn):
        raise ValueError("a cluster can be drawn only once")
    if not all(0 <= index < len(levels) for index, _ in drawn):
        raise ValueError("a review names a cluster that has no place in `confidence`")
    if not (0 <= error < 1 and 0 < alpha < 1):
        raise ValueError("error and alpha are shares, from 0 to below 1")
    candidates = [
        _candidate(threshold, levels, drawn, error, alpha)
        for threshold in candidate_thresholds(levels, min_coverage)
    ]
    return Certification(candidates, _loosest_accepted(candidates))


def _candidate(
    threshold: float, levels: Sequence[float], drawn: Sequence[Review], error: float, alpha: float
) -> Candidate:
    size = sum(level >= threshold for level in levels)
    above = [(n, wrong) for n, (index, wrong) in enumerate(drawn, 1) if levels[index] >= threshold]
    outcomes = [wrong for _, wrong in above]
    passed = _first_pass(size, [wrong is not False for wrong in outcomes], error, alpha)
    refuted = _first_refutation(size, [wrong is True for wrong in outcomes], error, alpha)
    passed_at, refuted_at = (above[n - 1][0] if n else None for n in (passed, refuted))
    return Candidate(threshold, size, outcomes, passed_at, refuted_at)


def _loosest_accepted(candidates: Sequence[Candidate]) -> Candidate | None:
    accepted, since = None, 0
    for candidate in candidates:
        if candidate.passed_at is None:
            break
        since = max(since, candidate.passed_at)
        # A refutation is final: a looser threshold that passes afterwards does not undo it.
        if any(c and c.refuted_at and c.refuted_at <= since for c in (accepted, candidate)):
            break
        accepted = candidate
    return accepted


def draws_to_pass(candidate: Candidate, *, error: float, alpha: float) -> int | None:
    """A forecast of how many more of its clusters a threshold needs; None if all are too few."""
    rate = min((candidate.wrong + 0.25 * error * 20) / (candidate.answered + 20), 0.7 * error)
    past = [wrong is not False for wrong in candidate.outcomes]
    future = [
        math.floor((n + 1) * rate) > math.floor(n * rate) for n in range(candidate.size - len(past))
    ]
    passed = _first_pass(candidate.size, past + future, error, alpha)
    return None if passed is None else max(passed - len(past), 0)


def binomial_p(k: int, n: int, error: float) -> float:
    """The p-value of k errors in n independent draws, against a rate of `error` or more."""
    log_choices = math.lgamma(n + 1)
    chances = (
        log_choices
        - math.lgamma(i + 1)
        - math.lgamma(n - i + 1)
        + i * math.log(error)
        + (n - i) * math.log1p(-error)
        for i in range(k + 1)
    )
    return min(sum(map(math.exp, chances)), 1.0)


def fixed_sequence(counts: Iterable[tuple[int, int]], *, error: float, alpha: float) -> int:
    """How many (wrong, n) pairs pass before the first that fails.

    Stopping there keeps the chance of any false pass within `alpha`, provided that the order
    was chosen without these draws (Learn then Test).
    """
    return len(list(takewhile(lambda count: binomial_p(*count, error) <= alpha, counts)))


def rate_refuted(wrong: Iterable[bool], *, error: float, alpha: float) -> bool:
    """Whether independent draws ever showed an error rate above `error`.

    If the rate is within it, the chance of that is at most `alpha`, however long they go on.
    """
    return any(evidence >= 1 / alpha for evidence in _evidence_of_excess(wrong, error))


def _evidence_of_excess(wrong: Iterable[bool], error: float) -> Iterator[float]:
    highest = min(3 * error, 1.0)
    rates = [error + (highest - error) * (step + 0.5) / 10 for step in range(10)]
    ratios = [1.0] * len(rates)
    for is_wrong in wrong:
        ratios = [
            ratio * (rate / error if is_wrong else (1 - rate) / (1 - error))
            for ratio, rate in zip(ratios, rates, strict=True)
        ]
        yield sum(ratios) / len(ratios)
