"""The bundled word lists in `words/`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from labeltui.evidence.terms import terms_in, word_list

FIELD_MARK = "#"
"""The prefix of a term that stands for a whole field. No word has it."""


class WordFields(NamedTuple):
    """Groups of related words: "bus" is in the field of "transport"."""

    named_by: Mapping[str, Sequence[str]]
    """The fields that a term is a heading of."""
    holding: Mapping[str, Sequence[str]]
    """The fields that a term is in, as a heading or as a narrower word."""
    members: Mapping[str, Sequence[str]]
    """The terms of each field."""


@cache
def frame_terms() -> frozenset[str]:
    """Generic terms that fit a heading on any subject, such as "improve" and 推進."""
    return frozenset(terms_in(" ".join(word_list("frame"))))


@cache
def fields() -> WordFields:
    named_by, holding = defaultdict(list), defaultdict(list)
    members = {}
    for number, line in enumerate(word_list("fields")):
        field = f"{FIELD_MARK}{number}"
        for term in set(terms_in(line.partition(":")[0])):
            named_by[term].append(field)
        members[field] = sorted(set(terms_in(line)))
        for term in members[field]:
            holding[term].append(field)
    return WordFields(dict(named_by), dict(holding), members)
