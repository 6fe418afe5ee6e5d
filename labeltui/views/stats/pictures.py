"""The pictures of the Results tab."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from statistics import fmean

from labeltui import views
from labeltui.model.tree import Arm
from labeltui.study import ab, comparing, coverage, diffing
from labeltui.study.comparing import ArmRatings, CoverageReport, LabelCounts, Ranking
from labeltui.text.catalogue import t
from labeltui.text.page import Block, Span, Table
from labeltui.views.figures import heading, k_of_n, percent
from labeltui.views.stats import arms, criteria, ratings
from labeltui.views.stats.digest import bar


def score_ranges(ranking: Ranking) -> Table:
    scores = [*ranking.scores, *(score for score in ranking.elsewhere if score.n)]
    columns: dict[str, Sequence[str | Span]] = {
        t("Arm"): [s.arm.name + " *" * (s in ranking.elsewhere) for s in scores],
        t("Score"): [percent(s.mean, "-") for s in scores],
        t("Likely range"): list(map(arms.range_text, scores)),
    }
    if any(s.interval for s in scores):
        columns[""] = list(map(arms.span_of, scores))
    if any(s.fatal_rate is not None for s in scores):
        columns[t("Serious faults")] = [percent(s.fatal_rate, "-") for s in scores]
    if any(s.unjudged for s in scores):
        columns[t("Judged")] = list(map(arms.judged_share, scores))
    return Table(list(columns), list(zip(*columns.values(), strict=True)), in_percent=True)


def vote_bars(votes: Sequence[ab.AbResult], arm: Arm, width: int) -> Table:
    """A row for each test of this arm, with its share of the votes or stars."""
    rows = []
    for each in votes:
        if isinstance(each, ab.PairResult) and any(each.score):
            counts, voter, digits = list(map(float, each.score)), each.judge or "", 0
        elif isinstance(each, ab.StarResult) and all(each.stars):
            counts, voter, digits = list(map(fmean, each.stars)), t("stars"), 1
        else:
            continue
        if arm.id in (each.a.id, each.b.id):
            (k, n), other = (counts, each.b) if each.a.id == arm.id else (counts[::-1], each.a)
            drawn = bar(k / (k + n), width)
            rows.append([arm.name, f"{k:.{digits}f}", drawn, f"{n:.{digits}f}", other.name, voter])
    return Table([""] * 6, rows, left=(0, 2, 4, 5))


def label_bars(counts: LabelCounts, width: int) -> Table:
    parts = (
        (t("Need a fix"), counts.to_fix, True),
        (t("Doubtful"), counts.doubtful, True),
        (t("Dealt with"), counts.dealt_with, False),
        (t("No fault found"), counts.clean, True),
        (t("Not checked"), counts.unchecked, False),
    )
    rows = [
        [name, f"{n:,}", bar(n / counts.total, width + 40)]
        for name, n, always in parts
        if n or always
    ]
    return Table(["", "", ""], rows, left=(0, 2))


def rating_bars(rated: Sequence[ArmRatings], width: int, *, by_arm: bool) -> Table:
    rows = [
        [
            *[each.arm.name] * by_arm,
            ratings.what_was_rated(each),
            bar(each.mean, width),
            ratings.mean_text(each),
            k_of_n(each.faulty, each.items),
        ]
        for each in rated
    ]
    header = [*[t("Arm")] * by_arm, t("Rated"), "", t("Mean"), t("Rated low")]
    return Table(header, rows, left=range(2 + by_arm))


def coverage_bars(report: CoverageReport, width: int, *, by_arm: bool) -> Table:
    measured: Sequence[coverage.LevelCoverage | coverage.PeopleCoverage] = (
        report.by_judge()[0][0] if report.measured else report.people
    )
    rows = [
        [
            *[each.arm.name] * by_arm,
            t("Level {level}", level=each.level),
            bar(each.share, width),
            percent(each.share),
        ]
        for each in sorted(measured, key=lambda each: (each.level, -each.share))
    ]
    return Table([""] * len(rows[0]), rows, left=range(2 + by_arm))


def run_bars(found: diffing.RunDiff, level: diffing.LevelDiff, width: int) -> Table:
    """Each share in the old run and in the new, unless it is nil in both."""
    rows = []
    for title, measure in views.diff_page.shares(found, level):
        if measure.old or measure.new or measure.gauge is diffing.Gauge.FLAGGED:
            trend = views.diff_page.signed_trend(measure)
            rows.append([title, t("old"), bar(measure.old, width), percent(measure.old), ""])
            rows.append(["", t("new"), bar(measure.new, width), percent(measure.new), trend])
    return Table([t("Arguments"), "", "", "", ""], rows, left=(0, 1, 2, 4))


def fault_bars(ranking: Ranking, width: int) -> list[Block]:
    """For a single report, the most common fault first."""
    arm, rows, links = criteria.report_arm(ranking), [], {}
    for row, (criterion, k, n) in enumerate(criteria.common_faults(ranking.grids, arm)):
        name = criterion.fault_name
        rows.append([name, bar(k / n, width), k_of_n(k, n)])
        links[row, 0] = criteria.failing_labels(ranking, ranking.grids, criterion, arm, name)
    table = Table(["", "", ""], rows, left=(0, 1), links=links)
    return [heading(t("Faults found")), table] if rows else []


def head_to_head(pairs: Sequence[comparing.Comparison]) -> Iterator[Block]:
    def result(pair: comparing.Comparison) -> str:
        if pair.winner:
            return "✓ " + t("more than luck")
        return t("could be luck") if pair.could_differ else t("same labels")

    rows = [[p.a.name, p.b.name, f"{p.a_ahead}-{p.b_ahead}", result(p)] for p in pairs]
    if rows:
        yield heading(t("Cluster by cluster"))
        yield Table([t("Arm"), t("Against"), t("Won-lost"), ""], rows, left=(0, 1, 3))
