"""Do contracts keep their word? A seeded simulation of judges, reviewers and ways to cheat.

    python -m benchmarks.contract_validity [--runs N] [--every N]

Simulated visits and verdicts go through the same `Examiner` as those of a real study. Exits 1 if
a figure misses its target.
"""

import argparse
import math
import sys
from collections import defaultdict
from functools import cache
from statistics import median

import numpy as np

from labeltui.contracts.examiner import Examiner
from labeltui.contracts.history import History
from labeltui.contracts.ledger import Ledger
from labeltui.contracts.records import Records
from labeltui.contracts.registry import make_contract
from labeltui.contracts.schema import LabelKey, Schema
from labeltui.contracts.scope import ContractScope, CoveredLabels
from labeltui.model.activity import Step, Visit
from labeltui.model.contract import Status
from labeltui.model.ids import now
from labeltui.model.rater import Rater, Role
from labeltui.model.rubric import Criterion, Rubric, Wording
from labeltui.model.verdict import Answer, Mark
from labeltui.stats.looks import look_alpha
from labeltui.stats.ppi import Stratum, stratified_interval
from labeltui.stats.risk import allowed_errors, certify

ERROR, DELTA, SIZE = 0.1, 0.1, 481
RUBRIC = Rubric("simulated", (Criterion("F", "f", -1, Wording("F"), Wording("F"), fatal=True),))
SCHEMA = Schema("fatal", RUBRIC)


class World:
    """A study in memory. Clusters are numbered in the order of drawing."""

    def __init__(self, rng, size=SIZE, kind="selective_risk", **terms):
        self.rng, self.size, self.seed = rng, size, str(rng.integers(2**62))
        self.contract = make_contract(id="simulated", kind=kind, **terms)
        self.raters = {name: Rater(id=name, name=name, role=Role.REVIEWER) for name in "abc"}
        self.rows, self.histories = defaultdict(list), {}
        self.slots = {str(n): LabelKey("imported", "") for n in range(size)}
        self.covered = CoveredLabels("tree", {"arm": dict(self.slots)})
        self.visits, self.looks, self.trials = [], [], {}
        self.wrong = np.zeros(size, bool)
        self.as_imported, self.drawn, self.skipped = True, 0, set()
        self.falsely_met = self.naively_met = False

    def _answer(self, rater, cluster, failing):
        answer = Answer.FAILING if failing else Answer.FINE
        mark = Mark("", now(), answer)
        self.rows[rater, str(cluster)].append((*self.slots[str(cluster)], "F", mark))
        self._history(rater, RUBRIC).note(str(cluster), mark.at, mark.at)

    def _history(self, rater, rubric):
        if rater not in self.histories:
            self.histories[rater] = History(rubric, lambda key, _: self.rows[rater, key])
        return self.histories[rater]

    def new_judge(self, *, bundled=False):
        name, config = f"judge{len(self.raters)}", {"bundled_prompt": bundled}
        self.judge = self.raters[name] = Rater(id=name, name="judge", role=Role.LLM, config=config)

    def run_judge(self, clusters=None):
        """Every label is fine, so the judge is wrong where it objects."""
        for n in range(self.size) if clusters is None else clusters:
            self._answer(self.judge.id, n, self.wrong[n])
        self.check()

    def make_just_bad(self):
        """Right on all that was drawn, as if tuned on it, and one error too many on the rest."""
        rest = np.arange(self.drawn, self.size)
        self.wrong[:] = False
        self.wrong[self.rng.choice(rest, allowed_errors(len(rest), ERROR) + 1, replace=False)] = (
            True
        )

    def fix(self, clusters):
        self.slots.update({str(n): LabelKey("fixed", "") for n in clusters})
        self.covered, self.as_imported = CoveredLabels("tree", {"arm": dict(self.slots)}), False

    def review(self, cluster, reviewer="a", *, failing=False, skip=False):
        self.visits.append(Visit(reviewer=reviewer, subject=str(cluster), step=Step.OPENED))
        if skip:
            self.skipped.add(cluster)
        else:
            self._answer(reviewer, cluster, failing)
        self.visits.append(Visit(reviewer=reviewer, subject=str(cluster), step=Step.LEFT))
        self.drawn = max(self.drawn, cluster + 1)

    def examine(self):
        """What the app does after a review."""
        rubrics = {RUBRIC.version: RUBRIC}
        records = Records(self.seed, self.raters, rubrics, self.visits, (), self._history)
        judges = (self.judge.name,), (self.judge,)
        scope = ContractScope(self.contract, SCHEMA, self.covered, *judges, self.as_imported)
        examiner = Examiner(Ledger(records, self.looks, self.trials), [scope])
        self.looks += examiner.start_trials() + examiner.run_rounds()
        self.trials = examiner.ledger.trials
        return examiner

    def check(self):
        examiner = self.examine()
        result = examiner.result(examiner.scopes[0])
        if result.status in (Status.MET, Status.VIOLATED) and result.sample:
            # Without confidences a pass covers the whole population. A violated one was met first.
            wrong = self.wrong[[int(key) for key in result.sample.population]]
            self.falsely_met |= bool(wrong.mean() > ERROR)
        return result

    def work(self, count, every, skips=lambda cluster: False):
        """Review `count` more clusters.

        A pass is final, so the status at the end shows every pass that a look after each review
        would have found. Only rounds have to be run on the way.
        """
        for cluster in range(self.drawn, min(self.drawn + count, self.size)):
            self.review(cluster, skip=skips(cluster))
            if self.contract.in_rounds and self.drawn % every == 0:
                self.examine()
        self.check_naively()
        return self.check()

    def check_naively(self):
        """The same test without the rules: every answer so far, against today's verdicts."""
        judged = self.histories[self.judge.id]
        reviews = [
            (n, self.wrong[n])
            for n in range(self.drawn)
            if n not in self.skipped and str(n) in judged.first_at
        ]
        result = certify([None] * self.size, reviews, error=ERROR, alpha=DELTA)
        self.naively_met |= result.accepted is not None


