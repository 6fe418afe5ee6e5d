"""Breaks copies of real labels in known ways, to test a judge. The seed fixes each fault."""

import re
from collections import ChainMap, Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from enum import StrEnum
from random import Random
from typing import NamedTuple

from labeltui.evidence.languages import is_japanese
from labeltui.evidence.phrases import is_unlabelled, phrases_of
from labeltui.evidence.terms import terms_in
from labeltui.evidence.word import fold
from labeltui.judges.planted_texts import ENGLISH, JAPANESE
from labeltui.model.ids import digest
from labeltui.model.lineup import Entry, Lineup, Subject
from labeltui.model.tree import Arm, Cluster, Label, Tree
from labeltui.text.catalogue import later, t

_MAIN_AXIS_SHARE = 0.2
_SENTENCE_END = re.compile(r"(?<=[。！？])|(?<=[.!?])\s+")


class PlantedFault(StrEnum):
    SWAPPED_SIBLING = "swapped_sibling"
    SWAPPED_DISTANT = "swapped_distant"
    INVENTED_AXIS = "invented_axis"
    CUT_AXIS = "cut_axis"
    DUPLICATED_SIBLING = "duplicated_sibling"
    CATCH_ALL = "catch_all"
    PADDED = "padded"

    @property
    def shown(self) -> str:
        return t(_KINDS[self].name)

    @property
    def caught_by(self) -> frozenset[str]:
        """A judge catches the fault by failing any one of these criteria."""
        return frozenset(_KINDS[self].criteria.split())


class Planted(NamedTuple):
    fault: PlantedFault
    original: Entry
    entry: Entry
    """The broken label among its siblings. Its arm is in no study."""


def plant(tree: Tree, entry: Entry, fault: PlantedFault, seed: object = 0) -> Planted | None:
    """Break one label. None if that is impossible, such as a swap with no sibling."""
    cluster = entry.subject.cluster
    if cluster is None or is_unlabelled(entry.label.text):
        return None
    maker = _FaultMaker(tree, entry.arm, cluster, Random(digest(seed, cluster.key, fault)))
    changes = _KINDS[fault].make(maker)
    if not changes or changes[cluster.key].text == entry.label.text:
        return None
    labels = ChainMap(changes, entry.arm.labels)  # type: ignore[arg-type]  # It is only read.
    arm = replace(entry.arm, id=digest(entry.arm.id, fault, cluster.key, seed), labels=labels)
    return Planted(fault, entry, Lineup(tree, [arm]).entry(entry.subject, arm))


def plant_faults(
    lineup: Lineup, arm: Arm, subjects: Iterable[Subject], seed: object
) -> list[Planted]:
    entries = [lineup.entry(subject, arm) for subject in subjects]
    attempts = (plant(lineup.tree, e, fault, seed) for e in entries for fault in PlantedFault)
    return list(filter(None, attempts))


