"""Arguments, their filings and their spot checks as rows."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any

from labeltui.model.filing import MOST_PICKS, argument_key
from labeltui.model.score import standing_scores
from labeltui.model.tree import Arm
from labeltui.study import coverage
from labeltui.study.core import Study

Row = dict[str, Any]
SCORES_HEADER = ("rater", "arm", "cluster_id", "label", "argument", "score", "scale")


def _about(argument: coverage.SourcedArgument) -> Row:
    ids = {"arg_id": argument.id or None, "respondent": argument.respondent or None}
    return {"argument": argument.text, **ids}


def argument_rows(study: Study) -> Iterator[Row]:
    """Each tree's arguments under the name of its first arm, the unclustered ones last."""
    for lineup in study.lineups():
        arm, ids = lineup.arms[0], defaultdict(list)
        for cluster in lineup.tree.clusters:
            for index in cluster.members:
                ids[index].append(arm.cluster_ids[cluster.key])
        clustered, unclustered = coverage.sourced_arguments(study, arm)
        for index, argument in enumerate([*clustered, *unclustered]):
            yield {"arm": arm.name, **_about(argument), "cluster_ids": ids.get(index, [])}


def _named(filing: "coverage.StandingFiling", arm: Arm) -> list[str]:
    """No more labels than a filing may name. Clusters that shared one may since have parted."""
    unchanged_first = sorted(filing.named, key=lambda key: key in filing.changed)
    labels = list(dict.fromkeys(arm.labels[key].text for key in unchanged_first))
    return [key for key in filing.named if arm.labels[key].text in labels[:MOST_PICKS]]


def filing_rows(study: Study) -> Iterator[Row]:
    """An arm of fixes has only the filings made since it was changed, so that none is repeated."""
    for each in coverage.coverages(study):
        arm, layout = each.arm, each.layout
        base = next((a for a in study.arms() if a.id == arm.source), None)
        before = coverage.LevelLabels(study, base, layout).now.id if base else None
        clustered = coverage.sourced_arguments(study, arm).clustered
        for key, argument in dict(zip(layout.keys, clustered, strict=True)).items():
            filing = each.standing.get(key)
            if filing and not filing.outdated and filing.filed.label_list != before:
                yield {
                    "rater": each.filer.name,
                    "arm": arm.name,
                    "level": each.level,
                    **_about(argument),
                    "cluster_ids": [arm.cluster_ids[named] for named in _named(filing, arm)],
                    "outcome": each.distinct_placements[key],
                    "offered": filing.filed.offered,
                }


def spot_check_rows(study: Study) -> Iterator[Row]:
    checks = coverage.spot_answers(study).standing()
    trees = map(study.tree, study.store.trees.ids() if checks else ())
    texts = {argument_key(text): text for tree in trees for text in tree.arguments}
    for check in sorted(checks, key=lambda check: (check.at, check.label)):
        yield {
            "reviewer": study.all_raters()[check.reviewer].name,
            "level": check.level,
            "argument": texts[check.argument],
            "label": check.label,
            "speaks_for_it": {"fine": True, "failing": False}.get(check.answer),
            "blind": check.blind,
            "seconds": check.seconds,
        }


def score_rows(study: Study) -> Iterator[tuple[object, ...]]:
    """Imported scores under `SCORES_HEADER`, each with the first arm that has its label."""
    arms, texts = study.arms(retired=True), dict[str, dict[str, str]]()
    for score in standing_scores(study.store.scores.find()).values():
        own = (
            a
            for a in arms
            if score.subject in a.labels and a.labels[score.subject].text == score.label
        )
        if arm := min(own, key=lambda arm: arm.retired, default=None):
            if score.argument and arm.tree not in texts:
                every = chain(*coverage.sourced_arguments(study, arm))
                texts[arm.tree] = {argument_key(each.text): each.text for each in every}
            place = arm.name, arm.cluster_ids[score.subject], score.label
            text = score.argument and texts[arm.tree].get(score.argument, "")
            yield (
                study.name_of(score.rater),
                *place,
                text,
                score.value,
                f"{score.low:g} to {score.high:g}",
            )
