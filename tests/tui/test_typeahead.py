import asyncio
import threading

import pytest

from labeltui.model.errors import UserError
from labeltui.model.judge import JudgeConfig
from labeltui.study.judging.judges import keep_draft
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets import Ask
from tests.endpoint import Endpoint
from tests.reports import exported
from tests.tui.driver import running


async def test_a_comment_typed_behind_its_key_is_no_run_of_commands(study):
    async with running(study) as ui:
        await ui.burst("w1cAn odd 2nd word\n\n")
        assert "1 of 6" in ui.text and "(2 of 11)" in ui.text
    rows = exported(study.path, "judgments")
    assert {(row["score"], row["comment"]) for row in rows} == {(0, "An odd 2nd word"), (20, "")}


async def test_keys_follow_one_another_through_a_screen_a_search_and_the_editor(study):
    async with running(study) as ui:
        await ui.burst("L/2_3\nf, mended\n")
    fixed = [row["label"] for row in exported(study.path, "labels") if row["arm"] == "a+fixes"]
    assert [label for label in fixed if "mended" in label] == ["a label 2_3, mended"]


async def test_a_run_takes_the_judge_that_the_cursor_has_just_moved_to(study):
    with Endpoint() as server:
        keep_draft(study, JudgeConfig(name="small", llm=server.llm()))
        async with running(study) as ui:
            await ui.burst("Jjr")
            assert f"The text goes to {server.llm().host}" in ui.text


async def test_keys_behind_a_form_that_opens_its_own_list_reach_that_list(study):
    async with running(study, "judge") as ui:
        await ui.burst("n/")
        assert [type(s).__name__ for s in ui.app.screen_stack[1:]] == [
            "ModelDialog",
            "Choose",
            "Ask",
        ]
        await ui.press("escape", "escape")
        assert len(ui.app.screen_stack) == 1


async def test_a_dialog_that_closes_under_a_message_leaves_the_message_up(study):
    async with running(study) as ui:
        await ui.press("c")
        comment = ui.app.screen
        ui.app.show_error(UserError("The run failed."))
        comment.dismiss("kept")
        await ui.settle()
        assert "The run failed." in ui.text
        await ui.press("enter")
        assert len(ui.app.screen_stack) == 1 and study.store.comments.count() == 1


@pytest.fixture
def slow():
    """Work that takes until it is told to end."""
    ends = threading.Event()
    yield ends
    ends.set()


async def test_keys_typed_while_a_dialog_is_being_prepared_reach_it(study, slow):
    async with running(study, "review") as ui:
        app, answers = ui.app, []
        app.jobs.compute("figures", lambda _: slow.wait(), id)
        ready = threading.Event()
        ask = lambda _: app.ask(Ask("Name"), answers.append)  # noqa: E731
        app.jobs.compute("dialog", lambda _: ready.wait(), ask, Awaited.DIALOG)
        await ui.press(*"Sato", "enter", wait=False)
        ready.set()
        async with asyncio.timeout(10):
            while not answers:
                await asyncio.sleep(0.01)
        slow.set()
        assert answers == ["Sato"] and app.current_mode == "review"


async def test_esc_gives_up_waiting_for_a_dialog(study, slow):
    async with running(study, "review") as ui:
        shown = []
        ui.app.jobs.compute("dialog", lambda _: slow.wait(), shown.append, Awaited.DIALOG)
        await ui.press("escape", "question_mark", wait=False)
        await ui.wait_for("Keys here")
        slow.set()
        await ui.settle()
        assert shown == []


async def test_a_screen_that_is_not_ready_gets_its_keys_once_it_is(study, slow):
    async with running(study, "review") as ui:
        ui.app.jobs.compute("first", lambda _: slow.wait(), id, Awaited.SCREEN)
        await ui.press("n", wait=False)
        await ui.pilot.pause(0.05)
        assert "1 of 6" in ui.text
        slow.set()
        await ui.wait_for("2 of 6")


async def test_a_screen_that_is_not_ready_can_be_left_at_once(study, slow):
    async with running(study, "review") as ui:
        ui.app.jobs.compute("first", lambda _: slow.wait(), id, Awaited.SCREEN)
        await ui.press("O", "p", wait=False)
        await ui.wait_for("the address of a report")
        slow.set()


@pytest.mark.parametrize(
    ("keys", "saved"),
    [
        ("B1", lambda store: store.preferences.count()),
        ("Cy", lambda store: store.spot_checks.count()),
    ],
)
async def test_a_first_answer_is_not_kept_waiting_by_other_figures(study, slow, keys, saved):
    async with running(study, "stats") as ui:
        ui.app.jobs.compute("figures", lambda _: slow.wait(), id)
        try:
            await ui.press(*keys, wait=False)
            async with asyncio.timeout(10):
                while not saved(study.store):
                    await asyncio.sleep(0.01)
        finally:
            slow.set()


async def test_figures_that_were_overtaken_are_not_shown(study, slow):
    async with running(study, "review") as ui:
        jobs, begun, shown = ui.app.jobs, threading.Event(), []
        jobs.compute("figures", lambda _: (begun.set(), slow.wait()), shown.append)
        await asyncio.to_thread(begun.wait)
        jobs.compute(
            "figures", lambda _: "new", lambda new: (shown.append(new), slow.set()), Awaited.SCREEN
        )
        await ui.settle()
        assert shown == ["new"]
