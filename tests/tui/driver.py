"""Drives the real app, and reads its screen as plain text."""

import asyncio
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from labeltui.settings import Settings
from labeltui.tui.app import LabelApp


class Driver:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    async def press(self, *keys, wait=True):
        """Press keys and let each take effect. With `wait`, background work ends first."""
        for key in keys:
            self.app.simulate_key(key)
            await (self.settle() if wait else self.pilot.pause(0))

    async def burst(self, keys):
        """All at once, as over a slow link. A line break stands for Enter."""
        for character in keys:
            name = "enter" if character == "\n" else _character_to_key(character)
            self.app.post_message(events.Key(name, character))
        await self.settle()

    async def type(self, text):
        """Like typing, it replaces what is selected."""
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def settle(self):
        for _ in range(3000):
            await self.pilot.pause(0)
            await self.pilot.pause(0)
            self.app.tick()
            if self.app.jobs.idle and self.app.typeahead.idle:
                await self.pilot.pause(0)
                return
            await asyncio.sleep(0.005)
        raise TimeoutError("the app's background work did not end")

    async def wait_for(self, words):
        for _ in range(1000):
            if words in self.text:
                return
            await self.pilot.pause(0.02)
        raise AssertionError(f"{words!r} never showed:\n{self.text}")

    @property
    def lines(self):
        return [strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)


def working_screen(study):
    if not study or not study.lineups():
        return None
    return "stats" if study.is_two_runs else "labels" if study.is_single_report else "review"


@asynccontextmanager
async def running(study=None, screen=None, size=(80, 24), offers_rubric=False, **settings):
    """The app on a connection of its own, so that the test can keep using `study`."""
    app = LabelApp(
        study and study.reopen(),
        settings=Settings(**{"reviewer": "simulated", **settings}),
        screen=screen or working_screen(study),
        offers_rubric=offers_rubric,
    )
    async with app.run_test(size=size) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        yield driver
