import numpy as np
import pytest
from hypothesis import given, strategies as st

from labeltui.model.interval import Interval
from labeltui.stats.intervals import bounded_mean_interval, classic_mean_interval, clopper_pearson
from labeltui.stats.multiple import benjamini_yekutieli, holm


def test_eight_perfect_scores_leave_room_for_doubt():
    assert bounded_mean_interval([1] * 8) == pytest.approx((0.025 ** (1 / 8), 1))
    assert classic_mean_interval([1] * 8) == (1, 1)


def test_no_values_tell_nothing():
    assert bounded_mean_interval([]) == clopper_pearson(0, 0) == (0, 1)
    assert classic_mean_interval([0.5]) is None


def test_the_classic_interval():
    assert classic_mean_interval([0, 1]) == pytest.approx((-0.48, 1.48))


@given(st.integers(0, 30), st.integers(0, 30))
def test_on_zeros_and_ones_it_is_clopper_pearson(ones, zeros):
    exact = clopper_pearson(ones, ones + zeros, 0.9)
    assert bounded_mean_interval([1] * ones + [0] * zeros, 0.9) == pytest.approx(exact)


@given(st.lists(st.integers(0, 80), min_size=1, max_size=60))
def test_the_interval_holds_the_mean(points):
    scores = np.array(points) / 80
    low, high = bounded_mean_interval(scores)
    assert 0 <= low <= scores.mean() <= high <= 1


def test_touching_intervals_overlap():
    assert Interval(0, 0.5).overlaps(Interval(0.5, 1))
    assert not Interval(0.6, 1).overlaps(Interval(0, 0.5))


def test_corrections_keep_the_order_of_the_input():
    p = [0.01, 0.04, 0.03, 0.005]
    assert holm(p) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert benjamini_yekutieli(p) == pytest.approx([1 / 24, 1 / 12, 1 / 12, 1 / 24])
    assert holm([]) == benjamini_yekutieli([]) == []


def test_reference_vectors(vectors):
    bounded = [case for case in vectors("own_methods") if "bounded" in case]
    binomial = [case for case in vectors("binomial") if "clopper_pearson" in case]
    assert bounded and binomial
    for case in bounded:
        assert bounded_mean_interval(case["x"]) == pytest.approx(case["bounded"])
    for case in binomial:
        assert clopper_pearson(case["k"], case["n"]) == pytest.approx(case["clopper_pearson"])
    for case in vectors("multiple_testing"):
        assert holm(case["p"]) == pytest.approx(case["holm"])
        assert benjamini_yekutieli(case["p"]) == pytest.approx(case["by"])
