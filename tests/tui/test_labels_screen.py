import json

import pytest

from labeltui.study.core.study import Study
from tests.builders import rate, simulated_judge
from tests.reports import SAMPLES, exported, write_report
from tests.steps import opened
from tests.tui.driver import running


@pytest.fixture
def hasty():
    path, _ = opened([str(SAMPLES / "en/hasty/hierarchical_result.json")], "simulated")
    with Study(path) as study:
        yield study


async def test_a_single_report_opens_on_its_worst_label_and_a_flag_on_its_arguments(hasty):
    async with running(hasty) as ui:
        assert ui.lines[4].split()[0] == "fatal" and "✗" in ui.text
        await ui.press("c", *["down"] * 9, "enter")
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
        assert "Slow to scan" not in ui.text
        await ui.type(" and a long tail of words that nobody could take in at a glance" * 2)
        assert "Slow to scan" in ui.text
        await ui.press("enter")
        assert ui.lines[4].split()[0] == "fixed"
        assert [arm.name for arm in hasty.arms()] == ["hasty", "hasty+fixes"]
        assert any(row["arm"] == "hasty+fixes" for row in exported(hasty.path, "judgments"))
        await ui.press("u", "o")
        assert ui.lines[4].split()[0] == "kept" and len(hasty.arms()) == 1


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
