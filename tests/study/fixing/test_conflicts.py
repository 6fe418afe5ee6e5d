import itertools
import json

import pytest

from labeltui.model.tree import Label
from labeltui.study.core.study import Study, sign_in
from labeltui.study.fixing import fixes
from labeltui.study.fixing.conflicts import fix_conflicts
from labeltui.study.loading.load import replace_arm
from labeltui.study.reviewing.copies import hand_out, merge_copy
from tests.builders import make_arm
from tests.reports import labeltui
from tests.steps import merged

NAMES = ("simulated-1", "simulated-2", "simulated-3")


@pytest.fixture
def copies(study, tmp_path):
    return hand_out(study, NAMES, tmp_path / "out")


def change(path, *steps):
    """To the first label of arm `a`: a wording, `fine` or `undo`."""
    with Study(path) as study:
        who = sign_in(study, study.store.meta.get("for", "simulated"))
        place = study, who, study.arm_named("a"), study.lineup.clusters()[0].key
        for step in steps:
            special = {"fine": fixes.mark_fine, "undo": fixes.undo_fix}.get(step)
            special(*place) if special else fixes.fix_label(*place, Label(step))


def state(study):
    """The label that stands, and the wordings in conflict."""
    arm, key = study.arm_named("a"), study.lineup.clusters()[0].key
    rivals = [rival.label.text for each in fix_conflicts(study) for rival in each.rivals]
    return fixes.with_fixes(study, arm).labels[key].text, rivals


def test_different_fixes_are_reported_and_kept_until_one_is_chosen(study, copies, tmp_path):
    change(copies[0], "One")
    change(copies[1], "Two")
    told = labeltui("import", study.path, *copies[:2]).stdout
    assert (
        "cluster 1_0 of a has different fixes: “Two” by simulated-2, “One” by simulated-1" in told
    )
    assert "Conflict" not in merged(study, copies[0])
    assert "Conflict" in labeltui("status", study.path).stdout
    (conflict,) = json.loads(labeltui("status", study.path, "--json").stdout)["fix_conflicts"]
    assert [fix["label"] for fix in conflict["fixes"]] == ["Two", "One"]
    (tmp_path / "f.csv").write_text("arm,cluster_id,label\na,1_0,Two\n")
    labeltui("import", study.path, tmp_path / "f.csv")
    for path in copies:
        merge_copy(study, path)
    assert state(study) == ("Two", [])


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
@pytest.mark.parametrize(
    ("work", "expected"),
    [
        ((["One"], ["Two"], ["Three"]), ("Three", ["Three", "Two", "One"])),
        ((["One"], ["One"], []), ("One", [])),
        ((["One"], ["Two", "undo"], []), ("One", [])),
        ((["One"], ["Two"], ["Three", "undo"]), ("Two", ["Two", "One"])),
        ((["One"], ["fine"], []), ("a label 1_0", ["a label 1_0", "One"])),
    ],
)
def test_the_order_of_merging_makes_no_difference(study, copies, work, expected, order):
    for path, steps in zip(copies, work, strict=True):
        change(path, *steps)
    for number in (*order, *order):
        merge_copy(study, copies[number])
    assert state(study) == expected


def test_changing_a_fix_that_one_was_handed_is_no_conflict(study, tmp_path):
    change(study.path, "First")
    (path,) = hand_out(study, NAMES[:1], tmp_path / "out")
    change(path, "Better")
    assert "Also new: 1 fix." in merged(study, path)
    assert state(study) == ("Better", [])


def test_a_conflict_outlasts_more_work_by_one_side_and_a_new_version_of_the_report(study, copies):
    change(copies[0], "One")
    change(copies[1], "Two")
    merge_copy(study, copies[0])
    merge_copy(study, copies[1])
    change(copies[1], "Two again")
    assert "Conflict" in merged(study, copies[1])
    old = study.arm_named("a")
    new = make_arm(
        study.lineup.tree, "a", lambda c: old.labels[c.key] if c.level == 1 else Label("New")
    )
    replace_arm(study, new)
    assert state(study) == ("Two again", ["Two again", "One"])
    change(copies[2], "Late")
    assert "retired arm a-old" in merged(study, copies[2])


def test_a_copy_without_work_says_what_may_have_happened(study, copies):
    assert "open their copy, quit, and send it again" in merged(study, copies[0])
