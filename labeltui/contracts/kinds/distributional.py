"""`distributional`: whether the judge's answers are spread like those of several reviewers."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import fmean
from typing import Any, NamedTuple, Self

from labeltui.contracts import outcome as say
from labeltui.contracts.contract import Contract, option
from labeltui.contracts.examiner import Examiner
from labeltui.contracts.outcome import Baseline, Count, Outcome
from labeltui.contracts.records import Draw
from labeltui.contracts.sample import PEOPLE, Round, Sample, coin
from labeltui.contracts.schema import LabelKey, Schema, Value, Values, value_at
from labeltui.contracts.trial import Prediction
from labeltui.model.contract import RetestPolicy, Status
from labeltui.model.interval import Interval
from labeltui.text.catalogue import later, t
from labeltui.text.page import Note

_ENOUGH = 20


@dataclass(frozen=True, kw_only=True)
class Distributional(Contract):
    kind = "distributional"
    title = later("Spread of opinion")
    about = later("Does the judge waver where three or more reviewers disagree?")

    max_distance: float | None = option(
        None,
        later("Largest distance"),
        later("From 0 (the same spread) to 1. Without it, the distance is only shown."),
        share=True,
        decimal=True,
        gt=0,
        lt=1,
    )
    distribution_k: int = option(
        5, later("Reviewers per cluster"), later("How many reviewers answer each cluster."), ge=3
    )
    groups_by: str | None = option(
        None,
        later("Reviewer groups"),
        later("A reviewer attribute. The distance is repeated for each of its values."),
    )

    @property
    def team_size(self) -> int:
        return self.distribution_k

    @property
    def needs_everyone(self) -> bool:
        # Each group needs its own answers.
        return self.groups_by is not None

    def target(self, judge: str, schema: Schema) -> str:
        if self.max_distance is None:
            return t(
                "Shared reviews show how far the answers of {judge} on {what} are from the "
                "reviewers'.",
                judge=judge,
                what=schema,
            )
        return t(
            "The answers of {judge} on {what} are within a distance of {limit} of the reviewers'.",
            judge=judge,
            what=schema,
            limit=f"{self.max_distance:g}",
        )

    def assess(self, sample: Sample[Self], examiner: Examiner) -> Outcome:
        return _assess(sample)

    def next_round(self, sample: Sample[Self], look: int, policy: RetestPolicy) -> Round | None:
        return sample.early_refresh(policy)


class _Measure(NamedTuple):
    """The judge against one set of reviewers."""

    name: str
    shared: int
    """How many draws enough of them have finished."""
    read: int
    distance: float | None
    halves: float | None
    silent: float | None
    interval: Interval
    silent_interval: Interval

    def within(self, limit: float | None) -> bool:
        reportable = self.read >= _ENOUGH and self.distance is not None
        return reportable and (limit is None or self.interval.high <= limit)


def _spread(schema: Schema, answers: Sequence[Values], label: LabelKey) -> dict[Value, float]:
    votes = Counter(schema.category(value_at(answer, label)) for answer in answers)
    return {value: count / len(answers) for value, count in votes.items()}


def _judge_spread(schema: Schema, said: Prediction, label: LabelKey) -> dict[Value, float]:
    """For a yes or no, the confidence is its share of the votes. Other votes are not stored."""
    value, sure = schema.category(said.values[label]), said.sureness.get(label)
    return {value: sure, not value: 1 - sure} if schema.is_binary and sure else {value: 1.0}


def _distance(p: Mapping[Value, float], q: Mapping[Value, float]) -> float:
    from labeltui.stats.distance import js_distance

    values = [*{**p, **q}]
    return js_distance([p.get(v, 0.0) for v in values], [q.get(v, 0.0) for v in values])


def _from_judge(schema: Schema, said: Prediction, answers: Sequence[Values]) -> float:
    spreads = ((_judge_spread(schema, said, k), _spread(schema, answers, k)) for k in answers[0])
    return fmean(_distance(judge, people) for judge, people in spreads)


def _between_halves(schema: Schema, draw: Draw, people: Sequence[str]) -> float:
    answers = [draw.answers[p] for p in sorted(people, key=lambda p: coin(draw.cluster, p))]
    halves = answers[::2], answers[1::2]
    return fmean(_distance(*(_spread(schema, h, label) for h in halves)) for label in answers[0])


def _measure(sample: Sample[Distributional], name: str, group: Collection[str]) -> _Measure:
    from labeltui.stats.distance import bootstrap_interval

    contract, schema = sample.contract, sample.schema
    shared = list(takewhile(lambda d: sum(p in group for p in d.left_by) >= PEOPLE, sample.draws))
    read, _ = sample.refreshed(len(shared))
    judge: list[float | None] = []
    silent: list[float | None] = []
    halves = []
    for draw in shared[:read]:
        people = [person for person in draw.answers if person in group][: contract.distribution_k]
        answers = [draw.answers[person] for person in people]
        enough = len(people) >= PEOPLE
        for distances, said in ((judge, sample.population), (silent, sample.never_objecting)):
            distances.append(_from_judge(schema, said[draw.cluster], answers) if enough else None)
        if enough:
            halves.append(_between_halves(schema, draw, people))
    means = _mean(judge), _mean(halves), _mean(silent)
    own, baseline = (bootstrap_interval(each, contract.confidence) for each in (judge, silent))
    return _Measure(name, len(shared), read, *means, own, baseline)


def _mean(distances: Sequence[float | None]) -> float | None:
    known = [distance for distance in distances if distance is not None]
    return fmean(known) if known else None


def _groups_of(sample: Sample[Distributional]) -> dict[str, set[str]]:
    records, attribute = sample.reviews.records, sample.contract.groups_by
    groups: dict[str, set[str]] = {}
    for reviewer in records.reviewers:
        if (value := records.raters[reviewer].config.get(attribute or "")) not in (None, ""):
            groups.setdefault(f"{attribute} = {value}", set()).add(reviewer)
    return dict(sorted(groups.items()))


def _assess(sample: Sample[Distributional]) -> Outcome:
    contract, groups, limit = sample.contract, _groups_of(sample), sample.contract.max_distance
    overall = _measure(sample, t("All reviewers"), sample.reviews.records.reviewers)
    measures = [overall, *(_measure(sample, name, group) for name, group in groups.items())]
    silent_passes = limit is not None and all(m.silent_interval.high <= limit for m in measures)
    common = Outcome(
        Status.INSUFFICIENT,
        _line(overall),
        finding=_finding(overall),
        baseline=Baseline.of(sample, silent_passes=silent_passes),
        counts=[
            Count(overall.shared, t("Sampled and shared by enough reviewers")),
            *say.read_so_far(sample, overall.read),
        ],
        details=[Note(_line(measure)) for measure in measures[1:]],
        figures={"distances": [_figures(m, overall=m is overall) for m in measures]},
    )
    if contract.groups_by and not groups:
        return common.but(
            reason=t("No reviewer has the attribute {name}.", name=contract.groups_by),
            next_step=t(
                "Give the reviewers that attribute, or take the groups out of the contract."
            ),
        )
    for measure in measures:
        if limit is not None and measure.interval.low > limit:
            step = say.improve_or_loosen()
            return _about(measure, common).but(status=Status.INFEASIBLE, next_step=step)
    if short := [measure for measure in measures if not measure.within(limit)]:
        return _undecided(sample, _about(short[0], common), short)
    claim = t(
        "With {confidence} confidence, the answers of {judge} on {what} are {low} to {high} from "
        "the reviewers' (0 is the same spread, 1 is nothing in common).",
        **say.claim_values(sample),
        low=f"{overall.interval.low:.2f}",
        high=f"{overall.interval.high:.2f}",
    )
    return common.but(status=Status.MET, claim=claim, needed=0)


def _undecided(sample: Sample, common: Outcome, short: Sequence[_Measure]) -> Outcome:
    needed = PEOPLE * max(max(_ENOUGH, sample.refreshed(m.shared)[1]) - m.shared for m in short)
    if len(sample.population) < _ENOUGH or not needed:
        return common.but(next_step=t("The study is too small for this target."))
    return common.but(next_step=say.review_together(needed, PEOPLE), needed=needed)


def _about(measure: _Measure, common: Outcome) -> Outcome:
    return common.but(reason=_line(measure), finding=_finding(measure))


def _finding(measure: _Measure) -> str | None:
    if measure.distance is None:
        return None
    return t(
        "{name}: the judge's distance is about {distance}, where 0 is the same spread of answers "
        "and 1 is nothing in common.",
        name=measure.name,
        distance=f"{measure.distance:.2f}",
    )


def _line(measure: _Measure) -> str:
    if measure.distance is None:
        return t(
            "{name}: {k} of the {n} clusters needed have answers from {people} reviewers.",
            name=measure.name,
            k=0 if measure.read else measure.shared,
            n=_ENOUGH,
            people=PEOPLE,
        )
    return t(
        "{name}: distance {distance} ({low} to {high}) on {n} clusters; {halves} between two "
        "halves of the reviewers, {silent} for a judge that never objects.",
        name=measure.name,
        distance=f"{measure.distance:.2f}",
        low=f"{measure.interval.low:.2f}",
        high=f"{measure.interval.high:.2f}",
        n=measure.read,
        halves=f"{measure.halves:.2f}",
        silent=f"{measure.silent:.2f}",
    )


def _figures(measure: _Measure, *, overall: bool) -> dict[str, Any]:
    return {
        "group": None if overall else measure.name,
        "clusters": measure.read,
        "distance": measure.distance,
        "low": measure.interval.low,
        "high": measure.interval.high,
        "between_halves": measure.halves,
        "never_objecting": measure.silent,
    }
