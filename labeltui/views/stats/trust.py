"""Whether each judge can be trusted: the first view of the Judges tab."""

from collections.abc import Iterable, Iterator, Sequence

from labeltui.model.rater import BUILTIN, Role
from labeltui.study import certifying, comparing
from labeltui.study.comparing import Agreement, CheckedBy, JudgeCheck, Statistics, Trust
from labeltui.text.catalogue import later, listed, sentences, t, tn
from labeltui.text.page import Block, Table, TableCell, Tone
from labeltui.views import contracts
from labeltui.views.contract_standing import ContractState, contract_on, standing_of
from labeltui.views.figures import heading, headline, k_of_n, percent
from labeltui.views.judges import judge_warnings
from labeltui.views.stakes import judge_name
from labeltui.views.stats import raters, ratings
from labeltui.views.stats.digest import DigestRow, bar, digest, fits, with_extras
from labeltui.views.stats.links import PairLink, ScreenLink, StatsTab

TRUST_TONES = {
    Trust.GOOD: Tone.GOOD,
    Trust.MISSES_SOME: Tone.WARNING,
    Trust.FALSE_ALARMS: Tone.WARNING,
    Trust.MISSES_MOST: Tone.BAD,
    Trust.FAILED: Tone.BAD,
}
_ANSWERS = {
    Trust.GOOD: later("{judge} looks trustworthy so far."),
    Trust.MISSES_SOME: later("{judge} can be trusted only in part."),
    Trust.FALSE_ALARMS: later("{judge} raises too many false alarms to be trusted alone."),
    Trust.MISSES_MOST: later("{judge} cannot be trusted alone."),
    Trust.FAILED: later("{judge} cannot be trusted alone."),
    Trust.TOO_EARLY: later("It is too early to tell whether {judge} can be trusted."),
}
_GRADES = {
    Trust.GOOD: later("Looks trustworthy so far."),
    Trust.MISSES_SOME: later("Can be trusted only in part."),
    Trust.FALSE_ALARMS: later("Raises too many false alarms to be trusted alone."),
    Trust.MISSES_MOST: later("Cannot be trusted alone."),
    Trust.FAILED: later("Cannot be trusted alone."),
    Trust.TOO_EARLY: later("Too early to tell: people have found too few faults."),
    Trust.UNCHECKED: later("No person has checked it yet."),
}
_PAGES = {CheckedBy.RATINGS: StatsTab.RATINGS, CheckedBy.SPOT_CHECKS: StatsTab.COVERAGE}
_PASSED = {ContractState.PASSED: True, ContractState.FAILED: False, ContractState.WITHDRAWN: False}


def verdicts_of(stats: Statistics) -> list[JudgeCheck]:
    """The judges with their contracts taken in. Every screen reads its verdict from here."""

    def with_contract(check: JudgeCheck) -> JudgeCheck:
        viewer = stats.shown.viewer
        early = check.early and check.early._replace(viewer=viewer)
        check = check._replace(viewer=viewer, early=early)
        result = contract_on(certifying.contract_results(stats.study), check.judge)
        return check._replace(passed=_PASSED.get(standing_of(result))) if result else check

    return comparing.leading_first(map(with_contract, stats.judge_checks))


def _whom(check: JudgeCheck) -> str:
    if len(check.against) != 1:
        return t("people")
    (other,) = check.against
    if other.id == check.viewer:
        return t("you")
    is_reviewer = other.role == Role.REVIEWER
    return t("reviewer {name}", name=other.name) if is_reviewer else judge_name(other.name)


def _names(checks: Iterable[JudgeCheck]) -> str:
    return listed(judge_name(check.judge.name) for check in checks)


def _about(check: JudgeCheck, message: str, **facts: str) -> str:
    """A sentence on the judge. A name of the user's keeps its own spelling, even at the start."""
    said = t(message, judge=judge_name(check.judge.name), **facts)
    return said[:1].upper() + said[1:] if check.judge.name == BUILTIN else said


def _caught(check: JudgeCheck) -> str:
    counts = check.counts
    facts = {"caught": k_of_n(counts.caught, counts.faults), "whom": _whom(check)}
    alarms = tn("{n} false alarm", "{n} false alarms", counts.false_alarms)
    facts["alarms"] = alarms if counts.false_alarms else t("no false alarm")
    if (early := check.early) and early.counts.faults:
        facts |= {"real": k_of_n(early.counts.caught, early.counts.faults), "whom": _whom(early)}
        return t("It caught {caught} planted faults, and {real} that {whom} found.", **facts)
    if check.by is CheckedBy.PLANTED:
        return t("It caught {caught} planted faults, with {alarms}.", **facts)
    if not counts.faults:
        return t("It raised {alarms}, and {whom} found no fault for it to catch.", **facts)
    if check.misses_serious:
        return t("It caught {caught} faults that {whom} found, but few serious ones.", **facts)
    return t("It caught {caught} faults that {whom} found, with {alarms}.", **facts)


