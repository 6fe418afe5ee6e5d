"""Contracts as a YAML list."""

import dataclasses
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, Field, create_model

from labeltui.contracts.contract import Contract
from labeltui.contracts.registry import CONTRACT_KINDS, contract_class, make_contract
from labeltui.formats.decoding import Name, StrictModel, describe_error, read_yaml
from labeltui.model.errors import UserError
from labeltui.text.catalogue import listed, t


def _as_number(value: object) -> object:
    # YAML reads `yes` and `on` as true, which would pass for 1.
    if isinstance(value, bool):
        raise ValueError(t("give a number"))
    if not isinstance(value, str):
        return value
    text = unicodedata.normalize("NFKC", value).strip()
    return f"{text[:-1].strip()}e-2" if text.endswith("%") else text


def _as_share(value: object) -> object:
    number = _as_number(value)
    if re.fullmatch(r"\d+(\.\d+)?", str(number)) and 1 < (meant := float(str(number))) < 100:
        raise ValueError(t("Write {share:g} or {n:g}%.", share=meant / 100, n=meant))
    return number


_Names = Annotated[tuple[Name, ...], BeforeValidator(lambda v: v if isinstance(v, list) else [v])]


class _Budgets(StrictModel):
    human_labels: Annotated[int, BeforeValidator(_as_number), Field(ge=0)] | None = None


def _field(key: dataclasses.Field[Any]) -> Any:
    """How pydantic checks an option. One that is left out takes its default later."""
    kinds, limits = (key.type, *get_args(key.type)), key.metadata.get("limits", {})
    shape: Any = key.type
    if key.metadata.get("share"):
        shape = Annotated[float, BeforeValidator(_as_share), Field(**limits)]
    elif float in kinds or int in kinds:
        number, least = (float, {"gt": 0}) if float in kinds else (int, {"ge": 1})
        shape = Annotated[number, BeforeValidator(_as_number), Field(**limits or least, le=10**9)]
    elif str in kinds:
        shape = Name if key.name != "judge" else _Names
    return shape | None, None


def _shape_for(kind: object) -> type[BaseModel]:
    """The model to validate with. It has all kinds' keys, so `_checked` can explain a wrong one."""
    last_own = sorted(CONTRACT_KINDS, key=lambda name: name == kind)
    options = (key for name in last_own for key in dataclasses.fields(contract_class(name)))
    keys = {key.name: _field(key) for key in options if key.name not in ("id", "schema", "budget")}
    required: dict[str, Any] = {
        "id": Name,
        "kind": Literal[tuple(CONTRACT_KINDS)],
        "schema_": (Name, Field(alias="schema")),
    }
    keys["budgets"] = _Budgets | None, None
    return create_model("Contract", __base__=StrictModel, **required | keys)


def _checked(keys: dict[str, Any]) -> Contract:
    kind = contract_class(keys["kind"])
    if foreign := [key for key in keys if key not in ("kind", *kind.__dataclass_fields__)]:
        names = {"key": foreign[0], "kind": kind.kind, "keys": listed(kind.own_keys())}
        raise ValueError(t("{key}: {kind} does not take it. Its keys: {keys}", **names))
    contract = make_contract(**keys)
    if len(set(contract.judge)) < len(contract.judge):
        raise ValueError(t("judge: a cascade names each judge once"))
    if len(contract.judge) > 1 and not contract.allows_cascade:
        raise ValueError(t("judge: a cascade needs kind selective_risk with method split"))
    return contract.checked()


def contract_from(data: object) -> Contract:
    if not isinstance(data, Mapping):
        raise UserError(t("A contract is a set of keys: `id`, `kind`, `schema` and others."))
    try:
        given = _shape_for(data.get("kind")).model_validate(data)
        keys = given.model_dump(by_alias=True, exclude_none=True)
        budget = keys.pop("budgets", {}).get("human_labels")
        return _checked(keys | {"budget": budget})
    except ValueError as error:
        raise UserError(describe_error(error)) from error


def read_contracts(path: Path) -> list[Contract]:
    """A list, or one under `contracts:` beside keys that all of them share."""
    data, shared = read_yaml(path), {}
    if isinstance(data, dict) and "contracts" in data:
        shared, data = data, data.pop("contracts")
    if not (isinstance(data, list) and data):
        raise UserError(
            t("{path} holds no list of contracts.", path=path),
            t("Start each contract with `- id: NAME`, followed by its `kind` and `schema`."),
        )
    contracts: dict[str, Contract] = {}
    for number, item in enumerate(data, 1):
        try:
            contract = contract_from(shared | item if isinstance(item, dict) else item)
            if contracts.setdefault(contract.id, contract) is not contract:
                raise UserError(t("id: there is already a contract called {id}.", id=contract.id))
        except UserError as error:
            problem = t("{path}: contract {number}: {cause}", path=path, number=number, cause=error)
            raise UserError(problem) from error
    return list(contracts.values())
