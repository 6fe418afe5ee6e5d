"""Reads filings and spot checks into what contracts on `fit` work on."""

from collections import defaultdict
from collections.abc import Sequence

from labeltui.contracts.fit import FilingHistory, NamedLabels, SpotHistory, fit_key
from labeltui.contracts.history import History
from labeltui.contracts.scope import CoveredLabels
from labeltui.model.filing import LabelList, unit_key
from labeltui.model.ids import digest
from labeltui.model.tree import Arm
from labeltui.study import coverage
from labeltui.study.core import Study


class FitHistories:
    """A judge's filings are read once, and again only when there are more."""

    def __init__(self) -> None:
        self._filings: dict[str, dict[str, list[NamedLabels]]] = {}
        self._read: dict[str, tuple[int, int]] = {}
        """By judge, the last row and the latest time."""

    def of(self, study: Study, rater: str) -> History:
        if study.all_raters()[rater].is_human:
            checks = coverage.spot_answers(study).standing()
            return SpotHistory(check for check in checks if check.reviewer == rater)
        by_argument = self._filings.setdefault(rater, defaultdict(list))
        row, last_at = self._read.get(rater, (0, 0))
        row, new = study.store.filings.since(row, rater=rater)
        for filing in new:
            labels = coverage.label_list(study, filing.label_list).labels
            named = frozenset(digest(labels[pick]) for pick in filing.picks)
            by_argument[filing.argument].append(NamedLabels(filing.at, filing.label_list, named))
            last_at = max(last_at, filing.at)
        self._read[rater] = row, last_at
        return FilingHistory(lambda unit: by_argument.get(unit.partition("/")[0], ()), last_at)


def covered_arguments(study: Study, arms: Sequence[Arm], level: int) -> CoveredLabels:
    """The distinct arguments of one level, in the spot check's order."""
    tree = study.lineup.tree
    if level not in tree.levels:
        return CoveredLabels(tree.id, {})
    layout = coverage.layout_of(study, tree, level)
    order = coverage.in_random_order(study, layout.seats)
    units = {unit_key(key, level): layout.clusters_of(key) for key in order}
    keys = {}
    for arm in arms:
        list_id = LabelList.of(arm.labels[cluster.key].text for cluster in layout.clusters).id
        keys[arm.name] = {
            unit: fit_key((arm.labels[key].text for key in own), list_id)
            for unit, own in units.items()
        }
    groups = {
        "level": dict.fromkeys(units, str(level)),
        "cluster": {unit: tree.top_of(tree.by_key[own[0]]).id for unit, own in units.items()},
    }
    return CoveredLabels(tree.id, keys, groups)
