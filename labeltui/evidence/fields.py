"""The lists in `words/`: words that fit any heading, and fields of related words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from labeltui.evidence.languages import is_japanese
from labeltui.evidence.terms import terms_in
from labeltui.evidence.word import word_list

FIELD_MARK = "#"
"""The prefix of a term that stands for a whole field. No word has it."""


class WordLists(NamedTuple):
    frame: frozenset[str]
    """Terms that fit a heading on any subject, such as "improve" and 推進."""
    named_by: Mapping[str, Sequence[str]]
    """The fields that a term is a heading of: "transport" heads the field that has "bus"."""
    holding: Mapping[str, Sequence[str]]
    """The fields that a term is in, as a heading or as a narrower word."""
    members: Mapping[str, Sequence[str]]


def lists_for(term: str, language: str) -> WordLists:
    """The lists that a term, or a field, would be in."""
    japanese = not term.isascii() and is_japanese(term)
    return _lists("ja" if japanese or term.startswith(f"{FIELD_MARK}ja") else language)


@cache
def _lists(language: str) -> WordLists:
    if language not in ("en", "ja"):
        return WordLists(frozenset(), {}, {}, {})
    named_by, holding = defaultdict(list), defaultdict(list)
    members = {}
    for number, line in enumerate(word_list(language, "fields")):
        field = f"{FIELD_MARK}{language}{number}"
        for term in set(terms_in(line.partition(":")[0])):
            named_by[term].append(field)
        members[field] = sorted(set(terms_in(line)))
        for term in members[field]:
            holding[term].append(field)
    frame = frozenset(terms_in(" ".join(word_list(language, "frame"))))
    return WordLists(frame, dict(named_by), dict(holding), members)
