"""Testing the contracts of a study."""

from collections.abc import Callable, Sequence

from labeltui.contracts import split
from labeltui.contracts.acceptance import all_results
from labeltui.contracts.examiner import Examiner
from labeltui.contracts.result import ContractResult
from labeltui.contracts.sample import RetestPolicy, Sample
from labeltui.contracts.scope import ContractScope
from labeltui.contracts.trial import account_of
from labeltui.model.contract import Contract, Look, Status
from labeltui.model.lineup import Subject
from labeltui.study.certifying.contracts import contracts_of, problem_of
from labeltui.study.certifying.examination import examiner_of
from labeltui.study.core import Study
from labeltui.text.catalogue import listed, sentences, t, tn

SATISFIED_KEY = "contracts:satisfied"
"""The ids of contracts that want no more reviews, for the queue, which cannot wait for numpy."""


def _may_test(study: Study) -> bool:
    return not (study.is_copy or study.read_only)


def _recorded(study: Study, decide: Callable[[Examiner], list[Look]]) -> Examiner:
    """Deciding is slow, so it is done unlocked, and again if another process got in first."""
    while True:
        examiner = examiner_of(study)
        known = len(examiner.ledger.looks)
        if not (_may_test(study) and (looks := decide(examiner))):
            return examiner
        with study.store.writing():
            if study.store.looks.count() == known:
                study.store.looks.add(looks)
                return examiner


def start_tests(study: Study) -> None:
    """Freeze the population of every contract whose judge has been run on all its clusters."""
    _recorded(study, Examiner.start_trials)


def examine(study: Study, policy: RetestPolicy = RetestPolicy.WHEN_DUE) -> Examiner:
    """The study with every trial and round that is due on record."""
    examiner = _recorded(study, lambda own: own.start_trials() + own.run_rounds(policy))
    examiner.decides = not study.is_copy
    return examiner


def contract_results(
    study: Study, policy: RetestPolicy = RetestPolicy.WHEN_DUE
) -> list[ContractResult]:
    """Run the tests that are due, and say where each contract stands."""
    results = all_results(examine(study, policy))
    satisfied = [r.contract.id for r in results if r.sample and not r.needed]
    if not study.read_only and satisfied != study.store.meta.get(SATISFIED_KEY, []):
        study.store.meta.set(SATISFIED_KEY, satisfied)
    return results


def countdown(study: Study, *, roomy: bool = False) -> str:
    """A few words for the Review screen, more if it is `roomy`. Empty without a contract."""
    if study.is_copy:
        return t("contract: tested after merging") if contracts_of(study) else ""
    results = contract_results(study)
    # One that does not fit the study, like `fatal` on a weighted rubric, must not hide the others.
    results = [result for result in results if not problem_of(study, result.contract)] or results
    if any(result.status is Status.VIOLATED for result in results):
        return t("contract: violated")
    if any(result.needed and result.budget_left == 0 for result in results):
        return t("contract: budget spent")
    tests = [result for result in results if result.contract.kind.is_test] or results
    if any(r.needed and r.sample and r.sample.needs_a_newcomer for r in tests):
        return t("contract: needs a new reviewer")
    needs = [[r.needed for r in some if r.needed] for some in (tests, results)]
    if needed := max(needs[0] or needs[1], default=0):
        if roomy:
            return tn("contract: about {n} more review", "contract: about {n} more reviews", needed)
        return t("contract: about {n} more", n=needed)
    unmet = next((result for result in tests if result.status is not Status.MET), None)
    if unmet is None and any(result.proves_little for result in tests):
        if roomy:
            return t("contract: met, but never objecting would pass too")
        return t("contract: met, see warning")
    if unmet is None:
        return t("contract: met") if tests else ""
    if unmet.sample is None and unmet.status is Status.INSUFFICIENT:
        return t("contract: not started")
    return t("contract: {status}", status=unmet.status_name)


