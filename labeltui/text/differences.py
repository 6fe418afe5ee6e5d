"""What differs between two versions of a text, and where its sentences end."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import combinations
from typing import NamedTuple

# A word, a run of one Japanese script other than hiragana, or any one character.
_TOKEN = re.compile(r"[\u30a1-\u30fc]+|[\u3005\u3400-\u9fff]+|[^\W\u3000-\u9fff]+|(?s:.)")
_SENTENCE_END = re.compile(
    r"(?<=[。！？])(?![」』）。！？])|\n"
    r"|(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[MDS][rts]\.)(?<!Mrs\.)(?<!\.\w\.) +(?![a-z])"
)
_SHORTEST_KEPT = 3
_NEARLY_THE_SAME = 0.6
# In a long text, marks help only if they are few.
_LONG_FROM, _LONG_AND_THE_SAME = 60, 0.75
_HIRAGANA = re.compile(r"[\u3041-\u309f]+")
_LONGEST_COMPARED = 2000
_STOCK_OPENING_BYTES = 24


class Stretch(NamedTuple):
    """A stretch of text in both versions. It is unchanged where the two are equal."""

    before: str
    after: str


def differences(before: str, after: str, *, exact: bool = False) -> list[Stretch]:
    """Unless `exact`, a scrap between two changes counts as changed, so that they read as one."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    steps = SequenceMatcher(None, old, new, autojunk=len(new) > 2000).get_opcodes()
    found: list[Stretch] = []
    was_changed, shortest = False, 1 if exact else _SHORTEST_KEPT
    for number, (kind, a, b, c, d) in enumerate(steps):
        part = Stretch("".join(old[a:b]), "".join(new[c:d]))
        is_scrap = 0 < number < len(steps) - 1 and len(part.before.strip()) < shortest
        is_changed = kind != "equal" or is_scrap
        if is_changed and was_changed:
            last = found.pop()
            part = Stretch(last.before + part.before, last.after + part.after)
        found.append(part)
        was_changed = is_changed
    return found


def telling_places(texts: Sequence[str]) -> list[set[int]]:
    """For each text, the places of the characters that tell it from any that is nearly the same."""
    found: list[set[int]] = [set() for _ in texts]
    tokens = [set(_TOKEN.findall(text[:_LONGEST_COMPARED])) for text in texts]
    for pair in combinations(range(len(texts)), 2):
        one, other = (texts[index][:_LONGEST_COMPARED] for index in pair)
        a, b = (tokens[index] for index in pair)
        # Comparing in order is slow, and most pairs have too few words in common to need it.
        if one == other or 2 * len(a & b) < _NEARLY_THE_SAME * (len(a) + len(b)):
            continue
        parts = differences(one, other)
        kept = sum(len(part.before) for part in parts if part.before == part.after)
        if 2 * kept < _NEARLY_THE_SAME * (len(one) + len(other)):
            continue
        longer = max(len(one), len(other))
        if longer >= _LONG_FROM and kept < _LONG_AND_THE_SAME * longer:
            continue
        for side, index in enumerate(pair):
            start = 0
            for part in parts:
                if part.before != part.after:
                    found[index].update(range(start, start + len(part[side])))
                start += len(part[side])
    for text, places in zip(texts, found, strict=True):
        # Hiragana are compared one by one, and a mark must not begin or end among them.
        for run in _HIRAGANA.finditer(text[:_LONGEST_COMPARED]) if places else ():
            if not places.isdisjoint(range(*run.span())):
                places.update(range(*run.span()))
    return found


def without_stock_opening(text: str, others: Iterable[str]) -> str:
    """With an ellipsis for a long opening that another has too, so that a clipped one says more."""
    for other in others:
        pairs = enumerate(zip(text, other, strict=False))
        shared = text[: next((at for at, (a, b) in pairs if a != b), 0)]
        if shared[-1:].isascii():
            shared = shared[: shared.rfind(" ") + 1]
        if len(shared.encode(errors="replace")) >= _STOCK_OPENING_BYTES:
            return "…" + text[len(shared) :]
    return text


def sentences_of(text: str) -> list[str]:
    return list(filter(None, map(str.strip, _SENTENCE_END.split(text))))
