import json
from collections import Counter

import pytest

from labeltui.model.tree import Arm, Label, WriteBack
from labeltui.study import exporting, fixing
from labeltui.study.comparing.label_counts import count_labels
from labeltui.study.core import Study, find_rubric, use_rubric
from labeltui.study.judging import update_builtin
from labeltui.tui.screens.labels.drawing import state_name
from tests.builders import make_study, rate, simulated_judge, simulated_reviewer
from tests.reports import SAMPLES, exported, write_report
from tests.steps import opened
from tests.tui.driver import running


@pytest.fixture
def hasty():
    path, _ = opened([str(SAMPLES / "en/hasty/hierarchical_result.json")], "simulated")
    with Study(path) as study:
        yield study


def states(ui):
    return [state_name(item.state) for item in ui.app.screen.listing.rows]


async def test_a_single_report_opens_on_its_worst_label_and_a_flag_on_its_arguments(hasty):
    async with running(hasty, "labels") as ui:
        assert states(ui)[0] == "to fix" and "✗" in ui.text
        assert "21 left to deal with: 20 labels, the overview" in ui.lines[1]
        assert "0 of 21 done" in ui.text
        await ui.press("c", *["down"] * 2, "enter")
        assert "Only Dropped topic (Esc clears)" in ui.text
        await ui.press("enter")
        if "Which flag?" in ui.text:
            await ui.press("slash")
            await ui.type("Dropped topic")
            await ui.press("enter", "enter")
        showing = ui.app.screen.query_one("Evidence").showing
        assert 0 < len(showing.focus.positions) < showing.cluster.size


async def test_checks_follow_the_typing_and_a_fix_can_be_undone(hasty):
    async with running(hasty, "labels", size=(160, 45)) as ui:
        await ui.press("f", "ctrl+u")
        await ui.type("Shops")
        assert "a glance takes in" not in ui.text
        await ui.type(" and a long tail of words that nobody could take in at a glance" * 2)
        assert "a glance takes in" in ui.text
        await ui.press("enter")
        assert states(ui)[0] == "fixed"
        assert [arm.name for arm in hasty.arms()] == ["hasty", "hasty+fixes"]
        assert any(row["arm"] == "hasty+fixes" for row in exported(hasty.path, "judgments"))
        await ui.press("u", "o")
        assert states(ui)[0] == "kept" and len(hasty.arms()) == 1


async def test_a_small_editor_gives_its_rows_to_the_evidence_until_the_description_is_edited(hasty):
    async with running(hasty, "labels") as ui:
        await ui.press("l", "f")
        editor = ui.app.screen
        children, description = editor.query_one("#children"), editor.query_one("TextArea")
        assert children.size.height >= 3 and description.size.height == 1
        await ui.press("tab")
        assert description.size.height == 5


async def test_another_arms_wording_can_be_taken(study):
    async with running(study, "labels") as ui:
        await ui.press("f", "ctrl+o", "enter", "enter")
    assert study.arm_named("a+fixes").labels[study.lineup.clusters()[0].key].text == "b label 1_0"


async def test_a_judges_flags_show_only_on_request(study):
    rate(study, simulated_judge(study), fails=lambda *_: True, rationale="Too vague")
    async with running(study, "labels") as ui:
        assert "Too vague" not in ui.text and not study.store.sightings.count()
        await ui.press("r", "a", "enter", "y")
        assert "Too vague" in ui.text and "Arm a" in ui.text
        seen = Counter(study.all_raters()[each.rater].name for each in study.store.sightings.find())
        assert seen == {"judge": 6, "simulated": 6}


async def test_a_fix_is_previewed_and_written_back(tmp_path):
    file = write_report(tmp_path / "report") / "hierarchical_result.json"
    before = file.read_bytes()
    with Study(opened([str(file.parent)], "simulated")[0]) as study:
        async with running(study, "labels") as ui:
            await ui.press("f")
            await ui.type(" at night")
            await ui.press("enter")
            assert "w writes your correction to the report" in ui.text
            await ui.press("w", "enter")
            assert "+ Buses at night" in ui.text and file.read_bytes() == before
            await ui.press("escape")
            assert fixing.report_progress(study, ui.app.reviewer).unwritten == 1
            await ui.burst("w\ny\n")
            assert json.loads(file.read_bytes())["clusters"][1]["label"] == "Buses at night"
            assert "Your corrections are written back" in ui.text
            assert fixing.report_progress(study, ui.app.reviewer).unwritten == 0
            await ui.press("u")
            assert fixing.report_progress(study, ui.app.reviewer).unwritten == 1


async def test_the_progress_of_a_report_is_what_its_list_shows(hasty):
    me = simulated_reviewer(hasty)
    async with running(hasty, "labels") as ui:
        before = fixing.report_progress(hasty, me)
        assert f"to fix {before.to_change} · doubtful {before.to_look - 1} · to read 1" in ui.text
        await ui.press("o", "f")
        await ui.type(" and more")
        await ui.press("enter")
        after = fixing.report_progress(hasty, me)
        assert f"2 of {before.left} done" in ui.text
    assert (after.labels, after.checked, after.can_write_back) == (40, True, True)
    assert (after.done, after.left, after.corrections) == (2, before.left - 2, 1)


async def test_findings_on_a_whole_level_show_above_the_list(hasty):
    async with running(hasty, "labels") as ui:
        assert "Level 1: 6 of 8 labels begin with" in ui.lines[3]
        await ui.press("p")
        assert "Same opening" in ui.text and "Tessenford regarding" in " ".join(ui.text.split())


