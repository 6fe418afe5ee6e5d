"""Where each argument of a tree sits on one level, and which ones a large study files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from labeltui.model.corrected import CorrectedTree
from labeltui.model.filing import argument_key
from labeltui.model.tree import Arm, Cluster, Origin, Tree
from labeltui.study.core import Study

SAMPLE_ABOVE = 2_000
_FEWEST_OF_A_CLUSTER = 5
# A form letter is filed for certain: missing it, or weighting it, would sway the whole figure.
_FORM_LETTER_FROM = 10

Seat = tuple[str, ...]
"""The keys of one argument's clusters, the smallest first. That one is its home."""
StratumKey = tuple[str, str]
"""A home, with the argument's key if it is a form letter or was moved."""


class LevelLayout:
    """Arguments go by their keys. A text that was given several times has a seat for each."""

    def __init__(self, corrected: CorrectedTree, level: int, keys: Sequence[str]) -> None:
        self.corrected, self.tree, self.level, self.keys = corrected, corrected.tree, level, keys
        self.clusters = self.tree.levels.get(level, ())
        by_index: dict[int, Seat] = {}
        for cluster in sorted(self.clusters, key=lambda cluster: (cluster.size, cluster.key)):
            own = dict.fromkeys(cluster.members, (cluster.key,))
            by_index |= own | {i: (*by_index[i], cluster.key) for i in own.keys() & by_index.keys()}
        self.seated = len(by_index)
        self._homes = Counter(by_index.values())
        # Most texts occur once, and a large study has few distinct seats, so those are shared.
        alone = {seat: (seat,) for seat in self._homes}
        texts = list(map(keys.__getitem__, by_index))
        self.seats: dict[str, tuple[Seat, ...]] = dict(
            zip(texts, map(alone.__getitem__, by_index.values()), strict=True)
        )
        repeated: dict[str, list[Seat]] = {}
        if len(self.seats) < self.seated:
            repeated = {key: [] for key, count in Counter(texts).items() if count > 1}
            for key, seat in zip(texts, by_index.values(), strict=True):
                repeated.get(key, []).append(seat)
        self.seats |= {key: tuple(own) for key, own in repeated.items()}
        self.left: dict[str, Seat] = {}
        """Where each argument was, if it has been moved on this level."""
        for index, was in corrected.moved.items():
            seat = tuple(key for key in was if corrected.imported.by_key[key].level == level)
            if seat and index in by_index and set(seat) != set(by_index[index]):
                self.left[keys[index]] = seat
        form_letters = (key for key, own in repeated.items() if len(own) >= _FORM_LETTER_FROM)
        self._standing_alone = {*form_letters, *self.left}

    def stratum(self, argument: str, seat: Seat) -> StratumKey:
        return seat[0], argument if argument in self._standing_alone else ""

    @cached_property
    def strata(self) -> Mapping[StratumKey, int]:
        """How many arguments each has."""
        sizes = Counter((seat[0], key) for key in self._standing_alone for seat in self.seats[key])
        for (home, _), count in list(sizes.items()):
            sizes[home, ""] -= count
        for seat, count in self._homes.items():
            sizes[seat[0], ""] += count
        return +sizes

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
    return study.reader(
        (LevelLayout, tree.id, level), lambda: LevelLayout(CorrectedTree(tree), level, keys)
    )


def layout_for(study: Study, arm: Arm, level: int) -> LevelLayout:
    """For fixes, with the changes to the arguments. A redacted one keeps its key."""
    imported = layout_of(study, study.tree(arm.tree), level)
    if arm.origin is not Origin.FIXES or study.tree_of(arm).id == arm.tree:
        return imported
    kept, place = study.reader(layout_for, dict[tuple[str, int], LevelLayout]), (arm.id, level)
    if place not in kept or kept[place].tree.id != study.tree_of(arm).id:
        kept[place] = LevelLayout(study.corrected(arm), level, imported.keys)
    return kept[place]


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
