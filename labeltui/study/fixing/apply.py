"""Writing a study's fixes and changes back into the report that they are to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from labeltui.formats.values import clean
from labeltui.formats.writing.copies import would_read_otherwise
from labeltui.formats.writing.edits import Draft, ReportEdits, Target
from labeltui.formats.writing.targets import open_target
from labeltui.model.activity import FixAction
from labeltui.model.change import PUBLISHED, RESHAPING, ChangeAction
from labeltui.model.corrected import with_sentence
from labeltui.model.errors import UserError
from labeltui.model.progress import Progress, quietly
from labeltui.model.tree import Arm, Label, Origin, WriteBack
from labeltui.study.core import Study, counted_raters
from labeltui.study.fixing.conflicts import FixConflict, fix_conflicts
from labeltui.study.fixing.fixes import with_fixes
from labeltui.study.fixing.flagged import flagged_in
from labeltui.study.fixing.history import ChangeStory, change_stories
from labeltui.study.fixing.overview import overview_of
from labeltui.study.fixing.report_edits import Leftover, reshaping, was_ever_reshaped
from labeltui.study.fixing.samples import copy_of_sample
from labeltui.study.fixing.triage import TO_DO, LabelState, Triage
from labeltui.study.fixing.work_list import listed_arguments
from labeltui.study.fixing.written import OVERVIEW, corrections_of
from labeltui.text.catalogue import listed, t, tn


class LabelChange(NamedTuple):
    cluster_id: str
    """The id in the target."""
    before: Label
    after: Label
    key: str


class TargetConflict(NamedTuple):
    cluster_id: str
    expected: Label
    found: Label
    after: Label


@dataclass(frozen=True)
class ApplyPlan:
    arm: Arm
    target: Target = field(repr=False)
    draft: Draft = field(repr=False)
    changes: tuple[LabelChange, ...]
    conflicts: tuple[TargetConflict, ...]
    done: int
    """How many fixes the target has already."""
    overview: LabelChange | None = None
    reshaped: Sequence[ChangeStory] = ()
    """The changes to arguments and clusters that it will hold."""
    left_out: Sequence[ChangeStory] = ()
    """Those that it cannot take."""
    overview_left_out: bool = False
    overview_unread: bool = False
    leftovers: Sequence[Leftover] = ()
    undecided: tuple[FixConflict, ...] = ()
    doubts: Sequence[tuple[str, str]] = ()
    """A cluster's id, and what is still wrong with its new label or description."""
    to_fix: int = 0
    flagged: int = 0
    """How many flagged arguments nobody has dealt with."""
    corrections: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Those that the target holds afterwards, for `note_written`."""


class _Wordings:
    """Sorts out which of the target's wordings to replace, and which somebody else has changed."""

    def __init__(self) -> None:
        self.wanted: dict[str, Label] = {}
        self.changes: list[LabelChange] = []
        self.conflicts: list[TargetConflict] = []
        self.done = 0

    def take(self, change: LabelChange, found: Sequence[Label], tried: set[Label]) -> None:
        """`change` goes from the imported wording to the present one, which may be the same."""
        cluster_id, original, after, _ = change
        # If an earlier run was cut off between two files, the second is still to be done.
        behind = [each for each in found if each != after]
        if found and found[0] not in (original, after, *tried):
            conflict = TargetConflict(cluster_id, original, found[0], after)
            self.conflicts += [conflict] * (after != original)
            return
        self.wanted[cluster_id] = after
        if behind:
            self.changes.append(change._replace(before=behind[0]))
        else:
            self.done += after != original


