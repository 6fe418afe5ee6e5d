"""A contract as claim, state and next step, and all of them in a line."""

import re

import pytest
from rich.cells import cell_len

from labeltui.text.catalogue import set_language
from labeltui.views.contract_card import card_of
from labeltui.views.contracts import contracts_answer, contracts_line, countdown
from tests.reports import labeltui
from tests.steps import after_tests

FAULTY = range(0, 120, 4)


@pytest.mark.parametrize(
    ("flags", "faults", "reviews", "answer"),
    [
        (FAULTY, FAULTY, 8, r"To know if judge can be trusted: about \d+ more reviews\. .* 2 of 2"),
        (FAULTY, FAULTY, 40, r"judge passed its test\. Serious faults caught: 10 of 10\."),
        ((), [39], 40, r"judge passed, but so would one that never objects\. .* 0 of 1\."),
        ((), FAULTY, 60, r"judge did not pass, .* 0 of 15\."),
        ((), range(40, 70), 70, r"Stop relying on judge: .* 0 of 30\."),
    ],
)
def test_every_state_comes_with_the_faults_caught(bench, flags, faults, reviews, answer):
    bench.judge(flags=flags, bundled_prompt=True)
    bench.review(range(reviews), faults=faults)
    assert re.match(answer, after_tests(contracts_answer)(bench.study))
    assert re.search(r"faults caught \d+ of \d+$", contracts_line(bench.study).text)
    for language in ("en", "ja"):
        set_language(language)
        assert cell_len(contracts_line(bench.study).text) <= 60
        assert cell_len(countdown(bench.study)) <= 40


def test_nothing_is_said_until_somebody_tests_a_judge(bench):
    bench.judge()
    assert after_tests(contracts_answer)(bench.study) == ""


def test_a_contract_that_waits_for_a_team_still_gives_the_faults_caught(bench):
    bench.only("no_worse_than_human")
    bench.judge(flags=[1], bundled_prompt=True)
    bench.review(range(5), faults=[1, 2])
    for reviewer in bench.team(2):
        bench.review(range(5), faults=[1, 2], reviewer=reviewer)
    assert card_of(bench.result()).faults_caught == "Serious faults caught: 1 of 2."


def test_the_arithmetic_comes_only_with_details(bench):
    bench.judge(bundled_prompt=True)
    bench.review(range(40), faults=[39])
    brief, full = (
        " ".join(labeltui("certify", bench.study.path, *options).stdout.split())
        for options in ([], ["--details"])
    )
    assert "80 clusters are left to it, with at most 11 wrong (90% sure)." in brief
    for working in ("10% of 120 allows 12 wrong", "at level 0.061", "widest range"):
        assert working in full and working not in brief
