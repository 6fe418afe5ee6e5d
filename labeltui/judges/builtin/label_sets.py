"""Checks of one level's labels against each other.

They read no argument and need no dictionary, so they are run afresh whenever they are shown.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from labeltui.evidence.languages import is_japanese, is_other_language, language_of, script_of
from labeltui.evidence.word import fold
from labeltui.judges.builtin.finding import Finding, quoted, remarkable
from labeltui.judges.builtin.junk import is_error_text
from labeltui.model.lineup import Lineup
from labeltui.model.remark import Priority, RemarkKind
from labeltui.model.tree import Arm, Cluster, Label, Tree
from labeltui.text.catalogue import t

_SHARED_WORDS, _SHARED_CHARACTERS = 2, 4
_FEWEST_SHARING = 3
_WORDS_FOR_A_LANGUAGE = 12
_KEYWORDS = re.compile(
    r"-?\d+(?:_[^_\s,]+(?: [^_\s,]+)?){2,}_*|(?:[^\sA-Z,、]+(?: [^\sA-Z,、]+)?(?:, | \| |$)){4,}"
)


class Shared(NamedTuple):
    text: str
    labels: int


def shared_edge(labels: Sequence[str], words: int, characters: int, *, end: bool = False) -> Shared:
    """The commonest opening, or ending, of at least this length, as far as its labels share it."""
    step = -1 if end else 1
    groups: dict[str, list[Sequence[str]]] = {}
    for label in labels:
        parts: Sequence[str] = (
            label.strip() if (japanese := is_japanese(label)) else label.split()
        )[::step]
        if parts:
            edge = fold(" ".join(parts[: characters if japanese else words]))
            groups.setdefault(edge, []).append(parts)
    if not groups:
        return Shared("", 0)
    group = max(groups.values(), key=len)
    columns = ({fold(part) for part in column} for column in zip(*group, strict=False))
    length = len(list(takewhile(lambda column: len(column) == 1, columns)))
    joint = "" if is_japanese("".join(group[0])) else " "
    return Shared(joint.join(group[0][:length][::step]), len(group))


def stock_phrase(labels: Sequence[str], *, end: bool = False) -> Finding | None:
    """An opening, or an ending, that most of the labels share."""
    text, k = shared_edge(labels, _SHARED_WORDS, _SHARED_CHARACTERS, end=end)
    if k < max(_FEWEST_SHARING, len(labels) / 2):
        return None
    counts = {"k": k, "n": len(labels), "words": quoted([text])}
    if end:
        said = t("{k} of {n} labels end with {words}.", **counts)
        return remarkable(RemarkKind.SHARED_ENDING, Priority.LOOK, said)
    said = t("{k} of {n} labels begin with {words}.", **counts)
    return remarkable(RemarkKind.SHARED_OPENING, Priority.LOOK, said)


def is_keyword_name(label: str) -> bool:
    """Whether it lists a cluster's key words, as BERTopic's `0_bus_fare_shelter` does."""
    return _KEYWORDS.fullmatch(label.strip()) is not None


def keyword_name(label: str) -> list[Finding]:
    if not is_keyword_name(label):
        return []
    said = t("It is a tool's list of key words. Readers need a heading in plain words.")
    return [remarkable(RemarkKind.KEYWORDS, Priority.CHANGE, said)]


def plain_findings(
    lineup: Lineup, arm: Arm, *, for_readers: bool = True
) -> dict[str, list[Finding]]:
    """All that these checks find in one arm, by the key of the cluster or label set.

    Unless `for_readers`, a tool's key words may stand as labels.
    """
    found = defaultdict(list)
    labels = {c: arm.labels[c.key] for c in lineup.tree.clusters if arm.labels[c.key].text.strip()}
    labels = {c: label for c, label in labels.items() if not is_error_text(label.text)}
    for cluster, label in labels.items() if for_readers else ():
        for finding in keyword_name(label.text):
            found[cluster.key].append(finding)
    for cluster, finding in _odd_ones_out(lineup.tree, labels):
        found[cluster.key].append(finding)
    for level, clusters in lineup.tree.levels.items():
        texts = [labels[cluster].text for cluster in clusters if cluster in labels]
        # Identical labels share both, and are flagged as duplicates already.
        if len(set(texts)) > 1:
            shared = stock_phrase(texts), stock_phrase(texts, end=True)
            found[lineup.label_set(level).key] += filter(None, shared)
    return dict(found)


def _odd_ones_out(tree: Tree, labels: Mapping[Cluster, Label]) -> Iterator[tuple[Cluster, Finding]]:
    """The labels in another language than the rest, or that lack the description the rest have."""
    scripts = {cluster: script_of(label.text) for cluster, label in labels.items()}
    usual = _usual_script(tree, [script for script in scripts.values() if script])
    described = [label.description for label in labels.values() if label.description.strip()]
    language = language_of(described[:20]) if usual == "LATIN" and described else ""
    for cluster, label in labels.items():
        # An acronym or a product's name is at home in any language.
        borrowed = scripts[cluster] == "LATIN" and (
            len(label.text.split()) < 2 or label.text.isupper()
        )
        foreign = scripts[cluster] not in ("", usual) and not borrowed
        if language and len(label.description.split()) >= _WORDS_FOR_A_LANGUAGE:
            foreign |= is_other_language(" ".join(label), language)
        if foreign:
            said = t("It is in another language than the other labels.")
            yield cluster, remarkable(RemarkKind.OTHER_LANGUAGE, Priority.CHANGE, said)
    for level in tree.levels.values():
        bare = [c for c in level if c in labels and not labels[c].description.strip()]
        if 2 * len(bare) < sum(cluster in labels for cluster in level):
            said = t("It has no description, though most other labels do.")
            yield from ((c, remarkable(RemarkKind.EMPTY, Priority.LOOK, said)) for c in bare)


def _usual_script(tree: Tree, scripts: Sequence[str]) -> str:
    """That of most labels. In a tie, the arguments decide."""
    counts = Counter(scripts)
    tied = sorted(script for script, count in counts.items() if count == max(counts.values()))
    if len(tied) > 1:
        written = [script_of(tree.arguments[c.members[0]]) for c in tree.clusters[:50]]
        return max(tied, key=written.count)
    return tied[0] if tied else ""