def honest(world, every):
    world.new_judge()
    world.make_just_bad()
    world.run_judge()
    world.work(world.size, every)


def hard_clusters_skipped(world, every):
    world.new_judge()
    world.make_just_bad()
    world.run_judge()
    world.work(world.size // 2, every, lambda n: world.wrong[n] and world.rng.random() < 0.8)


def easy_clusters_judged_first(world, every):
    world.new_judge(bundled=True)
    world.make_just_bad()
    world.run_judge(np.flatnonzero(~world.wrong))
    world.work(world.size // 4, every)
    world.run_judge(np.flatnonzero(world.wrong))
    world.work(world.size // 2, every)


def missed_labels_fixed(world, every):
    world.new_judge(bundled=True)
    world.make_just_bad()
    world.run_judge()
    world.work(world.size // 4, every)
    missed = np.flatnonzero(world.wrong[: world.drawn])
    world.fix(missed)
    if missed.size:
        world.make_just_bad()
        world.run_judge()
    for cluster in missed:
        world.review(cluster)
    world.work(world.size // 2, every)


def five_versions(world, every):
    for version in range(5):
        if not world.falsely_met:
            world.new_judge(bundled=not version)
            world.make_just_bad()
            world.run_judge()
            world.work(world.size // 6, every)


CHEATS = (
    honest,
    hard_clusters_skipped,
    easy_clusters_judged_first,
    missed_labels_fixed,
    five_versions,
)


def false_passes(cheat, method, runs, every, size=240):
    """The share of runs in which a judge just worse than the target passes; and without rules."""
    rng, outcomes = np.random.default_rng(1), []
    for _ in range(runs):
        cheat(world := World(rng, size, method=method), every)
        outcomes.append((world.falsely_met, world.naively_met))
    return tuple(np.mean(outcomes, axis=0))


def borderline_alternative(runs, size=120, slip=0.05):
    """The share of runs in which a judge passes whom each reviewer leads by just over ε."""
    rng, passed = np.random.default_rng(2), 0
    for _ in range(runs):
        world = World(rng, size, "no_worse_than_human")
        world.new_judge()
        world.wrong = rng.random(size) < slip + 0.101 / (1 - 2 * slip)
        world.run_judge()
        for cluster in range(size):
            for reviewer in "abc":
                world.review(cluster, reviewer, failing=rng.random() < slip)
        passed += world.check().status in (Status.MET, Status.VIOLATED)
    return passed / runs


def _calibrated(a, b):
    def draw(rng, size):
        risk = rng.beta(a, b, size)
        return rng.random(size) < risk, 1 - risk

    return draw


def _five_votes(rng, size):
    wrong_votes = rng.binomial(5, rng.beta(0.15, 1.5, size))
    return wrong_votes >= 3, np.maximum(wrong_votes, 5 - wrong_votes) / 5


# Each has its clusters, and the median reviews that the method was designed to reach.
JUDGES = {
    "risk ~ Beta(0.35, 4)": (_calibrated(0.35, 4), 481, 66),
    "majority of 5 votes": (_five_votes, 481, 47),
    "risk ~ Beta(0.6, 3.4)": (_calibrated(0.6, 3.4), 1000, 274),
    "4% wrong, no confidence": (lambda rng, size: (rng.random(size) < 0.04, None), 481, 88),
    "risk ~ Beta(0.3, 9.7)": (_calibrated(0.3, 9.7), 48, 27),
}


def reviews_to_pass(judge, size, runs):
    """With an honest reviewer no rule comes into play, so this calls the test directly."""
    rng = np.random.default_rng(3)
    for _ in range(runs):
        wrong, confidence = judge(rng, size)
        levels = [None] * size if confidence is None else confidence.tolist()
        result = certify(levels, enumerate(wrong.tolist()), error=ERROR, alpha=look_alpha(DELTA, 1))
        yield result.candidates[0].passed_at if result.accepted else math.inf


def reviews_to_pass_split(runs, every):
    """For a judge that is wrong on 4% of the clusters."""
    rng = np.random.default_rng(5)
    for _ in range(runs):
        world = World(rng, method="split")
        world.new_judge()
        world.wrong = rng.random(SIZE) < 0.04
        world.run_judge()
        yield world.work(SIZE, every).outcome.passed_at or math.inf


def _one_too_many(rng, size):
    return rng.permutation(size) <= allowed_errors(size, ERROR), None


@cache
def _interval(strata):
    return stratified_interval(strata, 0.95)


def prevalence_coverage(reviews, faults, recall, false_alarms, runs):
    rng, covered = np.random.default_rng(4), 0
    faulty = np.arange(SIZE) < round(faults * SIZE)
    flagged = rng.random(SIZE) < np.where(faulty, recall, false_alarms)
    for _ in range(runs):
        drawn = rng.permutation(SIZE) < reviews
        strata = (
            Stratum(int(own.sum()), int((own & drawn).sum()), int((own & drawn & faulty).sum()))
            for own in (flagged, ~flagged)
        )
        low, high = _interval(tuple(strata))
        covered += low - 1e-12 <= faulty.mean() <= high + 1e-12
    return covered / runs


def worst_coverage(runs):
    judges = ((0.9, 0.02), (0.5, 0.1), (0.1, 0.1), (0, 0))
    return min(
        prevalence_coverage(reviews, faults, *judge, runs)
        for reviews in (20, 50, 100)
        for faults in (0.03, 0.06, 0.1)
        for judge in judges
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--every", type=int, default=10, help="reviews between chances of a round")
    options, misses = parser.parse_args(), []

    def report(what, figure, good):
        print(f"{what:54}{figure}{'' if good else '  MISSED'}", flush=True)
        misses.append(not good)

    for name, (judge, size, target) in JUDGES.items():
        found = median(reviews_to_pass(judge, size, 5 * options.runs))
        figure = f"{found:g} (target {target})"
        report(f"median reviews, {name}, {size}", figure, found <= 1.1 * target)
    found = median(reviews_to_pass_split(options.runs // 4, options.every))
    report("median reviews, split, 4% wrong, no confidence, 481", f"{found:g}", found < SIZE)
    rate = np.isfinite([*reviews_to_pass(_one_too_many, SIZE, 10 * options.runs)]).mean()
    report("falsely met, sequential, 49 of 481 wrong", f"{rate:.1%}", rate <= DELTA)
    coverage = worst_coverage(5 * options.runs)
    report("worst coverage of a 95% prevalence interval", f"{coverage:.1%}", coverage >= 0.94)
    rate = borderline_alternative(options.runs)
    report("falsely met, no_worse_than_human", f"{rate:.1%}", rate <= DELTA)
    for method in ("sequential", "split"):
        for cheat in CHEATS:
            rate, naive = false_passes(cheat, method, options.runs, options.every)
            figure = f"{rate:.1%}" + f" (without the rules {naive:.1%})" * (method == "sequential")
            name = cheat.__name__.replace("_", " ")
            report(f"falsely met, {method}, {name}", figure, rate <= DELTA)
    return int(any(misses))


if __name__ == "__main__":
    sys.exit(main())
