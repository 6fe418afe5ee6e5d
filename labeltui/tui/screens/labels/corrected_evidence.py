"""A cluster's evidence with the changes to its arguments."""

from collections.abc import Iterator
from dataclasses import replace

from labeltui.model.tree import Arm
from labeltui.study.core import Study
from labeltui.text.catalogue import t
from labeltui.tui.widgets.evidence import Aside, ClusterEvidence


def as_corrected(study: Study, arm: Arm, evidence: ClusterEvidence) -> ClusterEvidence:
    """With those that have joined the cluster, and a word on each that has changed or left."""
    corrected, own = study.corrected(arm), evidence.cluster.key
    listed, now = corrected.ever_in(own), corrected.tree.by_key.get(corrected.heir(own))
    listed = max(evidence.cluster, listed, key=lambda cluster: cluster.size)
    held = set(now.members if now and corrected.changes else ())
    seats = corrected.seats(corrected.moved)

    def asides() -> Iterator[tuple[int, Aside]]:
        for position, index in enumerate(listed.members if corrected.changes else ()):
            if index in corrected.withheld:
                yield position, Aside(t("withheld"), gone=True)
            elif index not in held:
                where = arm.cluster_ids[seats[index][-1]] if index in seats else "?"
                yield position, Aside(t("moved to {id}", id=where), gone=True)
            elif index in corrected.redacted:
                yield position, Aside(t("redacted"))
            elif index in seats and own not in corrected.moved[index]:
                yield position, Aside(t("moved here"))

    joined = listed.size - corrected.imported.by_key[own].size
    return replace(
        evidence, tree=corrected.tree, cluster=listed, asides=dict(asides()), joined=joined
    )
