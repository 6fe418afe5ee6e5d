"""How far raters agree. A wording that several arms share is counted once."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from labeltui.model.errors import UserError
from labeltui.model.interval import Interval
from labeltui.model.rater import Rater, Role
from labeltui.model.tree import Arm
from labeltui.stats.agreement import Counts, kappa_interval, krippendorff_alpha
from labeltui.stats.ranks import kendall_tau, spearman_rho
from labeltui.study import judging
from labeltui.study.comparing.filters import StatsFilter
from labeltui.study.comparing.grids import AnswerGrid, Mask, as_given_blind, grid_of, mean_of_known
from labeltui.study.core import Study
from labeltui.text.catalogue import t

# Of two raters, the one that comes first here is the reference whose faults are to be caught.
_REFERENCE_ORDER = (
    Role.SETTLED,
    Role.REVIEWER,
    Role.OUTSIDE,
    Role.IMPORTED,
    Role.JURY,
    Role.LLM,
    Role.BUILTIN,
)
_ENOUGH_VERDICTS = 40
_ALMOST_NOTHING = 0.01
_GRADES = ((0.7, "high"), (0.4, "medium"), (-np.inf, "low"))


@dataclass(frozen=True, eq=False)
class Tally:
    """The answers that both raters gave on some question, kept apart by cluster."""

    by_cluster: NDArray[np.int64]
    """One row of `Counts` for each cluster."""
    split: Mask
    """By cluster and arm, the labels on which they disagree."""

    @cached_property
    def counts(self) -> Counts:
        return Counts(*self.by_cluster.sum(axis=0).tolist())

    @property
    def clusters(self) -> int:
        return int(self.by_cluster.any(axis=1).sum())

    def kappa_interval(self) -> Interval | None:
        return kappa_interval(self.by_cluster)


class Agreement(NamedTuple):
    reference: Rater
    rater: Rater
    grid: AnswerGrid
    """The reference's answers. The tallies have its subjects and arms."""
    overall: Tally
    criteria: Mapping[str, Tally]
    fatal: Tally
    """Whether a label has any fatal flag."""
    assisted: int
    """How many of the clusters a reviewer answered while not blind."""
    examples: int
    """How many clusters were left out because a judge has them as examples."""
    score_gap: float | None
    """On a weighted rubric, the mean distance between the two raters' scores, out of 100."""
    unchecked: Mapping[str, int]
    """By criterion, the reference's faults that a judge left unanswered on labels that it judged.

    The tallies leave these out.
    """
    all_fatal: Counts
    """`fatal`, with those as missed."""

    @property
    def ids(self) -> tuple[str, str]:
        return self.reference.id, self.rater.id

    def in_full(self, criterion: str | None = None) -> Counts:
        """The counts to quote: a fault that a judge could not check is one that it missed."""
        counts = (self.criteria[criterion] if criterion else self.overall).counts
        more = self.unchecked[criterion] if criterion else sum(self.unchecked.values())
        return counts._replace(missed=counts.missed + more)


def references_first(raters: Sequence[Rater]) -> list[Rater]:
    return sorted(raters, key=lambda rater: (*_REFERENCE_ORDER, rater.role).index(rater.role))


def rater_pairs(raters: Sequence[Rater]) -> list[tuple[Rater, Rater]]:
    """Each pair as (reference, rater). Settled answers are not paired with their reviewers."""
    return [
        (reference, rater)
        for reference, rater in combinations(references_first(raters), 2)
        if not (reference.role == Role.SETTLED and rater.role == Role.REVIEWER)
    ]


def examples_of(*raters: Rater) -> set[str]:
    return {key for r in raters if not r.is_human for key in r.config.get("examples", ())}


def outside(grid: AnswerGrid, subjects: Collection[str]) -> Mask:
    return np.array([s.key not in subjects for s in grid.subjects], dtype=bool)[:, None, None]


