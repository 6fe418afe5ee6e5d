"""Changes to arguments and clusters as rows, out of a study and into one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from labeltui.model.change import ON_ARGUMENTS, Change, ChangeAction
from labeltui.model.corrected import CorrectedTree
from labeltui.model.errors import UserError
from labeltui.model.source import ChangeRow
from labeltui.model.tree import Arm, Origin
from labeltui.study.core import Study, sign_in
from labeltui.study.fixing.changes import Corrector
from labeltui.study.fixing.fixes import arm_in_row, fixable_arms
from labeltui.study.fixing.history import in_effect
from labeltui.study.fixing.places import lowest_places
from labeltui.text.catalogue import listed, t

CHANGES_HEADER = ChangeRow._fields[1:]


def change_rows(study: Study) -> Iterator[tuple[str, ...]]:
    for arm in study.arms():
        ids = {"": "", **arm.cluster_ids}
        for c in in_effect(study.corrected(arm)) if arm.origin is not Origin.FIXES else ():
            yield c.was, c.action, ids[c.cluster], c.text, c.reason, ids[c.source], arm.name


def import_changes(study: Study, reviewer_name: str, rows: Sequence[ChangeRow]) -> int:
    """Add all of the rows or none. Returns how many changed something."""
    with study.store.writing():
        reviewer, by_arm = sign_in(study, reviewer_name), defaultdict(list)
        arms = fixable_arms(study)
        named = {row.arm: row for row in reversed(rows)}
        names = {name: _arm_of(study, arms, row).name for name, row in named.items()}
        for row in rows:
            by_arm[names[row.arm]].append(row)
        return sum(_Importer(Corrector(study, reviewer, arms[n])).add(by_arm[n]) for n in by_arm)


def _arm_of(study: Study, arms: dict[str, Arm], row: ChangeRow) -> Arm:
    if row.arm:
        return arm_in_row(arms, row.where, row.arm)
    first, *others = (arm for arm in study.lineup.arms if arm.origin is not Origin.FIXES)
    if others:
        raise UserError(
            t("{where}: `arm` must say whose labels these are.", where=row.where),
            t("Its arms are: {names}.", names=listed(arm.name for arm in (first, *others))),
        )
    return first


class _Importer:
    def __init__(self, corrector: Corrector) -> None:
        self._corrector, self._study, self._arm = corrector, corrector.study, corrector.arm
        self._keys = {id_: key for key, id_ in self._arm.cluster_ids.items()}
        self._corrected = self._study.corrected(self._arm)
        self._said: dict[tuple[str, ...], tuple[str, str]] = {}

    def add(self, rows: Sequence[ChangeRow]) -> int:
        corrected = self._corrected
        # A row may quote an argument as it has been redacted.
        imported = {new: corrected.imported.arguments[i] for i, new in corrected.redacted.items()}
        self._copies = corrected.indexes_of({*(row.argument for row in rows), *imported.values()})
        imported |= {text: text for text in self._copies}
        added, waiting = 0, dict[str, ChangeRow]()
        for row in rows:
            if row.action in ON_ARGUMENTS:
                if row.argument not in imported:
                    raise UserError(
                        t("{where}: no argument of the report has this text.", where=row.where),
                        t("Copy it exactly, from the report or from `export arguments`."),
                    )
                row = row._replace(argument=imported[row.argument])
            self._refuse_contradiction(row)
            # Rows on different arguments do not depend on each other, so they go in together.
            if row.argument in waiting or row.action not in ON_ARGUMENTS or "" in waiting:
                added, waiting = added + self._save(list(waiting.values())), {}
            waiting[row.argument * (row.action in ON_ARGUMENTS)] = row
        return added + self._save(list(waiting.values()))

    def _refuse_contradiction(self, row: ChangeRow) -> None:
        said = row.cluster_id * (row.action is ChangeAction.MOVE), row.replacement
        can_differ = (
            row.action in (ChangeAction.MOVE, ChangeAction.REDACT) and not row.from_cluster_id
        )
        if can_differ and self._said.setdefault((row.action, row.argument), said) != said:
            raise UserError(
                t("{where}: an earlier row changes this argument in another way.", where=row.where),
                t("Keep one of the two."),
            )

    def _key(self, row: ChangeRow, cluster_id: str) -> str:
        if cluster_id and cluster_id not in self._keys:
            raise UserError(t("{where}: there is no cluster {id}.", where=row.where, id=cluster_id))
        return self._keys.get(cluster_id, "")

    def _save(self, rows: Sequence[ChangeRow]) -> int:
        corrected = self._corrected
        self._seats = corrected.seats([i for r in rows for i in self._copies.get(r.argument, ())])
        rows = [row for row in rows if self._is_new(row, corrected)]
        moves = defaultdict(list)
        for row in (row for row in rows if row.action is ChangeAction.MOVE):
            moves[row.cluster_id].append(row.argument)
        places: dict[str, str] = {}
        for cluster_id, texts in moves.items():
            places |= lowest_places(self._study, self._arm, texts, self._keys[cluster_id])
        if rows:
            self._corrector.save(self._change(row, places) for row in rows)
            self._corrected = self._study.corrected(self._arm)
        return len(rows)

    def _change(self, row: ChangeRow, places: dict[str, str]) -> Change:
        details = {"reason": row.reason, "was": row.argument * (row.action in ON_ARGUMENTS)}
        if row.action in (ChangeAction.REDACT, ChangeAction.MIXED):
            details["text"] = row.replacement
        if row.action in (ChangeAction.MOVE, ChangeAction.MERGE):
            details["source"] = self._key(row, row.from_cluster_id)
        if row.action not in (ChangeAction.WITHHOLD, ChangeAction.REDACT):
            details["cluster"] = places.get(details["was"]) or self._keys[row.cluster_id]
        return self._corrector.change(row.action, **details)

    def _is_new(self, row: ChangeRow, corrected: CorrectedTree) -> bool:
        copies = self._copies.get(row.argument, [])
        if row.action is ChangeAction.WITHHOLD:
            return copies[0] not in corrected.withheld
        if row.action is ChangeAction.REDACT:
            return corrected.redacted.get(copies[0], row.argument) != row.replacement
        key, source = self._key(row, row.cluster_id), self._key(row, row.from_cluster_id)
        if row.action is ChangeAction.MIXED:
            return key not in corrected.mixed or corrected.mixed[key].text != row.replacement
        key, source = corrected.heir(key), corrected.heir(source)
        if row.action is ChangeAction.MERGE:
            if key != source and not corrected.are_siblings(key, source):
                raise UserError(
                    t(
                        "{where}: only two clusters with the same parent can be merged.",
                        where=row.where,
                    )
                )
            return key != source
        seats = [self._seats[index] for index in copies]
        if source:
            is_within = source in corrected.path(key)
            return any(source in own and not (is_within and key in own) for own in seats)
        return any(key not in own or own != corrected.path(own[-1]) for own in seats)
