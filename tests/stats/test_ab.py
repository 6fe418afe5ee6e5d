import json
import math
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, strategies as st

from labeltui.stats.ab import (
    chi_square,
    chi_square_even,
    e_value,
    first_decision,
    star_looks,
    votes_needed,
)


def cases(real_data, name):
    return json.loads((real_data.parent / "vectors" / name).read_bytes())["cases"]


def test_e_values_match_the_vectors(real_data):
    ours = [case for case in cases(real_data, "own_methods.json") if "ab" in case]
    assert ours
    for case in ours:
        assert e_value(case["wins"], case["losses"]) == pytest.approx(case["ab"], rel=1e-12)


def test_chi_square_matches_the_vectors(real_data):
    for case in cases(real_data, "chi_square.json"):
        result = chi_square(case["table"]) if "table" in case else chi_square_even(case["observed"])
        expected = case.get("pearson", case)
        assert result.statistic == pytest.approx(expected["statistic"])
        assert result.p == pytest.approx(expected["p"])


@given(st.integers(0, 200), st.integers(0, 200))
def test_the_e_value_equals_exact_arithmetic_and_is_a_fair_bet(wins, losses):
    f = math.factorial
    exact = Fraction(2 ** (wins + losses) * 30 * f(wins + 2) * f(losses + 2), f(wins + losses + 5))
    assert e_value(wins, losses) == pytest.approx(float(exact))
    after = (e_value(wins + 1, losses) + e_value(wins, losses + 1)) / 2
    assert after == pytest.approx(e_value(wins, losses))


def test_a_landslide_does_not_overflow():
    assert 1e300 < e_value(20_000, 0) < math.inf


def test_ten_straight_votes_decide_one_pair_and_more_pairs_take_more():
    assert first_decision([True] * 9) is None
    assert first_decision([False] * 10 + [True] * 30) == (0, 10)
    assert (votes_needed(0, 0), votes_needed(0, 8), votes_needed(0, 0, pairs=6)) == (10, 2, 14)


def test_chi_square_drops_empty_columns_and_is_undefined_on_one():
    assert chi_square([[22, 0, 8], [14, 0, 16]]) == pytest.approx((40 / 9, 1, 0.035014981))
    assert chi_square([[0, 30], [0, 30]]) is None
    assert chi_square([[0, 0], [3, 4]]) is None


def test_stars_are_tested_only_at_milestones_and_at_falling_levels():
    assert star_looks([5] * 29, [1] * 500) == []
    same = [1, 2, 3, 4, 5] * 30
    looks = star_looks(same, same)
    assert [look.size for look in looks] == [30, 60, 120]
    assert [look.alpha for look in looks] == pytest.approx([0.0303964, 0.0075991, 0.0033774], 1e-4)
    assert not any(look.differs for look in looks)


def test_a_difference_in_stars_ends_the_test():
    (look,) = star_looks([2, 3] * 60, [4, 5] * 15 + [1] * 90)
    assert (look.size, look.differs, look.lead) == (30, True, -1)


def test_a_divisive_arm_differs_without_leading():
    (look,) = star_looks([1] * 14 + [5] * 16, [3] * 30)
    assert (look.differs, look.lead) == (True, 0)


def test_equal_arms_rarely_win_however_often_one_looks():
    random = Random(4)
    runs = [first_decision(random.random() < 0.5 for _ in range(150)) for _ in range(400)]
    assert 0 < sum(run is not None for run in runs) <= 20
