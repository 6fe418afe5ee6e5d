"""`judge` and `probe` against a server on loopback."""

import json
import subprocess
import sys
from itertools import count

import pytest
from click.testing import CliRunner

from labeltui.cli import main
from labeltui.judges.cost import likely_tokens
from labeltui.model.verdict import Answer
from labeltui.study.core.study import Study
from labeltui.study.judging.judges import current_version, versions
from labeltui.study.judging.stability import repeat_stability
from labeltui.views.experiments import stability_json
from tests.builders import add_tree, make_study, rate, simulated_reviewer
from tests.endpoint import Endpoint, answers, error, hangs, judged, judging, prompt_of, says
from tests.reports import labeltui

MISSING = "MISSING_VISIBLE_AXIS"


def b_drops_a_topic(label, criterion):
    return label.startswith("b ") and criterion == MISSING


@pytest.fixture
def server():
    with Endpoint(default=judging(b_drops_a_topic)) as server:
        yield server


def cli(command, study, *options, status=0, **more):
    arguments = ["--reviewer", "simulated", command, str(study.path), *map(str, options)]
    result = CliRunner().invoke(main, arguments, **more)
    assert result.exit_code == status, result.output
    return result


def judge(study, server, *options, **more):
    return cli("judge", study, "--model", "small", "--base-url", server.url, "-y", *options, **more)


def verdicts(study, name="small"):
    return study.store.verdicts.find(rater=current_version(study, name).id)


def test_each_verdict_reaches_its_own_arm_and_a_rerun_makes_no_call(study, server):
    result = judge(study, server)
    assert "7 calls, about" in result.stderr
    assert server.llm().host in result.stderr
    assert "6 of 6 clusters judged. 6 of 12 labels flagged, 6 as serious" in result.stdout
    rater = current_version(study, "small")
    assert rater.config["bundled_prompt"]
    for subject in study.lineup.clusters():
        a, b = (study.sheet(rater).judgment(entry) for entry in study.lineup.entries(subject))
        assert (a.score, b.score, b.fatal_flags) == (80, 60, [MISSING.lower()])
    fault = next(v for v in verdicts(study) if v.answer is Answer.FAILING)
    assert (fault.cites, fault.shown, fault.confidence) == ([1], 2, None)
    assert study.store.calls.get(fault.call).request in server.requests

    stored = len(verdicts(study))
    assert "No call is needed" in cli("judge", study, "--judge", "small").stderr
    assert (len(server.requests), len(verdicts(study))) == (7, stored)
    cli("judge", study, "--judge", "small", "--force", "--cluster", "1_0", "-y")
    assert (len(server.requests), len(verdicts(study))) == (8, stored + 22)


def test_nothing_is_sent_or_changed_without_consent_a_key_or_a_server(study, server):
    before = study.store.raters.find()
    cli("judge", study, "--model", "small", "--base-url", server.url, input="n\n", status=1)
    assert json.loads(judge(study, server, "--dry-run", "--json").stdout)["calls"] == 7
    assert "OPENAI_API_KEY" in cli("judge", study, "--model", "x", "-y", status=2).stderr
    with Endpoint() as gone:
        pass
    assert judge(study, gone, status=1).stderr.count("Cannot reach") == 1
    assert (server.requests, study.store.calls.count(), study.store.raters.find()) == (
        [],
        0,
        before,
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--judge", "nobody"], "no judge called nobody"),
        (["--level", 9], "no level 9"),
        (["--cluster", "x"], "no cluster x"),
        (["--repeats", 3], "No model is named"),
        (["--model", "m", "--separate", "NOPE"], "no criterion NOPE"),
        (["--model", "m", "--name", "builtin"], "is taken"),
        (["--model", "m", "--key-env", "sk-the-key-itself"], "not the key itself"),
        (["--stability", 3], "one LLM judge"),
        (["--jury", "j"], "at least two"),
    ],
)
def test_a_bad_call_says_what_is_wrong(study, options, words):
    result = cli("judge", study, *options, status=2)
    assert words in result.stderr
    assert "sk-" not in result.stderr


def test_a_failed_call_is_visible_and_rerun_alone(study, server):
    server.script = [says("I cannot say")] * 2
    result = judge(study, server, "--cluster", "1_0", status=1)
    assert "1 call failed" in result.stderr
    assert study.store.verdicts.count() == 0
    assert "I cannot say" in cli("judge", study, "--judge", "small", "--show", "1_0", "-y").stdout
    assert study.store.sightings.count() == 1
    cli("judge", study, "--judge", "small", "--cluster", "1_0", "-y")
    assert (len(server.requests), len(verdicts(study))) == (3, 22)


