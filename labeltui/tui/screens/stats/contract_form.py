"""Adding and editing a contract, one option at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, get_args

from labeltui.contracts.contract import Contract
from labeltui.contracts.registry import CONTRACT_KINDS, contract_class, make_contract
from labeltui.model.contract import FATAL
from labeltui.model.errors import UserError
from labeltui.study import certifying
from labeltui.study.certifying import contracts_of, judge_names, schemas_of
from labeltui.study.core import free_name
from labeltui.text.catalogue import t
from labeltui.text.page import Note
from labeltui.tui.app import LabelApp
from labeltui.tui.keymap import footer, keys
from labeltui.tui.widgets import Ask, Choose
from labeltui.tui.widgets.form import Field, Form
from labeltui.views.contract_terms import contract_warning, key_words, value_words, with_titles

_UNSET = ""


def new_contract(app: LabelApp, then: Callable[[Contract], object]) -> None:
    def fill_in(kind: type[Contract]) -> None:
        name = free_name(t("contract"), {contract.id for contract in contracts_of(app.study)})
        schemas = [schema.name for schema in schemas_of(app.study)]
        schema = FATAL if FATAL in schemas else schemas[0]
        values = {"id": name, "kind": kind.kind, "schema": schema}
        app.ask(ContractForm({**values, **kind.suggested}), then)

    kinds = map(contract_class, CONTRACT_KINDS)
    options = [(f"▸ {t(kind.title)}\n  {t(kind.about)}", kind) for kind in kinds]
    app.ask(Choose(t("What do you want to know?"), options), fill_in)


class ContractForm(Form[Contract]):
    """Edits and saves a contract. If the contract is refused, the form stays open."""

    BINDINGS = keys("contract", footer("s,ctrl+s", "save", "Save"))

    def __init__(self, values: Mapping[str, Any], replacing: str = "") -> None:
        self._kind = contract_class(values["kind"])
        super().__init__(t(self._kind.title))
        self._values = dict(values)
        self._replacing = replacing
        self._shows_all = False

    @property
    def _keys(self) -> list[str]:
        """Those that most people want, and any that is set. The others come on request."""
        first, *own = self._kind.own_keys() or [""]
        main = ["schema", *filter(None, [first]), "judge", "id"]
        arm = ["arm"] * (len(self.study.lineup.arms) > 1 or "arm" in self._values)
        rest = [*own, "confidence", *arm, "level", "budget", "overlap", "overlap_k"]
        return main + [key for key in rest if self._shows_all or key in self._values]

    def notes(self) -> list[Note]:
        return [Note(t(self._kind.about))]

    def fields(self) -> Iterator[Field]:
        for name in self._keys:
            title, about = key_words(self._kind, name)
            value = self._words(name, self._value(name))
            yield Field(title, value, partial(self._change, name), about)
        if not self._shows_all:
            yield Field(t("More settings"), None, self._show_all)
        yield Field(t("Save"), None, self.action_save)

    def _show_all(self) -> None:
        self._shows_all = True
        self.update()

    def _value(self, name: str) -> Any:
        return self._values.get(name, getattr(self._kind, name, None))

    def _words(self, name: str, value: object) -> str:
        given = None if value == _UNSET else value
        return value_words(self._kind, name, given, self.study.rubric) or t("not set")

    def _options(self, name: str) -> list[tuple[str, Any]]:
        study, shape = self.study, self._kind.__dataclass_fields__[name].type
        known: dict[str, Iterable[object]] = {
            "schema": (schema.name for schema in schemas_of(study)),
            "judge": (_UNSET, *([judge] for judge in judge_names(study)), *self._cascades()),
            "arm": (_UNSET, *(arm.name for arm in study.lineup.arms)),
            "level": (_UNSET, *study.lineup.tree.levels),
        }
        # The values of a `Literal`, which may be in a union with None.
        parts = (shape, *get_args(shape))
        words = [word for part in parts for word in get_args(part) if isinstance(word, str)]
        values = (True, False) if shape is bool else known.get(name, words)
        return [(self._words(name, value), value) for value in values]

    def _cascades(self) -> list[list[str]]:
        """The chosen judges, with each other one as the next tier."""
        allowed = make_contract(**{"id": "", **self._values}).allows_cascade
        chosen = list(self._value("judge")) if allowed else []
        others = (name for name in judge_names(self.study) if chosen and name not in chosen)
        return [[*chosen, name] for name in others]

    def _change(self, name: str) -> None:
        (title, about), keep = key_words(self._kind, name), partial(self._set, name)
        if options := self._options(name):
            current = self._values.get(name, self._value(name) or _UNSET)
            self.ask(Choose(title, options, about, current=current), keep)
        else:
            value = value_words(self._kind, name, self._value(name), self.study.rubric)
            self.ask(Ask(title, about, value=value), keep)

    def _set(self, name: str, value: object) -> None:
        self._values[name] = value
        if value == _UNSET:
            del self._values[name]

    def action_save(self) -> None:
        study, data = self.study, dict(self._values)
        data["budgets"] = {"human_labels": data.pop("budget", None)}
        try:
            contract = certifying.checked_contract(study, data, self._replacing)
        except UserError as error:
            raise UserError(with_titles(self._kind, error.message), error.hint) from error

        def save() -> None:
            certifying.save_contract(study, contract, self._replacing)
            self.dismiss(contract)

        cost = certifying.cost_of_contract(study, contract, self._replacing)
        self.app.go_ahead(contract_warning(cost), save)
