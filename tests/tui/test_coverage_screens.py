import re

import pytest

from labeltui.contracts.registry import make_contract
from labeltui.model.judge import JudgeConfig
from labeltui.study import certifying
from labeltui.study.calling.endpoints import remember_model
from labeltui.study.core.study import Study
from labeltui.study.judging.judges import keep_draft
from labeltui.study.loading.sample import open_sample
from tests.filers import measured, write_table
from tests.reports import exported, labeltui
from tests.tui.driver import running


@pytest.fixture
def town(town_study, filer):
    with Study(town_study) as study:
        remember_model(study, filer.llm())
        yield study


@pytest.fixture
def filed(town, filer):
    measured(town.path, filer)


async def test_coverage_is_measured_from_labels_and_enter_lists_the_misses(town, filer):
    async with running(town, "labels") as ui:
        await ui.press("m")
        assert "2 calls" in ui.text and "spending cannot be capped" in ui.text
        await ui.press("end", "enter")
        assert "Endpoint and model" in ui.text
        await ui.press("end", "enter")
        assert "2 calls" in ui.text and not filer.requests
        await ui.press("y", "v")
        assert "The top-level labels speak for 75% of the arguments" in ui.lines[2]
        assert re.search(r"buses +40 .*███▒░░  50% +buses", ui.text)
        assert "It speaks for 20 of 40 arguments (█). Under other labels: 4 (▒)." in ui.text
        assert not town.store.sightings.count(rater=town.store.filings.find()[0].rater)
        await ui.press("enter")
        assert "(16) Fit no label" in ui.text and "the buses" not in ui.text
        await ui.press("end")
        assert "(4) Fit another label: parks" in ui.text
        assert town.store.sightings.count(rater=town.store.filings.find()[0].rater) == 20


async def test_filings_are_asked_about_for_each_cluster_while_a_contract_needs_them(town, filed):
    certifying.save_contract(town, make_contract(id="fit", kind="ppi", schema="fit"))
    async with running(town, "labels") as ui:
        await ui.press("v", "enter")
        assert "your checks of 20 arguments could no longer help" in " ".join(
            ui.text.replace("│", "").split()
        )
        await ui.press("n")
        assert "Fit no label" not in ui.text and "Arguments 1-" in ui.text
        assert not town.store.sightings.count()
        await ui.press("escape", "enter", "y")
        assert "(16) Fit no label" in ui.text and town.store.sightings.count() == 20
        await ui.press("escape", "down", "enter")
        assert "Show where small put the arguments?" in ui.text


async def test_the_cursor_stays_on_its_label_when_no_rater_has_a_verdict(town, filed):
    async with running(town, "labels") as ui:
        await ui.press("down", "down", "enter", "escape")
        assert "It speaks for 18 of" in ui.text


async def test_the_editor_shows_misses_first_and_measures_a_wording(town, filed):
    async with running(town, "labels") as ui:
        await ui.press("f")
        assert "(16) Fit no label" in ui.text
        await ui.type(" and bikes")
        await ui.press("ctrl+t", "y")
        assert "This wording speaks for 90% (36 of 40). The saved one speaks for 50%" in ui.text
        await ui.press("enter")
        assert "speak for about 91%" in ui.text and "20 of 100 filings were made before" in ui.text


async def test_proposals_are_accepted_edited_rejected_and_undone(town, filed):
    async with running(town, "labels") as ui:
        await ui.press("i", "y")
        assert re.search(r"Proposed +\d+ of 20  buses and bikes", ui.text)
        await ui.press("d")
        assert re.search(r"buses +│ buses and bikes", ui.text) and "15 characters" in ui.text
        await ui.press("escape", "n")
        assert "too small" in ui.text
        await ui.press("u", "y", "e")
        await ui.type("!")
        await ui.press("enter")
        assert "now fixes: 2" in ui.text
        await ui.press("escape")
        assert "fixed 2" in ui.text and "proposed" not in ui.text
    labels = {row["label"] for row in exported(town.path, "labels")}
    assert {"buses and bikes", "dogs and cats!"} <= labels


