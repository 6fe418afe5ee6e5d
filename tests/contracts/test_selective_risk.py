import threading
from collections import Counter
from dataclasses import replace

import pytest

from labeltui.contracts.sample import coin
from labeltui.model.contract import RetestPolicy
from labeltui.model.rater import BUILTIN, Role
from labeltui.study.certifying.contracts import delete_contract, save_contract
from labeltui.study.certifying.costs import cost_of_change
from labeltui.study.certifying.testing import VerdictStates, passed_on, start_tests
from labeltui.views.contract_terms import change_warning
from labeltui.views.contracts import countdown
from tests.contracts.bench import Bench
from tests.steps import after_tests, contracts_now


def states(bench, rater):
    found, lineup = after_tests(VerdictStates)(bench.study), bench.study.lineup
    return Counter(found.of(rater, lineup.entries(subject)[0]) for subject in bench.order)


def passed(bench, **options):
    judge = bench.judge(bundled_prompt=True, **options)
    bench.review(range(30), faults=options.get("flags", ()))
    assert bench.result().status == "met"
    return judge


def test_the_countdown_is_right_about_a_flawless_judge(bench):
    assert after_tests(countdown)(bench.study) == "judge's test: not started"
    bench.judge()
    assert (after_tests(countdown)(bench.study), change_warning(cost_of_change(bench.study))) == (
        "first answer in about 10 reviews",
        None,
    )
    assert bench.result().needed == 28
    bench.review(range(27))
    assert bench.result().status == "insufficient"
    bench.review([27])
    assert after_tests(countdown)(bench.study) == "judge's test: passed, but proves little"
    assert "28 reviews no longer count" in change_warning(cost_of_change(bench.study))


def test_the_claim_is_a_count_and_a_silent_judge_is_called_out(bench):
    judge = bench.judge(bundled_prompt=True)
    bench.review(range(50), faults=[40])
    bench.skip(50)
    result = bench.result()
    assert "at most 11 of the 70 unreviewed" in result.claim
    assert result.evidence[0] == "Serious faults caught in the random sample: 0 of 1."
    assert "never objects would have passed too" in result.warnings[0]
    assert states(bench, judge) == {"accepted": 70, "unaccepted": 50}
    assert states(bench, bench.me) == {"human": 120}


def test_a_judge_that_finds_the_faults_gets_no_warning(bench):
    passed(bench, flags=range(0, 120, 5))
    assert (bench.result().evidence[0], bench.result().warnings) == (
        "Serious faults caught in the random sample: 6 of 6.",
        [],
    )


def test_only_confident_verdicts_are_accepted(bench):
    unsure = range(0, 120, 4)
    judge = bench.judge(unsure, bundled_prompt=True, confidence=lambda n: 0.9 if n % 4 else 0.6)
    bench.review(range(40))
    assert states(bench, judge)["accepted"] == 60


def test_a_verdict_that_a_rerun_changed_is_not_accepted(bench):
    judge = passed(bench)
    bench.judge(flags=[100], places=[100, 101], bundled_prompt=True)
    assert states(bench, judge)["accepted"] == 89


def test_a_change_is_stale_then_met_on_the_next_look(bench):
    first = passed(bench)
    second = bench.judge(places=range(5), prompt="stricter")
    assert [result.status for result in bench.results()] == ["stale", "stale"]
    bench.judge(prompt="stricter")
    assert (bench.result().status, states(bench, first)["pending_recert"]) == ("stale", 90)
    bench.review([30])
    assert (bench.result().status, states(bench, second)["pending_recert"]) == ("insufficient", 89)
    bench.review(range(31, 70))
    assert (bench.result().status, bench.result().outcome.look) == ("met", 2)
    assert (states(bench, first), states(bench, second)["accepted"]) == ({"unaccepted": 120}, 50)


def test_violated_withdraws_acceptance(bench):
    judge = passed(bench)
    bench.review(range(30, 43), faults=range(120))
    assert (bench.result().status, after_tests(countdown)(bench.study)) == (
        "violated",
        "judge's test: pass withdrawn",
    )
    assert states(bench, judge) == {"unaccepted": 120}


def test_infeasible_takes_a_test_and_not_one_error(bench):
    bench.judge(bundled_prompt=True)
    bench.review([0], faults=[0])
    assert bench.result().status == "insufficient"
    bench.review(range(1, 8), faults=range(8))
    assert (bench.result().status, bench.result().needed) == ("infeasible", None)
    assert bench.result().claim.startswith("Target:")


def test_a_tiny_study_says_so(tmp_path):
    bench = Bench(tmp_path / "tiny", size=8)
    bench.judge()
    assert "every cluster needs a review" in bench.result().statement
    bench.study.close()


def test_looks_are_spent_by_reading_data_and_never_given_back(bench):
    def look_after(change, reviews=()):
        change()
        look = bench.result().outcome.look
        bench.review(reviews)
        return look

    assert look_after(lambda: bench.judge(name=BUILTIN, role=Role.BUILTIN), [0]) == 1
    assert look_after(lambda: bench.judge(prompt="unread")) == 1
    assert look_after(lambda: bench.judge(prompt="a"), [1]) == 1
    assert look_after(lambda: bench.judge(prompt="b"), [2]) == 2
    assert look_after(lambda: bench.judge(prompt="a"), [3]) == 3
    assert look_after(lambda: bench.only(id="renamed"), [4]) == 3
    assert look_after(lambda: bench.only(error=0.2), [5]) == 4
    assert look_after(lambda: bench.only(error=0.1), [6]) == 5
    assert look_after(lambda: bench.only(schema="stars")) == 1


