from itertools import product

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import stats

from labeltui.stats.agreement import Counts, cohen_kappa, kappa_interval, krippendorff_alpha
from labeltui.stats.paired import fewest_to_reject, hits_p, sign_flip_p, smallest_p
from labeltui.stats.ranks import kendall_tau, spearman_rho


def test_a_judge_that_never_objects_looks_good_on_all_but_kappa():
    counts = Counts(missed=3, both_fine=97)
    assert counts.raw == counts.never_objecting == 0.97
    assert counts.ac1 > 0.96
    assert counts.kappa == 0


def test_kappa_of_a_textbook_table():
    assert Counts(20, 5, 10, 15).kappa == pytest.approx(0.4)


def test_undefined_figures_are_none():
    assert Counts(both_fine=8).kappa is None
    assert (Counts().raw, Counts().ac1, Counts().kappa, Counts().never_objecting) == (None,) * 4
    assert krippendorff_alpha([[1, 1, 0], [1, 1, np.nan]]) is None
    assert kendall_tau([1, 1, 1], [1, 2, 3]) is spearman_rho([1, 2, 3], [1, 1, 1]) is None
    assert kappa_interval([[0, 0, 0, 4]] * 8) is kappa_interval([[3, 1, 1, 9]]) is None


def test_alpha_of_opposed_raters():
    assert krippendorff_alpha([[0, 1, 0, 1], [1, 0, 1, 0]]) == pytest.approx(-0.75)


def test_a_few_perfect_answers_get_a_wide_kappa_interval():
    low, high = kappa_interval([[1, 0, 0, 0]] + [[0, 0, 0, 1]] * 7)
    assert low < 0.3
    assert high == 1


def test_the_kappa_interval_resamples_clusters_not_answers():
    clusters = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1], [0, 0, 0, 1]] * 3)
    alike_within = kappa_interval(40 * clusters)
    independent = kappa_interval(np.tile(clusters, (40, 1)))
    assert alike_within.width > 4 * independent.width
    assert kappa_interval(40 * clusters[::-1]) == alike_within


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=8))
def test_rank_correlations_with_ties_match_scipy(pairs):
    x, y = zip((0, 1), (1, 0), *pairs, strict=True)
    assert kendall_tau(x, y) == pytest.approx(stats.kendalltau(x, y).statistic)
    assert spearman_rho(x, y) == pytest.approx(stats.spearmanr(x, y).statistic)


@given(st.lists(st.integers(-16, 16), max_size=9))
def test_the_sign_flip_test_counts_every_flip(steps):
    sums = [abs(np.dot(signs, steps)) for signs in product((-1, 1), repeat=len(steps))]
    exact = np.mean(np.array(sums) >= abs(sum(steps)))
    assert sign_flip_p(np.array(steps) / 16) == pytest.approx(exact)


@pytest.mark.parametrize(("wins", "n"), [(115, 200), (170, 300)])
def test_equal_differences_give_the_sign_test(wins, n):
    p = sign_flip_p([0.25] * wins + [-0.25] * (n - wins))
    assert p == pytest.approx(stats.binomtest(wins, n).pvalue, rel=0.01)


def test_how_many_clusters_a_test_needs():
    assert (fewest_to_reject(0.05), fewest_to_reject(0.05 / 10)) == (6, 9)
    assert smallest_p(6) == sign_flip_p([0.1] * 6) < 0.05 < smallest_p(5)


def test_hits_against_unequal_chances():
    assert hits_p(9, [0.5] * 10) == pytest.approx(stats.binomtest(9, 10).pvalue)
    assert hits_p(2, [1 / 2, 1 / 4]) == pytest.approx(2 / 8)


def test_reference_vectors(vectors):
    for case in vectors("cohen_kappa"):
        table = np.zeros((3, 3), dtype=int)
        np.add.at(table, (case["a"], case["b"]), 1)
        assert cohen_kappa(table) == pytest.approx(case["kappa"])
        if case["gwet_ac1_binary"] is not None:
            counts = Counts(*table[1::-1, 1::-1].ravel().tolist())
            assert counts.ac1 == pytest.approx(case["gwet_ac1_binary"])
    for case in vectors("krippendorff"):
        assert krippendorff_alpha(case["data"]) == pytest.approx(case["alpha"])
    for case in vectors("rank_correlation"):
        assert kendall_tau(case["x"], case["y"]) == pytest.approx(case["kendall_tau_b"])
        assert spearman_rho(case["x"], case["y"]) == pytest.approx(case["spearman"])
