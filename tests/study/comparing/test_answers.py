"""The sentences that Stats, Home, `status` and the report open with."""

import re

import pytest

from labeltui.model.preference import Choice
from labeltui.model.rater import Role
from labeltui.model.track_record import Showing
from labeltui.model.verdict import Answer, Verdict
from labeltui.stats.agreement import Counts
from labeltui.study.ab.sitting import AbSitting
from labeltui.study.comparing import CheckedBy, JudgeCheck, StatsFilter, Trust, statistics_of
from labeltui.study.core import keep_probe
from labeltui.study.judging import concede, disagreements
from labeltui.views.report.content import report_html
from labeltui.views.stats.answers import judges_answer, results_answer
from labeltui.views.stats.trust import overall_answer, trust_answer, verdicts_of
from tests.builders import make_study, rate, simulated_judge, simulated_reviewer
from tests.contracts.bench import FLAG, Bench


def fails_in(arms):
    return lambda entry, criterion: entry.arm.name in arms and criterion.id == "COV_TOP_AXES"


def prefer_b(study, times):
    votes = AbSitting(study, simulated_reviewer(study))
    for _ in range(times):
        is_left = votes.question.sides[0][0].arm.name == "b"
        votes.choose(Choice.LEFT if is_left else Choice.RIGHT)


def test_a_new_study_has_no_answer(study):
    assert (results_answer(study), judges_answer(study)) == ("", "")


@pytest.mark.parametrize(
    ("arms", "worse", "answer"),
    [
        ("ab", "", "no arm is clearly ahead."),
        ("ab", "a", "“b” is better than “a”. It beat “a” by 8 clusters to 0, which is more than"),
        ("abc", "ab", "“c” is the best. It beat “a” by 8 clusters to 0, which is more than luck."),
        (
            "abc",
            "c",
            "“a” is better than “c”. It beat “c” by 8 clusters to 0, which is more than luck. “b”",
        ),
        ("abcde", "d", "“a” leads “d” by 8 clusters to 0. Among this many arms, that is too few"),
    ],
)
def test_a_sweep_is_the_answer_and_says_whether_it_is_luck(tmp_path, arms, worse, answer):
    with make_study(tmp_path / "s.labeltui", arms, top=8, children=0) as study:
        rate(study, simulated_judge(study), fails=fails_in(worse))
        assert results_answer(study).startswith(f"By the scores of judge, {answer}")
        html = report_html(study)
        assert 0 < html.index(answer) < html.index("<table")


def test_peoples_sweep_goes_before_a_judge_that_says_otherwise(tmp_path):
    with make_study(tmp_path / "s.labeltui", top=8, children=0) as study:
        rate(study, simulated_judge(study), fails=fails_in("b"))
        prefer_b(study, 8)
        votes, scores = results_answer(study).split("By the scores of judge")
        assert votes.startswith("In blind A/B votes, “b” ") and "“a” by 8 to 0" in votes
        assert "“a” is better than “b”" in scores


def test_votes_are_held_back_as_on_the_ab_screen(tmp_path):
    with make_study(tmp_path / "s.labeltui", top=20, children=0) as study:
        prefer_b(study, 1)
        assert results_answer(study) == "Your latest answers are not in yet."
        prefer_b(study, 5)
        assert "“b” leads “a” by 5 to 0" in results_answer(study)


def test_a_single_report_counts_its_labels_and_asking_writes_nothing(tmp_path):
    with make_study(tmp_path / "s.labeltui", "a") as study:
        first = study.lineup.clusters()[0]
        rate(study, simulated_judge(study), fails=lambda e, c: c.fatal and e.subject == first)
        before = list(study.store.database.query("SELECT total_changes()")[0])
        assert results_answer(study) == "1 of 6 labels needs a fix."
        assert judges_answer(study).startswith("No person has checked judge yet.")
        assert list(study.store.database.query("SELECT total_changes()")[0]) == before


def test_a_judge_that_never_objects_is_not_trusted_for_its_agreement(study):
    rate(study, simulated_judge(study, "blunt"))
    assert "blunt found almost no fault" in judges_answer(study)
    rate(study, simulated_reviewer(study), fails=fails_in("a"))
    assert judges_answer(study) == (
        "blunt cannot be trusted alone. It caught 0 of 6 faults that reviewer simulated found,"
        " with no false alarm."
    )
    rate(study, simulated_judge(study, "builtin", Role.BUILTIN), fails=fails_in("a"))
    rate(study, simulated_judge(study, "sharp"), fails=fails_in("a"))
    assert judges_answer(study) == (
        "sharp looks trustworthy so far. It caught 6 of 6 faults that reviewer simulated found,"
        " with no false alarm."
    )
    in_full = overall_answer(statistics_of(study, StatsFilter()))
    assert in_full == f"{judges_answer(study)} Most faults slip past blunt."


def test_a_samples_key_does_not_speak_for_the_judges(study):
    rate(study, simulated_judge(study, "answer-key", Role.IMPORTED), fails=fails_in("a"))
    rate(study, simulated_judge(study, "builtin", Role.BUILTIN), fails=fails_in("b"))
    assert judges_answer(study).startswith("No person has checked the built-in judge yet.")
    rate(study, simulated_reviewer(study), fails=fails_in("a"))
    assert judges_answer(study).startswith("The built-in judge cannot be trusted alone.")


