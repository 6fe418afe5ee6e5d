"""`ppi`: an interval for each arm's share of faulty labels, or mean score, whatever the judge.

The first screen reads a study's contracts, so scipy is imported only where it is used.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from labeltui.contracts import outcome as say
from labeltui.contracts.contract import Contract, option
from labeltui.contracts.examiner import Examiner
from labeltui.contracts.outcome import Baseline, Count, Outcome
from labeltui.contracts.sample import Round, Sample
from labeltui.contracts.schema import Schema, value_at
from labeltui.contracts.scope import CoveredLabels
from labeltui.model.contract import SCORE_RATE, STARS, RetestPolicy, Status
from labeltui.model.interval import Interval
from labeltui.text.catalogue import later, listed, sentences, t
from labeltui.text.page import Table

if TYPE_CHECKING:
    from labeltui.stats.ppi import Estimate, Stratum

_ENOUGH = 10


@dataclass(frozen=True, kw_only=True)
class Ppi(Contract):
    kind = "ppi"
    title = later("Estimate of faults or score")
    about = later("How many labels have faults, or what is their mean score?")

    estimand: Literal["prevalence", "mean"] | None = option(
        None,
        later("What to estimate"),
        later("The share of labels with faults, or their mean score."),
        words={
            None: later("whichever suits what is compared"),
            "prevalence": later("the share with faults"),
            "mean": later("the mean score"),
        },
    )
    by: Literal["arm", "level", "cluster"] = option(
        "arm",
        later("Broken down by"),
        later("One estimate, or one for each level or top-level cluster."),
        words={
            "arm": later("nothing"),
            "level": later("level"),
            "cluster": later("top-level cluster"),
        },
    )
    max_width: float | None = option(
        None,
        later("Widest range"),
        later("How wide a range may be: 0.1 is 10 points. Without it, any will do."),
    )

    def checked(self) -> Self:
        if self.estimand == "mean" and self.schema not in (SCORE_RATE, STARS):
            raise ValueError(
                t("estimand: a mean needs a contract on the score or the stars (score_rate, stars)")
            )
        in_stars = self.schema == STARS and self.estimand != "prevalence"
        if (self.max_width or 0) > (4 if in_stars else 1):
            raise ValueError(t("max_width: it is wider than the whole scale; for 10%, write 0.1"))
        return self

    def is_mean(self, schema: Schema) -> bool:
        return self.estimand == "mean" or (self.estimand is None and schema.is_numeric)

    def target(self, judge: str, schema: Schema) -> str:
        if self.is_mean(schema):
            return t(
                "A random sample of reviews shows the mean that reviewers would give on {what}.",
                what=schema,
            )
        return t("A random sample of reviews shows the share of {faulty}.", faulty=schema.faulty)

    def assess(self, sample: Sample[Self], examiner: Examiner) -> Outcome:
        return _assess(sample, examiner.scope_of(self).covered)

    def next_round(self, sample: Sample[Self], look: int, policy: RetestPolicy) -> Round | None:
        return sample.early_refresh(policy)


class ArmGroup(NamedTuple):
    """One arm's labels in one group, each as a number from 0 to 1."""

    arm: str
    name: str
    drawn: Sequence[tuple[float, float | None]]
    """The judge's value and the reviewer's, if the draw was answered."""
    undrawn: Sequence[float]
    earlier: Sequence[tuple[float, float]]
    """Reviewed before the trial: known, but not a random sample."""
    title: str
    """The arm, if there are several, and the group, if there is one."""

    @property
    def judged(self) -> list[float]:
        return [*(guess for guess, _ in (*self.drawn, *self.earlier)), *self.undrawn]

    @property
    def answered(self) -> list[tuple[float, float]]:
        return [(guess, truth) for guess, truth in self.drawn if truth is not None]

    def strata(self, *, by_verdict: bool) -> list["Stratum"]:
        from labeltui.stats.ppi import Stratum

        strata = []
        for verdicts in ((0.0,), (1.0,)) if by_verdict else ((0.0, 1.0),):
            truths = Counter(truth for guess, truth in self.drawn if guess in verdicts)
            size = truths.total() + sum(guess in verdicts for guess in self.undrawn)
            strata.append(Stratum(size, truths.total(), truths[1.0], truths[None]))
        known = len(self.earlier)
        return [*strata, Stratum(known, known, round(sum(truth for _, truth in self.earlier)))]


class _Row(NamedTuple):
    group: ArmGroup
    interval: Interval
    """The one that decides the status."""
    reviews_only: Interval
    approximate: "Estimate | None" = None