def test_after_a_kill_only_the_calls_in_flight_are_repeated(study, server):
    server.script = [*[server.default] * 3, hangs, hangs]
    command = ["judge", study.path, "--model", "small", "--base-url", server.url, "--yes"]
    with subprocess.Popen(
        [sys.executable, "-m", "labeltui", *command, "--concurrency", "2"]
    ) as child:
        try:
            server.wait_for(5)
        finally:
            child.kill()
    assert study.store.calls.count() == 3
    judge(study, server)
    assert len(server.requests) == 7 + 2
    assert all(body in server.requests[5:] for body in server.requests[3:5])
    assert not list(study.path.parent.glob("*-run-*"))


def test_four_real_arms_take_nine_calls(tmp_path, real_data, server):
    path = tmp_path / "real.labeltui"
    arms = [
        real_data / "kouchou-ai-400" / arm for arm in ("none", "setwise", "contrast", "balanced")
    ]
    CliRunner().invoke(main, ["import", str(path), *map(str, arms)])
    with Study(path) as study:
        foreseen = json.loads(judge(study, server, "--level", 1, "--dry-run", "--json").stdout)
        judge(study, server, "--level", 1)
        judge(study, server, "--level", 1)
        prompts = "".join(map(prompt_of, server.requests))
        assert all(" ".join(text.split()) in prompts for text in study.lineup.tree.arguments)
    assert foreseen["calls"] == len(server.requests) == 9
    assert likely_tokens(prompts) < foreseen["input_tokens"] <= 60_000


def overflowing(handler, body):
    tokens = int(likely_tokens(prompt_of(body)))
    fields = {"type": "exceed_context_size_error", "n_prompt_tokens": tokens, "n_ctx": 4096}
    (error(400, "too long", fields) if tokens > 4096 else answers())(handler, body)


def truncating(handler, body):
    answers(prompt_tokens=min(int(likely_tokens(prompt_of(body))) | 1, 4096))(handler, body)


@pytest.mark.parametrize(("step", "listed"), [(overflowing, 0), (truncating, 0), (overflowing, 1)])
def test_a_cluster_too_large_for_the_window_is_sampled_and_says_so(tmp_path, step, listed):
    with make_study(tmp_path / "s.labeltui", size=400) as study, Endpoint(default=step) as server:
        server.models = [{"id": "any", "meta": {"n_ctx": 4096}}] * listed
        assert "saw a sample" in judge(study, server, "--cluster", "1_0").stderr
        (evidence,) = {verdict.evidence for verdict in verdicts(study)}
        assert f'shown="{evidence}"' in prompt_of(server.requests[-1])
        assert evidence.endswith(" of 800")
        assert len(server.requests) == 2 - listed


def test_a_reply_that_fills_the_window_gets_more_room(tmp_path):
    cut_off = says("{" * 2000, finish="length", prompt_tokens=3595)
    with make_study(tmp_path / "s.labeltui", size=20) as study, Endpoint(cut_off) as server:
        judge(study, server, "--cluster", "1_0", "--window", 4096)
    first, second = map(prompt_of, server.requests)
    assert "40 of 40" in first
    assert len(second) < len(first)


def test_a_change_makes_a_version_and_going_back_is_free(study, server, tmp_path):
    (tmp_path / "prompt.txt").write_text("Be strict.\r\n", encoding="utf-8-sig")
    judge(study, server, "--level", 1)
    result = judge(study, server, "--level", 1, "--prompt", tmp_path / "prompt.txt")
    assert "another version of small (changed: prompt)" in result.stderr
    assert prompt_of(server.requests[-1]).startswith("Be strict.\n\n")
    first, second = versions(study, "small")
    assert not second.config["bundled_prompt"]
    judge(study, server, "--level", 1, "--price", 1, 2)
    assert (current_version(study, "small").id, len(server.requests)) == (first.id, 6)


def test_a_saved_judge_serves_another_study(study, server, tmp_path, home):
    judge(study, server, "--name", "team/strict", "--mode", "pointwise", "--save", "--dry-run")
    (home / "judges" / "broken.yaml").write_text("model: m\napi_key: hush")
    with make_study(tmp_path / "other.labeltui") as other:
        cli("judge", other, "--judge", "team/strict", "--cluster", "1_0", "-y")
        assert len(server.requests) == 2
        listed = cli("judge", other, "--list")
    assert "pointwise" in listed.stdout
    assert "api_key" in listed.stderr
    assert "hush" not in listed.output


def test_axes_from_a_call_that_sees_no_label(study, server):
    server.script = [says({"axes": [{"topic": "night buses", "arguments": [2, 99]}]})]
    assert "2 calls, about" in judge(study, server, "--axes", "call", "--cluster", "1_0").stderr
    first, second = map(prompt_of, server.requests)
    assert "label 1_0" not in first
    assert "night buses (such as 2)" in second


