"""Queue keys, so that each is handled only after the one before it has taken effect.

Textual sends a burst of keys to the widget that has the focus now. If the first key opens a
dialog, the text typed after it would go to the screen under that dialog. The same holds if the
dialog or screen needs some work first: see `Awaited`. No key is held for any other work.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from textual.app import App
from textual.dom import DOMNode
from textual.events import Callback, Event, Key

from labeltui.tui.keymap import as_typed

# A removed widget may never handle its messages. Stop waiting, or no key would work again.
_TIMEOUT_SECONDS = 2
# An Esc that follows other keys sooner than this was typed ahead too, and is for the dialog.
_NOTICED_AFTER_SECONDS = 1


class Awaited(Enum):
    """What some work is going to show. The keys typed meanwhile are meant for it."""

    DIALOG = auto()
    """It gets every key. Esc gives up waiting, and then it is not shown."""
    SCREEN = auto()
    """It gets its own keys. Those of the whole app, which leave it, act at once."""


@dataclass(eq=False)
class KeyHold:
    awaited: Awaited
    since: float = field(default_factory=time.monotonic)
    given_up: bool = False


class Typeahead:
    def __init__(self, app: App[Any], deliver: Callable[[Event], Awaitable[None]]) -> None:
        self._app = app
        self._deliver = deliver
        self._waiting: deque[Event] = deque()
        self._task: asyncio.Task[None] | None = None
        self._holds: list[KeyHold] = []
        self._news = asyncio.Event()

    @property
    def idle(self) -> bool:
        return self._task is None or self._task.done()

    @property
    def awaits_dialog(self) -> bool:
        return any(hold.awaited is Awaited.DIALOG for hold in self._holds)

    def hold(self, awaited: Awaited) -> KeyHold:
        self._holds.append(hold := KeyHold(awaited))
        return hold

    def release(self, hold: KeyHold) -> None:
        self._holds = [other for other in self._holds if other is not hold]
        self._news.set()

    def screen_left(self) -> None:
        self._holds = [hold for hold in self._holds if hold.awaited is Awaited.DIALOG]
        self._news.set()

    async def take(self, event: Event) -> None:
        if self._gives_up(event):
            self._waiting.clear()
            for hold in self._holds:
                hold.given_up = hold.awaited is Awaited.DIALOG
            self._holds.clear()
        elif self.idle and not self._holds:
            await self._deliver(event)
        else:
            self._waiting.append(event)
        self._wake()

    def put_back(self, event: Event) -> None:
        """Deliver a key again, before any that were typed after it."""
        self._waiting.appendleft(event)
        self._wake()

    def _wake(self) -> None:
        self._news.set()
        if self.idle:
            self._task = asyncio.create_task(self._follow())

    def _gives_up(self, event: Event) -> bool:
        if not (self.awaits_dialog and isinstance(event, Key) and event.key == "escape"):
            return False
        waited = time.monotonic() - self._holds[0].since
        return not self._waiting or waited > _NOTICED_AFTER_SECONDS

    def _must_hold(self) -> bool:
        if not self._holds or self.awaits_dialog:
            return self.awaits_dialog
        # A dialog on top, such as the help, has nothing to wait for.
        if len(self._app.screen_stack) != 1:
            return False
        event = self._waiting[0]
        active = self._app.screen.active_bindings
        bound = active.get(as_typed(event).key) if isinstance(event, Key) else None
        return not bound or bound.node is not self._app

    async def _follow(self) -> None:
        await self._settle()
        while self._waiting:
            if self._must_hold():
                self._news.clear()
                await self._news.wait()
            else:
                self._app.call_later(self._deliver, self._waiting.popleft())
            await _catch_up([self._app])
            await self._settle()

    async def _settle(self) -> None:
        """Wait until the key and the messages it caused are handled, and the focus is stable."""
        await _catch_up(self._path())
        followed: list[DOMNode] = []
        while (path := self._path()) != followed:
            await _catch_up(followed := path)

    def _path(self) -> list[DOMNode]:
        """The nodes that a key passes through, from the focused widget up to the app."""
        app = self._app
        return (app.focused or app.screen).ancestors_with_self if app.screen_stack else []


async def _catch_up(nodes: Iterable[DOMNode]) -> None:
    """Wait for each node in turn to handle the messages in its queue."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            for node in nodes:
                handled = asyncio.Event()
                # Not call_later, whose partial has Textual inspect its signature for every key.
                if node.post_message(Callback(handled.set)):
                    await handled.wait()
