"""Coverage in sentences and tables. Importing this loads no numpy."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from labeltui.model.filing import Placement
from labeltui.model.interval import Interval
from labeltui.model.tree import Arm, Origin
from labeltui.study import comparing, coverage, filing
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.text.page import Block, Note, Span, Table
from labeltui.views.contract_terms import change_warning
from labeltui.views.figures import (
    LabelLink,
    heading,
    headline,
    k_of_n,
    muted,
    names,
    percent,
    warning,
)

C = TypeVar("C", "coverage.LevelCoverage", "coverage.PeopleCoverage")
_LOSERS = 10
# With fewer labels, a fair one is named for half of the arguments too.
_CATCH_ALL_AMONG = 4


def speaks_for(level: int, share: str) -> str:
    if level == 1:
        return t("The top-level labels speak for {share} of the arguments.", share=share)
    return t(
        "The level-{level} labels speak for {share} of the arguments.", level=level, share=share
    )


def range_words(interval: Interval) -> str:
    return t("{low} to {high}", low=percent(interval.low), high=percent(interval.high))


def statement(measured: coverage.LevelCoverage) -> str:
    share = percent(measured.share)
    is_rough = measured.is_sample or measured.predating
    return speaks_for(measured.level, t("about {share}", share=share) if is_rough else share)


def people_statement(people: coverage.PeopleCoverage, *, brief: bool = False) -> str:
    low, high = map(percent, people.interval)
    basis = tn(
        "That is by people, from {n} answer.",
        "That is by people, from {n} answers.",
        people.answered,
    )
    share = low if low == high else range_words(people.interval)
    return sentences([speaks_for(people.level, share), basis * (not brief)])


def not_measured() -> str:
    return t(
        "Coverage is not measured yet. Have an LLM file the arguments (`labeltui coverage STUDY "
        "--model M`, or the Labels screen), or do a spot check in the app."
    )


def doubts(measured: coverage.LevelCoverage) -> Iterator[str]:
    """Reasons not to take the figure at its word, the gravest first."""
    if measured.near_chance:
        yield t(
            "This is close to guessing: {judge} named {chance} of the labels for each argument, "
            "so naming them at random would score {chance}.",
            judge=measured.filer.name,
            chance=percent(measured.chance),
        )
    if outdated := sum(own.outdated for own in measured.by_cluster.values()):
        yield tn(
            "{n} fixed label still counts with its old wording. Measure again.",
            "{n} fixed labels still count with their old wording. Measure again.",
            outdated,
        )
    for key, own in measured.by_cluster.items():
        draws_most = 2 * own.filed_under > measured.asked >= 4 * own.own_filed_under
        if draws_most and len(measured.by_cluster) >= _CATCH_ALL_AMONG and not measured.near_chance:
            yield t(
                "The label of {id} is a catch-all: {n:,} arguments were filed under it, and only "
                "{k:,} of them are its own.",
                id=measured.arm.cluster_ids[key],
                n=own.filed_under,
                k=own.own_filed_under,
            )
    if measured.predating:
        yield t(
            "{count} filings were made before a label changed.",
            count=k_of_n(measured.predating, measured.asked),
        )
    if "sizes" in measured.arm.made:
        yield t("The source lists only typical arguments, which fit better than the rest.")
    elif measured.is_sample:
        yield t(
            "{count} arguments were filed, and each stands for others of its cluster.",
            count=k_of_n(measured.asked, measured.clustered),
        )
    if measured.offered < (labels := len(measured.labels.now.labels)) and not measured.predating:
        yield t(
            "The {n:,} labels were offered in groups of neighbours, {k} at most, which is easier "
            "than choosing among all.",
            n=labels,
            k=measured.offered,
        )
    if measured.arm.unclustered is None:
        yield t(
            "The study does not know how many arguments were left out. Import the source again."
        )


def _place(arms: str, level: int) -> str:
    return t("{arms}, level {level}", arms=arms, level=level)


def _named(found: Iterable[C], doubts_of: Callable[[C], Iterable[str]]) -> Iterator[str]:
    """Each doubt once, after the arms that it is about."""
    arms: dict[tuple[int, str], list[str]] = {}
    for each in found:
        for text in doubts_of(each):
            arms.setdefault((each.level, text), []).append(each.arm.name)
    yield from (f"{_place(listed(own), level)}: {text}" for (level, text), own in arms.items())


def _overlaps(gaps: Iterable[comparing.CoverageGap]) -> Iterator[str]:
    overlapping = (gap for gap in gaps if gap.overlap)
    for level, own in groupby(overlapping, lambda gap: gap.a.level):
        pairs = [f"{gap.a.arm.name} / {gap.b.arm.name}" for gap in own]
        yield t(
            "On level {level} these ranges overlap, so the figures alone name no winner: {pairs}.",
            level=level,
            pairs=listed(pairs[:3])
            + (" " + t("and {n} more", n=len(pairs) - 3)) * (len(pairs) > 3),
        )


def people_doubts(people: coverage.PeopleCoverage) -> Iterator[str]:
    if unsure := len(people.checked) - people.answered:
        yield tn(
            "{n} argument has no sure answer yet, which widens the range.",
            "{n} arguments have no sure answer yet, which widens the range.",
            unsure,
        )
    if people.assisted:
        yield tn(
            "{n} answer was given after seeing the judge's filing, and may lean its way.",
            "{n} answers were given after seeing the judge's filing, and may lean its way.",
            people.assisted,
        )


def warnings(report: comparing.CoverageReport) -> Iterator[str]:
    for measured, gaps in report.by_judge():
        lead = f"{measured[0].filer.name}: " * (len(report.by_judge()) > 1)
        yield from (lead + text for text in (*_named(measured, doubts), *_overlaps(gaps)))
    yield from _named(report.people, people_doubts)


def gap_statement(gap: comparing.CoverageGap) -> str:
    a, b, by_argument, by_cluster = gap.a.arm.name, gap.b.arm.name, gap.by_argument, gap.by_cluster
    if by_argument is None:
        said = [t("{a} and {b} cannot be paired by argument: compare their ranges.", a=a, b=b)]
    elif by_argument.lead:
        first, second = (a, b)[:: by_argument.lead]
        k, n = (by_argument.a_ahead, by_argument.b_ahead)[:: by_argument.lead]
        text = t(
            "{a} speaks for more of these arguments than {b}: {k:,} are found only with {a}, and "
            "{n:,} only with {b}.",
            a=first,
            b=second,
            k=k,
            n=n,
        )
        said = [text]
    else:
        said = [t("The gap between {a} and {b} may be luck.", a=a, b=b)]
    if by_cluster and by_cluster.lead:
        first, second = (a, b)[:: by_cluster.lead]
        said.append(t("Cluster by cluster, {a} labels better than {b}.", a=first, b=second))
    elif by_cluster and by_argument and by_argument.lead:
        said.append(t("That does not yet show which would label other data better."))
    k, n = (len(each.layout.clusters) for each in (gap.a, gap.b))
    if k != n:
        said.append(t("{a} has {k:,} labels and {b} has {n:,}.", a=a, b=b, k=k, n=n))
    return sentences(said)


def _leads(gaps: Sequence[comparing.CoverageGap]) -> Iterator[str]:
    """What the paired tests of one level show. Many pairs are summed up by their winners."""
    if len(gaps) < 2:
        yield from map(gap_statement, gaps)
        return
    ahead: dict[str, list[Arm]] = {}
    better: dict[str, list[Arm]] = {}
    for gap in sorted(gaps, key=lambda gap: (-gap.a.share, -gap.b.share)):
        for test, leads in ((gap.by_argument, ahead), (gap.by_cluster, better)):
            if test and test.lead:
                first, second = (gap.a.arm, gap.b.arm)[:: test.lead]
                leads.setdefault(first.name, []).append(second)
    for name, others in ahead.items():
        yield t("{a} speaks for more of these arguments than {b}.", a=name, b=names(others))
    if sum(map(len, ahead.values())) < len(gaps):
        yield t("Any other gap may be luck.") if ahead else t("Every gap may be luck.")
    for name, others in better.items():
        yield t("Cluster by cluster, {a} labels better than {b}.", a=name, b=names(others))
    if ahead and not better:
        yield t("That does not yet show which would label other data better.")
    if len({len(each.layout.clusters) for gap in gaps for each in (gap.a, gap.b)}) > 1:
        yield t("The trees differ in their number of labels, and more labels can say more.")


def summary(report: comparing.CoverageReport) -> str:
    """The answer in a sentence: about the highest level, by a judge or else by people."""
    if report.measured:
        judged = report.by_judge()[0][0]
        top = [each for each in judged if each.level == judged[0].level]
        own = [each for each in top if each.arm.origin is not Origin.FIXES] or top
        best, worst = max(own, key=lambda e: e.share), min(own, key=lambda e: e.share)
        if len(own) > 1:
            text = t(
                "That is with {best}, the highest of {n} arms; with {worst} it is {share}.",
                best=best.arm.name,
                n=len(own),
                worst=worst.arm.name,
                share=percent(worst.share),
            )
            return sentences([statement(best), text if best.share > worst.share else ""])
        fixed = (
            t("With the fixes: about {share}.", share=percent(e.share)) for e in top if e not in own
        )
        return sentences([statement(best), *fixed])
    if not report.people:
        return not_measured()
    first = report.people[0]
    whose = t("Arm: {name}.", name=first.arm.name) * (len(report.people) > 1)
    return sentences([people_statement(first), whose])


def _span(share: float, interval: Interval) -> list[str | Span]:
    low, high = interval
    return [percent(share), Span(low, min(max(share, low), high), high), f"{low:.0%}-{high:.0%}"]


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
    return Table([*header, *[t("Left out")] * left_out, t("Chance")], rows)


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
        rows.append([cluster, k_of_n(own.lost, own.size), text or t("(no label)")])
        links[row, 0] = LabelLink(key, arm)
    if rows:
        yield heading(t("The labels that lose the most arguments"))
        yield Table([t("Cluster"), t("Not found"), t("Label")], rows, left=(0, 2), links=links)


def against_the_judge(people: coverage.PeopleCoverage) -> str:
    own, *others = map(people.confirmed, Placement)
    spoken_for, missed = (sum(column) for column in zip(*others, strict=True))
    if people.filer is None or not (n := own[1] + missed):
        return ""
    caught = missed - spoken_for
    return t(
        "People agree with {judge} on {agreed} arguments; a judge that never objects would get "
        "{silent}. It caught {caught} that people found unspoken for. People accepted the label "
        "for {own} that it found, {elsewhere} that it filed elsewhere, and {nowhere} that it "
        "filed nowhere.",
        judge=people.filer.name,
        agreed=k_of_n(own[0] + caught, n),
        silent=own[0] + spoken_for,
        caught=k_of_n(caught, caught + own[1] - own[0]),
        own=k_of_n(*own),
        elsewhere=k_of_n(*others[0]),
        nowhere=k_of_n(*others[1]),
    )


def people_table(people: Sequence[coverage.PeopleCoverage]) -> Table:
    rows = [
        [each.arm.name, str(each.level), f"{each.answered:,}", *_span(each.share, each.interval)]
        for each in people
    ]
    return Table([t("Arm"), t("Level"), t("Answers"), t("Spoken for"), "", t("Range")], rows)


def coverage_blocks(
    report: comparing.CoverageReport, *, with_labels: bool = True
) -> Iterator[Block]:
    yield headline(summary(report))
    for measured, gaps in report.by_judge():
        for level, group in groupby(measured, lambda each: each.level):
            own, pairs = list(group), [gap for gap in gaps if gap.a.level == level]
            yield heading(
                t("Level {level}, filed by {judge}", level=level, judge=own[0].filer.name)
            )
            yield _table(own)
            yield from map(warning, (*_named(own, doubts), *_overlaps(pairs)))
            yield from map(Note, _leads(pairs))
    if report.people:
        yield heading(t("Spot-checked by people"))
        yield people_table(report.people)
        yield from map(warning, _named(report.people, people_doubts))
        for each in report.people:
            if text := against_the_judge(each):
                yield Note(f"{_place(each.arm.name, each.level)}: {text}")
    if report.measured:
        yield from _losers(report.by_judge()[0][0]) if with_labels else ()
        yield muted(legend())
    if report.measured and report.people:
        text = t(
            "People see an argument with its own label, which is an easier test than finding it "
            "among all. Their figure is usually the higher one, and is not the same measure."
        )
        yield muted(text)


def legend() -> str:
    return t(
        "A judge put each argument under the labels that speak for it, not knowing its cluster. "
        "Own: under its own label. Elsewhere: only under others. Nowhere: under none. Chance: "
        "what naming as many labels at random would score. Ranges are 95%."
    )


def plan_warnings(plan: filing.FilingPlan) -> Iterator[str]:
    for name in plan.changed:
        yield t("{name} last filed with other settings, so its figures start afresh.", name=name)
    if cost := change_warning(plan.change_cost):
        yield cost
    for level, (k, n) in plan.sampled.items():
        text = t(
            "Level {level} is measured on a sample: {count} arguments.",
            level=level,
            count=k_of_n(k, n),
        )
        yield text
    if plan.grouped:
        yield t(
            "Above {n} labels, arguments are filed within groups of neighbouring clusters.",
            n=filing.MOST_LABELS,
        )