def _not_checked(check: JudgeCheck) -> str:
    if not check.unchecked:
        return ""
    if check.unchecked == check.counts.missed:
        return t("What it missed, it has no way to check.")
    return t("Of the {n} missed, it could not check {k}.", k=check.unchecked, n=check.counts.missed)


def on_blindness(check: JudgeCheck) -> str:
    """Which answers the figure goes by, where a reader could doubt it."""
    if check.is_revised:
        return t("To keep the test fair, this counts the answers as first given.")
    return t("Some reviews were not blind.") if check.pair and check.pair.assisted else ""


def trust_answer(checks: Sequence[JudgeCheck]) -> str:
    """The verdict on the first judge, and its figure. Empty without a judge."""
    if not checks:
        return ""
    first = checks[0]
    if first.trust is Trust.UNCHECKED:
        own = [c for c in checks if not (c.is_answer_key or c.judge.role == Role.BUILTIN)]
        return _unchecked_answer(own or [first])
    return sentences([_about(first, _ANSWERS[first.trust]), _caught(first), _not_checked(first)])


def overall_answer(stats: Statistics) -> str:
    """With a word on the other judges that do badly."""
    checks = verdicts_of(stats)
    others = (c for c in checks[1:] if not (c.misses_serious or c.is_answer_key))
    poor = _names(check for check in others if check.trust is Trust.MISSES_MOST)
    more = t("Most faults slip past {judges}.", judges=poor) * bool(poor)
    return sentences([trust_answer(checks), more])


def _unchecked_answer(checks: Sequence[JudgeCheck]) -> str:
    first = checks[0]
    if first.by is CheckedBy.PLANTED:
        said = later(
            "{judge} caught {caught} faults planted to test it. Only your reviews can tell how it"
            " does on real ones."
        )
        return _about(first, said, caught=k_of_n(first.counts.caught, first.counts.faults))
    unchecked = [check for check in checks if check.trust is Trust.UNCHECKED]
    said = t("No person has checked {judges} yet.", judges=_names(unchecked))
    if silent := _names(check for check in unchecked if check.is_silent):
        return sentences([said, t("Beware: {judges} found almost no fault.", judges=silent)])
    return sentences([said, t("Review about ten clusters to find out.")])


def agreement_row(stats: Statistics) -> DigestRow:
    """For the Results tab: about the judge whose scores are shown, if people have checked it."""
    shown = stats.ranking.scorer.raters if stats.ranking else ()
    title, link = t("Agreement"), StatsTab.JUDGES
    checks = [check.by_people for check in stats.judge_checks if check.by_people]
    if not checks and (people := next(_people_rows(stats), None)):
        return people._replace(title=title, link=link)
    checks = checks or [check for check in stats.judge_checks if check.by is CheckedBy.JUDGE]
    if not checks:
        nobody = t("No person has checked a judge yet.")
        return DigestRow(title, nobody if stats.judge_checks else t("No judge has run yet."), link)
    check = next((c for c in checks if c.judge in shown and not c.is_answer_key), checks[0])
    counts, judge = check.counts, check.judge.name
    name = judge if check.by.is_people else t("{a} with {b}", a=judge, b=_whom(check))
    caught = k_of_n(counts.caught, counts.faults)
    text = t("{judge}: caught {caught} faults.", judge=name, caught=caught)
    # A tick would be a verdict, and that needs the contracts, which this row does not wait for.
    tone = TRUST_TONES.get(check.trust, Tone.PLAIN) if check.trust is not Trust.GOOD else Tone.PLAIN
    more = t("Too few to tell.") if check.trust is Trust.TOO_EARLY else _agrees(check)
    return DigestRow(title, sentences([text, more]), link, tone, most_lines=2)


def _agrees(check: JudgeCheck) -> str:
    counts = check.pair.overall.counts if check.pair else check.counts
    rates = {"raw": percent(counts.raw), "baseline": percent(counts.never_objecting)}
    return t("{raw} of answers match; always saying “fine” would match {baseline}.", **rates)


def contracts_row(stats: Statistics) -> DigestRow:
    line = contracts.contracts_line(stats.study)
    return DigestRow(t("Contracts"), line.text, StatsTab.CONTRACTS, line.tone, 2)


