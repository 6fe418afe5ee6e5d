"""A quick version of benchmarks/contract_validity.py."""

import numpy as np
import pytest

from benchmarks import contract_validity as simulation


@pytest.mark.parametrize("cheat", simulation.CHEATS)
@pytest.mark.parametrize(("method", "runs", "every"), [("sequential", 10, 1), ("split", 3, 10)])
def test_a_judge_just_worse_than_the_target_seldom_passes(cheat, method, runs, every):
    rate, _ = simulation.false_passes(cheat, method, runs, every, size=100)
    assert rate <= simulation.DELTA


def test_without_the_rules_cheating_works():
    _, naive = simulation.false_passes(simulation.five_versions, "sequential", 3, 1, size=200)
    assert naive > 0.5


def test_looking_after_every_review_finds_the_same_passes_as_looking_once():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(8):
        world = simulation.World(rng, 30, error=0.3)
        world.new_judge()
        world.wrong = rng.random(30) < 0.3
        world.run_judge()
        statuses = []
        for cluster in range(30):
            world.review(cluster)
            statuses.append(world.check().status)
        assert ("met" in statuses) == (statuses[-1] in ("met", "violated"))
        seen.add("met" in statuses)
    assert seen == {True, False}


def test_a_good_judge_passes():
    judge, size, target = simulation.JUDGES["risk ~ Beta(0.3, 9.7)"]
    assert np.median([*simulation.reviews_to_pass(judge, size, 200)]) <= 1.1 * target


@pytest.mark.parametrize(("reviews", "faults"), [(20, 0.03), (50, 0.1), (100, 0.06)])
def test_prevalence_intervals_cover(reviews, faults):
    assert simulation.prevalence_coverage(reviews, faults, 0.9, 0.02, runs=500) >= 0.94