async def test_a_proposals_widest_figures_are_not_broken_across_lines(tmp_path, filer):
    clusters = {"buses": {"buses": 20, "bikes": 20}, "parks": {"parks": 24}}
    labeltui("import", tmp_path / "s", write_table(tmp_path / "all-found.csv", clusters))
    with Study(tmp_path / "s") as study:
        remember_model(study, filer.llm())
        async with running(study, "labels") as ui:
            await ui.press("i", "y", "d")
            assert "speaks for 100% (20 of 20)" in ui.text and "15 characters" in ui.text


async def width_of_range(ui):
    await ui.pilot.pause(0.05)
    await ui.settle()
    found = re.search(r"[┤·] +(\d+)% to (\d+)%", ui.text)
    return int(found[2]) - int(found[1]) if found else None


async def test_one_key_answers_and_the_range_narrows(town):
    async with running(town, "labels") as ui:
        await ui.press("C")
        first = ui.lines[3]
        assert "Does this label speak for it?" in ui.text and await width_of_range(ui) is None
        await ui.press("n")
        assert ui.lines[3] != first and "1 answered · saved" in ui.text
        await ui.press("u")
        assert ui.lines[3] == first and "0 answered" in ui.text
        await ui.burst("yyyn")
        early = await width_of_range(ui)
        await ui.burst("yyyn" * 5 + "-")
        assert await width_of_range(ui) < early and "1 argument has no sure answer" in ui.text
        await ui.press("L")
        await ui.wait_for("(24 spot checks)")
        await ui.press("C", "u")
        assert "25 answered" in ui.text
    said = [row["speaks_for_it"] for row in exported(town.path, "spot-checks")]
    assert said == [True, True, True, False] * 6 + [None]


async def test_several_arms_show_nameless_and_their_ranges_move_in_steps(town, tmp_path):
    renamed = {label: f"more {label}" for label in ("buses", "parks", "schools", "dogs", "roads")}
    labeltui("import", town.path, write_table(tmp_path / "rival.csv", relabel=renamed))
    async with running(town, "spot") as ui:
        for done in range(5):
            assert await width_of_range(ui) is None and f"{done} answered" in ui.text
            await ui.press(re.search(r"(\d) \[ \] more", ui.text)[1])
            assert "[✗] more" in ui.text
            await ui.press("enter")
        assert await width_of_range(ui) < 100
    assert [row["share"] for row in measured(town.path)["spot_checks"]] == [1, 0]


async def test_the_judge_screen_files_and_stats_leads_to_the_worst_label(town, filer):
    keep_draft(town, JudgeConfig(name="small", llm=filer.llm()))
    async with running(town, "judge") as ui:
        await ui.press("down", "f", "y")
        assert "speak for 75%" in ui.text and "buses" not in ui.text
        await ui.press("escape", "S")
        assert "speak for 75%" in ui.text
        await ui.press("8", "down", "enter")
        assert ui.app.current_mode == "labels" and "It speaks for 3 of" in ui.text


@pytest.mark.parametrize("code", ["en", "ja"])
async def test_the_demo_shows_coverage_and_proposals_with_no_key(code):
    path = open_sample(code, "simulated")
    data = measured(path)
    assert {(row["rater"], row["asked"] == row["arguments"]) for row in data["coverage"]} == {
        ("model-written", True)
    }
    assert (
        len(data["coverage"]) == 6
        and measured(path, None, "--arm", "hasty", command="improve")["gain"] > 0
    )
    with Study(open_sample(code, "simulated")) as study:
        async with running(study, "labels") as ui:
            await ui.press("n")
            assert "i shows 4 proposals" in ui.text
            await ui.burst("il")
            assert "Proposed labels · 2 of" in ui.text and "kept for a test" in ui.text
            assert int(re.search(r"Arguments 1-(\d+)", ui.text)[1]) >= 5


async def test_a_providers_key_is_enough_to_reach_the_estimate(study, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-a-key")
    async with running(study, "labels") as ui:
        await ui.press("m")
        assert "Estimated cost: $" in ui.text and "Spending cap" in ui.text
