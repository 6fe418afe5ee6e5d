"""Splits a label into phrases and key words."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from labeltui.evidence.terms import WORD, fields, fold, frame_terms, terms_of
from labeltui.model.tree import FAILED_LABEL

_JOINT = re.compile(
    r"[,;:/&+|、・()_]|\s[-–—]\s|\b(?:and|or|plus|with|as well as)\b|および|及び|ならびに|並びに"
    r"|(?<![こ\u3063])と(?![しのいもす])|(?<![\u3041-\u3096])や(?!す)",
    re.IGNORECASE,
)


class KeyWord(NamedTuple):
    word: str
    term: str
    frame: bool
    """Whether it would fit a heading on any subject."""
    concrete: bool
    """Whether it can name a subject, as a few frame words can: safety, cost."""


class Phrase(NamedTuple):
    text: str
    keys: tuple[KeyWord, ...]


def is_unlabelled(label: str) -> bool:
    return not label.strip() or FAILED_LABEL in label


@lru_cache(maxsize=4096)
def keys_of(text: str) -> tuple[KeyWord, ...]:
    keys = {key.term: key for word in WORD.findall(fold(text)) for key in _keys_of_word(word)}
    return tuple(keys.values())


@lru_cache(maxsize=1 << 15)
def _keys_of_word(word: str) -> list[KeyWord]:
    terms = terms_of(word)
    keys = []
    for term in terms:
        frame = term in frame_terms()
        concrete = not frame or term in fields().named_by
        keys.append(KeyWord(word if len(terms) == 1 else term, term, frame, concrete))
    return keys


def phrases_of(label: str) -> list[Phrase]:
    """The topics that a label lists."""
    parts = map(str.strip, _JOINT.split(unicodedata.normalize("NFKC", label)))
    return [Phrase(part, keys) for part in parts if (keys := keys_of(part))]
