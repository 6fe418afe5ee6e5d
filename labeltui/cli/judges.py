"""`labeltui judges`, and its commands for setting a judge up."""

from __future__ import annotations

from collections.abc import Sequence

import click

from labeltui import views
from labeltui.cli import judge_checks
from labeltui.cli.console import show, show_json, tell, tell_all
from labeltui.cli.help import GroupedCommand
from labeltui.cli.judge_options import endpoint_options, example_option, judge_options
from labeltui.cli.options import json_option, study_argument
from labeltui.model.judge import JudgeConfig
from labeltui.study import calling, judging
from labeltui.study.core import open_study
from labeltui.text.catalogue import later, t

_optional_study = click.argument("study_name", metavar="[STUDY]", required=False)


@click.group("judges", help=later("List, test, save and inspect judges."))
def group() -> None:
    pass


group.command_class = GroupedCommand
for _command in judge_checks.COMMANDS:
    group.add_command(_command)


@group.command("list", help=later("List the judges. With no STUDY, the saved ones."))
@_optional_study
@json_option
def list_command(study_name: str | None, as_json: bool) -> None:
    problems: list[str] = []
    if study_name is None:
        saved = judging.saved_judges(problems)
        rows = [views.judges.saved_json(path, config) for path, config in saved.items()]
        lines = (f"{row['judge']}  {row['about']}\n  {row['path']}" for row in rows)
        if not saved:
            problems.append(
                t("No judge is saved. Save one with `labeltui judges save`, or name a study.")
            )
        _answer("\n".join(lines), {"judges": rows}, as_json)
    else:
        with open_study(study_name) as study:
            found = judging.list_judges(study, problems)
            if as_json:
                show_json({"judges": [views.judges.listing_json(study, each) for each in found]})
            for listing in () if as_json else found:
                show("\n  ".join(views.judges.listing_lines(study, listing)))
    tell_all(problems)


@group.command(help=later("List the endpoint's models."))
@_optional_study
@json_option
@endpoint_options
def models(study_name: str | None, options: judging.JudgeOptions, as_json: bool) -> None:
    config = _named_config(study_name, options)
    names = calling.list_models(config.llm.base_url if config else calling.endpoint_from(options))
    _answer("\n".join(names), {"models": names}, as_json)


@group.command(help=later("Test the connection with one tiny call."))
@_optional_study
@json_option
@endpoint_options
def test(study_name: str | None, options: judging.JudgeOptions, as_json: bool) -> None:
    config = _named_config(study_name, options)
    llm = config.llm if config else calling.model_from(options)
    said = views.runs.connection_words(llm, calling.try_model(llm))
    _answer(said, {"ok": True, "model": llm.model, "host": llm.host, "statement": said}, as_json)


@group.command(help=later("Print the prompt, as a start for your own."))
@_optional_study
@json_option
@endpoint_options
def prompt(study_name: str | None, options: judging.JudgeOptions, as_json: bool) -> None:
    from labeltui.judges.prompt import BUNDLED_PROMPT

    config = _named_config(study_name, options)
    text = (config and config.prompt) or BUNDLED_PROMPT
    _answer(text, {"prompt": text}, as_json)


@group.command("save", help=later("Save the judge for use in any study."))
@study_argument
@example_option
@judge_options
def save_command(study_name: str, options: judging.JudgeOptions, example: Sequence[str]) -> None:
    with open_study(study_name) as study:
        config = judge_checks.llm_with_examples(study, options, example)
        tell(t("Wrote {path}", path=judging.save_judge(config)))


def _named_config(study_name: str | None, options: judging.JudgeOptions) -> JudgeConfig | None:
    """A study is needed only to look up a judge by name."""
    if "names" not in options:
        return None
    if study_name is None:
        raise missing_study()
    with open_study(study_name) as study:
        return judging.choose_llm(study, options)


def _answer(text: str, data: object, as_json: bool) -> None:
    if as_json:
        show_json(data)
    elif text:
        show(text)


def missing_study() -> click.UsageError:
    return click.MissingParameter(param_type="argument", param_hint="'STUDY'")
