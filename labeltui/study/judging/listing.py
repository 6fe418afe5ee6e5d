"""The judges of a study, and what each has done: its progress, errors and calls."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from labeltui.judges.registry import ready_made
from labeltui.model.call import AXES, JUDGING, Call, CallOutcome
from labeltui.model.errors import UserError
from labeltui.model.judge import JudgeConfig
from labeltui.model.lineup import Subject
from labeltui.model.rater import Rater
from labeltui.model.rubric import Rubric
from labeltui.study.calling import Run, stop_key
from labeltui.study.core import Study
from labeltui.study.judging.choosing import offered_judge
from labeltui.study.judging.judges import juries, known_judges, version_of
from labeltui.text.catalogue import t


class JudgeListing(NamedTuple):
    name: str
    rater: Rater | None
    """The current version, once run."""
    config: JudgeConfig | None = None
    runnable: bool = True
    upcoming: Rater | None = None
    """The version that its settings make now."""
    error: str = ""
    """Why its calls failed, if it was run and gave no verdict at all."""
    members: Sequence[str] = ()
    offered: bool = False
    """Whether it is the ready judge, which is not in the study yet."""

    @property
    def changed(self) -> bool:
        return bool(self.rater and self.upcoming and self.rater.id != self.upcoming.id)

    @property
    def failure(self) -> UserError:
        return UserError(t("No verdict yet, because its calls failed: {error}", error=self.error))

    def require_rater(self, hint: str = "") -> Rater:
        if self.error:
            raise UserError(self.failure.message, hint)
        if self.rater is None:
            raise UserError(t("{name} has not been run yet.", name=self.name), hint)
        return self.rater


def list_judges(
    study: Study, problems: list[str] | None = None, *, offer: bool = False
) -> list[JudgeListing]:
    """With `offer`, a study that has no LLM judge also lists the ready one, if there is one."""
    current, known = study.judges(), known_judges(study, problems)
    offered = offered_judge(study) if offer and not known else None
    found = [JudgeListing(name, current.get(name)) for name in ready_made()]
    for name, config in ({offered.name: offered} if offered else known).items():
        rater, upcoming = current.get(name), None
        # Settings that do not fit this study's rubric are explained when the judge is run.
        with suppress(UserError):
            upcoming = version_of(study, config).rater
        error = ""
        if upcoming and not rater:
            stop = study.store.meta.get(stop_key(upcoming.id), "")
            error = next(reversed(study.store.calls.errors(upcoming.id).values()), stop)
        found.append(
            JudgeListing(name, rater, config, upcoming=upcoming, error=error, offered=bool(offered))
        )
    # A run in the background may have saved a jury since `current` was read.
    found += [
        JudgeListing(name, current[name], members=own)
        for name, own in juries(study).items()
        if name in current
    ]
    named = {listing.name for listing in found}
    others = (r for r in study.raters_with_verdicts() if not r.is_human and r.name not in named)
    return found + [JudgeListing(r.name, r, runnable=False) for r in others]


def llm_to_run(listings: Sequence[JudgeListing], preferred: str = "") -> JudgeListing | None:
    """The LLM judge of that name, or else the one last run, or else the first."""

    def rank(each: JudgeListing) -> tuple[bool, int]:
        return each.name == preferred, each.rater.used_at if each.rater else 0

    return max((each for each in listings if each.config), key=rank, default=None)


class JudgeProgress(NamedTuple):
    judged: int
    """Clusters on which some arm's label has all its verdicts."""
    clusters: int
    flagged: int
    fatal: int
    labels: int
    unjudged: dict[str, int]
    """By arm name, on how many of those clusters the arm's label still lacks verdicts."""
    other_trees: dict[str, int]
    """By name of an arm of another tree, how many of its labels lack verdicts."""


def judge_progress(study: Study, rater: Rater, rubric: Rubric | None = None) -> JudgeProgress:
    """Count what the judge has done. A wording that several arms share is one label."""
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
        if sheet.unanswered(entry)
    )
    clusters = len(lineup.clusters())
    return JudgeProgress(judged, clusters, flagged, fatal, labels, dict(unjudged), dict(others))


def answers_in_flight(run: Run, rater: Rater) -> dict[str, Counter[str]]:
    """By subject, how many verdicts the calls in flight `asked` for, and how many are `in`."""
    from labeltui.judges.ballot import Ballot, answers_so_far  # Loads pydantic.

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for job, reply in run.in_flight.copy().items():
        if job.rater == rater.id:
            counts[job.subject].update({"asked": 0})
            if job.purpose != AXES:
                ballot = Ballot.of(job.details)
                whole = answers_so_far(ballot, reply.text)
                counts[job.subject].update({"asked": ballot.answers, "in": whole})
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
        and any(sheet.unanswered(entry) for entry in lineup.entries(lineup.subjects[key]))
    }


def version_to_show(study: Study, listing: JudgeListing, subject: Subject) -> tuple[Rater, str]:
    """The version with something to show on a subject, and the error behind a missing verdict."""
    rater = listing.upcoming and study.all_raters().get(listing.upcoming.id)
    if rater and (error := standing_errors(study, listing).get(subject.key)):
        return rater, error
    if listing.rater and subject.key in study.sheet(listing.rater).subjects:
        return listing.rater, ""
    raise UserError(t("{name} has no verdict on this yet.", name=listing.name))


def calls_behind(study: Study, rater: Rater, subject: Subject) -> list[Call]:
    """The judge's calls about a subject, with the shared ones that its verdicts came from."""
    calls, sheet = study.store.calls, study.sheet(rater)
    found = {call.id: call for call in calls.find(rater=rater.id, subject=subject.key)}
    marks = {mark.id for e in study.lineup.entries(subject) for mark in sheet.marks(e).values()}
    verdicts = study.store.verdicts.find(subject=subject.key, rater=rater.id)
    for call_id in {verdict.call for verdict in verdicts if verdict.call and verdict.id in marks}:
        if call := calls.get(call_id):
            answers = calls.answers(call.key)
            repeats = [answers.get(n, "") for n in range(rater.config.get("repeats", 1))]
            found |= {c.id: c for c in [call, *map(calls.get, repeats)] if c}
    if not (made := [c for c in found.values() if c.outcome is not CallOutcome.EXPORTED]):
        raise UserError(t("{name} made no call about this.", name=rater.name))
    shown = [c for c in made if c.purpose in (JUDGING, AXES) or c.rater != rater.id]
    return sorted(shown or made, key=lambda call: -call.at)
