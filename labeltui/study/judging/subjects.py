"""Which clusters and label sets a run is about."""

from collections.abc import Sequence

from labeltui.model.errors import UserError
from labeltui.model.lineup import Lineup, Subject
from labeltui.study.core import Study
from labeltui.text.catalogue import listed, t


def subjects_to_judge(
    lineup: Lineup, level: int | None = None, cluster_ids: Sequence[str] = (), *, sets: bool = False
) -> list[Subject]:
    """The clusters, with the top level's label set; with `sets`, that of each level chosen."""
    levels = list(lineup.tree.levels)
    if level not in (None, *levels):
        raise UserError(
            t("There is no level {level}.", level=level),
            t("The levels are: {levels}.", levels=listed(map(str, levels))),
        )
    if cluster_ids:
        return [cluster_called(lineup, name, level) for name in dict.fromkeys(cluster_ids)]
    with_sets = [each for each in (levels if sets else levels[:1]) if level in (None, each)]
    return [*lineup.clusters(level), *map(lineup.label_set, with_sets)]


def subjects_elsewhere(
    study: Study, level: int | None = None, *, sets: bool = False
) -> dict[str, list[Subject]]:
    """The same for each other tree that has the level, by the tree's id."""
    return {
        lineup.tree.id: subjects_to_judge(lineup, level, sets=sets)
        for lineup in study.lineups()[1:]
        if level in (None, *lineup.tree.levels)
    }


def cluster_called(lineup: Lineup, name: str, level: int | None = None) -> Subject:
    for subject in lineup.clusters(level):
        if subject.cluster and subject.cluster.id == name:
            return subject
    raise UserError(
        t("There is no cluster {name}.", name=name), t("`labeltui export STUDY labels` lists them.")
    )
