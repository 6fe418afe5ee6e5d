"""Splits a label into phrases and key words."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from labeltui.evidence.fields import lists_for
from labeltui.evidence.terms import PIECE, words_of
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
    for match in PIECE.finditer(folded):
        keys.update(_keys_in(match[1], language, folded.startswith(_ABSTRACT, match.end(1))))
    return tuple(keys.values())


@lru_cache(maxsize=1 << 14)
def _keys_in(piece: str, language: str, before_abstract: bool) -> dict[str, KeyWord]:
    """By term. The labels of one report have most of their pieces in common."""
    keys = {}
    for term, kind, start, end, synonyms in words_of(piece, language):
        if kind is Kind.AFFIX:
            continue
        word, lists = piece[start:end], lists_for(term, language)
        frame = kind is Kind.LIGHT or term in lists.frame
        abstract = piece[end] in _ABSTRACT if end < len(piece) else before_abstract
        if not frame and (abstract or (language == "en" and _ABSTRACT_ENDING.search(word))):
            kind = Kind.ACT
        keys[term] = KeyWord(word, term, frame, not frame or term in lists.named_by, kind, synonyms)
    return keys


def phrases_of(label: str, language: str = "en") -> list[Phrase]:
    """The topics that a label lists."""
    parts = map(str.strip, _JOINT.split(unicodedata.normalize("NFKC", label)))
    return [Phrase(part, keys) for part in parts if (keys := keys_of(part, language))]
