import json
import re

import pytest
from click.testing import CliRunner

from labeltui.cli import main
from labeltui.model.rater import Role
from labeltui.study.comparing.filters import declared_pair
from tests.builders import make_study, rate, simulated_judge, simulated_reviewer


def status(study, *options):
    return CliRunner().invoke(main, ["status", str(study.path), *options])


def data(study, *options):
    return json.loads(status(study, "--json", *options).stdout)


@pytest.fixture
def rated(study):
    rate(study, simulated_reviewer(study), fails=lambda e, c: e.arm.name == "a" and c.fatal)
    rate(study, simulated_judge(study))
    return study


def test_a_new_study_says_what_to_do(study):
    result = status(study)
    assert result.exit_code == 0
    assert "No verdicts yet" in result.stdout
    assert data(study)["arms"] == []


def test_text_puts_faults_caught_beside_agreement(rated):
    text = " ".join(status(rated).stdout.split())
    assert "judge caught 0 of 18 faults that simulated found" in text
    assert "Never objecting would score 86%" in text
    assert "judge objects to almost nothing" in text
    assert "Nothing invented" not in text
    assert "Nothing invented" in status(rated, "--details").stdout


def test_text_leads_with_the_answers(rated):
    _, results, judges, *_ = status(rated).stdout.split("\n\n")
    assert results.startswith("By the scores of simulated, “b” is better than “a”.")
    assert judges.startswith("judge cannot be trusted alone.")


def test_a_single_report_is_not_told_of_arms_or_idle_contracts(tmp_path):
    with make_study(tmp_path / "s.labeltui", "a") as study:
        rate(study, simulated_judge(study, "builtin", Role.BUILTIN), fails=lambda e, c: True)
        text = status(study).stdout
        assert "6 of 6 labels need a fix." in text
        assert not re.search(r"\b[Aa]rms?\b|judge-error|(?<!\d)-\d+%", text)
        assert "judge-error" in status(study, "--details").stdout
        assert "That counts" not in text
        rate(study, simulated_judge(study, "large"))
        assert "flags of the built-in judge, large." in " ".join(status(study).stdout.split())


def test_json_has_the_public_keys(rated):
    found = data(rated)
    assert {"arm", "rater", "n", "mean", "low", "high"} <= set(found["arms"][0])
    assert {"rater", "a", "b", "overlap", "p", "winner"} <= set(found["comparisons"][0])
    assert {"id", "kind", "status", "needed", "statement"} <= set(found["contracts"][0])
    passed_by_both = found["agreement"][0]["criteria"][0]
    assert passed_by_both["kappa"] is None
    assert "same answer" in passed_by_both["undefined"]["kappa"]


def test_options_narrow_the_figures(rated):
    rows = data(rated, "--level", "1", "--rater", "judge", "--classic")["arms"]
    assert [(row["rater"], row["n"], row["low"]) for row in rows] == [("judge", 2, 1)] * 2


def test_the_study_keeps_a_declared_pair(rated):
    status(rated, "--pair", "a", "b")
    assert data(rated)["comparisons"][0]["declared"]
    assert not data(rated, "--no-pair")["comparisons"][0]["declared"]


def test_more_than_eight_arms_are_chosen_from(tmp_path):
    with make_study(tmp_path / "s.labeltui", "abcdefghi", children=0) as study:
        rate(study, simulated_judge(study))
        assert "--arm" in status(study).stdout
        assert len(data(study)["arms"]) == 8
        assert [row["arm"] for row in data(study, "--arm", "i", "--arm", "a")["arms"]] == ["a", "i"]
        assert status(study, *(f"--arm={name}" for name in "abcdefghi")).exit_code == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--level", "3", "--pair", "a", "b"], "Its levels are: 1, 2"),
        (["--rater", "nobody"], "simulated, judge"),
        (["--arm", "z"], "Its arms are: a, b"),
        (["--pair", "a", "a"], "two different arms"),
        (["--pair", "a", "b", "--no-pair"], "either"),
    ],
)
def test_a_bad_call_says_why_and_changes_nothing(rated, options, words):
    result = status(rated, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr
    assert declared_pair(rated) is None
