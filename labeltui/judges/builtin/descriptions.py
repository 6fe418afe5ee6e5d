"""Whether a description still makes a claim that a fix took out of the label."""

from collections.abc import Sequence

from labeltui.evidence.phrases import keys_of
from labeltui.evidence.word import fold
from labeltui.judges.builtin.finding import Finding, quoted, remarkable
from labeltui.model.remark import Priority, RemarkKind
from labeltui.model.tree import Label
from labeltui.text.catalogue import later, t


def claim_left(original: Label, fixed: Label, blamed: Sequence[str]) -> Finding | None:
    """`blamed` are the words or reasons of those who found the original to invent something."""
    removed = _terms(original.text) - _terms(fixed.text)
    # A person's verdict does not say which words are wrong. The fix itself does.
    claim = removed & _terms(*blamed) if blamed else removed
    if words := [key.word for key in keys_of(fixed.description) if key.term in claim]:
        said = later("The label no longer says {words}, but the description still does.")
    else:
        # A judge quotes a claim that only the description makes.
        texts = fold(original.description), fold(fixed.description)
        quotes = (text for text in blamed if fold(text) not in fold(original.text))
        words = [quote for quote in quotes if all(fold(quote) in text for text in texts)]
        said = later("The description still claims {words}.")
    if not words:
        return None
    return remarkable(
        RemarkKind.CLAIM_LEFT, Priority.LOOK, t(said, words=quoted(words)), terms=words
    )


def _terms(*texts: str) -> set[str]:
    return {key.term for text in texts for key in keys_of(text) if key.concrete}
