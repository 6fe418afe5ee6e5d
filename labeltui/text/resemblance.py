"""Which short texts resemble each other, by the words that they share.

It needs no dictionary and no numpy, so a screen can use it before its first frame.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

# Every pair of kanji, kana or hangul that carries meaning, or the start of a word.
_KEY = re.compile(r"(?=([\u3005\u30a1-\u30fc\u3400-\u9fff\uac00-\ud7af]{2}))|\b([^\W\d_]{3,5})")
_READ = 300
# Shorter words are mostly grammar.
_TELLING = 4


@lru_cache(maxsize=8192)
def _keys(text: str) -> frozenset[str]:
    return frozenset(pair or word for pair, word in _KEY.findall(text[:_READ].casefold()))


class Resemblance:
    """Among some texts. A word that most of them have counts for little."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._keys = [_keys(text) for text in texts]
        spread = Counter(key for keys in self._keys for key in keys)
        self._weight = {key: math.log((len(texts) + 1) / n) for key, n in spread.items()}
        self._norms = [math.sqrt(self._sum(keys)) or 1 for keys in self._keys]

    def _sum(self, keys: frozenset[str]) -> float:
        # Exact, so that the order of a set cannot break a tie.
        return math.fsum(map(self._weight.__getitem__, keys))

    def between(self, one: int, other: int) -> float:
        """From 0 to 1."""
        shared = self._sum(self._keys[one] & self._keys[other])
        return shared / self._norms[one] / self._norms[other]


def is_rewritten(before: str, after: str) -> bool:
    """Whether each of the two texts has under half of its words from the other."""
    old, new = _keys(before), _keys(after)
    return 2 * len(old & new) < min(len(old), len(new))


def most_typical(texts: Sequence[str]) -> int:
    """The index of the text whose words the others use most. In a tie, the shortest."""
    telling = [[k for k in _keys(text) if len(k) >= _TELLING or not k.isascii()] for text in texts]
    spread = Counter(key for keys in telling for key in keys)

    def rank(index: int) -> tuple[float, int, str]:
        keys = telling[index]
        shared = sum(spread[key] - 1 for key in keys) / math.sqrt(len(keys) or 1)
        return -shared, len(texts[index]), texts[index]

    return min(range(len(texts)), key=rank)
