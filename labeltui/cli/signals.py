"""Ending in good order when the terminal is closed, or when the system says so."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Windows sends SIGBREAK when its console window is closed.
_ENDINGS = [getattr(signal, n) for n in ("SIGHUP", "SIGTERM", "SIGBREAK") if hasattr(signal, n)]


def interrupt() -> None:
    """As Ctrl-C does. An event loop has a handler of its own, which cancels its tasks."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler):
        raise KeyboardInterrupt
    handler(signal.SIGINT, None)


@contextmanager
def ending_by(wind_down: Callable[[], object]) -> Iterator[None]:
    """The first signal calls `wind_down`. Once the block has ended, it takes its usual course."""
    received: list[int] = []

    def handle(number: int, _: object) -> None:
        # A closing terminal sends several, which must not cut the winding down short.
        received.append(number)
        if len(received) == 1:
            wind_down()

    is_main = threading.current_thread() is threading.main_thread()
    # One that is ignored, as under nohup, stays so.
    caught = [n for n in _ENDINGS if is_main and signal.getsignal(n) is not signal.SIG_IGN]
    before = {number: signal.signal(number, handle) for number in caught}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])


@contextmanager
def interrupted_by(cancel: Callable[[], object]) -> Iterator[None]:
    """The first Ctrl-C calls `cancel`, and is raised once the block has saved what it holds."""
    usual, pressed = signal.getsignal(signal.SIGINT), False

    def handle(*_: object) -> None:
        nonlocal pressed
        pressed = True
        signal.signal(signal.SIGINT, usual)
        cancel()

    is_main = threading.current_thread() is threading.main_thread()
    if is_main:
        signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        if is_main:
            signal.signal(signal.SIGINT, usual)
        if pressed:
            raise KeyboardInterrupt