def agreement_between(
    study: Study,
    reference: Rater,
    rater: Rater,
    *,
    level: int | None = None,
    for_set: bool = False,
    leave_out: Collection[str] = (),
    blind_first: bool = False,
) -> Agreement:
    """Compare any two raters, also old versions and experiments, on what both answered.

    Subjects in `leave_out` are not counted, nor are either judge's examples. With `blind_first`,
    the reference's blind answers stand even where they were changed later.
    """
    lineup = study.lineup
    x, y = (grid_of(study, r, lineup, for_set=for_set).narrowed(level) for r in (reference, rater))
    if blind_first:
        x = as_given_blind(study, reference, for_set=for_set).narrowed(level)
    shared = x.answered & y.answered & outside(x, leave_out)
    counted = shared & outside(x, examples_of(reference, rater))
    both, first, second = (x.once(counted & cells) for cells in (counted, x.failing, y.failing))
    tables = _tables(both, first, second)
    fatal = [x.any_fatal(cells) for cells in (both, first, second)]
    split = first != second
    helped = _assisted(study, reference, x, rater) | _assisted(study, rater, y, reference)
    gaps = np.abs(x.values - y.values)[counted & both] if study.rubric.weighted else np.empty(0)
    judged = (y.answered_at > 0)[..., None] & (not rater.is_human)
    in_scope = judged & outside(x, {*leave_out, *examples_of(reference, rater)})
    unchecked = x.once(x.failing & in_scope) & ~first
    all_fatal = _tables(*map(x.any_fatal, (both | unchecked, first | unchecked, second)))
    return Agreement(
        reference,
        rater,
        grid=x,
        overall=Tally(tables.sum(axis=1), split.any(axis=2)),
        criteria={c.id: Tally(tables[:, i], split[..., i]) for i, c in enumerate(x.criteria)},
        fatal=Tally(_tables(*fatal), fatal[1] != fatal[2]),
        assisted=int((helped & counted.any(axis=2)).any(axis=1).sum()),
        examples=int((shared & ~counted).any(axis=(1, 2)).sum()),
        score_gap=float(100 * gaps.mean()) if gaps.size else None,
        unchecked={c.id: int(unchecked[..., i].sum()) for i, c in enumerate(x.criteria)},
        all_fatal=Counts(*all_fatal.sum(axis=0).tolist()),
    )


def _tables(both: Mask, first: Mask, second: Mask) -> NDArray[np.int64]:
    """`Counts` on a new last axis, summed over the arms."""
    cells = (first & second, first & ~second, ~first & second, both & ~first & ~second)
    return np.stack([kind.sum(axis=1) for kind in cells], axis=-1)


def _assisted(study: Study, rater: Rater, grid: AnswerGrid, other: Rater) -> Mask:
    """By subject and arm, where a reviewer was not blind, or had seen `other`'s verdicts."""
    if not rater.is_human:
        return np.zeros_like(grid.assisted)
    sightings = study.store.sightings.find(reviewer=rater.id, rater=other.id)
    seen = {sighting.subject: sighting.at for sighting in reversed(sightings)}
    never = np.iinfo(np.int64).max
    since = np.array([seen.get(subject.key, never) for subject in grid.subjects], dtype=np.int64)
    return grid.assisted | (grid.answered_at > since[:, None])


class GroupAgreement(NamedTuple):
    """Krippendorff's alpha among three or more raters."""

    raters: Sequence[Rater]
    clusters: int
    overall: float | None
    criteria: Mapping[str, float | None]


def group_agreements(
    study: Study, raters: Sequence[Rater], level: int | None = None
) -> list[GroupAgreement]:
    """Alpha among all raters, and among the reviewers alone, where there are three or more.

    Juries and settled answers are made from the others' verdicts, so they would only echo them.
    """
    own = [rater for rater in raters if rater.role not in (Role.SETTLED, Role.JURY)]
    grids = {rater: grid_of(study, rater).narrowed(level) for rater in own}
    everyone = [rater for rater in own if grids[rater].answered.any()]
    reviewers = [rater for rater in everyone if rater.is_human]
    groups = [everyone] if reviewers == everyone else [everyone, reviewers]
    return [_group({r: grids[r] for r in group}) for group in groups if len(group) >= 3]