def arm_groups(
    sample: Sample, covered: CoveredLabels, read: int, *, mean: bool, by: str
) -> Iterator[ArmGroup]:
    number = sample.schema.share if mean else lambda value: float(sample.schema.objects(value))
    answers = {d.cluster: d.reference for d in (*sample.draws[:read], *sample.earlier)}
    groups: dict[str, list[str]] = {}
    for key in sample.trial.predictions:
        if key in sample.population or key in answers:
            groups.setdefault(covered.groups.get(by, {}).get(key, ""), []).append(key)

    for (arm, labels), (name, keys) in product(covered.arms.items(), sorted(groups.items())):
        drawn, undrawn, earlier = [], [], []
        for key in keys:
            guess = number(sample.trial.predictions[key].values[labels[key]])
            truth = number(value_at(given, labels[key])) if (given := answers.get(key)) else None
            if key not in answers:
                undrawn.append(guess)
            elif key not in sample.population and truth is not None:
                earlier.append((guess, truth))
            else:
                drawn.append((guess, truth))
        group = t("level {level}", level=name) if by == "level" else name
        title = " / ".join(filter(None, (arm if len(covered.arms) > 1 else "", group)))
        yield ArmGroup(arm, name, drawn, undrawn, earlier, title)


def _prevalence(group: ArmGroup, confidence: float) -> _Row:
    from labeltui.stats.ppi import stratified_interval

    helped = stratified_interval(group.strata(by_verdict=True), confidence)
    return _Row(group, helped, stratified_interval(group.strata(by_verdict=False), confidence))


def _mean(group: ArmGroup, confidence: float) -> _Row:
    from labeltui.stats.intervals import bounded_mean_interval

    size, known = len(group.judged), sum(truth for _, truth in group.earlier)

    def end(extreme: int) -> float:
        values = [extreme if truth is None else truth for _, truth in group.drawn]
        total = bounded_mean_interval(values, confidence)[extreme] * (size - len(group.earlier))
        # Near the end of a study, the undrawn clusters can no longer move the mean that far.
        return (known + min(max(total, sum(values)), sum(values) + len(group.undrawn))) / size

    interval = Interval(end(0), end(1))
    return _Row(group, interval, interval, _with_the_judge(group, 1 - confidence))


def _with_the_judge(group: ArmGroup, alpha: float) -> "Estimate | None":
    from labeltui.stats.ppi import difference_mean, ppi_mean

    if len(group.answered) < max(len(group.drawn), 2) or not group.undrawn:
        return None
    guesses, truths = zip(*group.answered, *group.earlier, strict=True)
    if not group.earlier:
        return ppi_mean(truths, guesses, group.undrawn, alpha=alpha)
    drawn = len(group.drawn)
    inclusion = [drawn / (drawn + len(group.undrawn))] * drawn + [1.0] * len(group.earlier)
    return difference_mean(truths, guesses, group.undrawn, inclusion, alpha=alpha)


def _assess(sample: Sample[Ppi], covered: CoveredLabels) -> Outcome:
    contract, count = sample.contract, len(sample.draws)
    read, refresh_at = sample.refreshed(count)
    if read < (enough := min(_ENOUGH, len(sample.population))):
        reason = t(
            "A range needs {n} reviews of the random sample, and has {k}.", n=enough, k=count
        )
        needed = enough - count
        step = say.review_more(needed)
        return Outcome(Status.INSUFFICIENT, reason, step, finding="", needed=needed)
    mean = contract.is_mean(sample.schema)
    estimate = _mean if mean else _prevalence
    every = arm_groups(sample, covered, read, mean=mean, by=contract.by)
    rows = [estimate(group, contract.confidence) for group in every]
    scale = _Scale(sample.schema, mean)
    widest = max(scale.of(row.interval.high) - scale.of(row.interval.low) for row in rows)
    answered = sum(bool(draw.answers) for draw in sample.draws[:read])
    size = len(sample.population)
    spans = {"n": read, "size": size, "width": scale.word(widest)}
    common = Outcome(
        Status.INSUFFICIENT,
        t(
            "From a random sample of {n} of the {size} clusters; the widest range spans {width}.",
            **spans,
        ),
        finding=t("The range is still too wide."),
        baseline=Baseline.of(sample),
        details=[_table(rows, scale)],
        counts=[
            *say.read_so_far(sample, read),
            *[Count(answered, t("Of those, reviewed"))] * (read < count and answered < read),
        ],
        figures={"draws": read, "estimates": [_figures(row, scale) for row in rows]},
    )
    if 2 * answered < enough:
        reason = t(
            "Only {k} of the {n} clusters sampled so far have a blind review.", k=answered, n=read
        )
        needed = max(enough - answered, refresh_at - count)
        step = say.review_more(needed) if sample.undrawn else say.answer_the_rest(sample)
        return common.but(reason=reason, next_step=step, needed=needed)
    if contract.max_width is None or widest <= contract.max_width + 1e-9:
        step = (
            t("Nothing more is needed. It is updated at {n} reviews.", n=refresh_at)
            if read < refresh_at
            else ""
        )
        return _met(common, sample, rows, scale).but(next_step=step)
    if not sample.undrawn:
        return common.but(next_step=say.answer_the_rest(sample), needed=sample.unanswered or None)
    # A width shrinks like the square root of 1/n - 1/N.
    shrink = (contract.max_width / widest) ** 2
    total = math.ceil(1 / (shrink * (1 / read - 1 / size) + 1 / size))
    needed = min(max(total, refresh_at), size) - count
    return common.but(next_step=say.review_more(needed), needed=needed)


