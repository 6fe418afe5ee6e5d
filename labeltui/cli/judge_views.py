"""What `labeltui judge` and `labeltui probe` print."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, Protocol

import click

from labeltui.cli.console import confirm, show, show_json, tell, width
from labeltui.model.errors import UserError
from labeltui.study.calling import CostEstimate
from labeltui.text.catalogue import listed, t

if TYPE_CHECKING:
    from labeltui.model.rater import Rater
    from labeltui.study.calling import Run
    from labeltui.study.core import Study
    from labeltui.study.judging import JudgeListing, RunPlan
    from labeltui.text.page import Block


class Result(Protocol):
    def as_json(self) -> Mapping[str, object]: ...

    def blocks(self) -> "Iterable[Block]": ...


def show_blocks(blocks: "Iterable[Block]") -> None:
    from labeltui.text.page import lay_out

    show("\n".join(line.text for line in lay_out(blocks, width())))


def show_result(result: Result, *, as_json: bool) -> None:
    if as_json:
        show_json(result.as_json())
    else:
        show_blocks(result.blocks())


def show_estimate(estimate: "CostEstimate", warnings: Sequence[str], *, as_json: bool) -> None:
    if as_json:
        show_json(
            estimate.spending.as_json() | {"cached": estimate.cached, "hosts": estimate.hosts}
        )
    else:
        show("\n".join([*warnings, *estimate.lines()]))


def show_standing(study: "Study", plan: "RunPlan", run: "Run", *, as_json: bool) -> None:
    from labeltui.study.judging import (
        current_version,
        judge_progress,
        judge_warnings,
        progress_words,
    )

    current = [rater for name in plan.panel.names if (rater := current_version(study, name))]
    wanted = {judge.config.name: judge for judge in plan.judges}
    rows = []
    for rater in current:
        judge = wanted.get(rater.name)
        # A version that got no verdict has not taken the place of the earlier one.
        if judge and judge.rater.id != rater.id:
            continue
        rubric = judge.rubric if judge else None
        reached = judge_progress(study, rater, rubric)
        rows.append({"judge": rater.name, **reached._asdict()})
        if not as_json:
            show(f"{rater.name}: {progress_words(study, rater, rubric)}")
        if judge and reached.other_trees:
            tell(t("Add --all-trees to judge the other trees too."))
        for doubt in judge_warnings(study, rater):
            tell(doubt)
    if as_json:
        show_json({"judges": rows, **run.spending.as_json(), "failed": len(run.failures)})


def about_a_model(
    action: str, study_name: str | None, options: Mapping[str, Any], *, as_json: bool
) -> None:
    """These need a study only to look up a judge by name."""
    from labeltui.judges.prompt import BUNDLED_PROMPT
    from labeltui.study.calling import endpoint_from, list_models, model_from, try_model
    from labeltui.study.core import open_study
    from labeltui.study.judging import choose_judges

    config = None
    if "names" in options:
        if study_name is None:
            raise click.MissingParameter(param_type="argument", param_hint="'STUDY'")
        with open_study(study_name) as study:
            config = choose_judges(study, options).only_llm()
    if action == "models":
        models = list_models(config.llm.base_url if config else endpoint_from(options))
        _answer("\n".join(models), {"models": models}, as_json)
    elif action == "test":
        llm = config.llm if config else model_from(options)
        said = try_model(llm)
        _answer(
            said, {"ok": True, "model": llm.model, "host": llm.host, "statement": said}, as_json
        )
    else:
        prompt = (config and config.prompt) or BUNDLED_PROMPT
        _answer(prompt, {"prompt": prompt}, as_json)


def _answer(text: str, data: object, as_json: bool) -> None:
    if as_json:
        show_json(data)
    elif text:
        show(text)


def about_a_study(
    action: str, study: "Study", options: Mapping[str, Any], flags: Mapping[str, Any]
) -> None:
    yes, as_json = flags["yes"], flags["as_json"]
    if action == "list":
        _list(study, as_json)
        return
    from labeltui.study.judging import before_and_after
    from labeltui.text.page import blocks_as_json

    listing = _named(study, options)
    if action == "show":
        _show_calls(study, listing, flags["show"], yes=yes, as_json=as_json)
    elif action == "disagreements":
        _show_disagreements(study, listing.require_rater(), yes=yes, as_json=as_json)
    else:
        name = listing.require_rater().name
        blocks = list(before_and_after(study, reference(study), name))
        if as_json:
            show_json({"judge": name, **blocks_as_json(blocks)})
        else:
            show_blocks(blocks)


def _own_name() -> str:
    from labeltui.study.core import reviewer_name

    return reviewer_name(click.get_current_context().obj)


def reference(study: "Study") -> "Rater":
    from labeltui.study.judging import references

    return references(study, _own_name())[0]


def _named(study: "Study", options: Mapping[str, Any]) -> "JudgeListing":
    from labeltui.model.rater import BUILTIN
    from labeltui.study.judging import list_judges

    name = options.get("name") or options.get("names", [options.get("model", BUILTIN)])[0]
    known = {listing.name: listing for listing in list_judges(study)}
    if name not in known:
        raise UserError(
            t("This study has no judge called {name}.", name=name),
            t("Its judges are: {names}.", names=listed(known)),
        )
    return known[name]


def list_saved(*, as_json: bool) -> None:
    from labeltui.formats.judge_file import judge_data
    from labeltui.study.judging import saved_judges, settings_words

    problems: list[str] = []
    saved = saved_judges(problems)
    lines = (f"{each.name}  {settings_words(each)}\n  {path}" for path, each in saved.items())
    rows = [
        {"judge": c.name, "about": settings_words(c), "settings": judge_data(c), "path": str(path)}
        for path, c in saved.items()
    ]
    _answer("\n".join(lines), {"judges": rows}, as_json)
    for problem in problems:
        tell(problem)
    if not saved:
        tell(t("No judge is saved. Save one with --save, or name a study to list its judges."))


def _list(study: "Study", as_json: bool) -> None:
    from labeltui.study.judging import list_judges, progress_words, version_words

    problems: list[str] = []
    found = list_judges(study, problems)
    if as_json:
        show_json({"judges": [listing.as_json(study) for listing in found]})
    for listing in () if as_json else found:
        show(f"{listing.name}  {listing.about}")
        rater = listing.rater
        idle = listing.failure or t("Not run yet.")
        facts = [progress_words(study, rater), version_words(study, rater)] if rater else [idle]
        facts += [t("Changed since it was last run.")] * listing.changed
        show("\n".join(f"  {fact}" for fact in facts if fact))
    for problem in problems:
        tell(problem)


def _reveal(study: "Study", subjects: Iterable[str], raters: "Sequence[Rater]", yes: bool) -> None:
    from labeltui.study import core
    from labeltui.study.core import sign_in

    if study.read_only:
        return
    reviewer = sign_in(study, _own_name())
    if core.needs_warning(study, reviewer, raters):
        tell(t("After seeing these verdicts, your later reviews of their clusters are not blind."))
        confirm(t("Show the verdicts?"), yes=yes)
        core.accept_warning(study, reviewer)
    core.record_sightings(study, reviewer, subjects, raters)


def _show_calls(
    study: "Study", listing: "JudgeListing", cluster_id: str, *, yes: bool, as_json: bool
) -> None:
    from labeltui.study.judging import (
        call_words,
        calls_behind,
        cluster_called,
        transcript,
        version_to_show,
    )

    lineup = study.lineup
    subject = lineup.label_set() if cluster_id == "set" else cluster_called(lineup, cluster_id)
    judge, _ = version_to_show(study, listing, subject)
    if not (calls := calls_behind(study, judge, subject)):
        raise UserError(t("{name} made no call about this.", name=judge.name))
    _reveal(study, [subject.key], [judge], yes)
    if as_json:
        show_json({"judge": judge.name, "calls": list(map(asdict, calls))})
    for call in () if as_json else calls:
        show(f"=== {call_words(call)}")
        for heading, text in transcript(call):
            show(f"--- {heading}\n{text}")


def _show_disagreements(study: "Study", judge: "Rater", *, yes: bool, as_json: bool) -> None:
    from labeltui.study.judging import comment_on, disagreement_summary, disagreements
    from labeltui.text.safe import one_line

    reviewer = reference(study)
    found = disagreements(study, reviewer, judge)
    if found:
        _reveal(study, {d.entry.subject.key for d in found}, [judge, reviewer], yes)
    if as_json:
        rows = [
            each.as_json() | {"comment": comment_on(study, reviewer, each.entry)} for each in found
        ]
        show_json({"judge": judge.name, "reviewer": reviewer.name, "disagreements": rows})
        return
    show(disagreement_summary(reviewer, judge, found))
    for each in found:
        entry, verdict = each.entry, each.verdict
        show(f"\n{entry.cluster_id or t('label set')}  {each.criterion.fault_name}  {each.kind}")
        lines = [entry.label.text, f"{judge.name}: {verdict.rationale}"]
        if comment := comment_on(study, reviewer, entry):
            lines.append(f"{reviewer.name}: {comment}")
        texts = study.lineup.tree.texts(entry.subject.cluster) if entry.subject.cluster else []
        lines += [f"[{position + 1}] {texts[position]}" for position in verdict.cites[:5]]
        show("\n".join(f"  {one_line(line)}" for line in lines))
