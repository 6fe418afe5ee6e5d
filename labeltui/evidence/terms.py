"""Splits English and Japanese text into terms, the units that are counted, with `words/`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from Stemmer import Stemmer

_KANJI = "\u3005\u3400-\u9fff\uf900-\ufaff"
_KATAKANA = "\u30a1-\u30fa\u30fc"
_JAPANESE = re.compile(f"[\u3041-\u30ff{_KANJI}]")

# Hiragana is mostly grammar, so it is skipped but for a few nouns and the middle of 空き家.
# A lone kanji is a noun only where a particle or a mark follows it.
WORD = re.compile(
    "子ども|買い物"
    rf"|[{_KANJI}](?:[きみりけげえち]?[{_KANJI}]+|(?![\u3041-\u3096])|(?=[のがをにはでとやもへ]))"
    rf"|[{_KATAKANA}]{{2,}}|ごみ|いじめ|がん(?![ばこ])|ひきこもり"
    rf"|[^\W\d_\u3005-\u30ff{_KANJI}]{{2,}}"
)

_SPELLINGS = {
    "子ども": "子供",
    "ごみ": "ゴミ",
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

_PREFIXES = frozenset("不非無未再新旧質各全諸超高低大小多少総副脱本同両市町県国")
SUFFIXES = frozenset(
    "的性化者力率費料権感策等用型式系制家員業界所場館車線駅税金代時後前中内外間上下量数額度法学省庁局部課会園校院生品物士師症病体点面層街地先期券"
)
_AFFIXES = _PREFIXES | SUFFIXES
_RARELY_FIRST = frozenset("的性化者率等型員")

_stemmer = Stemmer("english", 0)
FIELD_MARK = "#"
"""The prefix of a term that stands for a whole field. No word has it."""


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def is_japanese(text: str) -> bool:
    return _JAPANESE.search(text) is not None


def _word_list(name: str) -> list[str]:
    text = (Path(__file__).with_name("words") / f"{name}.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(" ".join(_word_list("stop")).split())


@cache
def _listed_words() -> frozenset[str]:
    text = " ".join(_word_list("frame") + _word_list("fields"))
    return _stop_words().union(WORD.findall(text))


@lru_cache(maxsize=1 << 15)
def terms_of(word: str) -> tuple[str, ...]:
    """The terms of one match of `WORD`: a stem, or a compound's pieces. A stop word has none."""
    stop = _stop_words()
    if word in stop:
        return ()
    word = _SPELLINGS.get(word, word)
    if word[0] < "\u3005" or not is_japanese(word):
        return (_stem(word),)
    if "\u3041" <= word[0] <= "\u30ff":
        return (word[:2] + word[2:].rstrip("ー"),)
    return tuple(filterfalse(stop.__contains__, _pieces(word)))


def places_of(term: str, words: Sequence[str]) -> Iterator[int]:
    """Which of these matches of `WORD` have the term."""
    for place, word in enumerate(words):
        # Most words can be ruled out without being stemmed.
        if (word[0] == term[0] or term in word or word in _SPELLINGS) and term in terms_of(word):
            yield place


def terms_in(text: str) -> list[str]:
    return [term for word in WORD.findall(fold(text)) for term in terms_of(word)]


def _stem(word: str) -> str:
    if word in _UNSTEMMED:
        return word
    if word.endswith(("tre", "tres")) or "our" in word or "is" in word:
        word = _BRITISH.sub(lambda match: _AMERICAN[match.group()], word)
    stem: str = _stemmer.stemWord(word)
    return stem


def _pieces(run: str) -> list[str]:
    """Cut a kanji compound into its two-character words, leaving out affixes: 高齢|者|支援|策."""
    if len(run) <= 2:
        return [run]
    if "\u3041" <= run[1] <= "\u3096":
        return [run[:3], *(_pieces(run[3:]) if len(run) > 4 else ())]
    if len(run) % 2 == 0 and _AFFIXES.isdisjoint(run):
        return [run[start : start + 2] for start in range(0, len(run), 2)]
    listed = _listed_words()
    # The cheapest cut of each beginning of the run, with its cost.
    best: list[tuple[float, tuple[str, ...]]] = [(0, ()), (0.8 if run[0] in _PREFIXES else 2, ())]
    for end in range(2, len(run) + 1):
        last, pair = run[end - 1], run[end - 2 : end]
        alone = best[-1][0] + (0.6 if last in SUFFIXES else 0.9 if last in _PREFIXES else 1.9)
        unlikely = pair[0] in _RARELY_FIRST and end > 2
        paired = best[-2][0] + (0.1 if pair in listed else 1.5 if unlikely else 1)
        best.append((alone, best[-1][1]) if alone < paired else (paired, (*best[-2][1], pair)))
        best = best[-2:]
    return list(best[-1][1])


def spans_of(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    """Where the words are in the text, in any of their forms. Sorted, and never overlapping."""
    folded, origins = _fold_with_origins(text)
    spans: list[tuple[int, int]] = []
    stems: set[str] = set()
    for word in map(fold, words):
        if is_japanese(word):
            spans += [match.span() for match in re.finditer(re.escape(word), folded)]
        stems.update(terms_in(word))
    for match in WORD.finditer(folded):
        for term in stems.intersection(terms_of(match.group())):
            at = folded.find(term, *match.span()) if re.match(f"[{_KANJI}]", term) else -1
            spans.append(match.span() if at < 0 else (at, at + len(term)))
    merged: list[tuple[int, int]] = []
    for start, end in sorted((origins[a][0], origins[b - 1][1]) for a, b in spans):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged


def _fold_with_origins(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The folded text, and for each of its characters the span that it came from."""
    parts, origins = [], []
    # A character folds together with the accents or voicing marks that follow it.
    for match in re.finditer("(?s).[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*", text):
        parts.append(fold(match.group()))
        origins += [match.span()] * len(parts[-1])
    return "".join(parts), origins


class WordFields(NamedTuple):
    """Groups of related words: "bus" is in the field of "transport"."""

    named_by: Mapping[str, Sequence[str]]
    """The fields that a term is a heading of."""
    holding: Mapping[str, Sequence[str]]
    """The fields that a term is in, as a heading or as a narrower word."""
    members: Mapping[str, Sequence[str]]


@cache
def frame_terms() -> frozenset[str]:
    """Generic terms that fit a heading on any subject, such as "improve" and 推進."""
    return frozenset(terms_in(" ".join(_word_list("frame"))))


@cache
def fields() -> WordFields:
    named_by, holding = defaultdict(list), defaultdict(list)
    members = {}
    for number, line in enumerate(_word_list("fields")):
        field = f"{FIELD_MARK}{number}"
        for term in set(terms_in(line.partition(":")[0])):
            named_by[term].append(field)
        members[field] = sorted(set(terms_in(line)))
        for term in members[field]:
            holding[term].append(field)
    return WordFields(dict(named_by), dict(holding), members)
