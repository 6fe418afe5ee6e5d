"""What rests on private or undocumented parts of Textual and click. An upgrade can break these."""

import dis
import inspect
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from functools import cache

import pytest
from textual import events
from textual.dom import DOMNode

from labeltui.settings import Settings
from labeltui.tui.app import LabelApp
from labeltui.tui.keymap import all_actions
from tests.reports import labeltui
from tests.tui.driver import Driver, running

needs_a_pty = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


@pytest.mark.parametrize("where", ["handler", "worker"])
async def test_a_crash_is_kept_and_prints_no_local_variables(where, capfd):
    """Covers App._handle_exception and App._print_error_renderables."""
    error = RuntimeError("simulated")

    async def fail():
        api_key = "sk-" + "secret".upper()  # noqa: F841
        raise error

    app = LabelApp(settings=Settings(reviewer="simulated"))

    async def crash(_pilot):
        if where == "handler":
            app.screen.call_later(fail)
        else:
            app.run_worker(fail)

    await app.run_async(headless=True, auto_pilot=crash)
    printed = "".join(capfd.readouterr())
    assert app.crash is error
    assert "sk-SECRET" not in printed and "Traceback" not in printed


async def test_no_frame_is_rendered_only_to_be_thrown_away(study, monkeypatch):
    """Covers Screen._compositor_refresh and App._batch_count."""
    thrown_away = []
    monkeypatch.setattr(LabelApp, "_display", lambda app, *_: thrown_away.append(app._batch_count))
    async with running(study) as ui:
        await ui.wait_for("Help")
    assert thrown_away and not any(thrown_away)


async def test_a_notification_shows_at_the_top_until_the_next_key(study):
    """Covers App._notifications, and the ToastRack that app.tcss moves."""
    app = LabelApp(study.reopen(), settings=Settings(reviewer="simulated"))
    async with app.run_test(notifications=True) as pilot:
        ui = Driver(pilot)
        app.notify("A [/b] note", timeout=600)
        await ui.wait_for("A [/b] note")
        assert "A [/b] note" in "".join(ui.lines[:4])
        await ui.press("down")
        await pilot.pause()
        assert "A [/b] note" not in ui.text


@pytest.mark.parametrize(
    ("typed", "key"),
    [("ｗ", "w"), ("＠", "at"), ("」", "right_square_bracket"), ("、", "comma"), ("　", "space")],
)
async def test_a_full_width_key_gets_textuals_name_for_the_ascii_key(study, typed, key):
    async with running(study, "load", keys={"app.help": key}) as ui:
        ui.app.post_message(events.Key("unknown", typed))
        await ui.wait_for("Keys everywhere")


@cache
def private_names(cls):
    """The private names that this class itself defines, or that its methods assign to."""
    methods = filter(inspect.isfunction, vars(cls).values())
    steps = (step for method in methods for step in dis.get_instructions(method))
    names = {*vars(cls), *(step.argval for step in steps if step.opname == "STORE_ATTR")}
    return {name for name in names if re.match("_[a-z]", name)}


def subclasses(cls):
    return {each for child in cls.__subclasses__() for each in (child, *subclasses(child))}


def test_no_class_of_ours_reuses_a_private_name_of_textuals_by_accident():
    all_actions()  # Imports every screen.
    on_every_subclass = private_names(type("Empty", (DOMNode,), {}))
    reused = {
        f"{cls.__name__}.{name}"
        for cls in subclasses(DOMNode)
        for base in cls.__mro__
        if cls.__module__.startswith("labeltui.") and base.__module__.startswith("textual.")
        for name in (private_names(cls) & private_names(base)) - on_every_subclass
    }
    assert reused == {
        "LabelApp._handle_exception",
        "LabelApp._print_error_renderables",
        "MainScreen._compositor_refresh",
    }


@contextmanager
def started_app():
    """The app in its own process, and its first output. It paints to a pipe."""
    keyboard, terminal = os.openpty()
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TEXTUAL")}
    command = [sys.executable, "-m", "labeltui"]
    with subprocess.Popen(
        command, stdin=terminal, stdout=terminal, stderr=subprocess.PIPE, env=environment
    ) as process:
        try:
            painted = b""
            while b"Help" not in painted:
                painted += (more := process.stderr.read1())
                assert more, painted
            yield process, keyboard, painted
        finally:
            process.kill()
            os.close(keyboard)
            os.close(terminal)


@needs_a_pty
def test_the_kitty_keyboard_protocol_is_never_switched_on():
    """Covers TEXTUAL_DISABLE_KITTY_KEY."""
    with started_app() as (_, _, painted):
        assert not re.search(rb"\x1b\[>\d+u", painted)


@needs_a_pty
def test_the_app_ends_when_it_can_no_longer_paint():
    """Covers Textual's painting to sys.__stderr__, which run_app replaces."""
    with started_app() as (process, keyboard, _):
        process.stderr.close()
        os.write(keyboard, b"?")
        assert process.wait(60) == 0


def test_clicks_own_messages_are_translated():
    """Covers the `_` that translate_click replaces in five of click's modules."""
    # In its own process, since click words a command's --help option only once.
    command = [sys.executable, "-m", "labeltui", "--lang", "ja", "judge", "--help"]
    page = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    refusal = labeltui("--lang", "ja", "judge", "town", "--level", "x", status=2).stderr
    assert "使い方:" in page and "オプション:" in page and "Show this message" not in page
    assert "エラー:" in refusal and "is not a valid" not in refusal
