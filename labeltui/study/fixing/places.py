"""Where an argument could go, and which clusters could be one."""

from collections.abc import Iterable
from functools import cache

from labeltui.evidence.likeness import Likeness, overlap
from labeltui.model.corrected import CorrectedTree
from labeltui.model.filing import argument_key
from labeltui.model.tree import Arm, Tree
from labeltui.study import coverage
from labeltui.study.core import Study, cluster_now
from labeltui.study.fixing.fixes import with_fixes


def lowest_places(study: Study, arm: Arm, texts: Iterable[str], target: str) -> dict[str, str]:
    """For each argument, the cluster on the lowest level under `target` that it should join.

    That is the one that a judge filed it under, or else the one whose arguments it is most like.
    """
    corrected, fixed = study.corrected(arm), with_fixes(study, arm)
    tree = _holding(corrected, target := corrected.heir(target))
    likeness = cache(lambda key: Likeness(tree, tree.children(key)))
    filed = cache(lambda level: coverage.latest_coverage(study, fixed, level))

    def below(text: str, key: str) -> str:
        if not (children := tree.children(key)):
            return key
        judged = filed(children[0].level)
        filing = judged.standing.get(argument_key(text)) if judged else None
        named = [k for k in (filing.named if filing else ()) if k in {c.key for c in children}]
        return below(text, named[0] if named else likeness(key).ranked(text)[0].key)

    return {text: below(text, target) for text in texts}


def _holding(corrected: CorrectedTree, key: str) -> Tree:
    """A cluster that has been emptied still has its children in the imported tree."""
    return corrected.tree if key in corrected.tree.by_key else corrected.imported


def likely_places(study: Study, arm: Arm, text: str, source: str) -> list[str]:
    """The other clusters on the level of `source`, those with the most alike arguments first."""
    corrected = study.corrected(arm)
    level = corrected.tree.levels.get(corrected.imported.by_key[source].level, ())
    others = [cluster for cluster in level if cluster.key != corrected.heir(source)]
    return [cluster.key for cluster in Likeness(corrected.tree, others).ranked(text)]


def likely_twins(study: Study, arm: Arm, key: str) -> list[str]:
    """A cluster's siblings, those with the most alike labels first."""
    tree, labels = study.corrected(arm).tree, with_fixes(study, arm).labels
    siblings = (c.key for c in tree.children(cluster_now(tree, key).parent) if c.key != key)
    return sorted(siblings, key=lambda other: -overlap(labels[key].text, labels[other].text))


def labels_below(study: Study, arm: Arm, key: str | None) -> list[tuple[int, str]]:
    """The size and label of each child of a cluster, or of each top one, the largest first."""
    labels = with_fixes(study, arm).labels
    children = study.corrected(arm).tree.children(key)
    return sorted(((arm.size_of(c), labels[c.key].text) for c in children), reverse=True)
