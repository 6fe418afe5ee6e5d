"""The overview text and its doubtful sentences, in words and as JSON."""

from collections.abc import Iterator
from typing import Any

from labeltui.judges.builtin.finding import quoted
from labeltui.model.remark import Priority
from labeltui.study import fixing
from labeltui.text.catalogue import sentences, t, tn
from labeltui.text.differences import sentences_of
from labeltui.text.page import Note, Tone


def flag_words(flag: "fixing.SentenceFlag") -> tuple[str, str, str]:
    """Its sign, its name and its reason."""
    words, sign = quoted(flag.words), "✗" if flag.priority is Priority.CHANGE else "?"
    match flag.kind:
        case fixing.Doubt.OLD_WORDING:
            said = t(
                "It still says {words}, which {id} no longer does.", words=words, id=flag.about
            )
            return sign, t("Old wording"), said
        case fixing.Doubt.HIDDEN:
            said = t("It has {words}, which was taken out of an argument.", words=words)
            return sign, t("Withheld words"), said
        case fixing.Doubt.PERSONAL:
            return sign, t("Personal details"), words
    name = t("Not in the clusters") if flag.priority is Priority.CHANGE else t("Overstated")
    return sign, name, " ".join(filter(None, [words, flag.reason, f"({flag.about})"]))


def verdict(text: str, check: "fixing.OverviewCheck") -> str:
    """The answer in a sentence or two."""
    doubted = len({flag.sentence for flag in check.flags})
    found = tn("{n} sentence is in doubt.", "{n} sentences are in doubt.", doubted) * bool(doubted)
    if check.unjudged is None:
        return found
    if not check.unjudged:
        return found or t("An LLM found every sentence borne out by the clusters.")
    if check.unjudged < len(sentences_of(text)):
        rest = tn(
            "{n} sentence has changed since an LLM checked it.",
            "{n} sentences have changed since an LLM checked them.",
            check.unjudged,
        )
    else:
        rest = t("No LLM has checked it against the clusters as they are now.")
    return sentences([found, rest])


def overview_blocks(text: str, check: "fixing.OverviewCheck") -> Iterator[Note]:
    yield Note(verdict(text, check), Tone.HEADLINE)
    for number, sentence in enumerate(sentences_of(text), 1):
        yield Note(f"[{number}] {sentence}")
        for flag in (flag for flag in check.flags if flag.sentence == sentence):
            _, name, reason = flag_words(flag)
            yield Note(
                f"{name}: {reason}", Tone.BAD if flag.priority is Priority.CHANGE else Tone.OPEN
            )


def overview_data(overview: "fixing.Overview", check: "fixing.OverviewCheck") -> dict[str, Any]:
    def about(flag: "fixing.SentenceFlag") -> dict[str, Any]:
        facts = {"kind": flag.kind, "priority": flag.priority, "words": list(flag.words)}
        return facts | {"rationale": flag_words(flag)[2]}

    return {
        "overview": overview.text,
        "original": overview.original,
        "unchecked": check.unjudged,
        "sentences": [
            {"text": each, "flags": [about(f) for f in check.flags if f.sentence == each]}
            for each in sentences_of(overview.text)
        ],
    }
