"""Which filings count for one level of an arm.

Those made under exactly its labels do. After a fix, those made under its earlier labels fill the
gaps, so that fixing one label does not mean filing everything again.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from labeltui.model.filing import LabelList, Placement
from labeltui.model.rater import Rater
from labeltui.model.tree import Arm, Origin
from labeltui.store.filings import Filed
from labeltui.study.core import Study, versions_of
from labeltui.study.coverage.judges import filing_sheet
from labeltui.study.coverage.layout import LevelLayout, Seat


class StandingFiling(NamedTuple):
    named: Sequence[str]
    """The keys of the clusters whose labels were named, the best first."""
    chance: float
    """The share of the labels offered that were named."""
    filed: Filed
    outdated: bool
    """Whether the argument's own label has changed since."""
    changed: Set[str]
    """The clusters whose labels have."""

    def placement(self, seat: Seat | Sequence[str]) -> Placement:
        if not self.named:
            return Placement.NOWHERE
        return Placement.OWN if any(key in self.named for key in seat) else Placement.ELSEWHERE


class LevelLabels:
    """An arm's labels on one level, with the wordings that they had before."""

    def __init__(self, study: Study, arm: Arm, layout: LevelLayout) -> None:
        self.layout = layout
        self.texts = {cluster.key: arm.labels[cluster.key].text for cluster in layout.clusters}
        self.now = LabelList.of(self.texts.values())
        self._earlier = _earlier_texts(study, arm, self.texts)
        self._gone: dict[str, list[str]] = {}
        """The labels that other clusters once had, with the cluster that took each one over."""
        self._follow_versions(study, arm)

    def _follow_versions(self, study: Study, arm: Arm) -> None:
        """Add the past of a level that has lost clusters, or was read back with other ones."""
        latest, versions = self.layout.corrected, versions_of(study, arm)
        for old, keys in versions if versions[1:] or latest.changes else ():
            heir = study.corrected(old).heir if old.id != versions[-1].arm.id else str
            wordings = _wordings_of(study, old)
            for cluster in study.tree(old.tree).levels.get(self.layout.level, ()):
                texts = {old.labels[cluster.key].text, *wordings[cluster.key]}
                if (key := keys.get(cluster.key)) in self.texts:
                    # A label that somebody else has rewritten starts afresh.
                    if old.tree != arm.tree and versions[-1].arm.labels[key].text in texts:
                        self._earlier[key] |= texts
                else:
                    taker = latest.heir(keys.get(heir(cluster.key), ""))
                    self._gone |= {text: [taker] * (taker in self.texts) for text in texts}

    def owners(self, label_list: LabelList) -> list[list[str]] | None:
        """The clusters behind each label of a list. None unless the level once had these labels."""
        offered, owners = set(label_list.labels), defaultdict(list)
        for key, text in self.texts.items():
            earlier = self._earlier.get(key, set())
            had = offered & {text, *earlier}
            if not had and text and "" not in earlier:
                return None
            for wording in {text} if text in had else had:
                owners[wording].append(key)
        owners.update({text: self._gone[text] for text in offered & self._gone.keys() - {*owners}})
        return [owners[text] for text in label_list.labels] if owners.keys() == offered else None

    def changed_since(self, label_list: LabelList) -> set[str]:
        offered = {"", *label_list.labels}
        reworded = {key for key, text in self.texts.items() if text not in offered}
        lost = offered.difference(self.now.labels) if self._gone else ()
        return reworded.union(*(self._gone.get(text, ()) for text in lost))


def _wordings_of(study: Study, arm: Arm) -> dict[str, set[str]]:
    """By cluster, the labels that were written or proposed for it."""
    wordings: dict[str, set[str]] = defaultdict(set)
    for fix in study.store.fixes.find(arm=arm.id):
        wordings[fix.subject].update(filter(None, [fix.text]))
    for proposal in study.store.proposals.find(arm=arm.id):
        wordings[proposal.subject].add(proposal.text)
    return wordings


def _earlier_texts(study: Study, arm: Arm, now: Mapping[str, str]) -> dict[str, set[str]]:
    """By cluster. An arm has a past if it is made of fixes, or was read back with them in it."""
    earlier: dict[str, set[str]] = defaultdict(set)
    base = next((other for other in study.arms() if other.id == arm.source), arm)
    for other in study.arms(retired=True):
        is_base = arm.origin is Origin.FIXES and arm.source == other.id
        if not (is_base or (other.retired and other.tree == arm.tree)):
            continue
        fixes = [fix for fix in study.store.fixes.find(arm=other.id) if fix.text]
        if is_base or any(base.labels[fix.subject].text == fix.text for fix in fixes):
            for key, texts in _wordings_of(study, other).items():
                if texts and key in now:
                    earlier[key] |= {*texts, other.labels[key].text}
    return earlier


def label_list(study: Study, list_id: str) -> LabelList:
    return study.reader((LabelList, list_id), lambda: study.store.label_lists.find(id=list_id)[0])


def standing_filings(study: Study, filer: Rater, labels: LevelLabels) -> dict[str, StandingFiling]:
    """By argument: its filing under the present labels, else under the most alike.

    One that offered the argument's own label as it now reads goes before any that did not.
    """
    layout, standing = labels.layout, dict[str, StandingFiling]()

    differences: dict[str, int] = {}

    def rank(filing: StandingFiling) -> tuple[bool, int, int]:
        # Of two that are as alike, the earlier stays, so that figures do not drift.
        return not filing.outdated, -differences[filing.filed.label_list], -filing.filed.at

    for list_id, filings in filing_sheet(study, filer).by_list.items():
        if (owners := labels.owners(shown := label_list(study, list_id))) is None:
            continue
        changed = labels.changed_since(shown)
        differences[list_id] = len(set(shown.labels).symmetric_difference(labels.now.labels))
        for argument, filed in filings.items():
            if argument in layout.seats:
                named = [key for pick in filed.picks for key in owners[pick]]
                outdated = bool(changed) and not changed.isdisjoint(layout.clusters_of(argument))
                chance = len(filed.picks) / filed.offered
                new = StandingFiling(named, chance, filed, outdated, changed)
                if argument not in standing or rank(new) > rank(standing[argument]):
                    standing[argument] = new
    return standing
