"""What a change would cost the tests that are under way. Nothing here makes the change."""

from collections.abc import Sequence
from typing import NamedTuple

from labeltui.contracts.contract import Contract
from labeltui.contracts.examiner import Examiner
from labeltui.contracts.sample import Sample
from labeltui.contracts.scope import ContractScope
from labeltui.model.contract import Status
from labeltui.study.certifying.contracts import contracts_of
from labeltui.study.certifying.examination import examiner_of
from labeltui.study.core import Study


class ChangeCost(NamedTuple):
    """The tests that end if a judge, the rubric or a label changes."""

    contract_ids: Sequence[str]
    reviews: int


class NewTest(NamedTuple):
    lost_reviews: int
    unseen: int
    """The clusters that are left to test on."""
    clusters: int


class ContractCost(NamedTuple):
    contract: Contract
    withdrawn: str = ""
    """The id of a contract that loses its pass."""
    new_test: NewTest | None = None
    holds_back: Sequence[str] = ()
    """The ids of contracts whose verdicts would no longer all be accepted."""


def cost_of_change(study: Study, *, fit: bool | None = False) -> ChangeCost | None:
    """For the tests on `fit`, for the others, or with None for both."""
    examiner, kinds = examiner_of(study), (True, False) if fit is None else (fit,)
    samples = (
        examiner.sample(s)
        for s in examiner.scopes
        if s.contract.is_test and s.schema.is_fit in kinds
    )
    if running := [sample for sample in samples if sample and sample.has_data]:
        return ChangeCost([s.contract.id for s in running], max(len(s.draws) for s in running))
    return None


def cost_of_contract(
    study: Study, contract: Contract, replacing: str = "", beside: Sequence[Contract] | None = None
) -> ContractCost:
    """The cost of saving it in place of `replacing`, by default `beside` all the others."""
    known, old_id = contracts_of(study), replacing or contract.id
    replaced = [other for other in known if other.id == old_id]
    others = [other for other in known if other.id != old_id] if beside is None else beside
    examiner = examiner_of(study, [contract, *others, *replaced])
    if not examiner.scopes:
        return ContractCost(contract)
    new, *rest = examiner.scopes
    old, ending = rest.pop() if replaced else None, None
    if old and old.contract.is_test and all(old.setup != s.setup for s in (new, *rest)):
        ending = examiner.sample(old)
    starts = contract.is_test and not examiner.sample(new)
    return ContractCost(
        contract,
        old_id if _is_met(examiner, ending) else "",
        _new_test(examiner, new, ending) if starts else None,
        () if old and old.contract.schema == contract.schema else _held_back(examiner, new, rest),
    )


def _is_met(examiner: Examiner, sample: Sample | None) -> bool:
    return sample is not None and examiner.outcome(sample).status is Status.MET


def _new_test(examiner: Examiner, scope: ContractScope, ending: Sample | None) -> NewTest | None:
    """What a new test would lose. None if no earlier test of its kind has read a review."""
    ledger, account = examiner.ledger, examiner.account_of(scope)
    like = (ledger.sample(trial) for trial in ledger.trials.values() if trial.account == account)
    if not (read := [sample for sample in like if sample.has_data]):
        return None
    labels, last = scope.covered.labels, ending if ending and ending.has_data else read[-1]
    unseen = labels.keys() - examiner.records.seen(scope.judge_ids, scope.schema.rubric)
    return NewTest(len(last.draws), len(unseen), len(labels))


def _held_back(
    examiner: Examiner, new: ContractScope, others: Sequence[ContractScope]
) -> list[str]:
    contract, labels = new.contract, new.covered.labels
    if not contract.accepts or (contract.is_test and _is_met(examiner, examiner.sample(new))):
        return []
    return [
        other.contract.id
        for other in others
        if other.contract.accepts and other.contract.schema == contract.schema
        if any({*own} & {*labels.get(key, ())} for key, own in other.covered.labels.items())
    ]