async def test_a_label_that_was_not_checked_says_so_in_the_list_and_the_editor(tmp_path):
    path, _ = opened([str(write_report(tmp_path / "report"))], "simulated")
    with Study(path) as study:
        assert study.rubric.version == "label-quality-v2"
        async with running(study, "labels") as ui:
            assert states(ui)[:3] == ["not checked"] * 3 and "at least 5" in ui.text
            await ui.press("f")
            assert "Not checked" in ui.text and "✓" not in ui.text


async def test_unchecked_labels_are_checked_with_one_key(tmp_path):
    with make_study(tmp_path / "study", arms=["a"]) as study:
        async with running(study, "labels") as ui:
            assert "have not been checked yet. V checks them" in ui.lines[1]
            assert not fixing.report_progress(study, ui.app.reviewer).checked
            await ui.press("V")
            assert "Flagged by the built-in judge" in ui.text
            assert fixing.report_progress(study, ui.app.reviewer).checked


async def test_the_progress_has_the_counts_of_the_list(hasty):
    async with running(hasty, "labels") as ui:
        await ui.press("o")
        now = fixing.report_progress(hasty, ui.app.reviewer)
        assert (now.labels, now.done, now.unwritten) == (40, 1, 0) and now.to_change
        left = f"to fix {now.to_change} · doubtful {now.to_look - 1} · to read 1"
        assert f"1 of {now.left + 1} done · {left}" in ui.text


async def test_publishing_exports_what_cannot_be_written_back(study, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Arm, "write_back", WriteBack.NONE)
    async with running(study, "labels") as ui:
        ui.app.screen.publish()
        await ui.settle()
        assert ui.app.screen.query_one("Input").value.endswith("study-report.html")
        await ui.press("escape", "f")
        await ui.type("!")
        await ui.press("enter", "x", "enter", "w", "enter")
        assert fixing.count_unwritten(study, study.arms()[0]) == 2 and "Table 2 of 2" in ui.text
        await ui.press("enter")
    assert fixing.count_unwritten(study, study.arms()[0]) == 0
    assert "!" in (tmp_path / "study-fixes.csv").read_text("utf-8")
    assert ",mixed," in (tmp_path / "study-changes.csv").read_text("utf-8")


async def test_being_like_the_parent_follows_a_fix_of_the_parent_alone(hasty):
    use_rubric(hasty, find_rubric("label-quality-v1"))
    update_builtin(hasty)
    arm, tree = hasty.arms()[0], hasty.lineup.tree
    child = next(c for c in tree.clusters if arm.labels[c.key].text == "Shortage of dentists")
    me = simulated_reviewer(hasty)
    async with running(hasty, "labels") as ui:

        async def is_flagged():
            await ui.settle()
            await ui.settle()
            listing = ui.app.screen.listing
            return any(
                "parent's" in f.reason.text for f in listing.flags_on(listing.label(child.key))
            )

        assert not await is_flagged()
        fixing.fix_label(hasty, me, arm, child.parent, arm.labels[child.key])
        assert await is_flagged()
        # Now the verdict on the child's new wording is stored under this parent.
        fixing.fix_label(hasty, me, arm, child.key, Label("Shortage of dentists", "Too few."))
        update_builtin(hasty)
        assert await is_flagged()
        fixing.undo_fix(hasty, me, arm, child.parent)
        assert not await is_flagged()


async def test_the_newer_rubric_is_offered_once_and_only_where_nothing_is_lost(study, tmp_path):
    async def offered(study, answer):
        async with running(study, "labels", offers_rubric=True) as ui:
            if asked := "Switch to the newer rubric?" in ui.text:
                await ui.press(answer)
        return asked, study.rubric.version[-2:]

    assert [await offered(study, "n"), await offered(study, "y")] == [(True, "v0"), (False, "v0")]
    with make_study(tmp_path / "judged") as judged, make_study(tmp_path / "reviewed") as reviewed:
        update_builtin(judged)
        assert await offered(judged, "y") == (True, "v2") and judged.raters_with_verdicts()
        rate(reviewed, simulated_reviewer(reviewed))
        assert await offered(reviewed, "y") == (False, "v0")


async def test_a_judges_flags_are_offered_on_arrival_and_the_cursor_goes_to_the_first(hasty):
    async with running(hasty, "labels") as ui:
        await ui.press("o", "end")
        last = ui.app.screen.listing.labels[-2].entry.cluster_id
        rate(hasty, simulated_judge(hasty), fails=lambda e, c: e.cluster_id == last and c.fatal)
        await ui.wait_for("Show what judge found?")
        await ui.press("y")
        assert ui.app.screen.rows.index == 0 and ui.app.screen.item.state == "change"
        await ui.press("down", "down", "down", "full_stop")
        assert (
            " ".join(ui.text.split()).count("judge did not find what the built-in judge did") == 1
        )


async def test_flags_that_are_unticked_are_left_out_of_every_count(hasty):
    me = simulated_reviewer(hasty)
    before = fixing.report_progress(hasty, me).things_left
    rate(hasty, simulated_judge(hasty), fails=lambda _, c: c.fatal)
    async with running(hasty, "labels") as ui:
        await ui.press("y")
        assert "40 labels" in ui.lines[1]
        place = [rater.name for rater in hasty.raters_with_verdicts()].index("judge")
        await ui.press("r", *["down"] * place, "space", "enter")
        said = f"{sum(before)} left to deal with: {before.labels} labels"
        assert said in ui.text and "Flags by judge are left out. r changes that." in ui.text
        await ui.press("H")
        await ui.wait_for("Flags by judge")
        assert said in ui.text
    counts, sheet = count_labels(hasty), exporting.SignOff(hasty, hasty.arms()[0])
    assert counts.to_fix + counts.doubtful == before.labels
    assert sum(label.state in fixing.TO_DO for label in sheet.labels) == before.labels
