"""From the answers on record to votes: one for each cluster and pair of arms."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

from labeltui.model.lineup import Lineup
from labeltui.model.preference import Choice, D, Decision, Preference, standing
from labeltui.model.rater import Rater
from labeltui.store.log import Log
from labeltui.study.core import Study

Match = tuple[str, str]
"""The ids of two arms, the smaller first."""

Votes = dict[Match, dict[str, Choice]]
"""By cluster key, in the order given. LEFT stands for the match's first arm."""


def matches(arms: Iterable[str]) -> list[Match]:
    return list(combinations(sorted(arms), 2))


def matches_between(left: Iterable[str], right: Iterable[str]) -> Iterator[tuple[Match, bool]]:
    """Each match that two sides stand for, and whether its first arm is on the left."""
    for one, other in product(left, right):
        yield ((one, other), True) if one < other else ((other, one), False)


def ever_tested(answers: Iterable[Decision]) -> set[Match]:
    """Every match ever tested. A dropped arm still counts, or one could drop the losers."""
    lineups = {tuple(answer.tested) for answer in answers}
    return {match for arms in lineups for match in matches(arms)}


def answers_of(study: Study, log: Log[D], lineup: Lineup, *judges: Rater) -> list[D]:
    """The standing answers on a tree, oldest first: of these judges, or else of all people."""
    raters = judges or study.people()
    # Two trees can share a cluster, but never an arm.
    elsewhere = {arm.id for arm in study.arms(retired=True) if arm.tree != lineup.tree.id}
    return [
        answer
        for answer in standing(a for rater in raters for a in log.find(rater=rater.id))
        if answer.subject in lineup.subjects and elsewhere.isdisjoint(answer.tested)
    ]


def first_votes(answers: Iterable[Preference]) -> Votes:
    """A cluster's vote is its first blind answer, whoever gave it and in whichever context."""
    votes: Votes = defaultdict(dict)
    for answer in answers:
        if answer.blind:
            for match, in_order in matches_between(answer.left_arms, answer.right_arms):
                choice = answer.choice if in_order else answer.choice.mirrored
                votes[match].setdefault(answer.subject, choice)
    return votes


class BothOrders(NamedTuple):
    """A judge's two answers on one pair of labels."""

    first: Preference
    swapped: Preference

    @property
    def steady(self) -> bool:
        """Whether the order made no difference. A tie and an unsure count as the same."""
        one, other = self.first.choice, self.swapped.choice
        return one is other.mirrored or not (one.picks or other.picks)


def both_orders(answers: Sequence[Preference]) -> list[BothOrders]:
    """One judge's answers, paired up. A pair asked in one order only is left out."""
    asked: dict[tuple[object, ...], Preference] = {}
    paired = []
    for answer in answers:
        where = answer.subject, answer.context
        left = answer.left_label, *answer.left_arms
        right = answer.right_label, *answer.right_arms
        if asked.setdefault((where, left, right), answer) is not answer:
            continue
        if first := asked.get((where, right, left)):
            paired.append(BothOrders(first, answer))
    return paired


def judge_answers(answers: Sequence[Preference]) -> list[Preference]:
    """One answer a pair. An answer that changes with the order is a tie."""
    return [
        pair.first if pair.steady else replace(pair.first, choice=Choice.TIE)
        for pair in both_orders(answers)
    ]
