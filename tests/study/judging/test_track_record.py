import json
import shutil

import pytest

from labeltui.study.core.study import Study
from tests.builders import rate, simulated_reviewer
from tests.endpoint import Endpoint, judging
from tests.reports import labeltui
from tests.runs import TOPICS, run, write_run
from tests.tui.driver import running

SOUND = {*TOPICS[1:]}


@pytest.fixture
def server():
    """A judge that objects to `buses`, and to any label that a probe has tampered with."""
    with Endpoint(default=judging(lambda label, _: label not in SOUND)) as server:
        yield server


@pytest.fixture
def saved(tmp_path, home, server):
    """The file of a judge that was probed, run and reviewed on `first`. `second` is new to it."""
    for name in ("first", "second"):
        labeltui("import", name, write_run(tmp_path / f"{name}.csv", run(TOPICS[:6], salt=name)))
    labeltui("judge", "first", "--model", "small", "--base-url", server.url, "--yes")
    labeltui("probe", "first", "--judge", "small", "--yes")
    with Study(next(home.rglob("first.labeltui"))) as study:
        rate(study, simulated_reviewer(study), fails=lambda e, _: e.label.text in TOPICS[:2])
    labeltui("judges", "save", "first", "--judge", "small")
    return next(home.rglob("small.yaml"))


def record(*arguments):
    return json.loads(labeltui("judges", "record", *arguments, "--json").stdout)["record"]


def test_the_record_travels_in_the_file_and_holds_no_text(saved, tmp_path, monkeypatch):
    (entry,) = record("--judge", "small")
    reviews, probe = entry["reviews"], entry["probe"]
    assert entry["study"] == "first" and reviews["clusters"] == 6
    assert reviews["faults"] == 2 * reviews["caught"] > 0 and reviews["false_alarms"] == 0
    assert probe["caught"] > 0 and (probe["false_alarms"], probe["fine"]) == (1, 6)
    assert not any(word in saved.read_text() for word in ("Please mend", "parks", "simulated"))
    sent = shutil.copy(saved, tmp_path / "sent.yaml")
    monkeypatch.setenv("LABELTUI_HOME", str(tmp_path / "a colleague"))
    assert record("--judge", sent) == [entry]


def test_it_is_history_in_a_new_study_and_only_for_that_exact_version(saved):
    said = labeltui("judge", "second", "--judge", "small", "--dry-run").output
    assert "no guarantee here" in said and "--short" in said
    contracts = json.loads(labeltui("certify", "second", "--json").stdout)["contracts"]
    assert {contract["status"] for contract in contracts} == {"insufficient"}
    labeltui("use", "second", "--rubric", "label-quality-v2")
    said = labeltui("probe", "second", "--judge", "small", "--short", "--dry-run").output
    assert "no earlier probe" in said and "is under label-quality-v0" in said
    saved.write_text("temperature: 0.9\n" + saved.read_text())
    assert record("second", "--judge", "small") == []
    assert (
        "not for this version"
        in labeltui("judge", "second", "--judge", "small", "--dry-run").output
    )


@pytest.mark.parametrize("has_gone_blind", [False, True])
def test_a_short_check_is_held_against_the_record_and_joins_it(saved, server, has_gone_blind):
    if has_gone_blind:
        server.default = judging(lambda *_: False)
    result = labeltui("probe", "second", "--judge", "small", "--short", "--yes", "--json")
    data = json.loads(result.stdout)
    assert data["clusters"] == 4 and data["against_record"]["worse"] is has_gone_blind
    assert {entry["study"] for entry in record("--judge", "small")} == {"first", "second"}


async def test_the_judge_screen_shows_the_record_and_runs_the_short_check(saved, home):
    with Study(next(home.rglob("second.labeltui"))) as study:
        async with running(study, "judge") as ui:
            await ui.press("j")
            assert "no guarantee here" in ui.text and "Press i for a short check" in ui.text
            await ui.press("w")
            assert "first · " in ui.text
            await ui.press("escape", "i", "y")
            await ui.wait_for("not shown to do worse")
