"""Nothing that a contract needs is lost without a question, and no question is asked in vain."""

import shutil
import subprocess
import sys

import pytest

from labeltui.contracts.registry import make_contract
from labeltui.settings import data_folder
from labeltui.study import certifying, fixing, loading, stakes
from labeltui.study.core import Study, record_sightings, still_blind
from labeltui.study.judging import update_builtin
from tests.builders import make_study, rate, simulated_judge, simulated_reviewer
from tests.reports import SAMPLES
from tests.steps import opened
from tests.tui.driver import running

QUESTION = "Show what the built-in judge found?"


@pytest.fixture
def demo():
    with Study(loading.open_sample("en", "simulated")) as study:
        certifying.start_tests(study)
        yield study


def flat(ui):
    return " ".join(" ".join(line.split("│")[1] for line in ui.lines if "│" in line).split())


def lost(study):
    """How many clusters the first contract can no longer get a blind review of."""
    return certifying.contract_results(study)[0].sample.not_blind_ahead


def stake(study, rater, keys=None, **options):
    keys = keys or list(study.lineup.tree.by_key)
    return stakes.stake_in_verdicts(study, simulated_reviewer(study), keys, [rater], **options)


async def test_a_no_on_the_demos_labels_leaves_the_contract_whole(demo):
    async with running(demo, "review") as ui:
        await ui.press("L")
        assert QUESTION in ui.text and "could no longer test" in ui.text
        await ui.press("enter", "n")
        assert "are hidden" in ui.text and "V shows them" in ui.text
        assert "to fix" not in ui.text and "begin with" not in ui.text
        await ui.press("f")
        assert "checks are hidden" in ui.text and "glance" not in ui.text
        await ui.type(" again")
        await ui.press("enter", "R", "L")
        assert QUESTION not in ui.text
    assert lost(demo) == 0 and not demo.store.sightings.count(rater=demo.judges()["builtin"].id)


async def test_a_yes_shows_the_flags_of_the_arm_with_most_to_fix(demo):
    async with running(demo, "judge") as ui:
        await ui.burst("LnVy")
        assert ui.app.screen.shown_arm.name == "hasty" and "to fix 12" in ui.text
    assert lost(demo) == 40
    async with running(demo, "labels") as ui:
        assert QUESTION not in ui.text and "to fix 12" in ui.text
        await ui.press("V")
        assert "Show what answer-key found?" in ui.text


async def test_arm_names_stay_hidden_until_asked_for_and_are_then_recorded(demo):
    me, clusters = simulated_reviewer(demo), demo.lineup.tree.by_key

    def names_show(ui):
        return any(name in ui.text for name in ("hasty", "careful", "terse"))

    async with running(demo, "labels") as ui:
        await ui.press("y")
        assert "of 3 (a switches)" in ui.text and not names_show(ui)
        await ui.press("f", "ctrl+o")
        assert "Take another wording" in ui.text and not names_show(ui)
        await ui.press("escape", "escape", "a")
        assert "Arm 3: “" in ui.text and not names_show(ui)
        await ui.press("end", "enter")
        assert "Show who wrote each label?" in ui.text and "A/B answers on 40" in flat(ui)
        await ui.press("n")
        ui.app.open_label(next(iter(clusters)), demo.arm_named("terse"))
        await ui.settle()
        await ui.press("n")
        assert ui.app.screen.shown_arm.name == "hasty" and not names_show(ui)
        assert len(still_blind(demo, me, clusters)) == 40
        await ui.press("a", "end", "enter", "y", "home", "enter")
        assert "Arm careful" in ui.text
    assert not still_blind(demo, me, clusters)


async def test_the_place_to_write_to_is_asked_about_since_it_names_the_arm(tmp_path):
    folders = [
        shutil.copytree(SAMPLES / "en" / name, tmp_path / name) for name in ("hasty", "terse")
    ]
    path, _ = opened([str(each / "hierarchical_result.json") for each in folders], "simulated")
    with Study(path) as study:
        async with running(study, "labels") as ui:
            await ui.press("y", "f", "ctrl+u")
            await ui.type("Jobs and shops")
            await ui.press("enter", "w")
            assert "Writing back shows who wrote these labels" in ui.text
            await ui.press("y")
            assert "Write the fixes back to" in ui.text and "Arm hasty" in ui.text


async def test_the_demo_is_fixed_and_published_at_no_cost_to_the_sample_or_other_tests(demo):
    installed = SAMPLES / "en/hasty/hierarchical_result.json"
    before, me = installed.read_bytes(), simulated_reviewer(demo)
    async with running(demo, "labels") as ui:
        await ui.press("y", "f", "ctrl+u")
        await ui.type("Jobs and shops")
        await ui.press("enter")
        assert fixing.report_progress(demo, me).unwritten == 1
        ui.app.screen.publish()
        await ui.settle()
        for key, words in [("enter", "a copy of it"), ("y", "Jobs and shops"), ("escape", "")]:
            assert words in ui.text and "hasty" not in ui.text
            await ui.press(key)
    (copy,) = (data_folder() / "samples").glob("*/hierarchical_result.json")
    assert b"Jobs and shops" in copy.read_bytes() and installed.read_bytes() == before
    assert fixing.plan_apply(demo).done == 1 and not fixing.report_progress(demo, me).unwritten
    assert len(still_blind(demo, me, demo.lineup.tree.by_key)) == 40


