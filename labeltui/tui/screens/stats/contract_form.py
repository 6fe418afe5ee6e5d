"""Adding and editing a contract, one key at a time."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from labeltui.contracts.terms import KEYS, Words, title_of, value_words
from labeltui.model.contract import FATAL, OWN_KEYS, Contract, Kind
from labeltui.study.certifying import (
    checked_contract,
    contracts_of,
    judge_names,
    price_of_contract,
    save_contract,
    schemas_of,
)
from labeltui.study.core import free_name
from labeltui.text.catalogue import later, t
from labeltui.tui.keymap import key, keys
from labeltui.tui.widgets.dialogs import Ask, Choose, Confirm
from labeltui.tui.widgets.form import Field, Form

if TYPE_CHECKING:
    from labeltui.tui.app import LabelApp


KINDS = {
    Kind.SELECTIVE_RISK: Words(
        later("Judge's errors"),
        later("Bounds how often the judge is wrong where it is confident, and accepts those."),
    ),
    Kind.PPI: Words(
        later("Range of faults or score"),
        later("Gives a range for each arm's faulty labels or mean score, whatever the judge."),
    ),
    Kind.NO_WORSE_THAN_HUMAN: Words(
        later("As good as a reviewer"),
        later("Tests whether the judge could replace one of three or more reviewers."),
    ),
    Kind.BUDGET_FIRST: Words(
        later("Plan for a budget"),
        later("Projects what a fixed number of reviews could show."),
    ),
    Kind.DISTRIBUTIONAL: Words(
        later("Spread of opinion"),
        later("Measures whether the judge wavers where three or more reviewers split."),
    ),
    Kind.THRESHOLD_LEGACY: Words(
        later("Untested threshold"),
        later("Accepts verdicts from a fixed confidence, with no guarantee."),
    ),
}

_STARTING_VALUES: dict[Kind, dict[str, Any]] = {
    Kind.BUDGET_FIRST: {"human_labels": 100},
    Kind.THRESHOLD_LEGACY: {"threshold": 0.9},
}
_UNSET = ""


def new_contract(app: "LabelApp", then: Callable[[Contract], object]) -> None:
    def fill_in(kind: Kind) -> None:
        name = free_name(kind.value, {contract.id for contract in contracts_of(app.study)})
        schemas = [schema.name for schema in schemas_of(app.study)]
        values = {"id": name, "kind": kind, "schema": FATAL if FATAL in schemas else schemas[0]}
        app.ask(ContractForm(values | _STARTING_VALUES.get(kind, {})), then)

    options = [
        (f"▸ {t(words.name)} ({kind})\n{t(words.about)}", kind) for kind, words in KINDS.items()
    ]
    app.ask(Choose(t("New contract"), options), fill_in)


class ContractForm(Form[Contract]):
    """It saves the contract itself, so that a refusal leaves the form open."""

    BINDINGS = keys("contract", key("s,ctrl+s", "save", later("Save"), show=True))

    def __init__(self, values: Mapping[str, Any], replacing: str = "") -> None:
        self._kind = Kind(values["kind"])
        super().__init__(f"{t(KINDS[self._kind].name)} ({self._kind})")
        self._values = dict(values)
        self._replacing = replacing
        scope = ("confidence", "judge", "arm", "level", "budget", "overlap", "overlap_k")
        self._keys = ("id", "schema", *OWN_KEYS[self._kind], *scope)

    def fields(self) -> Sequence[Field]:
        return [
            Field(
                title_of(name),
                value_words(self._value(name)) or t("not set"),
                partial(self._change, name),
                t(KEYS[name].about),
            )
            for name in self._keys
        ]

    def _value(self, name: str) -> Any:
        return self._values.get(name, getattr(Contract, name, None))

    def _options(self, name: str) -> list[tuple[str, Any]]:
        study = self.app.study
        if name == "schema":
            return [(f"{schema.name}: {schema}", schema.name) for schema in schemas_of(study)]
        if name == "per_class":
            return [(t("Yes"), True), (t("No"), False)]
        if name == "judge":
            judges = [(judge, [judge]) for judge in judge_names(study)]
            return [(t("not set"), _UNSET), *judges, *self._cascades()]
        known: dict[str, Iterable[object]] = {
            "method": ("sequential", "split"),
            "estimand": ("prevalence", "mean"),
            "by": ("arm", "level", "cluster"),
            "arm": (_UNSET, *(arm.name for arm in study.lineup.arms)),
            "level": (_UNSET, *study.lineup.tree.levels),
        }
        return [(str(value) or t("not set"), value) for value in known.get(name, ())]

    def _cascades(self) -> list[tuple[str, Any]]:
        """The chosen judges, with each other one as the next tier."""
        chosen = list(self._value("judge")) if self._value("method") == "split" else []
        others = (name for name in judge_names(self.app.study) if chosen and name not in chosen)
        return [(" > ".join([*chosen, name]), [*chosen, name]) for name in others]

    def _change(self, name: str) -> None:
        about, keep = t(KEYS[name].about), partial(self._set, name)
        if options := self._options(name):
            current = self._values.get(name, self._value(name) or _UNSET)
            self.ask(Choose(title_of(name), options, about, current=current), keep)
        else:
            self.ask(Ask(title_of(name), about, value=value_words(self._value(name))), keep)

    def _set(self, name: str, value: object) -> None:
        self._values[name] = value
        if value == _UNSET:
            del self._values[name]

    def action_save(self) -> None:
        study, data = self.app.study, dict(self._values)
        data["budgets"] = {"human_labels": data.pop("budget", None)}
        contract = checked_contract(study, data, self._replacing)

        def save(_: object = None) -> None:
            save_contract(study, contract, self._replacing)
            self.dismiss(contract)

        if price := price_of_contract(study, contract, self._replacing):
            self.app.ask(Confirm(t("Go ahead?"), price), save)
        else:
            save()
