"""`labeltui judges`: setting judges up, and looking into their answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from functools import partial
from typing import TypeVar

import click

from labeltui import views
from labeltui.cli import llm, options
from labeltui.cli.console import confirm, show, show_blocks, show_json, show_lines, tell, tell_all
from labeltui.cli.judge_arguments import JudgeArguments, reference_reviewer
from labeltui.cli.options import Decorator, combined, json_option, study_argument, yes_option
from labeltui.model.judge import MAX_REPEATS, JudgeConfig
from labeltui.model.lineup import Subject
from labeltui.model.rater import Rater
from labeltui.study import calling, comparing, core, judging, stakes
from labeltui.text.catalogue import later, t
from labeltui.text.page import Block, blocks_as_json
from labeltui.text.safe import one_line

T = TypeVar("T")
Action = Callable[[JudgeArguments], None]

_optional_study = click.argument("study_name", metavar="[STUDY]", required=False)
_endpoint = combined(_optional_study, json_option, llm.endpoint_options)
_one_judge = combined(study_argument, llm.judge_name_option)
_experiment = combined(study_argument, llm.subject_options, llm.asking_options)

RUNS = click.IntRange(2, MAX_REPEATS)
group = click.Group("judges", help=later("List, test, save and inspect judges."))


def _command(name: str, help: str, *declared: Decorator) -> Callable[[Action], Action]:
    """Add a function to `judges`, and return it unchanged so that `judge` can call it too."""

    def add(action: Action) -> Action:
        callback = combined(*declared)(lambda **values: action(JudgeArguments(**values)))
        group.add_command(options.subcommand(help, name)(callback))
        return action

    return add


@_command(
    "list", later("List the judges. With no STUDY, the saved ones."), _optional_study, json_option
)
def list_judges(args: JudgeArguments) -> None:
    problems: list[str] = []
    if args.study_name is None:
        saved = judging.saved_judges(problems)
        rows = [views.judges.saved_json(path, config) for path, config in saved.items()]
        lines = (
            "\n  ".join(
                filter(
                    None, [f"{row['judge']}  {row['about']}", str(row["path"]), str(row["history"])]
                )
            )
            for row in rows
        )
        if not saved:
            problems.append(
                t("No judge is saved. Save one with `labeltui judges save`, or name a study.")
            )
        _answer(args, {"judges": rows}, "\n".join(lines))
    else:
        with args.open_study() as study:
            found = judging.list_judges(study, problems)
            if args.as_json:
                show_json({"judges": [views.judges.listing_json(study, each) for each in found]})
            for listing in () if args.as_json else found:
                show("\n  ".join(views.judges.listing_lines(study, listing)))
    tell_all(problems)


@_command(
    "record",
    later("Show how a saved judge did on earlier studies."),
    _optional_study,
    llm.judge_name_option,
    json_option,
)
def record(args: JudgeArguments) -> None:
    names = args.options.get("names", ())
    with args.open_study() if args.study_name else nullcontext() as study:
        config = judging.choose_llm(study, args.options) if study else judging.saved_judge(names)
        found = comparing.record_of(study, config, names)
    data = {"judge": config.name, "record": views.track_record.record_json(found)}
    _answer(args, data, views.track_record.record_blocks(found))


@_command("models", later("List the endpoint's models."), _endpoint)
def models(args: JudgeArguments) -> None:
    config = args.named_config()
    url = config.llm.base_url if config else calling.endpoint_from(args.options)
    names = calling.list_models(url)
    _answer(args, {"models": names}, "\n".join(names))


@_command("test", later("Test the connection with one tiny call."), _endpoint)
def test(args: JudgeArguments) -> None:
    config = args.named_config()
    model = config.llm if config else calling.model_from(args.options)
    said = views.runs.connection_words(model, calling.try_model(model))
    _answer(args, {"ok": True, "model": model.model, "host": model.host, "statement": said}, said)


@_command("prompt", later("Print the prompt, as a start for your own."), _endpoint)
def prompt(args: JudgeArguments) -> None:
    from labeltui.judges.prompt import bundled_prompt

    config = args.named_config()
    rubric = None
    if args.study_name:
        with args.open_study() as study:
            rubric = study.rubric
    text = (config and config.prompt) or bundled_prompt(rubric)
    _answer(args, {"prompt": text}, text)


@_command(
    "save",
    later("Save the judge for use in any study, with how it did in this one."),
    study_argument,
    llm.example_option,
    llm.judge_options,
)
def save(args: JudgeArguments) -> None:
    with args.open_study() as study:
        config, names = args.config_with_examples(study), args.options.get("names", ())
        tell(t("Wrote {path}", path=comparing.save_with_record(study, config, names)))


@_command(
    "show",
    later("Print a cluster's prompts and raw replies. CLUSTER is its id, or `set`."),
    _one_judge,
    click.argument("cluster_id", metavar="CLUSTER"),
    yes_option,
    json_option,
)
def show_calls(args: JudgeArguments) -> None:
    with args.open_study() as study:
        listing, lineup, name = args.named_judge(study), study.lineup, args.cluster_id
        subject = lineup.label_set() if name == "set" else judging.cluster_called(lineup, name)
        judge, _ = judging.version_to_show(study, listing, subject)
        calls = judging.calls_behind(study, judge, subject)
        _reveal(study, [subject.key], [judge], args.yes)
    if args.as_json:
        show_json({"judge": judge.name, "calls": list(map(asdict, calls))})
    for call in () if args.as_json else calls:
        show(f"=== {views.calls.call_words(call)}")
        for heading, text in views.calls.transcript(call):
            show(f"--- {heading}\n{text}")


@_command(
    "disagreements",
    later("List where the judge and a reviewer differ."),
    _one_judge,
    yes_option,
    json_option,
)
def disagreements(args: JudgeArguments) -> None:
    with args.open_study() as study:
        judge, reviewer = args.named_judge(study).require_rater(), reference_reviewer(study)
        if found := judging.disagreements(study, reviewer, judge):
            _reveal(study, {each.entry.subject.key for each in found}, [judge, reviewer], args.yes)
        comments = [(each, judging.comment_on(study, reviewer, each.entry)) for each in found]
        if args.as_json:
            rows: dict[str, list[object]] = {"disagreements": [], "unchecked": []}
            for each, comment in comments:
                row = each.as_json() | {"comment": comment}
                rows["unchecked" if each.unchecked else "disagreements"].append(row)
            show_json({"judge": judge.name, "reviewer": reviewer.name, **rows})
            return
        show(views.judges.disagreement_summary(reviewer.name, judge, found))
        for each, comment in comments:
            entry, verdict, kind = each.entry, each.verdict, views.judges.disagreement_kind(each)
            show(f"\n{entry.cluster_id or t('label set')}  {each.criterion.fault_name}  {kind}")
            lines = [entry.label.text, f"{judge.name}: {each.rationale or kind}"]
            lines += [f"{reviewer.name}: {comment}"] if comment else []
            texts = study.lineup.tree.texts(entry.subject.cluster) if entry.subject.cluster else []
            cites = verdict.cites[:5] if verdict else ()
            lines += [f"[{position + 1}] {texts[position]}" for position in cites]
            show_lines(f"  {one_line(line)}" for line in lines)


@_command(
    "before-after",
    later("Compare the judge's last two versions with a reviewer."),
    _one_judge,
    json_option,
)
def before_after(args: JudgeArguments) -> None:
    with args.open_study() as study:
        name = args.named_judge(study).require_rater().name
        result = comparing.before_and_after(study, reference_reviewer(study), name)
    blocks = list(views.experiments.before_after_blocks(result))
    _answer(args, {"judge": name, **blocks_as_json(blocks)}, blocks)


@_command(
    "stability",
    later("Run the judge several times, to see what is stable."),
    options.option("--runs", later("How many times. By default 5."), type=RUNS, default=5),
    _experiment,
)
def stability(args: JudgeArguments) -> None:
    result = _run_experiment(args, partial(judging.plan_repeats, times=args.runs))
    if result and result.criteria:
        blocks = views.experiments.stability_blocks(result)
        _answer(args, views.experiments.stability_json(result), blocks)
    if result and result.unstable:
        tell(t("Add --separate unstable to ask those in calls of their own."))
    args.run.raise_if_stopped()


@_command(
    "scopes", later("Run the judge on all, random and typical arguments, and compare."), _experiment
)
def scopes(args: JudgeArguments) -> None:
    if result := _run_experiment(args, judging.plan_scopes):
        _answer(args, result.as_json(), views.experiments.scope_blocks(result))
    args.run.raise_if_stopped()


def _run_experiment(
    args: JudgeArguments,
    plan: Callable[[core.Study, JudgeConfig, Sequence[Subject]], calling.PaidWork[T]],
) -> T | None:
    """Plan and run. The result is None after a dry run, or a stop before the first answer."""
    with args.open_study() as study:
        config = args.config_with_examples(study)
        with study.steady():
            work = plan(study, config, args.subjects(study))
        if args.dry_run:
            llm.show_estimate(work.estimate, args.as_json)
            return None
        result = llm.confirm_and_run(study, work, args.run, yes=args.yes)
    return result if args.run.done or not args.run.stops else None


def _answer(args: JudgeArguments, data: object, page: str | Iterable[Block]) -> None:
    """Print `data` if --json was given, or else `page`."""
    if args.as_json:
        show_json(data)
    elif not isinstance(page, str):
        show_blocks(page)
    elif page:
        show(page)


def _reveal(study: core.Study, subjects: Iterable[str], raters: Sequence[Rater], yes: bool) -> None:
    """Record that the reviewer sees these verdicts. Ask first if a test would lose by it."""
    if study.read_only:
        return
    reviewer = core.sign_in(study, options.current_reviewer())
    subjects, stake = list(subjects), None
    if stakes.means_to_test(study, reviewer):
        stake = stakes.stake_in_verdicts(study, reviewer, subjects, raters)
    if (votes := stakes.votes_at_stake(study, reviewer, subjects, raters)) or stake:
        tell(views.stakes.all_losses(stake, votes))
        confirm(t("Show the verdicts?"), yes=yes)
    core.record_sightings(study, reviewer, subjects, raters)
