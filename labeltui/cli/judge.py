"""`labeltui judge`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import wraps
from inspect import signature, unwrap
from typing import Any

import click

from labeltui import views
from labeltui.cli import judge_checks, judges
from labeltui.cli.console import show, show_json, tell, tell_all
from labeltui.cli.help import GroupedCommand
from labeltui.cli.judge_options import example_option, judge_options, run_options, subject_options
from labeltui.cli.options import Command, flag, json_option
from labeltui.cli.paid_work import confirm_and_run, dry_run_option, show_estimate
from labeltui.model.errors import UserError
from labeltui.model.judge import MAX_REPEATS
from labeltui.study import calling, judging
from labeltui.study.core import Study, open_study
from labeltui.text.catalogue import later, t

# Each of these flags is a command of `labeltui judges`, and stays for the scripts that use it.
_OLD_FLAGS = {
    "models": judges.models,
    "test": judges.test,
    "print_prompt": judges.prompt,
    "list": judges.list_command,
    "show": judge_checks.show_calls,
    "disagreements": judge_checks.disagreements,
    "before_after": judge_checks.before_after,
    "stability": judge_checks.stability,
    "compare_scopes": judge_checks.scopes,
}
_NEED_NO_STUDY = ("models", "test", "print_prompt", "list")
_VALUES: dict[str, Any] = {"show": str, "stability": click.IntRange(2, MAX_REPEATS)}


def _spelt(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _old_flags(command: Command) -> Command:
    """Hands the call to a command of `judges` if one of its old flags is given."""

    @wraps(command)
    def route(**given: Any) -> None:
        action, *others = [name for name in _OLD_FLAGS if given[name]] or ["run"]
        if others:
            first, second = _spelt(action), _spelt(others[0])
            raise UserError(t("Give either {first} or {second}.", first=first, second=second))
        if given["study_name"] is None and action not in _NEED_NO_STUDY:
            raise judges.missing_study()
        given |= {"cluster_id": given["show"], "runs": given["stability"]}
        saves = given["save"] and action in ("run", "stability", "compare_scopes")
        for step in [judges.save_command] * saves + [_OLD_FLAGS.get(action)]:
            function = unwrap((step and step.callback) or command)
            taken = signature(function).parameters
            function(**{k: v for k, v in given.items() if k in taken or "given" in taken})

    for name in (*_OLD_FLAGS, "save"):
        kind = {"type": _VALUES[name]} if name in _VALUES else {"is_flag": True}
        click.option(_spelt(name), hidden=True, **kind)(route)
    return route


@click.command(
    "judge",
    cls=GroupedCommand,
    help=later(
        "Run a judge. With none named, the built-in one. To list, test or inspect judges, see"
        " `labeltui judges`."
    ),
)
@click.argument("study_name", metavar="STUDY", required=False)
@subject_options
@flag("--all-trees", help=later("Have an LLM judge the study's other trees too, as builtin does."))
@flag("--force", help=later("Ask again what has been answered before."))
@click.option("--jury", metavar="NAME", help=later("Add the judges' majority as a rater."))
@example_option
@dry_run_option
@json_option
@judge_options
@run_options
@_old_flags
def command(
    study_name: str,
    options: judging.JudgeOptions,
    level: int | None,
    cluster: Sequence[str],
    label_sets: bool,
    all_trees: bool,
    force: bool,
    jury: str | None,
    example: Sequence[str],
    run: calling.Run,
    yes: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    with open_study(study_name) as study:
        chosen = judging.choose_judges(study, options)
        if example:
            config = judge_checks.llm_with_examples(study, options, example)
            chosen = [judging.version_of(study, config)]
        chosen = judging.with_jury(study, chosen, jury) if jury else chosen
        with study.steady():
            plan = judging.plan_run(
                study,
                chosen,
                judging.subjects_to_judge(study.lineup, level, cluster, sets=label_sets),
                force=force,
                elsewhere=None
                if cluster
                else judging.subjects_elsewhere(study, level, sets=label_sets),
                pay_elsewhere=all_trees,
            )
        warnings = views.judges.plan_warnings(plan)
        if dry_run:
            show_estimate(plan.work, warnings, as_json=as_json)
            return
        confirm_and_run(study, plan.work, run, warnings, yes=yes)
        if run.done or not run.stops:
            _report(study, plan, run, as_json=as_json)
    run.raise_if_stopped()


def _report(study: Study, plan: judging.RunPlan, run: calling.Run, *, as_json: bool) -> None:
    rows = []
    for judge in plan.judges:
        rater = judging.current_version(study, judge.rater.name)
        # A version that got no verdict has not taken the place of the earlier one.
        if rater is None or (judge.config and judge.rater.id != rater.id):
            continue
        rubric = judge.rubric if judge.config else None
        reached = judging.judge_progress(study, rater, rubric)
        rows.append({"judge": rater.name, **reached._asdict()})
        if not as_json:
            show(f"{rater.name}: {views.judges.progress_words(study, rater, rubric)}")
        if judge.kind.costs_money and reached.other_trees:
            tell(t("Add --all-trees to judge the other trees too."))
        tell_all(views.judges.judge_warnings(study, rater))
    if as_json:
        show_json({"judges": rows, **run.spending.as_json(), "failed": len(run.failures)})