def test_a_weighted_rubric_gives_scores(study, server):
    server.default = judging(lambda label, criterion: criterion == "FORMAT")
    judge(study, server, "--rubric", "weighted-v1", "--cluster", "1_0")
    entry = study.lineup.entries(study.lineup.clusters()[0])[0]
    assert study.sheet(current_version(study, "small")).judgment(entry).score == 83


def test_another_rubric_does_not_take_reviews_off_the_screens(study, server):
    rate(study, simulated_reviewer(study))
    result = judge(study, server, "--rubric", "label-quality-v1", "--cluster", "1_0")
    assert "labeltui use" in result.stderr
    assert {verdict.rubric for verdict in verdicts(study)} == {"label-quality-v1"}
    assert study.rubric.version == "label-quality-v0"


def wavering():
    """Fails GENERIC_BUCKET in every third call."""
    calls = count()

    def reply(body):
        third = next(calls) % 3 == 0
        return judged(body, lambda label, criterion: third and criterion == "GENERIC_BUCKET")

    return answers(reply)


def test_repeats_are_one_verdict_with_a_confidence(study, server):
    server.default = wavering()
    judge(study, server, "--repeats", 3, "--cluster", "1_0")
    assert len(verdicts(study)) == 22
    seen = {(v.criterion == "GENERIC_BUCKET", v.answer, v.confidence) for v in verdicts(study)}
    assert seen == {(True, Answer.FINE, 2 / 3), (False, Answer.FINE, 1)}
    assert {verdict.confidence_from for verdict in verdicts(study)} == {"repeats"}


def test_unstable_criteria_are_found_and_moved_to_their_own_calls(study, server):
    server.default = wavering()
    one = ("--cluster", "1_0")
    judge(study, server, *one)
    base = current_version(study, "small")
    data = json.loads(judge(study, server, *one, "--stability", 3, "--json").stdout)
    assert len(server.requests) == 3
    assert data["unstable"] == ["GENERIC_BUCKET"]
    assert data["criteria"][0]["same"] == pytest.approx(1 / 3)
    assert [stability_json(each) for each in repeat_stability(study)] == [data]
    assert [rater.id for rater in study.raters()] == [base.id]
    cli("judge", study, "--judge", "small", *one, "--separate", "unstable", "-y")
    assert current_version(study, "small").config["separate"] == ["GENERIC_BUCKET"]
    assert len(server.requests) == 5


def test_scopes_show_what_a_sample_hides(tmp_path, server):
    def reply(body):
        return judged(body, lambda *cell: b_drops_a_topic(*cell) and "24 of 24" in prompt_of(body))

    server.default = answers(reply)
    with make_study(tmp_path / "s.labeltui", size=12) as study:
        result = judge(study, server, "--compare-scopes", "--level", 1)
        assert study.raters() == []
    assert "“Nothing dropped” fails on 2 of 4 labels with all arguments, on 0" in result.stdout
    assert "0 (+0 -2)" in result.stdout


def test_a_jury_follows_its_members(study, server):
    def reply(body):
        strict = body["model"] != "mild"
        return judged(body, lambda *cell: strict and b_drops_a_topic(*cell))

    server.default = answers(reply)
    for model in ("one", "two", "mild"):
        cli("judge", study, "--model", model, "--base-url", server.url, "--save", "--dry-run")
    members = ["--judge", "one", "--judge", "two", "--judge", "mild"]
    cli("judge", study, *members, "--jury", "three", "--cluster", "1_0", "-y")
    (fault,) = (v for v in verdicts(study, "three") if v.answer is Answer.FAILING)
    assert (fault.confidence, fault.confidence_from, fault.cites) == (2 / 3, "jury", [1])
    cli("judge", study, "--judge", "two", "--model", "mild", "--cluster", "1_0", "-y")
    assert current_version(study, "two").id in current_version(study, "three").config["members"]
    assert {verdict.answer for verdict in verdicts(study, "three")} == {Answer.FINE}
    assert len(server.requests) == 3


def test_the_alignment_loop_leaves_examples_out(study, server):
    def reply(body):
        return judged(body, lambda *cell: "<example>" in prompt_of(body) and b_drops_a_topic(*cell))

    server.default = answers(reply)
    rate(study, simulated_reviewer(study), fails=lambda e, c: b_drops_a_topic(e.label.text, c.id))
    assert "objects to almost nothing" in judge(study, server).stderr
    named = ("judge", study, "--judge", "small")
    assert "missed faults 6, false alarms 0" in cli(*named, "--disagreements", "-y").stdout
    assert study.store.sightings.count() == 6
    cli(*named, "--example", "1_0", "-y")
    assert f"{MISSING} fail" in prompt_of(server.requests[-1])
    text = " ".join(cli(*named, "--before-after").stdout.split())
    assert "from catching 0 of 5 faults to 5 of 5" in text
    assert "1 example is left out" in text


