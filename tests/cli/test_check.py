import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from rich.cells import cell_len

from labeltui.cli import main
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
