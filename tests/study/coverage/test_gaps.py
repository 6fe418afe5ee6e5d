import pytest

from tests.filers import TOWN, measured, write_table
from tests.reports import labeltui


def gap(study, filer, table):
    labeltui("import", study, table)
    (row,) = measured(study, filer)["comparisons"]
    return row


def test_one_better_label_wins_on_these_arguments_but_not_as_a_way_of_labelling(
    town_study, filer, tmp_path
):
    row = gap(town_study, filer, write_table(tmp_path / "b.csv", relabel={"buses": "buses bikes"}))
    test = row["by_argument"]
    assert (test["winner"], test["a_ahead"], test["b_ahead"]) == ("b", 16, 0)
    assert test["p"] == pytest.approx(2**-15) and test["difference"] == pytest.approx(0.16)
    assert (row["by_cluster"]["p"], row["by_cluster"]["winner"]) == (1, None)


def test_a_small_gap_overlaps_and_names_no_winner(town_study, filer, tmp_path):
    row = gap(town_study, filer, write_table(tmp_path / "b.csv", relabel={"dogs": "dogs cats"}))
    assert row["overlap"] and row["by_argument"]["winner"] is None and "luck" in row["statement"]
    assert "ranges overlap" in measured(town_study)["warnings"][0]


def test_a_tree_that_discards_its_worst_cluster_does_not_win(town_study, filer, tmp_path):
    row = gap(town_study, filer, write_table(tmp_path / "b.csv", relabel={"buses": "-1"}))
    test = row["by_argument"]
    assert (test["winner"], test["n"], test["a_ahead"], row["by_cluster"]) == (
        "town",
        100,
        20,
        None,
    )


def test_trees_of_other_comments_are_not_paired(town_study, filer, tmp_path):
    others = {f"{label} too": topics for label, topics in TOWN.items()}
    assert gap(town_study, filer, write_table(tmp_path / "b.csv", others))["by_argument"] is None
