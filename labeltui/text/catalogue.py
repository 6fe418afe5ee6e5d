"""The message catalogue. A message's English wording is its key, as in gettext."""

import json
import locale
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "ja")

_language = "en"


class _Keys:
    """Fills `{press[labels.fix]}` with the key that does that action now, remapped or not."""

    name_of: Callable[[str], str] = str

    def __getitem__(self, action: str) -> str:
        return self.name_of(action)


_keys = _Keys()
_rewordings: ContextVar[Sequence[Sequence[str]]] = ContextVar("rewordings", default=())


@contextmanager
def reworded(changes: str) -> Iterator[None]:
    """Replace words in the messages made during a block, though never in their values.

    `changes` comes from `later`, in the form `old>new|old>new`, since each language has its own.
    """
    pairs = translations(_language).get(changes, changes).split("|")
    token = _rewordings.set([pair.split(">") for pair in pairs if pair])
    try:
        yield
    finally:
        _rewordings.reset(token)


def _wording(message: str, otherwise: str) -> str:
    wording = translations(_language).get(message, otherwise)
    for old, new in _rewordings.get():
        wording = re.sub(f"{old}(?![^{{}}]*}})", new, wording)
    return wording


def _filled(wording: str, values: Mapping[str, object]) -> str:
    def without_needless_space(match: re.Match[str]) -> str:
        """Japanese sets Latin letters off with a space, but joins a particle to its own words."""
        return match[0].rstrip() if str(values.get(match[1]))[-1:] >= "ぁ" else match[0]

    if _language == "ja":
        wording = re.sub(r"\{(\w+)\} (?=[ぁ-ん])", without_needless_space, wording)
    return wording.format(press=_keys, **values)


def set_key_names(name_of: Callable[[str], str]) -> None:
    _keys.name_of = name_of


def set_language(code: str) -> None:
    global _language
    _language = code


def language() -> str:
    return _language


def system_language() -> str:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows sets none of these, and calls its locale "Japanese_Japan".
    name = next(filter(None, names), None) or locale.setlocale(locale.LC_CTYPE)
    return "ja" if name.lower().startswith("ja") else "en"


@cache
def translations(code: str) -> dict[str, str]:
    if code == "en":
        return {}
    path = Path(__file__).with_name("locales") / f"{code}.json"
    messages: dict[str, str] = json.loads(path.read_bytes())
    return messages


def t(message: str, /, **values: object) -> str:
    """The message in the user's language, with its `{placeholders}` filled in."""
    wording = _wording(message, message)
    return _filled(wording, values) if values or "{press[" in wording else wording


def tn(one: str, many: str, n: int, /, **values: object) -> str:
    """Like `t`, for a message that depends on the count `{n}`. It is translated under `many`."""
    wording = _wording(many, one if n == 1 else many)
    return _filled(wording, {"n": f"{n:,}", **values})


def later(message: str) -> str:
    """Mark a constant for the catalogue. Pass it through `t` when it is shown."""
    return message


def listed(items: Iterable[str]) -> str:
    return t(", ").join(items)


def sentences(items: Iterable[str]) -> str:
    """Join sentences. Japanese puts no space between them."""
    return ("" if _language == "ja" else " ").join(filter(None, items))
