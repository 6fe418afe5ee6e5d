"""Contracts as a reviewer meets them: through a sitting, with detours."""

import pytest

from labeltui.model.activity import Fix, FixAction
from labeltui.model.verdict import Answer
from labeltui.study.certifying.queue import certify_queue
from labeltui.study.certifying.testing import VerdictStates, passed_on
from labeltui.study.core.blindness import record_sightings
from labeltui.study.core.rubrics import find_rubric, use_rubric
from labeltui.study.core.study import Study
from labeltui.study.reviewing.copies import hand_out, merge_copy
from labeltui.study.reviewing.sitting import GridCell, Queue, ReviewScope, Sitting
from labeltui.views.contracts import countdown
from tests.contracts.bench import FLAG, Bench
from tests.steps import after_tests, contracts_now


def work(study, reviewer, count, **details):
    sitting = Sitting(study, reviewer)
    sitting.narrow(ReviewScope(queue=Queue.CERTIFY))
    for _ in range(count):
        sitting.answer(sitting.unanswered(), Answer.FINE, bulk=True, **details)
        sitting.step(1)
    sitting.pause()


def flag(sitting):
    row = [criterion.id for criterion in sitting.criteria].index(FLAG)
    sitting.answer([GridCell(row, 0)], Answer.FAILING)


def last_state(study, judge):
    entry = study.lineup.entries(study.random_order(study.lineup)[-1])[0]
    return after_tests(VerdictStates)(study).of(judge, entry)


def test_coming_round_to_the_judge_before_leaving_erases_no_error(bench):
    judge = bench.judge(flags=[0])
    bench.results()
    sitting = Sitting(bench.study, bench.me)
    sitting.answer(sitting.unanswered(), Answer.FINE)
    record_sightings(bench.study, bench.me, [sitting.subject.key], [judge])
    sitting.refresh()
    flag(sitting)
    assert bench.result().sample.wrong == []
    sitting.step(1)
    bench.review([0], faults=[0], reviewer=bench.team(1)[0])
    assert bench.result().sample.wrong == [True]


def test_a_copy_meets_no_test_and_accepts_nothing_until_it_is_merged(bench, tmp_path):
    judge = bench.judge()
    (path,) = hand_out(bench.study, [bench.me.name], tmp_path / "copies")
    with Study(path) as copy:
        work(copy, bench.me, 30)
        assert contracts_now(copy)[0].status == "insufficient"
        assert last_state(copy, judge) == "unaccepted"
    merge_copy(bench.study, path)
    assert (bench.result().status, last_state(bench.study, judge)) == ("met", "accepted")


def test_contracts_on_fatal_stand_aside_when_the_rubric_has_no_fatal_criterion(bench):
    use_rubric(bench.study, find_rubric("weighted-v1"))
    bench.add(schema="score_rate")
    judge = bench.judge(score=100)
    bench.results()
    work(bench.study, bench.me, 30, score=100)
    assert (after_tests(countdown)(bench.study), last_state(bench.study, judge)) == (
        "judge's test: passed, but proves little",
        "accepted",
    )
    assert len(certify_queue(bench.study, bench.me)) == 8


def test_a_range_says_that_it_leaves_out_the_flagged_clusters_that_were_shown(bench):
    flagged = range(0, 120, 4)
    judge = bench.judge(flags=flagged)
    record_sightings(bench.study, bench.me, [bench.keys[place] for place in flagged], [judge])
    bench.results()
    work(bench.study, bench.me, 10)
    assert "says nothing of 30 of the 120 clusters" in bench.results()[1].claim


def test_skips_alone_meet_no_range(bench):
    bench.judge()
    bench.results()
    for place in range(10):
        bench.skip(place)
    assert (bench.results()[1].status, bench.results()[1].needed) == ("insufficient", 10)
    bench.review(range(10))
    assert bench.results()[1].status == "met"


def test_one_assisted_reviewer_does_not_hold_up_a_team(bench):
    bench.only("distributional")
    judge, team = bench.judge(), bench.team()
    bench.results()
    record_sightings(bench.study, team[2], [bench.keys[2]], [judge])
    for reviewer in team:
        work(bench.study, reviewer, 20)
    assert bench.result().status == "met"


