import json
import random

import pytest

from labeltui.model.errors import UserError
from labeltui.model.rater import Role
from labeltui.model.tree import Label
from labeltui.model.verdict import Answer, Verdict
from labeltui.settings import bundled_folder
from labeltui.study.comparing.filters import StatsFilter, declare_pair, filter_by_names
from labeltui.study.comparing.grids import grid_of
from labeltui.study.core.rubrics import find_rubric, use_rubric
from labeltui.study.core.study import Study
from labeltui.study.fixing.fixes import fix_label
from labeltui.study.loading.finding import find_files
from labeltui.study.loading.load import load_into
from labeltui.views.status import status_data, status_lines
from tests.builders import (
    add_tree,
    make_study,
    make_tree,
    rate,
    simulated_judge,
    simulated_reviewer,
)


def flat_study(tmp_path, arms, clusters):
    return make_study(tmp_path / "s.labeltui", arms, top=clusters, children=0)


def arm_fails(arm, *criteria):
    return lambda entry, criterion: entry.arm.name == arm and criterion.id in criteria


def by_arm(data, rater=None):
    return {row["arm"]: row for row in data["arms"] if rater in (None, row["rater"])}


def pair_of(data, a, b):
    return next(row for row in data["comparisons"] if {row["a"], row["b"]} == {a, b})


def text_of(study, view=None):
    return "\n".join(status_lines(study, view or StatsFilter(), 500, details=True))


def loaded(tmp_path, *sources):
    return Study(load_into(tmp_path / "s.labeltui", find_files(list(map(str, sources))), "x").path)


def test_array_scores_are_the_judgments_clamped(study):
    judge, rng, rubric = simulated_judge(study), random.Random(1), study.rubric
    entries = [e for subject in study.lineup.clusters() for e in study.lineup.entries(subject)]
    study.store.verdicts.add(
        Verdict.on(e, c, rng.choice(list(Answer)), rater=judge.id, rubric=rubric.version)
        for e in entries
        for c in rubric.label_criteria
    )
    rates = [study.sheet(judge).judgment(entry).score_rate for entry in entries]
    assert min(filter(None, rates)) < 0
    expected = [float("nan") if rate is None else max(rate, 0) for rate in rates]
    assert list(grid_of(study, judge).rates().ravel()) == pytest.approx(expected, nan_ok=True)


def test_a_paired_test_names_a_winner_where_intervals_overlap(tmp_path):
    with flat_study(tmp_path, "ab", 8) as study:
        rate(study, simulated_judge(study), fails=arm_fails("a", "SCAN_LENGTH"))
        data = status_data(study)
    assert data["headline"] == "b is shown to be better than a (8 clusters)."
    arms, pair = by_arm(data), pair_of(data, "a", "b")
    assert (arms["a"]["mean"], arms["a"]["n"], arms["a"]["wins"]) == (75 / 80, 8, 0)
    assert arms["b"]["wins"] == 8
    assert (pair["overlap"], pair["p"], pair["winner"]) == (True, 2 / 256, "b")


def test_five_arms_on_eight_clusters_need_a_declared_pair(tmp_path):
    with flat_study(tmp_path, "abcde", 8) as study:
        declare_pair(study, [arm.id for arm in study.arms()[:2]])
        rate(study, simulated_judge(study), fails=arm_fails("a", "COV_MAIN_TOPIC"))
        data = status_data(study)
        assert [pair_of(data, "a", other)["winner"] for other in "bc"] == ["b", None]
        assert "after the first verdicts" not in text_of(study)

        declare_pair(study, [])
        assert pair_of(status_data(study), "a", "b")["p"] == 10 * 2 / 256
        assert "Too few clusters to ever tell: labels differ in 8, and a test needs 9" in text_of(
            study
        )

        declare_pair(study, [arm.id for arm in study.arms()[:3:2]])
        assert "after the first verdicts" in text_of(study)


