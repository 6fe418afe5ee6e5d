"""Cuts many texts at once where a piece is sure to end. Matching `PIECE` takes thrice as long."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from labeltui.evidence.terms import HIRAGANA, NOT_HIRAGANA, PARTICLES
from labeltui.evidence.word import fold

_PLANE = 0x10000
_MARGIN = " " * (max(map(len, PARTICLES)) + 1)
_MARKS = "、。「」『』・"


def chunks_of(texts: Sequence[str]) -> Iterator[list[str]]:
    """Each text's folded chunks. `PIECE` finds the same in them as in the whole text."""
    if all(map(str.isascii, texts)):
        return (text.lower().split() for text in texts)
    folded = list(map(fold, texts))
    spaced = _with_spaces(f"{_MARGIN}{' '.join(folded)}{_MARGIN}")
    starts = accumulate((len(text) + 1 for text in folded), initial=len(_MARGIN))
    return (spaced[start:end].split() for start, end in pairwise(starts))


def _with_spaces(text: str) -> str:
    """The text with spaces in place of its marks, and of the particles that end a word."""
    codes = np.array([text]).view(np.uint32)
    hiragana, in_word, marks = (
        _is_among(characters).take(codes, mode="clip")
        for characters in (HIRAGANA, NOT_HIRAGANA, _MARKS)
    )
    after_word = np.flatnonzero(in_word[:-2] & in_word[1:-1] & hiragana[2:]) + 2
    firsts = codes[after_word]
    for particle in PARTICLES:
        places = after_word[firsts == ord(particle[0])]
        for offset, letter in enumerate(particle[1:], 1):
            places = places[codes[places + offset] == ord(letter)]
        places = places[~hiragana[places + len(particle)]]
        for offset in range(len(particle)):
            marks[places + offset] = True
    # A hiragana before を is no particle, though it would look like one before a space.
    marks[1:] |= (codes[1:] == ord("を")) & ~hiragana[:-1]
    codes[marks] = ord(" ")
    return str(codes.view(f"U{len(text)}").item())


@cache
def _is_among(characters: str) -> NDArray[np.bool_]:
    """By code point. `characters` is the inside of a regular expression's class."""
    table = np.zeros(_PLANE, dtype=bool)
    for first, last in re.findall("(.)(?:-(.))?", characters):
        table[ord(first) : ord(last or first) + 1] = True
    return table
