"""The log of an unexpected error."""

import platform
import traceback
from collections.abc import Iterator
from datetime import datetime
from importlib.metadata import version

from labeltui.settings import data_folder
from labeltui.text.catalogue import t

# These name code, never data. Any other message may quote a key or somebody's comment.
_SAFE_MESSAGES = (AttributeError, ImportError, IndexError, NameError, TypeError, ZeroDivisionError)


def report_crash(error: BaseException) -> str:
    """Write the log, which has no variables and no data, and say where it is."""
    about = (
        f"labeltui {version('labeltui')}, Python {platform.python_version()}, {platform.platform()}"
    )
    log = "\n".join([about, *_describe(error, set())]) + "\n"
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


def _describe(error: BaseException, told: set[int]) -> Iterator[str]:
    told.add(id(error))
    causes = [error.__cause__ or error.__context__, *getattr(error, "exceptions", ())]
    for cause in causes:
        if cause and id(cause) not in told:
            yield from _describe(cause, told)
    yield ""
    yield "".join(traceback.format_tb(error.__traceback__)).rstrip()
    kind = f"{type(error).__module__}.{type(error).__qualname__}"
    yield f"{kind}: {error}" if type(error) in _SAFE_MESSAGES else kind
