"""Whether each judge can be trusted: the first view of the Judges tab."""

from collections.abc import Iterator, Sequence

from labeltui.study import certifying
from labeltui.study.comparing import Agreement, CheckedBy, JudgeCheck, Statistics, Trust
from labeltui.text.catalogue import later, listed, sentences, t, tn
from labeltui.text.page import Block, Table, TableCell, Tone
from labeltui.views import contract_standing, contracts
from labeltui.views.figures import heading, headline, k_of_n, percent
from labeltui.views.judges import judge_warnings
from labeltui.views.stats import raters, ratings
from labeltui.views.stats.digest import DigestRow, bar, digest, fits, with_extras
from labeltui.views.stats.links import PairLink, ScreenLink, StatsTab

TRUST_TONES = {
    Trust.GOOD: Tone.GOOD,
    Trust.MISSES_SOME: Tone.WARNING,
    Trust.FALSE_ALARMS: Tone.WARNING,
    Trust.MISSES_MOST: Tone.BAD,
}
_ANSWERS = {
    Trust.GOOD: later("{judge} looks trustworthy so far."),
    Trust.MISSES_SOME: later("{judge} can be trusted only in part."),
    Trust.FALSE_ALARMS: later("{judge} raises too many false alarms to be trusted alone."),
    Trust.MISSES_MOST: later("{judge} cannot be trusted alone."),
    Trust.TOO_EARLY: later("It is too early to tell whether {judge} can be trusted."),
}
_GRADES = {
    Trust.GOOD: later("Catches most faults."),
    Trust.MISSES_SOME: later("Misses some faults."),
    Trust.FALSE_ALARMS: later("Raises many false alarms."),
    Trust.MISSES_MOST: later("Misses most faults."),
    Trust.TOO_EARLY: later("Too few faults have been found to tell."),
    Trust.UNCHECKED: later("No person has checked it yet."),
}
_PAGES = {CheckedBy.RATINGS: StatsTab.RATINGS, CheckedBy.SPOT_CHECKS: StatsTab.COVERAGE}


def _whom(check: JudgeCheck) -> str:
    return check.against[0].name if len(check.against) == 1 else t("people")


def _caught(check: JudgeCheck) -> str:
    counts = check.counts
    facts = {"caught": k_of_n(counts.caught, counts.faults), "whom": _whom(check)}
    if check.by is CheckedBy.PLANTED:
        return t("It caught {caught} faults planted to test it.", **facts)
    if check.misses_serious:
        facts["caught"] = k_of_n(check.serious.caught, check.serious.faults)
        return t("It caught {caught} serious faults that {whom} found.", **facts)
    if not counts.faults:
        return t("{whom} found no fault for it to catch.", **facts)
    return t("It caught {caught} faults that {whom} found.", **facts)


def trust_answer(checks: Sequence[JudgeCheck]) -> str:
    """About the most trusted judge, with a word on those that do badly. Empty without a judge."""
    if not checks:
        return ""
    first, *others = checks
    if first.trust is Trust.UNCHECKED:
        return _unchecked_answer(checks)
    poor = listed(
        c.judge.name for c in others if c.trust is Trust.MISSES_MOST and not c.misses_serious
    )
    evidence = _caught(first)
    if first.trust is Trust.FALSE_ALARMS:
        counts = first.counts
        evidence = t(
            "It caught {caught} faults, with {n:,} false alarms.",
            caught=k_of_n(counts.caught, counts.faults),
            n=counts.false_alarms,
        )
    return sentences(
        [
            t(_ANSWERS[first.trust], judge=first.judge.name),
            evidence,
            t("Most faults slip past {judges}.", judges=poor) * bool(poor),
        ]
    )


def overall_answer(stats: Statistics) -> str:
    """A failed contract outweighs the rules of thumb, which count answers changed afterwards."""
    if checks := stats.judge_checks:
        for result in certifying.contract_results(stats.study):
            is_own = result.sample and list(result.sample.trial.judges) == [checks[0].judge.id]
            if is_own and contract_standing.tone_of(result) is Tone.BAD:
                return contract_standing.answer(result)
    return trust_answer(checks)