def price_of_change(study: Study) -> str | None:
    """What changing a judge, the rubric or a label costs now; None if nothing."""
    examiner = examiner_of(study)
    samples = (examiner.sample(scope) for scope in examiner.scopes if scope.contract.kind.is_test)
    running = [sample for sample in samples if sample and sample.has_data]
    if not running:
        return None
    return tn(
        "A change to the judge, rubric or labels under test ends the test of {ids}. Its {n} review "
        "no longer counts, accepted verdicts wait for the next test, and that one is stricter and "
        "needs new reviews.",
        "A change to the judge, rubric or labels under test ends the test of {ids}. Its {n} "
        "reviews no longer count, accepted verdicts wait for the next test, and that one is "
        "stricter and needs new reviews.",
        max(len(sample.draws) for sample in running),
        ids=listed(sample.contract.id for sample in running),
    )


def price_of_contract(
    study: Study, contract: Contract, replacing: str = "", beside: Sequence[Contract] | None = None
) -> str | None:
    """What saving this contract in place of `replacing` costs; None if nothing.

    `beside` is the contracts that will stand with it, if not the study's other ones.
    """
    known, old_id = contracts_of(study), replacing or contract.id
    replaced = [other for other in known if other.id == old_id]
    others = [other for other in known if other.id != old_id] if beside is None else beside
    examiner = examiner_of(study, [contract, *others, *replaced])
    if not examiner.scopes:
        return None
    new, *rest = examiner.scopes
    old = rest.pop() if replaced else None
    lines, ending = [], None
    if old and old.contract.kind.is_test and all(old.setup != s.setup for s in (new, *rest)):
        ending = examiner.sample(old)
    if ending and examiner.outcome(ending).status is Status.MET:
        lines.append(
            t("The pass of {id} is withdrawn for good, even if you change it back.", id=old_id)
        )
    if contract.kind.is_test and not examiner.sample(new):
        lines += _price_of_a_new_test(examiner, new, ending)
    if not (old and old.contract.schema == contract.schema):
        lines.append(_withholding(examiner, new, rest))
    return sentences(lines) or None


def _price_of_a_new_test(
    examiner: Examiner, scope: ContractScope, ending: Sample | None
) -> list[str]:
    ledger, account = examiner.ledger, account_of(scope)
    like = (ledger.sample(trial) for trial in ledger.trials.values() if trial.account == account)
    read = [sample for sample in like if sample.has_data]
    if not read:
        return []
    labels = scope.covered.labels
    unseen = labels.keys() - examiner.records.seen(scope.judge_ids, scope.schema.rubric)
    return [
        tn(
            "A new test starts, and the {n} review of the last one does not count for it.",
            "A new test starts, and the {n} reviews of the last one do not count for it.",
            len((ending if ending and ending.has_data else read[-1]).draws),
        ),
        t("Unseen clusters left to test on: {k} of {n}.", k=len(unseen), n=len(labels)),
        t("Each further test needs stronger evidence, whatever its target.")
        if unseen
        else t("Without any, it can never be met."),
    ]


def _withholding(examiner: Examiner, new: ContractScope, others: Sequence[ContractScope]) -> str:
    contract, labels = new.contract, new.covered.labels
    ids = listed(
        other.contract.id
        for other in others
        if other.contract.kind.accepts and other.contract.schema == contract.schema
        if any({*own} & {*labels.get(key, ())} for key, own in other.covered.labels.items())
    )
    if not (ids and contract.kind.accepts):
        return ""
    if not contract.kind.is_test:
        return t("Verdicts below its threshold are not accepted, even under {ids}.", ids=ids)
    if (sample := examiner.sample(new)) and examiner.outcome(sample).status is Status.MET:
        return ""
    return t(
        "Until {id} is met too, it withholds acceptance of the verdicts that it shares with {ids}.",
        id=contract.id,
        ids=ids,
    )


def passed_on(study: Study, judge: str) -> list[Subject] | None:
    """The clusters that earlier tiers leave to this judge.

    None if it is not only a later tier, or if the first tier has not been run on everything.
    """
    if not any(judge in contract.judge[1:] for contract in contracts_of(study)):
        return None
    examiner, keys = examiner_of(study), set()
    scopes = [scope for scope in examiner.scopes if judge in scope.names and not scope.problem]
    if not scopes:
        return None
    for scope in scopes:
        if scope.names[0] == judge:
            return None
        if sample := examiner.sample(scope):
            keys.update(split.passed_on(sample, scope.names.index(judge)))
        elif examiner.unjudged(scope):
            return None
        else:
            keys.update(split.less_confident_half(examiner.predictions(scope)))
    return [subject for subject in study.lineup.clusters() if subject.key in keys]
