"""Conflicting fixes."""

from labeltui.study.fixing import FixConflict, RivalFix
from labeltui.text.catalogue import listed, t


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
