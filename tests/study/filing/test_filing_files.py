import json
import shutil

import pytest

from labeltui.model.filing import MOST_PICKS
from labeltui.model.tree import Label
from labeltui.study import fixing
from labeltui.study.core.study import Study
from tests.builders import simulated_reviewer
from tests.filers import measured, spot_check, word_for_word, write_table
from tests.reports import exported, labeltui, write_report


def write_rows(path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_exported_filings_are_read_back(town_study, filer, tmp_path):
    expected, file = measured(town_study, filer), tmp_path / "filings.jsonl"
    labeltui("export", town_study, "filings", "-o", file)
    assert "small: 0 new filings" in labeltui("import", town_study, file).stdout
    labeltui("import", tmp_path / "fresh", tmp_path / "town.csv", file)
    for options in ((), ("--judge", "small")):
        again = measured(tmp_path / "fresh", None, *options)
        assert (again["coverage"], again["labels"]) == (expected["coverage"], expected["labels"])


def test_a_file_never_changes_what_a_judge_filed_here(town_study, filer, tmp_path):
    measured(town_study, filer)
    rows = [row | {"cluster_ids": []} for row in exported(town_study, "filings")]
    labeltui("import", town_study, write_rows(tmp_path / "edited.jsonl", rows))
    shares = {row["rater"]: row["share"] for row in measured(town_study)["coverage"]}
    assert shares == {"small": 0.75, "small (imported)": 0}


def test_a_file_needs_only_the_level_the_text_and_the_clusters(town_study, tmp_path):
    row = {
        "level": 1,
        "argument": "Please mend the dogs, says letter sgod0",
        "cluster_ids": ["dogs"],
    }
    assert (
        "mine: 1 new filing"
        in labeltui("import", town_study, write_rows(tmp_path / "mine.jsonl", [row])).stdout
    )
    assert "4 of 5 clusters have no filing yet" in measured(town_study)["warnings"][0]


def test_clusters_that_a_file_leaves_out_widen_the_range(town_study, tmp_path):
    rows = [{"level": 1, "arg_id": f"id{n}", "cluster_ids": ["buses"]} for n in range(40)]
    labeltui("import", town_study, write_rows(tmp_path / "mine.filings.jsonl", rows))
    (level,) = measured(town_study)["coverage"]
    assert (level["rater"], level["own"], level["high"]) == ("mine", 40, 1) and level["low"] < 0.4


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"cluster_ids": ["9_9"]}, "has no cluster 9_9"),
        ({"cluster_ids": ["buses", "dogs", "parks", "roads"]}, "at most 3 labels"),
        ({"cluster_ids": None}, "cluster_ids"),
        ({"arg_id": "nobody"}, "no such argument"),
        ({"arg_id": ""}, "needs its `argument`"),
        ({"cluster_ids": ["dogs"]}, "filed twice, differently"),
        ({"arm": "other"}, "no arm called other"),
        ({"level": 2}, "has no level 2"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_kept(town_study, tmp_path, change, cause):
    good = {"level": 1, "arg_id": "id0", "cluster_ids": []}
    file = write_rows(tmp_path / "f.jsonl", [good, good | change])
    message = labeltui("import", town_study, file, status=2).stderr
    assert cause in message and "f.jsonl, row 2" in message
    assert measured(town_study)["coverage"] == []


def test_ids_respondents_and_unclustered_arguments_are_kept(tmp_path):
    labeltui("import", tmp_path / "s", write_table(tmp_path / "t.csv", left_out=2))
    rows = {row["arg_id"]: row for row in exported(tmp_path / "s", "arguments")}
    assert len(rows) == 102 and rows["id5"]["argument"].endswith("sesub5")
    assert (rows["id5"]["respondent"], rows["id5"]["cluster_ids"]) == ("person2", ["buses"])
    assert (rows["id101"]["argument"], rows["id101"]["cluster_ids"]) == ("Stray remark 1", [])


def test_a_copy_teaches_the_ids_however_its_file_numbered_the_arguments(tmp_path):
    path, source = tmp_path / "s.labeltui", write_report(tmp_path / "report")
    labeltui("import", path, source)
    expected = exported(path, "arguments")
    assert (expected[4]["arg_id"], expected[4]["respondent"]) == ("A1_1_1", "1_1")
    with Study(path) as study:
        study.store.database.write("DELETE FROM source_facts")
    copy = shutil.copy(path, tmp_path / "copy.labeltui")
    labeltui("import", copy, write_report(tmp_path / "again", reverse=True))
    assert exported(path, "arguments")[4]["arg_id"] is None
    labeltui("import", path, copy)
    assert exported(path, "arguments") == expected


def test_copies_share_the_spot_check_and_all_their_work_merges(town_study, filer, tmp_path):
    copies = labeltui("copy", town_study, "p", "q", "--to", tmp_path).stdout.split()
    measured(copies[0], filer, command="improve")
    for name in "pq":
        with Study(tmp_path / f"town-{name}.labeltui") as copy:
            spot_check(copy, 10, word_for_word, name)
    assert "10 spot-check answers" in labeltui("import", town_study, *copies).stdout
    data = measured(town_study)
    assert (data["coverage"][0]["own"], data["spot_checks"][0]["answered"]) == (75, 20)
    assert measured(town_study, command="improve") == measured(copies[0], command="improve")
    assert len(exported(town_study, "spot-checks")) == 20
    team = json.loads(labeltui("reviewers", town_study, "--json").stdout)
    assert [row["spot_checks"] for row in team] == [10, 10]


def test_filings_under_a_label_that_several_clusters_once_shared_are_read_back(
    town_study, filer, tmp_path
):
    def fix(wording):
        with Study(town_study) as study:
            arm, me = study.arms()[0], simulated_reviewer(study)
            for key, label in arm.labels.items():
                if label.text != "buses":
                    fixing.fix_label(study, me, arm, key, Label(wording.format(label.text)))

    fix("bikes")
    measured(town_study, filer)
    fix("{} again")
    rows = exported(town_study, "filings")
    assert max(len(row["cluster_ids"]) for row in rows) == MOST_PICKS
    labeltui("import", town_study, write_rows(tmp_path / "filings.jsonl", rows))
