"""Contracts from end to end: the real app, a judge on loopback, and a simulated reviewer's keys."""

import re
import threading

import pytest

from labeltui.model.judge import JudgeConfig
from labeltui.study import certifying
from labeltui.study.judging.judges import keep_draft
from tests.builders import rate
from tests.contracts.bench import Bench
from tests.endpoint import Endpoint
from tests.tui.driver import running
from tests.tui.test_contracts_pane import words

ALL_FINE = ("enter",)
FIRST_CRITERION_FAILS = ("1", "a", "enter")


@pytest.fixture
def study(tmp_path):
    bench = Bench(tmp_path / "study.labeltui", size=16)
    bench.only(schema="COV_MAIN_TOPIC", error=0.45)
    with bench.study as study, Endpoint() as server:
        keep_draft(study, JudgeConfig(name="small", llm=server.llm()))
        study.store.meta.set("judge", "small")
        yield study


async def status(driver):
    await driver.press("S", "7")
    await driver.wait_for("State")
    return re.search(r"State +\W ([\w ]+)\.", driver.text)[1].lower()


async def review_until(driver, keys, state):
    await driver.press("R")
    for count in range(20):
        if f"judge's test: {state}" in driver.text:
            return count
        await driver.press(*keys)
    raise AssertionError(driver.text)


async def test_insufficient_then_met_then_stale_then_met_on_the_second_look(study):
    async with running(study, "judge") as driver:
        await driver.press("r", "y")
        assert await status(driver) == "not decided yet"
        foreseen = int(re.search(r"Review about (\d+) more", driver.text)[1])
        assert await review_until(driver, ALL_FINE, "passed") == foreseen
        assert await status(driver) == "passed"
        assert "passed, but so would a judge that flags nothing" in driver.text

        await driver.press("J", "e", "down", "enter")
        assert "ends the test of it" in driver.text
        await driver.type("Be strict. ")
        await driver.press("ctrl+s", "escape", "r", "y")
        assert await status(driver) == "out of date"
        assert "The judge has changed" in driver.text

        await review_until(driver, ALL_FINE, "passed")
        assert await status(driver) == "passed"
        await driver.press("enter")
        assert re.search(r"at most 1\.5% of the time on this try \(number 2\)", words(driver))


@pytest.mark.parametrize(
    ("fine", "faulty", "end"), [(8, 7, "pass withdrawn"), (0, 3, "did not pass")]
)
async def test_one_more_fault_that_the_judge_missed(tmp_path, fine, faulty, end):
    bench = Bench(tmp_path / "study.labeltui", size=16)
    bench.only(schema="COV_MAIN_TOPIC", error=0.45)
    bench.judge(bundled_prompt=True)
    bench.review(range(fine))
    rate(bench.study, bench.me, bench.order[fine : fine + faulty], lambda entry, criterion: True)
    async with running(bench.study, "review") as driver:
        assert await review_until(driver, FIRST_CRITERION_FAILS, end) > 0
        assert await status(driver) == end
        assert re.search(r"It caught 0 of \d+ faults", words(driver))
    bench.study.close()


async def test_the_random_order_is_planned_off_the_event_loop(tmp_path, monkeypatch):
    bench = Bench(tmp_path / "study.labeltui", size=16)
    bench.judge()
    threads, plan = [], certifying.certify_queue

    def noted(study, reviewer):
        threads.append(threading.current_thread())
        return plan(study, reviewer)

    monkeypatch.setattr(certifying, "certify_queue", noted)
    async with running(bench.study, "review") as driver:
        await driver.press("n")
        assert driver.app.screen.sitting.subject.key == bench.keys[1]
    assert threads and threading.main_thread() not in threads
    bench.study.close()
