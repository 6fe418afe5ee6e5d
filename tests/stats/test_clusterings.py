from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.stats import ttest_ind, ttest_rel

from labeltui.stats.clusterings import Outcomes, adjusted_rand, left_out_gap, share_gap


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        # From scikit-learn's adjusted_rand_score.
        ([0, 0, 1, 1], [1, 1, 0, 0], 1),
        ([0, 0, 1, 2], [0, 0, 1, 1], 0.5714285714285714),
        ([0, 0, 1, 1], [0, 1, 0, 1], -0.5),
        ([0, 0, 0, 0], [0, 1, 2, 3], 0),
        ([0, 1, 2], [5, 4, 3], 1),
        ([7, 7, 7], [1, 1, 1], 1),
        ([0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 2, 2], 0.24242424242424243),
    ],
)
def test_the_adjusted_rand_index_has_its_reference_values(first, second, expected):
    assert adjusted_rand(first, second) == pytest.approx(expected)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-1, 4)), min_size=2, max_size=25))
def test_the_index_is_cohens_kappa_over_pairs_of_items(items):
    together = np.array([(a[0] == b[0], a[1] == b[1]) for a, b in combinations(items, 2)])
    p, q = together.mean(axis=0)
    chance, agreed = p * q + (1 - p) * (1 - q), (together[:, 0] == together[:, 1]).mean()
    kappa = (agreed - chance) / (1 - chance) if chance < 1 else 1
    assert adjusted_rand(*zip(*items, strict=True)) == pytest.approx(kappa)


def test_the_index_needs_two_items_and_does_not_overflow():
    assert adjusted_rand([1], [1]) is None
    items = np.arange(400_000)
    assert adjusted_rand(items % 2, items % 4) == pytest.approx(0.5, abs=1e-5)


def side(hits_by_cluster, size=20):
    hits = np.concatenate([np.arange(size) < count for count in hits_by_cluster])
    return Outcomes(hits, np.ones(hits.size), np.arange(hits.size) // size)


BEFORE, AFTER = [18, 12, 15, 9, 20, 14], [11, 13, 5, 8, 12, 13]


def test_on_the_same_clusters_the_gap_is_a_paired_t_test_over_them():
    gap = share_gap(side(BEFORE), side(AFTER))
    assert gap.difference == pytest.approx(-26 / 120)
    assert gap.p == pytest.approx(ttest_rel(BEFORE, AFTER, alternative="greater").pvalue)


def test_on_other_items_it_is_no_bolder_than_an_unpaired_t_test():
    first, second = side(BEFORE * 2), side(AFTER * 2)
    is_first = np.arange(240) < 120
    gap = share_gap(
        first._replace(weights=1.0 * is_first), second._replace(weights=1.0 * ~is_first)
    )
    unpaired = ttest_ind(BEFORE, AFTER, alternative="greater").pvalue
    assert unpaired <= gap.p <= 2 * unpaired


def test_one_large_cluster_going_wrong_shows_nothing():
    assert share_gap(side([500] * 4, 500), side([0, 500, 500, 500], 500)).p > 0.15
    assert share_gap(side(BEFORE), side(BEFORE)) is None


def test_items_lost_from_every_cluster_show_more_than_one_cluster_lost_whole():
    whole = side([0] * 5)

    def losing(counts):
        lost = side(counts)
        return left_out_gap(whole, lost._replace(clusters=np.where(lost.hits, -1, lost.clusters)))

    evenly, at_once = losing([4] * 5), losing([20, 0, 0, 0, 0])
    assert evenly.difference == at_once.difference == 0.2
    assert evenly.p < 0.01 and at_once.p > 0.15
    assert losing([0] * 5) is None