def test_identical_labels_never_differ(tmp_path):
    with flat_study(tmp_path, "a", 10) as study:
        reviewer = simulated_reviewer(study)
        rate(study, reviewer, fails=arm_fails("a", "DIST_SIBLING"))
        # The new sibling leaves the sibling criteria of the other nine labels unanswered.
        fix_label(study, reviewer, study.arms()[0], study.lineup.clusters()[0].key, Label("New"))
        data = status_data(study)
    arms, pair = by_arm(data), pair_of(data, "a", "a+fixes")
    assert arms["a+fixes"]["mean"] > arms["a"]["mean"]
    assert (pair["n"], pair["difference"], pair["labels_differ"], pair["p"]) == (9, 0, 0, 1)
    assert arms["a+fixes"]["wins"] == 0


def test_a_higher_total_with_more_fatal_flags_is_a_trade_off(tmp_path):
    with flat_study(tmp_path, "ab", 8) as study:
        first = arm_fails("a", "MISSING_VISIBLE_AXIS")
        second = arm_fails("b", "GROUND_LABEL", "DESC_BOUNDARY")
        rate(study, simulated_judge(study), fails=lambda *cell: first(*cell) or second(*cell))
        text = text_of(study)
    assert "It has more serious faults, though." in " ".join(text.split())
    assert "“a” outscores “b” but has more serious faults" in text
    assert "has worse coverage" in text
    assert "“b” loses most to “a” on “Ungrounded word”: it is worse in 8 of 8" in text


def test_the_consensus_is_of_judges_without_juries(study):
    rate(study, simulated_judge(study, "x"), fails=arm_fails("a", "COV_MAIN_TOPIC"))
    rate(study, simulated_judge(study, "y"), fails=arm_fails("a", "DESC_BOUNDARY"))
    for other in (simulated_reviewer(study), simulated_judge(study, "jury", Role.JURY)):
        rate(study, other, fails=arm_fails("b", "COV_MAIN_TOPIC"))
    arms = by_arm(status_data(study), "consensus")
    assert (arms["a"]["mean"], arms["b"]["mean"]) == (65 / 80, 1)
    assert (arms["b"]["n"], arms["b"]["wins"]) == (6, 12)


def test_label_sets_are_reported_apart(study):
    judge = simulated_judge(study)
    rate(study, judge, fails=arm_fails("a", "SCAN_LENGTH"))
    rate(study, judge, [study.lineup.label_set()], fails=arm_fails("b", "SET_COVERAGE"))
    data = status_data(study)
    assert by_arm(data)["b"]["n"] == 6
    assert {row["arm"]: row["score_rate"] for row in data["label_sets"]} == {"a": 1, "b": 0.7}
    assert "Ahead on single labels: b. Ahead on the label set: a." in text_of(study)
    assert status_data(study, StatsFilter(level=2))["label_sets"] == []


def test_arms_of_other_trees_get_means_but_no_test(study):
    judge, other = simulated_judge(study), make_tree(top=3, children=0, salt="!")
    add_tree(study, other, ["c"])
    rate(study, judge)
    assert "Not scored, and on another tree: c" in text_of(study)
    study.store.meta.set("tree", other.id)
    rate(study, judge, fails=arm_fails("c", "COV_MAIN_TOPIC"))
    study.store.meta.set("tree", None)
    data = status_data(study)
    pair = pair_of(data, "a", "c")
    assert (by_arm(data)["c"]["n"], by_arm(data)["c"]["mean"]) == (3, 0.75)
    assert (pair["paired"], pair["p"], pair["winner"]) == (False, None, None)
    assert "these scores name no winner" in text_of(study)
    assert "c" not in by_arm(status_data(study, StatsFilter(level=2)))
    with pytest.raises(UserError, match="has other clusters"):
        filter_by_names(study, arms=["a", "c"])


def test_weighted_rubrics(study):
    rubric = use_rubric(study, find_rubric("weighted-v1"))
    for rater, scores in (
        (simulated_reviewer(study), (80, 40)),
        (simulated_judge(study), (70, 30)),
    ):
        study.store.verdicts.add(
            Verdict.on(e, c, Answer.of_score(s), score=s, rater=rater.id, rubric=rubric.version)
            for subject in study.lineup.clusters()
            for e, s in zip(study.lineup.entries(subject), scores, strict=True)
            for c in rubric.label_criteria
        )
    data = status_data(study)
    best = by_arm(data, "simulated")["a"]
    assert (best["mean"], best["fatal_rate"]) == (pytest.approx(0.8), None)
    assert "fatal_rate" in best["undefined"]
    assert pair_of(data, "a", "b")["winner"] == "a"
    assert (data["agreement"][0]["caught"], data["agreement"][0]["score_gap"]) == (
        30,
        pytest.approx(10),
    )
    assert "The mean score on each criterion, out of 100" in text_of(study)


