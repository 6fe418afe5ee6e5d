"""The rules that need no arguments: length, boilerplate, and likeness to other labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from rich.cells import cell_len

from labeltui.evidence.languages import is_japanese
from labeltui.evidence.phrases import keys_of
from labeltui.evidence.word import fold
from labeltui.judges.builtin.finding import Finding, failing, fine, quoted, unsure
from labeltui.text.catalogue import t

WIDEST_JAPANESE = 55
WIDEST = 80
"""In terminal cells. English needs about 1.5 times as many as Japanese."""

# Words that are not counted, yet set "less parking" apart from "more parking".
_AGAINST = re.compile(
    r"\b(?:no|not|less|fewer|against|without|stop|cut|reduc\w+|concerns?|worr\w+)\b|懸念|不安|不満|削減"
)
_HEADING_WORDS, _HEADING_CHARACTERS = 4, 10
_PREFIX_WORDS, _PREFIX_CHARACTERS = 2, 4


def length(label: str) -> Finding:
    width, most = cell_len(label.strip()), WIDEST_JAPANESE if is_japanese(label) else WIDEST
    if width > most:
        said = t("The label is {n} columns wide; a glance takes in {most}.", n=width, most=most)
        return failing(said)
    return fine(t("The label is {n} columns wide.", n=width))


@lru_cache(maxsize=1 << 14)
def core_terms(label: str) -> frozenset[str]:
    """A label's terms, without word order, grammar and frame words."""
    keys, folded = keys_of(label), fold(label)
    terms = [key.term for key in keys if key.concrete] or [key.term for key in keys]
    marks = re.findall(r"\d+", folded) + ["-"] * bool(_AGAINST.search(folded))
    return frozenset(terms + marks if terms else [" ".join(folded.split())])


def say_the_same(one: str, other: str) -> bool:
    """Compare key words. One is not enough: "school choice" is not "school reform"."""
    if core_terms(one) != core_terms(other):
        return False
    ours, theirs = ({key.term for key in keys_of(label)} for label in (one, other))
    return ours == theirs or len(ours & theirs) > 1


class SiblingLabels:
    """Labels to compare: siblings, or a whole label set."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._labels = labels
        self._alike: dict[frozenset[str], list[str]] = defaultdict(list)
        for label in labels:
            self._alike[core_terms(label)].append(label)
        self._users = Counter(chain.from_iterable(map(core_terms, labels)))

    def _twin(self, label: str) -> str | None:
        others = list(self._alike[core_terms(label)])
        others.remove(label)
        return next((other for other in others if say_the_same(label, other)), None)

    def duplicate(self, label: str) -> Finding:
        if len(self._labels) == 1:
            return fine(t("The cluster has no siblings."))
        if twin := self._twin(label):
            return failing(t("A sibling has the same key words: {label}.", label=quoted([twin])))
        own = [key.word for key in keys_of(label) if key.concrete and self._users[key.term] == 1]
        if own:
            return fine(t("No sibling's label has {words}.", words=quoted(own)), terms=own)
        return unsure(t("It has no key word of its own, but no sibling has just the same ones."))

    def duplicate_pair(self) -> Finding:
        for label in self._labels:
            if twin := self._twin(label):
                pair = quoted([label, twin])
                return failing(t("Two labels have the same key words: {labels}.", labels=pair))
        return fine(t("No two labels have the same key words."))

    def distinct_headings(self) -> Finding:
        opening, count = self._commonest_opening(_HEADING_WORDS, _HEADING_CHARACTERS)
        if count > 1:
            return self._begin_with(opening, count)
        return fine(t("The labels all differ within their first few words."))

    def prefix_noise(self) -> Finding:
        words, characters = _PREFIX_WORDS, _PREFIX_CHARACTERS
        opening, count = self._commonest_opening(words, characters)
        if count < max(3, len(self._labels) / 2):
            return fine(t("No opening is shared by most labels."))
        while True:
            words, characters = words + 1, characters + 1
            longer, still = self._commonest_opening(words, characters)
            if still < count or longer == opening:
                return self._begin_with(opening, count)
            opening = longer

    def _commonest_opening(self, words: int, characters: int) -> tuple[str, int]:
        openings = [
            label.strip()[:characters] if is_japanese(label) else " ".join(label.split()[:words])
            for label in self._labels
        ]
        folded, count = Counter(map(fold, openings)).most_common(1)[0]
        return next(opening for opening in openings if fold(opening) == folded), count

    def _begin_with(self, opening: str, count: int) -> Finding:
        n, words = len(self._labels), quoted([opening])
        return failing(t("{k} of {n} labels begin with {words}.", k=count, n=n, words=words))
