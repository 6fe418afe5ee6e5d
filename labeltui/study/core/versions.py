"""The versions of one report, as it was written back and read again."""

from collections.abc import Mapping
from typing import NamedTuple

from labeltui.model.tree import Arm, Origin
from labeltui.study.core.study import Study


class Version(NamedTuple):
    arm: Arm
    keys: Mapping[str, str]
    """For each of its clusters that lives on, the key in the latest version."""


def versions_of(study: Study, arm: Arm) -> list[Version]:
    """Oldest first, ending with the arm itself, or the one that it has the fixes of."""
    arms = {each.id: each for each in study.arms(retired=True)}
    arm = arms.get(arm.source, arm) if arm.origin is Origin.FIXES else arm
    versions = [Version(arm, {key: key for key in arm.labels})]
    # A report can return to an earlier version, so each is taken only once.
    arms.pop(arm.id, None)
    while before := arms.pop(arm.made.get("follows", ""), None):
        renamed, later = arm.made["keys"], versions[0].keys
        keys = {key: later.get(renamed.get(key, key)) for key in before.labels}
        versions.insert(0, Version(before, {key: new for key, new in keys.items() if new}))
        arm = before
    return versions
