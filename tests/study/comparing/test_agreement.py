from dataclasses import replace

import pytest

from labeltui.model.rater import Rater, Role
from labeltui.model.tree import Label
from labeltui.model.verdict import Answer, Verdict
from labeltui.stats.agreement import Counts
from labeltui.study.comparing.agreement import (
    Objections,
    agreement_between,
    group_agreements,
    rank_agreement,
    rater_pairs,
)
from labeltui.study.comparing.comparison import position_bias
from labeltui.study.comparing.filters import StatsFilter
from labeltui.study.core.blindness import record_sightings
from labeltui.views.judges import judge_warnings
from tests.builders import (
    make_arm,
    make_study,
    make_tree,
    rate,
    simulated_judge,
    simulated_reviewer,
)


def fails_on(*cells):
    return lambda entry, criterion: (entry.arm.name, entry.cluster_id, criterion.id) in cells


def warned(study, rater, words):
    return next((text for text in judge_warnings(study, rater) if words in text), None)


def test_counts_overall_by_criterion_and_on_fatal_flags(study):
    reviewer, judge = simulated_reviewer(study), simulated_judge(study)
    caught, missed = ("a", "1_0", "UNSUPPORTED_AXIS"), ("b", "2_1", "SCAN_LENGTH")
    rate(study, reviewer, fails=fails_on(caught, missed))
    rate(study, judge, fails=fails_on(caught, ("b", "1_1", "DUPLICATE_SIBLING")))
    found = agreement_between(study, reviewer, judge)
    assert found.overall.counts == Counts(1, 1, 1, 6 * 2 * 11 - 3)
    assert found.overall.clusters == 6
    assert found.criteria["SCAN_LENGTH"].counts == Counts(0, 1, 0, 11)
    assert found.fatal.counts == Counts(1, 0, 1, 10)
    assert agreement_between(study, reviewer, judge, level=1).overall.counts == (1, 0, 1, 42)


def test_a_shared_wording_is_one_cell(tmp_path):
    tree = make_tree()
    arms = [
        make_arm(tree, name, lambda c, name=name: Label(name + c.id if c.id == "1_0" else c.id))
        for name in "abc"
    ]
    with make_study(tmp_path / "s", arms, tree) as study:
        reviewer, judge = simulated_reviewer(study), simulated_judge(study)
        for rater in (reviewer, judge):
            rate(study, rater, fails=lambda e, c: (e.cluster_id, c.id) == ("1_1", "DIST_SIBLING"))
        assert agreement_between(study, reviewer, judge).overall.counts == (1, 0, 0, 8 * 11 - 1)


def test_only_what_both_answered_counts(study):
    reviewer, judge = simulated_reviewer(study), simulated_judge(study)
    subject, rubric = study.lineup.clusters()[0], study.rubric
    rate(study, reviewer, [subject])
    rate(study, judge)
    entry, criterion = study.lineup.entries(subject)[0], rubric.label_criteria[0]
    unsure = Verdict.on(entry, criterion, Answer.UNSURE, rater=reviewer.id, rubric=rubric.version)
    study.store.verdicts.add([unsure])
    assert agreement_between(study, reviewer, judge).overall.counts.n == 21


def test_a_judges_examples_are_left_out(study):
    example = study.lineup.clusters()[0]
    reviewer, judge = simulated_reviewer(study), simulated_judge(study, examples=[example.key])
    for rater in (reviewer, judge):
        rate(study, rater, fails=lambda entry, _: entry.subject == example)
    found = agreement_between(study, reviewer, judge)
    assert (found.overall.counts.faults, found.overall.clusters, found.examples) == (0, 5, 1)


