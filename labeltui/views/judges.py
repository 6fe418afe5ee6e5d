"""A judge in words: its settings, its progress, and the reasons to doubt it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from labeltui.judges.cost import cost_text
from labeltui.judges.protocol import Judge
from labeltui.judges.registry import JUDGE_KINDS, kind_of
from labeltui.model.judge import AxesFrom, JudgeConfig, Mode
from labeltui.model.rater import Rater, Role
from labeltui.model.rubric import Rubric
from labeltui.study import calling, comparing, judging
from labeltui.study.core import Study
from labeltui.text.catalogue import later, listed, sentences, t, tn
from labeltui.text.page import Table
from labeltui.views import track_record
from labeltui.views.contract_terms import change_warning
from labeltui.views.runs import written_lines

_MODES = {
    Mode.POINTWISE: later("pointwise"),
    Mode.PER_CRITERION: later("per-criterion"),
}


def settings_words(config: JudgeConfig) -> str:
    """A judge's host and rubric, and any settings that differ from the defaults."""
    model = "" if config.llm.model == config.name else f"{config.llm.model} "
    mode = t(_MODES[config.mode]) if config.mode in _MODES else ""
    words = [f"{model}@ {config.llm.host}", mode, config.rubric]
    words.append(f"{config.scope} {config.count or ''}".strip() if config.scope != "all" else "")
    if config.repeats > 1:
        words.append(t("{n} repeats", n=config.repeats))
    if config.axes is not AxesFrom.REPLY:
        words.append(f"{t('topics')}: {config.axes}")
    if config.separate:
        words.append(t("{n} asked apart", n=len(config.separate)))
    if config.prompt:
        words.append(t("own prompt"))
    if config.examples:
        words.append(tn("{n} example", "{n} examples", len(config.examples)))
    return " · ".join(filter(None, words))


def progress_words(study: Study, rater: Rater, rubric: Rubric | None = None) -> str:
    progress = judging.judge_progress(study, rater, rubric)
    counts = t(
        "{judged:,} of {clusters:,} clusters judged. {flagged:,} of {labels:,} labels flagged,"
        " {fatal:,} as serious.",
        **progress._asdict(),
    )
    arms, others = (
        listed(tn("{arm} ({n} label)", "{arm} ({n} labels)", n, arm=arm) for arm, n in left.items())
        for left in (progress.unjudged, progress.other_trees)
    )
    if len(study.lineups()) > 1:
        names = listed(arm.name for arm in study.lineup.arms)
        counts = t("On the tree of {arms}: {counts}", arms=names, counts=counts)
        if not others:
            counts = sentences([counts, t("The other trees are judged in full.")])
    return sentences(
        [
            counts,
            arms and t("Not judged yet: {arms}.", arms=arms),
            others and t("Not judged yet, on other trees: {arms}.", arms=others),
        ]
    )


def ran_words(study: Study, judge: Judge, rater: Rater) -> str:
    return f"{rater.name}: {progress_words(study, rater, judge.rubric if judge.config else None)}"


def run_json(study: Study, plan: judging.RunPlan, run: calling.Run) -> dict[str, Any]:
    rows = [
        {"judge": rater.name}
        | judging.judge_progress(study, rater, judge.rubric if judge.config else None)._asdict()
        for judge, rater in judging.judges_that_ran(study, plan)
    ]
    return {"judges": rows, **run.as_json()}


def objections_table(study: Study, rater: Rater) -> Table:
    """How many labels of each arm fail each criterion."""
    grid = comparing.grid_of(study, rater)
    failing, answered = grid.failing.sum(axis=0).T.tolist(), grid.answered.sum(axis=0).T.tolist()
    rows = [
        [criterion.fault_name, *(f"{k}/{n}" if n else "·" for k, n in zip(ks, ns, strict=True))]
        for criterion, ks, ns in zip(grid.criteria, failing, answered, strict=True)
    ]
    titles = [arm.name for arm in grid.arms] if len(grid.arms) > 1 else [t("Labels")]
    return Table([t("Fault"), *titles], rows)


def version_words(study: Study, rater: Rater) -> str:
    """A judge's version and its cost so far. Empty for a judge that makes no call."""
    if not kind_of(rater).costs_money:
        return ""
    spending = study.store.calls.spending(rater.id)
    order = sorted(judging.versions(study, rater.name), key=lambda version: version.at)
    return tn(
        "Version {version}: {n} call, {tokens} tokens, cost {cost}.",
        "Version {version}: {n} calls, {tokens} tokens, cost {cost}.",
        spending.calls,
        version=[version.id for version in order].index(rater.id) + 1,
        tokens=f"{spending.tokens_in + spending.tokens_out:,}",
        cost=cost_text(spending),
    )


def setting_names(keys: Iterable[str]) -> str:
    # The rarer settings keep the names that they have in a judge file.
    words = {"examples": t("examples"), "prompt": t("prompt"), "model": t("model")}
    return listed(words.get(key, key) for key in keys)


def about_judge(listing: judging.JudgeListing) -> str:
    if listing.offered:
        return t("ready: your {provider} key was found", provider=judging.ready_provider())
    if listing.config:
        return settings_words(listing.config)
    if listing.members:
        return t("jury of {names}", names=listed(listing.members))
    return t(JUDGE_KINDS[listing.name].about) if listing.runnable else t("imported")


