"""The labels of one arm with what raters found, the most urgent first."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from statistics import fmean
from typing import NamedTuple

from labeltui.judges.registry import kind_of
from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater
from labeltui.model.rubric import Criterion
from labeltui.model.tree import Arm, Cluster, Label
from labeltui.study.core import Study
from labeltui.study.fixing.conflicts import RivalFix, fix_conflicts
from labeltui.study.fixing.fixes import with_fixes
from labeltui.text.search import folded


class LabelState(StrEnum):
    """The most urgent first."""

    CONFLICT = "conflict"
    FATAL = "fatal"
    FLAGGED = "flagged"
    UNRATED = "unrated"
    CLEAN = "clean"
    FIXED = "fixed"
    FINE = "fine"


class RankedLabel(NamedTuple):
    cluster: Cluster
    entry: Entry
    """The label as it stands, fixed or not."""
    original: Label
    state: LabelState
    score_rate: float | None
    """The mean over the raters who scored it."""
    faults: Sequence[Criterion]
    rivals: Sequence[RivalFix] = ()

    @property
    def urgency(self) -> tuple[int, float, int]:
        harm = sum(abs(criterion.points) for criterion in self.faults) * self.entry.size
        return list(LabelState).index(self.state), -harm, -self.entry.size


@dataclass(frozen=True)
class LabelFilter:
    level: int | None = None
    criterion: str = ""
    states: Sequence[LabelState] = ()
    search: str = ""

    def passes(self, item: RankedLabel) -> bool:
        if self.level not in (None, item.cluster.level):
            return False
        if self.criterion and self.criterion not in (c.id for c in item.faults):
            return False
        if self.states and item.state not in self.states:
            return False
        words = folded(self.search).split()
        text = folded(" ".join([item.entry.cluster_id or "", *item.entry.label])) if words else ""
        return all(word in text for word in words)


def default_raters(study: Study, reviewer: Rater) -> list[Rater]:
    return [r for r in study.raters() if not kind_of(r).ends_blindness or r.id == reviewer.id]


def rank_labels(study: Study, arm: Arm, raters: Sequence[Rater]) -> list[RankedLabel]:
    lineup, fixes, current = study.lineup, study.fixes(arm), with_fixes(study, arm)
    sheets = [study.sheet(rater) for rater in raters]
    rivals = {conflict.subject: conflict.rivals for conflict in fix_conflicts(study, arm)}
    items = []
    for cluster in lineup.tree.clusters:
        entry = lineup.entry(lineup.subjects[cluster.key], current)
        judgments = [sheet.judgment(entry) for sheet in sheets]
        rates = [rate for j in judgments if (rate := j.score_rate) is not None]
        faults = list({c.id: c for judgment in judgments for c in judgment.faults}.values())
        if cluster.key in rivals:
            state = LabelState.CONFLICT
        elif fix := fixes.get(cluster.key):
            # A fix that was written back has nothing left to change, but keeps its wording.
            state = LabelState.FIXED if fix.text else LabelState.FINE
        elif faults:
            state = LabelState.FATAL if any(c.fatal for c in faults) else LabelState.FLAGGED
        else:
            state = LabelState.CLEAN if any(j.answered for j in judgments) else LabelState.UNRATED
        rate = fmean(rates) if rates else None
        original, others = arm.labels[cluster.key], rivals.get(cluster.key, ())
        items.append(RankedLabel(cluster, entry, original, state, rate, faults, others))
    return sorted(items, key=lambda item: item.urgency)


def as_tree(items: Iterable[RankedLabel]) -> list[RankedLabel]:
    """Each cluster followed by its children. Siblings keep their order."""
    items = list(items)
    present = {item.cluster.key for item in items}
    families = defaultdict(list)
    for item in items:
        parent = item.cluster.parent
        families[parent if parent in present else None].append(item)

    def below(parent: str | None) -> list[RankedLabel]:
        return [x for item in families[parent] for x in (item, *below(item.cluster.key))]

    return below(None)
