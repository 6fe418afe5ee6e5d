"""A word of a text, as the readers of every language give it."""

import unicodedata
from enum import IntEnum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Kind(IntEnum):
    """Numbered, since a plain `Enum` is slow to hash."""

    THING = auto()
    """A word that can name a subject: 病院. Without a dictionary, every word is taken for one."""
    ACT = auto()
    """A noun for an act or a quality, which may only sum up what people said: 批判."""
    SURNAME = auto()
    GIVEN_NAME = auto()
    LIGHT = auto()
    """A verb, an adjective, or a noun of time or amount."""
    AFFIX = auto()
    """Part of a longer word, and nothing by itself: the 者 of 高齢者."""


NAME_KINDS = frozenset({Kind.SURNAME, Kind.GIVEN_NAME})


class Word(NamedTuple):
    term: str
    """What is counted: the stem, or the dictionary's normal form."""
    kind: Kind
    start: int
    end: int
    synonyms: tuple[int, ...] = ()
    """Words that share one of these numbers mean about the same."""


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def word_list(language: str, name: str) -> list[str]:
    text = (Path(__file__).with_name("words") / language / f"{name}.txt").read_text("utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


@cache
def word_set(language: str, name: str) -> frozenset[str]:
    return frozenset(" ".join(word_list(language, name)).split())
