"""Which verdicts are accepted: those that every contract that covers their label accepts."""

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
    """Decides for one schema. `voters` are its contracts that accept verdicts, with results."""

    def __init__(self, examiner: Examiner, scopes: Sequence[ContractScope]) -> None:
        self.records = examiner.records
        self.schema = scopes[0].schema
        self.scoped_results = [(scope, examiner.result(scope)) for scope in scopes]

    @classmethod
    def by_schema(cls, examiner: Examiner) -> dict[str, "AcceptancePolicy"]:
        scopes: dict[str, list[ContractScope]] = {}
        for scope in examiner.scopes:
            # A schema that the rubric cannot answer has no verdicts to accept or to review.
            if scope.contract.accepts and scope.schema.criteria:
                scopes.setdefault(scope.contract.schema, []).append(scope)
        return {schema: cls(examiner, own) for schema, own in scopes.items()}

    def _withholding(self, cluster: str, label: LabelKey) -> list[ContractResult]:
        covering = (
            r for scope, r in self.scoped_results if label in scope.covered.labels.get(cluster, ())
        )
        return [result for result in covering if cluster not in result.outcome.accepted]

    def results(self) -> Iterator[ContractResult]:
        for _, result in self.scoped_results:
            accepted = result.outcome.accepted if len(self.scoped_results) > 1 else {}
            ids = {
                other.contract.id
                for cluster, taken in accepted.items()
                for label in taken.prediction.values
                for other in self._withholding(cluster, label)
            }
            yield replace(result, withheld_by=sorted(ids))

    def unsettled(self) -> dict[str, tuple[LabelKey, ...]]:
        """The clusters that some contract leaves to reviewers, with their labels."""
        return {
            cluster: labels
            for scope, result in self.scoped_results
            for cluster, labels in scope.covered.labels.items()
            if cluster not in result.outcome.accepted
        }

    def states(self) -> dict[Key, Reliance]:
        """How far each verdict can be relied on. One that is not listed is unaccepted."""
        states: dict[Key, Reliance] = {}
        for _, result in self.scoped_results:
            if result.lapsed and result.lapsed_sample:
                for cluster, taken in result.lapsed.accepted.items():
                    for key in self._lapsed(result, result.lapsed_sample, cluster, taken):
                        states[key] = Reliance.PENDING_RECERT
        for _, result in self.scoped_results:
            tested = result.contract.is_test
            for key in self._accepted(result):
                if tested or states.get(key) is not Reliance.ACCEPTED:
                    states[key] = Reliance.ACCEPTED if tested else Reliance.ACCEPTED_UNCERTIFIED
        return states

    def _lapsed(
        self, result: ContractResult, old: Sample, cluster: str, taken: Acceptance
    ) -> list[Key]:
        """The verdicts that wait for the next test: the old judge's, and their replacements."""
        labels = tuple(taken.prediction.values)
        if self.records.is_reviewed(old.schema, cluster, labels):
            return []
        scope = next(scope for scope, own in self.scoped_results if own is result)
        judges = {old.trial.judges[taken.tier], *scope.judge_ids[taken.tier : taken.tier + 1]}
        old_and_new = {*labels, *scope.covered.labels.get(cluster, ())}
        return [(judge, cluster, label) for judge in judges for label in old_and_new]

    def _accepted(self, result: ContractResult) -> Iterator[Key]:
        for cluster, (tier, tested) in result.outcome.accepted.items():
            assert result.sample is not None
            judge, labels = result.sample.trial.judges[tier], tuple(tested.values)
            if self.records.is_reviewed(self.schema, cluster, labels):
                continue
            now = self.records.history(judge, self.schema.rubric).read(self.schema, cluster, labels)
            for label in labels:
                if self.records.is_reviewed(self.schema, cluster, (label,)):
                    continue
                # A verdict that a rerun has changed is not the one that was tested.
                unchanged = now and now.values[label] == tested.values[label]
                if unchanged and not self._withholding(cluster, label):
                    yield judge, cluster, label


def all_results(examiner: Examiner) -> list[ContractResult]:
    policies = AcceptancePolicy.by_schema(examiner).values()
    accepting = {result.contract.id: result for own in policies for result in own.results()}
    return [accepting.get(s.contract.id) or examiner.result(s) for s in examiner.scopes]
