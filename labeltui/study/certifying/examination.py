"""Reads a study into the records and scopes that contracts work on."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import takewhile
from typing import Any, TypeVar

from labeltui.contracts.contract import Contract
from labeltui.contracts.examiner import Examiner
from labeltui.contracts.fit import visits_of
from labeltui.contracts.history import History, Row
from labeltui.contracts.ledger import Ledger
from labeltui.contracts.records import Records
from labeltui.contracts.schema import FIT_RUBRIC, LabelKey, Schema
from labeltui.contracts.scope import ContractScope, CoveredLabels
from labeltui.contracts.trial import Trial
from labeltui.judges.registry import kind_of
from labeltui.model.contract import FIT
from labeltui.model.filing import FILING
from labeltui.model.ids import Record
from labeltui.model.lineup import Entry, Lineup
from labeltui.model.rater import BUILTIN, Role
from labeltui.model.rubric import Rubric
from labeltui.model.tree import Arm, Label, Origin
from labeltui.store.database import Database
from labeltui.store.log import Log
from labeltui.store.verdicts import Batch, batches_since, marks_in
from labeltui.study import coverage
from labeltui.study.certifying.contracts import arms_of, contracts_of, problem_of
from labeltui.study.certifying.fit import FitHistories, covered_arguments
from labeltui.study.core import Study

R = TypeVar("R", bound=Record)


class _StoredHistory(History):
    def __init__(self, database: Database, rater: str, rubric: Rubric) -> None:
        self._database, self._rater, self._version = database, rater, rubric.version
        self._batches: dict[str, list[Batch]] = {}
        self._after = 0
        super().__init__(rubric, self._stored_rows)

    def catch_up(self) -> None:
        for batch in batches_since(self._database, self._rater, self._version, self._after):
            self._batches.setdefault(batch.subject, []).append(batch)
            self._after = max(self._after, batch.last_row)
            self.note(batch.subject, batch.first_at, batch.last_at)

    def has_verdicts(self, subject: str, labels: Iterable[LabelKey]) -> bool:
        """Asked of every cluster, so it is answered without fetching the verdicts."""
        batches = self._batches.get(subject, ())
        judged = {wording for batch in batches for wording in batch.wordings.split(",")}
        return all(label.wording in judged for label in labels)

    def _stored_rows(self, subject: str, criteria: Collection[str]) -> list[Row]:
        return marks_in(self._database, self._batches[subject], criteria)


@dataclass
class _Cache:
    """What was read last time. Contracts are examined after every cluster, and logs only grow."""

    histories: dict[tuple[str, str], _StoredHistory] = field(default_factory=dict)
    logs: dict[str, list[Any]] = field(default_factory=dict)
    trials: dict[str, Trial] = field(default_factory=dict)
    lineup: Lineup | None = None
    fit: FitHistories = field(default_factory=FitHistories)
    covered: dict[object, CoveredLabels] = field(default_factory=dict)

    def read(self, log: Log[R]) -> list[R]:
        if len(self.logs.get(log.table, ())) != log.count():
            self.logs[log.table] = log.find()
        return self.logs.get(log.table, [])


def examiner_of(study: Study, contracts: Sequence[Contract] | None = None) -> Examiner:
    kept = study.reader(_Cache, _Cache)
    # Looks are read first and raters last, so that whatever a record names is there.
    looks = kept.read(study.store.looks)
    contracts = contracts_of(study) if contracts is None else contracts
    tested = any(look.facts.get("rubric") == FIT_RUBRIC.version for look in looks)
    with_fit = tested or any(contract.schema == FIT for contract in contracts)
    ledger = Ledger(_records(study, kept, with_fit=with_fit), looks, kept.trials)
    kept.trials = dict(ledger.trials)
    scopes = [_scope(study, kept, contract) for contract in contracts if study.lineups()]
    return Examiner(ledger, scopes)


def _records(study: Study, kept: _Cache, *, with_fit: bool) -> Records:
    store, fresh = study.store, set()
    fit_history = cache(partial(kept.fit.of, study))

    def history(rater: str, rubric: Rubric) -> History:
        if rubric is FIT_RUBRIC:
            return fit_history(rater)
        key = rater, rubric.version
        if key not in fresh:
            if key not in kept.histories:
                kept.histories[key] = _StoredHistory(store.database, rater, rubric)
            kept.histories[key].catch_up()
            fresh.add(key)
        return kept.histories[key]

    visits, sightings = kept.read(store.visits), kept.read(store.sightings)
    if with_fit:
        checks = coverage.spot_answers(study).standing()
        visits = sorted([*visits, *visits_of(checks)], key=lambda visit: visit.at)
    raters, attempted = study.all_raters(), cache(store.calls.attempted)
    rubrics = {**study.rubrics(), FIT_RUBRIC.version: FIT_RUBRIC}
    return Records(study.id, raters, rubrics, visits, sightings, history, attempted, kind_of)


def _scope(study: Study, kept: _Cache, contract: Contract) -> ContractScope:
    schema, lineup = contract.schema_on(study.rubric), study.lineup
    arms = arms_of(contract.arm, lineup)
    if kept.lineup is not lineup:
        kept.lineup, kept.covered = lineup, {}
    key = contract.arm, contract.level, schema.uses_siblings, schema.is_fit
    if key not in kept.covered:
        kept.covered[key] = _covered_labels(study, arms, contract.level, schema)
    current = coverage.filers(study) if schema.is_fit else study.judges()
    names = contract.judge or (_first_filer(study) if schema.is_fit else default_judge(study),)
    judges = tuple(current[name] for name in takewhile(lambda name: name in current, names))
    others = tuple(
        rater
        for rater in current.values()
        if not (contract.judge or BUILTIN in names or rater.name in names)
        if kind_of(rater).tunable
    )
    as_imported, problem = _as_imported(study, arms), str(problem_of(study, contract) or "")
    covered = kept.covered[key]
    return ContractScope(contract, schema, covered, names, judges, as_imported, problem, others)


def default_judge(study: Study) -> str:
    """The first LLM judge that was run, and the built-in one until then."""
    current = study.judges()
    run = (
        rater.name
        for rater in study.all_raters().values()
        if rater.role == Role.LLM and not rater.experiment and rater.name in current
        if any(study.store.verdicts.exist(rater.id, version) for version in study.rubrics())
    )
    return next(run, BUILTIN)


def _first_filer(study: Study) -> str:
    current = coverage.filers(study)
    filed = (r.name for r in study.all_raters().values() if r.config.get("purpose") == FILING)
    return next((name for name in filed if name in current), "LLM")


def label_key(entry: Entry, schema: Schema) -> LabelKey:
    return LabelKey(entry.wording, entry.context if schema.uses_siblings else "")


def _covered_labels(
    study: Study, arms: Sequence[Arm], level: int | None, schema: Schema
) -> CoveredLabels:
    if schema.is_fit:
        return covered_arguments(study, arms, level or 1)
    lineup = study.lineup
    order = [subject for subject in study.random_order(lineup) if level in (None, subject.level)]
    keys = {
        arm.name: {subject.key: label_key(lineup.entry(subject, arm), schema) for subject in order}
        for arm in arms
    }
    clusters = lineup.tree.clusters
    groups = {
        "level": {cluster.key: str(cluster.level) for cluster in clusters},
        "cluster": {cluster.key: lineup.tree.top_of(cluster).id for cluster in clusters},
    }
    return CoveredLabels(lineup.tree.id, keys, groups)


def _as_imported(study: Study, arms: Sequence[Arm]) -> bool:
    """Whether no label was fixed, even by writing back, and no person used another rubric."""
    fixed = {(f.subject, Label(f.text, f.description), f.arm) for f in study.store.fixes.find()}
    originals = {arm.id: arm for arm in study.arms(retired=True)}
    written = (
        (key, label)
        for key, label, arm in fixed
        if arm in originals and originals[arm].labels.get(key) != label
    )
    other_rubrics = set(study.rubrics()) - {study.rubric.version}
    exist = study.store.verdicts.exist
    return (
        all(arm.origin is Origin.IMPORTED for arm in arms)
        and not any(arm.labels.get(key) == label for key, label in written for arm in arms)
        and not any(exist(p.id, version) for p in study.people() for version in other_rubrics)
    )
