"""Filings that were made elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from labeltui.model.errors import UserError
from labeltui.model.filing import FILING, MOST_PICKS, Filing, LabelList, argument_key
from labeltui.model.ids import digest
from labeltui.model.rater import Rater, Role
from labeltui.model.source import FilingRow
from labeltui.model.tree import Arm, Origin
from labeltui.study import coverage
from labeltui.study.core import Study
from labeltui.text.catalogue import listed, t

_Key = tuple[str, str]
"""A list of labels and an argument."""


class FilingTarget:
    """One level of an arm, as rows refer to it. `texts` has each cluster's label."""

    def __init__(self, study: Study, arm: Arm, level: int, texts: Mapping[str, str]) -> None:
        self.label_list = LabelList.of(texts.values())
        places = {text: place for place, text in enumerate(self.label_list.labels)}
        self._places = {arm.cluster_ids[key]: places.get(text) for key, text in texts.items()}
        clustered, unclustered = coverage.sourced_arguments(study, arm)
        self._texts = {each.text for each in (*clustered, *unclustered)}
        self._by_id: dict[str, set[str]] = defaultdict(set)
        for each in (*clustered, *unclustered):
            self._by_id[each.id].add(each.text)
        self._facts = {"arm": arm.name, "level": level}

    def filing(self, row: FilingRow) -> Filing:
        facts = self._facts | {"where": row.where}
        if unknown := [name for name in row.cluster_ids if name not in self._places]:
            raise UserError(
                t("{where}: level {level} of {arm} has no cluster {id}.", id=unknown[0], **facts),
                t("The file may belong to another report."),
            )
        named = (self._places[name] for name in row.cluster_ids)
        picks = list(dict.fromkeys(place for place in named if place is not None))
        if len(picks) > MOST_PICKS:
            raise UserError(t("{where}: a filing names at most {n} labels.", n=MOST_PICKS, **facts))
        every = max(len(self.label_list.labels), 1)
        return Filing(
            rater="",
            label_list=self.label_list.id,
            argument=self.argument(row),
            picks=picks,
            offered=min(max(row.offered or every, len(picks)), every),
        )

    def argument(self, row: FilingRow) -> str:
        if row.text in self._texts:
            return argument_key(row.text)
        if len(found := self._by_id.get(row.text or row.source_id, ())) == 1:
            return argument_key(*found)
        raise UserError(
            t("{where}: {arm} has no such argument.", where=row.where, **self._facts),
            t("The file may belong to another report.")
            if row.text or any(self._by_id)
            else t("The study does not know the arguments' ids. Import their source again."),
        )


def import_filings(study: Study, rows: Sequence[FilingRow]) -> Counter[str]:
    """Add all of the rows or none. Returns how many were new, by judge."""
    by_name: dict[str, dict[_Key, Filing]] = defaultdict(dict)
    targets: dict[tuple[str, int], FilingTarget] = {}
    said: dict[object, Sequence[int]] = {}
    with study.store.writing():
        for row in rows:
            if (row.arm, row.level) not in targets:
                targets[row.arm, row.level] = _target(study, row)
            filing = targets[row.arm, row.level].filing(row)
            same = row.rater, row.arm, row.level, row.text, row.source_id
            if said.setdefault(same, filing.picks) != filing.picks:
                raise UserError(
                    t("{where}: this argument is filed twice, differently.", where=row.where)
                )
            # Arms that share a level repeat its filings, as does a text that was given twice.
            by_name[row.rater].setdefault((filing.label_list, filing.argument), filing)
        study.store.label_lists.add(target.label_list for target in targets.values())
        return Counter({name: store_imported(study, name, own) for name, own in by_name.items()})


def _target(study: Study, row: FilingRow) -> FilingTarget:
    arms = {arm.name: arm for arm in study.arms()}
    own = [name for name, arm in arms.items() if arm.origin is not Origin.FIXES]
    if not row.arm and len(own) != 1:
        raise UserError(
            t("{where}: `arm` must say whose labels these are.", where=row.where),
            t("Its arms are: {names}.", names=listed(arms)),
        )
    if (arm := arms.get(row.arm or own[0])) is None:
        facts = {"where": row.where, "name": row.arm}
        raise UserError(
            t("{where}: this study has no arm called {name}.", **facts),
            t("Its arms are: {names}.", names=listed(arms)),
        )
    if not (clusters := study.tree_of(arm).levels.get(row.level)):
        place = {"where": row.where, "arm": arm.name, "level": row.level}
        raise UserError(t("{where}: {arm} has no level {level}.", **place))
    return FilingTarget(study, arm, row.level, {c.key: arm.labels[c.key].text for c in clusters})


def store_imported(study: Study, name: str, filings: Mapping[_Key, Filing]) -> int:
    """Store those that are new under a judge of this name. One that was run here keeps its own."""
    known = coverage.filers(study, retired=True).get(name)
    if known and not _new_for(study, known, filings):
        return 0
    name += " (imported)" if known and known.role != Role.IMPORTED else ""
    filer = imported_filer(name)
    if new := _new_for(study, filer, filings):
        study.enrol(filer)
    return study.store.filings.add(replace(filing, rater=filer.id) for filing in new)


def imported_filer(name: str) -> Rater:
    config = {"purpose": FILING}
    rater_id = digest(Role.IMPORTED, FILING, name)
    return Rater(id=rater_id, name=name, role=Role.IMPORTED, config=config, experiment=True)


def _new_for(study: Study, filer: Rater, filings: Mapping[_Key, Filing]) -> list[Filing]:
    by_list = coverage.filing_sheet(study, filer).by_list
    held = ((new, by_list.get(new.label_list, {}).get(new.argument)) for new in filings.values())
    return [new for new, old in held if not old or list(old.picks) != new.picks]