def test_two_contracts_on_a_schema_take_two_looks_and_both_must_consent(bench):
    judge = passed(bench)
    bench.add(id="strict", error=0.02)
    first, _, second = bench.results()
    assert (first.status, first.withheld_by, second.outcome.look) == ("met", ["strict"], 2)
    assert states(bench, judge) == {"unaccepted": 120}
    delete_contract(bench.study, "strict")
    assert states(bench, judge)["accepted"] == 90


def test_an_edit_before_any_review_costs_no_look_beside_another_contract(bench):
    bench.judge(prompt="a")
    first = bench.result().contract

    def looks_after(error):
        save_contract(bench.study, replace(first, error=error), first.id)
        return sorted(r.outcome.look for r in bench.results() if r.outcome.look)

    bench.add(id="second", error=0.2)
    assert [looks_after(error) for error in (0.1, 0.12, 0.15)] == [[1, 2]] * 3
    bench.review([0])
    assert looks_after(0.1) == [2, 3]


def test_an_untested_threshold_is_marked_as_such(bench):
    bench.only("threshold_legacy", threshold=0.8)
    judge = bench.judge(bundled_prompt=True, confidence=lambda n: 0.8 if n % 2 else 0.79999)
    bench.review(range(10), faults=[1, 2])
    assert "Not a guarantee: 1 of 5" in bench.result().statement
    assert states(bench, judge)["accepted_uncertified"] == 55
    bench.review(range(10, 70))
    bench.add(id="tested")
    assert bench.results()[1].status == "met"
    assert states(bench, judge) == {"accepted": 25, "unaccepted": 95}


def test_per_class_shows_up_a_judge_whose_flags_are_wrong(bench):
    bench.judge(flags=range(110, 120), bundled_prompt=True)
    bench.only(per_class=True)
    bench.review(range(100))
    assert bench.result().status == "insufficient"
    assert [c["alpha"] for c in bench.result().outcome.figures["classes"]] == pytest.approx(
        [bench.result().alpha / 2] * 2
    )
    bench.review(range(100, 113))
    assert bench.result().status == "infeasible"
    assert bench.result().outcome.reason.startswith("Judged faulty")


@pytest.mark.parametrize(
    ("schema", "tolerance", "wrong"),
    [
        ("UNSUPPORTED_AXIS", None, True),
        ("COV_MAIN_TOPIC", None, False),
        ("faults", None, True),
        ("score_rate", None, True),
        ("score_rate", 0.5, False),
        ("stars", None, True),
        ("stars", 0.25, False),
    ],
)
def test_each_loss_family(tmp_path, schema, tolerance, wrong):
    bench = Bench(tmp_path / "small", size=3)
    bench.only(schema=schema, tolerance=tolerance)
    bench.judge(bundled_prompt=True)
    bench.review([0, 1], faults=[1])
    assert bench.result().sample.wrong == [False, wrong]
    bench.study.close()


def test_split_tests_in_rounds_and_audits_afterwards(bench):
    bench.only(method="split", error=0.2)
    judge = bench.judge()
    start_tests(bench.study)
    bench.review(range(10))
    assert (bench.result().status, bench.result().outcome.look) == ("insufficient", None)
    bench.review(range(10, 50))
    assert (bench.result().status, bench.result().outcome.look) == ("met", 1)
    assert "future ones" in bench.result().claim
    assert states(bench, judge)["accepted"] == 70
    bench.review(range(50, 60), faults=range(120))
    assert bench.result().status == "violated"


def test_split_can_be_infeasible(bench):
    bench.only(method="split")
    bench.judge(bundled_prompt=True)
    bench.review(range(12), faults=range(8))
    assert bench.result().status == "infeasible"


def test_a_split_round_on_request_needs_new_test_reviews_or_a_retest(bench):
    bench.only(method="split", error=0.3)
    bench.judge(bundled_prompt=True)
    trial = bench.result().sample.trial
    cert = [n for n, key in enumerate(bench.keys) if coin(trial.id, key) >= 0.5]
    end = next(n for n in range(60, 120) if n not in cert and n + 1 in cert)

    def looks():
        return [
            bench.result(policy).outcome.look for policy in (*RetestPolicy, RetestPolicy.RETEST)
        ]

    bench.review(range(end), faults=cert[::4])
    assert (looks(), bench.result().status) == ([1, 1, 1, 1], "insufficient")
    bench.review([end])
    assert looks() == [1, 1, 2, 2]
    bench.review([end + 1])
    assert looks() == [2, 3, 3, 3]


def test_a_cascade_asks_the_later_judge_only_about_what_is_passed_on(bench):
    hard = [n for n in range(120) if n % 5 < 2]
    bench.only(method="split", error=0.3, judge=("cheap", "strong"))
    cheap = bench.judge(hard, name="cheap", confidence=lambda n: 0.6 if n in hard else 1.0)
    assert bench.result().next_step == "Run strong."
    assert {s.key for s in passed_on(bench.study, "strong")} == {bench.keys[n] for n in hard}
    assert passed_on(bench.study, "cheap") is None
    strong = bench.judge(places=hard[:-3], name="strong")
    start_tests(bench.study)
    bench.review(range(80))
    assert bench.result().next_step == "Run strong on the 3 clusters passed on to it."
    bench.judge(places=hard[-3:], name="strong")
    assert bench.result().status == "met"
    assert (states(bench, cheap)["accepted"], states(bench, strong)["accepted"]) == (24, 16)


def test_processes_that_race_start_one_test(bench):
    bench.judge()
    barrier = threading.Barrier(4)

    def race():
        with bench.study.reopen() as own:
            barrier.wait()
            contracts_now(own)

    racers = [threading.Thread(target=race) for _ in range(4)]
    for racer in racers:
        racer.start()
    for racer in racers:
        racer.join()
    assert sorted(look.number for look in bench.study.store.looks.find()) == [0, 1]
