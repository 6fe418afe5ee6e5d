import json

import pytest

from labeltui.study.calling.run import Run
from labeltui.study.core.study import Study, sign_in
from labeltui.study.filing.filer import Filer
from labeltui.study.housekeeping.retiring import retire_arm
from labeltui.study.improving.proposals import open_proposals, reject_proposal
from labeltui.study.improving.wordings import plan_wording
from tests.filers import asked_in, filing, measured, write_table
from tests.reports import exported, labeltui


def improved(study, server=None, *options, **more):
    data = measured(study, server, *options, command="improve", **more)
    return {row["old_label"]: row for row in data["proposals"]}


def test_a_proposal_is_written_from_one_half_and_measured_on_the_other(town_study, filer):
    estimate = measured(town_study, filer, "--dry-run", command="improve")
    rows = improved(town_study, filer)
    assert list(rows) == ["buses", "dogs"] and len(filer.requests) <= estimate["calls"]
    buses = rows["buses"]
    assert (buses["label"], buses["length"], buses["unseen"]) == ("buses and bikes", 15, 20)
    texts = [body["messages"][1]["content"] for body in filer.requests]
    written_from = next(text for text in texts if "<current>\n- buses" in text)
    assert written_from.index("the bikes") < written_from.index("the buses")
    tested = [text for text in asked_in(filer.requests[-1])[1].values() if "sesub" in text]
    assert written_from.count("sesub") == len(tested) == 20
    assert not any(f"{text}\n" in written_from for text in tested)
    share = {
        word: sum(f"the {word}" in text for text in tested) / 20 for word in ("buses", "bikes")
    }
    assert (buses["before"], buses["gain"]) == pytest.approx((share["buses"], share["bikes"]))
    assert not rows["dogs"]["verified"] and "too small" in rows["dogs"]["statement"]
    assert improved(town_study, filer) == improved(town_study) == rows
    assert len(filer.requests) == len(texts)


def test_accepting_makes_ordinary_fixes_of_measured_gains_only(town_study, filer):
    rows = improved(town_study, filer, "--accept")
    assert [row["accepted"] for row in rows.values()] == [True, False]
    fixes = labeltui("export", town_study, "fixes").stdout
    assert "buses and bikes,People ask for better buses and bikes." in fixes and "cats" not in fixes
    fixed = next(row for row in measured(town_study)["labels"] if "bikes" in row["label"])
    assert (fixed["asked"], fixed["share"]) == (20, pytest.approx(rows["buses"]["after"]))
    assert list(improved(town_study, filer)) == ["dogs"]


def test_accepting_one_proposal_leaves_the_other_labels_figures_alone(town_study, filer):
    before = measured(town_study, filer)["labels"]
    filer.default = filing(
        lambda text, labels: [x for x in labels if "and" in x and "sesub" in text][:1]
    )
    improved(town_study, filer, "--accept")
    after = [row for row in measured(town_study)["labels"] if row["arm"] == "town+fixes"]
    assert [row["own"] for row in after[1:]] == [row["own"] for row in before[1:]]


def test_a_loss_or_a_catch_all_is_told_and_a_loss_is_not_accepted(town_study, filer):
    filer.default = filing(write=lambda _: {"label": "parks schools roads", "description": ""})
    buses = improved(town_study, filer, "--accept", "--labels", 1)["buses"]
    assert buses["gain"] < 0 and not buses["accepted"]
    assert "fewer" in buses["statement"] and "too broad" in buses["statement"]
    assert {row["arm"] for row in exported(town_study, "labels")} == {"town"}


def test_a_siblings_label_is_no_proposal(town_study, filer):
    filer.default = filing(write=lambda _: {"label": "parks", "description": ""})
    assert improved(town_study, filer, status=1) == {}


def test_a_rejected_proposal_is_not_made_again(town_study, filer):
    improved(town_study, filer)
    with Study(town_study) as study:
        reject_proposal(study, sign_in(study, "p"), open_proposals(study, study.arms()[0])[0])
    assert list(improved(town_study, filer)) == ["dogs"]


def test_a_typed_wording_is_measured_and_counts_once_it_is_saved(town_study, filer, tmp_path):
    measured(town_study, filer)
    with Study(town_study) as study:
        entry = study.lineup.entries(study.lineup.clusters()[0])[0]
        work = plan_wording(study, Filer("small", filer.llm()), entry, "buses and bikes ")
        assert work.carry_out(study, Run()).own == (20, 36, 40)
    assert [row["own"] for row in measured(town_study)["coverage"]] == [75]
    (tmp_path / "fixes.csv").write_text("cluster_id,label\nbuses,buses and bikes\n")
    labeltui("import", town_study, tmp_path / "fixes.csv")
    data = measured(town_study, filer)
    assert data["calls"] == 0 and data["coverage"][1]["own"] == 91


def test_coverage_is_in_status_and_the_report(town_study, filer):
    assert json.loads(labeltui("status", town_study, "--json").stdout)["coverage"] == []
    rows = measured(town_study, filer)["coverage"]
    assert json.loads(labeltui("status", town_study, "--json").stdout)["coverage"] == rows
    for command in (("status", town_study), ("export", town_study, "report")):
        text = labeltui(*command).stdout
        assert "The top-level labels speak for 75% of the arguments" in text and "20 of 40" in text


def test_an_arm_that_was_retired_meanwhile_has_no_proposals(town_study, filer, tmp_path):
    improved(town_study, filer)
    labeltui("import", town_study, write_table(tmp_path / "other.csv", {"parks": {"parks": 9}}))
    with Study(town_study) as study:
        arm = study.arm_named("town")
        assert open_proposals(study, arm)
        retire_arm(study, arm)
        assert open_proposals(study, arm) == []
