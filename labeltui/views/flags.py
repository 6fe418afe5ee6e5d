"""Flags in words, for the Labels screen and for `check`."""

from collections import Counter
from collections.abc import Iterator, Sequence

from labeltui.model.remark import Priority, RemarkKind
from labeltui.study import fixing
from labeltui.text.catalogue import later, listed, sentences, t, tn
from labeltui.text.page import Block, Note, Table, Tone
from labeltui.views.stakes import judge_words

_KIND_NAMES = {
    RemarkKind.EMPTY: later("Nothing written"),
    RemarkKind.ERROR_TEXT: later("Error text"),
    RemarkKind.DEBRIS: later("Model's leftovers"),
    RemarkKind.KEYWORDS: later("Raw key words"),
    RemarkKind.NAME: later("Person's name"),
    RemarkKind.CONTACT: later("Contact details"),
    RemarkKind.JUNK: later("Junk"),
    RemarkKind.FEW_RESPONDENTS: later("Few voices"),
    RemarkKind.OTHER_LANGUAGE: later("Other language"),
    RemarkKind.SHARED_OPENING: later("Same opening"),
    RemarkKind.SHARED_ENDING: later("Same ending"),
    RemarkKind.UNBACKED_WORD: later("Word nobody used"),
    RemarkKind.NEAR_DUPLICATE: later("Close to a sibling"),
    RemarkKind.CATCH_ALL: later("Catch-all"),
    RemarkKind.DECISION: later("Editor's view"),
    RemarkKind.MIXED: later("Mixed cluster"),
    RemarkKind.LOW_COVERAGE: later("Low coverage"),
    RemarkKind.CLAIM_LEFT: later("Check the description"),
    RemarkKind.MERGED: later("Merged"),
}
_MOST_IN_A_TABLE = 30
_MILD = (RemarkKind.UNBACKED_WORD, RemarkKind.NEAR_DUPLICATE)


def kind_name(kind: RemarkKind) -> str:
    return t(_KIND_NAMES[kind])


def flag_name(flag: "fixing.Flag") -> str:
    """The most telling name: a plain check's own, or that of the gravest criterion."""
    if flag.kind and not (flag.kind in _MILD and flag.criteria):
        return kind_name(flag.kind)
    return min(flag.criteria, key=lambda criterion: criterion.severity).fault_name


def sign_of(flag: "fixing.Flag") -> str:
    return "✗" if flag.priority is Priority.CHANGE else "?"


def priority_name(priority: Priority) -> str:
    return t("to fix") if priority is Priority.CHANGE else t("doubtful")


def things_left(left: "fixing.ThingsLeft") -> str:
    things = [
        tn("{n} label", "{n} labels", left.labels) * bool(left.labels),
        tn("{n} argument", "{n} arguments", left.arguments) * bool(left.arguments),
        t("the overview") * left.overview,
    ]
    if len(things := list(filter(None, things))) == 1:
        return t("Left to deal with: {things}.", things=things[0])
    return t("{n:,} left to deal with: {things}.", n=sum(left), things=listed(things))


def keyword_labels(n: int) -> str:
    return tn(
        "{n} label is raw key words, not a heading.",
        "{n} labels are raw key words, not headings.",
        n,
    ) * bool(n)


def unchecked_labels(n: int) -> str:
    return tn(
        "{n} label is not checked: read it too.",
        "{n} labels are not checked: read them too.",
        n,
    ) * bool(n)


def left_out_words(names: Sequence[str]) -> str:
    return t("Flags by {names} are left out.", names=judge_words(names)) if names else ""


def argument_heading(flag: "fixing.ArgumentFlag") -> str:
    return " · ".join(
        filter(None, [kind_name(flag.kind), listed(flag.cluster_ids), listed(flag.words)])
    )


def check_summary(checked: "fixing.CheckResult") -> Iterator[str]:
    labels = checked.flagged_labels
    counts = Counter(label.priority for label in labels)
    yield t(
        "Labels flagged: {k:,} of {n:,}. To fix: {change:,}. Doubtful: {look:,}.",
        k=len(labels),
        n=checked.labels,
        change=counts[Priority.CHANGE],
        look=counts[Priority.LOOK],
    )
    if sets := len(checked.flagged) - len(labels):
        yield tn("{n} label set is flagged.", "{n} label sets are flagged.", sets)
    if arguments := len({flag.argument for flag in checked.arguments}):
        yield tn("{n} argument is flagged.", "{n} different arguments are flagged.", arguments)
    for reason, n in checked.unchecked.items():
        yield tn(
            "{n} label was not checked against its arguments. {reason}",
            "{n} labels were not checked against their arguments. {reason}",
            n,
            reason=reason,
        )
    yield t("These checks count words: a flag can be wrong, and a fault can pass.")


def check_blocks(checked: "fixing.CheckResult") -> Iterator[Block]:
    """The most urgent flags as a table, for a notebook."""
    first, *rest = check_summary(checked)
    yield Note(first, Tone.HEADLINE)
    rows = [
        [
            priority_name(label.priority),
            label.entry.cluster_id or "",
            f"{label.size:,}",
            t("Label set of level {level}", level=label.entry.subject.level)
            if label.entry.subject.is_set
            else label.entry.label.text,
            sentences(f"{flag_name(flag)}: {flag.reason.text}" for flag, _, _ in label.reasons),
        ]
        for label in checked.flagged[:_MOST_IN_A_TABLE]
    ]
    if rows:
        yield Table(["", t("Cluster"), t("Size"), t("Label"), t("Flag")], rows, left=(0, 1, 3, 4))
    if more := len(checked.flagged) - len(rows):
        yield Note(tn("And {n} more label.", "And {n} more labels.", more), Tone.MUTED)
    yield from (Note(text, Tone.MUTED) for text in rest)
