"""Splits a label into phrases and key words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from labeltui.evidence.fields import lists_for
from labeltui.evidence.terms import words_in
from labeltui.evidence.word import Kind, fold
from labeltui.model.tree import FAILED_LABEL

_JOINT = re.compile(
    r"[,;:/&+|、・()_]|\s[-–—]\s|\b(?:and|or|plus|with|as well as)\b|および|及び|ならびに|並びに"
    r"|(?<![こ\u3063])と(?![しのいもす])|(?<![\u3041-\u3096])や(?!す)",
    re.IGNORECASE,
)
# Word formation shows a word to be about a quality or an act, and so likely to sum things up.
_ABSTRACT = tuple("性化的感力観度")
_ABSTRACT_ENDING = re.compile(
    r"\w{4}(?:ity|ities|ness|[ae]nc[ey]|ism|ship|[ts]ions?|ments?|ive|ful|able|ed|ing)$"
)
_TOPIC_NUMBER = re.compile(r"^-?\d+_")


class KeyWord(NamedTuple):
    word: str
    term: str
    frame: bool
    """Whether it would fit a heading on any subject."""
    concrete: bool
    """Whether it can name a subject, as a few frame words can: safety, cost."""
    kind: Kind
    synonyms: Sequence[int]


class Phrase(NamedTuple):
    text: str
    keys: tuple[KeyWord, ...]


def without_number(label: str) -> str:
    return _TOPIC_NUMBER.sub("", label.strip())


def is_unlabelled(label: str) -> bool:
    return not label.strip() or FAILED_LABEL in label


@lru_cache(maxsize=1 << 14)
def keys_of(text: str, language: str = "en") -> tuple[KeyWord, ...]:
    folded, keys = fold(text), {}
    for term, kind, start, end, synonyms in words_in(folded, language):
        abstract = folded.startswith(_ABSTRACT, end)
        keys[term] = _key(folded[start:end], term, kind, synonyms, abstract, language)
    return tuple(keys.values())


@lru_cache(maxsize=1 << 14)
def _key(
    word: str, term: str, kind: Kind, synonyms: tuple[int, ...], abstract: bool, language: str
) -> KeyWord:
    lists = lists_for(term, language)
    frame = kind is Kind.LIGHT or term in lists.frame
    if not frame and (abstract or (language == "en" and _ABSTRACT_ENDING.search(word))):
        kind = Kind.ACT
    return KeyWord(word, term, frame, not frame or term in lists.named_by, kind, synonyms)


def phrases_of(label: str, language: str = "en") -> list[Phrase]:
    """The topics that a label lists."""
    parts = map(str.strip, _JOINT.split(unicodedata.normalize("NFKC", label)))
    return [Phrase(part, keys) for part in parts if (keys := keys_of(part, language))]
