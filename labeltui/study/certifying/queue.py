"""The Certify queue: the reviews that the contracts need, in the order that they need them.

Every part follows the study's random order, so a place in the queue says nothing of a verdict.
"""

import math
from collections.abc import Callable, Iterator
from itertools import islice

from labeltui.contracts.acceptance import AcceptancePolicy
from labeltui.contracts.examiner import Examiner
from labeltui.contracts.records import Draw, Reviews
from labeltui.contracts.result import ContractResult
from labeltui.contracts.sample import PEOPLE, coin
from labeltui.contracts.scope import ContractScope
from labeltui.model.contract import Status
from labeltui.model.lineup import Subject
from labeltui.model.rater import Rater
from labeltui.study.certifying.contracts import contracts_of
from labeltui.study.certifying.examination import examiner_of
from labeltui.study.certifying.testing import SATISFIED_KEY
from labeltui.study.core import Study

_BATCH = 10


class _Needs:
    """The reviews that one contract needs from one reviewer."""

    def __init__(
        self, planner: "_Planner", scope: ContractScope, result: ContractResult | None
    ) -> None:
        self.planner, self.contract, self.result = planner, scope.contract, result
        self.sample = sample = planner.examiner.sample(scope)
        records, labels = planner.examiner.records, scope.covered.labels
        self.reviews = (
            sample.reviews if sample else Reviews(records, scope.schema, labels, scope.judge_ids)
        )
        self.order = list(sample.population if sample else labels)
        self.needs_more = not sample or (
            bool(result.needed) if result else self.contract.id not in planner.satisfied
        )

    def _can_answer(self, draw: Draw) -> bool:
        me = self.planner.me
        if me in draw.answers or self.reviews.assisted(me, draw.cluster):
            return False
        history = self.reviews.records.history(me, self.reviews.schema.rubric)
        return me not in draw.left_by or not history.is_unsure(draw.cluster)

    def open_draws(self) -> Iterator[str]:
        """Unanswered draws. An unvisited one blocks the test, so it comes even if assisted."""
        for key in filter(self.planner.is_mine, self.order):
            draw = self.reviews.draw(key)
            if not draw.answers and (not draw.left_by or self._can_answer(draw)):
                yield key

    def draws(self) -> list[str]:
        if not self.needs_more or self.contract.team_size:
            return []
        needed = self.result.needed if self.result else None
        skipped = self.sample.unanswered if self.sample and self.result else 0
        return list(islice(self.open_draws(), max(needed or 0, _BATCH) + skipped))

    def overlap(self) -> Iterator[str]:
        contract, planner = self.contract, self.planner
        share, people = contract.overlap, contract.overlap_k
        if self.needs_more and contract.team_size:
            everyone = max(len(self.reviews.records.reviewers), planner.copies)
            share, people = 1.0, max(contract.team_size, everyone * contract.needs_everyone)
        for key in self.order if share else ():
            if coin(planner.study.id, "overlap", key) < share and planner.is_mine(key, people):
                draw = self.reviews.draw(key)
                wanted = (draw.left_by or self.needs_more) and len(draw.answers) < people
                if wanted and (self._can_answer(draw) or self._waits_for_me(draw)):
                    yield key

    def _waits_for_me(self, draw: Draw) -> bool:
        """A team's test stops at a draw that too few have been through, even if none is blind."""
        if not self.needs_more or not self.contract.team_size:
            return False
        short = len(draw.left_by) < PEOPLE or self.contract.needs_everyone
        return short and self.planner.me not in draw.left_by

    def audits(self, *, due_only: bool) -> list[str]:
        """The draws to review after a pass: a quarter as many again, and at least 10."""
        result = self.result
        if not result or not result.sample or result.status is not Status.MET:
            return []
        if not (passed_at := result.outcome.passed_at):
            return []
        due = passed_at + max(_BATCH, passed_at // 4) - len(result.sample.draws)
        return list(islice(self.open_draws(), max(due, 0) if due_only else _BATCH))


class _Planner:
    def __init__(self, study: Study, examiner: Examiner, reviewer: Rater) -> None:
        self.study, self.examiner, self.me = study, examiner, reviewer.id
        self.satisfied = study.store.meta.get(SATISFIED_KEY, [])
        share: list[int] = study.store.meta.get("share") or [0, 1]
        self.copy, self.copies = share
        self.order = study.random_order(study.lineup)
        self.places = {subject.key: place for place, subject in enumerate(self.order)}
        self.policies = list(AcceptancePolicy.by_schema(examiner).values())

    def is_mine(self, cluster: str, people: int = 1) -> bool:
        """Copies take the clusters in turn; one for several people goes to the next copies too."""
        return (self.copy - self.places[cluster]) % self.copies < people

    def unsettled(self) -> list[str]:
        """Clusters that no judge may settle and no person has. With no such contract, all."""
        records = self.examiner.records
        wanted = [(policy.schema, policy.unsettled()) for policy in self.policies] or [
            (scope.schema, dict(scope.covered.labels))
            for scope in self.examiner.scopes
            if not scope.problem
        ]
        return [
            key
            for schema, clusters in wanted
            for key, labels in clusters.items()
            if self.is_mine(key) and not records.is_reviewed(schema, key, labels)
        ]

    def plan(self) -> list[Subject]:
        results = {
            result.contract.id: result for own in self.policies for _, result in own.scoped_results
        }
        needs = [
            _Needs(self, scope, results.get(scope.contract.id))
            for scope in self.examiner.scopes
            if not scope.problem
        ]
        if not needs:
            return [subject for subject in self.order if self.is_mine(subject.key)]
        draws = [key for need in needs for key in need.draws()]
        overlap = [key for need in needs for key in need.overlap()]
        audits = [key for need in needs for key in need.audits(due_only=True)]
        parts = [draws, overlap, audits, self.unsettled()]
        if not any(parts):
            parts = [[key for need in needs for key in need.audits(due_only=False)]]
        places = (place for part in parts for place in sorted(self.places[key] for key in part))
        left = self.examiner.budget_left()
        most = None if left is None else math.ceil(left / self.copies)
        return [self.order[place] for place in dict.fromkeys(places)][:most]


def certify_queue(study: Study, reviewer: Rater) -> list[Subject]:
    """Draws, overlap, audits, then what no judge may settle, within the budget."""
    contracts = [each for each in contracts_of(study) if not each.schema_on(study.rubric).is_fit]
    return _Planner(study, examiner_of(study, contracts), reviewer).plan()


def spot_check_team(study: Study, level: int) -> Callable[[str], int]:
    """For an argument, how many reviewers the contracts on `fit` want to answer on it."""
    seed, fit = study.id, (c for c in contracts_of(study) if c.schema_on(study.rubric).is_fit)
    own = [contract for contract in fit if (contract.level or 1) == level]
    least = max([1, *(contract.team_size for contract in own)])

    def team_for(argument: str) -> int:
        shared = (c.overlap_k for c in own if coin(seed, "overlap", argument) < c.overlap)
        return max([least, *shared])

    return team_for
