"""Starts the trials and rounds that are due, and gives each contract its status.

It works on records in memory and stores nothing, so simulations run the same rules.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from labeltui.contracts.contract import Contract
from labeltui.contracts.fit import in_its_own_words
from labeltui.contracts.ledger import Ledger
from labeltui.contracts.outcome import NextMove, Outcome, status_name
from labeltui.contracts.result import ContractResult
from labeltui.contracts.sample import Sample
from labeltui.contracts.scope import ContractScope, terms_of
from labeltui.contracts.trial import Account, Prediction, Trial
from labeltui.model.contract import Look, RetestPolicy, Status
from labeltui.model.ids import digest
from labeltui.model.rater import Role
from labeltui.text.catalogue import t, tn


class Examiner:
    def __init__(self, ledger: Ledger, scopes: Sequence[ContractScope]) -> None:
        self.ledger = ledger
        self.records = ledger.records
        self.scopes = scopes
        self.decides = True
        """False in a copy, which knows neither all reviews nor all looks."""

    def sample(self, scope: ContractScope) -> Sample | None:
        trial = None if scope.problem else self.ledger.find(scope.setup)
        return self.ledger.sample(trial, scope.contract) if trial else None

    def scope_of(self, contract: Contract) -> ContractScope:
        return next(scope for scope in self.scopes if scope.contract == contract)

    def account_of(self, scope: ContractScope) -> Account:
        tunable = any(self.records.kind_of(judge).tunable for judge in scope.judges)
        untunable = bool(scope.judges) and not tunable
        return Account(scope.contract.kind, scope.contract.schema, untunable)

    def start_trials(self) -> list[Look]:
        """Start those that are due, and return the records to store. They apply here at once."""
        return [look for scope in self.scopes if (look := self._start(scope))]

    def run_rounds(self, policy: RetestPolicy = RetestPolicy.WHEN_DUE) -> list[Look]:
        return [look for scope in self.scopes for look in self._rounds(scope, policy)]

    def predictions(self, scope: ContractScope) -> dict[str, Prediction]:
        """The first judge's current verdicts, for the clusters where it has one on every label."""
        history = self.records.history(scope.judges[0].id, scope.schema.rubric)
        return {
            cluster: Prediction.of(answer.values, answer.sureness)
            for cluster, labels in scope.covered.labels.items()
            if (answer := history.read(scope.schema, cluster, labels))
        }

    def unjudged(self, scope: ContractScope) -> int:
        labels, rubric = scope.covered.labels, scope.schema.rubric
        if not scope.judges:
            return len(labels)
        history = self.records.history(scope.judges[0].id, rubric)
        missing = {key for key, own in labels.items() if not history.has_verdicts(key, own)}
        attempted = self.records.attempted(scope.judges[0].id, rubric.version) if missing else ()
        return len(missing.difference(attempted))

    def budget_left(self, *, fit: bool = False) -> int | None:
        """How many more reviews, or spot checks, the smallest budget allows. Everyone's count."""
        scopes = [scope for scope in self.scopes if scope.schema.is_fit is fit]
        budgets = [s.contract.budget for s in scopes if s.contract.budget is not None]
        if not budgets:
            return None
        clusters = {key for scope in scopes for key in scope.covered.labels}
        rubric, records = scopes[0].schema.rubric, self.records
        spent = sum(len(records.history(p, rubric).rated() & clusters) for p in records.reviewers)
        return max(min(budgets) - spent, 0)

    def _start(self, scope: ContractScope) -> Look | None:
        running = self.sample(scope)
        if scope.problem or len(scope.judges) < len(scope.names):
            return None
        judged_at = self.records.history(scope.judges[0].id, scope.schema.rubric).last_at
        if running and (running.has_data or judged_at < running.trial.start.at):
            return None
        predictions = {} if self.unjudged(scope) else self.predictions(scope)
        # Until a review has been read, a rerun of the judge can still be taken in for free.
        if not predictions or (running and running.trial.predictions == predictions):
            return None
        current = {other.setup for other in self.scopes if not other.problem} - {scope.setup}
        replaced = (trial for trial in self.ledger.open_trials() if trial.setup not in current)
        ends = [trial.id for trial in replaced if trial.tree == scope.covered.tree]
        seen = self.records.seen(scope.judge_ids, scope.schema.rubric)
        facts = {
            "setup": scope.setup,
            "account": self.account_of(scope),
            "contract": scope.contract.as_json(),
            "judges": scope.judge_ids,
            "rubric": scope.schema.rubric.version,
            "tree": scope.covered.tree,
            "labels": scope.covered.digest,
            "clusters": len(scope.covered.labels),
            "untuned": self._is_untuned(scope) and not self._was_picked(scope, seen, predictions),
            "ends": sorted(ends),
            "seen": [key for key in predictions if key in seen],
            "verdicts": [[key, prediction.stored()] for key, prediction in predictions.items()],
        }
        trial_id = digest(self.records.seed, scope.setup, len(self.ledger.looks))
        spends = scope.contract.is_test and not scope.contract.in_rounds
        look = Look(id=trial_id, trial=trial_id, number=int(spends), draws=0, facts=facts)
        self.ledger.add(look)
        return replace(look, number=self.ledger.number(look))

    def _is_untuned(self, scope: ContractScope) -> bool:
        """Whether neither the judges nor the labels can have been fitted to earlier reviews."""
        return scope.as_imported and all(
            not self.records.kind_of(judge).tunable
            or (judge.config.get("bundled_prompt") and not judge.config.get("examples"))
            for judge in scope.judges
        )

    def _was_picked(self, scope: ContractScope, seen: set[str], now: dict[str, Prediction]) -> bool:
        """Whether earlier reviews may have guided the choice of the judge, or of its verdicts."""
        if self.account_of(scope).untunable:
            return False
        history = self.records.history(scope.judges[0].id, scope.schema.rubric)
        for key in seen.intersection(now):
            first = history.read(scope.schema, key, scope.covered.labels[key], first=True)
            if first and Prediction.of(first.values, first.sureness) != now[key]:
                return True
        return scope.contract.is_test and self._had_rivals(scope)

    def _had_rivals(self, scope: ContractScope) -> bool:
        """Whether another judge could be held against the reviews, so that the best was chosen."""
        records, rubric = self.records, scope.schema.rubric
        tunable = (trial for trial in self.ledger.trials.values() if not trial.account.untunable)
        tested = (trial for trial in tunable if trial.judges[0] != scope.judges[0].id)
        if any(self.ledger.sample(trial).has_data for trial in tested):
            return True
        reviewed = {key for p in records.people for key in records.history(p, rubric).rated()}
        rivals = (
            records.history(rater.id, rubric)
            for rater in records.raters.values()
            if rater.role in (Role.LLM, Role.JURY) and rater.id not in scope.judge_ids
        )
        return any(
            rival.has_verdicts(key, [label])
            for rival in rivals
            for key in reviewed
            for label in scope.covered.labels.get(key, ())
        )

    def _rounds(self, scope: ContractScope, policy: RetestPolicy) -> Iterator[Look]:
        while (sample := self.sample(scope)) and sample.population:
            account = sample.trial.account
            number = self.ledger.next_number(account) if scope.contract.in_rounds else 0
            due = sample.contract.next_round(sample, number, policy)
            if due is None:
                return
            look = Look(trial=sample.trial.id, number=number, draws=due[0], facts=due[1])
            self.ledger.add(look)
            yield look

    def outcome(self, sample: Sample) -> Outcome:
        with in_its_own_words(sample.schema):
            if not sample.population:
                reason = t("Every cluster was reviewed or shown before this test could start.")
                step = t("A new test needs unseen clusters.")
                return Outcome(Status.INSUFFICIENT, reason, step, remedy=NextMove.NONE)
            return sample.contract.assess(sample, self)

    def result(self, scope: ContractScope) -> ContractResult:
        with in_its_own_words(scope.schema):
            return self._result(scope)

    def _result(self, scope: ContractScope) -> ContractResult:
        contract, sample = scope.contract, self.sample(scope)
        untunable = self.account_of(scope).untunable
        outcome = self.outcome(sample) if sample else self._waiting(scope)
        if contract.is_test and not self.decides and outcome.status is not Status.INSUFFICIENT:
            outcome = _left_to_the_original()
        if sample and outcome.needed and sample.needs_a_newcomer:
            step = _find_a_newcomer(untunable, outcome.needed)
            outcome = outcome.but(next_step=step, remedy=NextMove.NEW_REVIEWER)
        result = ContractResult(
            contract,
            scope.names,
            scope.schema,
            outcome,
            sample,
            budget_left=self.budget_left(fit=scope.schema.is_fit),
            misfit=bool(scope.problem),
            better_judge=self._better_judge(scope, sample),
        )
        before = self._tested_before(scope)
        if before is None or outcome.status is not Status.INSUFFICIENT:
            return result
        if contract.is_test and (lapsed := self.outcome(before)).status is Status.MET:
            result = replace(result, lapsed=lapsed, lapsed_sample=before)
        elif before.trial.account.untunable != untunable:
            # Going from the built-in judge to an LLM judge is the plan, not a lapse.
            return result
        if sample and sample.draws:
            return result
        reason = _what_changed(before.trial, scope)
        return replace(result, outcome=outcome.but(status=Status.STALE, reason=reason))

    def _better_judge(self, scope: ContractScope, sample: Sample | None) -> str:
        """The name of a judge that has judged every cluster, if the contract's own lacks many."""
        if scope.problem or not (scope.judges and scope.other_judges and self.decides):
            return ""
        total = len(scope.covered.labels)
        if sample and (sample.has_data or 2 * len(sample.trial.predictions) > total):
            return ""
        if len(self.predictions(scope)) == total:
            return ""
        switched = (replace(scope, judges=(judge,)) for judge in scope.other_judges)
        return next((s.judges[0].name for s in switched if len(self.predictions(s)) == total), "")

    def earlier_results(self) -> list[ContractResult]:
        """The results of old tests that read a review and serve no contract now, oldest first."""
        current = {sample.trial.id for scope in self.scopes if (sample := self.sample(scope))}
        results = []
        for trial in self.ledger.trials.values():
            sample = self.ledger.sample(trial)
            if trial.contract.is_test and trial.id not in current and sample.has_data:
                last = self.outcome(sample)
                status = status_name(last.status)
                reason = t("No longer in force. Its last status: {status}.", status=status)
                stale = last.but(status=Status.STALE, claim="", next_step="", needed=None)
                figures = {"last_status": last.status.value}
                stale = stale.but(reason=f"{reason} {last.reason}", figures=figures)
                names = sample.judge_names
                results.append(ContractResult(trial.contract, names, sample.schema, stale, sample))
        return results

    def _tested_before(self, scope: ContractScope) -> Sample | None:
        """The latest other trial of this contract that read any review."""
        trials = reversed(self.ledger.trials.values()) if scope.contract.can_go_stale else ()
        alike = (t for t in trials if _aim(t.contract) == _aim(scope.contract))
        samples = (self.ledger.sample(trial) for trial in alike if trial.setup != scope.setup)
        return next((sample for sample in samples if sample.has_data), None)

    def _waiting(self, scope: ContractScope) -> Outcome:
        if scope.problem:
            return Outcome(Status.INSUFFICIENT, scope.problem)
        judge = scope.names[0]
        if scope.schema.is_fit and (unfiled := self.unjudged(scope)):
            reason = t(
                "The test starts once a judge has filed every argument: {n:,} to go.", n=unfiled
            )
            step = t("Run `labeltui coverage --all` with it.")
            return Outcome(Status.INSUFFICIENT, reason, step, remedy=NextMove.NONE)
        if missing := self.unjudged(scope):
            reason = tn(
                "The test starts once {judge} has judged every cluster; {n} is left.",
                "The test starts once {judge} has judged every cluster; {n} are left.",
                missing,
                judge=judge,
            )
            return Outcome(Status.INSUFFICIENT, reason, t("Run {judge}.", judge=judge))
        if unrun := scope.names[len(scope.judges) :]:
            reason = t("The test starts once {judge} has been run.", judge=unrun[0])
            return Outcome(Status.INSUFFICIENT, reason, t("Run {judge}.", judge=unrun[0]))
        if not self.predictions(scope):
            reason = t("{judge} gave no verdict on {what}.", judge=judge, what=scope.schema)
            return Outcome(Status.INSUFFICIENT, reason, t("Run an LLM judge."))
        return _left_to_the_original()


def _find_a_newcomer(untunable: bool, needed: int) -> str:
    if untunable:
        return t("Run an LLM judge, or have a new reviewer do about {n} reviews.", n=needed)
    return t("Have a new reviewer do about {n} reviews in random order.", n=needed)


def _left_to_the_original() -> Outcome:
    reason = t("A copy runs no test, and a read-only study starts no test.")
    step = t("Merge the reviews into the original study, and certify there.")
    return Outcome(Status.INSUFFICIENT, reason, step, remedy=NextMove.NONE)


def _aim(contract: Contract) -> tuple[object, ...]:
    return terms_of(contract), contract.judge, contract.arm, contract.level


def _what_changed(before: Trial, scope: ContractScope) -> str:
    if before.rubric != scope.schema.rubric.version:
        return t("The rubric has changed since the last test, so that one no longer counts.")
    if before.labels_digest != scope.covered.digest:
        return t("The labels have changed since the last test, so that one no longer counts.")
    return t("The judge has changed since the last test, so that one no longer counts.")