def _settings_json(config: JudgeConfig) -> dict[str, object]:
    from labeltui.formats.judge_file import judge_data

    return judge_data(config)


def record_in(study: Study, listing: judging.JudgeListing) -> comparing.TrackRecord | None:
    """None unless it is an LLM judge whose settings fit the study."""
    return (
        comparing.record_of(study, listing.config) if listing.config and listing.upcoming else None
    )


def listing_json(study: Study, listing: judging.JudgeListing) -> dict[str, object]:
    rater = listing.rater
    return {
        "judge": listing.name,
        "about": about_judge(listing),
        "settings": listing.config and _settings_json(listing.config),
        "has_run": rater is not None,
        "runnable": listing.runnable,
        "changed": listing.changed,
        "error": listing.error or None,
        "record": track_record.record_json(record) if (record := record_in(study, listing)) else [],
        **(judging.judge_progress(study, rater)._asdict() if rater else {}),
        **(study.store.calls.spending(rater.id).as_json() if rater else {}),
    }


def judge_warnings(study: Study, judge: Rater) -> Iterator[str]:
    if judge.role == Role.OUTSIDE:
        yield t("Ratings that came from a file may not have been blind, or on a random sample.")
    if judge.is_human:
        return
    if (count := comparing.objections(study, judge)).almost_nothing:
        yield t(
            "{judge} objects to almost nothing: {failing:,} of {verdicts:,} verdicts."
            " Test it with planted faults (`labeltui probe`) or a few reviews before you trust it.",
            judge=judge.name,
            **count._asdict(),
        )
    yield from favour_warnings(study, judge)


def favour_warnings(study: Study, judge: Rater) -> Iterator[str]:
    own, name = [arm.name for arm in comparing.arms_written_by(study, judge)], judge.name
    if len(own) == len(study.lineup.arms):
        yield t("The model of {judge} also wrote the labels, and may favour them.", judge=name)
    elif own:
        yield t(
            "The model of {judge} also wrote the labels of {arms}, and may favour them.",
            judge=name,
            arms=listed(own),
        )


def plan_warnings(plan: judging.RunPlan) -> Iterator[str]:
    """What the user should know before agreeing to a run."""
    for name, settings in plan.changes.items():
        yield t(
            "This is another version of {name} (changed: {settings}). The earlier verdicts are"
            " kept, but scores and contracts use this one's.",
            name=name,
            settings=setting_names(settings),
        )
    if cost := change_warning(plan.change_cost):
        yield cost
    for name, clusters in plan.later_tiers.items():
        yield tn(
            "{name} is a later tier of a cascade, so it gets the {n} cluster passed on to it.",
            "{name} is a later tier of a cascade, so it gets the {n} clusters passed on to it.",
            clusters,
            name=name,
        )


def request_lines(requests: judging.JudgeRequests) -> Iterator[str]:
    if requests.written.requests:
        yield from plan_warnings(requests.plan)
    yield from written_lines(requests.written)
    if requests.written.requests and requests.axes_first:
        yield t("These ask for topics first. Export again after importing their answers.")


def disagreement_kind(found: judging.Disagreement) -> str:
    if found.unchecked:
        return t("could not check")
    return t("missed") if found.missed else t("false alarm")


def why_it_differs(judge: Rater, found: judging.Disagreement) -> str:
    """Empty unless the judge is known to go by another rule than the rubric's."""
    if judge.role != Role.BUILTIN or not found.missed:
        return ""
    if found.criterion.id == "MISSING_VISIBLE_AXIS" and not found.unchecked:
        return t(
            "It only counts words, and a word can recur by chance. So in a small cluster it asks"
            " for more arguments than your rule does."
        )
    return t("It only counts words, so it misses faults of meaning.")


def disagreement_summary(whom: str, judge: Rater, found: Sequence[judging.Disagreement]) -> str:
    missed, unchecked = sum(each.missed for each in found), sum(each.unchecked for each in found)
    part = t("{n} (could not check {k})", n=missed, k=unchecked)
    return t(
        "{judge} against {reviewer}: missed faults {missed}, false alarms {alarms}.",
        judge=judge.name,
        reviewer=whom,
        missed=part if unchecked else missed,
        alarms=len(found) - missed,
    )


def listing_lines(study: Study, listing: judging.JudgeListing) -> Iterator[str]:
    yield f"{listing.name}  {about_judge(listing)}"
    if rater := listing.rater:
        yield from filter(None, [progress_words(study, rater), version_words(study, rater)])
    else:
        yield listing.failure.message if listing.error else t("Not run yet.")
    if listing.changed:
        yield t("Changed since it was last run.")
    if record := record_in(study, listing):
        yield from track_record.command_lines(record, listing.name)


def saved_json(path: Path, config: JudgeConfig) -> dict[str, object]:
    about, settings = settings_words(config), _settings_json(config)
    record = comparing.record_of(None, config)
    past = {"history": track_record.summary(record), "record": track_record.record_json(record)}
    return {"judge": config.name, "about": about, "settings": settings, "path": str(path), **past}
