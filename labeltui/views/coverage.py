"""Coverage in sentences. Importing this loads no numpy."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from labeltui.model.interval import Interval
from labeltui.model.tree import Arm, Origin
from labeltui.study import comparing, coverage, filing
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.views.contract_terms import change_warning
from labeltui.views.figures import (
    k_of_n,
    names,
    percent,
)

C = TypeVar("C", "coverage.LevelCoverage", "coverage.PeopleCoverage")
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
    labelled = measured.by_cluster.values()
    if unfiled := sum(not (own.asked or own.outdated) for own in labelled):
        yield t(
            "{count} clusters have no filing yet, so this may be far off.",
            count=k_of_n(unfiled, len(labelled)),
        )
    if measured.near_chance:
        yield t(
            "This is close to guessing: naming as many labels as {judge} did, but at random, "
            "would score {chance}.",
            judge=measured.filer.name,
            chance=percent(measured.chance),
        )
    if outdated := sum(own.outdated for own in labelled):
        yield tn(
            "{n} fixed label still counts with its old wording. Measure again.",
            "{n} fixed labels still count with their old wording. Measure again.",
            outdated,
        )
    for key, own in measured.by_cluster.items():
        draws_most = 2 * own.filed_under > measured.asked >= 4 * own.own_filed_under
        if draws_most and len(measured.by_cluster) >= _CATCH_ALL_AMONG and not measured.near_chance:
            yield t(
                "The label of cluster {id} is a catch-all: {n:,} arguments were filed under it, "
                "and only {k:,} of them are its own.",
                id=measured.arm.cluster_ids[key],
                n=own.filed_under,
                k=own.own_filed_under,
            )
    if measured.predating:
        yield t(
            "{count} filings were made before the labels last changed, so the figure is rough.",
            count=k_of_n(measured.predating, measured.asked),
        )
    if "sizes" in measured.arm.made:
        yield t("The source lists only typical arguments, which fit better than the rest.")
    elif measured.is_sample and not measured.predating:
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


def place_words(arms: str, level: int) -> str:
    return t("{arms}, level {level}", arms=arms, level=level)


def with_arms(found: Iterable[C], doubts_of: Callable[[C], Iterable[str]]) -> Iterator[str]:
    """Each doubt once, after the arms that it is about."""
    arms: dict[tuple[int, str], list[str]] = {}
    for each in found:
        for text in doubts_of(each):
            arms.setdefault((each.level, text), []).append(each.arm.name)
    yield from (f"{place_words(listed(own), level)}: {text}" for (level, text), own in arms.items())


def overlaps(gaps: Iterable[comparing.CoverageGap]) -> Iterator[str]:
    overlapping = sorted((g for g in gaps if g.overlap), key=lambda g: (g.a.level, -g.a.share))
    for level, own in groupby(overlapping, lambda gap: gap.a.level):
        pairs = [f"{gap.a.arm.name} / {gap.b.arm.name}" for gap in own]
        yield t(
            "On level {level} these ranges overlap: {pairs}. Only a test argument by argument can "
            "tell them apart.",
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
        yield from (lead + text for text in (*with_arms(measured, doubts), *overlaps(gaps)))
    yield from with_arms(report.people, people_doubts)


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


def leads(gaps: Sequence[comparing.CoverageGap]) -> Iterator[str]:
    """What the paired tests of one level show. Many pairs are summed up by their winners."""
    if len(gaps) < 2:
        yield from map(gap_statement, gaps)
        return
    ahead: dict[str, list[Arm]] = {}
    better: dict[str, list[Arm]] = {}
    for gap in sorted(gaps, key=lambda gap: (-gap.a.share, -gap.b.share)):
        for test, winners in ((gap.by_argument, ahead), (gap.by_cluster, better)):
            if test and test.lead:
                first, second = (gap.a.arm, gap.b.arm)[:: test.lead]
                winners.setdefault(first.name, []).append(second)
    for name, others in ahead.items():
        yield t("Argument by argument, {a} speaks for more than {b}.", a=name, b=names(others))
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
