"""Options that the commands which call an LLM share.

Each group reaches the command as one argument: `llm`, `run` or `judges`.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from labeltui.cli.console import confirm, progress_bar, tell
from labeltui.cli.options import Command, yes_option
from labeltui.evidence.scope import SCOPES
from labeltui.judges.endpoints import PRESETS
from labeltui.model.judge import MAX_REPEATS, AxesFrom, Mode
from labeltui.study.calling import CostEstimate
from labeltui.text.catalogue import later, t

if TYPE_CHECKING:
    from labeltui.study.calling import Run

_PROMPT: Mapping[str, Any] = {
    "type": click.Path(path_type=Path),
    "metavar": "FILE",
    "help": later("Instructions to use in place of the bundled ones."),
}
prompt_option = click.option("--prompt", "prompt_file", **_PROMPT)


class _Amount(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(t("{value} is not a number.", value=value), param, ctx)
        return number


def _option(*names: str, help: str, **settings: Any) -> click.Option:
    return click.Option(names, help=help, default=None, **settings)


def _flag(name: str, help: str) -> click.Option:
    return _option(name, is_flag=True, help=help)


def _model_options() -> list[click.Option]:
    return [
        _option("--model", metavar="M", help=later("The model, as its endpoint calls it.")),
        _option(
            "--base-url",
            metavar="URL",
            help=later("An OpenAI-compatible endpoint. By default OPENAI_BASE_URL, or OpenAI."),
        ),
        _option("--preset", type=click.Choice(list(PRESETS)), help=later("A known endpoint.")),
        _option(
            "--key-env",
            metavar="NAME",
            help=later("The environment variable that holds this endpoint's key. Remembered."),
        ),
        _option("--temperature", type=_Amount(0, 2), help=later("Not sent unless given.")),
        _option("--max-tokens", type=click.IntRange(1), help=later("The longest reply allowed.")),
        _option("--reasoning-effort", metavar="LEVEL", help=later("For reasoning models.")),
        _option(
            "--window",
            type=click.IntRange(256),
            help=later("The model's context window, in tokens. Evidence is sampled to fit."),
        ),
        _flag("--schema-in-prompt", later("For endpoints that ignore JSON schemas.")),
        _option(
            "--price",
            type=_Amount(0),
            nargs=2,
            metavar="IN OUT",
            help=later("Dollars per million tokens, where the price is not listed."),
        ),
    ]


def _judge_options() -> list[click.Option]:
    return [
        _option(
            "--judge",
            "names",
            metavar="NAME",
            multiple=True,
            help=later("A judge of this study, a saved one or a judge file. Repeat for several."),
        ),
        *_model_options(),
        _option("--name", help=later("What to call the judge. By default, its model.")),
        _option("--prompt", "prompt_file", **_PROMPT),
        _option("--rubric", metavar="NAME", help=later("A rubric or rubric file.")),
        _option(
            "--mode", type=click.Choice(list(map(str, Mode))), help=later("What a call holds.")
        ),
        _option(
            "--separate",
            metavar="CRITERION",
            multiple=True,
            help=later("Ask this criterion in calls of its own. `unstable` names all that are."),
        ),
        _option("--scope", type=click.Choice(SCOPES), help=later("Which arguments to show.")),
        _option(
            "--count", type=click.IntRange(1), help=later("How many arguments a sample holds.")
        ),
        _option(
            "--axes",
            type=click.Choice(list(map(str, AxesFrom))),
            help=later("Where the cluster's axes come from."),
        ),
        _option(
            "--repeats",
            type=click.IntRange(1, MAX_REPEATS),
            help=later("Ask this often and take the majority, with its share as confidence."),
        ),
        _flag("--logprobs", later("Take confidence from token probabilities.")),
        _option("--seed", type=int, help=later("Seeds the order of labels, and samples.")),
    ]


def _run_options() -> list[click.Option]:
    return [
        _option("--concurrency", type=click.IntRange(1, 256), help=later("Calls at once.")),
        _option(
            "--cap",
            type=_Amount(0),
            metavar="DOLLARS",
            help=later("Stop before the run costs more than this."),
        ),
        _option(
            "--timeout",
            type=_Amount(0, min_open=True),
            metavar="SECONDS",
            help=later("How long an endpoint may stay silent."),
        ),
    ]


def _grouped(
    argument: str, options: Sequence[click.Option], build: Callable[[Mapping[str, Any]], object]
) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_group(*args: Any, **values: Any) -> None:
            group = {str(option.name): values.pop(str(option.name)) for option in options}
            given = {name: value for name, value in group.items() if value not in (None, ())}
            command(*args, **values, **{argument: build(given)})

        vars(with_group).setdefault("__click_params__", []).extend(reversed(options))
        return with_group

    return decorate


def model_options(command: Command) -> Command:
    """Passes `llm`: a ModelConfig, or None if no model is named."""

    def build(given: Mapping[str, Any]) -> object:
        from labeltui.study.calling import model_from

        return model_from(given) if given else None

    return _grouped("llm", _model_options(), build)(command)


def judge_options(command: Command) -> Command:
    """Passes `judges`: the options given, for `study.judging.judges.choose_judges`."""
    return _grouped("judges", _judge_options(), dict)(command)


def run_options(command: Command) -> Command:
    """Passes `run`, a Run with the user's limits, and `yes`."""

    def build(given: Mapping[str, Any]) -> object:
        from labeltui.study.calling import Run

        return Run(**given)

    return _grouped("run", _run_options(), build)(yes_option(command))


def confirm_estimate(estimate: "CostEstimate", warnings: Sequence[str] = (), *, yes: bool) -> None:
    """Show what the calls will cost and where the text goes, and go on only with consent."""
    estimate.require_keys()
    for line in [*warnings, *estimate.lines()]:
        tell(line)
    if estimate.calls:
        confirm(t("Go ahead?"), yes=yes)


@contextmanager
def watching(run: "Run") -> Iterator[None]:
    """A progress bar during the run and a summary after it, also when Ctrl-C ends it."""
    try:
        with progress_bar() as run.progress:
            yield
    except KeyboardInterrupt:
        tell(t("Cancelled. What had arrived is saved."))
        raise
    finally:
        for line in run.summary():
            tell(line)
