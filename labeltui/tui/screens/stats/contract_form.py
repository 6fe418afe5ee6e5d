"""Adding and editing a contract, one option at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, get_args

from labeltui.contracts.contract import Contract
from labeltui.contracts.registry import CONTRACT_KINDS, contract_class, make_contract
from labeltui.model.contract import FATAL
from labeltui.study import certifying
from labeltui.study.certifying import contracts_of, judge_names, schemas_of
from labeltui.study.core import free_name
from labeltui.text.catalogue import t
from labeltui.tui.app import LabelApp
from labeltui.tui.keymap import footer, keys
from labeltui.tui.widgets import Ask, Choose
from labeltui.tui.widgets.form import Field, Form
from labeltui.views.contract_terms import contract_warning, key_words, value_words

_UNSET = ""


def new_contract(app: LabelApp, then: Callable[[Contract], object]) -> None:
    def fill_in(kind: type[Contract]) -> None:
        name = free_name(kind.kind, {contract.id for contract in contracts_of(app.study)})
        schemas = [schema.name for schema in schemas_of(app.study)]
        schema = FATAL if FATAL in schemas else schemas[0]
        values = {"id": name, "kind": kind.kind, "schema": schema}
        app.ask(ContractForm({**values, **kind.suggested}), then)

    kinds = map(contract_class, CONTRACT_KINDS)
    options = [(f"▸ {t(kind.title)} ({kind.kind})\n{t(kind.about)}", kind) for kind in kinds]
    app.ask(Choose(t("New contract"), options), fill_in)


class ContractForm(Form[Contract]):
    """Edits and saves a contract. If the contract is refused, the form stays open."""

    BINDINGS = keys("contract", footer("s,ctrl+s", "save", "Save"))

    def __init__(self, values: Mapping[str, Any], replacing: str = "") -> None:
        self._kind = contract_class(values["kind"])
        super().__init__(f"{t(self._kind.title)} ({self._kind.kind})")
        self._values = dict(values)
        self._replacing = replacing
        scope = ("confidence", "judge", "arm", "level", "budget", "overlap", "overlap_k")
        self._keys = ("id", "schema", *self._kind.own_keys(), *scope)

    def fields(self) -> Iterator[Field]:
        for name in self._keys:
            title, about = key_words(self._kind, name)
            value = value_words(self._value(name)) or t("not set")
            yield Field(title, value, partial(self._change, name), about)

    def _value(self, name: str) -> Any:
        return self._values.get(name, getattr(self._kind, name, None))

    def _options(self, name: str) -> list[tuple[str, Any]]:
        study, shape = self.study, self._kind.__dataclass_fields__[name].type
        if name == "schema":
            return [(f"{schema.name}: {schema}", schema.name) for schema in schemas_of(study)]
        if shape is bool:
            return [(t("Yes"), True), (t("No"), False)]
        if name == "judge":
            judges = [(judge, [judge]) for judge in judge_names(study)]
            return [(t("not set"), _UNSET), *judges, *self._cascades()]
        known: dict[str, Iterable[object]] = {
            "arm": (_UNSET, *(arm.name for arm in study.lineup.arms)),
            "level": (_UNSET, *study.lineup.tree.levels),
        }
        # The values of a `Literal`, which may be in a union with None.
        parts = (shape, *get_args(shape))
        words = [word for part in parts for word in get_args(part) if isinstance(word, str)]
        return [(str(value) or t("not set"), value) for value in known.get(name, words)]

    def _cascades(self) -> list[tuple[str, Any]]:
        """The chosen judges, with each other one as the next tier."""
        allowed = make_contract(**{"id": "", **self._values}).allows_cascade
        chosen = list(self._value("judge")) if allowed else []
        others = (name for name in judge_names(self.study) if chosen and name not in chosen)
        return [(" > ".join([*chosen, name]), [*chosen, name]) for name in others]

    def _change(self, name: str) -> None:
        (title, about), keep = key_words(self._kind, name), partial(self._set, name)
        if options := self._options(name):
            current = self._values.get(name, self._value(name) or _UNSET)
            self.ask(Choose(title, options, about, current=current), keep)
        else:
            self.ask(Ask(title, about, value=value_words(self._value(name))), keep)

    def _set(self, name: str, value: object) -> None:
        self._values[name] = value
        if value == _UNSET:
            del self._values[name]

    def action_save(self) -> None:
        study, data = self.study, dict(self._values)
        data["budgets"] = {"human_labels": data.pop("budget", None)}
        contract = certifying.checked_contract(study, data, self._replacing)

        def save() -> None:
            certifying.save_contract(study, contract, self._replacing)
            self.dismiss(contract)

        cost = certifying.cost_of_contract(study, contract, self._replacing)
        self.app.go_ahead(contract_warning(cost), save)
