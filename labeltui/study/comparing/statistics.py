"""All the statistics of a study under one filter. Each is computed when first asked for."""

from dataclasses import replace
from functools import cached_property

from labeltui.model.rater import Rater, Role
from labeltui.study.ab import AbResult, ab_results, results_in_view
from labeltui.study.comparing import agreement
from labeltui.study.comparing.agreement import Agreement, GroupAgreement, agreement_between
from labeltui.study.comparing.comparison import PositionBias, Ranking, position_bias, rank_arms
from labeltui.study.comparing.filters import Scorer, StatsFilter, scorers_of
from labeltui.study.comparing.gaps import CoverageReport, coverage_report
from labeltui.study.comparing.grids import grid_of
from labeltui.study.comparing.label_counts import LabelCounts, count_labels
from labeltui.study.comparing.scores import RatingsReport, ratings_report
from labeltui.study.comparing.trust import JudgeCheck, judge_checks
from labeltui.study.core import Study
from labeltui.study.judging import Stability, repeat_stability

# A rater who has scored this many clusters goes before a less trusted one with more.
_ENOUGH_CLUSTERS = 8


def statistics_of(study: Study, shown: StatsFilter) -> "Statistics":
    return study.recall(f"statistics:{shown}", lambda: Statistics(study, shown))


class Statistics:
    def __init__(self, study: Study, shown: StatsFilter) -> None:
        self.study, self.shown = study, shown
        self.lineup, self.rubric = study.lineup, study.rubric
        self.raters = agreement.references_first(study.raters_with_verdicts())
        self.scorers = scorers_of(self.raters)
        self.is_one_report = study.is_single_report and not study.is_two_runs
        """If so, there are no arms to speak of: only the report, and the same with its fixes."""

    @cached_property
    def ranking(self) -> Ranking | None:
        """By the chosen scorer, else by people before judges. None until there is a verdict."""

        def clusters(rater: Rater) -> int:
            grid = grid_of(self.study, rater).narrowed(self.shown.level)
            return min(int(grid.answered.any(axis=(1, 2)).sum()), _ENOUGH_CLUSTERS)

        if not self.raters:
            return None
        chosen = next((s for s in self.scorers if s.id == self.shown.rater), None)
        # Settled answers cover only what reviewers disagreed on, which is no fair sample.
        # Imported ones may be none either, and often answer too little to give a score.
        own = [r for r in self.raters if r.role not in (Role.SETTLED, Role.OUTSIDE)] or self.raters
        return rank_arms(self.study, chosen or Scorer((max(own, key=clusters),)), self.shown)

    @cached_property
    def rankings(self) -> list[Ranking]:
        if self.ranking is None or self.shown.rater:
            return [self.ranking] if self.ranking else []
        others = [scorer for scorer in self.scorers if scorer.id != self.ranking.scorer.id]
        ranked = (rank_arms(self.study, other, self.shown) for other in others)
        return [
            self.ranking,
            *(r for r in ranked if r.scored or r.scorer.raters[0].role != Role.OUTSIDE),
        ]

    @cached_property
    def set_ranking(self) -> Ranking | None:
        """The first that has scores for label sets."""
        if self.ranking and self.ranking.has_label_sets:
            return self.ranking
        return next((each for each in self.rankings if each.has_label_sets), None)

    @cached_property
    def label_counts(self) -> LabelCounts:
        return count_labels(self.study, self.shown.level, self.shown.viewer)

    @cached_property
    def judge_checks(self) -> list[JudgeCheck]:
        if (plain := replace(self.shown, rater=None, viewer=None)) != self.shown:
            return statistics_of(self.study, plain).judge_checks
        evidence = self.agreements, self.ratings.agreements, self.coverage.people
        return judge_checks(self.study, *evidence, self.shown.level)

    @cached_property
    def in_view(self) -> list[Rater]:
        return (
            list(self.ranking.scorer.raters) if self.shown.rater and self.ranking else self.raters
        )

    def _agreements(self, *, for_set: bool) -> list[Agreement]:
        found = [
            agreement_between(self.study, *pair, level=self.shown.level, for_set=for_set)
            for pair in agreement.rater_pairs(self.raters)
            if set(pair) & set(self.in_view)
        ]
        shared = [a for a in found if a.overall.counts.n]
        # Judges against people come first: that is what tells whether a judge can be trusted.
        return sorted(shared, key=lambda a: (not a.reference.is_human, a.rater.is_human))

    @cached_property
    def agreements(self) -> list[Agreement]:
        return self._agreements(for_set=False)

    @cached_property
    def set_agreements(self) -> list[Agreement]:
        return self._agreements(for_set=True)

    @cached_property
    def groups(self) -> list[GroupAgreement]:
        return agreement.group_agreements(self.study, self.raters, self.shown.level)

    @cached_property
    def ranks(self) -> list[tuple[agreement.RankAgreement, Agreement]]:
        return [
            (ranks, a)
            for a in self.agreements
            if (ranks := agreement.rank_agreement(self.study, a.reference, a.rater, self.shown))
        ]

    @cached_property
    def biases(self) -> list[PositionBias]:
        found = (position_bias(self.study, rater, self.shown.level) for rater in self.in_view)
        return [bias for bias in found if bias]

    @cached_property
    def coverage(self) -> CoverageReport:
        chosen = [arm for arm in self.lineup.arms if arm.id in self.shown.arms]
        return coverage_report(self.study, chosen, self.shown.level)

    @cached_property
    def ratings(self) -> RatingsReport:
        return ratings_report(self.study, self.shown.level)

    @cached_property
    def ab_tests(self) -> list[AbResult]:
        return ab_results(self.study)

    @cached_property
    def ab_in_view(self) -> list[AbResult]:
        """For screens: without the answers that would tell a reviewer which arm they picked."""
        return results_in_view(self.study)

    @cached_property
    def repeats(self) -> list[Stability]:
        found, names = repeat_stability(self.study), {rater.name for rater in self.in_view}
        return [each for each in found if not self.shown.rater or each.judge.name in names]
