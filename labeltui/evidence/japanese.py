"""Cuts Japanese into words, with SudachiPy's dictionary. It is loaded on first use."""

import threading
from functools import cache
from typing import Any

from labeltui.evidence.word import Kind, Word, word_set

# One tokenizer serves one thread at a time.
_busy = threading.Lock()
_MAKE_NOUNS = ("性", "化")
_LIGHT_NOUNS = ("副詞可能", "助数詞可能")


@cache
def _tokenizer() -> Any:
    from sudachipy import Dictionary

    return Dictionary().tokenizer("A", fields={"pos", "normalized_form", "synonym_group_ids"})


@cache
def _kind(part_of_speech: tuple[str, ...]) -> Kind | None:
    """None for grammar."""
    part, group, use = part_of_speech[:3]
    if part in ("接頭辞", "接尾辞"):
        return Kind.AFFIX if group in ("*", "名詞的", "形状詞的") else None
    if part in ("動詞", "形容詞", "形状詞"):
        return Kind.LIGHT if group == "一般" else None
    if part != "名詞" or group not in ("普通名詞", "固有名詞"):
        return None
    if use in _LIGHT_NOUNS:
        return Kind.LIGHT
    if use == "人名":
        return Kind.GIVEN_NAME if part_of_speech[3] == "名" else Kind.SURNAME
    return Kind.ACT if use.endswith("可能") else Kind.THING


def japanese_words(piece: str) -> tuple[Word, ...]:
    stop, words = word_set("ja", "stop"), []
    with _busy:
        for part in _tokenizer().tokenize(piece):
            if kind := _kind(part.part_of_speech()):
                term = part.normalized_form().lower()
                if kind is Kind.LIGHT and piece.startswith(_MAKE_NOUNS, part.end()):
                    kind = Kind.ACT
                if term not in stop and part.surface() not in stop:
                    words.append(
                        Word(term, kind, part.begin(), part.end(), part.synonym_group_ids())
                    )
                elif part.surface() >= "\u30a1":
                    words.append(Word(term, Kind.AFFIX, part.begin(), part.end()))
    return tuple(words)
