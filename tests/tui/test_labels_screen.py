import json

import pytest

from labeltui.study.core.study import Study
from labeltui.study.judging import update_builtin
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
    first = next(n for n, line in enumerate(ui.lines) if line.lstrip("│ ").startswith("State")) + 1
    return [line.lstrip("│ ").partition("  ")[0].split(" 1_")[0] for line in ui.lines[first:]]


async def test_a_single_report_opens_on_its_worst_label_and_a_flag_on_its_arguments(hasty):
    async with running(hasty) as ui:
        assert states(ui)[0] == "change" and "✗" in ui.text
        await ui.press("c", *["down"] * 2, "enter")
        assert "Dropped topic" in ui.lines[1]
        await ui.press("enter")
        if "Which flag?" in ui.text:
            await ui.press("slash")
            await ui.type("Dropped topic")
            await ui.press("enter", "enter")
        showing = ui.app.screen.query_one("Evidence").showing
        assert 0 < len(showing.focus.positions) < showing.cluster.size


async def test_checks_follow_the_typing_and_a_fix_can_be_undone(hasty):
    async with running(hasty, size=(160, 45)) as ui:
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


async def test_another_arms_wording_can_be_taken(study):
    async with running(study, "labels") as ui:
        await ui.press("f", "ctrl+o", "enter", "enter")
    assert study.arm_named("a+fixes").labels[study.lineup.clusters()[0].key].text == "b label 1_0"


async def test_a_judges_flags_show_only_on_request(study):
    rate(study, simulated_judge(study), fails=lambda *_: True, rationale="Too vague")
    async with running(study, "labels") as ui:
        assert "Too vague" not in ui.text and not study.store.sightings.count()
        await ui.press("r", "a", "enter", "y")
        assert "Too vague" in ui.text and study.store.sightings.count() == 6


async def test_a_fix_is_previewed_and_written_back(tmp_path):
    file = write_report(tmp_path / "report") / "hierarchical_result.json"
    before = file.read_bytes()
    with Study(opened([str(file.parent)], "simulated")[0]) as study:
        async with running(study) as ui:
            await ui.press("f")
            await ui.type(" at night")
            await ui.press("enter", "w", "enter")
            assert "+ Buses at night" in ui.text and file.read_bytes() == before
            await ui.press("y")
    assert json.loads(file.read_bytes())["clusters"][1]["label"] == "Buses at night"


async def test_findings_on_a_whole_level_show_above_the_list(hasty):
    async with running(hasty) as ui:
        assert "Level 1: 6 of 8 labels begin with" in ui.lines[2]
        await ui.press("p")
        assert "Same opening" in ui.text and "Tessenford regarding" in " ".join(ui.text.split())


async def test_a_label_that_was_not_checked_says_so_in_the_list_and_the_editor(tmp_path):
    path, _ = opened([str(write_report(tmp_path / "report"))], "simulated")
    with Study(path) as study:
        assert study.rubric.version == "label-quality-v2"
        async with running(study) as ui:
            assert states(ui)[:3] == ["not checked"] * 3 and "at least 5" in ui.text
            await ui.press("f")
            assert "Not checked" in ui.text and "✓" not in ui.text


async def test_a_single_report_asks_once_and_then_shows_every_judge(hasty):
    rate(hasty, simulated_judge(hasty), fails=lambda _, c: c.fatal, rationale="Too vague")
    async with running(hasty) as ui:
        await ui.wait_for("Show the flags of judge?")
        await ui.press("n")
        assert "r adds judge" in ui.lines[1]
    async with running(hasty) as ui:
        await ui.wait_for("Show the flags of judge?")
        await ui.press("y")
    async with running(hasty) as ui:
        assert "Too vague" in ui.text and "change 40" in ui.text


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
