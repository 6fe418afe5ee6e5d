"""The kinds of contract. Each one's module is loaded when a study first uses it."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any

from labeltui.contracts.contract import Contract

CONTRACT_KINDS = {
    "selective_risk": "labeltui.contracts.kinds.selective_risk:SelectiveRisk",
    "ppi": "labeltui.contracts.kinds.ppi:Ppi",
    "no_worse_than_human": "labeltui.contracts.kinds.no_worse_than_human:NoWorseThanHuman",
    "budget_first": "labeltui.contracts.kinds.budget_first:BudgetFirst",
    "distributional": "labeltui.contracts.kinds.distributional:Distributional",
    "threshold_legacy": "labeltui.contracts.kinds.threshold_legacy:ThresholdLegacy",
}


def contract_class(kind: str) -> type[Contract]:
    found: type[Contract] = resolve_name(CONTRACT_KINDS[kind])
    return found


def make_contract(*, kind: str, judge: Sequence[str] = (), **keys: Any) -> Contract:
    """Build a contract from keys that need no checking, such as those of `Contract.as_json`."""
    return contract_class(kind)(judge=tuple(judge), **keys)
