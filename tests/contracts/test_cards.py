"""A contract as claim, state and next step, and all of them in a line."""

import re

import pytest
from rich.cells import cell_len

from labeltui.text.catalogue import set_language
from labeltui.views.contract_card import card_of
from labeltui.views.contract_standing import answer
from labeltui.views.contracts import contracts_line, countdown
from labeltui.views.stats.answers import judges_answer
from labeltui.views.trust import trust_steps, verdict_beside
from tests.builders import rate
from tests.reports import labeltui
from tests.steps import after_tests

FAULTY = range(0, 120, 4)


@pytest.mark.parametrize(
    ("flags", "faults", "reviews", "state", "verdict", "caught"),
    [
        (FAULTY, FAULTY, 8, r"A guarantee for judge takes about \d+ more", "too early", "2 of 2"),
        (FAULTY, FAULTY, 40, "judge passed its test", "trustworthy so far", "10 of 10"),
        ((), [39], 40, "judge passed, but so would a judge that flags", "too early", "0 of 1"),
        ((), FAULTY, 60, "judge did not pass .*: too many missed faults", "cannot", "0 of 15"),
        (range(60), [0], 20, "judge did not pass .*: too many false alarms", "cannot", "1 of 1"),
        (FAULTY, range(1, 60, 4), 60, ".*: missed faults and false alarms", "cannot", "0 of 15"),
        ((), range(40, 70), 70, "Stop relying on judge", "cannot", "0 of 30"),
    ],
)
def test_every_state_comes_with_the_faults_caught(
    bench, flags, faults, reviews, state, verdict, caught
):
    bench.judge(flags=flags, bundled_prompt=True)
    bench.review(range(reviews), faults=faults)
    result = bench.result()
    assert re.match(state, answer(result))
    said = verdict_beside(bench.study, result)
    assert said == judges_answer(bench.study)
    assert verdict in said and f"It caught {caught} faults" in said
    assert not any("caught" in step for step in trust_steps(bench.study))
    for language in ("en", "ja"):
        set_language(language)
        assert cell_len(contracts_line(bench.study).text) <= 60
        assert cell_len(countdown(bench.study)) <= 40


def test_nothing_is_said_until_somebody_tests_a_judge(bench):
    bench.judge()
    assert after_tests(contracts_line)(bench.study).text == "No review has tested a judge yet."


def test_a_contract_failed_by_false_alarms_says_so_and_names_the_serious_faults(bench):
    bench.judge(flags=range(60), bundled_prompt=True)
    rate(bench.study, bench.me, bench.order[:20], lambda entry, criterion: not criterion.fatal)
    evidence = card_of(bench.results()[0]).evidence
    assert "wrong in 20 of 20 clusters. It raised a false alarm in 20." in evidence
    assert "reviews found none. Only these are serious: " in evidence
    assert "0 of 0" not in evidence and "missed a fault" not in evidence


@pytest.mark.parametrize("flags", [FAULTY, FAULTY[1:]])
def test_the_countdown_is_the_same_whether_or_not_the_judge_erred(bench, flags):
    bench.judge(flags=flags, bundled_prompt=True)
    seen = []
    for start, end in ((0, 3), (3, 12), (12, 17)):
        bench.review(range(start, end), faults=FAULTY)
        seen.append(after_tests(countdown)(bench.study))
    assert seen == [
        "first answer in about 7 reviews",
        "too few faults to tell yet",
        "first answer ready on Home",
    ]


def test_a_contract_that_waits_for_a_team_still_gives_the_faults_caught(bench):
    bench.only("no_worse_than_human")
    bench.judge(flags=[1], bundled_prompt=True)
    bench.review(range(5), faults=[1, 2])
    for reviewer in bench.team(2):
        bench.review(range(5), faults=[1, 2], reviewer=reviewer)
    assert card_of(bench.result()).faults_caught.endswith("a serious fault: it flagged 1 of 2.")


def test_the_arithmetic_comes_only_with_details(bench):
    bench.judge(bundled_prompt=True)
    bench.review(range(40), faults=[39])
    brief, full = (
        " ".join(labeltui("certify", bench.study.path, *options).stdout.split())
        for options in ([], ["--details"])
    )
    assert "80 clusters are left to it, with at most 11 wrong (90% sure)." in brief
    for working in ("10% of 120 allows 12 wrong", "at most 6.1%", "widest range"):
        assert working in full and working not in brief