async def test_the_tour_neither_asks_nor_ends_anything(demo):
    async with running(demo, "spot") as ui:
        ui.app.is_touring = True
        await ui.press("L", "V")
        assert "are hidden" in ui.text and QUESTION not in ui.text
        await ui.press("C")
        ui.app.is_touring = False
        assert not demo.store.sightings.count()
        await ui.press("L")
        assert QUESTION in ui.text


async def test_votes_are_asked_about_even_where_no_contract_needs_anything(study):
    for contract in ("judge-error", "fault-share"):
        certifying.delete_contract(study, contract)
    update_builtin(study)
    rate(study, simulated_judge(study))
    async with running(study, "labels") as ui:
        assert "found?" not in ui.text and "Flagged by the built-in judge" in ui.text
        await ui.press("V")
        assert "A/B answers on 6 clusters" in flat(ui) and "could no longer" not in flat(ui)


async def test_no_screen_records_anything_unasked(demo):
    fixing.report_progress(demo, me := simulated_reviewer(demo))
    async with running(demo, "review") as ui:
        for screen in "RBJSCL":
            for key in (screen, "enter", "enter", "v", "V"):
                await ui.press(key)
                seen = {each.subject for each in demo.store.sightings.find()}
                answered = {each.subject for each in demo.store.verdicts.find(rater=me.id)}
                assert (seen - answered).isdisjoint(demo.lineup.subjects), (screen, key)
                assert len(still_blind(demo, me, demo.lineup.tree.by_key)) == 40, (screen, key)
            while len(ui.app.screen_stack) > 1:
                await ui.press("escape")


async def test_each_cluster_is_asked_about_until_told_to_stop_but_all_of_them_always(study):
    rate(study, judge := simulated_judge(study))
    first, second, third, *_ = everything = list(study.lineup.tree.by_key)
    async with running(study, "spot") as ui:
        said = []

        async def look(keys, *answer):
            show, otherwise = (lambda: said.append("yes")), (lambda: said.append("no"))
            ui.app.screen.reveal(keys, [judge], show, otherwise)
            await ui.settle()
            assert ("Show what judge found?" in ui.text) == bool(answer)
            await ui.press(*answer)

        await look([first], "n")
        await look([first], "y")
        await look([first])
        await look([second], "a")
        await look([third])
        await look(everything, "escape")
    assert said == ["no", "yes", "yes", "yes", "yes", "no"] and study.store.sightings.count() == 3


def test_only_what_a_contract_still_needs_is_at_stake(study):
    update_builtin(study)
    builtin, me = study.judges()["builtin"], simulated_reviewer(study)
    assert stake(study, builtin) == (["builtin"], 6, 0, False)
    rate(study, judge := simulated_judge(study))
    assert stake(study, builtin) is None
    first, second, *_ = study.lineup.clusters()
    rate(study, me, [first])
    record_sightings(study, me, [second.key], [judge])
    assert stake(study, judge, [first.key, second.key]) is None
    assert stake(study, judge) == stake(study, me, arm_names=True) == (["judge"], 4, 0, True)
    certifying.delete_contract(study, "fault-share")
    certifying.save_contract(study, make_contract(id="judge-error", kind="selective_risk", level=1))
    assert stake(study, judge) is None


def test_a_contract_that_has_its_reviews_needs_nothing_until_the_judge_changes(tmp_path):
    with make_study(tmp_path / "study", top=60, children=0) as study:
        certifying.delete_contract(study, "fault-share")
        rate(study, judge := simulated_judge(study))
        certifying.start_tests(study)
        rate(study, simulated_reviewer(study), study.random_order(study.lineup)[:40])
        certifying.run_due_tests(study)
        assert certifying.contract_results(study)[0].status == "met"
        assert stake(study, judge) is None
        rate(study, newer := simulated_judge(study, model="newer"))
        assert stake(study, newer).lost == 20


async def test_one_report_is_asked_about_once_and_plainly_until_its_reader_reviews(tmp_path):
    with make_study(tmp_path / "study", arms=["a"]) as study:
        update_builtin(study)
        rate(study, simulated_judge(study), fails=lambda _, c: c.fatal, rationale="Too vague")
        async with running(study, "labels") as ui:
            assert "To fix the report, say yes" in ui.text
            await ui.press("n")
            assert "judge has flags too" in ui.text and "Too vague" not in ui.text
            assert "Arm" not in ui.text and "found?" not in ui.text
            await ui.press("V")
            assert "Too vague" in ui.text and "found?" not in ui.text
        rate(study, simulated_reviewer(study, "other"), study.lineup.clusters()[:1])
        assert not stakes.means_to_test(study, simulated_reviewer(study))
        assert stakes.means_to_test(study, simulated_reviewer(study, "other"))


def test_deciding_loads_nothing_slow(demo):
    script = (
        "import pathlib, sys; from labeltui.study import core, fixing;"
        f"study = core.Study(pathlib.Path({str(demo.path)!r}));"
        "assert fixing.flag_sources(study, core.sign_in(study, 'simulated')).withheld;"
        "print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert {b"numpy", b"scipy", b"pydantic"}.isdisjoint(loaded.split())
