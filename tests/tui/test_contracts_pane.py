from labeltui.study.certifying.contracts import contracts_of
from labeltui.tui.screens.stats import contracts_pane
from tests.contracts.bench import Bench
from tests.tui.driver import running


def words(driver):
    return " ".join(driver.text.replace("│", " ").replace("┃", " ").split())


async def retype(driver, text):
    await driver.press("enter")
    driver.app.focused.value = text
    await driver.press("enter")


async def test_a_pass_shows_faults_caught_and_details_but_names_no_cluster(tmp_path):
    bench = Bench(tmp_path / "study.labeltui", size=60)
    bench.judge(bundled_prompt=True)
    bench.review(range(40), faults=[39])
    async with running(bench.study, "stats") as driver:
        await driver.press("7")
        assert "judge passed, but so would a judge that flags nothing." in driver.lines[3]
        assert "It caught 0 of 1 faults" in words(driver)
        assert "never objects would have passed too" in words(driver)
        assert "wrong in 1 of 40 clusters" in words(driver)
        assert not any(s in words(driver) for s in ("missed a fault in", "This test counts"))
        await driver.press("enter")
        assert "Serious faults caught in the random sample: 0 of 1" in words(driver)
        assert "at most 6.1% of the time on this try (number 1)" in words(driver)
        assert bench.order[39].cluster.id not in driver.text
        await driver.press("escape", "e", "down")
        assert "Allowed error  10%" in driver.text
        await retype(driver, "20%")
        await driver.press("s")
        assert "The pass of judge-error is withdrawn for good" in words(driver)
        await driver.press("y")
        assert "Not decided yet" in driver.text
    assert (contracts_of(bench.study)[0].error, bench.study.store.sightings.count()) == (0.2, 0)
    bench.study.close()


async def test_adding_refusing_and_deleting(study):
    async with running(study, "stats") as driver:
        await driver.press("7", "n", "end", "enter")
        await driver.press("down", "down", "down")
        await retype(driver, "[/b]mine")
        await driver.press("up", "up")
        await retype(driver, "2")
        await driver.press("s")
        assert "Least confidence: Write 0.02 or 2%." in words(driver)
        await driver.press("enter")
        await retype(driver, "0.8")
        await driver.press("s")
        assert "Verdicts below its threshold are not accepted" in driver.text
        await driver.press("y")
        assert "Trust without a test ([/b]mine)" in driver.text
        assert contracts_of(study)[-1].threshold == 0.8
        await driver.press(*"xyxyxy")
        assert "No contracts. Press n" in driver.text
    assert contracts_of(study) == []


async def test_the_cursor_goes_to_a_new_contract(study):
    async with running(study, "stats") as driver:
        await driver.press("7", "n", "enter", "s", "y", "x")
        assert "Delete contract?" in driver.text


async def test_adding_a_contract_works_out_the_results_once(study, monkeypatch):
    worked, work = [], contracts_pane._worked_out
    monkeypatch.setattr(
        contracts_pane, "_worked_out", lambda s, viewer: worked.append(s) or work(s, viewer)
    )
    async with running(study, "stats") as driver:
        await driver.press("3", "n", "enter", "s")
        worked.clear()
        await driver.press("y")
        assert "Judge's errors (contract)" in driver.text
    assert len(worked) == 1


async def test_the_tab_opens_with_its_answer_and_one_key_leads_to_the_reviews(tmp_path):
    bench = Bench(tmp_path / "study.labeltui", size=60, arms="ab")
    bench.judge(flags=[1], bundled_prompt=True)
    bench.review(range(12), faults=[1])
    needed = bench.result().needed
    async with running(bench.study, "stats") as driver:
        await driver.press("3")
        assert f"A guarantee for judge takes about {needed} more reviews." in driver.lines[3]
        assert "█" in driver.lines[4] and f"12 of about {12 + needed}" in driver.lines[4]
        assert words(driver).count("caught") == 1 and "It caught 2 of 2 faults" in words(driver)
        await driver.press("g")
        assert driver.app.screen.sitting.queue_kind == "certify"
        assert "too few faults to tell yet" in driver.lines[1]
    bench.study.close()


async def test_the_contract_that_gives_the_answer_comes_first(tmp_path):
    bench = Bench(tmp_path / "study.labeltui", size=60)
    bench.judge(bundled_prompt=True)
    bench.review(range(30))
    bench.add(id="strict", schema="stars", error=0.02)
    async with running(bench.study, "stats") as driver:
        await driver.press("3", "x")
        assert "Delete strict?" in driver.text
    bench.study.close()
