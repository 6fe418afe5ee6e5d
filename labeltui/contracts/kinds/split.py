"""`selective_risk` with `method: split`: Learn then Test, in rounds, for one judge or a cascade.

Each draw goes at random to "dev", which alone chooses the thresholds, or "cert", which tests them.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from labeltui.contracts import outcome as say
from labeltui.contracts.kinds.sequential import RiskSample, by_class, class_name
from labeltui.contracts.outcome import Acceptance, Baseline, Count, NextMove, Outcome, percent
from labeltui.contracts.sample import Round, coin, grown
from labeltui.contracts.trial import Prediction, less_confident_half
from labeltui.model.contract import Look, RetestPolicy, Status
from labeltui.stats.looks import look_alpha
from labeltui.stats.risk import binomial_p, fixed_sequence, rate_refuted, thresholds_covering
from labeltui.text.catalogue import t, tn
from labeltui.text.page import Table

_SHARES = [step / 10 for step in range(1, 11)]

_Thresholds = Sequence[Mapping[str, Sequence[float]]]
"""For each tier and class, the thresholds to test, strict to loose."""


class _Group(NamedTuple):
    """The clusters of one class that reach one tier."""

    tier: int
    name: str
    clusters: Mapping[str, Prediction]

    def errors(self, sample: RiskSample, draws: Sequence[int], cut: float) -> list[bool | None]:
        drawn = (sample.draws[n] for n in draws)
        return [
            draw.wrong(sample.schema, said.values)
            for draw in drawn
            if (said := self.clusters.get(draw.cluster)) and said.level >= cut
        ]


class _Routing:
    """Sends the population down the tiers, by a stored plan or by what dev suggests now."""

    def __init__(self, sample: RiskSample, draws: int, plan: _Thresholds | None = None) -> None:
        self.sample = sample
        fraction = sample.contract.dev_fraction
        sides = [coin(sample.trial.id, draw.cluster) < fraction for draw in sample.draws[:draws]]
        self.dev = [n for n, is_dev in enumerate(sides) if is_dev]
        self.cert = [n for n, is_dev in enumerate(sides) if not is_dev]
        self.groups: list[_Group] = []
        self.cuts: list[dict[str, list[float]]] = []
        self.reaching: list[list[str]] = []
        remaining, last = list(sample.population), len(sample.trial.judges) - 1
        for tier in range(last + 1):
            self.reaching.append(remaining)
            judged = {key: said for key in remaining if (said := sample.prediction(tier, key))}
            groups = [_Group(tier, *each) for each in sorted(by_class(sample, judged).items())]
            self.groups += groups
            cuts = {g.name: [*plan[tier].get(g.name, ())] if plan else self._cut(g) for g in groups}
            self.cuts.append(cuts)
            kept = {
                key
                for group in groups
                for key, said in group.clusters.items()
                if said.level >= min(cuts[group.name], default=math.inf)
            }
            remaining = [key for key in remaining if key not in kept]

    def _cut(self, group: _Group) -> list[float]:
        return [threshold for threshold, rate in self.dev_rates(group) if rate is not None][-1:]

    def dev_rates(self, group: _Group) -> Iterator[tuple[float, float | None]]:
        """Thresholds from strict to loose, with dev's error where it is at most half the target."""
        contract, drawn = self.sample.contract, (self.sample.draws[n].cluster for n in self.dev)
        levels = [group.clusters[key].level for key in drawn if key in group.clusters]
        # The lowest confidence in dev stands for "everything".
        for threshold in _thresholds(self.sample, levels):
            errors = group.errors(self.sample, self.dev, threshold)
            rate = _count(errors)[0] / len(errors)
            is_low = rate <= contract.error / 2
            yield threshold * (threshold > min(levels)), rate if is_low else None


def _count(errors: Sequence[bool | None]) -> tuple[int, int]:
    return sum(wrong is not False for wrong in errors), len(errors)


def _thresholds(sample: RiskSample, levels: Iterable[float]) -> Sequence[float]:
    least = sample.contract.min_coverage or 0
    return thresholds_covering(levels, [share for share in _SHARES if share >= least])


def passed_on(sample: RiskSample, tier: int) -> list[str]:
    routing = _Routing(sample, len(sample.draws))
    if any(routing.cuts[0].values()) or len(sample.draws) >= grown(grown(0)):
        return routing.reaching[tier]
    return less_confident_half(sample.population)


def _waiting(routing: _Routing) -> tuple[int, int] | None:
    """The first tier that has not been run on all that reaches it, and on how many it has not."""
    for tier, clusters in enumerate(routing.reaching[1:], 1):
        if missing := sum(not routing.sample.was_asked(tier, key) for key in clusters):
            return tier, missing
    return None


