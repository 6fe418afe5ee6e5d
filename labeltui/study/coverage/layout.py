"""Where each argument of a tree sits on one level, and which ones a large study files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from labeltui.model.filing import argument_key
from labeltui.model.tree import Cluster, Tree
from labeltui.study.core import Study

SAMPLE_ABOVE = 2_000
_FEWEST_OF_A_CLUSTER = 5
# A form letter is filed for certain: missing it, or weighting it, would sway the whole figure.
_FORM_LETTER_FROM = 10

Seat = tuple[str, ...]
"""The keys of one argument's clusters, the smallest first. That one is its home."""
StratumKey = tuple[str, str]
"""A home, with the argument's key if it is a form letter."""


class LevelLayout:
    """Arguments go by their keys. A text that was given several times has a seat for each."""

    def __init__(self, tree: Tree, level: int, keys: Sequence[str]) -> None:
        self.tree, self.level, self.keys = tree, level, keys
        self.clusters = tree.levels[level]
        by_index: dict[int, Seat] = {}
        for cluster in sorted(self.clusters, key=lambda cluster: (cluster.size, cluster.key)):
            own = (cluster.key,)
            for index in cluster.members:
                by_index[index] = by_index.get(index, ()) + own
        self.seated = len(by_index)
        self.seats: dict[str, list[Seat]] = {}
        for index, seat in by_index.items():
            self.seats.setdefault(keys[index], []).append(seat)

    def stratum(self, argument: str, seat: Seat) -> StratumKey:
        return seat[0], argument if len(self.seats[argument]) >= _FORM_LETTER_FROM else ""

    @cached_property
    def strata(self) -> Mapping[StratumKey, int]:
        """How many arguments each has."""
        return Counter(self.stratum(key, seat) for key, own in self.seats.items() for seat in own)

    @cached_property
    def texts(self) -> Mapping[str, str]:
        return dict(zip(self.keys, self.tree.arguments, strict=True))

    def clusters_of(self, argument: str) -> list[str]:
        return list(dict.fromkeys(key for seat in self.seats.get(argument, ()) for key in seat))

    def members(self, cluster: Cluster) -> list[str]:
        """The distinct arguments of a cluster."""
        return list(dict.fromkeys(self.keys[index] for index in cluster.members))


def layout_of(study: Study, tree: Tree, level: int) -> LevelLayout:
    keys = study.reader(("argument keys", tree.id), lambda: list(map(argument_key, tree.arguments)))
    return study.reader((LevelLayout, tree.id, level), lambda: LevelLayout(tree, level, keys))


def in_random_order(study: Study, arguments: Iterable[str]) -> list[str]:
    """The one order in which arguments are sampled, by judges and by people."""
    return sorted(arguments, key=lambda key: study.draw("argument", key))


def sample_of(study: Study, layout: LevelLayout) -> list[str]:
    """Every argument; of a large level, a random sample within each cluster."""
    ordered = in_random_order(study, layout.seats)
    if len(ordered) <= SAMPLE_ABOVE:
        return ordered
    by_stratum: dict[StratumKey, list[str]] = defaultdict(list)
    for key in ordered:
        for stratum in {layout.stratum(key, seat) for seat in layout.seats[key]}:
            by_stratum[stratum].append(key)
    drawn = {
        key
        for own in by_stratum.values()
        for key in own[: max(SAMPLE_ABOVE * len(own) // len(ordered), _FEWEST_OF_A_CLUSTER)]
    }
    return [key for key in ordered if key in drawn]
