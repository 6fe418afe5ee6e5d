"""Conflicting fixes, and what writing fixes back did."""

from collections.abc import Sequence

from labeltui.study import fixing
from labeltui.study.fixing import FixConflict, RivalFix
from labeltui.text.catalogue import listed, t, tn


def rival_words(rival: RivalFix) -> str:
    if rival.is_edit:
        return t("“{label}” by {name}", label=rival.label.text, name=rival.reviewer)
    return t("“{label}”, kept by {name}", label=rival.label.text, name=rival.reviewer)


def conflict_words(conflict: FixConflict) -> str:
    texts = [rival.label.text for rival in conflict.rivals]
    wordings = listed(
        rival_words(rival) + (f" ({rival.label.description})" if texts.count(text) > 1 else "")
        for rival, text in zip(conflict.rivals, texts, strict=True)
    )
    return t(
        "Conflict: cluster {id} of {arm} has different fixes: {wordings}. All are kept. The"
        " one named first stands until you choose on the Labels screen.",
        id=conflict.arm.cluster_ids[conflict.subject],
        arm=conflict.arm.name,
        wordings=wordings,
    )


def apply_notes(plan: "fixing.ApplyPlan") -> list[str]:
    """What the user should know before the fixes are written."""
    done = tn("{n} fix is already in place.", "{n} fixes are already in place.", plan.done)
    left = (f"{cluster_id}: {said}" for cluster_id, said in plan.doubts)
    return [
        *plan.target.notes,
        *map(conflict_words, plan.undecided),
        *left,
        *[done] * bool(plan.done),
    ]


def applied_lines(plan: "fixing.ApplyPlan", notes: Sequence[str]) -> list[str]:
    path, n = plan.target.name, len(plan.changes)
    if not n:
        return [t("There is nothing to change in {path}.", path=path)]
    return [
        tn("Wrote {n} label to {path}.", "Wrote {n} labels to {path}.", n, path=path),
        *notes,
        t("kouchou-ai does not regenerate its overview text: check it for the old labels."),
        t("A static site or a report.html has to be built again."),
    ]
