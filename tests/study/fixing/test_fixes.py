import csv
import io
import shutil

import pytest

from labeltui.model.tree import Label
from labeltui.study.core.study import Study
from labeltui.study.fixing.fixes import fix_label, mark_fine, undo_fix, with_fixes
from labeltui.study.fixing.triage import LabelFilter, LabelState, Triage, as_tree
from tests.builders import rate, simulated_judge, simulated_reviewer
from tests.reports import exported, labeltui, write_report
from tests.steps import opened

HOSTILE = ["=1+1", "<script>alert(1)</script>", "[/b]", "'quoted", "-1", "@here", "災害、対応"]


def test_fixes_form_an_arm_and_undo_step_by_step(study):
    me, arm, key = simulated_reviewer(study), study.arm_named("a"), study.lineup.clusters()[0].key
    for text in ("first", "second"):
        fix_label(study, me, arm, key, Label(text, "d"))
    assert [a.name for a in study.arms()] == ["a", "a+fixes", "b"]
    seen = [with_fixes(study, arm).labels[key].text]
    while undo_fix(study, me, arm, key):
        seen.append(with_fixes(study, arm).labels[key].text)
    assert seen == ["second", "first", "a label 1_0"]
    assert [a.name for a in study.arms()] == ["a", "b"]


@pytest.mark.parametrize("text", HOSTILE)
def test_any_label_comes_back_unchanged_through_the_fixes_file(tmp_path, text):
    path = tmp_path / "s.labeltui"
    labeltui("import", path, write_report(tmp_path / "report", {"Buses": text + " before"}))
    other = shutil.copy(path, tmp_path / "other.labeltui")
    with Study(path) as study:
        me = simulated_reviewer(study)
        fix_label(study, me, study.arms()[0], study.lineup.clusters()[0].key, Label(text, text))
        rate(study, me)
    labeltui("export", path, "fixes", "-o", tmp_path / "fixes.csv")
    assert "1 new fix" in labeltui("import", other, tmp_path / "fixes.csv").stdout
    assert "0 new fixes" in labeltui("import", other, tmp_path / "fixes.csv").stdout
    assert exported(other, "labels") == exported(path, "labels")
    summary = labeltui("export", path, "summary").stdout_bytes
    assert summary.startswith(b"\xef\xbb\xbf")
    labels = [row["label"] for row in csv.DictReader(io.StringIO(summary.decode("utf-8-sig")))]
    assert (f"'{text}" if text[0] in "=-@'" else text) in labels
    assert "<script>alert" not in labeltui("export", path, "report").stdout


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("9_9,New,,a,", "no cluster 9_9"),
        ("1_1,New,,,", "several arms"),
        ("1_1,New,,z,", "no arm called z"),
        ("1_1,New,,a,Another label", "is not “Another label”"),
        ("1_0,Other,,a,", "row 3"),
    ],
)
def test_one_wrong_row_keeps_the_whole_file_out(study, tmp_path, row, cause):
    header = "cluster_id,label,description,arm,original_label"
    (tmp_path / "fixes.csv").write_text(f"{header}\n1_0,Good,,a,\n{row}\n", encoding="utf-8")
    message = labeltui("import", study.path, tmp_path / "fixes.csv", status=2).stderr
    assert cause in message and "fixes.csv" in message
    assert not study.store.fixes.count()


def test_work_survives_reopening_a_report_after_writing_back(tmp_path):
    report = [str(write_report(tmp_path / "report"))]
    path, _ = opened(report, "simulated")
    with Study(path) as study:
        me, (arm,) = simulated_reviewer(study), study.arms()
        buses, parks, schools = (subject.key for subject in study.lineup.clusters())
        fix_label(study, me, arm, buses, Label("Night buses", "d"))
        labeltui("apply", path, *report, "--yes")
        fix_label(study, me, arm, parks, Label("Shade", "d"))
        mark_fine(study, me, arm, schools)
        opened(report, "simulated")
        items = Triage(study, study.arm_named("report"), []).ranked()
        assert {item.entry.label.text: item.state for item in items} == {
            "Night buses": LabelState.FIXED,
            "Shade": LabelState.FIXED,
            "Schools": LabelState.FINE,
        }


def test_triage_puts_the_worst_and_largest_first(study):
    faults = {
        "2_0": "UNSUPPORTED_AXIS",
        "1_1": "UNSUPPORTED_AXIS",
        "1_0": "SCAN_LENGTH",
        "2_3": "UNSUPPORTED_AXIS",
    }
    judge, arm = simulated_judge(study), study.arm_named("a")
    rate(study, judge, fails=lambda entry, c: faults.get(entry.cluster_id) == c.id)
    mark_fine(study, simulated_reviewer(study), arm, study.lineup.clusters()[-1].key)
    items = Triage(study, arm, [judge]).ranked()

    def ids(items):
        return [item.cluster.id for item in items]

    assert ids(items) == ["1_1", "2_0", "1_0", "2_1", "2_2", "2_3"]
    assert ids(as_tree(items)) == ["1_1", "2_2", "2_3", "1_0", "2_0", "2_1"]
    assert ids(filter(LabelFilter(level=2, states=[LabelState.CHANGE]).passes, items)) == ["2_0"]
    assert ids(filter(LabelFilter(criterion="SCAN_LENGTH").passes, items)) == ["1_0"]
    assert ids(filter(LabelFilter(search="ＬＡＢＥＬ 2_2").passes, items)) == ["2_2"]
