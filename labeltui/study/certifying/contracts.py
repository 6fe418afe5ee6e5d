"""Reading, checking and editing the contracts of a study."""

from collections.abc import Sequence

from labeltui.contracts.contract import Contract
from labeltui.contracts.registry import make_contract
from labeltui.contracts.schema import Schema
from labeltui.judges.registry import ready_made
from labeltui.model.contract import CONTRACTS_KEY, FATAL, FIT, SCHEMAS
from labeltui.model.errors import UserError
from labeltui.model.lineup import Lineup
from labeltui.model.tree import Arm, Origin
from labeltui.study import coverage
from labeltui.study.core import Study
from labeltui.text.catalogue import listed, t

STARTING_CONTRACTS = (
    {"id": "judge-error", "kind": "selective_risk"},
    {"id": "fault-share", "kind": "ppi"},
)


def contracts_of(study: Study) -> list[Contract]:
    stored = study.store.meta.get(CONTRACTS_KEY, STARTING_CONTRACTS)
    return [make_contract(**keys) for keys in stored]


def has_fit_contract(study: Study) -> bool:
    """Quick enough for a key: `contracts_of` would load each kind's module."""
    stored = study.store.meta.get(CONTRACTS_KEY, STARTING_CONTRACTS)
    return any(keys.get("schema") == FIT for keys in stored) and not study.rubric.find(FIT)


def arms_of(name: str | None, lineup: Lineup) -> list[Arm]:
    return [a for a in lineup.arms if (a.name == name if name else a.origin is Origin.IMPORTED)]


def covered_arms(study: Study) -> set[frozenset[str]]:
    """The ids of each contract's arms. A review counts for it only among such an arm's siblings."""
    stored = study.store.meta.get(CONTRACTS_KEY, STARTING_CONTRACTS)
    names = {keys.get("arm") for keys in stored if keys.get("schema") != FIT}
    return {frozenset(arm.id for arm in arms_of(name, study.lineup)) for name in names}


def schemas_of(study: Study) -> list[Schema]:
    names = dict.fromkeys((*SCHEMAS, FIT, *(each.id for each in study.rubric.label_criteria)))
    return [schema for name in names if (schema := Schema(name, study.rubric)).criteria]


def judge_names(study: Study) -> list[str]:
    return sorted({*ready_made(), *study.judges(), *coverage.filers(study)})


def problem_of(study: Study, contract: Contract) -> UserError | None:
    """An error about the contract's first key that does not fit this study, if any."""
    lineup = study.lineup
    if not Schema(contract.schema, study.rubric).criteria:
        if contract.schema == FATAL:
            return UserError(
                t(
                    "schema: the rubric {rubric} calls no fault serious. Use the score (score_rate)"
                    " instead.",
                    rubric=study.rubric.version,
                )
            )
        return _unknown("schema", contract.schema, [schema.name for schema in schemas_of(study)])
    if contract.schema_on(study.rubric).is_fit and (
        len(contract.judge) > 1 or set(contract.judge) & set(ready_made())
    ):
        return UserError(t("judge: a contract on fit takes one judge, which files arguments."))
    if contract.arm is None and not arms_of(None, lineup):
        return UserError(t("arm: this tree has no imported arm, so name one."))
    arms = [arm.name for arm in lineup.arms]
    if contract.arm not in (None, *arms):
        return _unknown("arm", contract.arm, arms)
    if contract.level not in (None, *lineup.tree.levels):
        return _unknown("level", contract.level, list(lineup.tree.levels))
    people = {rater.name for rater in study.raters() if rater.is_human} - set(judge_names(study))
    if person := next((name for name in contract.judge if name in people), None):
        return UserError(t("judge: {name} is a reviewer, not a judge.", name=person))
    return None


def _unknown(key: str, value: object, known: Sequence[object]) -> UserError:
    facts = {"key": key, "value": value, "names": listed(map(str, known))}
    return UserError(t("{key}: this study has no {value}. It has: {names}.", **facts))


def save_contract(study: Study, contract: Contract, replacing: str = "") -> None:
    """Add the contract, in place of the one with the id `replacing` or with its own id."""
    with study.store.writing():
        known = contracts_of(study)
        ids = [other.id for other in known]
        place = ids.index(old) if (old := replacing or contract.id) in ids else len(known)
        known[place : place + 1] = [contract]
        _store(study, known)


def delete_contract(study: Study, contract_id: str) -> None:
    """Remove a contract. Its looks stay spent, and its tests stay on the certificate."""
    with study.store.writing():
        _store(study, [other for other in contracts_of(study) if other.id != contract_id])


def _store(study: Study, contracts: Sequence[Contract]) -> None:
    study.store.meta.set(CONTRACTS_KEY, [contract.as_json() for contract in contracts])
