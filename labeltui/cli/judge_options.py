"""Options that the commands which call an LLM share.

Each group reaches the command as one argument: `llm`, `run` or `options`.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from labeltui.cli.help import GroupedOption, under_heading
from labeltui.cli.options import Command, flag, level_option, yes_option
from labeltui.evidence.scope import SCOPES
from labeltui.judges.endpoints import PRESETS
from labeltui.model.judge import MAX_REPEATS, AxesFrom, Mode
from labeltui.study import calling
from labeltui.text.catalogue import later, t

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


def _option(*names: str, help: str, **settings: Any) -> GroupedOption:
    return GroupedOption(names, help=help, default=None, **settings)


def _flag(name: str, help: str) -> GroupedOption:
    return _option(name, is_flag=True, help=help)


def _model_options() -> list[GroupedOption]:
    options = [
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
    return under_heading(later("Model and endpoint"), options)


def _judge_options() -> list[GroupedOption]:
    options = [
        _option(
            "--judge",
            "names",
            metavar="NAME",
            multiple=True,
            help=later("A judge of this study, a saved one or a judge file. Repeat for several."),
        ),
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
    return under_heading(later("The judge"), options)


def _which_judge() -> GroupedOption:
    return _option("--judge", "names", metavar="NAME", multiple=True, help=later("Which judge."))


def _run_options() -> list[GroupedOption]:
    options = [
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
    return under_heading(later("Limits"), options)


def _grouped(
    argument: str, options: Sequence[GroupedOption], build: Callable[[Any], object]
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
    return _grouped(
        "llm", _model_options(), lambda given: calling.model_from(given) if given else None
    )(command)


def endpoint_options(command: Command) -> Command:
    """Like `judge_options`, with only what names a judge or a model."""
    return _grouped("options", [_which_judge(), *_model_options()], dict)(command)


def judge_options(command: Command) -> Command:
    """Passes `options`: the `JudgeOptions` that were given."""
    return _grouped("options", [*_judge_options(), *_model_options()], dict)(command)


def judge_name_option(command: Command) -> Command:
    """Like `judge_options`, with only `--judge`."""
    return _grouped("options", [_which_judge()], dict)(command)


def run_options(command: Command) -> Command:
    """Passes `run`, a Run with the user's limits, and `yes`."""
    return _grouped("run", _run_options(), lambda given: calling.Run(**given))(yes_option(command))


example_option = click.option(
    "--example",
    metavar="ID",
    multiple=True,
    help=later("Add your review of this cluster to the prompt. `none` takes all away."),
)


def subject_options(command: Command) -> Command:
    sets = flag("--label-sets", help=later("Judge the label sets of lower levels too."))
    only = click.option("--cluster", metavar="ID", multiple=True, help=later("Only this cluster."))
    return level_option(only(sets(command)))
