"""What an A/B test asks: which labels, on which sides, and with what beside them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import combinations
from typing import Any, NamedTuple

from labeltui.evidence.scope import choose_arguments
from labeltui.model.errors import UserError
from labeltui.model.lineup import MAX_ARMS, Entry, Lineup, Subject
from labeltui.model.preference import Context, Decision
from labeltui.model.tree import Origin, Tree
from labeltui.study.ab.votes import Match, answers_of, matches_between
from labeltui.study.core import Study
from labeltui.text.catalogue import t

_REPRESENTATIVES = 5


class AbKind(StrEnum):
    PAIRS = "pairs"
    STARS = "stars"


@dataclass(frozen=True)
class AbPlan:
    kind: AbKind = AbKind.PAIRS
    context: Context = Context.REPRESENTATIVES
    arms: Sequence[str] = ()
    """The ids of the arms under test. Without any, `arms_under_test` chooses."""
    level: int | None = None


class AbQuestion(NamedTuple):
    subject: Subject
    sides: tuple[Sequence[Entry], ...]
    """Two for a pair, one for a rating. The arms of a side look the same."""

    def arm_ids(self, side: int) -> list[str]:
        return [entry.arm.id for entry in self.sides[side]]

    @property
    def matches(self) -> dict[Match, bool]:
        """The pairs of arms that an answer counts for, and whether the first is on the left."""
        return dict(matches_between(self.arm_ids(0), self.arm_ids(1)))

    @property
    def swapped(self) -> "AbQuestion":
        return AbQuestion(self.subject, self.sides[::-1])

    def shown(self) -> dict[str, Any]:
        """The fields of a Preference that say what stood on each side."""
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
    """The plan with arms and a level that the current tree has."""
    level = plan.level if plan.level in study.lineup.tree.levels else None
    return replace(plan, arms=[arm.id for arm in arms_under_test(study, plan).arms], level=level)


def arms_under_test(study: Study, plan: AbPlan) -> Lineup:
    """The plan's arms; else those of the latest answer, which copies share; else all."""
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

    unfixed = [arm.id for arm in lineup.arms if arm.origin is not Origin.FIXES]
    return among(plan.arms) or among(latest()) or among(unfixed) or lineup


def require_testable(arms: Sequence[object]) -> None:
    if not 2 <= len(arms) <= MAX_ARMS:
        raise UserError(
            t("An A/B test needs 2 to {most} arms of one tree.", most=MAX_ARMS),
            t("Choose other arms, import more, or make one with relabel."),
        )


def _looks(entry: Entry, context: Context) -> tuple[str, str]:
    """What the user sees of the label itself, and of its siblings."""
    if context is Context.REPRESENTATIVES:
        return entry.wording, ""
    return entry.label.text, entry.context if context is Context.SIBLINGS else ""


def pairs_of(lineup: Lineup, context: Context, level: int | None = None) -> list[AbQuestion]:
    """Every two labels of a cluster that look different, each pair once."""
    questions = []
    for subject in lineup.clusters(level):
        groups: dict[tuple[str, str], list[Entry]] = {}
        for entry in sorted(lineup.entries(subject), key=lambda entry: entry.arm.id):
            groups.setdefault(_looks(entry, context), []).append(entry)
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
