"""Studies, trees and reviewers in a few words."""

from pathlib import Path

from labeltui.model.errors import UserError
from labeltui.model.lineup import Lineup
from labeltui.model.tree import Tree
from labeltui.study import reviewing
from labeltui.study.core import Study
from labeltui.study.housekeeping import contents_of
from labeltui.text.catalogue import listed, t, tn


def contents_words(path: Path) -> str:
    """What a study file holds, or why it cannot be opened."""
    try:
        arms, clusters, reviewed = contents_of(path)
    except UserError as error:
        return error.message
    parts = [
        t("One report") if arms == 1 else tn("{n} arm", "{n} arms", arms),
        tn("{n} cluster", "{n} clusters", clusters),
    ]
    # Not "reviewed": an arm that comes later leaves a finished cluster only begun.
    return listed([*parts, t("{n:,} with answers", n=reviewed)] if reviewed else parts)


def deletion_warning(path: Path) -> str:
    Study(path).close()  # Raises UserError if the file is not a study.
    return t("Delete {name} ({contents}) for good?", name=path.stem, contents=contents_words(path))


def tree_words(tree: Tree) -> str:
    levels = " + ".join(f"{len(clusters):,}" for clusters in tree.levels.values())
    return t(
        "{arguments} in {clusters}",
        arguments=tn("{n} argument", "{n} arguments", len(tree.arguments)),
        clusters=tn("{levels} cluster", "{levels} clusters", len(tree.clusters), levels=levels),
    )


def lineup_words(lineup: Lineup) -> str:
    return f"{listed(arm.name for arm in lineup.arms)}: {tree_words(lineup.tree)}"


def reviewer_table(progress: list["reviewing.ReviewerProgress"]) -> list[list[str]]:
    rows = [[t("Reviewer"), t("Finished"), t("Begun"), t("Pace"), t("Spot check"), t("Attributes")]]
    for each in progress:
        seconds = each.seconds
        pace = t("{seconds:.0f} s a cluster", seconds=seconds) if seconds else t("not yet known")
        attributes = listed(f"{key}={value}" for key, value in each.reviewer.config.items())
        finished = t("{k} of {n}", k=each.finished, n=each.total)
        rows.append(
            [
                each.reviewer.name,
                finished,
                str(each.begun),
                pace,
                f"{each.spot_checks:,}",
                attributes,
            ]
        )
    return rows