def _unchecked_answer(checks: Sequence[JudgeCheck]) -> str:
    first = checks[0]
    if first.by is CheckedBy.PLANTED:
        return t(
            "{judge} caught {caught} faults planted to test it. Only your reviews can tell how it"
            " does on real ones.",
            judge=first.judge.name,
            caught=k_of_n(first.counts.caught, first.counts.faults),
        )
    unchecked = [check for check in checks if check.trust is Trust.UNCHECKED]
    said = t("No person has checked {judges} yet.", judges=listed(c.judge.name for c in unchecked))
    if silent := listed(check.judge.name for check in unchecked if check.is_silent):
        return sentences([said, t("Beware: {judges} found almost no fault.", judges=silent)])
    return sentences([said, t("Review some clusters to find out what a judge misses.")])


def agreement_row(stats: Statistics) -> DigestRow:
    """For the Results tab: about the judge whose scores are shown, if people have checked it."""
    shown = stats.ranking.scorer.raters if stats.ranking else ()
    title, link = t("Agreement"), StatsTab.JUDGES
    checks = [check for check in stats.judge_checks if check.by.is_people]
    if not checks and (people := next(_people_rows(stats), None)):
        return people._replace(title=title, link=link)
    checks = checks or [check for check in stats.judge_checks if check.by is CheckedBy.JUDGE]
    if not checks:
        nobody = t("No person has checked a judge yet.")
        return DigestRow(title, nobody if stats.judge_checks else t("No judge has run yet."), link)
    check = next((c for c in checks if c.judge in shown), checks[0])
    counts, judge = check.counts, check.judge.name
    text = t(
        "{judge} {raw} (never objecting: {baseline}), caught {caught} faults",
        judge=judge if check.by.is_people else t("{a} with {b}:", a=judge, b=_whom(check)),
        caught=k_of_n(counts.caught, counts.faults),
        raw=percent(counts.raw),
        baseline=percent(counts.never_objecting),
    )
    return DigestRow(title, text, link, TRUST_TONES.get(check.trust, Tone.PLAIN), most_lines=2)


def contracts_row(stats: Statistics) -> DigestRow:
    line = contracts.contracts_line(stats.study)
    return DigestRow(
        t("Contracts"), line.text[:1].upper() + line.text[1:], StatsTab.CONTRACTS, line.tone, 2
    )


def _card(check: JudgeCheck, width: int) -> Iterator[DigestRow]:
    counts, pair = check.counts, check.pair
    link = PairLink(pair.ids) if pair else _PAGES.get(check.by, ScreenLink("judge"))
    grade = t("Misses most serious faults.") if check.misses_serious else t(_GRADES[check.trust])
    if pair and pair.assisted:
        grade = sentences([grade, t("Some reviews were not blind.")])
    yield DigestRow(check.judge.name, grade, link, TRUST_TONES.get(check.trust, Tone.OPEN))
    if check.by is CheckedBy.NOTHING:
        return
    facts = {"caught": k_of_n(counts.caught, counts.faults), "whom": _whom(check)}
    caught = t("caught {caught} faults found by {whom}", **facts)
    if check.by is CheckedBy.PLANTED:
        caught = t("caught {caught} planted faults", **facts)
    yield DigestRow("", f"{bar(check.share_caught, width)} {caught}", most_lines=2)
    alarms = tn("{n} false alarm.", "{n} false alarms.", counts.false_alarms)
    rates = {"raw": percent(counts.raw), "baseline": percent(counts.never_objecting)}
    agreed = t("Agrees {raw}; never objecting would get {baseline}.", **rates)
    yield DigestRow("", sentences([alarms, agreed]), most_lines=2)