def plan_apply(
    study: Study, target: str = "", arm: Arm | None = None, output: str = ""
) -> ApplyPlan:
    """What applying would change. `arm` is a fixed arm, or its fixes. See `open_target`."""
    arm = _fixed_arm(study, arm)
    opened = open_target(arm, target or copy_of_sample(arm), output)
    ids, only_labels = _ids_in(study, arm, opened), opened.kind is WriteBack.SERVER
    edits, leftovers = ReportEdits(), list[Leftover]()
    if was_ever_reshaped(study, arm) and not only_labels:
        edits, leftovers = reshaping(study, arm, ids)
    labels, overview = _labels_due(study, arm, opened, ids), _overview_due(study, arm, opened)
    text = overview.wanted[OVERVIEW].text if overview.wanted else None
    draft = opened.draft(edits := replace(edits, labels=labels.wanted, overview=text))
    _require_corrected(study, arm, opened, draft, edits, ids)
    stories = [s for s in change_stories(study, arm) if s.change.action is not ChangeAction.MIXED]
    triage, now = Triage(study, arm, counted_raters(study), rejudged=()), overview_of(study, arm)
    arguments = listed_arguments(study, arm, flagged_in(study, arm))
    conflicts = (*labels.conflicts, *overview.conflicts)
    own_ids = {ids[key]: own for key, own in arm.cluster_ids.items() if key in ids}
    missing = {own_ids.get(each.cluster_id, each.cluster_id) for each in conflicts}
    if only_labels:
        missing |= {change.id for change in study.changes(arm) if change.action in RESHAPING}
    missing |= {OVERVIEW} if opened.overview is None else set()
    return ApplyPlan(
        arm,
        opened,
        draft,
        tuple(labels.changes),
        conflicts,
        labels.done,
        overview=next(iter(overview.changes), None),
        reshaped=stories if draft.places and not only_labels else (),
        left_out=stories if only_labels else (),
        overview_left_out=opened.overview is None and now.text != now.original,
        overview_unread=bool(now.text or opened.overview) and not now.decided,
        leftovers=leftovers,
        undecided=tuple(fix_conflicts(study, arm)),
        doubts=list(_doubts(triage, labels.changes)),
        to_fix=sum(item.state is LabelState.CHANGE for item in triage.ranked()),
        flagged=sum(len(each.indexes) for each in arguments if each.state in TO_DO),
        corrections={k: v for k, v in corrections_of(study, arm).items() if k not in missing},
    )


def _other_arguments(target: Target, arm: Arm, *, reshaped: bool = False) -> UserError:
    facts = {"path": target.arm.source if target.arm else target.name, "arm": arm.name}
    return UserError(
        t("The clusters of {path} hold other arguments than those of {arm}.", **facts),
        t(
            "Give the report that the arm was read from, or a copy of it. If you undid a change"
            " after writing it, first copy the backup back."
        )
        if reshaped
        else t("Give the report that the arm was read from, or a copy of it."),
    )


def _ids_in(study: Study, arm: Arm, target: Target) -> Mapping[str, str]:
    """What the target calls each cluster. One that has had changes written is checked later."""
    found = target.arm
    if found and found.tree == arm.tree:
        return found.cluster_ids
    may_have_changes = target.kind is WriteBack.FOLDER and was_ever_reshaped(study, arm)
    if found and target.kind is WriteBack.SERVER:
        may_have_changes = found.tree == study.corrected(arm).as_read(arm.cluster_ids)[0]
    if found and not may_have_changes:
        raise _other_arguments(target, arm)
    return arm.cluster_ids


def _labels_due(study: Study, arm: Arm, target: Target, ids: Mapping[str, str]) -> _Wordings:
    corrected, labels = study.corrected(arm), with_fixes(study, arm).labels
    tried, due = _wordings_tried(study, arm), _Wordings()
    # Without the merge, a label that was written for two clusters would stand over one.
    unmerged = corrected.parts if target.kind is WriteBack.SERVER else ()
    for key in (key for key in corrected.tree.by_key if key in tried and key not in unmerged):
        after = _cleaned(*corrected.for_readers(key, labels[key]))
        found = [own[ids[key]] for own in target.labels if ids[key] in own]
        due.take(LabelChange(ids[key], _cleaned(*arm.labels[key]), after, key), found, tried[key])
    return due


def _overview_due(study: Study, arm: Arm, target: Target) -> _Wordings:
    overview, due = overview_of(study, arm), _Wordings()
    if target.overview is not None and len(set(overview.tried)) > 1:
        # A study from an earlier release has not read the overview that it replaces.
        original = overview.original if "overview" in arm.made else target.overview
        change = LabelChange(OVERVIEW, Label(original), Label(overview.text), "")
        due.take(change, [Label(target.overview)], set(map(Label, overview.tried)))
    return due


