"""Keys that come faster than the screen changes still act one after another.

Textual hands a whole burst to the widget that has the focus now. After `c`, which opens a dialog,
the comment typed behind it would go to the grid.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any

from textual.app import App
from textual.dom import DOMNode
from textual.events import Event

# A widget that is removed may drop what it was sent. That must not silence the keyboard.
_PATIENCE_SECONDS = 2


class Typeahead:
    def __init__(self, app: App[Any], deliver: Callable[[Event], Awaitable[None]]) -> None:
        self._app = app
        self._deliver = deliver
        self._waiting: deque[Event] = deque()
        self._task: asyncio.Task[None] | None = None

    @property
    def idle(self) -> bool:
        return self._task is None or self._task.done()

    async def take(self, event: Event) -> None:
        if self.idle:
            await self._deliver(event)
            self._task = asyncio.create_task(self._follow())
        else:
            self._waiting.append(event)

    async def _follow(self) -> None:
        await self._settle()
        while self._waiting:
            self._app.call_later(self._deliver, self._waiting.popleft())
            await _catch_up([self._app])
            await self._settle()

    async def _settle(self) -> None:
        """Go behind the key, and then behind what it set off, until the focus comes to rest."""
        await _catch_up(self._path())
        followed: list[DOMNode] = []
        while (path := self._path()) != followed:
            await _catch_up(followed := path)

    def _path(self) -> list[DOMNode]:
        """The way that a key takes: from the focus up to the app."""
        app = self._app
        return (app.focused or app.screen).ancestors_with_self if app.screen_stack else []


async def _catch_up(nodes: Iterable[DOMNode]) -> None:
    """Until each in turn has handled the messages that it holds."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            for node in nodes:
                handled = asyncio.Event()
                if node.call_later(handled.set):
                    await handled.wait()
