"""Measuring coverage: a plan of what has not been filed yet, and then the run."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from labeltui.model.errors import UserError
from labeltui.model.filing import LabelList
from labeltui.model.ids import now
from labeltui.model.tree import Arm
from labeltui.study import certifying, coverage
from labeltui.study.calling import PaidWork, Run, estimate_cost
from labeltui.study.core import Study
from labeltui.study.filing.asking import (
    Errand,
    errands_for,
    file_and_store,
    jobs_of,
    make_current,
)
from labeltui.study.filing.filer import Filer
from labeltui.text.catalogue import listed, t


@dataclass
class FilingPlan:
    filers: Sequence[Filer]
    errands: list[Errand] = field(default_factory=list)
    sampled: dict[int, tuple[int, int]] = field(default_factory=dict)
    """By level, how many arguments its sample has, and of how many."""
    changed: list[str] = field(default_factory=list)
    """The judges that filed with other settings last time, and so start afresh."""
    change_cost: "certifying.ChangeCost | None" = None

    @property
    def grouped(self) -> bool:
        return any(len(e.places) < len(e.label_list.labels) for e in self.errands)

    def work(self, study: Study) -> PaidWork[None]:
        return PaidWork(estimate_cost(study, jobs_of(self.errands)), self.carry_out)

    def carry_out(self, study: Study, run: Run) -> None:
        file_and_store(study, self.errands, run)
        for filer in self.filers:
            make_current(study, filer.rater)
        certifying.start_tests(study)


def arms_to_measure(study: Study, names: Iterable[str], level: int | None) -> list[Arm]:
    """The named arms, or those of every tree, since coverage compares trees too."""
    _ = study.lineup
    arms = [study.arm_named(name) for name in dict.fromkeys(names)]
    arms = arms or study.arms_by_tree()
    levels = sorted({n for arm in arms for n in study.tree(arm.tree).levels})
    if level not in (None, *levels):
        raise UserError(
            t("There is no level {level}.", level=level),
            t("The levels are: {levels}.", levels=listed(map(str, levels))),
        )
    return arms


def plan_filing(
    study: Study,
    filers: Sequence[Filer],
    arms: Sequence[Arm],
    level: int | None = None,
    *,
    everything: bool = False,
    force: bool = False,
) -> FilingPlan:
    """Nothing is sent or written. `everything` takes no sample, and no filing from before a fix."""
    levels = [(arm, n) for arm in arms for n in study.tree(arm.tree).levels if level in (None, n)]
    return plan_levels(study, filers, levels, everything=everything, force=force)


def plan_levels(
    study: Study,
    filers: Sequence[Filer],
    levels: Sequence[tuple[Arm, int]],
    *,
    everything: bool = False,
    force: bool = False,
) -> FilingPlan:
    plan, since = FilingPlan(filers), now() if force else 0

    @cache
    def wanted_of(layout: coverage.LevelLayout) -> list[str]:
        if everything:
            return coverage.in_random_order(study, layout.seats)
        return coverage.sample_of(study, layout)

    for filer in filers:
        planned: dict[str, tuple[LabelList, set[str]]] = {}
        for arm, number in levels:
            known = coverage.level_coverage(study, filer.rater, arm, number)
            labels, layout = known.labels, known.layout
            wanted, standing = wanted_of(layout), {} if force else known.standing
            asked = _to_file(labels, standing, planned.values(), wanted, exact=everything or force)
            planned.setdefault(labels.now.id, (labels.now, set()))[1].update(asked)
            errands = errands_for(filer, layout, labels.texts, asked)
            plan.errands += [replace(errand, since=since) for errand in errands]
            if errands and len(wanted) < len(layout.seats):
                plan.sampled[number] = len(wanted), len(layout.seats)
        if coverage.filers(study).get(filer.name, filer.rater).id != filer.rater.id:
            plan.changed.append(filer.name)
    plan.change_cost = certifying.cost_of_change(study, fit=True) if plan.changed else None
    return plan


def _to_file(
    labels: coverage.LevelLabels,
    standing: Mapping[str, coverage.StandingFiling],
    planned: Iterable[tuple[LabelList, set[str]]],
    wanted: Sequence[str],
    *,
    exact: bool,
) -> list[str]:
    """What is missing, counting the filings that this run already makes for other arms."""
    current = {key for key, own in standing.items() if own.filed.label_list == labels.now.id}
    valid, filed = {key for key, own in standing.items() if not own.outdated}, set(standing)
    for label_list, arguments in planned:
        if labels.owners(label_list) is not None:
            changed, clusters_of = labels.changed_since(label_list), labels.layout.clusters_of
            current |= arguments if label_list.id == labels.now.id else set()
            valid |= {key for key in arguments if changed.isdisjoint(clusters_of(key))}
            filed |= arguments
    missing = {key for key in wanted if key not in (current if exact else valid)}
    if exact or missing.isdisjoint(filed):
        return [key for key in wanted if key in missing]
    changed = {key for argument in missing for key in labels.layout.clusters_of(argument)}
    others = [key for key in wanted if changed.isdisjoint(labels.layout.clusters_of(key))]
    asked = mixed(missing, sorted(others, key=current.__contains__))
    return [key for key in wanted if key in asked]


def mixed(arguments: Collection[str], others: Sequence[str]) -> set[str]:
    """With as many others. Alone, the arguments of one cluster would give it away."""
    return {*arguments, *others[: len(arguments)]}
