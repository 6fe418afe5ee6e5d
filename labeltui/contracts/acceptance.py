"""Which verdicts are accepted: those that every contract with a say consents to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from labeltui.contracts.examiner import Examiner
from labeltui.contracts.outcome import Acceptance
from labeltui.contracts.result import ContractResult
from labeltui.contracts.sample import Sample
from labeltui.contracts.schema import LabelKey
from labeltui.contracts.scope import ContractScope
from labeltui.model.contract import Reliance

Key = tuple[str, str, LabelKey]
"""A judge's id, a cluster and one of its labels."""


class AcceptancePolicy:
    """The contracts on one schema that accept verdicts, with their results."""

    def __init__(self, examiner: Examiner, scopes: Sequence[ContractScope]) -> None:
        self.records = examiner.records
        self.schema = scopes[0].schema
        self.voters = [(scope, examiner.result(scope)) for scope in scopes]

    @classmethod
    def by_schema(cls, examiner: Examiner) -> dict[str, "AcceptancePolicy"]:
        scopes: dict[str, list[ContractScope]] = {}
        for scope in examiner.scopes:
            # A schema that the rubric cannot answer has no verdicts to accept or to review.
            if scope.contract.accepts and scope.schema.criteria:
                scopes.setdefault(scope.contract.schema, []).append(scope)
        return {schema: cls(examiner, own) for schema, own in scopes.items()}

    def _with_a_say(self, cluster: str, slot: LabelKey) -> list[ContractResult]:
        return [r for scope, r in self.voters if slot in scope.covered.labels.get(cluster, ())]

    def _withholding(self, cluster: str, slot: LabelKey) -> list[ContractResult]:
        return [r for r in self._with_a_say(cluster, slot) if cluster not in r.outcome.accepted]

    def results(self) -> Iterator[ContractResult]:
        for _, result in self.voters:
            accepted = result.outcome.accepted if len(self.voters) > 1 else {}
            ids = {
                other.contract.id
                for cluster, taken in accepted.items()
                for slot in taken.prediction.values
                for other in self._withholding(cluster, slot)
            }
            yield replace(result, withheld_by=sorted(ids))

    def unsettled(self) -> dict[str, tuple[LabelKey, ...]]:
        """The clusters that are left to reviewers, with their labels."""
        return {
            cluster: slots
            for scope, result in self.voters
            for cluster, slots in scope.covered.labels.items()
            if cluster not in result.outcome.accepted
        }

    def states(self) -> dict[Key, Reliance]:
        """Any other verdict is unaccepted."""
        states: dict[Key, Reliance] = {}
        for _, result in self.voters:
            if result.lapsed and result.lapsed_sample:
                for cluster, taken in result.lapsed.accepted.items():
                    for key in self._lapsed(result, result.lapsed_sample, cluster, taken):
                        states[key] = Reliance.PENDING_RECERT
        for _, result in self.voters:
            tested = result.contract.is_test
            for key in self._consented(result):
                if tested or states.get(key) is not Reliance.ACCEPTED:
                    states[key] = Reliance.ACCEPTED if tested else Reliance.ACCEPTED_UNCERTIFIED
        return states

    def _lapsed(
        self, result: ContractResult, old: Sample, cluster: str, taken: Acceptance
    ) -> list[Key]:
        """The old judge's verdicts wait for the next test, and so do those that replace them."""
        slots = tuple(taken.prediction.values)
        if self.records.is_reviewed(old.schema, cluster, slots):
            return []
        scope = next(scope for scope, own in self.voters if own is result)
        judges = {old.trial.judges[taken.tier], *scope.judge_ids[taken.tier : taken.tier + 1]}
        labels = {*slots, *scope.covered.labels.get(cluster, ())}
        return [(judge, cluster, slot) for judge in judges for slot in labels]

    def _consented(self, result: ContractResult) -> Iterator[Key]:
        for cluster, (tier, tested) in result.outcome.accepted.items():
            assert result.sample is not None
            judge, slots = result.sample.trial.judges[tier], tuple(tested.values)
            if self.records.is_reviewed(self.schema, cluster, slots):
                continue
            open_ = [s for s in slots if not self.records.is_reviewed(self.schema, cluster, (s,))]
            now = self.records.history(judge, self.schema.rubric).read(self.schema, cluster, slots)
            for slot in open_:
                value = tested.values[slot]
                # A verdict that a rerun has changed is not the one that was tested.
                if now and now.values[slot] == value and not self._withholding(cluster, slot):
                    yield judge, cluster, slot


def all_results(examiner: Examiner) -> list[ContractResult]:
    """In the order of the contracts."""
    consents = AcceptancePolicy.by_schema(examiner).values()
    accepting = {result.contract.id: result for own in consents for result in own.results()}
    return [accepting.get(s.contract.id) or examiner.result(s) for s in examiner.scopes]
