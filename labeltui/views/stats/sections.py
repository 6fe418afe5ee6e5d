"""Whole pages: the tabs of the Stats screen, which `status` and the report put together."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from labeltui.model.lineup import MAX_ARMS
from labeltui.study.comparing import Agreement, Ranking, Statistics
from labeltui.study.fixing import fix_conflicts
from labeltui.text.catalogue import sentences, t, tn
from labeltui.text.page import SIGNS, Block, Note, Tone, lay_out
from labeltui.views import coverage, coverage_page
from labeltui.views.ab_tests import ab_statement
from labeltui.views.contracts import ContractView, contract_views
from labeltui.views.experiments import stability_blocks
from labeltui.views.figures import heading, headline, muted, scorer_title, warning
from labeltui.views.fixes import conflict_words
from labeltui.views.judges import judge_warnings
from labeltui.views.stats import arms, criteria, raters, ratings


class _Limits(NamedTuple):
    """How much an overview may show. None means no limit."""

    pairs: int | None = None
    lines: int | None = None
    """For each warning or contract."""
    tests: bool = False


_FULLEST_FIRST = (
    _Limits(tests=True),
    _Limits(),
    *(_Limits(*pair) for pair in ((4, None), (4, 2), (2, 2), (4, 1), (2, 1), (1, 1))),
)


def scope(stats: Statistics) -> str:
    """What the figures are about, in a few words."""
    shown, all_arms = stats.shown, stats.lineup.arms
    parts = [t("All levels") if shown.level is None else t("Level {level}", level=shown.level)]
    if (k := len(shown.chosen_arms(all_arms))) < len(all_arms):
        parts.append(t("{k} of {n} arms", k=k, n=len(all_arms)))
    if shown.classic:
        parts.append(t("classic intervals"))
    return " · ".join(parts)


def scores_title(ranking: Ranking) -> str:
    return t("Scores by {rater}", rater=scorer_title(ranking.scorer))


def no_verdicts() -> Note:
    return headline(t("No verdicts yet. Review some clusters, or run a judge."))


def warnings(stats: Statistics) -> Iterator[str]:
    """Reasons to doubt all the scores."""
    yield from dict.fromkeys(text for r in stats.in_view for text in judge_warnings(stats.study, r))
    if stats.shown.classic:
        yield t("Classic intervals are too narrow on few or mostly perfect scores.")


def overview(stats: Statistics, width: int, height: int, *, hurried: bool) -> list[Block]:
    """The fullest overview that fits a screen of this size, or else the briefest.

    `hurried` leaves out coverage and the contracts, which are slow the first time in a large study.
    """
    for limits in _FULLEST_FIRST:
        blocks = [*_scores_and_agreement(stats, limits), heading(t("Contracts"))]
        if not hurried and stats.coverage.exists:
            blocks.insert(0, headline(coverage.summary(stats.coverage), most_lines=limits.lines))
        if hurried:
            blocks.append(muted(t("Working out the figures…")))
        else:
            blocks += contracts(stats, limits.lines)
        if limits.pairs is None:
            blocks += ab_tests(stats)
        if len(lay_out(blocks, width, tight=not limits.tests)) <= height:
            break
    return blocks


def _scores_and_agreement(stats: Statistics, limits: _Limits) -> Iterator[Block]:
    if (ranking := stats.ranking) is None:
        yield no_verdicts()
    else:
        yield headline(arms.headline_text(ranking))
        if ranking.scored or any(score.n for score in ranking.elsewhere):
            yield arms.score_table(ranking)
        doubts = chain(
            arms.incomplete_warnings(ranking),
            arms.overlap_warning(ranking),
            arms.too_few_warning(ranking),
            arms.trade_off_warnings([c for c in ranking.comparisons if c.winner]),
            warnings(stats),
        )
        yield from (warning(text, most_lines=limits.lines) for text in doubts)
        if ranking.elsewhere:
            text = t("* On another tree. The Runs tab compares trees.")
            yield muted(text, most_lines=limits.lines)
        if limits.tests:
            yield from arms.paired_tests(ranking)
    pairs = stats.agreements[: limits.pairs]
    more = len(stats.agreements) - len(pairs)
    yield heading(t("Agreement ({n} more in its tab)", n=more) if more else t("Agreement"))
    if pairs or not stats.ratings.agreements:
        yield from raters.agreement_summary(pairs, in_words=limits.tests)
    for pair in stats.ratings.agreements[: limits.pairs]:
        yield Note(ratings.statement(pair), most_lines=limits.lines)


def contracts(stats: Statistics, most_lines: int | None = None) -> Iterator[Note]:
    if not (results := contract_views(stats.study)):
        yield muted(t("This study has no contracts."))
    said: set[str] = set()
    for result in results:
        if most_lines is None:
            yield from result.notes
        else:
            yield _in_brief(result)._replace(most_lines=most_lines)
            fresh = [text for text in result.warnings if text not in said]
            said.update(fresh)
            yield from (warning(text, most_lines=most_lines) for text in fresh)


def _in_brief(result: ContractView) -> Note:
    """A contract in one note. The main facts come first, since the end may be cut off."""
    head = result.notes[0]
    parts = [head.text]
    if result.needed:
        parts.append(tn("about {n} more review", "about {n} more reviews", result.needed))
    why = result.next_step if result.sample is None else result.outcome.reason
    parts.append(sentences([*result.evidence, why or result.claim]))
    return Note(" · ".join(parts), head.tone if head.tone in SIGNS else Tone.OPEN)


def ab_tests(stats: Statistics) -> Iterator[Note]:
    if stats.ab_tests:
        yield heading(t("A/B tests"))
        yield from (Note(ab_statement(result)) for result in stats.ab_tests)


def arms_page(stats: Statistics) -> Iterator[Block]:
    if stats.ranking is None:
        yield no_verdicts()
    else:
        yield from arms.ranking_blocks(stats.ranking)
        yield from map(warning, warnings(stats))
        yield from arms.paired_tests(stats.ranking)
        yield arms.legend()
    yield from ab_tests(stats)


def criteria_page(stats: Statistics, *, for_sets: bool = False) -> Iterable[Block]:
    blocks = criteria.label_set_blocks if for_sets else criteria.criteria_blocks
    return blocks(stats.ranking, stats.rubric.weighted) if stats.ranking else [no_verdicts()]


def by_criterion(stats: Statistics, ranking: Ranking) -> Iterator[Block]:
    """The criteria tables of labels and of label sets, where those have scores."""
    if ranking.scored:
        yield from criteria.criteria_blocks(ranking, stats.rubric.weighted)
    if ranking.has_label_sets:
        yield from criteria.label_set_blocks(ranking, stats.rubric.weighted)


def pair_details(stats: Statistics, pair: Agreement) -> Iterator[Block]:
    of_sets = next((other for other in stats.set_agreements if other.ids == pair.ids), None)
    return raters.agreement_blocks(pair, of_sets)


def agreement_page(stats: Statistics) -> Iterator[Block]:
    """The chosen pair by criterion, then every pair in brief."""
    if not (pairs := stats.agreements):
        yield from [] if stats.ratings.agreements else [raters.no_agreement()]
        yield from ratings.ratings_blocks(stats.ratings)
        return
    chosen = next((pair for pair in pairs if pair.ids == stats.shown.pair), pairs[0])
    yield from pair_details(stats, chosen)
    yield raters.agreement_legend()
    if len(pairs) > 1:
        yield heading(t("All pairs"))
        yield from raters.agreement_summary(pairs)
    yield from ratings.ratings_blocks(stats.ratings)


def raters_page(stats: Statistics, *, explain_gaps: bool = True) -> Iterator[Block]:
    """The checks on raters. One that cannot be made yet appears only with `explain_gaps`."""
    groups = stats.groups
    checks: list[tuple[str, list[Block], str]] = [
        (
            t("Rankings of the arms"),
            [raters.rank_note(*pair) for pair in stats.ranks],
            t("This needs two raters who have scored the same two or more arms."),
        ),
        (
            t("Position bias"),
            list(map(raters.bias_note, stats.biases)),
            t("This needs labels that were rated side by side, with one ahead of the others."),
        ),
        (
            t("Repeats"),
            [block for stability in stats.repeats for block in stability_blocks(stability)],
            t("Repeat a run on the Judge screen to see how stable each criterion is."),
        ),
        (
            t("All raters together"),
            list(raters.group_blocks(groups, stats.rubric.label_criteria)) if groups else [],
            t("Krippendorff's alpha needs three raters on the same labels."),
        ),
    ]
    for title, blocks, gap in checks:
        if blocks or explain_gaps:
            yield heading(title)
            yield from blocks or [muted(gap)]


def status_page(stats: Statistics, *, details: bool) -> Iterator[Block]:
    """The text of `labeltui status`. `details` adds each criterion."""
    yield muted(f"{stats.study.name} · {stats.rubric.version} · {scope(stats)}")
    if len(stats.lineup.arms) > MAX_ARMS and not stats.shown.arms:
        text = t("Only the first {n} arms are compared. Choose others with --arm.", n=MAX_ARMS)
        yield warning(text)
    if not (stats.rankings or stats.ratings.arms):
        yield no_verdicts()
    yield from map(warning, map(conflict_words, fix_conflicts(stats.study)))
    yield from map(warning, warnings(stats))
    if stats.coverage.exists:
        yield heading(t("Coverage"))
        yield from coverage_page.coverage_blocks(stats.coverage)
    for ranking in stats.rankings:
        yield heading(scores_title(ranking))
        yield from arms.ranking_blocks(ranking)
        yield from arms.paired_tests(ranking)
        if details:
            yield from by_criterion(stats, ranking)
    if stats.rankings:
        yield arms.legend()
    yield from ab_tests(stats)
    if (pairs := stats.agreements) or not stats.ratings.agreements:
        yield heading(t("Agreement"))
        yield from raters.agreement_summary(pairs, in_words=not details)
    if details and pairs:
        for pair in pairs:
            yield from pair_details(stats, pair)
        yield raters.agreement_legend()
    yield from ratings.ratings_blocks(stats.ratings)
    yield from raters_page(stats, explain_gaps=False)
    yield heading(t("Contracts"))
    yield from contracts(stats)
