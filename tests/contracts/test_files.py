"""Importing contracts, `certify`, and the certificate."""

import json

import pytest
from click.testing import CliRunner

from labeltui.cli import main
from labeltui.contracts.registry import CONTRACT_KINDS
from labeltui.model.errors import UserError
from labeltui.study.certifying.contracts import contracts_of
from labeltui.study.certifying.importing import import_contracts
from labeltui.study.core.rubrics import find_rubric, use_rubric
from labeltui.text.catalogue import set_language
from labeltui.views.certificate import certificate_text
from tests.builders import simulated_reviewer
from tests.steps import after_tests

EVERY_KIND = """\
- {id: 誤り, kind: selective_risk, schema: fatal, error: ５％, budgets: {human_labels: 200}}
- {id: tiers, kind: selective_risk, schema: faults, method: split, judge: [builtin, big]}
- {id: mean, kind: ppi, schema: stars, by: level, max_width: 1.5, arm: a}
- {id: team, kind: no_worse_than_human, schema: score_rate, epsilon: 0.2}
- {id: plan, kind: budget_first, schema: fatal, human_usd: 50, usd_per_review: 0.4}
- {id: spread, kind: distributional, schema: COV_TOP_AXES, groups_by: team}
- {id: old, kind: threshold_legacy, schema: fatal, threshold: 0.8, judge: builtin}
"""


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def test_a_file_of_every_kind_replaces_the_starting_contract_that_it_repeats(study, tmp_path):
    (path := tmp_path / "contracts.yaml").write_text(EVERY_KIND, encoding="utf-8")
    assert "has been run yet: big" in run("import", study.path, path).output
    import_contracts(study, path)
    kept, first, tiers, *others = contracts_of(study)
    assert (kept.id, first.error, first.budget, len(others)) == ("fault-share", 0.05, 200, 5)
    assert tiers.judge == ("builtin", "big")
    assert run("judge", study.path).exit_code == 0
    listed = json.loads(run("certify", study.path, "--json").stdout)["contracts"]
    assert {row["kind"] for row in listed} == set(CONTRACT_KINDS)
    assert all(row["statement"] and row["status"] == "insufficient" for row in listed)


def test_keys_beside_the_list_are_shared(study, tmp_path):
    text = "confidence: 0.95\ncontracts:\n- {id: a, kind: ppi, schema: fatal}"
    (path := tmp_path / "c.yaml").write_text(text)
    import_contracts(study, path)
    assert contracts_of(study)[-1].confidence == 0.95


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("kind: risk, schema: fatal", "kind: should be 'selective_risk'"),
        ("kind: ppi", "schema: is missing"),
        ("kind: ppi, schema: NOPE", "schema: this study has no NOPE"),
        ("kind: ppi, schema: SET_COVERAGE", "schema: this study has no SET_COVERAGE"),
        ("kind: ppi, schema: fatal, error: 0.1", "error: ppi does not take it"),
        ("kind: ppi, schema: fatal, estimand: mean", "estimand: a mean needs"),
        ("kind: ppi, schema: fatal, max_width: 10", "max_width: it is wider"),
        ("kind: ppi, schema: fatal, arm: z", "arm: this study has no z. It has: a, b."),
        ("kind: ppi, schema: fatal, level: 3", "level: this study has no 3"),
        ("kind: ppi, schema: fatal, level: yes", "level: give a number"),
        ("kind: ppi, schema: fatal, judge: simulated", "judge: simulated is a reviewer"),
        ("kind: selective_risk, schema: fatal, error: 10", "error: Write 0.1 or 10%."),
        ("kind: selective_risk, schema: fatal, confidence: 95", "confidence: Write 0.95 or 95%."),
        ("kind: selective_risk, schema: fatal, error: 150%", "error: should be less than 1"),
        ("kind: selective_risk, schema: fatal, error: .nan", "error: should be a number"),
        ("kind: selective_risk, schema: fatal, eror: 0.1", "eror: is not a known key"),
        ("kind: selective_risk, schema: fatal, confidence: 1", "confidence: should be less"),
        ("kind: selective_risk, schema: fatal, judge: [x, y]", "judge: a cascade needs"),
        ("kind: budget_first, schema: fatal", "human_labels: give the budget either"),
        (
            "kind: budget_first, schema: fatal, human_usd: 5",
            "usd_per_review: a budget in dollars needs",
        ),
        ("kind: threshold_legacy, schema: fatal", "threshold: give the confidence"),
        (
            "kind: ppi, schema: fatal}\n- {id: good, kind: ppi, schema: fatal",
            "id: there is already",
        ),
    ],
)
def test_a_wrong_contract_is_refused_with_its_key_and_changes_nothing(study, tmp_path, keys, cause):
    simulated_reviewer(study)
    before, path = contracts_of(study), tmp_path / "c.yaml"
    path.write_text(f"- {{id: good, kind: ppi, schema: stars}}\n- {{id: bad, {keys}}}")
    with pytest.raises(UserError) as refusal:
        import_contracts(study, path)
    assert cause in str(refusal.value)
    assert contracts_of(study) == before


