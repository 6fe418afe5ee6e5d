"""Stems of words in languages that are written with spaces, by Snowball."""

import re
import threading
from functools import cache

from Stemmer import Stemmer

from labeltui.evidence.word import word_set

_SPELLINGS = {
    "children": "child",
    "women": "woman",
    "men": "man",
    "buses": "bus",
    "busses": "bus",
    "teeth": "tooth",
    "built": "build",
    "bought": "buy",
    "paid": "pay",
    "taught": "teach",
}
# The stemmer would merge each of these with an unrelated word.
_UNSTEMMED = frozenset({"parking", "training", "universal", "organic", "marketing", "evening"})
_BRITISH = re.compile(r"(?<=\w{3})(?:our(?=s?$|hood|ing|ed)|is(?=ation|e[sd]?$|ing$)|re(?=s?$))")
_AMERICAN = {"our": "or", "is": "iz", "re": "er"}
# One stemmer serves one thread at a time.
_busy = threading.Lock()


@cache
def stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return word_set("en", "stop")
    from stopwordsiso import stopwords

    return frozenset(stopwords(language))


@cache
def _stemmer(language: str) -> Stemmer | None:
    try:
        return Stemmer(language, 0)
    except KeyError:
        return None


def has_stems(language: str) -> bool:
    return _stemmer(language) is not None


def stem(word: str, language: str) -> str:
    """The word itself in a language that Snowball lacks."""
    if language == "en":
        word = _SPELLINGS.get(word, word)
        if word in _UNSTEMMED:
            return word
        if word.endswith(("tre", "tres")) or "our" in word or "is" in word:
            word = _BRITISH.sub(lambda match: _AMERICAN[match.group()], word)
    stemmer = _stemmer(language)
    with _busy:
        return str(stemmer.stemWord(word)) if stemmer else word
