"""The blind answers that contracts still need from one reviewer. Nothing here loads numpy."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from labeltui.judges.registry import kind_of
from labeltui.model.filing import unit_key
from labeltui.model.rater import BUILTIN, Rater
from labeltui.study import certifying, core
from labeltui.study.core import Study

if TYPE_CHECKING:
    from labeltui.contracts.examiner import Examiner
    from labeltui.contracts.scope import ContractScope

_SATISFIED_KEY = "contracts:satisfied"


class Stake(NamedTuple):
    """Counted in clusters, or for filings in arguments."""

    judges: Sequence[str]
    """The names of those whose test would suffer. None while an LLM judge is still to be chosen."""
    lost: int
    left: int
    """How many the reviewer could still answer blind afterwards."""
    any_judge: bool
    """Whether the lost ones could not help to test another judge either."""


def means_to_test(study: Study, reviewer: Rater) -> bool:
    """False for somebody with one report, who has set no contract and reviewed nothing."""
    if study.read_only or not study.lineups():
        return False
    reviews = study.store.verdicts.exist(reviewer.id, study.rubric.version)
    return reviews or core.tests_judges(study) or not study.is_single_report


def stake_in_verdicts(
    study: Study,
    reviewer: Rater,
    subjects: Collection[str],
    raters: Iterable[Rater],
    *,
    arm_names: bool = False,
) -> Stake | None:
    """What seeing these raters' verdicts, or the arms' names, would cost. None if nothing."""
    shown = [rater for rater in raters if rater.id != reviewer.id] + [reviewer] * arm_names
    shown = [rater for rater in shown if core.unseen(study, reviewer, subjects, rater)]
    if not shown:
        return None
    any_judge = any(kind_of(rater).ends_blindness for rater in shown)
    roles = {rater.role for rater in shown}

    def suffers(scope: "ContractScope") -> bool:
        swayed = any_judge or any(judge.role in roles for judge in scope.judges)
        return swayed and not scope.schema.is_fit

    return _stake(study, reviewer, subjects, suffers, any_judge=any_judge)


def votes_at_stake(
    study: Study,
    reviewer: Rater,
    subjects: Iterable[str],
    raters: Iterable[Rater],
    *,
    arm_names: bool = False,
) -> int:
    """On how many clusters the reviewer's A/B answers would stop being votes, contract or not."""
    sways = any(rater.id != reviewer.id and kind_of(rater).ends_blindness for rater in raters)
    if study.read_only or study.is_single_report or not (sways or arm_names):
        return 0
    return len(core.still_blind(study, reviewer, subjects) & study.lineup.tree.by_key.keys())


def stake_in_filings(
    study: Study, reviewer: Rater, filer: Rater, level: int, arguments: Iterable[str]
) -> Stake | None:
    """What seeing where these arguments were filed would cost. None if nothing."""
    if study.read_only or not certifying.has_fit_contract(study):
        return None
    units = core.unseen(study, reviewer, [unit_key(key, level) for key in arguments], filer)
    if not units:
        return None
    return _stake(study, reviewer, units, lambda scope: scope.schema.is_fit, any_judge=True)


def _stake(
    study: Study,
    reviewer: Rater,
    subjects: Collection[str],
    suffers: Callable[["ContractScope"], bool],
    *,
    any_judge: bool,
) -> Stake | None:
    examiner, shown = certifying.recorded_tests(study), set(subjects)
    judges, needed = list[str](), set[str]()
    for found in filter(suffers, examiner.scopes):
        # A contract that names no judge passes from the built-in one to the first LLM judge.
        is_open = any_judge and not found.contract.judge and found.names == (BUILTIN,)
        scope = replace(found, names=(), judges=()) if is_open else found
        if not shown.isdisjoint(own := _needed(study, examiner, scope, reviewer.id)):
            judges += scope.names
            needed |= own
    if not needed:
        return None
    return Stake(list(dict.fromkeys(judges)), len(needed & shown), len(needed - shown), any_judge)


def _needed(study: Study, examiner: "Examiner", scope: "ContractScope", me: str) -> set[str]:
    """Where this reviewer's blind answer could still count for the contract."""
    from labeltui.contracts.records import Reviews

    sample, contract = examiner.sample(scope), scope.contract
    # A new judge or new labels leave no sample, whatever was last said of the old test.
    is_satisfied = sample and sample.has_data and contract.id in _satisfied(study)
    if scope.problem or is_satisfied:
        return set()
    labels = scope.covered.labels
    reviews = (
        sample.reviews
        if sample
        else Reviews(examiner.records, scope.schema, labels, scope.judge_ids)
    )
    takes_several = bool(contract.team_size or contract.overlap)

    def is_open(key: str) -> bool:
        answers = reviews.draw(key).answers if key in examiner.records.visits else {}
        is_answered = me in answers if takes_several else bool(answers)
        return not is_answered and not reviews.assisted(me, key)

    return set(filter(is_open, sample.population if sample else labels))


def _satisfied(study: Study) -> Collection[str]:
    ids: list[str] = study.store.meta.get(_SATISFIED_KEY, [])
    return ids
