"""Which of some clusters an argument is most like, by the characters that they share."""

import math
from collections import Counter
from collections.abc import Sequence

from labeltui.evidence.word import fold
from labeltui.model.tree import Cluster, Tree

_EXAMPLES = 100


def _grams(text: str) -> set[str]:
    """Runs of characters serve in any language, and need no dictionary."""
    text = fold(text)
    size = 4 if text.isascii() else 2
    return {text[start : start + size] for start in range(len(text) - size + 1)}


def overlap(one: str, other: str) -> float:
    """From 0 to 1."""
    first, second = _grams(one), _grams(other)
    return len(first & second) / (len(first | second) or 1)


class Likeness:
    def __init__(self, tree: Tree, clusters: Sequence[Cluster]) -> None:
        self._clusters = clusters
        counts = [
            Counter(gram for i in cluster.members[:_EXAMPLES] for gram in _grams(tree.arguments[i]))
            for cluster in clusters
        ]
        spread = Counter(gram for own in counts for gram in own)
        self._rarity = {gram: math.log((1 + len(counts)) / n) for gram, n in spread.items()}
        self._weights = []
        for own in counts:
            weights = {gram: math.sqrt(n) * self._rarity[gram] for gram, n in own.items()}
            length = math.hypot(*weights.values()) or 1
            self._weights.append({gram: weight / length for gram, weight in weights.items()})

    def ranked(self, text: str) -> list[Cluster]:
        """The most alike first, and in a tie the largest."""
        grams = sorted(_grams(text) & self._rarity.keys())
        scores = [sum(own.get(g, 0) * self._rarity[g] for g in grams) for own in self._weights]
        pairs = zip(scores, self._clusters, strict=True)
        return [cluster for _, cluster in sorted(pairs, key=lambda p: (-p[0], -p[1].size))]
