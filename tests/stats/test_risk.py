import json
import math
from itertools import combinations

import pytest
from hypothesis import given, strategies as st

from labeltui.stats.looks import look_alpha
from labeltui.stats.risk import (
    allowed_errors,
    binomial_p,
    candidate_thresholds,
    certify,
    e_value,
    fixed_sequence,
    opposite_e_value,
    passes,
    rate_refuted,
)


def cases(real_data, name, key):
    every = json.loads((real_data.parent / "vectors" / f"{name}.json").read_text())["cases"]
    chosen = [case for case in every if key in case]
    assert chosen
    return chosen


def test_reference_values():
    assert look_alpha(0.1, 1) == pytest.approx(0.0607927, rel=1e-6)
    assert sum(look_alpha(0.1, k) for k in range(1, 10_000)) == pytest.approx(0.1, abs=1e-5)
    assert e_value(481, 66, 2, 0.1) == pytest.approx(10.473551)
    assert opposite_e_value(481, 30, 8, 0.1) == pytest.approx(22.662, abs=1e-3)
    assert binomial_p(0, 22, 0.1) == pytest.approx(0.9**22)


def test_the_vectors(real_data):
    for case in cases(real_data, "look_alpha", "alpha"):
        assert look_alpha(1 - case["confidence"], case["look"]) == pytest.approx(case["alpha"])
    for case in cases(real_data, "own_methods", "e_value"):
        assert e_value(case["M"], case["n"], case["k"], 0.1) == pytest.approx(case["e_value"])
    for case in cases(real_data, "binomial", "p"):
        assert binomial_p(case["k"], case["n"], case["p"]) == pytest.approx(case["p_lower"])


@pytest.mark.parametrize(("size", "error", "alpha"), [(20, 0.1, 0.1), (12, 0.25, 0.06)])
def test_over_every_order_a_judge_just_past_the_target_passes_within_alpha(size, error, alpha):
    def outcomes(errors):
        return [
            certify([None] * size, [(n, n in wrong) for n in range(size)], error=error, alpha=alpha)
            for wrong in combinations(range(size), errors)
        ]

    bad, good = (outcomes(allowed_errors(size, error) + extra) for extra in (1, 0))
    assert 0 < sum(result.accepted is not None for result in bad) / len(bad) <= alpha
    assert sum(not result.met for result in good) / len(good) <= alpha


@given(st.lists(st.sampled_from([False] * 12 + [True, None]), max_size=90))
def test_it_passes_at_the_first_draw_where_the_rule_holds(outcomes):
    counted = [wrong is not False for wrong in outcomes]
    holds = (
        n
        for n in range(1, len(counted) + 1)
        if passes(90, n, sum(counted[:n]), error=0.15, alpha=0.06)
    )
    result = certify([None] * 90, enumerate(outcomes), error=0.15, alpha=0.06)
    assert result.candidates[0].passed_at == next(holds, None)


def test_thresholds_include_ties_and_are_not_rounded():
    assert candidate_thresholds([1.0] * 8 + [0.6, 0.60001]) == [1.0, 0.60001, 0.6]
    assert candidate_thresholds([n / 10 for n in range(10)], 0.3) == [0.7, 0.2, 0.1, 0.0]


def test_the_loosest_threshold_that_passed_with_all_stricter_ones_is_accepted():
    confidence = [0.5 if n % 10 == 0 else 0.6 if n % 10 == 1 else 0.9 for n in range(300)]
    reviews = [(n, n % 10 == 0 or n == 11) for n in range(60)]
    result = certify(confidence, reviews, error=0.1, alpha=0.06)
    assert (result.met, result.threshold) == (True, 0.6)


def test_unanswered_draws_neither_pass_nor_refute():
    result = certify([None] * 100, [(n, None) for n in range(60)], error=0.1, alpha=0.06)
    assert not (result.met or result.infeasible)
    assert certify([None] * 100, [(n, True) for n in range(9)], error=0.1, alpha=0.06).infeasible


def test_a_violation_is_final():
    outcomes = [False] * 40 + [True] * 20 + [False] * 300
    result = certify([None] * 400, enumerate(outcomes), error=0.1, alpha=0.06)
    assert (result.violated, result.met, result.threshold) == (True, False, None)


def test_odd_input():
    assert not certify([], [], error=0.1, alpha=0.1).met
    reviews = [(n, False) for n in range(30)]
    assert certify([math.nan] * 50, reviews, error=0.1, alpha=0.1).threshold == 0
    with pytest.raises(ValueError, match="only once"):
        certify([None] * 50, reviews * 2, error=0.1, alpha=0.1)


def test_a_fixed_sequence_ends_at_its_first_failure():
    assert fixed_sequence([(0, 30), (5, 40), (0, 90)], error=0.1, alpha=0.06) == 1


def test_an_audit_refutes_only_an_excess():
    assert rate_refuted([True, False, False] * 10, error=0.1, alpha=0.06)
    assert not rate_refuted(([True] + [False] * 9) * 100, error=0.1, alpha=0.06)
