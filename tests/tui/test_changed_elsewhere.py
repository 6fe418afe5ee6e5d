"""Another process changes the study under an open screen or dialog."""

import subprocess
import sys

import pytest

from labeltui.model.tree import Label
from labeltui.study.core.rubrics import find_rubric, use_rubric
from labeltui.study.fixing.conflicts import fix_conflicts
from labeltui.study.fixing.fixes import fix_label, with_fixes
from labeltui.study.housekeeping.retiring import retire_arm, switch_tree
from tests.builders import add_tree, make_tree, simulated_reviewer
from tests.tui.driver import running

CHANGES = {
    "arm a retired": lambda study: retire_arm(study, study.arm_named("a")),
    "arm b retired": lambda study: retire_arm(study, study.arm_named("b")),
    "another tree": lambda study: switch_tree(study, study.arm_named("c")),
}


@pytest.fixture(params=CHANGES)
def change(request, study):
    add_tree(study, make_tree(top=1, children=0, salt=" elsewhere"), ["c"])
    return lambda: CHANGES[request.param](study)


async def test_a_comment_goes_to_the_label_that_it_was_begun_on(study, change):
    async with running(study, "review") as driver:
        entry = driver.app.screen.sitting.columns[1]
        await driver.press("2", "escape", "c")
        change()
        await driver.type("Too vague")
        await driver.press("enter")
        assert "have just changed" in str(list(driver.app._notifications))
    (comment,) = study.store.comments.find()
    assert (comment.subject, comment.wording) == (entry.subject.key, entry.wording)


async def test_a_cluster_picked_from_an_outdated_list_does_no_harm(study, change):
    async with running(study, "review") as driver:
        await driver.press("g", "end")
        change()
        await driver.press("enter", "1", "a")
    (verdict,) = study.store.verdicts.find()
    assert verdict.subject in study.lineup.subjects


@pytest.mark.parametrize("keys", [("o",), ("f", "x", "enter")])
async def test_a_key_on_labels_acts_on_the_row_that_was_shown(study, change, keys):
    arm, first = study.arm_named("a"), study.lineup.clusters()[0]
    async with running(study, "labels") as driver:
        # Only between two ticks can a key meet a screen that has not yet caught up.
        driver.app.tick, tick = lambda: None, driver.app.tick
        driver.app.screen.tick, _ = lambda: None, change()
        await driver.press(*keys)
        del driver.app.screen.tick
        driver.app.tick = tick
        await driver.press("down")
    (fix,) = study.store.fixes.find()
    assert (fix.arm, fix.subject) == (arm.id, first.key)


async def test_an_ab_comment_stays_with_its_pair_when_a_label_is_fixed_meanwhile(study):
    async with running(study, "ab") as driver:
        subject = driver.app.screen.sitting.question.subject
        await driver.press("c")
        other = next(s for s in study.lineup.clusters() if s.key != subject.key)
        fix_label(study, simulated_reviewer(study, "other"), study.arms()[0], other.key, Label("x"))
        await driver.type("Clearer")
        await driver.press("enter", "1")
    (answer,) = study.store.preferences.find()
    assert (answer.subject, answer.comment) == (subject.key, "Clearer")


async def test_two_fixes_at_once_are_both_kept_and_one_key_chooses(study):
    arm, key = study.arm_named("a"), study.lineup.clusters()[0].key
    async with running(study, "labels") as driver:
        await driver.press("f", "x")
        fix_label(study, simulated_reviewer(study, "other"), arm, key, Label("Theirs"))
        await driver.press("enter")
        assert "conflict" in driver.text and "“Theirs” by other" in driver.text
        await driver.press("f", "down", "enter")
        assert "conflict" not in driver.text
    assert (with_fixes(study, arm).labels[key].text, fix_conflicts(study)) == ("Theirs", [])


@pytest.mark.skipif(sys.platform == "win32", reason="the other process needs POSIX pipes")
def test_random_keys_raise_nothing():
    command = [sys.executable, "-m", "benchmarks.random_keys", "300", "8"]
    result = subprocess.run(command, capture_output=True, text=True, cwd=__file__.rsplit("/", 3)[0])
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("300 events")


async def test_a_label_set_is_left_when_the_new_rubric_asks_nothing_of_it(study):
    async with running(study, "review") as driver:
        await driver.press("s")
        assert driver.app.screen.sitting.subject.is_set
        use_rubric(study, find_rubric("weighted-v1"))
        await driver.settle()
        assert "Top level first · 1 of 6" in driver.text