def next_round(sample: RiskSample, look: int, policy: RetestPolicy) -> Round | None:
    count, last = len(sample.draws), sample.rounds[-1].draws if sample.rounds else 0
    due = count >= min(grown(last), len(sample.population))
    if count == last or not (due or policy is not RetestPolicy.WHEN_DUE):
        return None
    routing, standing = _Routing(sample, count), _standing(sample)
    if standing and not standing.can_gain(policy):
        return None
    no_new_cert = max(routing.cert, default=-1) < last
    if _waiting(routing) or (no_new_cert and policy is not RetestPolicy.RETEST):
        return None
    alpha = look_alpha(sample.contract.delta, look) / max(len(routing.groups), 1)
    plan, worthwhile = [dict(cuts) for cuts in routing.cuts], False
    for group in routing.groups:
        rates = list(routing.dev_rates(group))
        if group.tier < len(plan) - 1:
            rates = [pair for pair in rates if pair[0] in plan[group.tier][group.name]]
        starts = (n for n, pair in enumerate(rates) if _promising(routing, group, *pair, alpha))
        start = next(starts, None)
        worthwhile |= start is not None
        if group.tier == len(plan) - 1:
            plan[-1][group.name] = [] if start is None else [pair[0] for pair in rates[start:]]
    return (count, {"plan": plan, "groups": len(routing.groups)}) if worthwhile else None


def _promising(
    routing: _Routing, group: _Group, threshold: float, rate: float | None, alpha: float
) -> bool:
    """Whether cert is big enough to pass at dev's error rate. Only its size is looked at."""
    n = len(group.errors(routing.sample, routing.cert, threshold))
    error = routing.sample.contract.error
    return rate is not None and binomial_p(round(rate * n), n, error) <= alpha


class _Round:
    """A stored round, read against the current reviews, since an edit can add an error."""

    def __init__(self, sample: RiskSample, look: Look) -> None:
        self.look, self.number = look, sample.numbers[look.id]
        self.routing = routing = _Routing(sample, look.draws, look.facts["plan"])
        error = sample.contract.error
        alpha = look_alpha(sample.contract.delta, self.number) / look.facts["groups"]
        audits = range(look.draws, len(sample.draws))
        self.passed: list[tuple[_Group, float, int, int]] = []
        self.violated = False
        for group in routing.groups:
            cuts = routing.cuts[group.tier][group.name]
            counts = [_count(group.errors(sample, routing.cert, cut)) for cut in cuts]
            if passes := fixed_sequence(counts, error=error, alpha=alpha):
                self.passed.append((group, cuts[passes - 1], *counts[passes - 1]))
                audited = group.errors(sample, audits, cuts[passes - 1])
                self.violated |= rate_refuted(map(bool, audited), error=error, alpha=alpha)

    def can_gain(self, policy: RetestPolicy) -> bool:
        """Whether another look can help: for a group yet to pass, or on request to loosen one."""
        incomplete = len(self.passed) < len(self.routing.groups)
        can_loosen = any(threshold > 0 for _, threshold, _, _ in self.passed)
        requested = policy is not RetestPolicy.WHEN_DUE
        return not self.violated and (incomplete or (can_loosen and requested))


def _standing(sample: RiskSample) -> _Round | None:
    """The latest round that passed anything, unless an earlier pass was violated."""
    passes = [r for r in (_Round(sample, look) for look in sample.rounds) if r.passed]
    return next((r for r in passes if r.violated), passes[-1] if passes else None)


