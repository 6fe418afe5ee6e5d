"""What can be written back, what is about to be, and what was."""

from collections.abc import Iterator, Sequence

from labeltui.model.tree import WriteBack
from labeltui.study import fixing
from labeltui.text.catalogue import later, listed, t, tn
from labeltui.text.wrap import clip
from labeltui.views.changes import counted_changes
from labeltui.views.fixes import conflict_words

_WAYS = {
    WriteBack.FOLDER: later("Labels, arguments and the overview can be written back to its files."),
    WriteBack.SERVER: later("Only labels can be written back to a server."),
    WriteBack.SITE: later(
        "A published site cannot be written to. You get a corrected hierarchical_result.json to"
        " build it from."
    ),
    WriteBack.COPY: later(
        "Your corrections will be written to a copy of the file, in the same shape."
    ),
    WriteBack.NONE: later(
        "Nothing can be written back in this format. Your corrections can be exported as tables."
    ),
}


def way_back(kind: WriteBack) -> str:
    return t(_WAYS[kind])


def _things(plan: "fixing.ApplyPlan") -> str:
    labels = tn("{n} label", "{n} labels", len(plan.changes)) * bool(plan.changes)
    things = [labels, counted_changes(plan.reshaped), t("the overview") * bool(plan.overview)]
    return listed(filter(None, things)) or t("the changes")


def question(plan: "fixing.ApplyPlan") -> str:
    return t("Write to {path}: {things}?", path=plan.target.name, things=_things(plan))


def cautions(plan: "fixing.ApplyPlan") -> Iterator[str]:
    """What stays undone or unsafe, even once it is written."""
    if plan.left_out or plan.overview_left_out:
        things = [counted_changes(plan.left_out), t("the overview") * plan.overview_left_out]
        said = later(
            "A server takes only labels. It will not get: {things}. To write those, apply to the"
            " report's output folder."
        )
        if plan.target.kind is not WriteBack.SERVER:
            said = later("The copy has no place for {things}.")
        yield t(said, things=listed(filter(None, things)))
    if merged := {
        story.target.id for story in plan.left_out if story.target and not story.change.was
    }:
        yield t(
            "The labels of merged clusters are left out too: {ids}.", ids=listed(sorted(merged))
        )
    for words, ids, arguments, in_overview in plan.leftovers:
        others = tn("{n} other argument", "{n} other arguments", arguments) * bool(arguments)
        places = listed(filter(None, [*ids, others, t("the overview") * in_overview]))
        yield t(
            "“{words}” was taken out, but is still in: {places}.",
            words=clip(words, 40),
            places=places,
        )
    if n := plan.to_fix:
        yield tn("{n} label is still marked “to fix”.", "{n} labels are still marked “to fix”.", n)
    if plan.flagged:
        yield tn(
            "{n} flagged argument has not been dealt with.",
            "{n} flagged arguments have not been dealt with.",
            plan.flagged,
        )
    yield from plan.draft.warnings


def apply_notes(plan: "fixing.ApplyPlan") -> list[str]:
    """What the user should know before anything is written."""
    done = tn("{n} fix is already in place.", "{n} fixes are already in place.", plan.done)
    left = (f"{cluster_id}: {said}" for cluster_id, said in plan.doubts)
    return [
        *plan.target.notes,
        *cautions(plan),
        *map(conflict_words, plan.undecided),
        *left,
        *[done] * bool(plan.done),
    ]


def file_lines(plan: "fixing.ApplyPlan") -> list[str]:
    said = t("Files to write: {names}.", names=listed(plan.draft.places))
    return [said] * bool(plan.draft.places and plan.target.kind is not WriteBack.SERVER)


def applied_lines(plan: "fixing.ApplyPlan", notes: Sequence[str]) -> list[str]:
    path, kind = plan.target.name, plan.target.kind
    if not plan.draft.places:
        return [t("There is nothing to change in {path}.", path=path)]
    lines = [t("Wrote to {path}: {things}.", path=path, things=_things(plan)), *notes]
    if plan.overview_unread and plan.changes:
        lines.append(t("The overview is as it was: check it for the old labels."))
    if kind is not WriteBack.COPY:
        lines.append(t("A static site has to be built again."))
    return lines