def test_the_built_in_judge_is_not_named_beside_ones_own(study):
    rate(study, simulated_judge(study, "builtin", Role.BUILTIN), fails=fails_in("b"))
    rate(study, simulated_judge(study, "mine"), fails=fails_in("b"))
    assert judges_answer(study).startswith("No person has checked mine yet.")


def test_agreeing_afterwards_changes_the_statistics_but_not_the_verdict(study):
    judge, me = simulated_judge(study), simulated_reviewer(study)
    rate(study, judge, fails=fails_in("b"))
    rate(study, me, fails=fails_in("a"))
    before = judges_answer(study)
    for found in disagreements(study, me, judge):
        concede(study, found)
    assert statistics_of(study, StatsFilter()).agreements[0].overall.counts.raw == 1
    assert judges_answer(study) == before and "caught 0 of 6" in before


def test_every_judge_is_held_to_all_the_faults_on_the_labels_that_it_judged(study):
    me, whole, partial = simulated_reviewer(study), *(simulated_judge(study, n) for n in "wp")
    *judged, _ = study.lineup.clusters()
    rate(study, me, fails=lambda e, c: e.arm.name == "a" and c.id in (FLAG, "COV_TOP_AXES"))
    rate(study, whole, judged, fails=fails_in("a"))
    easy = next(c for c in study.rubric.criteria(for_set=False) if c.id == "COV_TOP_AXES")
    study.store.verdicts.add(
        Verdict.on(entry, easy, Answer.FAILING, rater=partial.id, rubric=study.rubric.version)
        for entry, _ in map(study.lineup.entries, judged)
    )
    stats = statistics_of(study, StatsFilter(viewer=me.id))
    checks = {check.judge.name: check for check in verdicts_of(stats)}
    assert [(c.counts.faults, c.unchecked) for c in map(checks.get, "wp")] == [(10, 0), (10, 5)]
    assert trust_answer([checks["p"]]) == (
        "p cannot be trusted alone. It caught 5 of 10 faults that you found, but few serious ones."
        " What it missed, it has no way to check."
    )
    assert [found.unchecked for found in disagreements(study, me, partial)] == [True] * 5
    assert checks["p"].pair.overall.counts.faults == 5


def test_a_verdict_from_planted_faults_keeps_the_reviews_in_its_sentence(study):
    judge, me = simulated_judge(study), simulated_reviewer(study)
    rate(study, judge)
    rate(study, me, study.lineup.clusters()[:4], fails=fails_in("a"))
    keep_probe(study, judge, Showing(5, 73, 0, 10, 6))
    assert judges_answer(study, me) == (
        "judge cannot be trusted alone. It caught 5 of 73 planted faults,"
        " and 0 of 4 that you found."
    )


def test_minor_faults_caught_do_not_hide_serious_ones_missed(study):
    rate(study, simulated_judge(study), fails=lambda e, c: not c.fatal)
    rate(study, simulated_reviewer(study), fails=lambda e, c: not c.fatal or c.id == FLAG)
    assert re.fullmatch(
        r"judge cannot be trusted alone\. It caught \d+ of \d+ faults .*, but few serious ones\.",
        judges_answer(study),
    )


def test_a_failed_contract_goes_before_the_count_of_faults(tmp_path):
    bench = Bench(tmp_path / "s.labeltui")
    with bench.study:
        bench.judge(flags=range(0, 120, 2), bundled_prompt=True)
        bench.review(range(80), faults=[*range(0, 80, 2), *range(1, 80, 4)])
        assert "trusted only in part" in judges_answer(bench.study)
        bench.results()
        assert judges_answer(bench.study).startswith("judge cannot be trusted alone. It caught 40")


@pytest.mark.parametrize(
    ("by", "counts", "trust", "words"),
    [
        (CheckedBy.REVIEWS, (4, 0, 0, 90), Trust.TOO_EARLY, "too early"),
        (CheckedBy.REVIEWS, (4, 5, 0, 90), Trust.MISSES_MOST, "cannot be trusted"),
        (CheckedBy.REVIEWS, (5, 5, 5, 90), Trust.MISSES_SOME, "only in part"),
        (CheckedBy.REVIEWS, (8, 2, 8, 90), Trust.GOOD, "trustworthy so far"),
        (CheckedBy.REVIEWS, (10, 0, 11, 90), Trust.FALSE_ALARMS, "with 11 false alarms"),
        (CheckedBy.JUDGE, (10, 0, 0, 90), Trust.UNCHECKED, "No person has checked"),
        (CheckedBy.PLANTED, (10, 0, 0, 10), Trust.UNCHECKED, "10 of 10 faults planted"),
        (CheckedBy.PLANTED, (4, 6, 0, 10), Trust.MISSES_MOST, "4 of 10 planted faults"),
        (CheckedBy.PLANTED, (10, 0, 6, 4), Trust.FALSE_ALARMS, "with 6 false alarms"),
    ],
)
def test_only_people_can_earn_a_judge_trust(study, by, counts, trust, words):
    check = JudgeCheck(simulated_judge(study), by, Counts(*counts))
    assert check.trust is trust
    assert words in trust_answer([check])
