"""Simulates studies to check the comparison of arms: `python -m benchmarks.compare_validity`.

Scores are made as the default rubric makes them. Exits 1 if a figure misses its target.
"""

import sys
from itertools import combinations

import numpy as np

from labeltui.formats.rubric_file import bundled_rubric
from labeltui.model.rubric import DEFAULT_RUBRIC
from labeltui.stats.agreement import Counts, kappa_interval
from labeltui.stats.intervals import bounded_mean_interval, classic_mean_interval
from labeltui.stats.multiple import holm
from labeltui.stats.paired import sign_flip_p
from labeltui.study.comparing.comparison import ALPHA
from labeltui.text.table import table_lines

RUNS = 2_000
LEAST_COVERAGE = 0.94
POINTS = np.array([c.points for c in bundled_rubric(DEFAULT_RUBRIC).label_criteria])

rng = np.random.default_rng(20)


def failures(shape, fault_rate):
    """Faults come together: all arms and criteria of a cluster share its difficulty."""
    difficulty = rng.beta(0.5, 0.5 * (1 - fault_rate) / fault_rate, (*shape[:-1], 1, 1))
    return rng.random((*shape, len(POINTS))) < difficulty


def score_rates(failing):
    met = failing == (POINTS < 0)
    return np.clip(met @ POINTS / POINTS[POINTS > 0].sum(), 0, 1)


def share(hits):
    return float(np.mean(list(hits)))


def covers(interval, truth):
    return interval.low <= truth <= interval.high


def mean_coverage():
    rows, worst = [["Clusters", "Fault rate", "Default", "Classic"]], 1.0
    for fault_rate in (0.01, 0.05, 0.25):
        truth = score_rates(failures((400_000, 1), fault_rate)).mean()
        for n in (8, 48, 500):
            studies = score_rates(failures((RUNS, n, 1), fault_rate))[..., 0]
            default, classic = (
                share(covers(interval(scores), truth) for scores in studies)
                for interval in (bounded_mean_interval, classic_mean_interval)
            )
            worst = min(worst, default)
            rows.append([str(n), f"{fault_rate:.0%}", f"{default:.1%}", f"{classic:.1%}"])
    return rows, worst >= LEAST_COVERAGE


def names_a_winner(scores):
    pairs = combinations(range(scores.shape[1]), 2)
    return min(holm([sign_flip_p(scores[:, a] - scores[:, b]) for a, b in pairs])) <= ALPHA


def false_winners():
    rows, worst = [["Clusters", "Arms", "Fault rate", "False winners"]], 0.0
    for n, arms, fault_rate in (
        (8, 2, 0.25),
        (48, 2, 0.05),
        (48, 2, 0.25),
        (48, 5, 0.25),
        (500, 2, 0.05),
        (500, 4, 0.25),
    ):
        studies = (score_rates(failures((n, arms), fault_rate)) for _ in range(5 * RUNS))
        rate = share(map(names_a_winner, studies))
        worst = max(worst, rate)
        rows.append([str(n), str(arms), f"{fault_rate:.0%}", f"{rate:.1%}"])
    return rows, worst <= ALPHA


def early_stopping():
    rows = [["Clusters", "Arms", "Fault rate", "False winners"]]
    studies = score_rates(failures((RUNS, 48, 2), 0.25))
    rate = share(any(names_a_winner(scores[:n]) for n in range(6, 49)) for scores in studies)
    return [*rows, ["48", "2", "25%", f"{rate:.1%}"]], True


def two_raters(shape, fault_rate):
    """Counts by cluster, for a judge that catches 60% of faults and fails 2% of the rest."""
    reference = failures(shape, fault_rate)
    judge = rng.random(reference.shape) < np.where(reference, 0.6, 0.02)
    kinds = (reference & judge, reference & ~judge, ~reference & judge, ~reference & ~judge)
    return np.stack([kind.sum(axis=-2) for kind in kinds], axis=-1)


def kappa_coverage():
    rows = [["Clusters", "Fault rate", "All criteria", "One criterion"]]
    for fault_rate in (0.03, 0.15):
        truth = Counts(*two_raters((100_000, 3), fault_rate).sum(axis=(0, 1)).tolist()).kappa
        for n in (8, 48, 200):
            studies = two_raters((RUNS, n, 3), fault_rate)
            coverage = [
                share(covers(i, truth) for i in map(kappa_interval, counts) if i)
                for counts in (studies.sum(axis=2), studies[:, :, 0])
            ]
            rows.append([str(n), f"{fault_rate:.0%}", *(f"{c:.1%}" for c in coverage)])
    return rows, True


def main():
    passed = True
    for title, simulate in (
        ("Coverage of the 95% interval for an arm's mean", mean_coverage),
        ("Studies that name a winner among equal arms", false_winners),
        ("The same, when stopping at the first winner (no target)", early_stopping),
        ("Coverage of the 95% interval for kappa (no target)", kappa_coverage),
    ):
        rows, met = simulate()
        print(title, *table_lines(rows, right=range(4)), "" if met else "MISSED\n", sep="\n")
        passed &= met
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
