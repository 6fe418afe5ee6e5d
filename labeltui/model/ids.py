"""Ids and times that stay unique and ordered across copies of a study."""

import os
import threading
import time
from dataclasses import dataclass, field
from hashlib import blake2b

_clock_lock = threading.Lock()
_latest = 0
# Copying one is quicker than making one.
_HASHER = blake2b(digest_size=10)


def digest(*parts: object) -> str:
    """An id that depends on content alone. Studies store these, so the recipe never changes."""
    hasher = _HASHER.copy()
    hasher.update("\x1f".join([str(part) for part in parts]).encode("utf-8", "surrogatepass"))
    return hasher.hexdigest()


def new_id() -> str:
    return os.urandom(10).hex()


def now() -> int:
    """Nanoseconds since 1970, always later than any earlier result or `catch_up` time."""
    global _latest
    with _clock_lock:
        _latest = max(time.time_ns(), _latest + 1)
        return _latest


def catch_up(moment: int) -> None:
    """Keep `now` after `moment`, so that a clock set back cannot put an undo before its cause."""
    global _latest
    with _clock_lock:
        _latest = max(_latest, moment)


@dataclass(frozen=True, kw_only=True, slots=True)
class Record:
    """A row of an append-only log."""

    id: str = field(default_factory=new_id)
    at: int = field(default_factory=now)
