import json
import subprocess
import sys

from labeltui.study.core.study import Study
from tests.builders import add_tree, make_tree, rate, simulated_judge, simulated_reviewer
from tests.reports import exported, labeltui, write_report


def names():
    return [row["name"] for row in json.loads(labeltui("studies", "--json").stdout)]


def test_studies_are_listed_renamed_and_deleted_after_asking(tmp_path):
    labeltui("import", "gpt-4.1", write_report(tmp_path / "report"))
    labeltui("rename", "gpt-4.1", "town")
    assert "One report, 3 clusters " in labeltui("studies").stdout
    labeltui("delete", "town", input="n\n", status=1)
    assert "--yes" in labeltui("delete", "town", status=2).stderr
    assert names() == ["town"]
    labeltui("delete", "town", input="y\n")
    assert names() == []


def test_only_a_closed_study_is_ever_deleted(study, tmp_path):
    assert "open in another window" in labeltui("delete", study.path, "--yes", status=2).stderr
    (tmp_path / "thesis.txt").write_text("Chapter one. " * 50)
    labeltui("delete", tmp_path / "thesis.txt", "--yes", status=2)
    assert study.path.exists() and (tmp_path / "thesis.txt").exists()


def test_retiring_hides_and_undoing_brings_back(study):
    rate(study, simulated_judge(study))
    labeltui("retire", study.path, "--arm", "a")
    assert {row["arm"] for row in exported(study.path, "judgments")} == {"b"}
    assert "at least one arm" in labeltui("retire", study.path, "--arm", "b", status=2).stderr
    labeltui("retire", study.path, "--judge", "judge")
    assert exported(study.path, "judgments") == []
    labeltui("retire", study.path, "--judge", "judge", "--arm", "a", "--undo")
    assert len(exported(study.path, "judgments")) == 12


def test_the_tree_with_most_arms_is_current_until_switched(tmp_path):
    with Study(tmp_path / "s.labeltui", create=True) as study:
        add_tree(study, make_tree(salt="x"), ["alone"])
        add_tree(study, make_tree(), ["a", "b"])
    assert "* a, b:" in labeltui("use", study.path).stdout
    assert "* alone:" in labeltui("use", study.path, "--tree", "alone").stdout


def test_reviewers_show_their_progress_and_attributes(study):
    rate(study, simulated_reviewer(study), study.lineup.clusters()[:2], seconds=1.0)
    options = ["--reviewer", "simulated", "--set", "team=north", "--json"]
    (row,) = json.loads(labeltui("reviewers", study.path, *options).stdout)
    assert (row["finished"], row["median_seconds"], row["attributes"]) == (2, 22, {"team": "north"})


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "labeltui", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "click" in imported and "certify" in done.stdout
    assert not imported & {"textual", "numpy", "scipy", "openai", "pydantic"}


def test_a_mistyped_command_and_broken_settings_are_explained(home):
    assert "not a file, a folder, a study or a command" in labeltui("statsu", status=2).stderr
    home.mkdir(exist_ok=True)
    (home / "settings.yaml").write_text("langauge: ja")
    assert "settings.yaml: langauge" in labeltui("studies", status=2).stderr


def test_a_crash_leaves_a_log_without_keys(tmp_path, home, monkeypatch):
    key = "sk-" + "secret" * 4

    def fail(*_):
        raise RuntimeError(f"rejected {key}")

    monkeypatch.setenv("OPENAI_API_KEY", key)
    monkeypatch.setattr("labeltui.study.loading.load.add_arm", fail)
    report = write_report(tmp_path / "report", config={"user_api_key": key})
    message = labeltui("import", "crashing", report, status=1).stderr
    (log,) = (home / "logs").iterdir()
    assert str(log) in message and key not in message
    assert "RuntimeError" in log.read_text() and "load.py" in log.read_text()
    assert not any(key.encode() in file.read_bytes() for file in home.rglob("*.*"))
