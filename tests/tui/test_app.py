import asyncio
import re
import threading

import pytest
from textual import events
from textual.color import Color

from labeltui.model.tree import ClusterDraft, build_tree
from labeltui.settings import load_settings
from labeltui.text.catalogue import translations
from labeltui.tui.keymap import all_actions
from labeltui.tui.themes import load_colours, theme_files
from tests.builders import make_study, rate, simulated_reviewer
from tests.reports import exported, labeltui
from tests.tui.driver import running


async def from_menu(ui, words):
    await ui.press("M", "slash")
    await ui.type(words)
    await ui.press("enter", "enter")


def luminance(colour):
    channels = (
        c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4
        for c in Color.parse(colour).normalized
    )
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), channels, strict=True))


@pytest.mark.parametrize("name", ["dark", "light", "high-contrast", "colour-blind-safe"])
def test_every_ink_of_a_theme_is_readable_on_every_ground(name):
    colours = load_colours(name)
    for ink in ("foreground", "muted", "accent", "fine", "failing", "unsure"):
        for ground in ("background", "surface", "selection"):
            dim, bright = sorted(luminance(getattr(colours, key)) for key in (ink, ground))
            assert (bright + 0.05) / (dim + 0.05) >= 4.5, (ink, ground)


async def test_a_users_theme_is_offered_and_remembered_and_a_broken_one_explained(study, home):
    (home / "themes").mkdir(parents=True)
    (home / "themes/broken.yaml").write_text("accent: purplish")
    (home / "themes/paper.yaml").write_text("dark: false\nbackground: '#fff8e7'")
    assert list(theme_files())[-2:] == ["broken", "paper"]
    async with running(study) as ui:
        await from_menu(ui, "theme")
        await ui.press("end", "up", "enter")
        assert "purplish" in ui.text and ui.app.theme == "dark"
        await ui.press("escape")
        await from_menu(ui, "theme")
        await ui.press("end", "enter")
        assert ui.app.screen.styles.background.hex == "#FFF8E7"
    assert load_settings().theme == "paper"


async def test_keys_work_with_a_japanese_input_method_but_text_fields_get_the_text(study):
    async with running(study) as ui:
        for character in "２ａｗｃ２":
            ui.app.post_message(events.Key("unknown", character))
            await ui.settle()
        assert ui.app.focused.value == "２"
        await ui.press("escape")
        assert "2 [✗]" in ui.text


async def test_keys_can_be_remapped_and_the_footer_follows(study):
    async with running(study, keys={"review.next": "w"}) as ui:
        await ui.press("n", "w")
        assert "2 of 6" in ui.text and "w Next" in ui.lines[-1]


async def test_a_remapping_of_no_action_is_pointed_out(study):
    async with running(study, keys={"review.nxt": "w"}) as ui:
        await ui.wait_for("review.nxt")
    assert "review.next " in labeltui("keys").stdout


async def test_help_and_the_palette_list_the_screens_actions(study):
    async with running(study, size=(160, 45)) as ui:
        await ui.press("question_mark")
        assert "Review only a part" in ui.text and "Mark faults" in ui.text
        await ui.press("escape", "colon")
        await ui.type("All fine")
        assert "Review only a part" not in ui.text
        await ui.press("enter")
        await ui.wait_for("1 done")