def _group(grids: Mapping[Rater, AnswerGrid]) -> GroupAgreement:
    answers = []
    for rater, grid in grids.items():
        counted = grid.answered & outside(grid, examples_of(rater))
        answers.append(np.where(grid.once(counted), grid.once(grid.failing), np.nan))
    data, raters = np.stack(answers), len(grids)
    shared = (~np.isnan(data)).sum(axis=0) >= 2
    overall = krippendorff_alpha(data.reshape(raters, -1))
    criteria = {
        criterion.id: krippendorff_alpha(data[..., i].reshape(raters, -1))
        for i, criterion in enumerate(grid.criteria)
    }
    return GroupAgreement(list(grids), int(shared.any(axis=(1, 2)).sum()), overall, criteria)


class Objections(NamedTuple):
    failing: int
    verdicts: int

    @property
    def almost_nothing(self) -> bool:
        most = max(1, _ALMOST_NOTHING * self.verdicts)
        return self.verdicts >= _ENOUGH_VERDICTS and self.failing <= most


def objections(study: Study, rater: Rater) -> Objections:
    grid = grid_of(study, rater)
    return Objections(int(grid.once(grid.failing).sum()), int(grid.once(grid.answered).sum()))


def arms_written_by(study: Study, judge: Rater) -> list[Arm]:
    model = _bare(judge.config.get("model"))
    return [arm for arm in study.lineup.arms if model and _bare(arm.made.get("model")) == model]


def _bare(model: object) -> str:
    """Routers put the provider before the model's name."""
    return str(model or "").rpartition("/")[2].lower()


class BeforeAndAfter(NamedTuple):
    before: Agreement
    after: Agreement
    examples: int


def before_and_after(study: Study, reviewer: Rater, name: str) -> BeforeAndAfter:
    """The judge's last two versions against the reviewer, on the clusters that both have judged."""
    pair = [rater for rater in judging.versions(study, name) if study.sheet(rater)][-2:]
    if len(pair) < 2:
        raise UserError(
            t("{name} has no earlier version to compare with.", name=name),
            t("Change its prompt or add examples, and run it again."),
        )
    examples = examples_of(*pair)
    lineup, (old, new) = study.lineup, map(study.sheet, pair)
    left_out = examples | {
        subject.key
        for subject in lineup.clusters()
        if any(old.marks(e).keys() != new.marks(e).keys() for e in lineup.entries(subject))
    }
    before, after = (agreement_between(study, reviewer, r, leave_out=left_out) for r in pair)
    return BeforeAndAfter(before, after, len(examples))


class RankAgreement(NamedTuple):
    reference: Rater
    rater: Rater
    arms: int
    clusters: int
    labels_differ: int
    """In how many of those clusters the arms have different labels."""
    tau: float | None
    rho: float | None

    @property
    def grade(self) -> str | None:
        if self.tau is None:
            return None
        return next(grade for least, grade in _GRADES if round(self.tau, 9) >= least)


def rank_agreement(
    study: Study, reference: Rater, rater: Rater, filters: StatsFilter
) -> RankAgreement | None:
    """Compare rankings on the labels and criteria that both answered. None under two arms."""
    lineup = study.lineup
    arms = filters.chosen_arms(lineup.arms)
    x, y = (grid_of(study, r, lineup).narrowed(filters.level, arms) for r in (reference, rater))
    shared = x.answered & y.answered & outside(x, examples_of(reference, rater))
    first, second = x.rates(shared), y.rates(shared)
    ranked = ~np.isnan(first).all(axis=0)
    if ranked.sum() < 2:
        return None
    means = mean_of_known(first[:, ranked]), mean_of_known(second[:, ranked])
    scored = ~np.isnan(first).all(axis=1)
    return RankAgreement(
        reference,
        rater,
        int(ranked.sum()),
        int(scored.sum()),
        int((np.ptp(x.wordings[scored][:, ranked], axis=1) > 0).sum()),
        kendall_tau(*means),
        spearman_rho(*means),
    )
