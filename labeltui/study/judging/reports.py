"""What a judge has done, in words: how far it has got, and the calls behind its verdicts."""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import yaml

from labeltui.formats.judge_file import judge_data
from labeltui.judges.ballot import Ballot, answers_so_far
from labeltui.judges.cost import cost_text
from labeltui.model.call import AXES, JUDGING, Call, CallOutcome
from labeltui.model.errors import UserError
from labeltui.model.judge import AxesFrom, JudgeConfig, Mode
from labeltui.model.lineup import Entry, Subject
from labeltui.model.rater import BUILTIN, Rater, Role
from labeltui.model.rubric import Rubric
from labeltui.model.verdict import Verdict
from labeltui.study.calling import Run, stop_key
from labeltui.study.core import Study
from labeltui.study.judging.judges import current_version, known_judges, version_of, versions
from labeltui.study.judging.juries import juries
from labeltui.study.judging.runs import unanswered
from labeltui.text.catalogue import later, listed, sentences, t, tn
from labeltui.text.page import Table

_MODES = {
    Mode.LISTWISE: later("listwise"),
    Mode.POINTWISE: later("pointwise"),
    Mode.PER_CRITERION: later("per-criterion"),
}


class JudgeListing(NamedTuple):
    name: str
    about: str
    rater: Rater | None
    """Its current version, once it has been run."""
    config: JudgeConfig | None = None
    runnable: bool = True
    upcoming: Rater | None = None
    """The version that its settings make now."""
    error: str = ""
    """The cause of a failed call, where it was run and has brought no verdict at all."""

    @property
    def changed(self) -> bool:
        return bool(self.rater and self.upcoming and self.rater.id != self.upcoming.id)

    @property
    def failure(self) -> str:
        words = t("No verdict yet, because its calls failed: {error}", error=self.error)
        return words if self.error else ""

    def as_json(self, study: Study) -> dict[str, object]:
        rater = self.rater
        return {
            "judge": self.name,
            "about": self.about,
            "settings": self.config and judge_data(self.config),
            "has_run": rater is not None,
            "runnable": self.runnable,
            "changed": self.changed,
            "error": self.error or None,
            **(judge_progress(study, rater)._asdict() if rater else {}),
            **(study.store.calls.spending(rater.id).as_json() if rater else {}),
        }

    def require_rater(self, hint: str = "") -> Rater:
        if self.rater is None:
            raise UserError(self.failure or t("{name} has not been run yet.", name=self.name), hint)
        return self.rater


def list_judges(study: Study, problems: list[str] | None = None) -> list[JudgeListing]:
    found = [
        JudgeListing(BUILTIN, t("counts words; free, offline"), current_version(study, BUILTIN))
    ]
    for name, config in known_judges(study, problems).items():
        rater, upcoming = current_version(study, name), None
        # Settings that do not fit this study's rubric are explained when the judge is run.
        with suppress(UserError):
            upcoming = version_of(study, config).rater
        error = _cause_of_failure(study, upcoming) if upcoming and not rater else ""
        about = settings_words(config)
        found.append(JudgeListing(name, about, rater, config, upcoming=upcoming, error=error))
    for name, members in juries(study).items():
        about = t("jury of {names}", names=listed(members))
        found.append(JudgeListing(name, about, current_version(study, name)))
    named = {listing.name for listing in found}
    others = (r for r in study.raters_with_verdicts() if not r.is_human and r.name not in named)
    return found + [JudgeListing(r.name, t("imported"), r, runnable=False) for r in others]


def _cause_of_failure(study: Study, rater: Rater) -> str:
    stop: str = study.store.meta.get(stop_key(rater.id), "")
    return next(reversed(study.store.calls.errors(rater.id).values()), stop)


def settings_words(config: JudgeConfig) -> str:
    """Where it runs, and whatever is not as usual."""
    model = "" if config.llm.model == config.name else f"{config.llm.model} "
    words = [f"{model}@ {config.llm.host}", t(_MODES[config.mode]), config.rubric]
    words.append(f"{config.scope} {config.count or ''}".strip() if config.scope != "all" else "")
    if config.repeats > 1:
        words.append(t("{n} repeats", n=config.repeats))
    if config.axes is not AxesFrom.REPLY:
        words.append(f"{t('axes')}: {config.axes}")
    if config.separate:
        words.append(t("{n} asked apart", n=len(config.separate)))
    if config.prompt:
        words.append(t("own prompt"))
    if config.examples:
        words.append(tn("{n} example", "{n} examples", len(config.examples)))
    return " · ".join(filter(None, words))


