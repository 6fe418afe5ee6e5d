"""An export that its reviewer reads ends their blindness, and nobody loses that unasked."""

import pytest

from labeltui.cli import export
from labeltui.study.core.blindness import is_blind
from labeltui.study.core.study import Study, sign_in
from labeltui.study.stakes.exports import export_reading
from labeltui.tui.menu.exporting import ask_where_to_export
from tests.contracts.bench import Bench
from tests.filers import measured
from tests.reports import labeltui
from tests.tui.driver import running


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path / "study.labeltui", size=12)
    bench.judge(bundled_prompt=True)
    bench.review(range(3))
    yield bench
    bench.study.close()


def exported(bench, *options, **rest):
    return labeltui("--reviewer", bench.me.name, "export", bench.study.path, *options, **rest)


def still_blind(bench):
    return is_blind(bench.study, bench.me, bench.keys[5])


@pytest.mark.parametrize("kind", ["report", "summary", "judgments"])
def test_a_script_is_warned_and_records_only_with_read(bench, kind):
    assert "export it with --read" in exported(bench, kind).stderr
    assert exported(bench, kind, "--unread").stderr == ""
    assert still_blind(bench)
    exported(bench, kind, "--read")
    bench.review([3])
    assert bench.result().sample.wrong == [False, False, False, None]
    assert exported(bench, kind).stderr == ""


@pytest.mark.parametrize("kind", ["certificate", "labels", "fixes"])
def test_other_kinds_show_no_verdict(bench, kind):
    exported(bench, kind, "--read")
    assert still_blind(bench)


def test_a_script_adds_no_reviewer(bench):
    labeltui("--reviewer", "nightly", "export", bench.study.path, "summary")
    assert [person.name for person in bench.study.people()] == [bench.me.name]


@pytest.mark.parametrize(("typed", "blind"), [("\n", True), ("y\n", False)])
def test_a_terminal_is_asked(bench, monkeypatch, typed, blind):
    monkeypatch.setattr(export, "_at_a_terminal", lambda: True)
    assert "Will you read it now?" in exported(bench, "summary", input=typed).stderr
    assert still_blind(bench) is blind


def test_an_export_that_fails_records_nothing(bench, tmp_path):
    (tmp_path / "file").touch()
    exported(bench, "summary", "--read", "-o", tmp_path / "file" / "scores.csv", status=2)
    exported(bench, "summary", "--read", "--unread", status=2)
    assert still_blind(bench)


def test_arm_names_count_as_seen_too(tmp_path):
    bench = Bench(tmp_path / "s", size=4, arms="ab")
    with bench.study as study:
        bench.judge(places=[1])
        reading = export_reading(study, bench.me, "summary")
        assert reading.costs and (bench.keys[1], bench.me) in reading.unseen
        assert {key for key, _ in reading.unseen} == {bench.keys[1]}


def test_filings_count_as_seen(town_study, filer):
    measured(town_study, filer)
    with Study(town_study) as study:
        me = sign_in(study, "simulated")
        reading = export_reading(study, me, "filings")
        assert reading.costs and len(reading.unseen) >= 100
        reading.record(study)
        assert export_reading(study, me, "filings").unseen == []


@pytest.mark.parametrize(("keys", "blind"), [(["enter"], True), (["down", "enter"], False)])
async def test_the_app_asks_first(bench, tmp_path, keys, blind):
    async with running(bench.study, "stats") as driver:
        ask_where_to_export(driver.app, "summary")
        await driver.settle()
        assert "Will you read it now?" in driver.text
        await driver.press(*keys)
        driver.app.focused.value = str(tmp_path / "scores.csv")
        await driver.press("enter")
    assert (tmp_path / "scores.csv").exists()
    assert still_blind(bench) is blind


async def test_somebody_who_tests_no_judge_is_not_asked_and_loses_nothing(bench, tmp_path):
    async with running(bench.study, "stats", reviewer="analyst") as driver:
        ask_where_to_export(driver.app, "summary")
        await driver.settle()
        driver.app.focused.value = str(tmp_path / "scores.csv")
        await driver.press("enter")
    assert (tmp_path / "scores.csv").exists()
    assert bench.study.store.sightings.count() == 0
