import pytest

from labeltui.model.contract import RetestPolicy
from labeltui.study.certifying.testing import start_tests
from tests.builders import make_tree
from tests.contracts.bench import Bench


def estimates(bench, *policy):
    return bench.result(*policy).outcome.figures["estimates"]


def together(bench, team, places, faults=()):
    for reviewer in team:
        bench.review(places, faults, reviewer)


def test_a_prevalence_range_refreshes_in_steps_and_ends_as_a_point(bench):
    faults = range(0, 120, 10)
    bench.only("ppi", max_width=0.05)
    bench.judge(faults, bundled_prompt=True)
    bench.review(range(37), faults)
    (row,) = estimates(bench)
    assert (bench.result().status, row["reviewed"], row["judge_alone"]) == ("insufficient", 30, 0.1)
    assert row["low"] < 0.1 < row["high"] < row["reviews_only"][1]
    assert (
        estimates(bench, RetestPolicy.NOW)[0]["reviewed"] == estimates(bench)[0]["reviewed"] == 37
    )
    bench.review(range(37, 120), faults)
    assert (bench.result().status, estimates(bench)[0]["low"]) == (
        "met",
        estimates(bench)[0]["high"],
    )
    assert not any(look.number for look in bench.study.store.looks.find())


def test_unanswered_draws_widen_a_range_both_ways(bench):
    bench.only("ppi")
    bench.judge(bundled_prompt=True)
    bench.review(range(114), faults=range(6))
    for place in range(114, 120):
        bench.skip(place)
    assert (estimates(bench)[0]["low"], estimates(bench)[0]["high"]) == (0.05, 0.1)


def test_reviews_from_before_a_tuned_judge_are_facts_but_no_sample(bench):
    bench.only("ppi", schema="stars")
    bench.review(range(60), faults=range(60))
    bench.judge(prompt="tuned")
    assert bench.result().needed == 10
    bench.review(range(60, 70))
    (row,) = estimates(bench)
    assert (row["reviewed"], row["clusters"], row["judge_alone"]) == (70, 120, 5)
    assert row["low"] < row["high"] == 4.5
    assert row["approximate"] == [4.5, 4.5]


def test_a_mean_allows_for_the_last_undrawn_clusters(bench):
    bench.only("ppi", schema="score_rate")
    bench.judge(bundled_prompt=True)
    bench.review(range(118))
    assert estimates(bench, RetestPolicy.NOW)[0]["low"] == pytest.approx(118 / 120)


@pytest.mark.parametrize(("by", "groups"), [("level", ["1", "2"]), ("cluster", ["1_0", "1_1"])])
def test_ranges_by_group(tmp_path, by, groups):
    bench = Bench(tmp_path / "s", arms="ab", tree=make_tree(top=2, children=9))
    bench.only("ppi", by=by)
    bench.judge(bundled_prompt=True)
    bench.review(range(10))
    rows = estimates(bench)
    assert [(row["arm"], row["group"]) for row in rows] == [(a, g) for a in "ab" for g in groups]
    assert sum(row["clusters"] for row in rows) == 40
    bench.study.close()


def test_a_budget_buys_more_at_a_looser_target(bench):
    bench.only("budget_first", human_usd=30, usd_per_review=0.5)
    bench.judge(bundled_prompt=True)
    bench.review(range(19))
    assert bench.result().needed == 1
    bench.review([19])
    figures = bench.result().outcome.figures
    assert (bench.result().status, figures["reviews"], figures["minutes"]) == ("met", 60, 1)
    assert [row["share"] for row in figures["certifiable"]] == [0, 0, 1, 1, 1]
    assert 0 < figures["widths"][0]["width"] < 0.15


def test_as_good_as_a_reviewer_is_tested_at_doubling_milestones(bench):
    team, faults = bench.team(), range(0, 120, 4)
    bench.only("no_worse_than_human")
    bench.judge([*faults, *range(30, 120)], bundled_prompt=True)
    together(bench, team[:2], range(30), faults)
    assert (bench.result().status, bench.result().needed) == ("insufficient", 30)
    together(bench, team[2:], range(30), faults)
    result = bench.result()
    assert (result.status, result.outcome.look, result.warnings) == ("met", 1, [])
    together(bench, team, range(30, 59), faults)
    assert bench.result(RetestPolicy.RETEST).status == "met"
    together(bench, team, [59], faults)
    assert (bench.result().status, bench.result().outcome.look) == ("violated", 2)


def test_a_judge_clearly_worse_than_the_reviewers_is_infeasible(bench):
    bench.only("no_worse_than_human", schema="stars")
    bench.judge(bundled_prompt=True)
    together(bench, bench.team(), range(30), range(0, 30, 2))
    assert bench.result().status == "infeasible"


def test_skipping_hard_clusters_together_does_not_help_the_judge(bench):
    team, hard = bench.team(), range(0, 40, 5)
    bench.only("no_worse_than_human")
    bench.judge(hard, bundled_prompt=True)
    together(bench, team, [n for n in range(40) if n not in hard])
    for reviewer in team:
        bench.review(hard, reviewer=reviewer, blind=False)
    assert (bench.result().status, bench.result().outcome.look) == ("insufficient", 1)


def test_a_judge_that_wavers_where_reviewers_split_is_close_to_them(bench):
    team, split = bench.team(), range(0, 120, 2)
    bench.only("distributional", max_distance=0.15)
    bench.judge(confidence=lambda n: 2 / 3 if n in split else 1.0)
    start_tests(bench.study)
    together(bench, team[:2], range(30))
    assert bench.result().needed == 60
    together(bench, team[2:], range(30), split)
    (row,) = bench.result().outcome.figures["distances"]
    assert (bench.result().status, row["distance"]) == ("met", pytest.approx(0, abs=1e-7))
    assert row["never_objecting"] == pytest.approx(0.4368919 / 2)
    assert row["between_halves"] > 0


def test_distances_by_a_reviewer_attribute(bench):
    team = bench.team(6)
    bench.only("distributional", max_distance=0.6, groups_by="side", distribution_k=6)
    bench.judge(bundled_prompt=True)
    together(bench, team[:3], range(20))
    together(bench, team[3:], range(20), range(20))
    assert "No reviewer has the attribute side" in bench.result().statement
    for n, reviewer in enumerate(team):
        bench.study.store.raters.update(reviewer.id, config={"side": "lax" if n < 3 else "strict"})
    rows = bench.result().outcome.figures["distances"]
    assert [row["distance"] for row in rows[1:]] == [0, 1]
    assert bench.result().status == "infeasible"
    assert bench.result().outcome.reason.startswith("side = strict")