class JudgeProgress(NamedTuple):
    judged: int
    """Clusters on which some arm's label has all its verdicts."""
    clusters: int
    flagged: int
    fatal: int
    labels: int
    unjudged: dict[str, int]
    """By the name of an arm, on how many of those clusters its own label still lacks some."""
    other_trees: dict[str, int]
    """By the name of an arm of another tree, how many of its labels lack some, if any do."""


def judge_progress(study: Study, rater: Rater, rubric: Rubric | None = None) -> JudgeProgress:
    """A wording that several arms share counts as one label."""
    lineup, sheet = study.lineup, study.sheet(rater, rubric)
    judged = flagged = fatal = labels = 0
    unjudged: Counter[str] = Counter()
    for subject in (s for s in lineup.clusters() if s.key in sheet.subjects):
        by_arm = {entry.arm.name: sheet.judgment(entry) for entry in lineup.entries(subject)}
        lacking = [name for name, j in by_arm.items() if len(j.marks) < len(j.criteria)]
        if len(lacking) < len(by_arm):
            judged += 1
            unjudged.update(lacking)
        groups = [[by_arm[e.arm.name] for e in group] for group in lineup.distinct(subject)]
        labels += sum(any(j.marks for j in group) for group in groups)
        flagged += sum(any(j.faults for j in group) for group in groups)
        fatal += sum(any(j.fatal for j in group) for group in groups)
    others = Counter(
        entry.arm.name
        for other in study.lineups()[1:]
        for subject in other.clusters()
        for entry in other.entries(subject)
        if unanswered(sheet, entry)
    )
    clusters = len(lineup.clusters())
    return JudgeProgress(judged, clusters, flagged, fatal, labels, dict(unjudged), dict(others))