def _people_rows(stats: Statistics) -> Iterator[DigestRow]:
    for pair in [pair for pair in stats.agreements if pair.rater.is_human][:1]:
        counts = pair.overall.counts
        text = t(
            "{a} saw {caught} faults found by {b}; they agree {raw}.",
            a=pair.rater.name,
            b=pair.reference.name,
            caught=k_of_n(counts.caught, counts.faults),
            raw=percent(counts.raw),
        )
        yield DigestRow(t("Reviewers"), text, PairLink(pair.ids), most_lines=2)
    for among in [each for each in stats.ratings.agreements if each.rater is None][:1]:
        facts = {"people": ratings.people_name(among), "raw": percent(among.tally.counts.raw)}
        text = t("Among {people}, each agrees with the rest {raw} of the time.", **facts)
        yield DigestRow(t("Ratings"), text, StatsTab.RATINGS)


def _next_steps(checks: Sequence[JudgeCheck]) -> Iterator[DigestRow]:
    if not checks:
        yield DigestRow(t("Next step"), t("Choose a judge and run it."), ScreenLink("judge"))
    elif any(check.trust >= Trust.TOO_EARLY for check in checks):
        text = t("Review some clusters. Judges are held against your answers.")
        yield DigestRow(t("Next step"), text, ScreenLink("review"))
        if all(check.by > CheckedBy.PLANTED for check in checks):
            text = t("Test a judge on planted faults, which needs no review.")
            yield DigestRow(t("Or"), text, ScreenLink("judge"))


def _other_rows(stats: Statistics, most_lines: int) -> Iterator[DigestRow]:
    yield from _next_steps(stats.judge_checks)
    doubts = (text for judge in stats.raters for text in judge_warnings(stats.study, judge))
    for text in dict.fromkeys(doubts):
        yield DigestRow(t("Warning"), text, ScreenLink("judge"), Tone.WARNING, most_lines)
    yield from _people_rows(stats)
    if stats.agreements:
        text = t("Who agrees with whom, on each criterion.")
        yield DigestRow(t("Agreement"), text, StatsTab.AGREEMENT)
    if biased := listed(bias.rater.name for bias in stats.biases if bias.biased):
        text = t("The order of the labels sways {names}.", names=biased)
        yield DigestRow(t("More checks"), text, StatsTab.RATERS, Tone.WARNING)
    elif stats.raters:
        text = t("Whether answers change with the order, or on a second run.")
        yield DigestRow(t("More checks"), text, StatsTab.RATERS)
    yield contracts_row(stats)


def _by_criterion(pair: Agreement, width: int) -> list[Block]:
    rows, links = list[list[str]](), dict[TableCell, object]()
    for criterion in pair.grid.criteria:
        tally = pair.criteria[criterion.id]
        if (counts := tally.counts).faults or counts.false_alarms:
            name = criterion.fault_name
            links[len(rows), 0] = raters.disagreements(name, pair, tally, [criterion])
            drawn = bar(counts.caught / counts.faults, width) if counts.faults else ""
            caught = k_of_n(counts.caught, counts.faults)
            rows.append([name, drawn, caught, f"{counts.false_alarms:,}"])
    header = [t("Fault"), "", t("Caught"), t("False alarms")]
    facts = {"judge": pair.rater.name, "whom": pair.reference.name}
    title = heading(t("What {judge} catches of the faults found by {whom}", **facts))
    return [title, Table(header, rows, left=(0, 1), links=links)] if rows else []


def judges_view(stats: Statistics, width: int, height: int) -> list[Block]:
    checks = stats.judge_checks
    answer = headline(overall_answer(stats) or t("No judge has run yet."))
    for gap, lines in ((1, 3), (1, 1), (0, 1)):
        rows = [r for check in checks for r in (*_card(check, width), *[DigestRow("", "")] * gap)]
        page: list[Block] = [answer, digest([*rows, *_other_rows(stats, lines)], width)]
        if fits(page, width, height):
            break
    extras = (_by_criterion(check.pair, width) for check in checks if check.pair)
    return with_extras(page, extras, width, height)