@pytest.mark.parametrize("text", ["", "[]", "id: x", "- words"])
def test_a_file_that_is_no_list_of_contracts(study, tmp_path, text):
    (path := tmp_path / "c.yaml").write_text(text)
    with pytest.raises(UserError, match=r"no list of contracts|a set of keys"):
        import_contracts(study, path)


def test_a_contract_that_the_rubric_cannot_answer_says_so(study):
    use_rubric(study, find_rubric("weighted-v1"))
    assert "calls no fault serious" in run("certify", study.path).stdout


def test_certify_exits_1_when_a_contract_is_ruled_out(bench):
    bench.judge(bundled_prompt=True)
    assert run("certify", bench.study.path).exit_code == 0
    bench.review(range(12), faults=range(12))
    result = run("certify", bench.study.path, "--details")
    assert (result.exit_code, "judge-error: did not pass" in result.stdout) == (1, True)
    assert "ruled out" in result.stdout


def test_certify_strict_also_exits_1_while_a_contract_is_undecided_or_stale(bench):
    def statuses():
        return [run("certify", bench.study.path, *flag).exit_code for flag in ([], ["--strict"])]

    bench.judge(bundled_prompt=True)
    bench.only()
    assert statuses() == [0, 1]
    bench.review(range(30))
    assert statuses() == [0, 0]
    bench.judge(prompt="stricter")
    assert (statuses(), bench.result().status) == ([0, 1], "stale")


def test_the_certificate_keeps_every_test_and_words_an_unmet_one_as_a_target(bench):
    first = bench.judge(name="<b>[x](y)", bundled_prompt=True)
    bench.review(range(30))
    bench.results()
    second = bench.judge(name=first.name, flags=[35], prompt="stricter", model="m")
    bench.only(id="second")
    bench.results()
    bench.review(range(30, 60), faults=[35])
    bench.review(range(60, 70), bulk=True)
    data = json.loads(after_tests(certificate_text)(bench.study, as_json=True))
    (current,), (earlier,) = data["contracts"], data["earlier_tests"]
    assert (current["status"], current["look"], current["faults_caught"]) == ("met", 2, 1)
    assert (earlier["id"], earlier["status"], earlier["look"]) == ("judge-error", "stale", 1)
    assert earlier["claim"].startswith("Target:")
    test = current["test"]
    assert (test["judges"][0]["hash"], test["bulk_share"]) == (second.id, 0.25)
    assert test["sample"] == bench.keys[30:70]
    assert [(row["tier"], row["clusters"]) for row in data["accepted"]] == [(1, 50)]
    text = after_tests(certificate_text)(bench.study)
    assert "Its last status: passed." in text
    assert "## What is not claimed" in text
    assert "<b>" not in text.replace("\\<", "")


def test_the_cause_of_a_refusal_is_in_the_users_language(study, tmp_path):
    set_language("ja")
    path = tmp_path / "c.yaml"
    path.write_text("- {id: x, kind: selective_risk, schema: fatal, error: 150%}")
    with pytest.raises(UserError, match="error: 1 より小さい値にしてください"):
        import_contracts(study, path)
