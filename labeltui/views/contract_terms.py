"""A contract's keys in plain words, and what changing a contract costs."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from labeltui.contracts.contract import Contract
from labeltui.contracts.outcome import percent
from labeltui.contracts.schema import Schema
from labeltui.model.rubric import Rubric
from labeltui.study.certifying import ChangeCost, ContractCost
from labeltui.text.catalogue import listed, sentences, t, tn

_KEYS_BY_FILE_NAME = {"budgets.human_labels": "budget"}


def _facts(kind: type[Contract], key: str) -> Mapping[str, Any]:
    return kind.__dataclass_fields__[key].metadata


def key_words(kind: type[Contract], key: str) -> tuple[str, str]:
    """A key's title and meaning."""
    return t(_facts(kind, key).get("title", key)), t(_facts(kind, key).get("about", ""))


def with_titles(kind: type[Contract], error: str) -> str:
    """An error names keys as a file spells them. This gives their titles instead."""

    def title(found: re.Match[str]) -> str:
        key = _KEYS_BY_FILE_NAME.get(found[0], found[0])
        return key_words(kind, key)[0] if key in kind.__dataclass_fields__ else found[0]

    return re.sub(r"(?:^|(?<=; ))[a-z_.]+(?=: )", title, error)


def value_words(kind: type[Contract], key: str, value: Any, rubric: Rubric) -> str:
    """Empty for a key that is unset and has no words for that."""
    facts = _facts(kind, key)
    if key == "schema":
        return str(Schema(value, rubric))
    if value is None or value == () or value == []:
        return t(facts.get("words", {}).get(None, ""))
    if isinstance(value, bool):
        return t("Yes") if value else t("No")
    if isinstance(value, list | tuple):
        return " > ".join(value)
    if facts.get("in_percent") and isinstance(value, int | float):
        return percent(value)
    return t(words) if (words := facts.get("words", {}).get(value)) else str(value)


def explained_terms(contract: Contract, rubric: Rubric) -> Iterator[str]:
    """A line for each key that is set, and for each default that affects the claim."""
    common = [key for key in contract.as_json() if key not in ("id", "kind", *contract.own_keys())]
    for key in dict.fromkeys(("schema", "confidence", *contract.keys_in_use, *common)):
        if value := value_words(type(contract), key, getattr(contract, key), rubric):
            term, about = key_words(type(contract), key)
            yield t("{term}: {value}. {about}", term=term, value=value, about=about)


def change_warning(cost: ChangeCost | None) -> str | None:
    return cost and tn(
        "A change to the judge, rubric or labels under test ends the test of {ids}. Its {n} review "
        "no longer counts, accepted verdicts wait for the next test, and that one is stricter and "
        "needs new reviews.",
        "A change to the judge, rubric or labels under test ends the test of {ids}. Its {n} "
        "reviews no longer count, accepted verdicts wait for the next test, and that one is "
        "stricter and needs new reviews.",
        cost.reviews,
        ids=listed(cost.contract_ids),
    )


def contract_warning(cost: ContractCost) -> str | None:
    lines, ids = [], listed(cost.holds_back)
    if old_id := cost.withdrawn:
        text = t("The pass of {id} is withdrawn for good, even if you change it back.", id=old_id)
        lines.append(text)
    if test := cost.new_test:
        lines += [
            tn(
                "A new test starts, and the {n} review of the last one does not count for it.",
                "A new test starts, and the {n} reviews of the last one do not count for it.",
                test.lost_reviews,
            ),
            t("Unseen clusters left to test on: {k} of {n}.", k=test.unseen, n=test.clusters),
            t("Each further test needs stronger evidence, whatever its target.")
            if test.unseen
            else t("Without any, it can never pass."),
        ]
    if ids and cost.contract.is_test:
        held = t(
            "Until {id} passes too, the verdicts that it shares with {ids} are not accepted.",
            id=cost.contract.id,
            ids=ids,
        )
        lines.append(held)
    elif ids:
        lines.append(t("Verdicts below its threshold are not accepted, even under {ids}.", ids=ids))
    return sentences(lines) or None
