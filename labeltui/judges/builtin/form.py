"""The rules that need no arguments: length, boilerplate, and likeness to other labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from rich.cells import cell_len

from labeltui.evidence.index import TermIndex
from labeltui.evidence.phrases import keys_of, without_number
from labeltui.evidence.word import Kind, fold
from labeltui.judges.builtin.finding import Finding, failing, fine, quoted, remarkable, unsure
from labeltui.judges.builtin.label_sets import shared_edge, stock_phrase
from labeltui.judges.builtin.plain import no_label
from labeltui.model.remark import Priority, RemarkKind
from labeltui.model.tree import Label
from labeltui.text.catalogue import t

SAME_OVERLAP = 0.5
NEAR_OVERLAP = 0.75
"""The share of two labels' words that both have."""
NEAR_SHARED = 3
WIDEST = 80
"""In terminal cells, of which a Japanese character takes two."""

# Words that are not counted, yet set "less parking" apart from "more parking".
_AGAINST = re.compile(
    r"\b(?:no|not|less|fewer|against|without|stop|cut|reduc\w+|concerns?|worr\w+|oppos\w+"
    r"|critici\w+|objections?)\b|懸念|不安|不満|削減|反対|批判|反発|疑問|不信|否定"
)
_HEADING_WORDS, _HEADING_CHARACTERS = 4, 10


def length(label: str) -> Finding:
    if (width := cell_len(label.strip())) > WIDEST:
        said = t("The label is {n} columns wide; a glance takes in {most}.", n=width, most=WIDEST)
        return failing(said)
    return fine(t("The label is {n} columns wide.", n=width))


class _Words(NamedTuple):
    core: frozenset[str]
    """Without word order, grammar, frame words, and words that the whole report is about."""
    nouns: frozenset[str]

    def overlap(self, other: "_Words") -> float:
        either = self.nouns | other.nouns
        return len(self.nouns & other.nouns) / len(either) if either else 1


@lru_cache(maxsize=1 << 14)
def _words(label: str, language: str, common: frozenset[str]) -> _Words:
    label = without_number(label)
    keys, folded = keys_of(label, language), fold(label)
    terms = [k.term for k in keys if k.concrete and k.term not in common]
    terms = terms or [key.term for key in keys]
    marks = re.findall(r"\d+", folded) + ["-"] * bool(_AGAINST.search(folded))
    core = terms + marks if terms else [" ".join(folded.split())]
    return _Words(
        frozenset(core), frozenset(k.term for k in keys if k.kind is not Kind.LIGHT) - common
    )


class SiblingLabels:
    """Labels to compare: siblings, or a whole label set."""

    def __init__(self, labels: Sequence[str], index: TermIndex) -> None:
        self._labels, self._index = [text for text in labels if not no_label(Label(text))], index
        self._alike: dict[frozenset[str], list[str]] = defaultdict(list)
        self._with_one_more: dict[frozenset[str], list[str]] = defaultdict(list)
        for label in self._labels:
            self._alike[core := self._words(label).core].append(label)
            for term in sorted(core - {"-"}):
                self._with_one_more[core - {term}].append(label)
        self._users = Counter(chain.from_iterable(self._words(x).core for x in self._labels))

    def _words(self, label: str) -> _Words:
        return _words(label, self._index.stems, self._index.common)

    def same(self, one: str, other: str, overlap: float = SAME_OVERLAP) -> bool:
        """Key words alone are not enough: "school choice" is not "school reform"."""
        ours, theirs = self._words(one), self._words(other)
        return ours.core == theirs.core and ours.overlap(theirs) >= overlap

    def _twin(self, label: str) -> str | None:
        others = list(self._alike[self._words(label).core])
        others.remove(label)
        return next((other for other in others if self.same(label, other)), None)

    def duplicate(self, label: str) -> Finding:
        if len(self._labels) == 1:
            return fine(t("The cluster has no siblings."))
        if twin := self._twin(label):
            return failing(t("A sibling has the same key words: {label}.", label=quoted([twin])))
        keys = keys_of(label, self._index.stems)
        if own := [key.word for key in keys if key.concrete and self._users[key.term] == 1]:
            return fine(t("No sibling's label has {words}.", words=quoted(own)), terms=own)
        return unsure(t("It has no key word of its own, but no sibling has just the same ones."))

    def near_duplicate(self, label: str) -> Finding | None:
        """A sibling that has the same key words in another frame, or just one more or less."""
        ours = self._words(label)
        shorter = (self._alike.get(ours.core - {term}, ()) for term in sorted(ours.core - {"-"}))
        for other in chain(
            self._alike[ours.core], self._with_one_more.get(ours.core, ()), *shorter
        ):
            theirs = self._words(other)
            shared = len(ours.core & theirs.core - {"-"})
            enough = shared >= (2 if ours.core == theirs.core else NEAR_SHARED)
            if other != label and (enough or ours.overlap(theirs) >= NEAR_OVERLAP):
                said = t("A sibling has nearly the same words: {label}.", label=quoted([other]))
                return remarkable(RemarkKind.NEAR_DUPLICATE, Priority.LOOK, said)
        return None

    def duplicate_pair(self) -> Finding:
        for label in self._labels:
            if twin := self._twin(label):
                pair = quoted([label, twin])
                return failing(t("Two labels have the same key words: {labels}.", labels=pair))
        return fine(t("No two labels have the same key words."))

    def distinct_headings(self) -> Finding:
        opening, k = shared_edge(self._labels, _HEADING_WORDS, _HEADING_CHARACTERS)
        if k > 1:
            n, words = len(self._labels), quoted([opening])
            return failing(t("{k} of {n} labels begin with {words}.", k=k, n=n, words=words))
        return fine(t("The labels all differ within their first few words."))

    def prefix_noise(self) -> Finding:
        if found := stock_phrase(self._labels):
            return failing(found.rationale)
        return fine(t("No opening is shared by most labels."))
