"""`labeltui judges`, and the flags of `labeltui judge` that it took over."""

import json
import signal
import subprocess
import sys

import pytest

from tests.builders import rate, simulated_reviewer
from tests.endpoint import Endpoint, answers, hangs, judging
from tests.reports import labeltui

OLD_AND_NEW = {
    "STUDY --list": "list STUDY",
    "--list": "list",
    "STUDY --judge small --models": "models STUDY --judge small",
    "--print-prompt": "prompt",
    "STUDY --judge small --show 1_0 -y": "show STUDY 1_0 --judge small -y",
    "STUDY --judge small --disagreements -y": "disagreements STUDY --judge small -y",
    "STUDY --judge small --before-after": "before-after STUDY --judge small",
    "STUDY --judge small --stability 2 -y": "stability STUDY --judge small --runs 2 -y",
    "STUDY --judge small --compare-scopes -y": "scopes STUDY --judge small -y",
}


@pytest.fixture
def server(study):
    """With a saved judge that has been run in two versions, and a reviewer."""
    with Endpoint(default=judging(lambda label, _: label.startswith("b "))) as server:
        rate(study, simulated_reviewer(study))
        labeltui("judges", "save", study.path, "--model", "small", "--base-url", server.url)
        for seed in (0, 1):
            labeltui("judge", study.path, "--judge", "small", "--seed", seed, "-y")
        yield server


def test_each_old_flag_gives_what_its_command_gives(study, server):
    def said(command, words, *more):
        words = [study.path if word == "STUDY" else word for word in words.split()]
        return labeltui(command, *words, *more).stdout

    for old, new in OLD_AND_NEW.items():
        assert said("judge", old) == said("judges", new) != ""
        assert json.loads(said("judge", old, "--json")) == json.loads(said("judges", new, "--json"))
    assert "answered in JSON" in said("judges", "test STUDY --judge small")


def test_help_groups_the_options_and_hides_the_old_flags():
    page = labeltui("judge", "--help").stdout
    assert all(heading in page for heading in ("The judge:", "Model and endpoint:", "Limits:"))
    assert "\n:" not in labeltui("judges", "test", "--help").stdout
    flags = {word for old in OLD_AND_NEW for word in old.split() if word.startswith("--")}
    assert {flag for flag in [*flags, "--test", "--save"] if f"{flag} " in page} == {"--judge"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_keeps_every_answer_that_has_arrived(study):
    with Endpoint(answers(), answers(), default=hangs) as server:
        options = "--model", "small", "--base-url", server.url, "--concurrency", "1", "-y"
        command = [sys.executable, "-m", "labeltui", "judge", study.path, *options]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            server.wait_for(3)
            process.send_signal(signal.SIGINT)
            assert "Cancelled. What had arrived is saved." in process.stderr.read()
    assert (process.returncode, study.store.calls.count()) == (1, 2)
    assert study.store.verdicts.count() == 2 * 2 * len(study.rubric.label_criteria)


def test_unchecked_faults_have_keys_of_their_own_in_json(study):
    labeltui("judge", study.path)
    rate(study, simulated_reviewer(study), fails=lambda e, c: c.id == "REGISTER_OK")
    call = ("judges", "disagreements", study.path, "--judge", "builtin", "-y")
    assert "missed faults 12 (could not check 12)" in labeltui(*call).stdout
    listed = json.loads(labeltui(*call, "--json").stdout)
    assert {row["kind"] for row in listed["disagreements"]} == {"false_alarm"}
    assert [row["kind"] for row in listed["unchecked"]] == ["unchecked"] * 12
    (pair,) = json.loads(labeltui("status", study.path, "--json").stdout)["agreement"]
    assert (pair["missed"], pair["unchecked"]) == (0, 12)
