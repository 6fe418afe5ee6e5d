"""Agreement between raters, and the checks on single raters."""

from collections.abc import Iterator, Sequence

import numpy as np

from labeltui.model.rater import Role
from labeltui.model.rubric import Criterion
from labeltui.stats.agreement import Counts
from labeltui.study.comparing import Agreement, GroupAgreement, PositionBias, RankAgreement, Tally
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.text.page import Block, Note, Table, Tone
from labeltui.views import figures
from labeltui.views.figures import decimal, headline, muted, percent, warning
from labeltui.views.stats.criteria import criterion_title

_MOST_SPLIT_CRITERIA = 3


def no_agreement() -> Note:
    text = t("Agreement needs two raters on the same labels. Review some clusters and run a judge.")
    return muted(text)


def agreement_statement(pair: Agreement) -> str:
    counts = pair.overall.counts
    facts = {
        "rater": pair.rater.name,
        "reference": pair.reference.name,
        "raw": percent(counts.raw),
        "clusters": pair.overall.clusters,
    }
    if not counts.faults:
        return t(
            "{rater} agrees with {reference} on {raw} of answers (n = {clusters:,}), but"
            " {reference} found no fault to catch.",
            **facts,
        )
    return t(
        "{rater} caught {k:,} of {n:,} faults that {reference} found, and agrees on {raw} of"
        " answers (n = {clusters:,}). Never objecting would score {baseline}.",
        k=counts.caught,
        n=counts.faults,
        baseline=percent(counts.never_objecting),
        **facts,
    )


def _kappa(counts: Counts) -> str:
    """Kappa, or why it is undefined."""
    if not counts.n:
        return decimal(counts.kappa, t("unanswered"))
    return decimal(counts.kappa, t("all fail") if counts.faults else t("no faults"))


def pair_title(pair: Agreement) -> str:
    return f"{pair.rater.name} / {pair.reference.name}"


def agreement_summary(pairs: Sequence[Agreement], *, in_words: bool = False) -> Iterator[Block]:
    if not pairs:
        yield no_agreement()
        return
    if in_words:
        yield from (Note(agreement_statement(pair)) for pair in pairs)
    header = [t("Rater / reference"), "n", t("Faults caught"), t("Agree"), t("Never objecting")]
    rows = [
        (
            pair_title(a),
            f"{'*' if a.assisted else ''}{a.overall.clusters:,}",
            figures.k_of_n((counts := a.overall.counts).caught, counts.faults),
            percent(counts.raw),
            percent(counts.never_objecting),
            _kappa(counts),
        )
        for a in pairs
    ]
    yield Table([*header, t("Kappa")], rows)
    if any(pair.assisted for pair in pairs):
        yield muted(t("* Includes answers that were not blind, or were imported."))


def agreement_blocks(pair: Agreement, of_sets: Agreement | None) -> Iterator[Block]:
    """One pair of raters, criterion by criterion."""
    yield headline(agreement_statement(pair))
    criteria = pair.grid.criteria
    fatal = [criterion for criterion in criteria if criterion.fatal]
    parts = [(t("All criteria"), pair, pair.overall, criteria)]
    parts += [(t("Seriously faulty labels"), pair, pair.fatal, fatal)] if fatal else []
    parts += _by_criterion(pair)
    if of_sets:
        parts.append((t("Label sets"), of_sets, of_sets.overall, of_sets.grid.criteria))
        parts += _by_criterion(of_sets)
    answered = [part for part in parts if part[2].counts.n]
    header = (t("Criterion"), t("Caught"), t("Alarms"), t("Agree"), t("Kappa [95%]"), "AC1")
    links = {(row, 0): disagreements(*part) for row, part in enumerate(answered)}
    rows = [_row(title, tally) for title, _, tally, _ in answered]
    yield Table(header, rows, left=(0, 4), links=links)
    yield from _caveats(pair)


def _by_criterion(pair: Agreement) -> list[tuple[str, Agreement, Tally, Sequence[Criterion]]]:
    return [
        (f" {criterion_title(criterion)}", pair, pair.criteria[criterion.id], [criterion])
        for criterion in pair.grid.criteria
    ]


def _row(title: str, tally: Tally) -> list[str]:
    counts, interval = tally.counts, tally.kappa_interval()
    kappa = _kappa(counts).rjust(5)
    return [
        title,
        f"{counts.caught}/{counts.faults}",
        f"{counts.false_alarms}/{counts.fine}",
        percent(counts.raw),
        f"{kappa} {figures.bracketed(interval)}" if interval else kappa,
        decimal(counts.ac1),
    ]


def disagreements(
    title: str, pair: Agreement, tally: Tally, criteria: Sequence[Criterion]
) -> figures.Drilldown:
    grid = pair.grid
    return figures.Drilldown(
        t("Disagreements: {criterion}", criterion=title.strip(" !")),
        criteria,
        (pair.reference, pair.rater),
        [(grid.subjects[row], grid.arms[arm]) for row, arm in np.argwhere(tally.split).tolist()],
    )


