"""Changing a judge. Each change is kept at once, and becomes a new version when it is run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from textual.widgets import TextArea

from labeltui.evidence.scope import DEFAULT_COUNTS
from labeltui.judges.prompt import bundled_prompt
from labeltui.model.judge import AxesFrom, JudgeConfig, Mode
from labeltui.study import judging
from labeltui.study.certifying import cost_of_change
from labeltui.study.core import Study
from labeltui.text.catalogue import later, listed, sentences, t
from labeltui.text.page import Note, Tone
from labeltui.text.safe import printable
from labeltui.tui.keymap import footer, keys
from labeltui.tui.llm.dialogs import ModelDialog
from labeltui.tui.widgets import Ask, Choose, ChooseMany, Dialog
from labeltui.tui.widgets.form import Field, Form
from labeltui.views.contract_terms import change_warning

_CHOICES: Mapping[str, Mapping[Any, str]] = {
    "mode": {
        Mode.LISTWISE: later("listwise: one call for all labels of a cluster"),
        Mode.POINTWISE: later("pointwise: one call for each label"),
        Mode.PER_CRITERION: later("per criterion: one call for each criterion"),
    },
    "scope": {
        "all": later("all arguments"),
        "random": later("a random sample"),
        "representative": later("typical and outlying arguments"),
    },
    "axes": {
        AxesFrom.REPLY: later("listed by the judge before its verdicts"),
        AxesFrom.BUILTIN: later("given from the built-in analysis"),
        AxesFrom.CALL: later("from a call of their own that sees no label"),
    },
    "logprobs": {False: later("not asked for"), True: later("used as confidence")},
    "schema_in_prompt": {False: later("as a parameter"), True: later("in the prompt too")},
}


def _warnings(study: Study, name: str) -> list[str]:
    """What running a changed version would cost a contract."""
    warning = judging.current_version(study, name) and change_warning(cost_of_change(study))
    return [warning] if warning else []


class PromptEditor(Dialog[str]):
    BINDINGS = keys(
        "prompt",
        footer("ctrl+s", "save", "Save", first=True),
        footer("ctrl+r", "restore", "Bundled prompt", first=True),
    )

    def __init__(self, config: JudgeConfig) -> None:
        text = t("The criteria, the evidence and the form of the reply are added after this.")
        text = sentences([text, *_warnings(self.study, config.name)])
        self._bundled = bundled_prompt(self.study.rubric)
        self._before = printable(config.prompt or self._bundled)
        self._area = TextArea(self._before, compact=True)
        super().__init__(t("Prompt of {name}", name=config.name), text, self._area, classes="large")

    def action_save(self) -> None:
        prompt = self._area.text.strip()
        self.dismiss("" if prompt == self._bundled else prompt)

    def action_restore(self) -> None:
        self._area.replace(self._bundled, (0, 0), self._area.document.end)

    def has_changes(self) -> bool:
        return self._area.text != self._before


class JudgeEditor(Form[bool]):
    def __init__(self, config: JudgeConfig) -> None:
        super().__init__(t("Settings of {name}", name=config.name))
        self._config = config
        self._warnings = [Note(text, Tone.WARNING) for text in _warnings(self.study, config.name)]

    def notes(self) -> Sequence[Note]:
        return self._warnings

    def fields(self) -> Sequence[Field]:
        config, llm, unsent = self._config, self._config.llm, t("not sent")
        about_examples = t("Your reviews, shown to the judge. Agreement leaves those clusters out.")
        about_apart = t("An unstable criterion may settle when it has a call of its own.")
        about_repeats = t("The majority counts, and its share is the confidence. Each one is paid.")
        about_window = t("In tokens. Where all arguments do not fit, a sample is sent, and noted.")
        about_price = t("Dollars per million input and output tokens, such as: 0.15 0.6")
        count = str(DEFAULT_COUNTS.get(config.scope, ""))
        apart = listed(map(self.study.rubric.name_of, config.separate)) or t("none")
        return [
            Field(t("Model"), f"{llm.model} @ {llm.host}", self._choose_model),
            Field(t("Prompt"), config.prompt or t("the bundled one"), self._edit_prompt),
            Field(t("Examples"), str(len(config.examples)), self._choose_examples, about_examples),
            self._choice(t("Calls"), "mode"),
            Field(t("Asked apart"), apart, self._choose_apart, about_apart),
            self._choice(t("Evidence"), "scope"),
            *([self._typed(t("Sample size"), "count", count)] if count else []),
            self._choice(t("Topics"), "axes"),
            self._typed(t("Repeats"), "repeats", "", about_repeats),
            self._choice(t("Logprobs"), "logprobs"),
            self._typed(t("Temperature"), "temperature", unsent),
            self._typed(t("Reasoning effort"), "reasoning_effort", unsent),
            self._typed(t("Longest reply"), "max_tokens", unsent),
            self._typed(t("Context window"), "window", t("automatic"), about_window),
            self._choice(t("Reply format"), "schema_in_prompt"),
            self._typed(t("Price"), "price", t("automatic"), about_price),
        ]

    def _value(self, name: str) -> Any:
        return (vars(self._config) | vars(self._config.llm))[name]

    def _choice(self, title: str, name: str) -> Field:
        options = [(t(words), value) for value, words in _CHOICES[name].items()]
        now = self._value(name)
        dialog = partial(Choose, title, options, current=now)
        return Field(title, t(_CHOICES[name][now]), lambda: self.ask(dialog(), self._setter(name)))

    def _typed(self, title: str, name: str, unset: str, about: str = "") -> Field:
        value = self._value(name)
        parts = value if isinstance(value, tuple) else [] if value is None else [value]
        text = " ".join(map(str, parts))
        dialog = partial(Ask, title, about, value=text)
        return Field(title, text or unset, lambda: self.ask(dialog(), self._setter(name)), about)

    def _setter(self, name: str) -> Callable[[object], None]:
        return lambda value: self._keep(judging.with_setting(self._config, name, value))

    def _keep(self, config: JudgeConfig) -> None:
        judging.keep_draft(self.study, config)
        self._config = config

    def _choose_model(self) -> None:
        config = self._config
        self.ask(ModelDialog(config.llm), lambda llm: self._keep(replace(config, llm=llm)))

    def _edit_prompt(self) -> None:
        self.ask(PromptEditor(self._config), self._setter("prompt"))

    def _choose_apart(self) -> None:
        rubric = self.study.rubric
        options = [(str(c.name), c.id) for c in rubric.label_criteria + rubric.set_criteria]
        dialog = ChooseMany(t("Asked apart"), options, ticked=self._config.separate)
        self.ask(dialog, lambda chosen: self._setter("separate")(sorted(chosen)))

    def _choose_examples(self) -> None:
        study, config = self.study, self._config
        reviewer = judging.references(study, self.reviewer.name)[0]
        reviewed = study.sheet(reviewer).subjects
        subjects = (s for s in study.lineup.clusters() if s.key in reviewed)
        options = [(s.cluster.id, s.key) for s in subjects if s.cluster]
        text = t("Clusters reviewed by {name}.", name=reviewer.name)
        use = partial(judging.with_examples, study, config, reviewer)
        dialog = ChooseMany(t("Examples"), options, text, ticked=config.examples)
        self.ask(dialog, lambda chosen: self._keep(use(chosen)))
