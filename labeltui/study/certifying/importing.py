"""Contracts from a user's file or form."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from labeltui.contracts.contract import Contract
from labeltui.formats.contract_file import contract_from, read_contracts
from labeltui.model.contract import CONTRACTS_KEY
from labeltui.model.errors import UserError
from labeltui.study.certifying import contracts as stored
from labeltui.study.certifying.contracts import contracts_of
from labeltui.study.certifying.costs import ContractCost, cost_of_contract
from labeltui.study.core import Study
from labeltui.text.catalogue import t


class ContractsImported(NamedTuple):
    costs: Sequence[ContractCost]
    unknown_judges: Sequence[str]


def checked_contract(study: Study, data: Mapping[str, object], replacing: str = "") -> Contract:

    contract = contract_from(data)
    if contract.id != replacing and any(contract.id == other.id for other in contracts_of(study)):
        raise UserError(t("id: there is already a contract called {id}.", id=contract.id))
    if problem := stored.problem_of(study, contract):
        raise problem
    return contract


def import_contracts(study: Study, path: Path) -> ContractsImported:
    """Add the file's contracts, all or none. One with a known id replaces that contract."""
    contracts = read_contracts(path)
    for contract in contracts:
        if problem := stored.problem_of(study, contract):
            raise UserError(f"{path}: {contract.id}: {problem}")
    replaced = {}
    # Left in place, a starting contract would spend a look and hold back its own successor.
    if study.store.meta.get(CONTRACTS_KEY) is None:
        replaced = {
            contract.id: old.id
            for contract in contracts
            for old in contracts_of(study)
            if (old.kind, old.schema) == (contract.kind, contract.schema)
        }
    standing, costs = ([old for old in contracts_of(study) if old.id not in replaced.values()], [])
    for contract in contracts:
        standing = [other for other in standing if other.id != contract.id]
        costs.append(cost_of_contract(study, contract, replaced.get(contract.id, ""), standing))
        standing.append(contract)
    with study.store.writing():
        for old_id in replaced.values():
            stored.delete_contract(study, old_id)
        for contract in contracts:
            stored.save_contract(study, contract)
    named = dict.fromkeys(name for contract in contracts for name in contract.judge)
    known = stored.judge_names(study)
    return ContractsImported(costs, [name for name in named if name not in known])
