"""What was found in outside files, and what importing them did."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from labeltui.model.errors import UserError
from labeltui.model.source import Output
from labeltui.study import calling, certifying, loading, reviewing
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.views.contract_terms import change_warning, contract_warning
from labeltui.views.fixes import conflict_words
from labeltui.views.runs import run_notes
from labeltui.views.studies import tree_words
from labeltui.views.write_back import way_back


def found_sections(found: loading.FoundFiles) -> Iterator[tuple[str, list[str]]]:
    """What was recognised, as headings with their details."""
    reading = found.reading
    by_tree: dict[str, list[Output]] = {}
    for output in reading.outputs:
        by_tree.setdefault(output.tree.id, []).append(output)
    for outputs in by_tree.values():
        arms = [
            t("{name} ({format})", name=arm.name, format=output.format)
            for output in outputs
            for arm in output.arms
        ]
        yield tree_words(outputs[0].tree), arms
    if reading.judged:
        files = Counter(results.model for results in reading.judged)
        counts = [tn("{name}: {n} file", "{name}: {n} files", n, name=m) for m, n in files.items()]
        yield t("Judge results"), counts
    if reading.fixes:
        yield tn("{n} fix", "{n} fixes", len(reading.fixes)), []
    if reading.changes:
        yield tn("{n} change", "{n} changes", len(reading.changes)), []
    if reading.filings:
        yield tn("{n} filing", "{n} filings", len(reading.filings)), []
    if reading.ratings:
        yield tn("{n} row of ratings", "{n} rows of ratings", len(reading.ratings)), []
    for title, paths in (
        (t("Batch results"), reading.batches),
        (t("Copies to merge"), found.copies),
        (t("Rubrics"), found.rubrics),
        (t("Contracts"), found.contracts),
    ):
        if paths:
            yield title, [path.name for path in paths]


def _tree_count(found: loading.FoundFiles) -> int:
    return len({output.tree.id for output in found.reading.outputs})


def found_warnings(found: loading.FoundFiles) -> list[str]:
    trees = _tree_count(found)
    several = t(
        "These are {n} different clusterings. The Stats screen compares them.",
        n=trees,
    )
    return [*found.reading.all_notes, *([several] if trees > 1 else [])]


def greeting(opened: loading.Opened) -> list[str]:
    """What the app says when it opens on these outputs."""
    if not opened.in_own_study:
        return [
            *loaded_lines(opened.loaded),
            *found_warnings(opened.found),
            *ways_back(opened.loaded),
        ]
    if not opened.is_new:
        return []
    where = t("Your work is saved in the study {name}.", name=opened.loaded.path.stem)
    if _tree_count(opened.found) == len(opened.loaded.arms) > 1:
        # Home already says that these are runs to compare.
        return [where, *opened.found.reading.all_notes]
    return [where, *found_warnings(opened.found), *ways_back(opened.loaded)]


def ways_back(loaded: loading.Loaded) -> list[str]:
    kinds = (each.arm.write_back for each in loaded.arms if each.is_new)
    return [way_back(kind) for kind in dict.fromkeys(kinds) if kind]


def loaded_lines(loaded: loading.Loaded) -> Iterator[str]:
    if cost := change_warning(loaded.cost):
        yield cost
    yield from map(_arm_words, loaded.arms)
    yield from map(merge_words, loaded.merges)
    yield from (t("The rubric is now {name}.", name=rubric.version) for rubric in loaded.rubrics)
    for path, unmatched in loaded.unmatched.items():
        if isinstance(unmatched, UserError):
            yield unmatched.message
        elif unmatched:
            yield tn(
                "{path}: {n} judged label is in no arm, and was left out.",
                "{path}: {n} judged labels are in no arm, and were left out.",
                unmatched,
                path=path,
            )
    for name, n in loaded.verdicts.items():
        yield tn("Judge {name}: {n} new verdict.", "Judge {name}: {n} new verdicts.", n, name=name)
    for name, n in loaded.filings.items():
        yield tn("Judge {name}: {n} new filing.", "Judge {name}: {n} new filings.", n, name=name)
    if loaded.fixes is not None:
        yield tn("{n} new fix.", "{n} new fixes.", loaded.fixes)
    if loaded.changes is not None:
        yield tn("{n} new change.", "{n} new changes.", loaded.changes)
    yield from _ratings_lines(loaded.ratings) if loaded.ratings else ()
    yield from map(batch_words, loaded.batches)
    yield from map(contracts_words, loaded.contracts)


def _ratings_lines(added: reviewing.RatingsImported) -> Iterator[str]:
    kinds = [
        added.scores and tn("{n} score for a label", "{n} scores for labels", added.scores),
        added.verdicts
        and tn("{n} answer to a criterion", "{n} answers to criteria", added.verdicts),
        added.fits and tn("{n} rating of fit", "{n} ratings of fit", added.fits),
    ]
    if not (things := listed(map(str, filter(None, kinds)))):
        yield t("These ratings are already in the study.")
        return
    yield tn(
        "Added ratings by {n} person: {things}. They count for agreement, but not for contracts.",
        "Added ratings by {n} people: {things}. They count for agreement, but not for contracts.",
        added.people,
        things=things,
    )
    if names := listed(added.arms):
        yield t("They are about: {names}.", names=names)
    if names := listed(added.yes_is_a_fault):
        yield t(
            "These columns name faults, so yes or 1 means that the label has it: {names}.",
            names=names,
        )
    if names := listed(list(added.unread)[:8]):
        yield t(
            "These columns are not criteria of the rubric, and were not read: {names}.", names=names
        )


def _arm_words(loaded: loading.ArmLoaded) -> str:
    facts = {"name": loaded.arm.name, "held": loaded.held.name, "old": loaded.retired_as}
    if loaded.retired_as:
        return t(
            "Replaced {name}. Verdicts on unchanged labels stand; the earlier version is"
            " retired as {old}.",
            **facts,
        )
    if loaded.is_new:
        added = t("Added {name}: {size}.", name=loaded.held.name, size=tree_words(loaded.tree))
        # A name that was taken gets a number, which does not say whose it is.
        origin = t("It is from {source}.", source=loaded.arm.source)
        return added if loaded.held.name == loaded.arm.name else sentences([added, origin])
    if loaded.held.retired:
        return t("{name} is already in the study, as the retired arm {held}.", **facts)
    if loaded.held.name != loaded.arm.name:
        return t("{name} has the same labels as arm {held}: nothing added.", **facts)
    return t("{name} is already in the study.", **facts)


def merge_words(merged: reviewing.Merged) -> str:
    added, path = merged.added, merged.path.name
    verdicts, answers = added["verdicts"], added["preferences"] + added["ratings"]
    others = [
        added["fixes"] and tn("{n} fix", "{n} fixes", added["fixes"]),
        added["changes"] and tn("{n} change", "{n} changes", added["changes"]),
        added["comments"] and tn("{n} comment", "{n} comments", added["comments"]),
        added["spot_checks"]
        and tn("{n} spot-check answer", "{n} spot-check answers", added["spot_checks"]),
        added["filings"] and tn("{n} filing", "{n} filings", added["filings"]),
        added["scores"] and tn("{n} imported rating", "{n} imported ratings", added["scores"]),
        answers and tn("{n} A/B answer", "{n} A/B answers", answers),
    ]
    new = tn(
        "Merged {path}: {n} new verdict.", "Merged {path}: {n} new verdicts.", verdicts, path=path
    )
    said = [new if any(added.values()) else t("{path} holds nothing new.", path=path)]
    if any(others):
        said.append(t("Also new: {things}.", things=listed(map(str, filter(None, others)))))
    elif merged.is_blank and not verdicts:
        hint = t(
            "If you expected reviews, ask the reviewer to open their copy, quit, and send it again."
        )
        said.append(hint)
    hidden = (
        t(
            "Some of its fixes are to the retired arm {name}. To see them, bring it back with"
            " `labeltui retire STUDY --arm {name} --undo`.",
            name=arm.name,
        )
        for arm in merged.hidden_fixes
    )
    return "\n".join([sentences(said), *map(conflict_words, merged.conflicts), *hidden])


def batch_words(batch: calling.BatchImported) -> str:
    path, answered, failed, foreign, run = batch
    new = tn("{path}: {n} new answer.", "{path}: {n} new answers.", answered, path=path)
    again = tn(
        "{n} request failed, and is asked again by the next run or export.",
        "{n} requests failed, and are asked again by the next run or export.",
        failed,
    )
    other = tn("{n} line belongs to another study.", "{n} lines belong to another study.", foreign)
    return sentences([new, again if failed else "", other if foreign else "", *run_notes(run)])


def contracts_words(imported: certifying.ContractsImported) -> str:
    warnings = {cost.contract.id: contract_warning(cost) for cost in imported.costs}
    n, ids = len(warnings), listed(warnings)
    lines = [tn("Imported {n} contract: {ids}.", "Imported {n} contracts: {ids}.", n, ids=ids)]
    if names := listed(imported.unknown_judges):
        lines.append(t("No judge of these names has been run yet: {names}.", names=names))
    return "\n".join([*lines, *(f"{name}: {text}" for name, text in warnings.items() if text)])
