"""A contract's keys in plain words, and what changing a contract costs."""

from collections.abc import Iterator
from dataclasses import fields

from labeltui.contracts.contract import Contract
from labeltui.study.certifying import ChangeCost, ContractCost
from labeltui.text.catalogue import listed, sentences, t, tn

_NAMES_IN_FILES = {"budget": "budgets.human_labels"}


def key_words(kind: type[Contract], key: str) -> tuple[str, str]:
    """A key's title and meaning. The title includes the key, as files and errors use it."""
    words = next(each.metadata for each in fields(kind) if each.name == key)
    return f"{t(words.get('title', key))} ({_NAMES_IN_FILES.get(key, key)})", t(
        words.get("about", "")
    )


def value_words(value: object) -> str:
    if isinstance(value, bool):
        return t("Yes") if value else t("No")
    if isinstance(value, list | tuple):
        return " > ".join(value)
    return "" if value is None else str(value)


def explained_terms(contract: Contract) -> Iterator[str]:
    """A line for each key that is set, and for each default that affects the claim."""
    common = [key for key in contract.as_json() if key not in ("id", "kind", *contract.own_keys())]
    for key in dict.fromkeys(("schema", "confidence", *contract.keys_in_use, *common)):
        if value := value_words(getattr(contract, key)):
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
            else t("Without any, it can never be met."),
        ]
    if ids and cost.contract.is_test:
        held = t(
            "Until {id} is met too, it withholds acceptance of the verdicts that it shares with"
            " {ids}.",
            id=cost.contract.id,
            ids=ids,
        )
        lines.append(held)
    elif ids:
        lines.append(t("Verdicts below its threshold are not accepted, even under {ids}.", ids=ids))
    return sentences(lines) or None
