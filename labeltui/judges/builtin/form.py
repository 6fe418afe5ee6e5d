"""The rules that need no arguments: length, boilerplate, and likeness to other labels."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from rich.cells import cell_len

from labeltui.evidence.phrases import keys_of
from labeltui.evidence.terms import fold, is_japanese
from labeltui.judges.builtin.finding import Finding, failing, fine, quoted, unsure
from labeltui.text.catalogue import t

WIDEST_JAPANESE = 55
WIDEST = 80
"""In cells. English takes about half as many again as Japanese to say the same."""

_HEADING_WORDS, _HEADING_CHARACTERS = 4, 10
_PREFIX_WORDS, _PREFIX_CHARACTERS = 2, 4


def length(label: str) -> Finding:
    width, most = cell_len(label.strip()), WIDEST_JAPANESE if is_japanese(label) else WIDEST
    if width > most:
        return failing(
            t("The label is {n} columns wide; a glance takes in {most}.", n=width, most=most)
        )
    return fine(t("The label is {n} columns wide.", n=width))


def gist(label: str) -> frozenset[str]:
    """What is left of a label without its word order, grammar and stock words."""
    keys = keys_of(label)
    terms = [key.term for key in keys if not key.frame] or [key.term for key in keys]
    numbers = re.findall(r"\d+", fold(label))
    return frozenset(terms + numbers if terms else [" ".join(fold(label).split())])


class Family:
    """Labels that stand side by side: siblings, or a whole label set."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._labels = labels
        self._alike: dict[frozenset[str], list[str]] = defaultdict(list)
        for label in labels:
            self._alike[gist(label)].append(label)
        self._users = Counter(term for label in labels for term in gist(label))

    def duplicate(self, label: str) -> Finding:
        """For one of the family's own labels."""
        if len(self._labels) == 1:
            return fine(t("The cluster has no siblings."))
        twins = list(self._alike[gist(label)])
        twins.remove(label)
        if twins:
            return failing(t("A sibling has the same key words: {label}.", label=quoted(twins[:1])))
        own = [key.word for key in keys_of(label) if self._users[key.term] == 1 and not key.frame]
        if own:
            return fine(t("No sibling's label has {words}.", words=quoted(own)), terms=own)
        return unsure(t("It has no key word of its own, but no sibling has just the same ones."))

    def duplicate_pair(self) -> Finding:
        for labels in self._alike.values():
            if len(labels) > 1:
                said = t(
                    "{n} labels have the same key words: {labels}.",
                    n=len(labels),
                    labels=quoted(labels[:2]),
                )
                return failing(said)
        return fine(t("No two labels have the same key words."))

    def distinct_headings(self) -> Finding:
        opening, count = self._commonest_opening(_HEADING_WORDS, _HEADING_CHARACTERS)
        if count > 1:
            return failing(self._begin_with(opening, count))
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
                return failing(self._begin_with(opening, count))
            opening = longer

    def _commonest_opening(self, words: int, characters: int) -> tuple[str, int]:
        openings = [
            label.strip()[:characters] if is_japanese(label) else " ".join(label.split()[:words])
            for label in self._labels
        ]
        folded, count = Counter(map(fold, openings)).most_common(1)[0]
        return next(opening for opening in openings if fold(opening) == folded), count

    def _begin_with(self, opening: str, count: int) -> str:
        return t(
            "{k} of {n} labels begin with {words}.",
            k=count,
            n=len(self._labels),
            words=quoted([opening]),
        )
