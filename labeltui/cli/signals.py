"""Shuts down cleanly on Ctrl-C, a closed terminal or a signal from the system."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Windows sends SIGBREAK when its console window is closed.
_ENDINGS = [getattr(signal, n) for n in ("SIGHUP", "SIGTERM", "SIGBREAK") if hasattr(signal, n)]


def interrupt() -> None:
    """Act like Ctrl-C. An event loop has its own handler, which cancels its tasks."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler):
        raise KeyboardInterrupt
    handler(signal.SIGINT, None)


@contextmanager
def ending_by(shut_down: Callable[[], object]) -> Iterator[None]:
    """Call `shut_down` on the first signal to end, and raise that signal again after the block."""
    received: list[int] = []

    def handle(number: int, _: object) -> None:
        # A closing terminal sends several, which must not interrupt the shutdown.
        received.append(number)
        if len(received) == 1:
            shut_down()

    is_main = threading.current_thread() is threading.main_thread()
    # An ignored signal, as under nohup, stays ignored.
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
    """Call `cancel` on the first Ctrl-C, and raise it only after the block has saved its work."""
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
