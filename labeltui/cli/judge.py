"""`labeltui judge` and `probe`: running judges on real labels, or on planted faults."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import click

from labeltui import views
from labeltui.cli import judges, llm, options
from labeltui.cli.console import show, show_blocks, show_json, tell, tell_all
from labeltui.cli.judge_arguments import JudgeArguments
from labeltui.cli.options import flag, gathered, option, subcommand
from labeltui.model.errors import UserError
from labeltui.study import calling, comparing, core, filing, judging
from labeltui.text.catalogue import later, t

# Hidden flags that do what a command of `labeltui judges` does. Scripts still use them.
_OLD_FLAGS = {
    "--models": judges.models,
    "--test": judges.test,
    "--print-prompt": judges.prompt,
    "--list": judges.list_judges,
    "--show": judges.show_calls,
    "--disagreements": judges.disagreements,
    "--before-after": judges.before_after,
    "--stability": judges.stability,
    "--compare-scopes": judges.scopes,
}
_old_flags = gathered(
    "old",
    dict,
    click.option("--show", hidden=True),
    click.option("--stability", type=judges.RUNS, hidden=True),
    *(
        click.option(name, is_flag=True, hidden=True)
        for name in [*_OLD_FLAGS, "--save"]
        if name not in ("--show", "--stability")
    ),
)


@subcommand(
    later(
        "Run a judge. With none named, the built-in one. To list, test or inspect judges, see"
        " `labeltui judges`."
    )
)
@click.argument("study_name", metavar="STUDY", required=False)
@llm.subject_options
@flag("--all-trees", later("Have an LLM judge the study's other trees too, as builtin does."))
@flag("--force", later("Ask again what has been answered before."))
@option("--jury NAME", later("Add the judges' majority as one more judge."))
@llm.asking_options
@_old_flags
def judge(
    all_trees: bool, force: bool, jury: str | None, old: dict[str, Any], **values: Any
) -> None:
    args = JudgeArguments(**values, cluster_id=old.get("show", ""), runs=old.get("stability", 0))
    flags = [name for name in _OLD_FLAGS if old.get(name[2:].replace("-", "_"))]
    if len(flags) > 1:
        raise UserError(t("Give either {first} or {second}.", first=flags[0], second=flags[1]))
    # --save counts only where a judge is run.
    if old["save"] and flags in ([], ["--stability"], ["--compare-scopes"]):
        judges.save(args)
    if flags:
        _OLD_FLAGS[flags[0]](args)
    else:
        _run(args, jury, force=force, all_trees=all_trees)


def _run(args: JudgeArguments, jury: str | None, *, force: bool, all_trees: bool) -> None:
    with args.open_study() as study:
        chosen = judging.choose_judges(study, args.options)
        if args.example:
            chosen = [judging.version_of(study, args.config_with_examples(study))]
        chosen = judging.with_jury(study, chosen, jury) if jury else chosen
        plan = judging.plan_judging(
            study,
            chosen,
            args.level,
            args.cluster,
            sets=args.label_sets,
            force=force,
            all_trees=all_trees,
        )
        warnings = [*views.judges.plan_warnings(plan), *_history(study, plan, args)]
        if args.dry_run:
            llm.show_estimate(plan.work.estimate, args.as_json, warnings)
            return
        llm.confirm_and_run(study, plan.work, args.run, *warnings, yes=args.yes)
        if args.run.done or not args.run.stops:
            _report(study, plan, args.run, as_json=args.as_json)
        comparing.update_records(study)
    args.run.raise_if_stopped()


def _history(study: core.Study, plan: judging.RunPlan, args: JudgeArguments) -> Iterator[str]:
    names = args.options.get("names", ())
    records = comparing.records_of(study, plan.judges, names) if plan.estimate.calls else {}
    for name, record in records.items():
        typed = names[0] if len(names) == len(records) == 1 else name
        lines = views.track_record.command_lines(record, typed)
        yield from (f"{name}: {line}" if len(records) > 1 else line for line in lines)


def _report(study: core.Study, plan: judging.RunPlan, run: calling.Run, *, as_json: bool) -> None:
    for judge, rater in judging.judges_that_ran(study, plan):
        if not as_json:
            show(views.judges.ran_words(study, judge, rater))
        if (
            judge.kind.costs_money
            and judging.judge_progress(study, rater, judge.rubric).other_trees
        ):
            tell(t("Add --all-trees to judge the other trees too."))
        tell_all(views.judges.judge_warnings(study, rater))
    if as_json:
        show_json(views.judges.run_json(study, plan, run))


@subcommand(
    later(
        "Test whether a judge finds faults planted in copies of your labels. If it has"
        " measured coverage, that is tested too."
    )
)
@options.study_argument
@llm.judge_options
@option("--arm NAME", later("The arm to plant the faults in. By default the first."))
@options.level_option
@option(
    "--clusters N",
    later("How many clusters to use. By default 12, or all for the built-in judge."),
    type=click.IntRange(1),
)
@flag("--short", later("A short check on a few clusters, compared with how the judge did before."))
@flag(
    "--filing",
    later("Test only how it measures coverage: swapped labels must lose theirs."),
    "only_filing",
)
@llm.run_options
@llm.dry_run_option
@options.json_option
def probe(
    arm: str | None, clusters: int | None, short: bool, only_filing: bool, **values: Any
) -> None:
    args = JudgeArguments(**values)
    # The seed also picks the faults, so even the built-in judge takes it.
    seed = args.options.pop("seed", 0)
    with args.open_study() as study:
        base = study.arm_named(arm) if arm else None
        chosen, filers = filing.judges_to_probe(study, args.options, only_filing=only_filing)
        clusters = clusters or (comparing.SHORT_CHECK_CLUSTERS if short else None)
        work = filing.plan_probes(study, chosen, filers, base, args.level, clusters, seed)
        records = comparing.records_of(study, chosen, args.options.get("names", ()))
        for name in (name for name, record in records.items() if short and not record.probes):
            tell(t("{judge} has no earlier probe to compare with.", judge=name))
            tell_all(filter(None, [views.track_record.summary(records[name])]))
        if args.dry_run:
            llm.show_estimate(work.estimate, args.as_json)
            return
        results = llm.confirm_and_run(study, work, args.run, yes=args.yes)
        comparing.update_records(study)
    if args.as_json and (data := views.experiments.probes_json(results, records)):
        show_json(data if max(len(chosen), len(filers)) > 1 else data[0])
    elif not args.as_json and any(results):
        show_blocks(views.experiments.probes_blocks(results, records))
    args.run.raise_if_stopped()
