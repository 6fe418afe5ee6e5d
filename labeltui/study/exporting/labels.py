"""Every label of every arm, as rows."""

from collections.abc import Iterator
from typing import Any

from labeltui.study.core import Study


def label_rows(study: Study) -> Iterator[dict[str, Any]]:
    for arm in study.arms():
        for cluster in study.tree(arm.tree).clusters:
            label = arm.labels[cluster.key]
            yield {
                "arm": arm.name,
                "cluster_id": arm.cluster_ids[cluster.key],
                "level": cluster.level,
                "parent": cluster.parent and arm.cluster_ids[cluster.parent],
                "size": arm.size_of(cluster),
                "label": label.text,
                "description": label.description,
            }
