import pytest

from labeltui.study.ab.results import ab_results
from labeltui.study.calling.endpoints import remember_model
from labeltui.tui.screens.labels.fix_editor import ask_for_suggestions
from tests.endpoint import Endpoint, answers, error, hangs, prompt_of
from tests.tui.driver import running

USE_MODEL = "end", "enter"


@pytest.fixture
def server(study):
    with Endpoint() as server:
        remember_model(study, server.llm())
        yield server


async def test_relabelling_waits_for_consent_and_goes_on_after_a_stop(study, server):
    server.script, server.default = [answers()] * 2, error(401, "No entry")
    async with running(study, "ab") as driver:
        await driver.press("N", *USE_MODEL, "tab")
        await driver.type("Be brief. ")
        await driver.press("ctrl+s")
        assert "6 calls" in driver.text
        assert not server.requests
        await driver.press("y")
        assert "That did not work" in driver.text
        assert len(study.arms()) == 2

        server.default = answers()
        await driver.press("escape", "N", *USE_MODEL, "ctrl+s")
        assert "4 calls" in driver.text
        await driver.press("y")
    assert study.arm_named("small").made["prompt"].startswith("Be brief. You write")
    assert prompt_of(server.requests[-1]).startswith("Be brief.")


async def test_a_judge_is_asked_from_the_screen(study, server):
    async with running(study, "ab") as driver:
        await driver.press("g", "y", "r")
        assert "Answered by" in driver.text and "Judge small picked" in driver.text
    assert (len(server.requests), ab_results(study)[0].as_json()["n"]) == (12, 6)


async def test_a_run_can_be_cancelled(study, server):
    server.default = hangs
    async with running(study, "ab") as driver:
        await driver.press("N", *USE_MODEL, "ctrl+s")
        await driver.press("y", wait=False)
        await driver.wait_for("Relabelling")
        await driver.press("x")
        assert not driver.app.jobs.running
        assert "That did not work" not in driver.text
    assert len(study.arms()) == 2


async def test_suggestions_are_handed_back(study, server):
    entry, got = study.lineup.entries(study.lineup.clusters()[0])[0], []
    async with running(study, "ab") as driver:
        ask_for_suggestions(driver.app.screen, entry, [], got.extend)
        await driver.settle()
        await driver.press("y")
    assert [label.text for label in got] == ["text"]


async def test_escape_in_the_list_of_endpoints_gives_up_on_suggestions(study):
    entry = study.lineup.entries(study.lineup.clusters()[0])[0]
    async with running(study, "ab") as driver:
        screen = driver.app.screen
        ask_for_suggestions(screen, entry, [], print)
        await driver.wait_for("Another address")
        await driver.press("escape")
        await driver.settle()
        assert driver.app.screen is screen
