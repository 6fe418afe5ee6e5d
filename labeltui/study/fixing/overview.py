"""A report's overview text: as it stands, and which of its sentences are in doubt."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from labeltui.model.activity import FixAction
from labeltui.model.change import Change, ChangeAction, not_undone
from labeltui.model.errors import UserError
from labeltui.model.ids import digest
from labeltui.model.remark import Priority
from labeltui.model.tree import Arm, Label
from labeltui.study.core import Study, versions_of
from labeltui.study.fixing.changes import Corrector
from labeltui.study.fixing.fixes import with_fixes
from labeltui.study.fixing.history import all_change_stories, label_stories
from labeltui.text.catalogue import t
from labeltui.text.differences import sentences_of


class Overview(NamedTuple):
    original: str
    text: str
    decided: Change | None
    """The last edit, or the keeping."""
    tried: Sequence[str]
    """Every wording that it has had in this study."""


def overview_of(study: Study, arm: Arm) -> Overview:
    """Edits lapse when the source comes back with an overview that somebody else wrote."""
    imported, log = arm.made.get("overview", ""), study.store.changes.find(arm=arm.id)
    standing = {change.id for change in not_undone(log)}
    runs: list[tuple[list[str], list[Change]]] = []
    for change in (change for change in log if change.action is ChangeAction.OVERVIEW):
        if not runs or change.was not in runs[-1][0]:
            runs.append(([change.was], []))
        runs[-1][0].append(change.text)
        runs[-1][1].extend([change] * (change.id in standing))
    tried, own = next((run for run in reversed(runs) if imported in run[0]), ([imported], []))
    return Overview(tried[0], own[-1].text if own else tried[0], own[-1] if own else None, tried)


def is_outdated(study: Study, arm: Arm, overview: Overview) -> bool:
    """Whether a top-level label, which it sums up, has changed since it was edited or kept."""
    if not overview.decided:
        return False
    top = {cluster.key for cluster in study.tree(arm.tree).levels[1]}
    times = [
        fix.at
        for key, fix in study.fixes(arm).items()
        if key in top and fix.action is FixAction.EDITED and fix.text != arm.labels[key].text
    ]
    merges = (change for change in study.changes(arm) if change.action is ChangeAction.MERGE)
    times += [change.at for change in merges if change.cluster in top]
    return max(times, default=0) > overview.decided.at


def set_overview(corrector: Corrector, text: str, reason: str = "") -> list[Change]:
    """With its present text, this keeps it."""
    from labeltui.formats.values import clean

    if not (text := clean(text)):
        raise UserError(t("The overview cannot be empty."))
    was = overview_of(corrector.study, corrector.arm).text
    return corrector.save(
        [corrector.change(ChangeAction.OVERVIEW, was=was, text=text, reason=reason)]
    )


class Doubt(StrEnum):
    """The values are released, as the `kind` of `overview --json`."""

    OLD_WORDING = "old_wording"
    HIDDEN = "hidden"
    """It has words that were withheld or redacted."""
    PERSONAL = "personal"
    UNBACKED = "unbacked"


class SentenceFlag(NamedTuple):
    sentence: str
    kind: Doubt
    words: Sequence[str] = ()
    about: str = ""
    """The id of the cluster whose wording it repeats, or the name of the judge."""
    reason: str = ""
    priority: Priority = Priority.LOOK
    since: int = 0
    """When its cause arose. A later edit or keeping has taken it into account."""


class OverviewCheck(NamedTuple):
    flags: Sequence[SentenceFlag] = ()
    unjudged: int | None = None
    """How many sentences no LLM has checked against the clusters as they are now, if known."""


def overview_subject(arm: Arm) -> str:
    return f"overview:{arm.id}"


def overview_basis(study: Study, arm: Arm) -> str:
    """An id of what the overview sums up: the labels, with their clusters' sizes."""
    labels = with_fixes(study, arm).labels
    clusters = study.corrected(arm).tree.clusters
    return digest(*sorted(f"{labels[c.key].wording}{c.size}" for c in clusters))


def check_overview(study: Study, arm: Arm, text: str) -> OverviewCheck:
    """It may load the dictionary."""
    if not (sentences := sentences_of(text)):
        return OverviewCheck()
    basis = overview_basis(study, arm)
    subjects = [overview_subject(version.arm) for version in versions_of(study, arm)]
    said = {r.wording: r for each in subjects for r in study.store.remarks.find(subject=each)}
    flags, unjudged = list(_by_words(study, arm, sentences)), 0
    for sentence in sentences:
        remark = said.get(digest(sentence))
        unjudged += not (remark and remark.context == basis)
        if remark and remark.priority is not Priority.FINE:
            judge = study.all_raters()[remark.rater].name
            details = remark.terms, judge, remark.rationale, remark.priority, remark.at
            flags.append(SentenceFlag(sentence, Doubt.UNBACKED, *details))
    flags.sort(key=lambda flag: (sentences.index(flag.sentence), flag.priority.rank))
    return OverviewCheck(flags, unjudged)


def _by_words(study: Study, arm: Arm, sentences: Sequence[str]) -> Iterator[SentenceFlag]:
    from labeltui.evidence.masking import Mask, details_in, secrets_of
    from labeltui.judges.builtin.overview import OldWordings

    labels, tree = with_fixes(study, arm).labels, study.corrected(arm).tree
    old = OldWordings(
        [labels[c.key] for c in tree.clusters], [labels[c.key] for c in tree.levels[1]]
    )
    changed = [
        (arm.cluster_ids[key], story.before, story.after, story.fix.at)
        for key, story in label_stories(study, arm).items()
        if story.before != story.after
    ]
    hidden: dict[str, int] = {}
    for change, text, _, source, target, _ in all_change_stories(study, arm):
        if change.action is ChangeAction.MERGE and source and target:
            changed.append((source.id, Label(source.label), Label(target.label), change.at))
        elif change.action in (ChangeAction.WITHHOLD, ChangeAction.REDACT):
            hidden |= dict.fromkeys(secrets_of(change.was, text or None), change.at)
    mask = Mask(hidden)
    for sentence in sentences:
        for cluster_id, before, after, when in changed:
            if words := old.repeated_in(sentence, before, after):
                yield SentenceFlag(sentence, Doubt.OLD_WORDING, words, cluster_id, since=when)
        if found := mask.found_in(sentence):
            since = max(hidden.get(words) or max(hidden.values()) for words in found)
            yield SentenceFlag(sentence, Doubt.HIDDEN, found, "", "", Priority.CHANGE, since)
        elif details := details_in(sentence):
            yield SentenceFlag(sentence, Doubt.PERSONAL, details)