def _require_corrected(
    study: Study, arm: Arm, target: Target, draft: Draft, edits: ReportEdits, ids: Mapping[str, str]
) -> None:
    """Every form of the report has to read back as the corrected one."""
    tree, keys = study.corrected(arm).as_read(ids)
    fixed = {keys[key]: edits.labels[ids[key]].text for key in keys if ids[key] in edits.labels}
    sound = [
        read
        and read.tree == tree
        and all(read.labels[key].text == text for key, text in fixed.items())
        for read in draft.arms
    ]
    if all(sound):
        return
    if target.kind is not WriteBack.FOLDER:
        raise would_read_otherwise(target.name)
    if any(sound):
        raise UserError(
            t(
                "The CSV files and the JSON in {path} are of different clusterings.",
                path=target.name,
            ),
            t("Run kouchou-ai's aggregation again, and then apply."),
        )
    raise _other_arguments(target, arm, reshaped=bool(edits.shapes))


def _doubts(triage: Triage, changes: Sequence[LabelChange]) -> Iterator[tuple[str, str]]:
    from labeltui.judges.builtin.plain import plain_faults

    for change in changes:
        found = triage.claim_left(change.key, change.after), *plain_faults(change.after)
        yield from ((change.cluster_id, finding.rationale) for finding in found if finding)


def refuse_conflicts(plan: ApplyPlan) -> None:
    if plan.conflicts:
        raise UserError(
            tn(
                "The label of {ids} is no longer the one that was fixed, so nothing was written.",
                "{n} labels, such as {ids}, are no longer those that were fixed, "
                "so nothing was written.",
                len(plan.conflicts),
                ids=listed(conflict.cluster_id for conflict in plan.conflicts[:5]),
            ),
            t("Import the report again and fix it there, or pass --skip-conflicts."),
        )


def apply_plan(plan: ApplyPlan, progress: Progress = quietly) -> Sequence[str]:
    """Make all of the changes or none, on any thread. Returns the target's notes."""
    refuse_conflicts(plan)
    return plan.draft.write(progress) if plan.draft.places else ()


def has_corrections(study: Study, arm: Arm) -> bool:
    """Whether there is, or ever was, anything to write back."""
    written = (*PUBLISHED, ChangeAction.OVERVIEW)
    changes = (c for c in study.store.changes.find(arm=arm.id) if c.action in written)
    return any(c.was != c.text or not c.was for c in changes) or bool(_wordings_tried(study, arm))


def _fixed_arm(study: Study, chosen: Arm | None) -> Arm:
    arms = [arm for arm in study.arms() if has_corrections(study, arm)]
    if chosen:
        wanted = chosen.source if chosen.origin is Origin.FIXES else chosen.id
        arms = [arm for arm in arms if arm.id == wanted]
    fixed = {arm.source for arm in study.arms() if arm.origin is Origin.FIXES}
    arms = [arm for arm in arms if arm.id in fixed] or arms
    if len(arms) > 1:
        raise UserError(
            t("Several arms have fixes: {names}.", names=listed(arm.name for arm in arms)),
            t("Choose one with --arm."),
        )
    if not arms:
        raise UserError(
            t("{name} has no fixes to apply.", name=chosen.name if chosen else study.name),
            t("Fix labels on the Labels screen, or import a CSV file of fixes."),
        )
    return arms[0]


def _wordings_tried(study: Study, arm: Arm) -> dict[str, set[Label]]:
    """By cluster key, every wording that an earlier apply may have written."""
    wordings = defaultdict(set)
    for fix in study.store.fixes.find(arm=arm.id):
        if fix.action is FixAction.EDITED:
            wordings[fix.subject].add(_cleaned(fix.text, fix.description))
    for change in study.store.changes.find(arm=arm.id, action=str(ChangeAction.MIXED)):
        own = wordings[change.cluster]
        plain = {*own, _cleaned(*arm.labels[change.cluster])}
        own |= {_cleaned(*with_sentence(label, change.text)) for label in plain}
    return dict(wordings)


def _cleaned(text: str, description: str) -> Label:
    return Label(clean(text), clean(description))
