"""A contract's keys in plain words."""

from typing import NamedTuple

from labeltui.model.contract import OWN_KEYS, Contract
from labeltui.text.catalogue import later, t


class Words(NamedTuple):
    name: str
    about: str


KEYS = {
    "id": Words(later("Name"), later("The contract's name.")),
    "schema": Words(
        later("Compared on"), later("What the judge and the reviewers are compared on.")
    ),
    "confidence": Words(
        later("Confidence level"), later("How sure the claim must be. Higher takes more reviews.")
    ),
    "judge": Words(
        later("Judge"),
        later("Without one: the first LLM judge that is run, until then the built-in one."),
    ),
    "arm": Words(later("Arm"), later("Without one: every imported arm.")),
    "level": Words(later("Level"), later("Without one: every level.")),
    "overlap": Words(
        later("Shared draws"), later("The share of the draws that several reviewers answer.")
    ),
    "overlap_k": Words(
        later("Reviewers on each"), later("How many reviewers answer each of those.")
    ),
    "budget": Words(
        later("Review limit"), later("The most reviews that the Certify queue asks for.")
    ),
    "error": Words(
        later("Allowed error"),
        later("The share of clusters on which the judge may be wrong: 0.1 is 10%."),
    ),
    "method": Words(
        later("Method"),
        later("sequential takes fewest reviews. split also covers future data and cascades."),
    ),
    "per_class": Words(
        later("Test classes apart"),
        later("Test what the judge calls fine and what it calls faulty apart."),
    ),
    "tolerance": Words(
        later("Allowed difference"),
        later("How far a verdict may be off and still be right, from 0 to 1."),
    ),
    "min_coverage": Words(
        later("Least coverage"),
        later("The least share of the clusters that the judge must settle."),
    ),
    "dev_fraction": Words(
        later("Tuning share"),
        later("For split: the share of the reviews that choose the thresholds."),
    ),
    "estimand": Words(
        later("What to estimate"),
        later("prevalence is the share of faulty labels; mean is the mean score."),
    ),
    "by": Words(
        later("Ranges by"),
        later("One range for each arm, or also for each level or top-level cluster."),
    ),
    "max_width": Words(
        later("Widest range"),
        later("How wide a range may be: 0.1 is 10 points. Without it, any will do."),
    ),
    "epsilon": Words(
        later("Head start"),
        later("The head start that the judge gets for being cheaper than a person."),
    ),
    "human_labels": Words(later("Budget in reviews"), later("The budget, in reviewed clusters.")),
    "human_usd": Words(
        later("Budget in dollars"), later("The budget in dollars, instead of human_labels.")
    ),
    "usd_per_review": Words(
        later("Price of a review"), later("What one review costs, for human_usd.")
    ),
    "max_distance": Words(
        later("Largest distance"),
        later("From 0 (the same spread) to 1. Without it, the distance is only shown."),
    ),
    "distribution_k": Words(
        later("Reviewers per cluster"), later("How many reviewers answer each cluster.")
    ),
    "groups_by": Words(
        later("Reviewer groups"),
        later("A reviewer attribute. The distance is repeated for each of its values."),
    ),
    "threshold": Words(
        later("Least confidence"), later("The confidence from which verdicts are accepted.")
    ),
}
_IN_FILES = {"budget": "budgets.human_labels"}


def title_of(key: str) -> str:
    """The key stands beside its name, since files and refusals use it."""
    return f"{t(KEYS[key].name)} ({_IN_FILES.get(key, key)})"


def value_words(value: object) -> str:
    if isinstance(value, bool):
        return t("Yes") if value else t("No")
    if isinstance(value, list | tuple):
        return " > ".join(value)
    return "" if value is None else str(value)


def explained_terms(contract: Contract) -> list[str]:
    """A line for each key that is set, and for each default that bears on the claim."""
    keys = dict.fromkeys(("schema", "confidence", *OWN_KEYS[contract.kind], *contract.as_json()))
    unused = ("id", "kind") if contract.method == "split" else ("id", "kind", "dev_fraction")
    return [
        t("{term}: {value}. {about}", term=title_of(key), value=value, about=t(KEYS[key].about))
        for key in keys
        if key not in unused and (value := value_words(getattr(contract, key)))
    ]
