"""`labeltui judge`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from labeltui.cli import judge_views as views
from labeltui.cli.console import tell
from labeltui.cli.judge_options import confirm_estimate, judge_options, run_options, watching
from labeltui.cli.options import Command, json_option, level_option
from labeltui.model.errors import UserError
from labeltui.model.judge import MAX_REPEATS
from labeltui.text.catalogue import later, t

if TYPE_CHECKING:
    from labeltui.study.calling import Run
    from labeltui.study.core import Study
    from labeltui.study.judging import Panel, RunPlan

# Each does something in place of a plain run.
_ACTIONS = (
    "models",
    "test",
    "print_prompt",
    "list",
    "show",
    "disagreements",
    "before_after",
    "stability",
    "compare_scopes",
)


def _flag(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(name, is_flag=True, help=help)


@click.command("judge", help=later("Run a judge. With none named, the built-in one."))
@click.argument("study_name", metavar="STUDY", required=False)
@judge_options
@level_option
@click.option("--cluster", metavar="ID", multiple=True, help=later("Only this cluster."))
@_flag("--label-sets", later("Judge the label sets of lower levels too."))
@_flag("--all-trees", later("Have an LLM judge the study's other trees too, as builtin does."))
@_flag("--force", later("Ask again what has been answered before."))
@click.option("--jury", metavar="NAME", help=later("Add the judges' majority as a rater."))
@click.option(
    "--example",
    metavar="ID",
    multiple=True,
    help=later("Add your review of this cluster to the prompt. `none` takes all away."),
)
@run_options
@_flag("--dry-run", later("Show the estimate and stop."))
@_flag("--save", later("Save the judge for use in any study."))
@click.option(
    "--stability",
    type=click.IntRange(2, MAX_REPEATS),
    metavar="N",
    help=later("Experiment: run N times and show how stable each criterion is."),
)
@_flag("--compare-scopes", later("Experiment: run the three evidence scopes and compare."))
@_flag("--disagreements", later("List where the judge and a reviewer differ."))
@_flag("--before-after", later("Compare the judge's last two versions with a reviewer."))
@click.option("--show", metavar="ID", help=later("Print a cluster's prompts and raw replies."))
@_flag("--list", later("List the judges. With no STUDY, the saved ones."))
@_flag("--models", later("List the endpoint's models."))
@_flag("--test", later("Test the connection with one tiny call."))
@_flag("--print-prompt", later("Print the prompt, as a start for your own."))
@json_option
def command(study_name: str | None, judges: Mapping[str, Any], run: "Run", **flags: Any) -> None:
    actions = [name for name in _ACTIONS if flags[name]]
    if len(actions) > 1:
        first, second = (f"--{name.replace('_', '-')}" for name in actions[:2])
        raise UserError(t("Give either {first} or {second}.", first=first, second=second))
    action = actions[0] if actions else "run"
    if action in ("models", "test", "print_prompt"):
        views.about_a_model(action, study_name, judges, as_json=flags["as_json"])
        return
    if study_name is None and action == "list":
        views.list_saved(as_json=flags["as_json"])
        return
    if study_name is None:
        raise click.MissingParameter(param_type="argument", param_hint="'STUDY'")
    from labeltui.study.core import open_study
    from labeltui.study.judging import choose_judges

    with open_study(study_name) as study:
        if action in ("run", "stability", "compare_scopes"):
            _run(study, _panel(study, choose_judges(study, judges), flags), run, flags)
        else:
            views.about_a_study(action, study, judges, flags)


def _panel(study: "Study", panel: "Panel", flags: Mapping[str, Any]) -> "Panel":
    from labeltui.study.judging import save_judge

    if flags["example"]:
        panel = _with_examples(study, panel, flags["example"])
    if flags["jury"]:
        panel = panel.with_jury(study, flags["jury"])
    if flags["save"]:
        tell(t("Wrote {path}", path=save_judge(panel.only_llm())))
    return panel


def _with_examples(study: "Study", panel: "Panel", cluster_ids: Sequence[str]) -> "Panel":
    from labeltui.study.judging import cluster_called, with_examples

    config = panel.only_llm()
    keys = [cluster_called(study.lineup, name).key for name in cluster_ids if name != "none"]
    keys += () if "none" in cluster_ids else config.examples
    return replace(panel, configs=[with_examples(study, config, views.reference(study), keys)])


def _plan(study: "Study", panel: "Panel", flags: Mapping[str, Any]) -> "RunPlan":
    from labeltui.study import judging
    from labeltui.study.judging import plan_run, subjects_elsewhere, subjects_to_judge

    level, sets = flags["level"], flags["label_sets"]
    chosen = subjects_to_judge(study.lineup, level, flags["cluster"], sets=sets)
    if flags["stability"]:
        return judging.plan_repeats(study, panel.only_llm(), chosen, flags["stability"])
    if flags["compare_scopes"]:
        return judging.plan_scopes(study, panel.only_llm(), chosen)
    elsewhere = None if flags["cluster"] else subjects_elsewhere(study, level, sets=sets)
    return plan_run(
        study,
        panel,
        chosen,
        force=flags["force"],
        elsewhere=elsewhere,
        pay_elsewhere=flags["all_trees"],
    )


def _run(study: "Study", panel: "Panel", run: "Run", flags: Mapping[str, Any]) -> None:
    from labeltui.study.judging import carry_out

    with study.steady():
        plan = _plan(study, panel, flags)
    if flags["dry_run"]:
        views.show_estimate(plan.estimate, plan.warnings, as_json=flags["as_json"])
        return
    if plan.judges:
        confirm_estimate(plan.estimate, plan.warnings, yes=flags["yes"])
    with watching(run):
        carry_out(study, plan, run)
    if run.done or not run.stops:
        _report(study, plan, run, flags)
    run.raise_if_stopped()


def _report(study: "Study", plan: "RunPlan", run: "Run", flags: Mapping[str, Any]) -> None:
    from labeltui.study import judging

    if flags["stability"]:
        stability = judging.repeats_result(study, plan)
        if stability.criteria:
            views.show_result(stability, as_json=flags["as_json"])
        if stability.unstable:
            tell(t("Add --separate unstable to ask those in calls of their own."))
    elif flags["compare_scopes"]:
        views.show_result(judging.scopes_result(study, plan), as_json=flags["as_json"])
    else:
        views.show_standing(study, plan, run, as_json=flags["as_json"])