@pytest.mark.parametrize("seed", range(6))
def test_sparse_answers_never_give_nan(tmp_path, seed):
    rng = random.Random(seed)
    with make_study(tmp_path / "s", "abc"[: 1 + seed % 3]) as study:
        rubric, lineup = study.rubric, study.lineup
        for rater in (simulated_reviewer(study), *(simulated_judge(study, n) for n in "xy")):
            study.store.verdicts.add(
                Verdict.on(e, c, rng.choice(list(Answer)), rater=rater.id, rubric=rubric.version)
                for subject in lineup.subjects.values()
                for e in lineup.entries(subject)
                for c in rubric.criteria(for_set=subject.is_set)
                if rng.random() < (0.02, 0.3)[seed % 2]
            )
        for view in (StatsFilter(), StatsFilter(level=1, classic=True)):
            assert json.dumps(status_data(study, view), allow_nan=False)
            assert "nan" not in text_of(study, view).split()


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_worst_arm_of_a_sample_loses_to_the_best(tmp_path, language):
    with loaded(tmp_path, bundled_folder("sample_data") / language) as study:
        assert pair_of(status_data(study), "careful", "hasty")["winner"] == "careful"
        assert "paired test is what decides" in " ".join(text_of(study).split())


def test_a_real_lenient_judge_shows_no_winner(tmp_path, real_data):
    sources = (real_data / "kouchou-ai-400", real_data / "kouchou-ai-400-judged")
    with loaded(tmp_path, *sources) as study:
        text = text_of(study)
    assert "no arm is clearly ahead" in text
    assert text.count("63-100%") == 3
    assert "ranges all overlap: the order of the scores alone proves nothing" in text
    assert "objects to almost nothing: 1 of 352" in text


def test_the_latest_verdict_stands_whatever_the_order_of_storing(study):
    reviewer, rubric = simulated_reviewer(study), study.rubric
    entry, criterion = study.lineup.entries(study.lineup.clusters()[0])[0], rubric.label_criteria[0]
    first, second, third = (
        Verdict.on(entry, criterion, answer, rater=reviewer.id, rubric=rubric.version)
        for answer in (Answer.FINE, Answer.FAILING, Answer.CLEARED)
    )
    for verdict, answered in ((second, 1), (first, 1), (third, 0)):
        study.store.verdicts.add([verdict])
        grid = grid_of(study, reviewer)
        assert grid.answered.sum() == grid.failing.sum() == answered


def test_the_consensus_averages_every_arm_over_the_same_judges(tmp_path):
    with flat_study(tmp_path, "a", 10) as study:
        rate(study, simulated_judge(study, "lenient"))
        add_tree(study, study.lineup.tree, ["b"])
        rate(study, simulated_judge(study, "strict"), fails=lambda _, c: c.id == "SCAN_LENGTH")
        arms = by_arm(status_data(study), "consensus")
        assert arms["a"]["mean"] == arms["b"]["mean"] < 1
        assert "not scored every arm: lenient" in text_of(study, StatsFilter(rater="consensus"))


def test_labels_that_differ_are_counted_among_the_scored_clusters(tmp_path):
    with flat_study(tmp_path, "ab", 20) as study:
        rate(study, simulated_judge(study), study.lineup.clusters()[:3])
        assert pair_of(status_data(study), "a", "b")["labels_differ"] == 3
        assert "ever tell" not in text_of(study)


def test_a_mean_that_leaves_out_an_unscored_fix_is_warned_of(study):
    rate(study, simulated_judge(study))
    assert "no score yet" not in text_of(study)
    key = study.lineup.clusters()[0].key
    fix_label(study, simulated_reviewer(study), study.arm_named("a"), key, Label("New", ""))
    warnings = json.dumps(status_data(study, StatsFilter())["warnings"])
    assert "Some labels of a+fixes have no score yet" in warnings
