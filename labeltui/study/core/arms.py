"""Putting arms into a study."""

from dataclasses import replace
from itertools import count

from labeltui.model.errors import UserError
from labeltui.model.tree import Arm
from labeltui.study.core.study import Study
from labeltui.text.catalogue import listed, t


def add_arm(study: Study, arm: Arm) -> tuple[Arm, bool]:
    """The arm as the study holds it, and whether it is new. Its tree must be in the study."""
    with study.store.writing():
        known = study.arms(retired=True)
        if same := next((other for other in known if other.id == arm.id), None):
            # An arm from an earlier release learns what its source says of the clustering.
            if (made := {**arm.clustering_facts, **same.made}) != same.made:
                study.store.arms.describe(same.id, made)
            return same, False
        arm = replace(arm, name=free_name(arm.name, {other.name for other in known}))
        study.store.arms.add(arm)
    return arm, True


def free_name(name: str, taken: set[str]) -> str:
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def require_level(study: Study, level: int | None) -> None:
    levels = study.lineup.tree.levels
    if level is not None and level not in levels:
        raise UserError(
            t("The current tree has no level {level}.", level=level),
            t("Its levels are: {levels}.", levels=listed(map(str, levels))),
        )
