"""The questions of an A/B test, and the votes that the stored answers add up to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import combinations, islice, product
from math import comb
from typing import Any, NamedTuple

from labeltui.evidence.scope import choose_arguments
from labeltui.model.errors import UserError
from labeltui.model.lineup import MAX_ARMS, Entry, Lineup, Subject
from labeltui.model.preference import Choice, Context, D, Decision, Preference, standing
from labeltui.model.rater import Rater
from labeltui.model.tree import Arm, Origin, Tree
from labeltui.stats.ab import DELTA, votes_needed
from labeltui.store.log import Log
from labeltui.study.core import Study
from labeltui.text.catalogue import t

_REPRESENTATIVES = 5
# Two arms that differ in this many clusters can be decided, so a large tree is not read through.
_PLENTY = 200

Match = tuple[str, str]
"""The ids of two arms, the smaller first."""


class AbKind(StrEnum):
    PAIRS = "pairs"
    STARS = "stars"


@dataclass(frozen=True)
class AbPlan:
    kind: AbKind = AbKind.PAIRS
    context: Context = Context.REPRESENTATIVES
    arms: Sequence[str] = ()
    """Ids. If empty, `arms_under_test` chooses."""
    level: int | None = None


class AbQuestion(NamedTuple):
    subject: Subject
    sides: tuple[Sequence[Entry], ...]
    """Two for a pair, one for a rating. The arms of a side look the same."""

    def arm_ids(self, side: int) -> list[str]:
        return [entry.arm.id for entry in self.sides[side]]

    @property
    def matches(self) -> dict[Match, bool]:
        return dict(matches_between(self.arm_ids(0), self.arm_ids(1)))

    @property
    def swapped(self) -> "AbQuestion":
        return AbQuestion(self.subject, self.sides[::-1])

    def shown(self) -> dict[str, Any]:
        return {
            "subject": self.subject.key,
            "left_arms": self.arm_ids(0),
            "right_arms": self.arm_ids(1),
            "left_label": self.sides[0][0].label.text,
            "right_label": self.sides[1][0].label.text,
        }


def saved_plan(study: Study) -> AbPlan:
    saved = study.store.meta.get("ab")
    if not saved:
        return AbPlan()
    return AbPlan(AbKind(saved["kind"]), Context(saved["context"]), saved["arms"], saved["level"])


def fit_plan(study: Study, plan: AbPlan) -> AbPlan:
    """Limit the plan to the current tree's arms and levels."""
    level = plan.level if plan.level in study.lineup.tree.levels else None
    return replace(plan, arms=[arm.id for arm in arms_under_test(study, plan).arms], level=level)


def arms_under_test(study: Study, plan: AbPlan) -> Lineup:
    """The plan's arms; else those of the latest answer, which copies share; else the default."""
    lineup = study.lineup

    def among(ids: Sequence[str]) -> Lineup | None:
        arms = [arm for arm in lineup.arms if arm.id in ids][:MAX_ARMS]
        return Lineup(lineup.tree, arms) if len(arms) > 1 else None

    def latest() -> Sequence[str]:
        answers: list[Decision] = [
            *answers_of(study, study.store.preferences, lineup),
            *answers_of(study, study.store.ratings, lineup),
        ]
        return max(answers, key=lambda answer: answer.at).tested if answers else ()

    return among(plan.arms) or among(latest()) or among(default_arms(lineup)) or lineup


def _testable_arms(lineup: Lineup) -> Sequence[Arm]:
    """Those that a test takes unless told otherwise. Fixes count only if there is no other."""
    unfixed = [arm for arm in lineup.arms if arm.origin is not Origin.FIXES]
    return (unfixed if len(unfixed) > 1 else lineup.arms)[:MAX_ARMS]


def _differing(a: Arm, b: Arm) -> int:
    keys = (key for key, label in a.labels.items() if label != b.labels[key])
    return len(list(islice(keys, _PLENTY)))


def only_scores_can_decide(lineup: Lineup) -> bool:
    """Whether labels differ in too few clusters for an A/B test, but in enough for scores."""
    counts = [_differing(a, b) for a, b in combinations(lineup.arms[:MAX_ARMS], 2)]
    if not 0 < max(counts, default=0) < votes_needed(0, 0):
        return False
    from labeltui.stats.paired import fewest_to_reject  # It loads numpy.

    return max(counts) >= fewest_to_reject(DELTA / len(counts))


