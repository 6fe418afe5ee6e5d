"""Whether a description still makes a claim that a fix took out of the label."""

from collections.abc import Sequence

from labeltui.judges.builtin.finding import Finding, quoted, remarkable
from labeltui.model.remark import Priority, RemarkKind
from labeltui.model.tree import Label
from labeltui.study.fixing.flags import INVENTED, Assessment
from labeltui.text.catalogue import t


def claim_left(before: Assessment, original: Label, fixed: Label) -> Finding | None:
    """`before` is what was found on the original label."""
    reasons = [fault.reason() for fault in before.faults if fault.about == INVENTED]
    if not reasons or not fixed.description:
        return None
    from labeltui.evidence.phrases import keys_of

    def terms(*texts: str) -> set[str]:
        return {key.term for text in texts for key in keys_of(text) if key.concrete}

    removed = terms(original.text) - terms(fixed.text)
    # A person's verdict does not say which words are wrong. The fix itself does.
    blamed: Sequence[str] = [text for r in reasons for text in r.terms or [r.text] if text]
    claim = removed & terms(*blamed) if blamed else removed
    if not (words := [key.word for key in keys_of(fixed.description) if key.term in claim]):
        return None
    said = t(
        "The label no longer says {words}, but the description still does.", words=quoted(words)
    )
    return remarkable(RemarkKind.CLAIM_LEFT, Priority.LOOK, said, terms=words)
