"""The dialogs for choosing a model, and for agreeing to an estimate."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from operator import call
from typing import Any, TypeVar

from labeltui.judges.cost import dollars
from labeltui.judges.endpoints import PRESETS, find_key, key_variable, preset_url
from labeltui.model.errors import UserError
from labeltui.model.judge import ModelConfig
from labeltui.study import calling
from labeltui.study.judging import known_judges, ready_judge
from labeltui.text.catalogue import t
from labeltui.text.page import Note, Tone
from labeltui.text.wrap import clip, pad
from labeltui.tui.jobs import BackgroundJob, Command, do_nothing
from labeltui.tui.keymap import footer, keys
from labeltui.tui.typeahead import Awaited
from labeltui.tui.widgets import Ask, Choose
from labeltui.tui.widgets.form import Field, Form
from labeltui.views.runs import api_key_words, connection_words, estimate_lines

U = TypeVar("U")

_KEY_ROW = 1


def _how_to_set(variable: str) -> list[Note]:
    line = f'$env:{variable}="KEY"' if sys.platform == "win32" else f"export {variable}=KEY"
    return [Note(t("Quit, and type this with your key in place of KEY:")), Note(line)]


class ModelDialog(Form[ModelConfig]):
    """Pick a model that a judge already uses, or set up an endpoint and choose among its own."""

    def __init__(self, current: ModelConfig | None = None) -> None:
        super().__init__(t("Endpoint and model"))
        configs = [*known_judges(self.study).values(), ready_judge()]
        self._known = dict.fromkeys(config.llm for config in configs if config)
        self._llm = current or ModelConfig(model="", base_url="")
        self._messages: list[Note] = []

    def on_mount(self) -> None:
        if not self._llm.base_url:
            self.call_later(self._choose_endpoint)
        elif self._llm.model:
            self.call_later(self._use, self._llm)

    def notes(self) -> Sequence[Note]:
        return self._messages

    def fields(self) -> Sequence[Field]:
        llm = self._llm
        endpoint = Field(t("Endpoint"), llm.base_url or t("not chosen"), self._choose_endpoint)
        if not llm.base_url:
            return [endpoint]
        on_keys = t("Keys are read from environment variables, and go to their own endpoint only.")
        on_test = t("Makes one tiny call, with none of your text.")
        return [
            endpoint,
            Field(t("API key"), api_key_words(llm.base_url), self._name_key, on_keys),
            Field(t("Model"), llm.model or t("not chosen"), self._fetch_models),
            Field(t("Test the connection"), None, self._test, on_test),
            Field(t("Use this model"), None, lambda: self.dismiss(self._chosen())),
        ]

    def _chosen(self) -> ModelConfig:
        if not self._llm.model:
            raise UserError(t("No model is named."))
        return self._llm

    def _choose_endpoint(self) -> None:
        options: list[tuple[str, Command]] = [
            (f"{llm.model} @ {llm.host}", partial(self._use, llm)) for llm in self._known
        ]
        options += [
            (f"{pad(preset.title, 13)} {clip(preset_url(name), 50)}", partial(self._preset, name))
            for name, preset in PRESETS.items()
        ]
        options.append((t("Another address"), partial(self._ask_address, self._llm.base_url)))
        text = t("Which service runs the LLM? Those at localhost are on this computer.")
        self.ask(Choose(t("Endpoint"), options, text), call, self._close_if_unset)

    def _close_if_unset(self) -> None:
        if not self._llm.base_url:
            self.dismiss()

    def _preset(self, name: str) -> None:
        # Only the address of a hosted service is the same for everyone.
        if PRESETS[name].key_variable and "NAME" not in preset_url(name):
            self._use_address(preset_url(name))
        else:
            self._ask_address(preset_url(name))

    def _ask_address(self, value: str) -> None:
        text = t("The base URL of an OpenAI-compatible API. Most end in /v1.")
        self.ask(Ask(t("Endpoint"), text, value=value), self._use_address, self._close_if_unset)

    def _use_address(self, address: str) -> None:
        self._llm = ModelConfig(model="", base_url=calling.endpoint_from({"base_url": address}))
        if self._missing_key():
            self.rows.move_to(_KEY_ROW)
        else:
            self._fetch_models()

    def _missing_key(self) -> UserError | None:
        """Show and return the error if the key is missing. The endpoint is then not contacted."""
        try:
            find_key(self._llm.base_url)
        except UserError as error:
            self._tell(Note(str(error), Tone.BAD), *_how_to_set(key_variable(self._llm.base_url)))
            return error
        return None

    def _name_key(self) -> None:
        def assign(name: str) -> None:
            calling.endpoint_from({"key_env": name}, self._llm.base_url)
            self._tell()

        text = t("The name of the environment variable that holds the key, not the key itself.")
        self.ask(Ask(t("API key"), text), assign)

    def _fetch_models(self) -> None:
        def pick(models: Sequence[str]) -> None:
            self._tell()
            options = [*((model, model) for model in models), (t("Type a name"), "")]
            title = t("Model ({press[pick.search]} searches)")
            self.ask(Choose(title, options, current=self._llm.model or None), picked)

        def picked(model: str) -> None:
            if model:
                use(model)
            else:
                text = t("On Azure, the deployment's name.")
                self.ask(Ask(t("Model"), text, value=self._llm.model), use)

        def use(model: str) -> None:
            self._use(replace(self._llm, model=model))

        def unlisted(error: UserError) -> None:
            self.ask(Ask(t("Model"), f"{error}\n{t('You can still type its name.')}"), use)

        self._contact(partial(calling.list_models, self._llm.base_url), pick, unlisted)

    def _use(self, llm: ModelConfig) -> None:
        self._llm, self._messages = llm, []
        self.update()
        self.rows.move_to(self.rows.count - 1)

    def _test(self) -> None:
        llm = self._chosen()
        work = partial(calling.try_model, llm)
        self._contact(work, lambda took: self._tell(Note(connection_words(llm, took), Tone.GOOD)))

    def _contact(
        self,
        work: Callable[[], U],
        done: Callable[[U], object],
        failed: Callable[[UserError], object] = do_nothing,
    ) -> None:
        llm, waiting = self._llm, t("Asking {host}…", host=self._llm.host)

        def if_still_wanted(then: Callable[[Any], object], result: object) -> None:
            if self.is_active and self._llm is llm:
                then(result)

        def complain(error: UserError) -> None:
            self._tell(Note(str(error), Tone.BAD))
            failed(error)

        if error := self._missing_key():
            failed(error)
            return
        self._tell(Note(waiting, Tone.MUTED))
        on_done, on_error = partial(if_still_wanted, done), partial(if_still_wanted, complain)
        job = BackgroundJob(waiting, awaited=Awaited.DIALOG)
        self.app.jobs.start_plain(job, work, on_done, on_error)

    def _tell(self, *notes: Note) -> None:
        self._messages = list(notes)
        self.update()


class EstimateDialog(Form[calling.Run]):
    """Shows calls, cost and the receiving host. Returns a calling.Run with the user's limits."""

    BINDINGS = keys("estimate", footer("y", "start", "Start"))

    def __init__(
        self,
        estimate: calling.CostEstimate,
        warnings: Sequence[str] = (),
        title: str = "",
        model: Field | None = None,
    ) -> None:
        super().__init__(title or t("Before the first call"))
        self._estimate = estimate
        self._warnings, self._model = warnings, model
        self._run = calling.Run()

    def notes(self) -> Sequence[Note]:
        warnings = [Note(warning, Tone.WARNING) for warning in self._warnings]
        no_cap = Note(t("This model has no listed price, so spending cannot be capped."))
        uncapped = [no_cap] * bool(self._estimate.spending.unpriced)
        return [*map(Note, estimate_lines(self._estimate)), *uncapped, *warnings]

    def fields(self) -> Sequence[Field]:
        cap, at_once = self._run.cap, self._run.concurrency
        limit = Field(t("Spending cap"), t("none") if cap is None else dollars(cap), self._ask_cap)
        models = [self._model._replace(act=self._change_model)] if self._model else []
        return [
            Field(t("Start"), None, self.action_start),
            *[limit] * (not self._estimate.spending.unpriced),
            Field(t("Calls at once"), str(at_once or t("automatic")), self._ask_concurrency),
            *models,
        ]

    def _change_model(self) -> None:
        if self._model:
            self.dismiss()
            self._model.act()

    def _ask_cap(self) -> None:
        def use(text: str) -> None:
            self._run = replace(self._run, cap=calling.amount_in(text))

        self.ask(Ask(t("Spending cap"), t("In dollars. Leave it empty for none.")), use)

    def _ask_concurrency(self) -> None:
        options = [(str(n), n) for n in (1, 2, 4, 8, 16, 32, 64)]
        dialog = Choose(t("Calls at once"), options, current=self._run.concurrency)
        self.ask(dialog, partial(setattr, self._run, "concurrency"))

    def action_start(self) -> None:
        self._estimate.require_keys()
        self.dismiss(self._run)
