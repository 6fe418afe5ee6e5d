"""What the commands that call an LLM share: their options, and estimate, confirm and run."""

from __future__ import annotations

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from labeltui import views
from labeltui.cli import options
from labeltui.cli.console import confirm, progress_bar, show_json, show_lines, tell, tell_all
from labeltui.cli.options import combined, flag, gathered, json_option, level_option, option
from labeltui.cli.signals import interrupted_by
from labeltui.evidence.scope import SCOPES
from labeltui.judges.endpoints import PRESETS
from labeltui.model.judge import MAX_REPEATS, AxesFrom, Mode
from labeltui.study import calling, core
from labeltui.text.catalogue import later, t

T = TypeVar("T")


class _Amount(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not math.isfinite(number := super().convert(value, param, ctx)):
            self.fail(t("{value} is not a number.", value=value), param, ctx)
        return number


prompt_option = option(
    "--prompt FILE",
    later("Instructions to use in place of the bundled ones."),
    "prompt_file",
    type=click.Path(path_type=Path),
)
scope_option = option("--scope", later("Which arguments to show."), type=click.Choice(SCOPES))
count_option = option(
    "--count", later("How many arguments a sample holds."), type=click.IntRange(1)
)
dry_run_option = flag("--dry-run", later("Show the estimate and stop."))
example_option = option(
    "--example ID",
    later(
        "Add your review of this cluster to the prompt, as an example. `none` removes all examples."
    ),
    multiple=True,
)
subject_options = combined(
    level_option,
    option("--cluster ID", later("Only this cluster."), multiple=True),
    flag("--label-sets", later("Judge the label sets of lower levels too.")),
)

_model = combined(
    option("--model M", later("The model, as its endpoint calls it.")),
    option(
        "--base-url URL",
        later("An OpenAI-compatible endpoint. By default OPENAI_BASE_URL, or OpenAI."),
    ),
    option("--preset", later("A known endpoint."), type=click.Choice(list(PRESETS))),
    option(
        "--key-env NAME",
        later("The environment variable that holds this endpoint's key. Remembered."),
    ),
    option("--temperature", later("Not sent unless given."), type=_Amount(0, 2)),
    option("--max-tokens", later("The longest reply allowed."), type=click.IntRange(1)),
    option("--reasoning-effort LEVEL", later("For reasoning models.")),
    option(
        "--window",
        later(
            "The model's context window, in tokens. If the arguments do not fit, it sees a sample."
        ),
        type=click.IntRange(256),
    ),
    flag(
        "--schema-in-prompt",
        later("For endpoints that ignore the JSON form asked for."),
        default=None,
    ),
    option(
        "--price IN OUT",
        later("Dollars per million tokens, where the price is not listed."),
        type=_Amount(0),
        nargs=2,
    ),
    heading=later("Model and endpoint"),
)
_which = combined(
    option(
        "--judge NAME",
        later("A judge of this study, a saved one or a judge file. Repeat for several."),
        "names",
        multiple=True,
    ),
    option("--name", later("What to call the judge. By default, its model.")),
    prompt_option,
)
_seed = option(
    "--seed",
    later("A number that decides the order of labels, and which arguments are sampled."),
    type=int,
)
_judge = combined(
    _which,
    option("--rubric NAME", later("A rubric or rubric file.")),
    option("--mode", later("How much is asked in one call."), type=click.Choice([*map(str, Mode)])),
    option(
        "--separate CRITERION",
        later("Ask this criterion in calls of its own. `unstable` means every unstable one."),
        multiple=True,
    ),
    scope_option,
    count_option,
    option(
        "--axes",
        later("Where the cluster's topics come from."),
        type=click.Choice([*map(str, AxesFrom)]),
    ),
    option(
        "--repeats",
        later("Ask this many times and take the majority. Its share is the confidence."),
        type=click.IntRange(1, MAX_REPEATS),
    ),
    flag("--logprobs", later("Take confidence from token probabilities."), default=None),
    _seed,
    heading=later("The judge"),
)
_limits = combined(
    option("--concurrency", later("Calls at once."), type=click.IntRange(1, 256)),
    option("--cap DOLLARS", later("Stop before the run costs more than this."), type=_Amount(0)),
    option(
        "--timeout SECONDS",
        later("How long to wait for an endpoint that sends nothing."),
        type=_Amount(0, min_open=True),
    ),
    heading=later("Limits"),
)
_name = option("--judge NAME", later("Which judge."), "names", multiple=True)

model_options = gathered(
    "model", lambda given: calling.model_from(given) if given else None, _model
)
run_options = combined(
    gathered("run", lambda given: calling.Run(**given), _limits), options.yes_option
)
# In these four, `options` is a JudgeOptions.
judge_options = gathered("options", dict, _judge, _model)
filing_options = gathered(
    "options", dict, combined(_which, _seed, heading=later("The judge")), _model
)
endpoint_options = gathered("options", dict, _name, _model)
judge_name_option = gathered("options", dict, _name)
asking_options = combined(example_option, dry_run_option, json_option, judge_options, run_options)


def show_estimate(cost: calling.CostEstimate, as_json: bool, warnings: Iterable[str] = ()) -> None:
    if as_json:
        show_json(views.runs.estimate_json(cost))
    else:
        show_lines([*warnings, *views.runs.estimate_lines(cost)])


def confirm_and_run(
    study: core.Study, work: calling.PaidWork[T], run: calling.Run, *warnings: str, yes: bool
) -> T:
    """Show what the calls will cost and where the text goes, ask, and then run them."""
    if not work.is_free:
        work.estimate.require_keys()
        tell_all([*warnings, *views.runs.estimate_lines(work.estimate)])
        confirm(t("Go ahead?"), yes=yes or not work.estimate.calls)
    run.is_command = True
    try:
        with progress_bar() as bar, interrupted_by(run.cancel):
            run.progress = lambda task, *reached: bar(
                task or views.runs.progress_line(run), *reached
            )
            return work.carry_out(study, run)
    except KeyboardInterrupt:
        tell(t("Cancelled. What had arrived is saved."))
        raise
    finally:
        tell_all(views.runs.run_summary(run))
