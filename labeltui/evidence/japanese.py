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
def _dictionary() -> Any:
    from sudachipy import Dictionary

    return Dictionary()


@cache
def _tokenizer() -> Any:
    return _dictionary().tokenizer("A", fields={"pos", "normalized_form", "synonym_group_ids"})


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


@cache
def _kind_numbered(part_of_speech: int) -> Kind | None:
    return _kind(_dictionary().pos_of(part_of_speech))


def japanese_words(piece: str) -> tuple[Word, ...]:
    stop, words = word_set("ja", "stop"), []
    with _busy:
        for part in _tokenizer().tokenize(piece):
            if kind := _kind_numbered(part.part_of_speech_id()):
                term, start, end = part.normalized_form().lower(), part.begin(), part.end()
                if piece[end : end + 1] in _MAKE_NOUNS and kind is Kind.LIGHT:
                    kind = Kind.ACT
                if term not in stop and piece[start:end] not in stop:
                    words.append(Word(term, kind, start, end, tuple(part.synonym_group_ids())))
                elif piece[start:end] >= "\u30a1":
                    words.append(Word(term, Kind.AFFIX, start, end))
    return tuple(words)