def default_arms(lineup: Lineup) -> list[str]:
    """The most arms of which every pair differs in enough clusters to be decided; else all.

    It reads the labels and no answer, so the choice costs none of the allowed error.
    """
    arms = _testable_arms(lineup)
    counts = {(a.id, b.id): _differing(a, b) for a, b in combinations(arms, 2)}
    ids = [arm.id for arm in arms]

    def fewest(group: Sequence[str]) -> int:
        return min(counts[pair] for pair in combinations(group, 2))

    for size in range(len(ids), 1, -1):
        best = max(combinations(ids, size), key=fewest)
        if fewest(best) >= votes_needed(0, 0, comb(size, 2)):
            return list(best)
    return ids


def arms_left_out(lineup: Lineup, plan: AbPlan) -> list[Arm]:
    """Those that the default leaves out, if the plan has the default arms."""
    others = [arm for arm in _testable_arms(lineup) if arm.id not in plan.arms]
    return others if others and list(plan.arms) == default_arms(lineup) else []


def require_testable(arms: Sequence[object]) -> None:
    if not 2 <= len(arms) <= MAX_ARMS:
        raise UserError(
            t("An A/B test needs 2 to {most} arms of one tree.", most=MAX_ARMS),
            t("Choose other arms, import more, or make one with relabel."),
        )


def _looks(entry: Entry, context: Context) -> tuple[str, str]:
    """What is shown of the label, and of its siblings."""
    if context is Context.REPRESENTATIVES:
        return entry.wording, ""
    return entry.label.text, entry.context if context is Context.SIBLINGS else ""


def pairs_of(lineup: Lineup, context: Context, level: int | None = None) -> list[AbQuestion]:
    """Every two labels of a cluster that look different, each pair once."""
    questions = []
    for subject in lineup.clusters(level):
        groups = defaultdict(list)
        for entry in sorted(lineup.entries(subject), key=lambda entry: entry.arm.id):
            groups[_looks(entry, context)].append(entry)
        questions += [
            AbQuestion(subject, (groups[one], groups[other]))
            for one, other in combinations(groups, 2)
            if one[0] != other[0]
        ]
    return questions


def representatives(tree: Tree, subjects: Iterable[Subject]) -> dict[str, list[int]]:
    """Positions by cluster key. Reviewers and judges are shown the same ones."""
    return {
        s.key: choose_arguments(tree, tree.by_key[s.key], "representative", _REPRESENTATIVES)
        for s in subjects
    }


class HiddenAnswers(NamedTuple):
    """Which of a reviewer's answers the figures on their screen must not give away."""

    reviewer: str
    plan: AbPlan
    before: int
    """Answers from this time on can still be taken back."""
    subject: str | None
    """The cluster that they are busy with. None once they have finished."""


def matches_between(left: Iterable[str], right: Iterable[str]) -> Iterator[tuple[Match, bool]]:
    """Each match that two sides stand for, and whether its first arm is on the left."""
    for one, other in product(left, right):
        yield ((one, other), True) if one < other else ((other, one), False)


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


def first_votes(answers: Iterable[Preference]) -> dict[Match, dict[str, Choice]]:
    """The votes by match and cluster key, in order. LEFT stands for the match's first arm.

    A cluster's vote is its first blind answer, whoever gave it and in whichever context.
    """
    votes: dict[Match, dict[str, Choice]] = defaultdict(dict)
    for answer in answers:
        if answer.blind:
            for match, in_order in matches_between(answer.left_arms, answer.right_arms):
                choice = answer.choice if in_order else answer.choice.mirrored
                votes[match].setdefault(answer.subject, choice)
    return votes


class BothOrders(NamedTuple):
    first: Preference
    swapped: Preference

    @property
    def steady(self) -> bool:
        """Whether the order made no difference. A tie and an unsure count as the same."""
        one, other = self.first.choice, self.swapped.choice
        return one is other.mirrored or not (one.picks or other.picks)


def both_orders(answers: Sequence[Preference]) -> list[BothOrders]:
    """Pair up a judge's answers. A question asked in one order only is left out."""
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
    """One answer for each pair: a tie if it changes with the order."""
    return [
        pair.first if pair.steady else replace(pair.first, choice=Choice.TIE)
        for pair in both_orders(answers)
    ]
