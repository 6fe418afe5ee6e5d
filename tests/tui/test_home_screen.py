import re

import pytest

from labeltui.study.core import Study
from labeltui.study.loading.sample import open_sample
from labeltui.text.catalogue import set_language
from tests.builders import add_tree, make_study, make_tree, rate, simulated_judge
from tests.tui.driver import running


def words(ui):
    return " ".join(ui.text.split())


@pytest.fixture
def sample():
    with Study(open_sample("en", "simulated")) as study:
        yield study


async def test_one_report_is_checked_fixed_and_published_without_a_word_about_arms(analyst):
    async with running(analyst.study, "home") as ui:
        assert "One report" in ui.text and "Are the labels ready to publish?" in ui.text
        assert "arm" not in ui.text.lower()
        assert [name for name in ("Review", "A/B", "Spot", "Load") if name in ui.lines[0]] == []
        await ui.press("question_mark", "end")
        assert "contract" in ui.text and "One set of labels" not in ui.text
        await ui.press("escape", "M")
        assert "arm" not in ui.text.lower() and "clustering" not in ui.text
        await ui.press("escape", "enter")
        assert ui.app.current_mode == "labels"


async def test_fixes_wait_on_home_until_they_are_written_back(analyst):
    analyst.fix("1_0", "A new wording")
    async with running(analyst.study, "home") as ui:
        assert "1 is waiting" in ui.text
        await ui.press("3", "enter", "y", "escape", "H")
        assert "is waiting" not in ui.text
    assert b"A new wording" in (analyst.source / "hierarchical_result.json").read_bytes()


@pytest.mark.parametrize(("key", "mode"), [("1", "ab"), ("2", "review"), ("4", "stats")])
async def test_several_arms_are_compared_and_the_word_is_explained(study, key, mode):
    async with running(study, "home") as ui:
        assert "Which arm is best?" in ui.text and "An arm is one set of labels" in words(ui)
        assert "Review" in ui.lines[0] and "A/B" in ui.lines[0]
        await ui.press(key)
        assert ui.app.current_mode == mode


async def test_the_cursor_starts_where_the_work_was_left(study):
    async with running(study, "home") as ui:
        await ui.press("R")
    async with running(study, "home") as ui:
        await ui.press("enter")
        assert ui.app.current_mode == "review"


async def test_two_runs_open_on_the_question_between_them(tmp_path):
    with make_study(tmp_path / "runs.labeltui", arms=["old"]) as study:
        add_tree(study, make_tree(top=3), ["new"])
        async with running(study, "home") as ui:
            assert "Is the new run better or worse?" in ui.text
            await ui.press("enter")
            assert ui.app.current_mode == "stats"


async def test_a_judge_gets_its_steps_once_there_is_one_and_no_step_moves(tmp_path):
    with make_study(tmp_path / "s.labeltui", "a") as study:
        async with running(study, "home") as ui:
            assert "4 Choose a judge to test" in ui.text and "planted" not in ui.text
            rate(study, simulated_judge(study))
            await ui.wait_for("5 Try it on planted faults")
            assert "4 Choose a judge to test" in ui.text


async def test_choosing_a_judge_offers_the_choice_and_begins_the_test(tmp_path):
    with make_study(tmp_path / "s.labeltui", "a") as study:
        async with running(study, "home") as ui:
            await ui.press("4")
            assert "The built-in judge: free" in ui.text
            await ui.press("down", "enter")
            assert "Ollama" in ui.text
            await ui.press("escape", "H", "4", "enter")
            await ui.wait_for("The built-in judge caught")
            await ui.press("escape", "H")
            await ui.wait_for("6 Review a random sample")
            assert "R Review" in ui.lines[0]


async def test_keys_typed_on_home_reach_the_screen_that_it_opens(study):
    async with running(study, "home") as ui:
        await ui.burst("2A")
    assert study.store.verdicts.count() > 0


async def test_the_tour_shows_once_and_costs_no_blindness(sample):
    async with running(sample, "home") as ui:
        seen = []
        for place in range(1, 5):
            assert f"Tour: {place} of 4" in ui.text
            assert "is better than" not in ui.text
            seen.append(ui.app.current_mode)
            await ui.press("enter")
        assert seen == ["home", "labels", "ab", "stats"] and ui.app.current_mode == "home"
        assert not sample.store.sightings.count()
        await ui.press("S")
        await ui.wait_for("is better than")
    async with running(sample, "home") as ui:
        assert "Tour: 1" not in ui.text
        await ui.press("T", "enter", "escape")
        assert "Tour:" not in ui.text and ui.app.current_mode == "home"


@pytest.mark.parametrize("keys", [[], ["escape"]])
async def test_no_text_of_the_first_screen_has_the_colour_of_its_ground(sample, keys):
    async with running(sample, "home") as ui:
        await ui.press(*keys)
        strips = ui.app.screen._compositor.render_strips()
        shown = [segment for strip in strips for segment in strip if segment.text.strip()]
        assert [each.text for each in shown if each.style.color == each.style.bgcolor] == []


async def test_a_key_for_the_app_ends_the_tour_and_is_not_lost(sample):
    async with running(sample, "home") as ui:
        await ui.press("R")
        assert ui.app.current_mode == "review" and not ui.app.is_touring


@pytest.mark.parametrize("code", ["en", "ja"])
async def test_every_step_is_in_view_in_the_smallest_window(sample, code):
    set_language(code)
    async with running(sample, "home") as ui:
        await ui.press("escape")
        assert re.findall(r"^   (\d) ", ui.text, re.MULTILINE) == [*"12345678"]