def test_a_verdict_that_a_person_contradicts_is_not_accepted(tmp_path):
    bench = Bench(tmp_path / "s", arms="ab")
    judge = bench.judge(bundled_prompt=True)
    bench.review(range(30))
    sitting = Sitting(bench.study, bench.me)
    sitting.open(bench.order[100])
    flag(sitting)
    states = after_tests(VerdictStates)(bench.study)
    assert [states.of(judge, entry) for entry in sitting.columns] == ["unaccepted", "accepted"]
    bench.study.close()


def test_a_lone_reviewer_who_has_seen_the_verdicts_is_told_that_it_takes_another(bench):
    judge = bench.judge()
    bench.results()
    record_sightings(bench.study, bench.me, bench.keys, [judge])
    assert "seen verdicts on 120 of the clusters" in bench.result().warnings[0]
    assert bench.result().next_step.startswith("Have a new reviewer do about")
    assert after_tests(countdown)(bench.study) == "judge's test: needs a new reviewer"
    bench.team(1)
    assert bench.result().warnings == []
    assert after_tests(countdown)(bench.study).startswith("first answer in about")


def test_earlier_reviews_do_not_serve_confidences_that_were_rerun_to_match_them(bench):
    bench.review(range(30))
    bench.judge(flags=[3], places=range(30), confidence=0.9, bundled_prompt=True)
    bench.judge(flags=[3], confidence=lambda place: 0.5 if place == 3 else 0.9, bundled_prompt=True)
    assert bench.result().sample.draws == []


def test_a_cascade_that_does_not_fit_the_study_holds_back_no_judge(bench):
    bench.only(method="split", judge=("cheap", "strong"), level=2)
    assert passed_on(bench.study, "strong") is None


@pytest.mark.parametrize("arms", [[None], ["a+fixes"], [None, "a+fixes"]])
def test_one_review_serves_the_contracts_on_an_arm_and_on_its_fixes(tmp_path, arms):
    bench = Bench(tmp_path / "s", size=12)
    study, (arm,) = bench.study, bench.study.arms()
    fix = Fix(
        reviewer=bench.me.id, arm=arm.id, subject=bench.keys[1], action=FixAction.EDITED, text="New"
    )
    study.store.fixes.add([fix])
    bench.only(arm=arms[0])
    for name in arms[1:]:
        bench.add(id="fixed", arm=name)
    bench.judge()
    bench.results()
    sitting = Sitting(study, bench.me)
    sitting.narrow(ReviewScope(queue=Queue.CERTIFY))
    asked = []
    while sitting.subject.key != bench.keys[3]:
        asked.append([sitting.criteria[cell.row] for cell in sitting.unanswered()])
        sitting.answer(sitting.unanswered(), Answer.FINE)
        sitting.step(1)
    assert [result.sample.wrong for result in bench.results()] == [[False] * 3] * len(arms)
    # The two labels that both arms share come again, with only the questions on their siblings.
    again = [own for own in asked if all(criterion.siblings for criterion in own)]
    assert (len(asked) - len(again), len(again)) == (3, 2 * (len(arms) - 1))
    study.close()


def test_the_queue_can_be_planned_later_and_the_open_cluster_stays(bench):
    judge = bench.judge(places=range(120))
    record_sightings(bench.study, bench.me, bench.keys[:3], [judge])
    bench.results()
    sitting = Sitting(bench.study, bench.me, plans_later=True)
    assert (sitting.awaits_queue, sitting.subject.key) == (True, bench.keys[0])
    sitting.take_queue(certify_queue(bench.study, bench.me))
    assert [subject.key for subject in sitting.queue[:3]] == [bench.keys[n] for n in (0, 3, 4)]
    sitting.step(1)
    resumed = Sitting(bench.study, bench.me, plans_later=True)
    assert (resumed.awaits_queue, resumed.subject.key) == (True, bench.keys[3])
    resumed.step(1)
    assert (resumed.awaits_queue, resumed.subject.key) == (False, bench.keys[4])


def test_a_copy_opens_no_cluster_before_it_knows_its_share(bench, tmp_path):
    names = [reviewer.name for reviewer in bench.team(2)]
    with Study(hand_out(bench.study, names, tmp_path / "copies")[1]) as copy:
        sitting = Sitting(copy, bench.me, plans_later=True)
        assert (sitting.awaits_queue, sitting.subject.key) == (False, bench.keys[1])
