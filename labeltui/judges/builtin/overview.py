"""Whether a sentence of the overview repeats what a fix has taken out of a label."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from labeltui.evidence.phrases import keys_of
from labeltui.evidence.terms import joined_spans, words_in
from labeltui.evidence.word import fold
from labeltui.model.tree import Label


def _subjects(texts: Iterable[str]) -> set[str]:
    return {key.term for text in texts for key in keys_of(text) if key.concrete}


def _pairs(text: str) -> dict[tuple[str, str], tuple[int, int]]:
    """Each two words that follow each other, with their span in the folded text."""
    return {(a.term, b.term): (a.start, b.end) for a, b in pairwise(words_in(fold(text)))}


def _stretches(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    shown = text if len(text) == len(fold(text)) else fold(text)
    return [shown[start:end] for start, end in joined_spans(spans)]


class OldWordings:
    """An overview sums up the `top` labels, so what those still say is no old wording."""

    def __init__(self, labels: Sequence[Label], top: Sequence[Label]) -> None:
        self._labels, self._top = labels, top

    @cached_property
    def _still_named(self) -> set[str]:
        return _subjects(label.text for label in self._top)

    @cached_property
    def _still_paired(self) -> set[tuple[str, str]]:
        return {pair for label in self._top for pair in _pairs(label.text)}

    @cached_property
    def _still_told(self) -> set[str]:
        return _subjects(part for label in self._labels for part in label)

    def repeated_in(self, sentence: str, before: Label, after: Label) -> list[str]:
        """The sentence's words that only the old label or description had."""
        dropped = _subjects([before.text]) - _subjects([after.text])
        own = {key.term: key.word for key in keys_of(sentence)}
        untold = _subjects([before.description]) - _subjects(after) & own.keys()
        if not (dropped & own.keys() or untold):
            return []
        old = _pairs(before.text).keys() - self._still_paired
        spans = (x for pair, x in _pairs(sentence).items() if pair in old and dropped & {*pair})
        phrases = _stretches(sentence, spans)
        # A small cluster's label has words that any sentence may use, unless no label has them now.
        known = self._still_named if after in self._top else self._still_told
        terms = (dropped - known) | (untold - self._still_told if untold else set())
        words = [w for term, w in own.items() if term in terms]
        return [*phrases, *(w for w in words if not any(w in fold(each) for each in phrases))]
