"""Ratings by simulated people, as tables."""

import json

import pytest

from tests.filers import measured
from tests.reports import exported, labeltui, write_report
from tests.runs import TOPICS, relabelled, run, write_run


@pytest.fixture
def town(tmp_path):
    rows = relabelled(run(TOPICS[:3]), "Various other opinions", {1})
    write_run(tmp_path / "a" / "town.csv", [(text, f"1_{n}", label) for text, n, label in rows])
    labeltui("import", tmp_path / "t.labeltui", tmp_path / "a")
    return tmp_path / "t.labeltui"


def add(study, text, status=0):
    (path := study.with_name("ratings.csv")).write_text(text, encoding="utf-8")
    return labeltui("import", study, path, status=status).output


def status(study):
    return json.loads(labeltui("status", study, "--json").stdout)


SCORES = "rater,cluster_id,score (1-7)\np,1_0,7\nq,1_0,5\np,1_1,1\nq,1_1,3\np,1_2,2\nq,1_2,5\n"


def test_scores_are_summed_up_and_a_judge_is_held_against_them(town):
    assert "2 people: 6 scores" in add(town, SCORES)
    assert "already in the study" in add(town, SCORES)
    labeltui("judge", town)
    data = status(town)
    (summary,) = data["ratings"]
    assert (summary["items"], summary["faulty"], summary["scale"]) == (3, 2, [1, 7])
    assert summary["mean"] == pytest.approx((23 / 6 - 1) / 6)
    judge, people = (row for row in data["agreement"] if row["about"] == "scores")
    assert (judge["caught"], judge["missed"], judge["both_fine"]) == (1, 1, 1)
    assert people["raw"] == pytest.approx(4 / 6)
    assert (
        "builtin caught 1 of 2 labels that 2 people scored low" in labeltui("status", town).stdout
    )


def test_a_later_rating_replaces_the_earlier_and_the_export_reads_back(town, tmp_path):
    add(town, SCORES)
    add(town, "rater,cluster_id,score (1-7)\np,1_2,7\n")
    assert status(town)["ratings"][0]["faulty"] == 1
    labeltui("export", town, "ratings", "-o", tmp_path / "out.csv")
    labeltui("import", tmp_path / "again.labeltui", tmp_path / "a", tmp_path / "out.csv")
    assert status(tmp_path / "again.labeltui")["ratings"] == status(town)["ratings"]


def test_criteria_feed_agreement_but_are_never_blind_or_in_a_contracts_sample(town):
    labeltui("judge", town)
    before = status(town)["contracts"]
    said = add(town, "rater,cluster_id,GENERIC_BUCKET,mood\np,1_0,no,x\np,1_1,yes,\np,1_2,pass,\n")
    assert "yes or 1 means that the label has it" in said and "mood" in said
    rows = [row for row in exported(town, "judgments") if row["rater"] == "p"]
    answers = [c["answer"] for row in rows for c in row["criteria_results"] if c["answer"]]
    assert answers == ["fine", "failing", "fine"] and not any(row["blind"] for row in rows)
    data = status(town)
    assert (data["agreement"][0]["reference"], data["agreement"][0]["n"]) == ("p", 3)
    assert data["contracts"] == before
    assert "scored none" not in labeltui("status", town).stdout


def test_fit_is_held_against_filings_and_is_no_spot_check(town_study, filer):
    add(
        town_study,
        "rater,text,fit\n"
        'p,"Please mend the buses, says letter sesub0",yes\n'
        'p,"Please mend the bikes, says letter sesub0",no\n'
        'p,"Please mend the bikes, says letter sesub1",yes\n',
    )
    measured(town_study, filer)
    data = status(town_study)
    (row,) = (row for row in data["agreement"] if row["about"] == "fit")
    assert (row["caught"], row["false_alarms"], row["both_fine"], row["missed"]) == (1, 1, 1, 0)
    assert data["spot_checks"] == []


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("rater,cluster_id,score\np,1_0,7\nq,1_0,2\n", "what scale"),
        ("rater,cluster_id,score (1-5)\np,1_0,4\np,1_1,9\n", "not on the scale"),
        ("rater,cluster_id,score\np,1_0,4\np,1_1,splendid\n", "not a number"),
        ("rater,cluster_id,score\np,1_0,4\np,9_9,2\n", "no cluster 9_9"),
        ("rater,cluster_id,score\np,1_0,4\np,1_0,2\n", "twice"),
        ("rater,cluster_id,score\np,1_0,4\n,1_1,2\n", "needs its rater"),
        ("rater,cluster_id,label,score\np,1_0,Trams,4\n", "is not “Trams”"),
        ("rater,cluster_id,text,fit\np,1_0,Never said,4\n", "no such argument"),
    ],
)
def test_a_bad_table_adds_nothing(town, table, words):
    assert words in " ".join(add(town, table, status=2).split())
    assert status(town)["ratings"] == []


def test_ratings_belong_to_the_output_beside_them_and_a_folder_only_mentions_them(town, tmp_path):
    other = write_report(tmp_path / "b" / "other", {"Buses": "Bus services"})
    (other / "ratings.csv").write_text("rater,cluster_id,score\np,1_0,4\n")
    assert "holds ratings" in labeltui("import", town, other).output
    assert "which label is rated" in add(town, "rater,cluster_id,score\np,1_0,4\n", status=2)
    assert "They are about: other." in labeltui("import", town, other / "ratings.csv").stdout
    assert [row["arm"] for row in status(town)["ratings"]] == ["other"]


def test_a_real_set_of_ratings(real_data, tmp_path):
    folder, study = real_data / "proxann-bills" / "lda", tmp_path / "s.labeltui"
    labeltui("import", study, folder / "table.csv", folder / "ratings.csv")
    rows = len(labeltui("export", study, "ratings").stdout.splitlines()) - 1
    assert status(study)["ratings"][0]["ratings"] == rows > 200