def _card(check: JudgeCheck, width: int) -> Iterator[DigestRow]:
    counts, pair = check.counts, (check.by_people or check).pair
    link = PairLink(pair.ids) if pair else _PAGES.get(check.by, ScreenLink("judge"))
    if check.is_answer_key:
        about = t("The sample's own answers, model-written. It is no judge that you can run.")
        yield DigestRow(check.judge.name, about, link, most_lines=2)
        return
    grade = t(_GRADES[check.trust])
    yield DigestRow(check.judge.name, grade, link, TRUST_TONES.get(check.trust, Tone.OPEN))
    if check.by is CheckedBy.NOTHING:
        return
    facts = {"caught": k_of_n(counts.caught, counts.faults), "whom": _whom(check)}
    caught = t("caught {caught} faults found by {whom}", **facts)
    alarms = tn("{n} false alarm.", "{n} false alarms.", counts.false_alarms)
    if check.by is CheckedBy.PLANTED:
        caught = t("caught {caught} planted faults", **facts)
        flagged = k_of_n(counts.false_alarms, counts.fine)
        alarms = t("It flagged {flagged} labels in which none was planted.", flagged=flagged)
    if check.trust is Trust.TOO_EARLY or not counts.faults:
        # A bar or a percentage would make much of one fault.
        yield DigestRow("", sentences([_caught(check), _not_checked(check)]), most_lines=2)
    else:
        yield DigestRow("", f"{bar(check.share_caught, width)} {caught}", most_lines=2)
        yield DigestRow("", sentences([alarms, _not_checked(check)]), most_lines=2)
    if early := check.early:
        yield DigestRow("", sentences([_caught(early), _not_checked(early)]), most_lines=2)
    if note := on_blindness(early or check):
        yield DigestRow("", note, most_lines=2)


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
    elif Trust.GOOD < checks[0].trust < Trust.TOO_EARLY:
        text = t("Keep checking labels yourself, or try a better judge.")
        yield DigestRow(t("Next step"), text, ScreenLink("judge"), most_lines=2)
    elif any(check.trust >= Trust.TOO_EARLY and not check.is_answer_key for check in checks):
        text = t("Review some clusters. Judges are held against your answers.")
        yield DigestRow(t("Next step"), text, ScreenLink("review"))
        if all(check.by > CheckedBy.PLANTED for check in checks):
            text = t("Test a judge on planted faults, which needs no review.")
            yield DigestRow(t("Or"), text, ScreenLink("judge"))


def _other_rows(stats: Statistics, most_lines: int) -> Iterator[DigestRow]:
    yield from _next_steps(verdicts_of(stats))
    viewer = stats.shown.viewer
    if any(pair.reference.id == viewer and not pair.rater.is_human for pair in stats.agreements):
        text = t("Where you and a judge differ: {press[judge.disagreements]} on the Judge screen.")
        yield DigestRow(t("Who is right?"), text, ScreenLink("judge"))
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


def _by_criterion(pair: Agreement, whom: str, width: int) -> list[Block]:
    rows, links = list[list[str]](), dict[TableCell, object]()
    for criterion in pair.grid.criteria:
        tally = pair.criteria[criterion.id]
        if (counts := pair.in_full(criterion.id)).faults or counts.false_alarms:
            name = criterion.fault_name
            if tally.split.any() or not pair.unchecked[criterion.id]:
                links[len(rows), 0] = raters.disagreements(name, pair, tally, [criterion])
            drawn = bar(counts.caught / counts.faults, width) if counts.faults else ""
            caught = k_of_n(counts.caught, counts.faults) if counts.faults else "-"
            unchecked = f"{pair.unchecked[criterion.id]:,}"
            rows.append([name, drawn, caught, unchecked, f"{counts.false_alarms:,}"])
    header = [t("Fault"), "", t("Caught"), t("Could not check"), t("False alarms")]
    facts = {"judge": judge_name(pair.rater.name), "whom": whom}
    title = heading(t("What {judge} catches of the faults found by {whom}", **facts))
    return [title, Table(header, rows, left=(0, 1), links=links)] if rows else []


def judges_view(stats: Statistics, width: int, height: int) -> list[Block]:
    checks = verdicts_of(stats)
    answer = headline(overall_answer(stats) or t("No judge has run yet."))
    for gap, lines in ((1, 3), (1, 1), (0, 1)):
        rows = [r for check in checks for r in (*_card(check, width), *[DigestRow("", "")] * gap)]
        page: list[Block] = [answer, digest([*rows, *_other_rows(stats, lines)], width)]
        if fits(page, width, height):
            break
    told = (c for c in checks if c.trust is not Trust.TOO_EARLY and not c.is_answer_key)
    extras = (_by_criterion(c.pair, _whom(c), width) for c in told if c.pair)
    return with_extras(page, extras, width, height)
