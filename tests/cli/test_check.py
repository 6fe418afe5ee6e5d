import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from rich.cells import cell_len

from labeltui.cli import main
from labeltui.model.tree import Label
from labeltui.study.core import Study
from labeltui.study.fixing import fix_label
from tests.builders import simulated_reviewer
from tests.reports import labeltui, write_report
from tests.town import ARGUMENTS, LABELS

SAMPLES = Path(__file__).parents[2] / "sample_data"


def check(*arguments):
    return CliRunner().invoke(main, ["check", *map(str, arguments)], env={"COLUMNS": "80"})


@pytest.fixture
def table(tmp_path):
    """Writes a table with one arm for each dict of changed labels, and gives its flags too."""

    def write(**arms):
        path = tmp_path / "town.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            rows = csv.writer(file)
            rows.writerow(["said", "pile", *arms])
            for name, texts in ARGUMENTS.items():
                labels = [changed.get(name, LABELS[name].text) for changed in arms.values()]
                rows.writerows([text, name, *labels] for text in texts)
        flags = [f"--label-column={arm}" for arm in arms]
        return [path, "--text-column=said", "--cluster-column=pile", *flags]

    return write


def test_strict_fails_only_on_a_flag_and_no_study_is_made(table, home):
    sound = check(*table(a={}), "--strict")
    assert sound.exit_code == 0
    assert "Labels flagged: 0 of 5" in sound.stdout
    assert "1 label was not checked" in sound.stdout
    faulty = table(a={"buses": "Other opinions"})
    assert (check(*faulty).exit_code, check(*faulty, "--strict").exit_code) == (0, 1)
    assert not list(home.rglob("*.labeltui"))


def test_a_shared_flag_is_listed_once_and_fatal_ones_come_first(table):
    shared = {"library": "Library books and casinos"}
    arguments = table(a=shared, b=shared | {"buses": "Bus fares " * 9})
    flags = json.loads(check(*arguments, "--json").stdout)["flags"]
    assert [(f["cluster_id"], f["arms"], f["criteria"], f["fatal"]) for f in flags] == [
        ("library", ["town-a", "town-b"], ["UNSUPPORTED_AXIS", "GROUND_LABEL"], True),
        ("buses", ["town-b"], ["SCAN_LENGTH"], False),
    ]
    assert " ".join(check(*arguments).stdout.split()).count("“casinos” is in 0 of 5") == 1


def test_a_label_cannot_drive_the_terminal(table):
    output = check(*table(a={"buses": "[/b]\x1b[2J zeppelins"})).stdout
    assert "[/b]" in output
    assert "\x1b" not in output


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_hasty_sample_gets_more_flags_than_the_careful_one(language):
    careful, hasty = (
        json.loads(check(SAMPLES / language / arm, "--json").stdout)["labels_flagged"]
        for arm in ("careful", "hasty")
    )
    assert hasty > 2 * careful
    assert max(map(cell_len, check(SAMPLES / language).stdout.splitlines())) <= 80


def test_bad_input_exits_with_2(tmp_path):
    assert check(tmp_path / "missing").exit_code == 2
    result = check(SAMPLES / "en" / "hasty" / "evaluation_label_rubric_level1.json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "no cluster labels" in result.stderr


def flags_of(*arguments):
    return json.loads(check(*arguments, "--json").stdout)


def test_priorities_kinds_and_what_was_not_checked(table):
    labels = {"library": "Topic: Library"}
    found = flags_of(*table(a=labels | {"river": "川の洪水"}), "--rubric", "label-quality-v2")
    assert (found["rubric_version"], found["labels_unchecked"]) == ("label-quality-v2", 2)
    assert [(f["cluster_id"], f["criteria"], f["priority"], f["kind"]) for f in found["flags"]] == [
        ("library", ["REGISTER_OK"], "change", "debris"),
        ("river", [], "change", "other_language"),
    ]
    assert flags_of(*table(a={}))["rubric_version"] == "label-quality-v0"
    assert check(*table(a={}), "--rubric", "weighted-v1").exit_code == 2


def test_flagged_arguments_and_nothing_else_of_the_config(tmp_path):
    prompt = 'Extract opinions. The key is hush-hush.\n/ai\n["School meals are cold"]'
    folder = write_report(tmp_path / "report", config={"extraction": {"prompt": prompt}})
    assert flags_of(folder)["argument_flags"] == [
        {"kind": "junk", "argument": "School meals are cold", "cluster_ids": ["1_2"]}
    ]
    assert check(folder, "--strict").exit_code == 1
    labeltui("import", study := tmp_path / "s.labeltui", folder)
    labeltui("judge", study)
    assert b"hush-hush" not in b"".join(path.read_bytes() for path in tmp_path.glob("s.*"))
    with Study(study) as opened:
        assert [remark.kind for remark in opened.store.remarks.find()] == ["junk"]


def test_import_keeps_v0_unless_told(tmp_path):
    folder, study = write_report(tmp_path / "report"), tmp_path / "s.labeltui"
    labeltui("import", study, folder, "--rubric", "nonesuch", status=2)
    assert not study.exists()
    for options, version in (([], "v0"), (["--rubric", "label-quality-v2"], "v2"), ([], "v2")):
        labeltui("import", study, folder, *options)
        with Study(study) as opened:
            assert opened.rubric.version == f"label-quality-{version}"


def test_bertopic_names_are_key_words_and_an_llms_lose_their_padding(tmp_path):
    names = {"buses": "0_Town matters___", "cycling": "1_Town matters___"}
    names |= {"river": "2_sewage_flood_trout_weir", "library": "3_library_books_roof_novels"}
    with (tmp_path / "document_info.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [[text, name[0], name] for key, name in names.items() for text in ARGUMENTS[key]]
        csv.writer(file).writerows([["Document", "Topic", "Name"], *rows])
    flags = flags_of(tmp_path)["flags"]
    raw = [(f["cluster_id"], f["priority"]) for f in flags if f["kind"] == "keywords"]
    assert sorted(raw) == [("2", "change"), ("3", "change")]
    others = (f for f in flags if f["cluster_id"] and f["kind"] != "keywords")
    assert {f["label"] for f in others} == {"Town matters"}
    assert [f["cluster_id"] for f in flags if "DUPLICATE_SIBLING" in f["criteria"]] == ["0", "1"]


def test_apply_warns_of_what_a_fix_still_has(tmp_path):
    folder, study = write_report(tmp_path / "report"), tmp_path / "s.labeltui"
    labeltui("import", study, folder)
    with Study(study) as opened:
        key, reviewer = opened.lineup.clusters()[0].key, simulated_reviewer(opened)
        fix_label(opened, reviewer, opened.arms()[0], key, Label("Buses: 270-555-0143"))
    assert "1_0: It gives an e-mail address" in labeltui("apply", study, folder, "--dry-run").output
