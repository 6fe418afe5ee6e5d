import json
from itertools import combinations
from statistics import fmean

import pytest

from labeltui.stats.alt_test import alt_test
from labeltui.stats.distance import bootstrap_interval, js_distance
from labeltui.stats.ppi import Stratum, difference_mean, ppi_mean, stratified_interval
from tests.stats.test_risk import cases


def test_reference_values():
    strata = [Stratum(270, 45, 1), Stratum(30, 5, 4)]
    assert stratified_interval(strata) == pytest.approx((15 / 300, 52 / 300))
    assert stratified_interval([Stratum(48, 48, 3)]) == (0.0625, 0.0625)
    assert stratified_interval([Stratum(50, 50, 3, unanswered=2)]) == (0.06, 0.1)
    assert js_distance([1, 0], [0.8, 0.2]) == pytest.approx(0.3286815)
    assert ppi_mean([1, 0], [1, 1], [1, 0], alpha=0.05, weight=1).value == 0


def test_the_vectors(real_data):
    for case in cases(real_data, "own_methods", "stratified"):
        found = stratified_interval(Stratum(*stratum) for stratum in case["strata"])
        assert found == pytest.approx(case["stratified"])
    for case in cases(real_data, "js_distance", "distance"):
        assert js_distance(case["p"], case["q"]) == pytest.approx(case["distance"])
    for case in cases(real_data, "ppi_mean", "expected"):
        for name, weight in (("lambda_1", 1), ("lambda_tuned", None)):
            data = case["y"], case["yhat"], case["yhat_unlabeled"]
            found, expected = ppi_mean(*data, alpha=0.05, weight=weight), case["expected"][name]
            assert (found.value, *found.interval, found.weight) == pytest.approx(
                (expected["estimate"], expected["lo"], expected["hi"], expected.get("lambda", 1))
            )


def test_a_judge_that_never_varies_gets_no_weight():
    assert ppi_mean([1, 0.5, 1], [1, 1, 1], [1, 1], alpha=0.1).weight == 0


def test_the_difference_estimator_is_unbiased_with_one_cluster_sure_to_be_drawn():
    truth, judged = [0.0, 1.0, 0.5, 1.0, 0.2], [1.0, 1.0, 0.9, 0.7, 0.4]

    def estimate(drawn):
        rest = [guess for n, guess in enumerate(judged) if n not in drawn]
        seen = [truth[n] for n in drawn], [judged[n] for n in drawn]
        return difference_mean(*seen, rest, [1, 0.5, 0.5], alpha=0.1).value

    every = [estimate((0, *pair)) for pair in combinations(range(1, 5), 2)]
    assert fmean(every) == pytest.approx(fmean(truth))


def test_the_bootstrap_allows_for_what_was_not_seen():
    assert bootstrap_interval([0.0] * 20, 0.9).high > 0.1
    low, high = bootstrap_interval([0.0] * 10 + [None] * 10, 0.9)
    assert low == 0
    assert high > 0.5


def test_the_alternative_annotator_test_on_made_up_answers():
    humans = {name: {n: n % 3 for n in range(40)} for name in "abc"} | {"few": {0: 0}}
    same = alt_test(humans["a"], humans, epsilon=0.1, scoring="accuracy", q=0.05)
    other = alt_test(dict.fromkeys(range(40), 0), humans, epsilon=0.1, scoring="neg_rmse", q=0.05)
    assert (same.passed, same.advantage_probability, list(same.p_values)) == (True, 1, [*"abc"])
    assert (other.passed, other.advantage_probability) == (False, pytest.approx(14 / 40))
    with pytest.raises(ValueError, match="nobody shares 30"):
        alt_test({0: 0}, humans, epsilon=0.1, scoring="accuracy", q=0.05)


def test_the_alternative_annotator_test_gives_the_published_results(real_data):
    def read(*parts):
        return json.loads(real_data.joinpath("alt-test", *parts).read_text())

    expected = read("expected.json")
    assert len(expected) == 18
    for case in expected:
        humans, machines = (
            read(case["dataset"], f"{w}_annotations.json") for w in ("human", "llm")
        )
        options = {key: case[key] for key in ("epsilon", "scoring", "q")}
        found = alt_test(machines[case["llm"]], humans, **options)
        assert (found.winning_rate, found.advantage_probability, found.passed) == pytest.approx(
            (case["winning_rate"], case["advantage_probability"], case["passed"])
        )
