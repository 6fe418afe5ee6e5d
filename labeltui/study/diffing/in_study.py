"""Two arms of a study as two runs. Importing this loads no numpy."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from labeltui.judges.builtin.identity import knows
from labeltui.model.rubric import DEFAULT_RUBRIC, Rubric
from labeltui.model.tree import Arm, Origin
from labeltui.study import core, coverage
from labeltui.study.core import Study

if TYPE_CHECKING:
    from labeltui.study.diffing.diff import RunDiff
    from labeltui.study.diffing.sides import Side


def arms_to_compare(study: Study) -> list[Arm]:
    """Oldest first. Fixes were written with the arguments in view, so they are no run."""
    return [arm for arm in study.arms() if arm.origin is not Origin.FIXES]


def usual_pair(study: Study, chosen: Sequence[str] = ()) -> tuple[Arm, Arm] | None:
    """The `chosen` ids, or else the first arms of the oldest tree and of the newest.

    None with only one tree.
    """
    by_id = {arm.id: arm for arm in arms_to_compare(study)}
    if chosen and by_id.keys() >= set(chosen):
        return by_id[chosen[0]], by_id[chosen[1]]
    firsts: dict[str, Arm] = {}
    for arm in by_id.values():
        firsts.setdefault(arm.tree, arm)
    arms = list(firsts.values())
    return (arms[0], arms[-1]) if len(arms) > 1 else None


def usual_rubric(study: Study | None) -> Rubric:
    """The study's, if the built-in checks know it."""
    return study.rubric if study and knows(study.rubric) else core.find_rubric(DEFAULT_RUBRIC)


def side_in(study: Study, arm: Arm, rubric: Rubric) -> "Side":
    from labeltui.study.diffing.sides import Side

    def check() -> Side:
        facts = coverage.source_facts(study, arm)
        return Side.of(arm, study.tree(arm.tree), facts, rubric, study=study)

    return study.reader((Side, arm.id, arm.name, rubric.version), check)


def diff_of_arms(study: Study, old: Arm, new: Arm) -> "RunDiff":
    """From what the study holds. It is kept until there are new filings or spot checks."""
    from labeltui.study.diffing.diff import RunDiff

    rubric = usual_rubric(study)
    sides = side_in(study, old, rubric), side_in(study, new, rubric)
    kept = study.reader(RunDiff, dict[object, RunDiff])
    counts = (log.count() for log in (study.store.filings, study.store.spot_checks))
    key = *sides, *counts, *(judge.id for judge in coverage.filers(study).values())
    if key not in kept:
        kept.clear()
        kept[key] = RunDiff(*sides, study=study)
    return kept[key]
