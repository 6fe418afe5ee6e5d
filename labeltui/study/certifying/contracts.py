"""Adding, editing and importing the contracts of a study."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from labeltui.contracts.schema import Schema
from labeltui.model.contract import DEFAULT_CONTRACTS, FATAL, SCHEMAS, Contract
from labeltui.model.errors import UserError
from labeltui.model.lineup import Lineup
from labeltui.model.rater import BUILTIN
from labeltui.model.tree import Arm, Origin
from labeltui.study.core import Study
from labeltui.text.catalogue import listed, t, tn

_KEY = "contracts"


def contracts_of(study: Study) -> list[Contract]:
    stored = study.store.meta.get(_KEY)
    return list(DEFAULT_CONTRACTS if stored is None else map(Contract.from_json, stored))


def arms_of(contract: Contract, lineup: Lineup) -> list[Arm]:
    return [
        arm
        for arm in lineup.arms
        if (arm.name == contract.arm if contract.arm else arm.origin is Origin.IMPORTED)
    ]


def covered_arms(study: Study) -> set[str]:
    """The ids of the arms under contract. A review counts only among such an arm's siblings."""
    return {arm.id for contract in contracts_of(study) for arm in arms_of(contract, study.lineup)}


def schemas_of(study: Study) -> list[Schema]:
    """Those that the current rubric can answer."""
    names = (*SCHEMAS, *(criterion.id for criterion in study.rubric.label_criteria))
    return [schema for name in names if (schema := Schema(name, study.rubric)).criteria]


def judge_names(study: Study) -> list[str]:
    return sorted({BUILTIN, *(rater.name for rater in study.raters() if not rater.is_human)})


def problem_of(study: Study, contract: Contract) -> str:
    """The key that does not fit this study, and why; empty if all do."""
    lineup = study.lineup
    if not Schema(contract.schema, study.rubric).criteria:
        if contract.schema == FATAL:
            return t(
                "schema: the rubric {rubric} has no fatal criterion. Use score_rate instead.",
                rubric=study.rubric.version,
            )
        return _unknown("schema", contract.schema, [schema.name for schema in schemas_of(study)])
    if contract.arm is None and not arms_of(contract, lineup):
        return t("arm: this tree has no imported arm, so name one.")
    arms = [arm.name for arm in lineup.arms]
    if contract.arm not in (None, *arms):
        return _unknown("arm", contract.arm, arms)
    if contract.level not in (None, *lineup.tree.levels):
        return _unknown("level", contract.level, list(lineup.tree.levels))
    people = {rater.name for rater in study.raters() if rater.is_human} - set(judge_names(study))
    if person := next((name for name in contract.judge if name in people), None):
        return t("judge: {name} is a reviewer, not a judge.", name=person)
    return ""


def _unknown(key: str, value: object, known: Sequence[object]) -> str:
    names = listed(map(str, known))
    return t(
        "{key}: this study has no {value}. It has: {names}.", key=key, value=value, names=names
    )


def checked_contract(study: Study, data: Mapping[str, object], replacing: str = "") -> Contract:
    """A contract from the keys that a user gave, or an error that names the key and the cause."""
    from labeltui.formats.contract_file import contract_from

    contract = contract_from(data)
    if contract.id != replacing and any(contract.id == other.id for other in contracts_of(study)):
        raise UserError(t("id: there is already a contract called {id}.", id=contract.id))
    if problem := problem_of(study, contract):
        raise UserError(problem)
    return contract


def save_contract(study: Study, contract: Contract, replacing: str = "") -> None:
    """It takes the place of the contract with the id `replacing`, or with its own."""
    with study.store.writing():
        known = contracts_of(study)
        ids = [other.id for other in known]
        place = ids.index(old) if (old := replacing or contract.id) in ids else len(known)
        known[place : place + 1] = [contract]
        _store(study, known)


def delete_contract(study: Study, contract_id: str) -> None:
    """Its looks stay spent, and its tests stay on the certificate."""
    with study.store.writing():
        _store(study, [other for other in contracts_of(study) if other.id != contract_id])


def _store(study: Study, contracts: Sequence[Contract]) -> None:
    study.store.meta.set(_KEY, [contract.as_json() for contract in contracts])


def import_contracts(study: Study, path: Path) -> str:
    """Add the file's contracts, all or none. One with a known id replaces that contract."""
    from labeltui.formats.contract_file import read_contracts
    from labeltui.study.certifying.certify import price_of_contract

    contracts = read_contracts(path)
    for contract in contracts:
        if problem := problem_of(study, contract):
            raise UserError(f"{path}: {contract.id}: {problem}")
    ousted = {}
    # The starting contracts would take a look and withhold consent from their own successors.
    if study.store.meta.get(_KEY) is None:
        ousted = {
            contract.id: old.id
            for contract in contracts
            for old in DEFAULT_CONTRACTS
            if (old.kind, old.schema) == (contract.kind, contract.schema)
        }
    standing = [old for old in contracts_of(study) if old.id not in ousted.values()]
    prices = {}
    for contract in contracts:
        standing = [other for other in standing if other.id != contract.id]
        prices[contract.id] = price_of_contract(
            study, contract, ousted.get(contract.id, ""), standing
        )
        standing.append(contract)
    with study.store.writing():
        for old_id in ousted.values():
            delete_contract(study, old_id)
        for contract in contracts:
            save_contract(study, contract)
    ids = listed(contract.id for contract in contracts)
    messages = [
        tn(
            "Imported {n} contract: {ids}.",
            "Imported {n} contracts: {ids}.",
            len(contracts),
            ids=ids,
        )
    ]
    named = dict.fromkeys(name for contract in contracts for name in contract.judge)
    if unrun := listed(name for name in named if name not in judge_names(study)):
        messages.append(t("No judge of these names has been run yet: {names}.", names=unrun))
    return "\n".join([*messages, *(f"{name}: {price}" for name, price in prices.items() if price)])
