import json
import re

import pytest
from click.testing import CliRunner

from labeltui.cli import main
from labeltui.model.judge import JudgeConfig
from labeltui.model.preference import Choice
from labeltui.study.ab.results import preference_rows
from labeltui.study.judging.judges import keep_draft
from tests.builders import make_study
from tests.endpoint import Endpoint, answers, error, prompt_of
from tests.study.ab.test_ab import prefer, results, sit


def likes_b(body):
    first_is_b = "<first>\nLabel: b" in prompt_of(body)
    return {
        "rationale": "r",
        "reasons": ["invented"],
        "winner": "first" if first_is_b else "second",
    }


def ab(study, *options):
    return CliRunner().invoke(main, ["ab", str(study.path), *options])


def judge(study, server, *options):
    return ab(study, "--model", "small", "--base-url", server.url, "--yes", *options)


def test_a_judge_answers_in_both_orders_and_is_scored_against_the_votes(study):
    sitting = sit(study)
    prefer(sitting, "b", 3)
    prefer(sitting, "a")
    sitting.choose(Choice.TIE)
    with Endpoint(default=answers(likes_b)) as server:
        assert judge(study, server).exit_code == 0
        again = judge(study, server, "--json")
    assert len(server.requests) == 12
    assert [r["kind"] for r in json.loads(again.stdout)].count("pairwise") == 2
    (match,) = results(study, "judge_match")
    assert (match["same"], match["opposite"], match["n"], match["rate"]) == (3, 1, 4, 0.75)
    assert [(r["judge"], r["wins"], r["losses"]) for r in results(study)] == [
        (None, 1, 3),
        ("small", 0, 6),
    ]
    bias = results(study, "position_bias")[-1]
    assert (bias["first"], bias["n"], bias["swings"]) == (6, 12, 0)
    assert len(list(preference_rows(study))) == 5
    assert len(json.loads(ab(study, "--answers", "judges").stdout)) == 12
    assert [rater.name for rater in study.raters()] == ["simulated"]


def test_a_judge_that_always_takes_the_first_label_casts_no_vote(study):
    prefer(sit(study), "a", 2)
    with Endpoint() as server:
        assert "position bias" in " ".join(judge(study, server).stdout.split())
    assert (results(study)[1]["ties"], results(study)[1]["lean"]) == (6, None)
    assert results(study, "judge_match")[0]["same"] == 0


def test_a_few_swings_towards_the_first_label_are_a_bias(tmp_path):
    def sometimes_first(body):
        wavers = re.search(r"label 1_[0-5]\n", prompt_of(body))
        return likes_b(body) | ({"winner": "first"} if wavers else {})

    with (
        make_study(tmp_path / "s", top=14, children=0) as study,
        Endpoint(default=answers(sometimes_first)) as server,
    ):
        judge(study, server, "--context", "label_only")
        (bias,) = results(study, "position_bias")
    assert (bias["rater"], bias["swings"], bias["biased"]) == ("small (label_only)", 6, True)


def test_a_pair_asked_in_one_order_waits_for_the_other(study):
    with Endpoint(*[answers(likes_b)] * 3, error(401), default=answers(likes_b)) as server:
        assert judge(study, server, "--concurrency", "1").exit_code == 1
        assert results(study)[0]["n"] == 1
        assert results(study, "judge_match")[0]["rate"] is None
        assert judge(study, server).exit_code == 0
    assert (results(study)[0]["n"], len(server.requests)) == (6, 13)


@pytest.mark.parametrize(
    ("context", "shown"),
    [
        ("label_only", set()),
        ("sibling_label_set", {"<siblings_of_second"}),
        ("label_with_representatives", {"<arguments", "Description:"}),
    ],
)
def test_a_judge_is_shown_what_a_reviewer_is(study, context, shown):
    with Endpoint() as server:
        judge(study, server, "--context", context, "--level", "1")
    parts = "<siblings_of_second", "<arguments", "Description:"
    assert len(server.requests) == 4
    assert {part for part in parts if part in prompt_of(server.requests[0])} == shown


def test_bad_calls_say_what_to_do(study):
    assert "No A/B answers yet" in ab(study).stdout
    assert "--model" in ab(study, "--level", "1").stderr
    with Endpoint() as server:
        result = judge(study, server, "--arm", "a", "--arm", "a")
    assert (result.exit_code, server.requests) == (2, [])


def test_a_named_judge_keeps_its_name_also_after_its_model_has_answered(study):
    with Endpoint(default=answers(likes_b)) as server:
        keep_draft(study, JudgeConfig(name="strict", llm=server.llm()))
        judge(study, server)
        for _ in range(2):
            assert "6 to 0  strict" in ab(study, "--judge", "strict", "--yes").stdout
    assert [result["judge"] for result in results(study)] == ["small", "strict"]
    assert len(server.requests) == 12


def test_the_command_says_once_that_no_pair_can_be_decided(tmp_path):
    with make_study(tmp_path / "s", "abcd", top=2, children=0) as study:
        sitting = sit(study)
        while sitting.question:
            sitting.choose(Choice.TIE)
        output = ab(study).stdout
    assert (output.count("too few clusters"), output.count("0 to 0")) == (1, 6)
