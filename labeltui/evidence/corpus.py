"""The terms of every argument of a tree. Reading them is slow, so a study keeps a large tree's."""

import io
import json
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from labeltui.evidence.chunks import chunks_of
from labeltui.evidence.fields import lists_for
from labeltui.evidence.languages import language_of
from labeltui.evidence.personal import names_in_piece
from labeltui.evidence.terms import PIECE, words_of
from labeltui.evidence.word import NAME_KINDS, Kind, Word
from labeltui.model.tree import Tree

Ints = NDArray[np.integer]

READING_VERSION = 1
"""Raise it with any change to how words are cut, or to the word lists."""

_BATCH = 5_000
_NUMBERED_AT_ONCE = 30
_CUT_AT_ONCE = 300
_LANGUAGE_SAMPLE = 100


def sorted_pairs(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """Sort pairs packed into one number each: several times faster than `argsort`."""
    shift = int(second.max(initial=0)).bit_length()
    is_small = int(first.max(initial=0)).bit_length() + shift < 32
    pairs: Ints = first.astype(np.int32 if is_small else np.int64)
    pairs <<= shift
    pairs |= second
    pairs.sort()
    halves = pairs >> shift, pairs & (1 << shift) - 1
    return halves[0].astype(np.int32, copy=False), halves[1].astype(np.int32, copy=False)


class PackedLists:
    def __init__(self, values: Ints, lengths: Ints | Sequence[int]) -> None:
        self.values = values
        self.starts = np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))

    def span(self, row: int) -> slice:
        return slice(self.starts.item(row), self.starts.item(row + 1))

    def gather(self, rows: Ints) -> tuple[Ints, Ints]:
        """The values of these rows, and for each value which of them it came from."""
        starts = self.starts[rows]
        lengths = self.starts[rows + 1] - starts
        owners = np.repeat(np.arange(len(rows), dtype=np.int32), lengths)
        shifts = starts - (np.cumsum(lengths) - lengths)
        return self.values[np.arange(len(owners)) + shifts[owners]], owners


class Corpus(NamedTuple):
    language: str
    """That of most arguments. Empty if it is not known."""
    terms: Sequence[str]
    general: Sequence[int]
    """The numbers of the terms that cannot be a topic."""
    synonyms: Mapping[str, Sequence[str]]
    """The terms of each group of synonyms, by its number."""
    naming: Sequence[int]
    """The arguments that have a Japanese name in them."""
    arguments: PackedLists
    """The numbers of each argument's distinct terms."""

    @classmethod
    def read(cls, tree: Tree) -> "Corpus":
        """Arguments in no cluster are not counted."""
        clustered = set(chain.from_iterable(cluster.members for cluster in tree.clusters))
        texts = [text if n in clustered else "" for n, text in enumerate(tree.arguments)]
        language = language_of(_spread(tree))
        vocabulary = _Vocabulary("en" if language == "ja" else language)
        ids, arguments, naming = _read(texts, vocabulary)
        general = [number for term, number in ids.items() if term not in vocabulary.topical]
        synonyms = {str(group): sorted(terms) for group, terms in vocabulary.synonyms.items()}
        return cls(language, list(ids), general, synonyms, sorted(naming), arguments)

    def packed(self) -> bytes:
        file, words = io.BytesIO(), json.dumps(self[:-1], ensure_ascii=False).encode()
        values = self.arguments.values.astype(np.min_scalar_type(len(self.terms)))
        lengths = np.diff(self.arguments.starts).astype(np.int32)
        np.savez(file, words=np.frombuffer(words, np.uint8), values=values, lengths=lengths)
        return file.getvalue()

    @classmethod
    def unpacked(cls, packed: bytes) -> "Corpus":
        saved = np.load(io.BytesIO(packed), allow_pickle=False)
        arguments = PackedLists(saved["values"].astype(np.int32), saved["lengths"])
        return cls._make([*json.loads(saved["words"].tobytes()), arguments])


def _numbered(lists: Iterable[list[str]]) -> tuple[dict[str, int], PackedLists]:
    ids: dict[str, int] = defaultdict(count().__next__)
    values, lengths, rest = array("i"), array("i"), iter(lists)
    while batch := list(islice(rest, _NUMBERED_AT_ONCE)):
        values.fromlist(list(map(ids.__getitem__, chain.from_iterable(batch))))
        lengths.fromlist(list(map(len, batch)))
    return ids, PackedLists(np.asarray(values), lengths)


def _spread(tree: Tree) -> list[str]:
    """A few arguments of each top cluster, the same however a file orders them."""
    tops = sorted(tree.children(None), key=lambda cluster: cluster.key)[:_LANGUAGE_SAMPLE]
    each = _LANGUAGE_SAMPLE // max(len(tops), 1)
    return [tree.arguments[member][:400] for top in tops for member in top.members[:each]]


class _Vocabulary:
    """Reads pieces of text, and keeps what their words say of each term."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._meanings: dict[tuple[str, Kind], list[str]] = {}
        self.topical: set[str] = set()
        self.with_names: set[str] = set()
        """The chunks that name a person."""
        self.synonyms: dict[int, set[str]] = defaultdict(set)

    def terms(self, chunk: str) -> list[str]:
        """The terms of a chunk, and the fields that hold them."""
        terms: list[str] = []
        for piece in PIECE.findall(chunk):
            for word in words_of(piece, self._language):
                meaning = self._meanings.get(word[:2])
                terms += self._learn(word) if meaning is None else meaning
                if word.kind in NAME_KINDS and names_in_piece(piece):
                    self.with_names.add(chunk)
        return terms

    def _learn(self, word: Word) -> list[str]:
        if word.kind is Kind.AFFIX:
            return self._meanings.setdefault(word[:2], [])
        term, lists = word.term, lists_for(word.term, self._language)
        if word.kind is not Kind.LIGHT and term not in lists.frame:
            self.topical.add(term)
        for group in word.synonyms:
            self.synonyms[group].add(term)
        return self._meanings.setdefault(word[:2], [term, *lists.holding.get(term, ())])


def _read(
    texts: Sequence[str], vocabulary: _Vocabulary
) -> tuple[dict[str, int], PackedLists, set[int]]:
    """The number of each term, the distinct terms of each text, and the texts with a name."""
    batches = (texts[at : at + _CUT_AT_ONCE] for at in range(0, len(texts), _CUT_AT_ONCE))
    word_ids, words = _numbered(chain.from_iterable(map(chunks_of, batches)))
    ids, meanings = _numbered(map(vocabulary.terms, word_ids))
    values: list[Ints] = [np.empty(0, np.int32)]
    sizes = [np.empty(0, np.int64)]
    for first in range(0, len(texts), _BATCH):
        rows = np.arange(first, min(first + _BATCH, len(texts)))
        batch_words, text_of_word = words.gather(rows)
        batch_terms, word_of_term = meanings.gather(batch_words)
        owners, batch_terms = sorted_pairs(text_of_word[word_of_term], batch_terms)
        new = (np.diff(owners, prepend=-1) != 0) | (np.diff(batch_terms, prepend=-1) != 0)
        values.append(batch_terms[new])
        sizes.append(np.bincount(owners[new], minlength=len(rows)))
    names = np.isin(words.values, [word_ids[chunk] for chunk in vocabulary.with_names])
    naming = np.searchsorted(words.starts, np.flatnonzero(names), side="right") - 1
    terms = PackedLists(np.concatenate(values), np.concatenate(sizes))
    return dict(ids), terms, set(naming.tolist())
