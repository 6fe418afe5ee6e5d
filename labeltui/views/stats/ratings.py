"""Ratings that people made elsewhere: what they say, and who agrees with them."""

from collections.abc import Iterator

from labeltui.study.comparing import ArmRatings, RatingsReport, ScoreAgreement
from labeltui.text.catalogue import t
from labeltui.text.page import Block, Note, Table
from labeltui.views.figures import heading, k_of_n, muted, percent


def people_name(pair: ScoreAgreement) -> str:
    return pair.people[0].name if len(pair.people) == 1 else t("{n:,} people", n=len(pair.people))


def statement(pair: ScoreAgreement) -> str:
    counts = pair.tally.counts
    facts = {"people": people_name(pair), "raw": percent(counts.raw), "n": counts.n}
    if pair.rater is None:
        if pair.of_fit:
            return t(
                "On whether an argument fits, {people} agree with the rest {raw} of the time, on"
                " average.",
                **facts,
            )
        return t(
            "On whether a label is good, {people} agree with the rest {raw} of the time, on"
            " average.",
            **facts,
        )
    facts |= {
        "rater": pair.rater.name,
        "caught": k_of_n(counts.caught, counts.faults),
        "baseline": percent(counts.never_objecting),
    }
    if pair.of_fit:
        return t(
            "{rater} caught {caught} arguments that {people} rated a poor fit, and agrees on {raw}"
            " of {n:,}. Never objecting would score {baseline}.",
            **facts,
        )
    return t(
        "{rater} caught {caught} labels that {people} scored low, and agrees on {raw} of {n:,}."
        " Never objecting would score {baseline}.",
        **facts,
    )


def what_was_rated(own: ArmRatings) -> str:
    return t("fit of arguments") if own.of_fit else t("labels")


def mean_text(own: ArmRatings) -> str:
    if own.scale in (None, (0, 1)):
        return percent(own.mean)
    assert own.scale
    low, high = own.scale
    return t(
        "{mean:.1f} ({low:g} to {high:g})", mean=low + own.mean * (high - low), low=low, high=high
    )


def ratings_blocks(report: RatingsReport, *, by_arm: bool = True) -> Iterator[Block]:
    if not report.arms:
        return
    yield heading(t("Ratings made elsewhere"))
    yield from (Note(statement(pair)) for pair in report.agreements)
    several = by_arm or len({own.arm.id for own in report.arms}) > 1
    rows = [
        [
            *[own.arm.name] * several,
            what_was_rated(own),
            f"{own.people:,}",
            mean_text(own),
            k_of_n(own.faulty, own.items),
        ]
        for own in report.arms
    ]
    header = [*[t("Arm")] * several, t("Rated"), t("People"), t("Mean"), t("Rated low")]
    yield Table(header, rows, left=range(1 + several))
    yield muted(
        t(
            "Low means below the middle of the scale. These ratings are not a blind random sample,"
            " so they say nothing of what was not rated, and no contract uses them."
        )
    )
