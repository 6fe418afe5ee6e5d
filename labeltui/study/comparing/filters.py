"""The user's choice of level, rater and arms for the statistics. It needs no numpy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from labeltui.model.errors import UserError
from labeltui.model.lineup import MAX_ARMS
from labeltui.model.rater import Rater, Role
from labeltui.model.tree import Arm
from labeltui.study.core import Study, require_level
from labeltui.text.catalogue import listed, t

CONSENSUS = "consensus"
_ANSWER_KEY = "answer-key"


@dataclass(frozen=True)
class StatsFilter:
    level: int | None = None
    rater: str | None = None
    """The id of a `Scorer`. None leaves the choice to the study."""
    arms: tuple[str, ...] = ()
    """Ids of arms of the current tree. Empty for the first eight."""
    classic: bool = False
    """Use mean ± 1.96 sd/√n instead of the interval that holds in small samples."""
    pair: tuple[str, str] | None = None
    """The ids of the two raters whose agreement is shown by criterion."""
    runs: tuple[str, ...] = ()
    """The ids of the old and the new arm that are compared as two runs."""
    viewer: str | None = None
    """The id of the reviewer at the screen, who is addressed as "you"."""

    def chosen_arms(self, arms: Sequence[Arm]) -> list[Arm]:
        return ([arm for arm in arms if arm.id in self.arms] or list(arms))[:MAX_ARMS]


class Scorer(NamedTuple):
    """Whose scores rank the arms: one rater, or the consensus of several judges."""

    raters: tuple[Rater, ...]
    is_viewer: bool = False

    @property
    def is_answer_key(self) -> bool:
        return self.name == _ANSWER_KEY and self.raters[0].role == Role.IMPORTED

    @property
    def is_consensus(self) -> bool:
        return len(self.raters) > 1

    @property
    def id(self) -> str:
        return CONSENSUS if self.is_consensus else self.raters[0].id

    @property
    def name(self) -> str:
        return CONSENSUS if self.is_consensus else self.raters[0].name


def scorers_of(raters: Sequence[Rater]) -> list[Scorer]:
    """Each rater, then the judges' consensus, without juries, which would count members twice."""
    judges = tuple(r for r in raters if not r.is_human and r.role != Role.JURY)
    return [Scorer((rater,)) for rater in raters] + [Scorer(judges)] * (len(judges) > 1)


def filter_by_names(
    study: Study,
    *,
    level: int | None = None,
    rater: str | None = None,
    arms: Sequence[str] = (),
    classic: bool = False,
) -> StatsFilter:
    require_level(study, level)
    ids = tuple(arm.id for arm in arms_named(study, arms))
    if rater is None:
        return StatsFilter(level, None, ids, classic)
    scorers = scorers_of(study.raters_with_verdicts())
    if found := next((scorer for scorer in scorers if scorer.name == rater), None):
        return StatsFilter(level, found.id, ids, classic)
    names = listed(scorer.name for scorer in scorers)
    raise UserError(
        t("No reviewer or judge called {name} has given verdicts in this study.", name=rater),
        t("Choose one of: {names}.", names=names)
        if scorers
        else t("Review some clusters, or run `labeltui judge`."),
    )


def arms_named(study: Study, names: Sequence[str]) -> list[Arm]:
    arms = [study.arm_named(name) for name in dict.fromkeys(names)]
    for arm in arms:
        if arm.tree != study.lineup.tree.id:
            raise UserError(
                t(
                    "{arm} has other clusters, so it cannot be compared cluster by cluster.",
                    arm=arm.name,
                ),
                t("Arms of other trees are always listed. Choose arms of the current tree."),
            )
    require_comparable(arms)
    return arms


def require_comparable(arms: Sequence[object]) -> None:
    if len(arms) > MAX_ARMS:
        raise UserError(t("At most {n} arms can be compared at once.", n=MAX_ARMS))


class Declaration(NamedTuple):
    """The one pair of arms that is tested without a correction for the other pairs."""

    arms: frozenset[str]
    late: bool
    """Whether there were verdicts already, which may have guided the choice."""


def declared_pair(study: Study) -> Declaration | None:
    kept = study.store.meta.get("declared_pair")
    return Declaration(frozenset(kept["arms"]), kept["late"]) if kept else None


def declare_pair(study: Study, arm_ids: Sequence[str]) -> None:
    """Store the declared pair. With no arms, remove it."""
    arms = frozenset(arm_ids)
    if arm_ids and len(arms) != 2:
        raise UserError(t("A pair is two different arms."))
    with study.store.writing():
        known = declared_pair(study)
        if known is None or known.arms != arms:
            pair = {"arms": sorted(arms), "late": bool(study.raters_with_verdicts())}
            study.store.meta.set("declared_pair", pair if arms else None)
