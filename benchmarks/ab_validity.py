"""How often the A/B tests name a winner when they are checked after every answer.

    python -m benchmarks.ab_validity [RUNS]

All raters here are simulated. Exits with 1 if a test names a false winner in over 5% of runs.
"""

import sys
from itertools import combinations, takewhile

import numpy as np
from scipy.special import bdtr, chdtrc

from labeltui.stats.ab import DELTA, FIRST_MILESTONE, e_value, milestones, star_looks, threshold

SEED = 20
VOTES = 1000
RATINGS = 480
STAR_SHARES = {
    "even": [0.2, 0.2, 0.2, 0.2, 0.2],
    "bell": [0.05, 0.2, 0.4, 0.25, 0.1],
    "mostly 5": [0.01, 0.02, 0.07, 0.2, 0.7],
}


def deciding_scores(votes, pairs=1):
    """[n, wins] is True where the product's test is decided."""
    table = np.zeros((votes + 1, votes + 1), dtype=bool)
    for n in range(votes + 1):
        table[n, : n + 1] = [e_value(w, n - w) >= threshold(pairs) for w in range(n + 1)]
    return table


def ever_decided(votes, table):
    """For each run, a row of `votes`: whether the test was decided after any vote."""
    return table[np.arange(1, votes.shape[1] + 1), votes.cumsum(axis=1)].any(axis=1)


def naive_sign_test(votes):
    n = np.arange(1, votes.shape[1] + 1)
    wins = votes.cumsum(axis=1)
    return (2 * bdtr(np.minimum(wins, n - wins), n, 0.5) < DELTA).any(axis=1)


def pairwise(rng, runs):
    table = deciding_scores(VOTES)
    fair = rng.random((runs, VOTES)) < 0.5
    yield "pairs: 2 equal arms, 1,000 votes", ever_decided(fair, table), True
    yield "  a sign test after every vote instead", naive_sign_test(fair[:500]), False

    on_left = rng.permuted(np.tile(np.arange(VOTES) % 2 == 0, (runs, 1)), axis=1)
    picks_left = rng.random((runs, VOTES)) < 0.8
    biased = ever_decided(on_left == picks_left, table)
    yield "pairs: 2 equal arms, the left label picked 80% of the time", biased, True

    # A label takes part in three pairs, so the six tests depend on each other.
    quality, shared = rng.random((4, runs, VOTES), dtype=np.float32), deciding_scores(VOTES, 6)
    decided = [ever_decided(a > b, shared) for a, b in combinations(quality, 2)]
    yield "pairs: 4 equal arms, any of 6 pairs", np.any(decided, axis=0), True

    for share, votes in ((0.8, 40), (0.7, 100), (0.6, 500)):
        better = ever_decided(rng.random((runs, votes)) < share, table)
        yield f"pairs: one arm wins {share:.0%} of {votes} votes (power)", better, False


def draw_stars(rng, shares, runs, ratings=RATINGS):
    return rng.choice(np.arange(1, 6), size=(runs, ratings), p=shares)


def stars_decided(a, b, pairs=1):
    """The verdict changes only at a milestone and then stays, so the last check covers all."""
    looks = (star_looks(x, y, pairs) for x, y in zip(a.tolist(), b.tolist(), strict=True))
    return np.array([any(look.differs for look in run) for run in looks])


def naive_chi_square(a, b):
    x, y = ((stars[..., None] == np.arange(1, 6)).cumsum(axis=1) for stars in (a, b))
    statistic = ((x - y) ** 2 / np.maximum(x + y, 1)).sum(axis=2)
    p = chdtrc(np.maximum((x + y > 0).sum(axis=2) - 1, 1), statistic)
    return (p[:, FIRST_MILESTONE - 1 :] < DELTA).any(axis=1)


def stars(rng, runs):
    looks = len(list(takewhile(lambda size: size <= RATINGS, milestones())))
    for name, shares in STAR_SHARES.items():
        a, b = draw_stars(rng, shares, runs), draw_stars(rng, shares, runs)
        yield f"stars: 2 equal arms, {name}, {looks} milestones", stars_decided(a, b), True
        yield "  chi-square after every rating instead", naive_chi_square(a[:500], b[:500]), False
    arms = [draw_stars(rng, STAR_SHARES["bell"], runs) for _ in range(3)]
    decided = [stars_decided(a, b, 3) for a, b in combinations(arms, 2)]
    yield "stars: 3 equal arms, any of 3 pairs", np.any(decided, axis=0), True
    a = draw_stars(rng, STAR_SHARES["bell"], runs, 120)
    b = draw_stars(rng, [0.02, 0.08, 0.3, 0.4, 0.2], runs, 120)
    yield "stars: half a star better, 120 ratings an arm (power)", stars_decided(a, b), False


def main(runs):
    rng = np.random.default_rng(SEED)
    sound = True
    for name, decided, bounded in (*pairwise(rng, runs), *stars(rng, runs)):
        rate = decided.mean()
        error = (rate * (1 - rate) / decided.size) ** 0.5
        print(f"{name:<60} {rate:6.1%} ± {error:.1%} of {decided.size:,}")
        sound &= not bounded or rate <= DELTA
    return 0 if sound else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 5000))
