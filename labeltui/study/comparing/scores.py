"""What imported scores say of the labels, and how far judges and people agree with them.

A label or an argument counts as faulty where people's mean is below the middle of the scale.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from statistics import fmean
from typing import NamedTuple

import numpy as np

from labeltui.model.rater import Rater, Role
from labeltui.model.score import Score, standing_scores
from labeltui.model.tree import Arm, Origin
from labeltui.stats.ranks import spearman_rho
from labeltui.study import coverage
from labeltui.study.comparing.agreement import Tally, examples_of
from labeltui.study.core import Study

_MIDDLE = 0.5


class _Item(NamedTuple):
    subject: str
    label: str
    argument: str


class ArmRatings(NamedTuple):
    arm: Arm
    of_fit: bool
    people: int
    items: int
    """Labels, or arguments under a label."""
    ratings: int
    mean: float
    """Of the items' means, from 0 for the worst end of the scale to 1 for the best."""
    faulty: int
    scale: tuple[float, float] | None
    """None where the ratings are on several."""


class ScoreAgreement(NamedTuple):
    of_fit: bool
    people: Sequence[Rater]
    rater: Rater | None
    """None for each of the people against the others."""
    tally: Tally
    rho: float | None = None
    """Between people's mean and the rater's score rate."""


class RatingsReport(NamedTuple):
    arms: Sequence[ArmRatings]
    agreements: Sequence[ScoreAgreement]


def _is_faulty(scores: Iterable[Score]) -> bool:
    return round(_mean(scores), 9) < _MIDDLE


def _mean(scores: Iterable[Score]) -> float:
    return fmean(score.grade.share for score in scores)


def _tally(answers: Iterable[tuple[str, bool, bool]]) -> Tally:
    """From a cluster, whether people see a fault, and whether the rater does."""
    rows: dict[str, list[int]] = defaultdict(lambda: [0] * 4)
    for subject, reference, rater in answers:
        rows[subject][2 * (not reference) + (not rater)] += 1
    by_cluster = np.array(list(rows.values()), dtype=np.int64).reshape(-1, 4)
    return Tally(by_cluster, by_cluster[:, 1:2] + by_cluster[:, 2:3] > 0)


def ratings_report(study: Study, level: int | None = None) -> RatingsReport:
    rated: dict[_Item, list[Score]] = defaultdict(list)
    for score in standing_scores(study.store.scores.find()).values():
        rated[_Item(score.subject, score.label, score.argument)].append(score)
    arms, agreements = [], []
    for of_fit in (False, True) if rated else ():
        holders: dict[_Item, list[Arm]] = defaultdict(list)
        for arm in study.arms_by_tree():
            own = {
                i: rated[i]
                for i in _items_of(study, arm, rated, level)
                if bool(i.argument) is of_fit
            }
            # Fixes repeat the labels that they leave alone.
            if own and (arm.origin is not Origin.FIXES or own.keys() - holders.keys()):
                arms.append(_summed_up(arm, of_fit, own))
            for item in own:
                holders[item].append(arm)
        items = {item: rated[item] for item in holders}
        ids = dict.fromkeys(score.rater for scores in items.values() for score in scores)
        people = [study.all_raters()[id_] for id_ in ids]
        against = _filers(study, items, holders) if of_fit else _raters(study, items, holders)
        agreements += [ScoreAgreement(of_fit, people, *each) for each in against]
        agreements.append(ScoreAgreement(of_fit, people, None, _among_people(items)))
    return RatingsReport(arms, [each for each in agreements if each.tally.counts.n])


def _items_of(study: Study, arm: Arm, items: Iterable[_Item], level: int | None) -> Iterator[_Item]:
    clusters = study.tree(arm.tree).by_key
    for item in items:
        cluster = clusters.get(item.subject)
        if (
            cluster
            and level in (None, cluster.level)
            and arm.labels[cluster.key].text == item.label
        ):
            yield item


def _summed_up(arm: Arm, of_fit: bool, items: Mapping[_Item, Sequence[Score]]) -> ArmRatings:
    every = [score for scores in items.values() for score in scores]
    scale, *others = {(score.low, score.high) for score in every}
    return ArmRatings(
        arm,
        of_fit,
        people=len({score.rater for score in every}),
        items=len(items),
        ratings=len(every),
        mean=fmean(map(_mean, items.values())),
        faulty=sum(map(_is_faulty, items.values())),
        scale=None if others else scale,
    )


def _among_people(items: Mapping[_Item, Sequence[Score]]) -> Tally:
    return _tally(
        (item.subject, _is_faulty(s for s in scores if s is not own), _is_faulty([own]))
        for item, scores in items.items()
        if len(scores) > 1
        for own in scores
    )


def _raters(
    study: Study, items: Mapping[_Item, Sequence[Score]], holders: Mapping[_Item, Sequence[Arm]]
) -> Iterator[tuple[Rater, Tally, float | None]]:
    """A rater sees a fault in a label if any criterion fails."""
    lineups = {lineup.tree.id: lineup for lineup in study.lineups()}
    for rater in (r for r in study.raters_with_verdicts() if items and r.role != Role.OUTSIDE):
        sheet, examples, answers, rates = study.sheet(rater), examples_of(rater), [], []
        for item, scores in items.items():
            entries = (
                (own := lineups[a.tree]).entry(own.subjects[item.subject], a) for a in holders[item]
            )
            judgment = next((j for j in map(sheet.judgment, entries) if j.answered), None)
            if judgment and item.subject not in examples:
                answers.append((item.subject, _is_faulty(scores), bool(judgment.faults)))
                if judgment.score_rate is not None:
                    rates.append((_mean(scores), judgment.score_rate))
        yield rater, _tally(answers), spearman_rho(*np.transpose(rates)) if len(rates) > 2 else None


def _filers(
    study: Study, items: Mapping[_Item, Sequence[Score]], holders: Mapping[_Item, Sequence[Arm]]
) -> Iterator[tuple[Rater, Tally, None]]:
    """A judge sees a fault where it did not file the argument under that label."""
    for filer in coverage.filers(study).values():
        standing = cache(partial(coverage.level_coverage, study, filer))
        answers = []
        for item, scores in items.items():
            levels = (
                (arm, study.tree(arm.tree).by_key[item.subject].level) for arm in holders[item]
            )
            filings = (standing(*place).standing.get(item.argument) for place in levels)
            if filing := next((f for f in filings if f and item.subject not in f.changed), None):
                answers.append((item.subject, _is_faulty(scores), item.subject not in filing.named))
        yield filer, _tally(answers), None
