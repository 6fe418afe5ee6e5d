"""Coverage as JSON, for `labeltui coverage` and `status`."""

from typing import Any

from labeltui.model.filing import Placement
from labeltui.study import coverage
from labeltui.study.comparing import CoverageGap, CoverageReport, PairedTest
from labeltui.views import coverage as words

Row = dict[str, Any]


def coverage_data(report: CoverageReport) -> Row:
    return {
        "headline": words.summary(report),
        "coverage": list(map(_level, report.measured)),
        "labels": [
            _label(each, own) for each in report.measured for own in each.by_cluster.values()
        ],
        "comparisons": list(map(_gap, report.gaps)),
        "spot_checks": list(map(_people, report.people)),
        "warnings": list(words.warnings(report)),
    }


def status_part(report: CoverageReport) -> Row:
    return {
        "coverage": list(map(_level, report.measured)),
        "coverage_comparisons": list(map(_gap, report.gaps)),
        "coverage_warnings": list(words.warnings(report)),
        "spot_checks": list(map(_people, report.people)),
    }


def _level(each: coverage.LevelCoverage) -> Row:
    return {
        "arm": each.arm.name,
        "level": each.level,
        "rater": each.filer.name,
        "labels": len(each.layout.clusters),
        "arguments": each.arguments,
        "asked": each.asked,
        **{placement.value: each.counts[placement] for placement in Placement},
        "unclustered": each.unclustered,
        "share": each.share,
        **each.interval._asdict(),
        "chance": each.chance,
        "offered": each.offered,
        "predating": each.predating,
        "statement": words.statement(each),
    }


def _label(whole: coverage.LevelCoverage, own: coverage.ClusterCoverage) -> Row:
    return {
        "arm": whole.arm.name,
        "cluster_id": whole.arm.cluster_ids[own.cluster.key],
        "level": whole.level,
        "rater": whole.filer.name,
        "label": whole.labels.texts[own.cluster.key],
        "size": own.size,
        "asked": own.asked,
        **{placement.value: own.counts[placement] for placement in Placement},
        "share": own.share,
        "filed_under": own.filed_under,
        "own_filed_under": own.own_filed_under,
    }


def _gap(gap: CoverageGap) -> Row:
    def tested(test: PairedTest | None) -> Row | None:
        return test and test._asdict() | {"winner": {1: a, -1: b}.get(test.lead)}

    a, b = gap.a.arm.name, gap.b.arm.name
    return {
        "rater": gap.a.filer.name,
        "level": gap.a.level,
        "a": a,
        "b": b,
        "overlap": gap.overlap,
        "by_argument": tested(gap.by_argument),
        "by_cluster": tested(gap.by_cluster),
        "statement": words.gap_statement(gap),
    }


def _people(each: coverage.PeopleCoverage) -> Row:
    by_outcome = {
        placement.value: dict(zip(("spoken_for", "n"), each.confirmed(placement), strict=True))
        for placement in Placement
    }
    return {
        "arm": each.arm.name,
        "level": each.level,
        "drawn": len(each.checked),
        "answered": each.answered,
        "assisted": each.assisted,
        "share": each.share,
        **each.interval._asdict(),
        "judge": each.filer and each.filer.name,
        "by_outcome": each.filer and by_outcome,
        "statement": words.people_statement(each),
    }
