"""Measuring a new wording against the present one, on the same arguments with the same judge."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from labeltui.model.errors import UserError
from labeltui.model.filing import LabelList
from labeltui.model.lineup import Entry
from labeltui.study import coverage, filing, fixing
from labeltui.study.calling import PaidWork, Run, estimate_cost
from labeltui.study.core import Study, cluster_now, study_changed
from labeltui.text.catalogue import t

MOST_MEASURED = 100


class FoundCount(NamedTuple):
    """Of `n` arguments, how many were filed under the label with each wording."""

    before: int = 0
    after: int = 0
    n: int = 0


class WordingResult(NamedTuple):
    own: FoundCount
    others: FoundCount
    """Arguments of other clusters. A catch-all wording draws those too."""


def filed_under(
    study: Study, now: coverage.LevelCoverage, text: str, only_list: str = ""
) -> dict[str, bool]:
    """By argument, whether its latest filing with this label on offer named it."""
    found, arm = [], fixing.base_of(study, now.arm)
    # Another arm may have the same wording, but among other rivals.
    own = {label.text for label in arm.labels.values()} | {
        fix.text for fix in study.store.fixes.find(arm=arm.id)
    }
    own |= {proposal.text for proposal in study.store.proposals.find(arm=arm.id)}
    for list_id, filings in coverage.filing_sheet(study, now.filer).by_list.items():
        labels = coverage.label_list(study, list_id).labels
        if text in labels and (list_id == only_list if only_list else own.issuperset(labels)):
            place = labels.index(text)
            found += [(filed, key, place in filed.picks) for key, filed in filings.items()]
    return {key: named for _, key, named in sorted(found)}


def compare_wordings(
    now: coverage.LevelCoverage, cluster: str, after: Mapping[str, bool], own: Collection[str]
) -> WordingResult:
    def count(arguments: Collection[str]) -> FoundCount:
        both = [key for key in arguments if key in after and is_filed(now, key)]
        before = sum(cluster in now.standing[key].named for key in both)
        return FoundCount(before, sum(after[key] for key in both), len(both))

    others = [key for key in after if cluster not in now.layout.clusters_of(key)]
    return WordingResult(count(own), count(others))


def is_filed(now: coverage.LevelCoverage, argument: str) -> bool:
    return argument in now.standing and not now.standing[argument].outdated


def measuring_errands(
    study: Study,
    filer: filing.Filer,
    now: coverage.LevelCoverage,
    wordings: Mapping[str, str],
    own: Sequence[str],
    done: Collection[str],
) -> list[filing.Errand]:
    """File `own` under the new wordings, unless `done`, and under the old ones if need be."""
    layout, old = now.layout, now.labels.texts
    pool = (key for key in layout.seats if wordings.keys().isdisjoint(layout.clusters_of(key)))
    others = coverage.in_random_order(study, pool)
    errands = []
    for texts, missing in (
        (old, [key for key in own if not is_filed(now, key)]),
        ({**old, **wordings}, [key for key in own if key not in done]),
    ):
        asked = coverage.in_random_order(study, filing.mixed(missing, others))
        errands += filing.errands_for(filer, layout, texts, asked)
    return errands


def plan_wording(
    study: Study, filer: filing.Filer, entry: Entry, text: str
) -> PaidWork[WordingResult]:
    """Plan to measure a label that is not saved yet. If it is saved, its filings count."""
    if not (text := text.strip()):
        raise UserError(t("A label cannot be empty."))
    arm, level, key = entry.arm, entry.subject.level, entry.subject.key
    now = coverage.level_coverage(study, filer.rater, arm, level)
    members = now.layout.members(cluster_now(now.layout.tree, key))
    own = coverage.in_random_order(study, members)[:MOST_MEASURED]
    list_id = LabelList.of({**now.labels.texts, key: text}.values()).id
    done = own if list_id == now.labels.now.id else filed_under(study, now, text, list_id)
    errands = measuring_errands(study, filer, now, {key: text}, own, done)

    def carry_out(other: Study, run: Run) -> WordingResult:
        filing.file_and_store(other, errands, run)
        run.raise_if_stopped()
        then = coverage.level_coverage(other, filer.rater, arm, level)
        only = "" if text == entry.label.text else list_id
        result = compare_wordings(then, key, filed_under(other, then, text, only), own)
        if not result.own.n:
            raise study_changed()
        return result

    return PaidWork(estimate_cost(study, filing.jobs_of(errands)), carry_out)
