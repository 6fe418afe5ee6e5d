"""The page about coverage, for `labeltui coverage`, Stats, `status` and the report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from labeltui.model.filing import Placement
from labeltui.model.interval import Interval
from labeltui.model.tree import Arm, Origin
from labeltui.study import comparing, coverage
from labeltui.text.catalogue import t
from labeltui.text.page import Block, Note, Span, Table
from labeltui.views.coverage import (
    doubts,
    leads,
    overlaps,
    people_doubts,
    place_words,
    summary,
    with_arms,
)
from labeltui.views.figures import (
    LabelLink,
    heading,
    headline,
    k_of_n,
    muted,
    names,
    percent,
    percent_range,
    warning,
    within_bounds,
)

_LOSERS = 10


def _span(share: float, interval: Interval) -> list[str | Span]:
    low, high = within_bounds(interval)
    return [percent(share), Span(low, min(max(share, low), high), high), percent_range(interval)]


def _named(table: Table, arms: Sequence[Arm], by_arm: bool) -> Table:
    """A single report needs no first column, unless that tells it from the same with fixes."""
    if by_arm:
        return table
    if len({arm.id for arm in arms}) > 1:
        return replace(table, header=["", *table.header[1:]])
    return replace(table, header=table.header[1:], rows=[row[1:] for row in table.rows], left=())


def _table(measured: Sequence[coverage.LevelCoverage]) -> Table:
    """Arms with the same labels on a level share a row."""
    alike: dict[object, list[coverage.LevelCoverage]] = {}
    for each in sorted(measured, key=lambda each: -each.share):
        same = each.arm.tree, each.share, *each.labels.texts.values()
        alike.setdefault(same, []).append(each)
    left_out = any(each.unclustered for each in measured)
    header = [
        t("Arm"),
        t("Labels"),
        t("Own"),
        "",
        t("Range"),
        t("Elsewhere"),
        t("Nowhere"),
    ]
    rows = [
        [
            names(one.arm for one in group),
            f"{len(each.layout.clusters):,}",
            *_span(each.share, each.interval),
            percent(each.part(Placement.ELSEWHERE)),
            percent(each.part(Placement.NOWHERE)),
            *[percent(each.unclustered / each.arguments)] * left_out,
            percent(each.chance),
        ]
        for group in alike.values()
        for each in group[:1]
    ]
    return Table([*header, *[t("Left out")] * left_out, t("Chance")], rows, in_percent=True)


def _losers(measured: Sequence[coverage.LevelCoverage]) -> Iterator[Block]:
    fixed = {each.arm.source for each in measured if each.arm.origin is Origin.FIXES}
    standing = [each for each in measured if each.arm.id not in fixed]
    several = len({each.arm.id for each in standing}) > 1
    found: dict[tuple[str, str], tuple[Arm, coverage.ClusterCoverage]] = {}
    for whole, own in coverage.losing_most(standing):
        found.setdefault((own.cluster.key, whole.labels.texts[own.cluster.key]), (whole.arm, own))
    rows, links = [], {}
    for row, ((key, text), (arm, own)) in enumerate(list(found.items())[:_LOSERS]):
        cluster = f"{arm.name} " * several + arm.cluster_ids[key]
        lost = k_of_n(own.lost, own.size)
        lost = t("about {share}", share=lost) if own.asked < own.size else lost
        rows.append([cluster, lost, text or t("(no label)")])
        links[row, 0] = LabelLink(key, arm)
    if rows:
        yield heading(t("The labels that lose the most arguments"))
        yield Table([t("Cluster"), t("Not found"), t("Label")], rows, left=(0, 2), links=links)


def against_the_judge(people: coverage.PeopleCoverage) -> str:
    own, *others = map(people.confirmed, Placement)
    if people.filer is None or not (counts := comparing.spot_counts(people)).n:
        return ""
    return t(
        "People agree with {judge} on {agreed} arguments; a judge that never objects would get "
        "{silent}. It caught {caught} that people found unspoken for. People accepted the label "
        "for {own} that it found, {elsewhere} that it filed elsewhere, and {nowhere} that it "
        "filed nowhere.",
        judge=people.filer.name,
        agreed=k_of_n(counts.caught + counts.both_fine, counts.n),
        silent=counts.fine,
        caught=k_of_n(counts.caught, counts.faults),
        own=k_of_n(*own),
        elsewhere=k_of_n(*others[0]),
        nowhere=k_of_n(*others[1]),
    )


def people_table(people: Sequence[coverage.PeopleCoverage]) -> Table:
    rows = [
        [each.arm.name, str(each.level), f"{each.answered:,}", *_span(each.share, each.interval)]
        for each in people
    ]
    return Table(
        [t("Arm"), t("Level"), t("Answers"), t("Spoken for"), "", t("Range")], rows, in_percent=True
    )


def coverage_blocks(
    report: comparing.CoverageReport, *, with_labels: bool = True, by_arm: bool = True
) -> Iterator[Block]:
    yield headline(summary(report))
    for measured, gaps in report.by_judge():
        for level, group in groupby(measured, lambda each: each.level):
            own, pairs = list(group), [gap for gap in gaps if gap.a.level == level]
            yield heading(
                t("Level {level}, filed by {judge}", level=level, judge=own[0].filer.name)
            )
            yield _named(_table(own), [each.arm for each in own], by_arm)
            yield from map(warning, (*with_arms(own, doubts), *overlaps(pairs)))
            yield from map(Note, leads(pairs))
    if report.people:
        yield heading(t("Spot-checked by people"))
        yield _named(people_table(report.people), [each.arm for each in report.people], by_arm)
        yield from map(warning, with_arms(report.people, people_doubts))
        for each in report.people:
            if text := against_the_judge(each):
                yield Note(f"{place_words(each.arm.name, each.level)}: {text}")
    if report.measured:
        yield from _losers(report.by_judge()[0][0]) if with_labels else ()
        yield muted(legend())
    if report.measured and report.people:
        text = t(
            "People see an argument with its own label, which is an easier test than finding it "
            "among all. Their figure is usually the higher one, and is not the same measure. It "
            "is adjusted by how the judge filed the arguments that were not checked."
        )
        yield muted(text)


def legend() -> str:
    return t(
        "A judge put each argument under the labels that speak for it, not knowing its cluster. "
        "Own: under its own label. Elsewhere: only under others. Nowhere: under none. Chance: "
        "what naming as many labels at random would score. Ranges are 95%."
    )
