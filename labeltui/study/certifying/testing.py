"""Testing contracts, and reading the results. Only `start_tests` and `run_due_tests` write."""

from collections.abc import Callable

from labeltui.contracts.acceptance import AcceptancePolicy, all_results
from labeltui.contracts.examiner import Examiner
from labeltui.contracts.result import ContractResult
from labeltui.contracts.trial import less_confident_half
from labeltui.model.contract import Look, Reliance, RetestPolicy
from labeltui.model.lineup import Entry, Subject
from labeltui.model.rater import Rater
from labeltui.study.certifying.contracts import contracts_of
from labeltui.study.certifying.examination import examiner_of, label_key
from labeltui.study.core import Study

_WEAKEST_FIRST = list(Reliance)
SATISFIED_KEY = "contracts:satisfied"
"""Holds the ids of contracts that need no more reviews, so that the queue needs no numpy."""


def _record(study: Study, decide: Callable[[Examiner], list[Look]]) -> None:
    """Store what `decide` returns. It is slow, so it runs unlocked, and again after a race."""
    while not (study.is_copy or study.read_only):
        examiner = examiner_of(study)
        known = len(examiner.ledger.looks)
        if not (looks := decide(examiner)):
            return
        with study.store.writing():
            if study.store.looks.count() == known:
                study.store.looks.add(looks)
                return


def start_tests(study: Study) -> None:
    """Freeze the population of every contract whose judge has been run on all its clusters."""
    _record(study, Examiner.start_trials)


def run_due_tests(study: Study, policy: RetestPolicy = RetestPolicy.WHEN_DUE) -> None:
    """Start and record every test that is due. Call this before showing a contract's status.

    A copy or a read-only study runs no test.
    """
    _record(study, lambda examiner: examiner.start_trials() + examiner.run_rounds(policy))
    satisfied = [r.contract.id for r in contract_results(study) if r.sample and not r.needed]
    if not study.read_only and satisfied != study.store.meta.get(SATISFIED_KEY, []):
        study.store.meta.set(SATISFIED_KEY, satisfied)


def recorded_tests(study: Study) -> Examiner:
    examiner = examiner_of(study)
    examiner.decides = not study.is_copy
    return examiner


def contract_results(study: Study) -> list[ContractResult]:
    return study.recall("contract results", lambda: all_results(recorded_tests(study)))


def passed_on(study: Study, judge: str) -> list[Subject] | None:
    """The clusters that earlier tiers leave to this judge.

    None if it is not only a later tier, or if the first tier has not been run on everything.
    """
    if not any(judge in contract.judge[1:] for contract in contracts_of(study)):
        return None
    examiner, keys = examiner_of(study), set()
    scopes = [scope for scope in examiner.scopes if judge in scope.names and not scope.problem]
    if not scopes:
        return None
    for scope in scopes:
        if scope.names[0] == judge:
            return None
        if sample := examiner.sample(scope):
            keys.update(scope.contract.passed_on(sample, scope.names.index(judge)))
        elif examiner.unjudged(scope):
            return None
        else:
            keys.update(less_confident_half(examiner.predictions(scope)))
    return [subject for subject in study.lineup.clusters() if subject.key in keys]


class VerdictStates:
    def __init__(self, study: Study) -> None:
        policies = AcceptancePolicy.by_schema(recorded_tests(study))
        self._states = {
            name: (own.schema, own.states())
            for name, own in policies.items()
            if not own.schema.is_fit
        }

    def by_schema(self, rater: Rater, entry: Entry) -> dict[str, Reliance]:
        """How far the verdict can be relied on, for each schema that a contract accepts on."""
        if rater.is_human:
            return dict.fromkeys(self._states, Reliance.HUMAN)
        key, default = entry.subject.key, Reliance.UNACCEPTED
        return {
            name: states.get((rater.id, key, label_key(entry, schema)), default)
            for name, (schema, states) in self._states.items()
        }

    def of(self, rater: Rater, entry: Entry) -> Reliance:
        """The weakest over those schemas. Where a person answered, no judge's is accepted."""
        states = self.by_schema(rater, entry).values()
        default = Reliance.HUMAN if rater.is_human else Reliance.UNACCEPTED
        return min(states, key=_WEAKEST_FIRST.index, default=default)
