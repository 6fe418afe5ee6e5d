"""What a reader who is no statistician is told."""

import re
from dataclasses import replace

import pytest

from labeltui.contracts.registry import make_contract
from labeltui.formats.contract_file import contract_from
from labeltui.study.certifying.contracts import contracts_of, save_contract
from labeltui.study.certifying.costs import cost_of_contract
from labeltui.study.certifying.importing import import_contracts
from labeltui.study.core.rubrics import find_rubric, use_rubric
from labeltui.views.certificate import certificate_text
from labeltui.views.contract_terms import contract_warning
from labeltui.views.contracts import countdown
from labeltui.views.imports import contracts_words
from tests.steps import after_tests


@pytest.fixture
def met(bench):
    bench.judge(bundled_prompt=True)
    bench.review(range(60), faults=[59])
    assert bench.result().status == "met"
    return bench


def test_loosening_a_met_contract_names_what_is_lost_and_that_comes_true(met):
    before = contracts_of(met.study)[0]
    looser = replace(before, error=0.2)
    price = contract_warning(cost_of_contract(met.study, looser))
    assert "The pass of judge-error is withdrawn for good" in price
    assert "the 60 reviews of the last one do not count" in price
    assert "left to test on: 60 of 120" in price
    save_contract(met.study, looser)
    assert len(met.result().sample.population) == 60
    save_contract(met.study, before)
    assert met.result().status != "met"


def test_renaming_is_free_and_another_schema_costs_the_pass(met):
    before = contracts_of(met.study)[0]
    assert (
        contract_warning(cost_of_contract(met.study, replace(before, id="new"), before.id)) is None
    )
    assert "withdrawn for good" in contract_warning(
        cost_of_contract(met.study, replace(before, schema="stars"))
    )


def test_an_import_that_ousts_a_starting_contract_names_the_price(met, tmp_path):
    path = tmp_path / "contracts.yaml"
    path.write_text("- {id: mine, kind: selective_risk, schema: fatal, error: 0.2}")
    said = contracts_words(import_contracts(met.study, path))
    assert "mine: The pass of judge-error is withdrawn" in said
    assert "withholds" not in said


def test_a_second_contract_on_a_schema_says_that_it_withholds(met):
    second = make_contract(id="tight", kind="selective_risk", error=0.05)
    price = contract_warning(cost_of_contract(met.study, second))
    assert "Until tight passes too, the verdicts that it shares with judge-error" in price
    assert "withdrawn" not in price
    assert contract_warning(cost_of_contract(met.study, replace(second, schema="stars"))) is None
    save_contract(met.study, second)
    assert met.result().withheld_by == ["tight"]


def test_a_contract_stuck_on_a_failing_judge_points_to_a_complete_one(bench):
    bench.judge(name="broken", places=range(5))
    bench.judge(name="partial", places=range(100))
    assert bench.result().next_step == "Run broken."
    bench.judge(name="whole")
    result = bench.result()
    assert result.judges == ("broken",)
    assert "`judge: whole`" in result.next_step
    save_contract(bench.study, replace(result.contract, judge=("whole",)))
    assert bench.result().needed == 28


def test_reviews_beyond_a_gap_are_said_to_wait(bench):
    bench.judge(bundled_prompt=True)
    bench.review([0, 1, 3, 4, 5, 6])
    bench.skip(9)
    assert bench.result().warnings[0].startswith("4 more reviews count once the clusters before")
    bench.review([2])
    assert (len(bench.result().sample.draws), bench.result().warnings) == (7, [])


def test_a_pass_leads_from_the_share_to_the_count(met):
    statement = met.result().statement
    assert "10% of 120 allows 12 wrong; 1 was found, so at most 11 of the other 60." in statement
    assert "confident" not in statement
    assert "so would a judge that flags nothing" in after_tests(countdown)(met.study, roomy=True)


def test_confidence_is_mentioned_where_it_leaves_clusters_out(bench):
    bench.judge(bundled_prompt=True, confidence=lambda place: 1 - place / 200)
    bench.review(range(3))
    result = bench.result()
    assert result.outcome.reason.startswith("Where it is confident")
    assert any("jumps after a miss" in getattr(block, "text", "") for block in result.details)
    assert (
        after_tests(countdown)(bench.study, roomy=True)
        == "Testing judge: first answer in about 7 reviews"
    )


def test_the_certificate_explains_its_level_and_terms(met):
    text = after_tests(certificate_text)(met.study)
    assert "could still pass by luck" in text
    assert "Test fine and faulty apart: No. Test what" in text
    assert "Reviews set aside" not in text


def test_a_plan_takes_the_queues_budget():
    keys = {"id": "a", "kind": "budget_first", "schema": "fatal", "budgets": {"human_labels": 20}}
    assert contract_from(keys).human_labels == 20
    assert contract_from(keys | {"human_labels": 50}).human_labels == 50


def test_a_weighted_rubric_leaves_a_next_step_that_works(bench):
    use_rubric(bench.study, find_rubric("weighted-v1"))
    for result in bench.results():
        assert result.next_step.startswith("Have it compare the score instead")
        save_contract(bench.study, replace(result.contract, schema="score_rate"))
    assert not any(result.misfit for result in bench.results())


@pytest.mark.parametrize(
    ("terms", "own"),
    [
        ({}, {61: "Left to the judge with no review"}),
        ({"kind": "ppi"}, {50: "behind the result", 49: "Of those, reviewed"}),
        ({"method": "split", "error": 0.3}, {120: "reach a threshold that passed"}),
    ],
)
def test_the_certificate_says_what_each_number_of_clusters_counts(bench, terms, own):
    bench.judge(bundled_prompt=True)
    bench.only(**terms)
    bench.result()
    bench.skip(45)
    bench.review([*range(45), *range(46, 60)])
    text = after_tests(certificate_text)(bench.study)
    shared = {60: "Sampled at random", 59: "with a whole blind review", 1: "but skipped"}
    for number, what in [(120, "Covered by the contract"), *shared.items(), *own.items()]:
        assert re.search(rf"^\| {number} \| [^|]*{what}", text, re.MULTILINE), (number, text)
    result = bench.result()
    quoted = re.findall(
        r"(?:of|of the|From) (\d+) (?:un|such|reviewed|draws|clusters)", result.statement
    )
    assert quoted and {*map(int, quoted)} <= {row["clusters"] for row in result.as_json()["counts"]}
