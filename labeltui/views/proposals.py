"""Proposed labels, and what measuring a new wording showed."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from labeltui.model.tree import Label
from labeltui.study import calling, improving
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.text.page import Block, Note, Tone
from labeltui.views.figures import heading, headline, k_of_n, muted, percent, warning
from labeltui.views.runs import written_lines


def found_words(found: int, n: int) -> str:
    return t("speaks for {share} ({count})", share=percent(found / n), count=k_of_n(found, n))


def length_words(label: str) -> str:
    return tn("{n} character", "{n} characters", len(label))


def draws_others(result: improving.WordingResult) -> str:
    before, after, n = result.others
    if after - before < max(n / 10, 3):
        return ""
    return t(
        "It may be too broad: it also fits {count} arguments of other clusters, up from {before}.",
        count=k_of_n(after, n),
        before=before,
    )


def wording_note(result: improving.WordingResult) -> Note:
    before, after, n = result.own
    text = t(
        "This wording {after}. The saved one {before}.",
        after=found_words(after, n),
        before=found_words(before, n),
    )
    doubt = draws_others(result)
    tone = Tone.GOOD if after > before and not doubt else Tone.WARNING
    return Note(sentences([text, doubt]), tone if after != before or doubt else Tone.PLAIN)


def gain_note(offer: improving.OpenProposal) -> Note:
    if not offer.proposal.unseen:
        text = t("The gain is unverified: the cluster is too small to keep half of it for a test.")
        return Note(text, Tone.OPEN)
    if not offer.verified:
        return Note(t("The gain is unverified: it has not been measured yet."), Tone.OPEN)
    before, after, n = offer.result.own
    facts = {"k": abs(after - before), "n": n}
    if after > before:
        text = t("It speaks for {k:,} more of {n:,} arguments that were kept for a test.", **facts)
    elif after < before:
        text = t("It speaks for {k:,} fewer of {n:,} arguments that were kept for a test.", **facts)
    else:
        text = t("It speaks for no more of {n:,} arguments that were kept for a test.", **facts)
    doubt = draws_others(offer.result)
    return Note(sentences([text, doubt]), Tone.GOOD if offer.gains and not doubt else Tone.WARNING)


class ProposalSide(NamedTuple):
    title: str
    label: Label
    found: str
    """Empty if it has not been measured."""
    length: str


def sides(offer: improving.OpenProposal) -> list[ProposalSide]:
    """The old label and the new, each with its figures in words."""
    before, after, n = offer.result.own
    both = (t("Now"), offer.entry.label, before), (t("Proposed"), offer.label, after)
    return [
        ProposalSide(title, label, found_words(found, n) if n else "", length_words(label.text))
        for title, label, found in both
    ]


def total_statement(offers: Sequence[improving.OpenProposal]) -> str:
    if not offers:
        return t("No proposal is waiting.")
    said = [tn("{n} new label is proposed.", "{n} new labels are proposed.", len(offers))]
    before, after, n = _total(offers)
    if n:
        text = t(
            "Of {n:,} arguments that the writer never saw, {before} are found now, and {after} "
            "would be.",
            n=n,
            before=percent(before / n),
            after=percent(after / n),
        )
        said.append(text)
    return sentences(said)


def _total(offers: Sequence[improving.OpenProposal]) -> list[int]:
    return [sum(offer.result.own[part] for offer in offers) for part in range(3)]


def proposal_blocks(
    offers: Sequence[improving.OpenProposal], accepted: Collection[improving.OpenProposal]
) -> Iterator[Block]:
    yield headline(total_statement(offers))
    for offer in offers:
        size = tn("{n} argument", "{n} arguments", offer.entry.size)
        state = [t("accepted")] * (offer in accepted)
        yield heading(" · ".join([offer.arm.name, offer.entry.cluster_id or "", size, *state]))
        for side in sides(offer):
            yield Note(f"{side.title}: {side.label.text}")
            yield muted("  " + " · ".join(filter(None, [side.found, side.length])))
        yield muted(offer.label.description)
        yield gain_note(offer)
    if broad := [each.entry.cluster_id or "" for each in accepted if draws_others(each.result)]:
        yield heading(t("Worth checking again"))
        yield warning(t("Accepted, but perhaps too broad: {ids}.", ids=listed(broad)))


def proposals_data(
    offers: Sequence[improving.OpenProposal], accepted: Collection[improving.OpenProposal]
) -> dict[str, Any]:
    def figures(before: int, after: int, n: int) -> dict[str, float | None]:
        shares = {"before": before, "after": after, "gain": after - before}
        return {"unseen": n} | {name: k / n if n else None for name, k in shares.items()}

    rows = [
        {
            "arm": offer.arm.name,
            "cluster_id": offer.entry.cluster_id,
            "level": offer.entry.subject.level,
            "size": offer.entry.size,
            "rater": offer.filer.name,
            "old_label": offer.entry.label.text,
            "label": offer.label.text,
            "description": offer.label.description,
            "old_length": len(offer.entry.label.text),
            "length": len(offer.label.text),
            "verified": offer.verified,
            **figures(*offer.result.own),
            "others_drawn": offer.result.others._asdict(),
            "accepted": offer in accepted,
            "statement": gain_note(offer).text,
        }
        for offer in offers
    ]
    return {"headline": total_statement(offers), **figures(*_total(offers)), "proposals": rows}


def request_lines(written: calling.RequestsWritten, steps_left: int) -> Iterator[str]:
    if written.requests:
        yield from written_lines(written)
    if written.requests and steps_left:
        yield t(
            "This is step {k} of 3. Export again after importing its answers.", k=3 - steps_left
        )
    elif not written.requests:
        yield t("Nothing is left to ask. `labeltui improve STUDY` shows the proposals.")