def test_assisted_reviews_count_and_are_marked(study):
    reviewer, judge = simulated_reviewer(study), simulated_judge(study)
    builtin = simulated_judge(study, "builtin", Role.BUILTIN)
    first, second, third, *_ = study.lineup.clusters()
    rate(study, judge)
    rate(study, builtin)
    rate(study, reviewer, [first], blind=False)
    record_sightings(study, reviewer, [second.key], [builtin])
    rate(study, reviewer, [second, third])
    record_sightings(study, reviewer, [third.key], [builtin, judge])
    found = agreement_between(study, reviewer, judge)
    assert (found.overall.clusters, found.assisted) == (3, 1)
    assert agreement_between(study, reviewer, builtin).assisted == 2


def test_settled_answers_and_juries_do_not_echo_their_sources(study):
    people = [simulated_reviewer(study, name) for name in ("x", "y")]
    settled = study.enrol(Rater(name="settled", role=Role.SETTLED))
    jury = simulated_judge(study, "jury", Role.JURY)
    for rater in (*people, settled, jury):
        rate(study, rater, fails=lambda entry, _: entry.arm.name == "a")
    pairs = {(a.name, b.name) for a, b in rater_pairs(study.raters())}
    assert pairs == {("x", "y"), ("x", "jury"), ("y", "jury"), ("settled", "jury")}
    assert group_agreements(study, study.raters()) == []
    rate(study, simulated_judge(study), fails=lambda entry, _: entry.arm.name == "a")
    (group,) = group_agreements(study, study.raters())
    assert ([r.name for r in group.raters], group.overall) == (["x", "y", "judge"], 1)


@pytest.mark.parametrize(
    ("failing", "verdicts", "warned"),
    [(1, 352, True), (1, 88, True), (0, 22, False), (2, 88, False), (30, 1000, False)],
)
def test_objecting_to_almost_nothing(failing, verdicts, warned):
    assert Objections(failing, verdicts).almost_nothing is warned


def test_judges_are_warned_of_but_reviewers_are_not(tmp_path):
    tree = make_tree()
    arms = [replace(make_arm(tree, "own"), made={"model": "small"}), make_arm(tree, "other")]
    with make_study(tmp_path / "s", arms, tree) as study:
        reviewer, judge = simulated_reviewer(study), simulated_judge(study, model="lab/Small")
        rate(study, reviewer)
        rate(study, judge)
        assert "0 of 132" in warned(study, judge, "almost nothing")
        assert "labels of own," in warned(study, judge, "also wrote")
        assert warned(study, reviewer, "almost nothing") is None
        assert warned(study, simulated_judge(study, "k", model="large"), "also wrote") is None


def test_rankings_use_the_clusters_that_both_rated(study):
    reviewer, judge = simulated_reviewer(study), simulated_judge(study)
    top = study.lineup.clusters(1)
    rate(study, reviewer, top, fails=lambda entry, _: entry.arm.name == "a")
    rate(study, judge, fails=lambda entry, _: (entry.arm.name == "a") == (entry.subject in top))
    ranks = rank_agreement(study, reviewer, judge, StatsFilter())
    assert (ranks.tau, ranks.rho, ranks.grade, ranks.clusters) == (1, 1, "high", 2)
    assert [ranks._replace(tau=x).grade for x in (0.7, 0.4, 0.39)] == ["high", "medium", "low"]


@pytest.mark.parametrize("favours_first", [True, False])
def test_position_bias_is_not_mistaken_for_a_better_arm(tmp_path, favours_first):
    with make_study(tmp_path / "s", top=12, children=0) as study:
        judge, rubric = simulated_judge(study), study.rubric
        details = {"rater": judge.id, "rubric": rubric.version, "shown": 2}
        for number, subject in enumerate(study.lineup.clusters()):
            for column, entry in enumerate(study.lineup.entries(subject)):
                position = (column + number) % 2
                answer = Answer.FAILING if (position if favours_first else column) else Answer.FINE
                study.store.verdicts.add(
                    [
                        Verdict.on(
                            entry, rubric.label_criteria[0], answer, position=position, **details
                        )
                    ]
                )
        bias = position_bias(study, judge)
        assert (bias.first_won, bias.n, bias.chance) == (12 if favours_first else 6, 12, 0.5)
        assert bias.biased is favours_first
