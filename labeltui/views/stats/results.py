"""The first view of the Results tab: the answer, a picture, and a line for each page behind it."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from labeltui import views
from labeltui.model.tree import Origin
from labeltui.study import ab, diffing
from labeltui.study.comparing import Ranking, Statistics
from labeltui.text.catalogue import sentences, t, tn
from labeltui.text.differences import sentences_of
from labeltui.text.page import Block, Note, Tone
from labeltui.views.figures import by_scores, heading, headline, muted, percent, quoted
from labeltui.views.stats import arms, criteria, headlines, pictures, sections, trust
from labeltui.views.stats.digest import DigestRow, digest, fits, with_extras
from labeltui.views.stats.headlines import AnswerKind
from labeltui.views.stats.links import ScreenLink, StatsTab

_CHANGES = 5


def results_view(stats: Statistics, width: int, height: int, *, hurried: bool) -> list[Block]:
    """The fullest view that fits, or else the briefest.

    `hurried` leaves out the contracts, which are slow the first time in a large study.
    """
    question = headlines.question_of(stats, stats.ab_in_view)
    answer, *more = headlines.answer_parts(stats, stats.ab_in_view) or [headlines.no_answer()]
    top = [headline(answer), *map(Note, more), *_picture(stats, question, width)]
    waiting = DigestRow(t("Contracts"), t("Working out the figures…"), StatsTab.CONTRACTS)
    rows = [*_rows(stats, question), trust.agreement_row(stats)]
    rows.append(waiting if hurried else trust.contracts_row(stats))
    for lines, warnings in _warnings(stats, question):
        own = (row._replace(most_lines=max(row.most_lines, lines)) for row in rows)
        page = [*top, digest([*own, *warnings], width)]
        if fits(page, width, height):
            break
    return with_extras(page, _extras(stats, question, width), width, height)


def _picture(stats: Statistics, question: AnswerKind, width: int) -> Iterator[Block]:
    ranking = stats.ranking
    if question is AnswerKind.ONE_REPORT:
        yield pictures.label_bars(stats.label_counts, width)
    elif question is AnswerKind.RATINGS:
        yield pictures.rating_bars(stats.ratings.arms, width, by_arm=not stats.is_one_report)
    elif question is AnswerKind.TWO_RUNS:
        found = headlines.run_diff(stats)
        level = views.diff_page.level_of(found, stats.shown.level)
        yield from views.diff_page.main_reason(found)
        yield pictures.run_bars(found, level, width)
    elif arm := headlines.ahead_by_votes(stats, stats.ab_in_view):
        yield pictures.vote_bars(stats.ab_in_view, arm, width)
    elif ranking and ranking.scored:
        yield pictures.score_ranges(ranking)
        yield from arms.same_labels_note(ranking)
        if any(score.n for score in ranking.elsewhere):
            yield muted(t("* Clustered differently, so its score names no winner."))
    elif stats.coverage.exists:
        yield pictures.coverage_bars(stats.coverage, width, by_arm=not stats.is_one_report)


def _rows(stats: Statistics, question: AnswerKind) -> Iterator[DigestRow]:
    if question is AnswerKind.NOTHING:
        yield DigestRow(t("Next step"), t("Choose a judge and run it."), ScreenLink("judge"))
        yield DigestRow(t("Or"), t("Review some clusters yourself."), ScreenLink("review"))
    if (
        question is AnswerKind.ONE_REPORT
        and stats.label_counts.to_fix + stats.label_counts.doubtful
    ):
        yield DigestRow(
            t("Next step"), t("Go through them, the worst first."), ScreenLink("labels")
        )
    if question is AnswerKind.TWO_RUNS:
        level = views.diff_page.level_of(headlines.run_diff(stats), stats.shown.level)
        yield DigestRow(t("Clusters"), views.diff_page.changes_line(level), StatsTab.RUNS)
    if question is AnswerKind.ARMS:
        yield from _way_to_a_winner(stats)
    if votes := stats.ab_in_view:
        outlook = views.ab_answer.vote_outlook(votes)
        text = outlook.brief if outlook else t("No arm is ahead so far.")
        is_settled = views.ab_answer.votes_are_settled(votes)
        if ab.HeldBack() in votes and is_settled:
            text = sentences([text, t("Later answers are saved, but not shown.")])
        elif ab.HeldBack() in votes:
            text = sentences([text if outlook else "", t("Your latest answers are not in yet.")])
        yield DigestRow(t("A/B votes"), text, StatsTab.AB, Tone.GOOD if is_settled else Tone.PLAIN)
    if ranking := stats.ranking:
        yield from _score_rows(stats, ranking)
    if rated := stats.ratings.arms:
        text = headlines.ratings_answer(rated)
        if question is AnswerKind.RATINGS:
            text = t("Imported, so perhaps not blind or a random sample.")
        yield DigestRow(t("Ratings"), text, StatsTab.RATINGS)
    yield DigestRow(t("Coverage"), _coverage_line(stats), StatsTab.COVERAGE)
    pair = len(stats.study.lineups()) > 1 and diffing.usual_pair(stats.study, stats.shown.runs)
    if pair and question is not AnswerKind.TWO_RUNS:
        text = t("Compare the clusters of {old} and {new}.", old=pair[0].name, new=pair[1].name)
        yield DigestRow(t("Two runs"), text, StatsTab.RUNS)


def _way_to_a_winner(stats: Statistics) -> Iterator[DigestRow]:
    """What could still name a winner, while nothing has."""
    ranking, voted = stats.ranking, views.ab_answer.vote_outlook(stats.ab_in_view)
    pairs = ranking.comparisons if ranking else ()
    if headlines.has_winner(stats, stats.ab_in_view):
        return
    title, review = t("Next step"), ScreenLink("review")
    if advice := headlines.last_word(stats, stats.ab_in_view):
        yield DigestRow(title, advice, StatsTab.ARMS, most_lines=2)
    elif ranking and pairs and ranking.scorer.raters[0].is_human:
        yield DigestRow(title, t("Review the other clusters whose labels differ."), review)
    elif voted and ab.only_scores_can_decide(stats.lineup):
        yield DigestRow(title, t("Mark each label's faults: a wide gap can name a winner."), review)


def _score_rows(stats: Statistics, ranking: Ranking) -> Iterator[DigestRow]:
    is_single = stats.study.is_single_report
    if ranking.comparisons and not is_single:
        row = _overlap_row(ranking)
        voted = views.ab_answer.vote_outlook(stats.ab_in_view, judges=False)
        if voted and voted.is_real:
            # People have decided, so what the scores cannot tell is no cause for doubt.
            text = sentences_of(headlines.score_outlook(ranking).text)[0]
            row = row._replace(text=text, tone=Tone.PLAIN)
        elif headlines.ahead_by_votes(stats, stats.ab_in_view):
            # Below the votes, it would seem to speak of them.
            row = row._replace(text=by_scores(ranking.scorer, row.text[0].lower() + row.text[1:]))
        yield row
    else:
        yield DigestRow(t("Score"), arms.score_line(ranking), StatsTab.ARMS)
    # Of two runs, faults are listed for the one that is open.
    whose = f"{stats.lineup.arms[0].name}: " * stats.study.is_two_runs
    if ranking.scored:
        text = criteria.fault_line(ranking, compare=not is_single)
        text = text or t("None found.")
        yield DigestRow(t("Faults"), whose + text, StatsTab.CRITERIA)
    if sets := stats.set_ranking:
        text = criteria.label_set_line(sets, by_arm=not is_single)
        yield DigestRow(t("Label sets"), whose + text, StatsTab.SETS)


def _overlap_row(ranking: Ranking) -> DigestRow:
    pairs = [pair for pair in ranking.comparisons if pair.overlap]
    unclear = [pair for pair in pairs if not pair.winner]
    text = t("The likely ranges do not overlap.")
    if len(pairs) == 1:
        facts = {"a": quoted(pairs[0].a), "b": quoted(pairs[0].b)}
        text = t("{a} and {b} overlap, but clusters won settle it.", **facts)
        if unclear:
            text = t("{a} and {b} overlap: their order may be luck.", **facts)
    elif pairs:
        counts = {"k": len(pairs), "n": len(ranking.comparisons)}
        text = t("Ranges overlap in {k} of {n} pairs, but clusters won settle it.", **counts)
        if unclear:
            text = t("Ranges overlap in {k} of {n} pairs: the order may be luck.", **counts)
    return DigestRow(t("Scores"), text, StatsTab.ARMS, Tone.WARNING if pairs else Tone.PLAIN, 2)


def _coverage_line(stats: Statistics) -> str:
    report = stats.coverage
    if not report.measured:
        if report.people:
            return views.coverage.people_statement(report.people[0], brief=True)
        return t("Not measured: how many arguments the labels speak for.")
    judged = report.by_judge()[0][0]
    top = [each for each in judged if each.level == judged[0].level]
    own = [each for each in top if each.arm.origin is not Origin.FIXES]
    if len(own) < 2:
        return views.coverage.statement(top[-1])
    best, *_, worst = sorted(own, key=lambda each: -each.share)
    facts = {"a": quoted(best.arm), "high": percent(best.share), "low": percent(worst.share)}
    return t("{a} speaks for {high} of the arguments, {b} for {low}.", b=quoted(worst.arm), **facts)


def _warnings(stats: Statistics, question: AnswerKind) -> Iterator[tuple[int, list[DigestRow]]]:
    """The same warnings, ever more briefly, each time with the lines that a row may take."""
    found = dict.fromkeys(sections.warnings(stats), StatsTab.ARMS)
    if question is AnswerKind.TWO_RUNS:
        found |= dict.fromkeys(views.diff.warnings(headlines.run_diff(stats)), StatsTab.RUNS)
    elif ranking := stats.ranking:
        doubts = arms.incomplete_warnings(ranking, by_arm=not stats.is_one_report)
        if not stats.is_one_report:
            won = [pair for pair in ranking.comparisons if pair.winner]
            doubts = chain(doubts, arms.trade_off_warnings(won))
        found |= dict.fromkeys(doubts, StatsTab.ARMS)
    rows = [DigestRow(t("Warning"), text, page, Tone.WARNING) for text, page in found.items()]
    yield 2, [row._replace(most_lines=3) for row in rows]
    rows = [row._replace(text=sentences_of(row.text)[0]) for row in rows]
    for lines in (2, 1):
        yield lines, [row._replace(most_lines=lines) for row in rows]
    if len(rows) > 1:
        yield 1, [rows[0]._replace(title=tn("{n} warning", "{n} warnings", len(rows)))]


def _extras(stats: Statistics, question: AnswerKind, width: int) -> Iterator[Sequence[Block]]:
    """More pictures for a large window, the most telling first."""
    ranking = stats.ranking
    if question is AnswerKind.TWO_RUNS:
        level = views.diff_page.level_of(headlines.run_diff(stats), stats.shown.level)
        for table in islice(views.diff_page.changes_blocks(level, _CHANGES, links=True), 1):
            yield [heading(t("The largest changes")), table]
    elif ranking and ranking.scored:
        if stats.is_one_report:
            yield pictures.fault_bars(ranking, width)
        else:
            if headlines.ahead_by_votes(stats, stats.ab_in_view):
                yield [heading(sections.scores_title(ranking)), pictures.score_ranges(ranking)]
            yield list(pictures.head_to_head(ranking.comparisons))
            yield criteria.fault_table(ranking, stats.rubric.weighted)
        if stats.coverage.exists:
            bars = pictures.coverage_bars(stats.coverage, width, by_arm=not stats.is_one_report)
            yield [heading(t("Arguments that their label speaks for")), bars]
