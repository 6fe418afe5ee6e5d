"""The log of an unexpected error."""

import platform
import traceback
from collections.abc import Iterator
from datetime import datetime
from importlib.metadata import version

from labeltui.settings import data_folder
from labeltui.text.catalogue import t

# These errors' messages name only code. Others may quote an API key or a comment.
_SAFE_MESSAGES = (AttributeError, ImportError, IndexError, NameError, TypeError, ZeroDivisionError)


def report_crash(error: BaseException) -> str:
    """Write a log without variables or data, and return a message that says where it is."""
    system = f"Python {platform.python_version()}, {platform.platform()}"
    log = "\n".join([f"labeltui {version('labeltui')}, {system}", *_describe(error, set())]) + "\n"
    path = data_folder() / "logs" / f"crash-{datetime.now():%Y%m%d-%H%M%S}.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(log, encoding="utf-8")
    except OSError:
        return log
    return t(
        "labeltui ran into an error of its own ({kind}). Everything shown as saved is safe."
        " The details, without keys or texts, are in {path}",
        kind=type(error).__name__,
        path=path,
    )


def _describe(error: BaseException, seen: set[int]) -> Iterator[str]:
    seen.add(id(error))
    causes = [error.__cause__ or error.__context__, *getattr(error, "exceptions", ())]
    for cause in causes:
        if cause and id(cause) not in seen:
            yield from _describe(cause, seen)
    yield ""
    yield "".join(traceback.format_tb(error.__traceback__)).rstrip()
    kind = f"{type(error).__module__}.{type(error).__qualname__}"
    yield f"{kind}: {error}" if type(error) in _SAFE_MESSAGES else kind