def _caveats(pair: Agreement) -> Iterator[Note]:
    if unchecked := sum(pair.unchecked.values()):
        text = t(
            "This leaves out the faults that the judge could not check: {n}. With them, it caught"
            " {caught}.",
            n=unchecked,
            caught=figures.k_of_n(pair.in_full().caught, pair.in_full().faults),
        )
        yield Note(text)
    if pair.score_gap is not None:
        text = t(
            "Their scores are {gap:.0f} points apart on average. A score under 50 is a fault.",
            gap=pair.score_gap,
        )
        yield Note(text)
    if k := pair.assisted:
        n = pair.overall.clusters
        text = t("{k:,} of these {n:,} reviews were not blind.", k=k, n=n)
        more = t("The verdict on a judge goes by your blind answers, where you gave any.")
        is_test = pair.reference.role == Role.REVIEWER and not pair.rater.is_human
        yield warning(sentences([text, more * is_test]))
    if pair.examples:
        text = tn(
            "{n} cluster is left out: the judge has it as an example.",
            "{n} clusters are left out: the judge has them as examples.",
            pair.examples,
        )
        yield muted(text)
    criteria = pair.grid.criteria
    if missing := [str(c.name) for c in criteria if not pair.criteria[c.id].counts.n]:
        yield muted(t("Not answered by both: {criteria}.", criteria=listed(missing)))


def agreement_legend() -> Note:
    text = t(
        "Caught: of the reference's faults, those that the rater saw too. Alarms: of the"
        " answers that the reference passed, those that the rater failed. Kappa: agreement"
        " beyond chance, from 0 for none to 1 for full. AC1 is another such measure. Where"
        " faults are rare, it and raw agreement flatter a judge that never objects, that is, one"
        " that flags nothing."
    )
    return muted(text)


def group_blocks(
    groups: Sequence[GroupAgreement], criteria: Sequence[Criterion]
) -> Iterator[Block]:
    yield from (Note(group_statement(group)) for group in groups)
    titles = [t("Reviewers") if all(r.is_human for r in g.raters) else t("Alpha") for g in groups]
    rows = [
        [criterion_title(c), *(decimal(group.criteria[c.id], "-") for group in groups)]
        for c in criteria
    ]
    yield Table([t("Criterion"), *titles], rows)
    if any(None in group.criteria.values() for group in groups):
        yield muted(t("A dash: no shared answers, or all of them are the same."))


def group_statement(group: GroupAgreement) -> str:
    facts = {"raters": listed(rater.name for rater in group.raters), "n": group.clusters}
    if group.overall is None:
        return t(
            "Alpha among {raters} is undefined: their shared answers do not vary (n = {n:,}).",
            **facts,
        )
    alpha = decimal(group.overall)
    return t("Krippendorff's alpha among {raters} is {alpha} (n = {n:,}).", alpha=alpha, **facts)


def rank_statement(ranks: RankAgreement) -> str:
    facts = {"a": ranks.rater.name, "b": ranks.reference.name, "arms": ranks.arms}
    if ranks.grade is None:
        return t(
            "{a} and {b} cannot be compared on the order of {arms} arms: one ties them all.",
            **facts,
        )
    return t(
        "{a} and {b} on the order of {arms} arms: {grade} agreement (tau {tau}, rho {rho},"
        " n = {n:,}).",
        grade={"high": t("high"), "medium": t("medium"), "low": t("low")}[ranks.grade],
        tau=decimal(ranks.tau),
        rho=decimal(ranks.rho),
        n=ranks.clusters,
        **facts,
    )


def split_criteria(pair: Agreement) -> list[tuple[Criterion, int]]:
    """The criteria with the most disagreements, and how many."""
    splits = [(c, int(pair.criteria[c.id].split.sum())) for c in pair.grid.criteria]
    return sorted((s for s in splits if s[1]), key=lambda s: -s[1])[:_MOST_SPLIT_CRITERIA]


def rank_note(ranks: RankAgreement, pair: Agreement) -> Note:
    statement = rank_statement(ranks)
    if ranks.grade != "low":
        return Note(statement)
    k, n = ranks.labels_differ, ranks.clusters
    lines = [statement, t("The arms differ in {k:,} of these {n:,} clusters.", k=k, n=n)]
    if splits := listed(f"{c.name} ({count})" for c, count in split_criteria(pair)):
        lines.append(t("The raters split most on: {criteria}.", criteria=splits))
    return warning(sentences(lines))


def bias_statement(bias: PositionBias) -> str:
    facts = {
        "rater": bias.rater.name,
        "k": bias.first_won,
        "n": bias.n,
        "share": percent(bias.first_won / bias.n),
        "chance": percent(bias.chance),
        "p": figures.p_value(bias.p),
    }
    if bias.biased:
        return t(
            "{rater} is swayed by position: the label shown first won {k:,} of {n:,} times"
            " ({share}; chance {chance}; p {p}).",
            **facts,
        )
    return t(
        "{rater} shows no clear position bias: the label shown first won {k:,} of {n:,} times"
        " ({share}; chance {chance}).",
        **facts,
    )


def bias_note(bias: PositionBias) -> Note:
    return Note(bias_statement(bias), Tone.WARNING if bias.biased else Tone.PLAIN)
