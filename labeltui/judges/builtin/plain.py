"""Checks of a label and its description that need no judgment, and no arguments."""

import re
from collections.abc import Iterator

from labeltui.evidence.personal import contacts_in, names_in
from labeltui.judges.builtin.finding import Finding, quoted, remarkable
from labeltui.judges.builtin.junk import is_error_text
from labeltui.model.remark import Priority, RemarkKind
from labeltui.model.tree import Label
from labeltui.text.catalogue import later, t

_FIELD = r"(?:topic|label|title|(?:cluster|topic) (?:name|label)|ラベル名?|タイトル|表札|トピック)"
_ANYWHERE = (
    r"</?(?:think|thinking|answer|label|output|s)>|<\|\w+\|>|\[/?INST\]|```|\\n(?![a-z])"
    r"|^(?:sure|certainly|okay|of course)[!,]|^here(?: is|['’]s) (?:a|an|the|your) [^:]{1,40}:"
    r"|^(?:はい、|承知(?:いた)?しました|かしこまりました)|^\{\s*\""
)
_IN_A_LABEL = re.compile(
    rf"{_ANYWHERE}|\*\*|`|^#+ |^[-*•] |^\W{{0,2}}{_FIELD}\W{{0,2}}[:：]|^\"(?=[^\"]+\"$)|^\[[\"']"
    r"|^\d{1,2}[.)] |\(\d+ (?:words|characters)\)$|^\[[^\]]*(?:label|title)[^\]]*\]$"
    r"|^以下[はがの].{0,20}(?:ラベル|タイトル)",
    re.IGNORECASE,
)
_IN_A_DESCRIPTION = re.compile(rf"{_ANYWHERE}|\*\*|^#+ |^description:", re.IGNORECASE)


def has_debris(label: str) -> bool:
    return _IN_A_LABEL.search(label.strip()) is not None


def no_label(label: Label) -> Finding | None:
    """The finding on a label that is not there at all."""
    if not label.text.strip():
        return remarkable(RemarkKind.EMPTY, Priority.CHANGE, t("The label is empty."))
    if is_error_text(label.text):
        said = t("Labelling failed: the label is an error message.")
        return remarkable(RemarkKind.ERROR_TEXT, Priority.CHANGE, said)
    return None


def plain_faults(label: Label) -> Iterator[Finding]:
    """What makes a label or its description unfit to publish, the worst first."""
    if is_error_text(label.description):
        said = t("The description is an error message.")
        yield remarkable(RemarkKind.ERROR_TEXT, Priority.CHANGE, said)
    for text, pattern, message in (
        (label.text, _IN_A_LABEL, later("The model left {words} in the label.")),
        (label.description, _IN_A_DESCRIPTION, later("The model left {words} in the description.")),
    ):
        if found := pattern.search(text.strip()):
            said = t(message, words=quoted([found.group().strip()]))
            yield remarkable(RemarkKind.DEBRIS, Priority.CHANGE, said)
            break
    both = "\n".join(label)
    if contacts := contacts_in(both):
        said = t("It gives an e-mail address or a phone number: {words}.", words=quoted(contacts))
        yield remarkable(RemarkKind.CONTACT, Priority.CHANGE, said, terms=contacts)
    # Only a person can tell an office holder, who may be named, from a private person.
    if names := names_in(both):
        said = t("It names a person: {words}.", words=quoted(names))
        yield remarkable(RemarkKind.NAME, Priority.LOOK, said, terms=names)
