"""Splits text into terms, the units that are counted, and finds them again to highlight them."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from labeltui.evidence.japanese import japanese_words
from labeltui.evidence.languages import KANJI, is_japanese
from labeltui.evidence.stems import stem, stop_words
from labeltui.evidence.word import Kind, Word, fold

HIRAGANA = "\u3041-\u3096"
NOT_HIRAGANA = f"\u30a1-\u30fa\u30fc{KANJI}"
_HIRAGANA_BUT_WO = "\u3041-\u3091\u3093-\u3096"
PARTICLES = (*"のがにはでとや", "について", "など")
"""Those in `_PARTICLE`."""
# Looking behind is slow, so it comes after the particle itself has matched.
_AFTER_WORD = f"?<=[{NOT_HIRAGANA}]{{2}}"
_PARTICLE = (
    f"(?:[のがにはでとや]({_AFTER_WORD}.)|について({_AFTER_WORD}....)|など({_AFTER_WORD}..))"
    f"(?![{HIRAGANA}])"
)
# A piece is a word, or a run of Japanese up to a mark or a particle that plainly ends a word.
# Reading each distinct piece once is several times quicker than reading each sentence.
PIECE = re.compile(
    rf"((?:[{NOT_HIRAGANA}]{{1,20}}+|(?!{_PARTICLE})[{_HIRAGANA_BUT_WO}]){{1,100}}+"
    rf"|[^\W\d_\u3005-\u30ff{KANJI}]{{2,}})(?:{_PARTICLE})?"
)
_AS_KATAKANA = {code: code + 0x60 for code in range(0x3041, 0x3097)}


@lru_cache(maxsize=1 << 17)
def words_of(piece: str, language: str) -> tuple[Word, ...]:
    """The words of one match of `PIECE`, without stop words. Japanese is known by its script."""
    if piece[0] >= "\u3005" and is_japanese(piece):
        return japanese_words(piece)
    if piece in stop_words(language):
        return ()
    return (Word(stem(piece, language), Kind.THING, 0, len(piece)),)


def words_in(folded: str, language: str = "en") -> Iterator[Word]:
    """The words that count, with their places in the text."""
    for match in PIECE.finditer(folded):
        at = match.start(1)
        for term, kind, start, end, synonyms in words_of(match.group(1), language):
            if kind is not Kind.AFFIX:
                yield Word(term, kind, at + start, at + end, synonyms)


def terms_in(text: str, language: str = "en") -> list[str]:
    return [word.term for word in words_in(fold(text), language)]


def spans_of(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    """Where the words are in the text, in any of their forms. Sorted, and never overlapping.

    Japanese is found as written, in either kana, so that no screen waits for the dictionary.
    """
    folded, origins = _fold_with_origins(text)
    spans, terms = [], set()
    for word in map(fold, words):
        if is_japanese(word):
            found = re.finditer(
                re.escape(word.translate(_AS_KATAKANA)), folded.translate(_AS_KATAKANA)
            )
            spans += [match.span() for match in found]
        else:
            terms.update(terms_in(word))
    others = re.sub(f"[{HIRAGANA}{NOT_HIRAGANA}]", " ", folded) if terms else ""
    spans += [(word.start, word.end) for word in words_in(others) if word.term in terms]
    return joined_spans((origins[a][0], origins[b - 1][1]) for a, b in spans)


def joined_spans(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


def places_of(text: str, part: str) -> list[tuple[int, int]]:
    """Where this very part is in the text, in any case or width."""
    folded, origins = _fold_with_origins(text)
    found = re.finditer(re.escape(fold(part)), folded) if part else ()
    return [(origins[match.start()][0], origins[match.end() - 1][1]) for match in found]


def _fold_with_origins(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The folded text, and for each of its characters the span that it came from."""
    parts, origins = [], []
    # A character folds together with the accents or voicing marks that follow it.
    for match in re.finditer("(?s).[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*", text):
        parts.append(fold(match.group()))
        origins += [match.span()] * len(parts[-1])
    return "".join(parts), origins
