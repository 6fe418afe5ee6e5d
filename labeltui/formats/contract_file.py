"""Contracts as a YAML list."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    model_validator,
)

from labeltui.formats.decoding import describe, read_yaml
from labeltui.model.contract import OWN_KEYS, SCORE_RATE, STARS, Contract, Kind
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


_Number, _Fraction = BeforeValidator(_as_number), BeforeValidator(_as_share)
_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
_Open = Annotated[float, _Fraction, Field(gt=0, lt=1)]
_Share = Annotated[float, _Fraction, Field(ge=0, le=1)]
_Positive = Annotated[float, _Number, Field(gt=0, le=1e9)]
_Count = Annotated[int, _Number, Field(ge=1, le=10**9)]
_Names = Annotated[
    tuple[_Name, ...], BeforeValidator(lambda value: value if isinstance(value, list) else [value])
]


class _Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class _Budgets(_Shape):
    human_labels: Annotated[int, _Number, Field(ge=0)] | None = None


class _Contract(_Shape):
    """A key that is left out takes its default from `Contract`."""

    id: _Name
    kind: Kind
    schema_: _Name = Field(alias="schema")
    confidence: Annotated[float, _Fraction, Field(ge=0.5, lt=1)] | None = None
    judge: _Names | None = None
    arm: _Name | None = None
    level: _Count | None = None
    overlap: _Share | None = None
    overlap_k: Annotated[_Count, Field(ge=2)] | None = None
    budgets: _Budgets | None = None
    error: _Open | None = None
    method: Literal["sequential", "split"] | None = None
    per_class: bool | None = None
    tolerance: Annotated[float, _Fraction, Field(ge=0, lt=1)] | None = None
    min_coverage: Annotated[float, _Fraction, Field(gt=0, le=1)] | None = None
    dev_fraction: _Open | None = None
    estimand: Literal["prevalence", "mean"] | None = None
    by: Literal["arm", "level", "cluster"] | None = None
    max_width: _Positive | None = None
    epsilon: Annotated[float, _Fraction, Field(ge=0, lt=1)] | None = None
    human_labels: _Count | None = None
    human_usd: _Positive | None = None
    usd_per_review: Annotated[_Positive, Field(ge=1e-6)] | None = None
    max_distance: _Open | None = None
    distribution_k: Annotated[_Count, Field(ge=3)] | None = None
    groups_by: _Name | None = None
    threshold: _Share | None = None

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        own = OWN_KEYS[self.kind]
        foreign = (key for keys in OWN_KEYS.values() for key in keys if key not in own)
        if key := next((key for key in foreign if getattr(self, key) is not None), None):
            raise ValueError(
                t(
                    "{key}: {kind} does not take it. Its keys: {keys}",
                    key=key,
                    kind=self.kind,
                    keys=listed(own),
                )
            )
        if self.kind is Kind.BUDGET_FIRST and self.budgets and self.human_usd is None:
            self.human_labels = self.human_labels or self.budgets.human_labels or None
        if problem := self._problem_of_judges() or self._problem_of_keys():
            raise ValueError(problem)
        return self

    def _problem_of_judges(self) -> str | None:
        judges = self.judge or ()
        if len(set(judges)) < len(judges):
            return t("judge: a cascade names each judge once")
        if len(judges) > 1 and self.method != "split":
            return t("judge: a cascade needs kind selective_risk with method split")
        return None

    def _problem_of_keys(self) -> str | None:
        in_stars = self.schema_ == STARS and self.estimand != "prevalence"
        if self.estimand == "mean" and self.schema_ not in (SCORE_RATE, STARS):
            return t("estimand: a mean needs the schema score_rate or stars")
        if (self.max_width or 0) > (4 if in_stars else 1):
            return t("max_width: it is wider than the whole scale; for 10%, write 0.1")
        if self.kind is Kind.THRESHOLD_LEGACY and self.threshold is None:
            return t("threshold: give the confidence from which verdicts are accepted")
        in_reviews, in_dollars = self.human_labels is not None, self.human_usd is not None
        if self.kind is Kind.BUDGET_FIRST and in_reviews == in_dollars:
            return t("human_labels: give either it or human_usd")
        if in_dollars and self.usd_per_review is None:
            return t("usd_per_review: human_usd needs the price of one review")
        return None

    def contract(self) -> Contract:
        data = self.model_dump(by_alias=True, exclude_none=True)
        data["budget"] = data.pop("budgets", {}).get("human_labels")
        return Contract.from_json(data)


def contract_from(data: object) -> Contract:
    if not isinstance(data, Mapping):
        raise UserError(t("A contract is a set of keys: id, kind, schema and others."))
    try:
        return _Contract.model_validate(data).contract()
    except ValidationError as error:
        raise UserError(describe(error)) from error


def read_contracts(path: Path) -> list[Contract]:
    """A list, or one under `contracts:` beside keys that all of them share."""
    data, shared = read_yaml(path), {}
    if isinstance(data, dict) and "contracts" in data:
        shared, data = data, data.pop("contracts")
    if not (isinstance(data, list) and data):
        raise UserError(
            t("{path} holds no list of contracts.", path=path),
            t("Start each contract with `- id: NAME`, followed by its kind and schema."),
        )
    contracts: dict[str, Contract] = {}
    for number, item in enumerate(data, 1):
        try:
            contract = contract_from(shared | item if isinstance(item, dict) else item)
            if contracts.setdefault(contract.id, contract) is not contract:
                raise UserError(t("id: there is already a contract called {id}.", id=contract.id))
        except UserError as error:
            raise UserError(
                t("{path}: contract {number}: {cause}", path=path, number=number, cause=error)
            ) from error
    return list(contracts.values())