def progress_words(study: Study, rater: Rater, rubric: Rubric | None = None) -> str:
    reached = judge_progress(study, rater, rubric)
    counts = t(
        "{judged:,} of {clusters:,} clusters judged. {flagged:,} of {labels:,} labels flagged,"
        " {fatal:,} as fatal.",
        **reached._asdict(),
    )
    arms, others = (
        listed(tn("{arm} ({n} label)", "{arm} ({n} labels)", n, arm=arm) for arm, n in left.items())
        for left in (reached.unjudged, reached.other_trees)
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


def objections_table(study: Study, rater: Rater) -> Table:
    """How many labels of each arm fail each criterion."""
    from labeltui.study.comparing import grid_of

    grid = grid_of(study, rater)
    failing, answered = grid.failing.sum(axis=0).T.tolist(), grid.answered.sum(axis=0).T.tolist()
    rows = [
        [str(criterion.name), *(f"{k}/{n}" if n else "·" for k, n in zip(ks, ns, strict=True))]
        for criterion, ks, ns in zip(grid.criteria, failing, answered, strict=True)
    ]
    return Table([t("Criterion"), *(arm.name for arm in grid.arms)], rows)


def version_words(study: Study, rater: Rater) -> str:
    """Its version, and what that has cost. Empty for a judge that makes no call."""
    if rater.role is not Role.LLM:
        return ""
    spending = study.store.calls.spending(rater.id)
    order = sorted(versions(study, rater.name), key=lambda version: version.at)
    return tn(
        "Version {version}: {n} call, {tokens} tokens, cost {cost}.",
        "Version {version}: {n} calls, {tokens} tokens, cost {cost}.",
        spending.calls,
        version=[version.id for version in order].index(rater.id) + 1,
        tokens=f"{spending.tokens_in + spending.tokens_out:,}",
        cost=cost_text(spending),
    )


def judge_warnings(study: Study, rater: Rater) -> list[str]:
    from labeltui.study.comparing import leniency_warning, own_labels_warning

    return [text for warn in (leniency_warning, own_labels_warning) if (text := warn(study, rater))]


def answers_in_flight(run: Run, rater: Rater) -> dict[str, Counter[str]]:
    """By subject, how many verdicts the calls in flight `asked` for, and how many are `in`."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for job, reply in run.in_flight.copy().items():
        if job.rater == rater.id:
            asked = 0 if job.purpose == AXES else Ballot.of(job.details).answers
            counts[job.subject].update({"asked": asked, "in": answers_so_far(reply.text)})
    return counts


def standing_errors(study: Study, listing: JudgeListing) -> dict[str, str]:
    """By subject, why the judge's latest settings have left verdicts missing there."""
    if listing.upcoming is None:
        return {}
    lineup, sheet = study.lineup, study.sheet(listing.upcoming)
    return {
        key: error
        for key, error in study.store.calls.errors(listing.upcoming.id).items()
        if key in lineup.subjects
        and any(unanswered(sheet, entry) for entry in lineup.entries(lineup.subjects[key]))
    }


def version_to_show(study: Study, listing: JudgeListing, subject: Subject) -> tuple[Rater, str]:
    """The version with something to show on a subject, and the error behind a missing verdict."""
    rater = listing.upcoming and study.all_raters().get(listing.upcoming.id)
    if rater and (error := standing_errors(study, listing).get(subject.key)):
        return rater, error
    if listing.rater and subject.key in study.sheet(listing.rater).subjects:
        return listing.rater, ""
    raise UserError(t("{name} has no verdict on this yet.", name=listing.name))


def verdicts_on(study: Study, rater: Rater, entry: Entry) -> list[Verdict]:
    """The standing ones, in the rubric's order."""
    judgment = study.sheet(rater).judgment(entry)
    marks = (judgment.marks[c.id] for c in judgment.criteria if c.id in judgment.marks)
    return [verdict for mark in marks if (verdict := study.store.verdicts.get(mark.id))]


def calls_behind(study: Study, rater: Rater, subject: Subject) -> list[Call]:
    """Those that its verdicts came from with their repeats, and its own other calls there."""
    calls, sheet = study.store.calls, study.sheet(rater)
    found = {call.id: call for call in calls.find(rater=rater.id, subject=subject.key)}
    marks = {mark.id for e in study.lineup.entries(subject) for mark in sheet.marks(e).values()}
    verdicts = study.store.verdicts.find(subject=subject.key, rater=rater.id)
    for call_id in {verdict.call for verdict in verdicts if verdict.call and verdict.id in marks}:
        if call := calls.get(call_id):
            answers = calls.answers(call.key)
            repeats = [answers.get(n, "") for n in range(rater.config.get("repeats", 1))]
            found |= {c.id: c for c in [call, *map(calls.get, repeats)] if c}
    made = [c for c in found.values() if c.outcome is not CallOutcome.EXPORTED]
    shown = [c for c in made if c.purpose in (JUDGING, AXES) or c.rater != rater.id]
    return sorted(shown or made, key=lambda call: -call.at)


def call_words(call: Call) -> str:
    words = [f"{call.model} @ {call.host}"]
    if call.purpose == AXES:
        words.append(t("axes"))
    if call.repeat:
        words.append(t("repeat {n}", n=call.repeat + 1))
    if call.tokens_in:
        words.append(t("{a:,} + {b:,} tokens", a=call.tokens_in, b=call.tokens_out or 0))
    if call.seconds is not None:
        words.append(f"{call.seconds:.1f} s")
    if call.dropped:
        words.append(t("without {names}", names=listed(call.dropped)))
    return " · ".join([*words, t("failed")] if call.error else words)


def prompt_parts(call: Call) -> list[tuple[str, str]]:
    messages: Sequence[dict[str, str]] = call.request.get("messages", ())
    return [(t("Prompt ({role})", role=each["role"]), each["content"]) for each in messages]


def parameters(call: Call) -> str:
    rest = {name: value for name, value in call.request.items() if name != "messages"}
    return json.dumps(rest, ensure_ascii=False)


def outline(text: str) -> str:
    """JSON with one field a line. Anything else stays as it is."""
    try:
        data = json.loads(text)
        return yaml.safe_dump(
            data, allow_unicode=True, sort_keys=False, default_flow_style=None, width=sys.maxsize
        )
    except (ValueError, RecursionError):
        return text


def transcript(call: Call) -> Iterator[tuple[str, str]]:
    """Headings, each with text exactly as it was sent or received."""
    if call.error:
        yield t("Error"), call.error
    yield from prompt_parts(call)
    yield t("Raw reply"), call.reply or t("(empty)")
    yield t("Parameters"), parameters(call)
