"""Queue keys, so that each is handled only after the one before it has taken effect.

Textual sends a burst of keys to the widget that has the focus now. If the first key opens a
dialog, the text typed after it would go to the screen under that dialog.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any

from textual.app import App
from textual.dom import DOMNode
from textual.events import Event

# A removed widget may never handle its messages. Stop waiting, or no key would work again.
_TIMEOUT_SECONDS = 2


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
                if node.call_later(handled.set):
                    await handled.wait()