def test_before_and_after_count_the_same_answers(study, server):
    rate(study, simulated_reviewer(study), fails=lambda e, c: b_drops_a_topic(e.label.text, c.id))
    judge(study, server, "--level", 1)
    server.script = [error(400)]
    judge(study, server, "--level", 1, "--mode", "pointwise", "--concurrency", 1, status=1)
    text = " ".join(cli("judge", study, "--judge", "small", "--before-after").stdout.split())
    assert "from catching 1 of 1 faults to 1 of 1" in text


def test_probe_counts_a_fault_only_under_a_criterion_meant_for_it(study, server):
    server.default = judging(
        lambda label, criterion: criterion == "SCAN_LENGTH" and len(label) > 14
    )
    options = ("--model", "small", "--base-url", server.url, "--clusters", 2, "-y")
    data = json.loads(cli("probe", study, *options, "--json").stdout)
    caught = {row["kind"]: (row["caught"], row["n"]) for row in data["faults"]}
    assert (caught["padded"], caught["invented_axis"]) == ((2, 2), (0, 2))
    assert data["untouched"]["high"] == pytest.approx(0.8419, abs=1e-4)
    calls = len(server.requests)
    assert "misses most faults" in cli("probe", study, *options).stdout
    assert (len(server.requests), study.store.verdicts.count(), study.raters()) == (calls, 0, [])


def test_with_no_judge_named_it_is_the_builtin_one(study):
    assert "The built-in judge caught" in cli("probe", study).stdout
    assert study.store.verdicts.count() == 0
    assert "builtin: 6 of 6 clusters" in cli("judge", study).stdout


def test_an_endpoint_can_be_tried_without_a_study(server):
    def run(*options):
        return CliRunner().invoke(main, ["judge", "--base-url", server.url, *options])

    assert run("--models").stdout == "large\nsmall\n"
    assert "answered in JSON" in run("--model", "small", "--test").stdout
    server.script = [error(401)]
    assert "valid API key" in run("--model", "small", "--test").stderr


def test_a_new_arm_is_named_as_not_judged_and_takes_nothing_away(study, server):
    judge(study, server)
    add_tree(study, study.lineup.tree, ["c"])
    listing = cli("judge", study, "--list").stdout
    assert "6 of 6 clusters judged. 6 of 12 labels flagged" in listing
    assert "Not judged yet: c (6 labels)." in listing
    assert "Not judged yet" not in judge(study, server).stdout


def test_saved_judges_are_listed_without_a_study(study, server):
    def listing():
        return CliRunner().invoke(main, ["judge", "--list"])

    assert "No judge is saved" in listing().stderr
    judge(study, server, "--name", "strict", "--save", "--dry-run")
    assert (listing().exit_code, listing().stdout.split()[:2]) == (0, ["strict", "small"])


@pytest.mark.parametrize("status", [400, 401])
def test_a_judge_whose_calls_all_failed_is_not_listed_as_never_run(study, server, status):
    server.default = error(status, "Blocked")
    judge(study, server, "--save", status=1)
    assert "its calls failed" in cli("judge", study, "--list").stdout.partition("small")[2]


def test_every_action_answers_in_json_when_asked(study):
    def answer(*options):
        return json.loads(labeltui("judge", *options, "--json").stdout)

    rate(study, simulated_reviewer(study), fails=lambda entry, c: c.id == "UNSUPPORTED_AXIS")
    with Endpoint() as server:
        where = "--model", "small", "--base-url", server.url
        for seed in (1, 2):
            answer(study.path, *where, "--seed", seed, "--save", "--yes")
        assert answer(*where, "--models") == {"models": ["large", "small"]}
        assert answer(*where, "--test")["model"] == "small"
    assert answer("--print-prompt")["prompt"] + "\n" == labeltui("judge", "--print-prompt").stdout
    assert [row["settings"]["seed"] for row in answer("--list")["judges"]] == [2]
    builtin, small = answer(study.path, "--list")["judges"]
    assert (builtin["has_run"], small["judge"], small["judged"]) == (False, "small", 6)
    named = study.path, "--judge", "small", "--yes"
    assert answer(*named, "--show", "1_0")["calls"][0]["request"]["model"] == "small"
    missed = answer(*named, "--disagreements")["disagreements"]
    assert (len(missed), missed[0]["kind"]) == (12, "missed")
    assert answer(*named, "--before-after")["tables"][0]["header"][0] == "Criterion"
