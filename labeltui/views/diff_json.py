"""Two runs as JSON."""

from typing import Any

from labeltui.study.diffing import ClusterMatch, Gauge, LevelDiff, Measure, RunDiff, Side, Trend
from labeltui.views import diff as words

Row = dict[str, Any]
_SHARES = (Gauge.UNCLUSTERED, Gauge.FLAGGED, Gauge.COVERAGE, Gauge.SPOT_CHECKS)


def diff_data(found: RunDiff) -> Row:
    pairing = found.pairing
    return {
        "headline": words.verdict(found),
        "worse": found.worse,
        "reasons": [words.reason(found, measure) for measure in found.trending(Trend.WORSE)],
        "warnings": list(words.warnings(found)),
        "old": _side(found.old),
        "new": _side(found.new),
        "arguments": {
            "shared": pairing.shared,
            "only_old": pairing.only_old,
            "only_new": pairing.only_new,
        },
        "paired": pairing.is_paired,
        "tolerance": found.tolerance,
        "measures": [_measure(found, measure) for measure in found.measures],
        "levels": [_level(found, level) for level in found.levels],
    }


def _side(side: Side) -> Row:
    clusters = [len(level) for level in side.tree.levels.values()]
    return {"arm": side.arm.name, "arguments": side.arguments, "clusters": clusters}


def _measure(found: RunDiff, measure: Measure) -> Row:
    return {
        "measure": measure.gauge,
        "level": measure.level,
        "old": measure.old,
        "new": measure.new,
        "p": measure.p,
        "result": measure.trend,
        "statement": words.finding(found, measure),
        "blamed": [
            {
                "run": "old" if blame.side is found.old else "new",
                "cluster_id": blame.side.id_of(blame.cluster),
                "label": blame.label,
                "arguments": blame.arguments,
            }
            for blame in measure.blamed
            if measure.harm > 0
        ],
    }


def _level(found: RunDiff, level: LevelDiff) -> Row:
    shares = {gauge.value: found.measure(gauge, level) for gauge in _SHARES}
    return {
        "old_level": level.old.level,
        "new_level": level.new.level,
        "ari": level.ari,
        **{name: own and {"old": own.old, "new": own.new} for name, own in shares.items()},
        "judge": level.filed[0].filer.name if level.filed else None,
        "matches": [_match(found, match) for match in level.matches],
    }


def _match(found: RunDiff, match: ClusterMatch) -> Row:
    return {
        "relation": match.relation,
        "old": list(map(found.old.id_of, match.old)),
        "new": list(map(found.new.id_of, match.new)),
        "old_labels": list(map(found.old.label_of, match.old)),
        "new_labels": list(map(found.new.label_of, match.new)),
        "reworded": match.reworded,
        "moved": match.moved,
    }