async def test_ascii_mode_and_no_color(study, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with running(study, ascii=True) as ui:
        await ui.press("1", "a", "A")
        segments = (s for strip in ui.app.screen._compositor.render_strips() for s in strip)
        assert all(s.style.color.is_default and s.style.bgcolor.is_default for s in segments)
        assert "[x]" in ui.text and "[v]" in ui.text
        for key in "BLJSO?":
            await ui.press(key.replace("?", "question_mark"))
            assert ui.text.isascii(), ui.text


@pytest.mark.parametrize("mode", ["review", "ab", "labels", "judge", "stats"])
async def test_the_timer_may_fire_while_a_screen_is_still_being_built(study, mode):
    async with running(study, "load") as ui:
        ui.app.action_go(mode)
        ui.app.tick()
        await ui.settle()
        assert ui.app.current_mode == mode and "Help" in ui.text


async def test_a_window_that_is_too_small_gets_a_note_and_takes_no_answers(study):
    async with running(study) as ui:
        await ui.pilot.resize_terminal(50, 12)
        await ui.press("A")
        assert "Please make this window" in ui.text
        await ui.pilot.resize_terminal(80, 24)
        await ui.wait_for("0 done")


async def test_a_new_reviewer_sees_none_of_the_last_ones_answers(study):
    async with running(study, size=(100, 24)) as ui:
        await ui.press("1", "a")
        assert "[✗]" in ui.text
        await from_menu(ui, "reviewers: switch")
        await ui.press("end", "enter")
        await ui.type("simulated-2")
        await ui.press("enter")
        await ui.wait_for("simulated-2")
        assert "[✗]" not in ui.text
    assert load_settings().reviewer == "simulated-2"


async def test_a_disagreement_is_settled_and_exported_from_the_menu(study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = study.lineup.clusters()[:1]
    rate(study, simulated_reviewer(study, "simulated-2"), first)
    rate(study, simulated_reviewer(study, "simulated-3"), first, lambda _, c: c.id == "REGISTER_OK")
    async with running(study) as ui:
        await from_menu(ui, "settle")
        assert "Show what simulated-2, simulated-3 found?" in ui.text
        await ui.press("y")
        assert "✗ simulated-3" in ui.text
        await ui.press("1", "o", "escape")
        await from_menu(ui, "export")
        await ui.press("down", "enter", "enter", "enter")
    settled = [
        row["score"] for row in exported(study.path, "judgments") if row["rater"] == "settled"
    ]
    assert settled == [75, 80]
    assert "settled" in (tmp_path / "study-summary.csv").read_text(encoding="utf-8")


async def test_messages_name_the_keys_that_the_user_has_chosen(study):
    remapped = {"labels.fix": "ctrl+e", "app.go_judge": "F", "labels.raters": "slash,r"}
    async with running(study, "labels", keys=remapped) as driver:
        assert "or run a judge (F)" in " ".join(driver.text.split())
        await driver.press("w")
        assert "Press Ctrl+E on a label" in driver.text


def test_no_message_names_a_key_of_its_own_accord():
    spelt_out = re.compile(
        r"[Pp]ress (?!\{|the )|\([A-Za-z/?]\)|\b(Enter|Esc|Space)\b|(?<![\w-])[a-zA-Z/?] で"
    )
    messages = [*translations("ja"), *translations("ja").values()]
    assert [message for message in messages if spelt_out.search(message)] == []
    named = {action for m in messages for action in re.findall(r"\{press\[(.*?)\]", m)}
    assert named and named <= all_actions().keys()


@pytest.mark.parametrize(("typed", "told"), [("~outputs/town", "no file"), ("x" * 300, "too long")])
async def test_a_path_that_cannot_be_used_gets_a_message(study, typed, told):
    async with running(study, "load") as driver:
        for keys in (["p"], ["M", "enter", "enter"]):
            await driver.press(*keys)
            await driver.type(typed)
            await driver.press("enter")
            assert told in driver.text.lower() or "No such file" in driver.text
            await driver.press("escape")


async def test_only_the_start_of_a_huge_argument_is_laid_out(tmp_path):
    tree = build_tree(["word " * 2_000_000], [ClusterDraft("1", 1, None, [0])])
    with make_study(tmp_path / "s.labeltui", tree=tree) as study:
        async with running(study, "review") as driver:
            await driver.press("e", "end")
            assert "[9,960,000" in driver.text and "shown]" in driver.text


async def test_figures_for_screens_that_are_gone_reach_nobody(study):
    async with running(study, "labels") as driver:
        jobs, got, begun, go_on = driver.app.jobs, [], threading.Event(), threading.Event()
        jobs.compute("figures", lambda _: (begun.set(), go_on.wait(), "old")[2], got.append)
        await asyncio.to_thread(begun.wait)
        forgetting = asyncio.create_task(jobs.forget())
        await asyncio.sleep(0)
        jobs.compute("figures", lambda _: "new", got.append)
        go_on.set()
        await forgetting
        await driver.settle()
    assert got == ["new"]
