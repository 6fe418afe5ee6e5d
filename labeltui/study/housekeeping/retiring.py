"""Choosing which arms, judges and tree of a study are in use."""

from labeltui.model.errors import UserError
from labeltui.model.rater import Rater
from labeltui.model.tree import Arm, Origin
from labeltui.study import coverage
from labeltui.study.core import Study
from labeltui.text.catalogue import listed, t


def retirable_arms(study: Study) -> list[Arm]:
    """Every arm except arms of fixes, which retire with the arm that they correct."""
    return [arm for arm in study.arms(retired=True) if arm.origin is not Origin.FIXES]


def retire_arm(study: Study, arm: Arm, *, retired: bool = True) -> None:
    """Hide an arm from every screen and figure. Its labels and verdicts are kept."""
    with study.store.writing():
        others = [a for a in retirable_arms(study) if a.id != arm.id and not a.retired]
        if arm.origin is Origin.FIXES:
            raise UserError(t("Fixes cannot be retired."), t("Undo them on the Labels screen."))
        if retired and not others:
            raise UserError(t("A study needs at least one arm."))
        study.store.arms.update(arm.id, name=arm.name, retired=retired)


def judges_by_name(study: Study) -> dict[str, Rater]:
    """The current version of every judge, retired ones included."""
    judges = [r for r in study.all_raters().values() if not r.is_human and not r.experiment]
    by_name = {judge.name: judge for judge in sorted(judges, key=lambda j: (j.used_at, j.id))}
    return coverage.filers(study, retired=True) | by_name


def retire_judge(study: Study, name: str, *, retired: bool = True) -> None:
    judges = judges_by_name(study)
    if name not in judges:
        raise UserError(
            t("This study has no judge called {name}.", name=name),
            t("Its judges are: {names}.", names=listed(judges)) if judges else "",
        )
    for judge in filter(None, (judges[name], coverage.filers(study, retired=True).get(name))):
        study.store.raters.update(judge.id, retired=retired)


def switch_tree(study: Study, arm: Arm) -> None:
    study.store.meta.set("tree", arm.tree)