class _Scale(NamedTuple):
    """Converts from 0..1 to the units of the schema."""

    schema: Schema
    mean: bool

    def of(self, share: float) -> float:
        share = min(max(share, 0.0), 1.0)
        return self.schema.unscaled(share) if self.mean else share

    def word(self, value: float) -> str:
        return f"{value:.2f}" if self.mean and self.schema.name == STARS else f"{value:.1%}"

    def span(self, interval: Interval) -> str:
        low, high = (self.word(self.of(end)) for end in interval)
        return t("{low} to {high}", low=low, high=high)


def _ranges(rows: Sequence[_Row], scale: _Scale) -> str:
    spans = ((row.group.title, scale.span(row.interval)) for row in rows[:8])
    words = listed(f"{title} ({span})" if title else span for title, span in spans)
    return words + (" …" if rows[8:] else "")


def _met(common: Outcome, sample: Sample[Ppi], rows: Sequence[_Row], scale: _Scale) -> Outcome:
    values = say.claim_values(sample) | {"ranges": _ranges(rows, scale)}
    if scale.mean:
        claim = t("The mean on {what}, each with {confidence} confidence: {ranges}.", **values)
    else:
        values["faulty"] = sample.schema.faulty
        claim = t("The share of {faulty}, with {confidence} confidence: {ranges}.", **values)
    finding, left_out = t("Estimate ({confidence} sure): {ranges}.", **values), _left_out(sample)
    return common.but(
        status=Status.MET,
        claim=sentences((claim, left_out)),
        finding=sentences((finding, left_out)),
        needed=0,
    )


def _left_out(sample: Sample[Ppi]) -> str:
    """Warn of clusters left out. They can be the worst, as people open flagged labels first."""
    missing = sample.trial.clusters - len(sample.population) - len(sample.earlier)
    if not missing:
        return ""
    return t(
        "This says nothing of {n} of the {total} clusters: they were seen before the sample began, "
        "or have no verdict, and may be worse.",
        n=missing,
        total=sample.trial.clusters,
    )


def _table(rows: Sequence[_Row], scale: _Scale) -> Table:
    other = t("With judge (approximate)") if scale.mean else t("Reviews only")
    table = []
    for group, interval, reviews_only, approximate in rows:
        beside = (approximate and approximate.interval) if scale.mean else reviews_only
        reviewed = f"{len(group.answered) + len(group.earlier)}/{len(group.judged)}"
        second = scale.span(beside) if beside else t("not available")
        judge_alone = scale.word(scale.of(fmean(group.judged)))
        title = group.title or t("All clusters")
        table.append([title, reviewed, scale.span(interval), second, judge_alone])
    return Table(["", t("Reviewed"), t("Range"), other, t("Judge alone")], table)


def _figures(row: _Row, scale: _Scale) -> dict[str, object]:
    group, guess = row.group, row.approximate
    return {
        "arm": group.arm,
        "group": group.name or None,
        "clusters": len(group.judged),
        "reviewed": len(group.answered) + len(group.earlier),
        "low": scale.of(row.interval.low),
        "high": scale.of(row.interval.high),
        "reviews_only": [*map(scale.of, row.reviews_only)],
        "approximate": guess and [*map(scale.of, guess.interval)],
        "judge_alone": scale.of(fmean(group.judged)),
    }
