import json
import shutil

import pytest

from labeltui.study.core.study import Study
from labeltui.views.exports import EXPORTS
from tests.builders import rate, simulated_reviewer
from tests.endpoint import Endpoint, error
from tests.reports import SAMPLES, exported, labeltui, write_report
from tests.steps import opened


@pytest.fixture
def path(tmp_path):
    return tmp_path / "s.labeltui"


def test_arms_are_matched_by_membership_and_keep_their_own_ids(path, tmp_path):
    one = write_report(tmp_path / "one")
    two = write_report(tmp_path / "two", {"Parks": "Green"}, ids=("g9", "g8", "g7"), reverse=True)
    labeltui("import", path, one, two)
    shutil.rmtree(one)
    rows = exported(path, "labels")
    assert rows[4] == {
        "arm": "two",
        "cluster_id": "g8",
        "level": 1,
        "parent": None,
        "size": 3,
        "label": "Green",
        "description": "What people say about parks.",
    }
    with Study(path) as study:
        assert [len(study.lineup.distinct(s)) for s in study.lineup.clusters()] == [1, 2, 1]


def test_loading_the_same_thing_again_adds_nothing(path):
    labeltui("import", path, SAMPLES / "ja")
    before = exported(path, "labels"), exported(path, "judgments")
    again = labeltui("import", path, SAMPLES / "ja").stdout
    assert "already in the study" in again and "0 new verdicts" in again
    assert (exported(path, "labels"), exported(path, "judgments")) == before


@pytest.mark.parametrize("code", ["en", "ja"])
def test_a_sample_is_big_enough_and_its_key_is_a_machine(path, code):
    labeltui("import", path, SAMPLES / code)
    with Study(path) as study:
        lineup = study.lineup
        assert len(set(lineup.tree.arguments)) >= 240
        assert [len(clusters) for clusters in lineup.tree.levels.values()] == [8, 32]
        assert sum(len(lineup.distinct(s)) == 3 for s in lineup.clusters()) > 30
    rows = exported(path, "judgments")
    assert len(rows) == 3 * 41
    assert {(row["rater"], row["rater_kind"], row["partial"]) for row in rows} == {
        ("answer-key", "machine", False)
    }


def test_a_bad_source_keeps_the_good_ones_out_and_leaves_no_study(path, tmp_path):
    (tmp_path / "broken.json").write_text('{"clusters": [')
    good = write_report(tmp_path / "good")
    assert (
        "broken.json" in labeltui("import", path, good, tmp_path / "broken.json", status=2).stderr
    )
    stray = SAMPLES / "en/terse/evaluation_label_rubric_level1.json"
    assert "No arm has the labels" in labeltui("import", path, good, stray, status=2).stderr
    assert not list(tmp_path.glob("s.*"))


def test_a_new_version_keeps_the_verdicts_on_unchanged_labels(path, tmp_path):
    labeltui("import", path, write_report(tmp_path / "report"))
    with Study(path) as study:
        rate(study, simulated_reviewer(study))
    labeltui("import", path, write_report(tmp_path / "report", {"Parks": "Green"}), "--replace")
    assert [(row["arm"], row["label"]) for row in exported(path, "judgments")] == [
        ("report", "Buses"),
        ("report", "Schools"),
    ]
    labeltui("retire", path, "--arm", "report-old", "--undo")
    assert len(exported(path, "judgments")) == 5


def test_outputs_opened_without_a_study_get_the_same_one_again(tmp_path, home, monkeypatch):
    one, two = write_report(tmp_path / "one"), write_report(tmp_path / "two", {"Parks": "Green"})
    place, messages = opened([str(one), str(two)], "simulated")
    assert place.parent == home / "studies" and place.stem in messages[0]
    monkeypatch.chdir(tmp_path)
    assert opened(["two", "one/"], "simulated")[0] == place
    assert len(exported(place.stem, "labels")) == 6


def test_judgments_have_the_documented_shape(study):
    reviewer = simulated_reviewer(study)
    subjects = [study.lineup.clusters()[0], study.lineup.label_set()]
    rate(study, reviewer, subjects, lambda entry, c: c.id == "MISSING_VISIBLE_AXIS")
    label, _, label_set, _ = exported(study.path, "judgments")
    expected = {
        "rubric_version": "label-quality-v0",
        "arm": "a",
        "cluster_id": "1_0",
        "rater_kind": "human",
        "score": 60,
        "max_score": 80,
        "score_rate": 0.75,
        "fatal_flags": ["missing_visible_axis"],
        "state": "human",
    }
    assert label.items() >= expected.items()
    fault = {
        "id": "MISSING_VISIBLE_AXIS",
        "axis": "coverage",
        "criteria_met": True,
        "signed_score": -20,
    }
    assert label["criteria_results"][8].items() >= fault.items()
    assert (label_set["cluster_id"], label_set["max_score"]) == (None, 50)


def test_no_key_reaches_the_study_or_any_export(path, tmp_path, monkeypatch):
    keys = ["sk-" + "reportkey" * 3, "sk-" + "environmentkey" * 2]
    monkeypatch.setenv("OPENAI_API_KEY", keys[1])
    report = write_report(tmp_path / "report", config={"user_api_key": keys[0], "question": "Why?"})
    written = labeltui("import", path, report).output
    with Endpoint(error(400, f"Bad key {keys[1]}")) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        written += labeltui("judge", path, "--model", "small", "--yes", status=1).output
        assert keys[1] in server.headers[0]["Authorization"]
    written += "".join(labeltui("export", path, kind).output for kind in [*EXPORTS, "requests"])
    assert not any(key in written or key.encode() in path.read_bytes() for key in keys)


def test_an_export_never_overwrites_a_study(study):
    labeltui("export", study.path, "labels", "-o", study.path, status=2)
    assert len(exported(study.path, "labels")) == 12


def test_real_judge_results_keep_their_scores(path, real_data):
    arms = ["none", "setwise", "contrast", "balanced"]
    judged = real_data / "kouchou-ai-400-judged"
    labeltui("import", path, *(real_data / "kouchou-ai-400" / arm for arm in arms), judged)
    rows = exported(path, "judgments")
    assert len(rows) == 36
    for row in rows:
        file = json.loads(
            (judged / row["arm"] / "evaluation_label_rubric_level1.json").read_bytes()
        )
        theirs = file[row["cluster_id"] or "_label_set"]
        assert all(row[key] == theirs[key] for key in ("score", "max_score", "fatal_flags"))
    assert "almost nothing" in " ".join(labeltui("status", path).stdout.split())