class _FaultMaker:
    """Breaks one label. Each method returns the changed labels, by cluster key."""

    def __init__(self, tree: Tree, arm: Arm, cluster: Cluster, random: Random) -> None:
        self._tree = tree
        self._labels = arm.labels
        self._cluster = cluster
        self._random = random
        self._label = arm.labels[cluster.key]
        self._texts = JAPANESE if is_japanese(self._label.text) else ENGLISH

    def swap_sibling(self) -> dict[str, Label]:
        return self._swap(self._donor(self._tree.children(self._cluster.parent)))

    def swap_distant(self) -> dict[str, Label]:
        """Swap with another branch. A top-level label swaps with a lower level."""
        branch = self._branch(self._cluster)
        level = self._tree.levels.get(self._cluster.level + (self._cluster.parent is None), ())
        return self._swap(self._donor(c for c in level if self._branch(c) != branch))

    def duplicate_sibling(self) -> dict[str, Label]:
        donor = self._donor(self._tree.children(self._cluster.parent))
        return self._becomes(self._labels[donor.key].text) if donor else {}

    def invent_axis(self) -> dict[str, Label]:
        """Add a topic to the label, and half of the time to the description."""
        said = fold("\n".join([*self._tree.texts(self._cluster), *self._label]))
        parts = [re.split(r"[\[\]]", topic) for topic in self._texts.topics]
        unraised = ["".join(part) for part in parts if fold(part[1]) not in said]
        if not unraised:
            return {}
        topic, description = self._random.choice(unraised), self._label.description
        addition = self._random.choice(self._texts.additions)
        text = addition.format(label=self._label.text.rstrip(".。"), topic=topic)
        if description and self._random.random() < 0.5:
            sentence = self._random.choice(self._texts.added_sentences).format(topic=topic)
            description += self._texts.space + sentence
        return self._becomes(self._capitalised(text), description)

    def cut_axis(self) -> dict[str, Label]:
        """Of the topics that a label lists, drop the largest, with the sentences that name it."""
        phrases = phrases_of(self._label.text)
        if len(phrases) < 2:
            return {}
        arguments = [set(terms_in(text)) for text in self._tree.texts(self._cluster)]
        common = self._common_terms()
        topics = [{k.term for k in p.keys if not k.frame} - common for p in phrases]
        sizes = [sum(not topic.isdisjoint(terms) for terms in arguments) for topic in topics]
        cut = topics[sizes.index(max(sizes))]
        kept = [p.text for p, topic in zip(phrases, topics, strict=True) if cut.isdisjoint(topic)]
        if not kept or max(sizes) < max(2, _MAIN_AXIS_SHARE * len(arguments)):
            return {}
        text = self._texts.joint.join(kept)
        sentences = _SENTENCE_END.split(self._label.description)
        description = self._texts.space.join(s for s in sentences if cut.isdisjoint(terms_in(s)))
        if self._label.description and not description:
            description = self._texts.summary.format(label=text)
        return self._becomes(self._capitalised(text), description)

    def catch_all(self) -> dict[str, Label]:
        vague = self._label.description and self._random.random() < 0.5
        text = self._random.choice(self._texts.catch_alls)
        description = self._random.choice(self._texts.vague_descriptions) if vague else None
        return self._becomes(text, description)

    def pad(self) -> dict[str, Label]:
        padding = self._random.choice(self._texts.paddings)
        return self._becomes(padding.format(label=self._label.text))

    def _becomes(self, text: str, description: str | None = None) -> dict[str, Label]:
        kept = self._label.description if description is None else description
        return {self._cluster.key: Label(text, kept)}

    def _swap(self, donor: Cluster | None) -> dict[str, Label]:
        # Both move, or the swap would show as a duplicate.
        return {self._cluster.key: self._labels[donor.key], donor.key: self._label} if donor else {}

    def _donor(self, candidates: Iterable[Cluster]) -> Cluster | None:
        """A cluster with a different label and mostly different arguments."""
        members = set(self._cluster.members)
        others = sorted(candidates, key=lambda cluster: cluster.key)
        self._random.shuffle(others)
        for other in others:
            text = self._labels[other.key].text
            shared = len(members.intersection(other.members))
            differs = fold(text) != fold(self._label.text) and not is_unlabelled(text)
            if differs and 2 * shared < min(other.size, len(members)):
                return other
        return None

    def _branch(self, cluster: Cluster) -> str:
        return self._branch(self._tree.by_key[cluster.parent]) if cluster.parent else cluster.key

    def _capitalised(self, text: str) -> str:
        return text[0].upper() + text[1:] if self._label.text[0].isupper() else text

    def _common_terms(self) -> set[str]:
        """Terms that are frequent in other clusters too, and so are no topic of this one."""
        others = [c for c in self._tree.levels[self._cluster.level] if c != self._cluster]
        sample = [m for c in sorted(others, key=lambda c: c.key)[:10] for m in c.members[:5]]
        counts = Counter(term for m in sample for term in set(terms_in(self._tree.arguments[m])))
        return {term for term, count in counts.items() if 2 * count > len(sample)}


class _Kind(NamedTuple):
    name: str
    make: Callable[[_FaultMaker], dict[str, Label]]
    criteria: str = (
        "COV_MAIN_TOPIC COV_TOP_AXES GROUND_LABEL UNSUPPORTED_AXIS MISSING_VISIBLE_AXIS"
        " RELEVANCE ACCURACY"
    )
    """By default, those of a wrong topic. The last ids are the bundled weighted rubric's."""


_KINDS: Mapping[PlantedFault, _Kind] = {
    PlantedFault.SWAPPED_SIBLING: _Kind(later("Swapped with a sibling"), _FaultMaker.swap_sibling),
    PlantedFault.SWAPPED_DISTANT: _Kind(
        later("Swapped with a distant cluster"), _FaultMaker.swap_distant
    ),
    PlantedFault.INVENTED_AXIS: _Kind(
        later("Invented topic"), _FaultMaker.invent_axis, "UNSUPPORTED_AXIS GROUND_LABEL ACCURACY"
    ),
    PlantedFault.CUT_AXIS: _Kind(
        later("Main topic cut"),
        _FaultMaker.cut_axis,
        "COV_MAIN_TOPIC COV_TOP_AXES MISSING_VISIBLE_AXIS COMPLETENESS",
    ),
    PlantedFault.DUPLICATED_SIBLING: _Kind(
        later("Sibling duplicated"),
        _FaultMaker.duplicate_sibling,
        "DUPLICATE_SIBLING DIST_SIBLING RELEVANCE",
    ),
    PlantedFault.CATCH_ALL: _Kind(
        later("Catch-all label"),
        _FaultMaker.catch_all,
        "GENERIC_BUCKET COV_MAIN_TOPIC RELEVANCE CLARITY",
    ),
    PlantedFault.PADDED: _Kind(
        later("Padded label"), _FaultMaker.pad, "SCAN_LENGTH REGISTER_OK CLARITY FORMAT"
    ),
}