def assess(sample: RiskSample) -> Outcome:
    standing = _standing(sample)
    if standing is None:
        return _unmet(sample)
    names, contract = sample.judge_names, sample.contract
    accepted = {
        key: Acceptance(group.tier, said)
        for group, threshold, _, _ in standing.passed
        for key, said in group.clusters.items()
        if said.level >= threshold
    }
    silent = sample.wrong_of(sample.never_objecting)
    silent_p = binomial_p(*_count([silent[n] for n in standing.routing.cert]), contract.error)
    silent_passes = silent_p <= look_alpha(contract.delta, standing.number)
    said = {**sample.population, **{key: taken.prediction for key, taken in accepted.items()}}
    tested = sum(n for _, _, _, n in standing.passed)
    rows = [
        {"judge": names[g.tier], "tier": g.tier + 1, "class": g.name}
        | {"threshold": threshold, "wrong": k, "reviewed": n}
        for g, threshold, k, n in standing.passed
    ]
    common = Outcome(
        Status.VIOLATED,
        t("Reviews since the pass show more errors than the target allows."),
        say.stop_relying(),
        look=standing.number,
        baseline=Baseline.of(sample, silent_passes, said),
        details=[_table(rows)],
        counts=[
            *say.audits(sample, standing.look.draws),
            *_sides(standing.routing),
            *[Count(tested, t("Of those, reaching a threshold that passed"))]
            * (tested < len(standing.routing.cert)),
            Count(len(accepted), t("All that reach a threshold that passed, reviewed or not")),
        ],
        figures={"passed": rows},
    )
    if standing.violated:
        return common
    return common.but(
        status=Status.MET,
        claim=t(
            "With {confidence} confidence, {judge} is wrong about {what} in at most {error}"
            " of the clusters that it is sure of ({n} here), and of future ones like them.",
            confidence=percent(contract.confidence),
            judge=" > ".join(names),
            what=sample.schema,
            error=percent(contract.error),
            n=len(accepted),
        ),
        reason=t(
            "In the reviews kept for the test, {k} of {n} such clusters were wrong or unanswered.",
            k=sum(k for _, _, k, _ in standing.passed),
            n=tested,
        ),
        finding=t(
            "That holds for {n} clusters here, and for future ones like them ({confidence} sure).",
            n=len(accepted),
            confidence=percent(contract.confidence),
        ),
        next_step=say.keep_auditing(),
        needed=0,
        accepted=accepted,
        passed_at=standing.look.draws,
    )


def _table(rows: Sequence[Mapping[str, Any]]) -> Table:
    header = [t("Judge"), t("Class"), t("Judge's confidence"), t("Wrong/tested")]
    cells = []
    for row in rows:
        judge, wrong = f"{row['tier']} {row['judge']}", f"{row['wrong']}/{row['reviewed']}"
        threshold = say.threshold_words(row["threshold"])
        cells.append([judge, class_name(row["class"]), threshold, wrong])
    return Table(header, cells, left=(0, 1))


def _sides(routing: _Routing) -> list[Count]:
    return [
        Count(len(routing.dev), t("Sampled to choose the thresholds")),
        Count(len(routing.cert), t("Sampled to test the thresholds")),
    ]


def _unmet(sample: RiskSample) -> Outcome:
    contract, count = sample.contract, len(sample.draws)
    routing = _Routing(sample, count)
    look = sample.numbers[sample.rounds[-1].id] if sample.rounds else None
    reason = t("The reviews do not yet suggest a threshold that could pass.")
    if sample.rounds:
        reason = t("The last round passed no threshold.")
    baseline, counts = Baseline.of(sample), _sides(routing)
    common = Outcome(
        Status.INSUFFICIENT, reason, finding="", look=look, baseline=baseline, counts=counts
    )
    if (waiting := _waiting(routing)) and count >= grown(grown(0)):
        step = tn(
            "Run {judge} on the {n} cluster passed on to it.",
            "Run {judge} on the {n} clusters passed on to it.",
            waiting[1],
            judge=sample.judge_names[waiting[0]],
        )
        return common.but(next_step=step, remedy=NextMove.RUN_JUDGE)
    if not waiting and _ruled_out(routing):
        reason = t("Even where the judge is most confident, it is wrong too often for the target.")
        if all(said.confidence is None for said in sample.population.values()):
            reason = t("The judge is wrong too often for the target.")
        step = say.improve_or_loosen()
        return common.but(status=Status.INFEASIBLE, reason=reason, next_step=step)
    if not sample.undrawn:
        return common.but(next_step=say.answer_the_rest(sample))
    alpha = look_alpha(contract.delta, (look or 0) + 1) / max(len(routing.groups), 1)
    rate, cert, size = contract.error / 4, 1, len(sample.population)
    while cert < size and binomial_p(int(rate * cert), cert, contract.error) > alpha:
        cert += 1
    last = sample.rounds[-1].draws if sample.rounds else 0
    total = max(math.ceil(cert / (1 - contract.dev_fraction)), grown(last), count + 10)
    needed = min(total - count, sample.undrawn)
    return common.but(next_step=say.review_more(needed), needed=needed)


def _ruled_out(routing: _Routing) -> bool:
    """Whether an anytime-valid test refutes every threshold of every tier."""
    sample, every = routing.sample, range(len(routing.sample.draws))
    error, alpha = sample.contract.error, look_alpha(sample.contract.delta, 1)
    return bool(routing.groups) and all(
        rate_refuted(map(bool, group.errors(sample, every, threshold)), error=error, alpha=alpha)
        for group in routing.groups
        for threshold in _thresholds(sample, (said.level for said in group.clusters.values()))
    )
