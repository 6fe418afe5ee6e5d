"""The commands of `labeltui judges` that look into a judge's answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import partial
from typing import TypedDict, TypeVar, Unpack

import click

from labeltui import views
from labeltui.cli.console import confirm, show, show_blocks, show_json, tell
from labeltui.cli.help import GroupedCommand
from labeltui.cli.judge_options import (
    example_option,
    judge_name_option,
    judge_options,
    run_options,
    subject_options,
)
from labeltui.cli.options import Command, current_reviewer, json_option, study_argument, yes_option
from labeltui.cli.paid_work import confirm_and_run, dry_run_option, show_estimate
from labeltui.model.errors import UserError
from labeltui.model.judge import MAX_REPEATS, JudgeConfig
from labeltui.model.lineup import Subject
from labeltui.model.rater import BUILTIN, Rater
from labeltui.study import calling, comparing, judging
from labeltui.study.core import (
    Study,
    accept_warning,
    needs_warning,
    open_study,
    record_sightings,
    sign_in,
)
from labeltui.text.catalogue import later, listed, t
from labeltui.text.page import Block, blocks_as_json
from labeltui.text.safe import one_line

T = TypeVar("T")


@click.command(
    "show",
    help=later("Print a cluster's prompts and raw replies. CLUSTER is its id, or `set`."),
)
@study_argument
@click.argument("cluster_id", metavar="CLUSTER")
@judge_name_option
@yes_option
@json_option
def show_calls(
    study_name: str, cluster_id: str, options: judging.JudgeOptions, yes: bool, as_json: bool
) -> None:
    with open_study(study_name) as study:
        listing, lineup = _named(study, options), study.lineup
        subject = (
            lineup.label_set()
            if cluster_id == "set"
            else judging.cluster_called(lineup, cluster_id)
        )
        judge, _ = judging.version_to_show(study, listing, subject)
        calls = judging.calls_behind(study, judge, subject)
        _reveal(study, [subject.key], [judge], yes)
    if as_json:
        show_json({"judge": judge.name, "calls": list(map(asdict, calls))})
    for call in () if as_json else calls:
        show(f"=== {views.calls.call_words(call)}")
        for heading, text in views.calls.transcript(call):
            show(f"--- {heading}\n{text}")


@click.command(help=later("List where the judge and a reviewer differ."))
@study_argument
@judge_name_option
@yes_option
@json_option
def disagreements(study_name: str, options: judging.JudgeOptions, yes: bool, as_json: bool) -> None:
    with open_study(study_name) as study:
        judge, reviewer = _named(study, options).require_rater(), _reference(study)
        if found := judging.disagreements(study, reviewer, judge):
            _reveal(study, {each.entry.subject.key for each in found}, [judge, reviewer], yes)
        comments = [(each, judging.comment_on(study, reviewer, each.entry)) for each in found]
        if as_json:
            rows = [each.as_json() | {"comment": comment} for each, comment in comments]
            show_json({"judge": judge.name, "reviewer": reviewer.name, "disagreements": rows})
            return
        show(views.judges.disagreement_summary(reviewer, judge, found))
        for each, comment in comments:
            entry, verdict, kind = each.entry, each.verdict, views.judges.disagreement_kind(each)
            show(f"\n{entry.cluster_id or t('label set')}  {each.criterion.fault_name}  {kind}")
            lines = [entry.label.text, f"{judge.name}: {verdict.rationale}"]
            lines += [f"{reviewer.name}: {comment}"] if comment else []
            texts = study.lineup.tree.texts(entry.subject.cluster) if entry.subject.cluster else []
            lines += [f"[{position + 1}] {texts[position]}" for position in verdict.cites[:5]]
            show("\n".join(f"  {one_line(line)}" for line in lines))


@click.command(help=later("Compare the judge's last two versions with a reviewer."))
@study_argument
@judge_name_option
@json_option
def before_after(study_name: str, options: judging.JudgeOptions, as_json: bool) -> None:
    with open_study(study_name) as study:
        name = _named(study, options).require_rater().name
        result = comparing.before_and_after(study, _reference(study), name)
    blocks = list(views.experiments.before_after_blocks(result))
    _show(blocks, {"judge": name, **blocks_as_json(blocks)}, as_json)


class _Experiment(TypedDict):
    study_name: str
    options: judging.JudgeOptions
    level: int | None
    cluster: Sequence[str]
    label_sets: bool
    example: Sequence[str]
    dry_run: bool
    yes: bool


def _experiment(command: Command) -> Command:
    shared = (run_options, judge_options, json_option, dry_run_option, example_option)
    for option in (*shared, subject_options, study_argument):
        command = option(command)
    return command


@click.command(
    cls=GroupedCommand, help=later("Run the judge several times, to see what is stable.")
)
@click.option(
    "--runs",
    type=click.IntRange(2, MAX_REPEATS),
    default=5,
    help=later("How many times. By default 5."),
)
@_experiment
def stability(runs: int, run: calling.Run, as_json: bool, **given: Unpack[_Experiment]) -> None:
    result = _carry_out(partial(judging.plan_repeats, times=runs), run, as_json, given)
    if result and result.criteria:
        blocks = views.experiments.stability_blocks(result)
        _show(blocks, views.experiments.stability_json(result), as_json)
    if result and result.unstable:
        tell(t("Add --separate unstable to ask those in calls of their own."))
    run.raise_if_stopped()


@click.command(
    cls=GroupedCommand,
    help=later("Run the judge on all, random and typical arguments, and compare."),
)
@_experiment
def scopes(run: calling.Run, as_json: bool, **given: Unpack[_Experiment]) -> None:
    if result := _carry_out(judging.plan_scopes, run, as_json, given):
        _show(views.experiments.scope_blocks(result), result.as_json(), as_json)
    run.raise_if_stopped()


COMMANDS = (show_calls, disagreements, before_after, stability, scopes)


def _carry_out(
    plan: Callable[[Study, JudgeConfig, Sequence[Subject]], calling.PaidWork[T]],
    run: calling.Run,
    as_json: bool,
    given: _Experiment,
) -> T | None:
    """None after a dry run, or a run that stopped before its first answer."""
    with open_study(given["study_name"]) as study:
        config = llm_with_examples(study, given["options"], given["example"])
        with study.steady():
            level, clusters, sets = given["level"], given["cluster"], given["label_sets"]
            work = plan(
                study, config, judging.subjects_to_judge(study.lineup, level, clusters, sets=sets)
            )
        if given["dry_run"]:
            show_estimate(work, as_json=as_json)
            return None
        result = confirm_and_run(study, work, run, yes=given["yes"])
    return result if run.done or not run.stops else None


def llm_with_examples(
    study: Study, options: judging.JudgeOptions, cluster_ids: Sequence[str]
) -> JudgeConfig:
    config = judging.choose_llm(study, options)
    if not cluster_ids:
        return config
    keys = [judging.cluster_called(study.lineup, id_).key for id_ in cluster_ids if id_ != "none"]
    keys += () if "none" in cluster_ids else config.examples
    return judging.with_examples(study, config, _reference(study), keys)


def _show(blocks: Iterable[Block], data: object, as_json: bool) -> None:
    if as_json:
        show_json(data)
    else:
        show_blocks(blocks)


def _reference(study: Study) -> Rater:
    return judging.references(study, current_reviewer())[0]


def _named(study: Study, options: judging.JudgeOptions) -> judging.JudgeListing:
    name = options.get("name") or options.get("names", [options.get("model", BUILTIN)])[0]
    known = {listing.name: listing for listing in judging.list_judges(study)}
    if name not in known:
        raise UserError(
            t("This study has no judge called {name}.", name=name),
            t("Its judges are: {names}.", names=listed(known)),
        )
    return known[name]


def _reveal(study: Study, subjects: Iterable[str], raters: Sequence[Rater], yes: bool) -> None:
    if study.read_only:
        return
    reviewer = sign_in(study, current_reviewer())
    if needs_warning(study, reviewer, raters):
        tell(t("After seeing these verdicts, your later reviews of their clusters are not blind."))
        confirm(t("Show the verdicts?"), yes=yes)
        accept_warning(study, reviewer)
    record_sightings(study, reviewer, subjects, raters)
