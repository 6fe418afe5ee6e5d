"""Whole pages: the details of the Stats screen, which `status` and the report put together."""

from collections.abc import Iterable, Iterator, Sequence

from labeltui.model.lineup import MAX_ARMS
from labeltui.study.ab import AbResult
from labeltui.study.comparing import Agreement, Ranking, Statistics
from labeltui.study.fixing import fix_conflicts
from labeltui.text.catalogue import t
from labeltui.text.page import Block, Note, Tone
from labeltui.views import coverage_page
from labeltui.views.ab_tests import ab_page
from labeltui.views.contract_card import card_of
from labeltui.views.contracts import contract_views, contracts_line
from labeltui.views.experiments import stability_blocks
from labeltui.views.figures import heading, headline, muted, scorer_title, warning
from labeltui.views.fixes import conflict_words
from labeltui.views.judges import judge_warnings
from labeltui.views.stats import arms, criteria, headlines, raters, ratings, trust


def scope(stats: Statistics) -> str:
    """What the figures are about, in a few words."""
    shown, all_arms = stats.shown, stats.lineup.arms
    parts = [t("All levels") if shown.level is None else t("Level {level}", level=shown.level)]
    if (k := len(shown.chosen_arms(all_arms))) < len(all_arms):
        parts.append(t("{k} of {n} arms", k=k, n=len(all_arms)))
    if shown.classic:
        parts.append(t("classic ranges"))
    return " · ".join(parts)


def scores_title(ranking: Ranking) -> str:
    if ranking.scorer.is_viewer:
        return t("Your scores")
    return t("Scores by {rater}", rater=scorer_title(ranking.scorer))


def no_verdicts() -> Note:
    return headline(headlines.no_answer())


def warnings(stats: Statistics) -> Iterator[str]:
    """Reasons to doubt all the scores."""
    yield from dict.fromkeys(text for r in stats.in_view for text in judge_warnings(stats.study, r))
    if stats.shown.classic:
        yield t("Classic ranges are too narrow on few or mostly perfect scores.")


def opening(stats: Statistics) -> Iterator[Note]:
    """The answers that Stats opens with, for `status` and the report."""
    answer, *more = headlines.answer_parts(stats, stats.ab_tests) or [headlines.no_answer()]
    yield headline(answer)
    yield from map(Note, more)
    if judges := trust.overall_answer(stats):
        yield headline(judges)


def contracts(stats: Statistics, *, details: bool = False) -> Iterator[Note]:
    """Claim, state and next step. `details` gives the arithmetic instead."""
    if not (results := contract_views(stats.study)):
        yield muted(t("This study has no contracts."))
    for result in results:
        yield from result.notes if details else card_of(result).notes


def ab_tests(results: Sequence[AbResult], *, details: bool = False) -> Iterator[Block]:
    if results:
        yield heading(t("A/B tests"))
        yield from ab_page(results, details=details)


def ranking_blocks(stats: Statistics, ranking: Ranking, *, answer: bool = True) -> Iterator[Block]:
    by_arm = not stats.is_one_report
    if answer:
        compares = by_arm and ranking.comparisons
        text = headlines.score_outlook(ranking).text if compares else arms.score_line(ranking)
        yield headline(text)
    yield from arms.ranking_blocks(ranking, by_arm=by_arm)


def paired_tests(stats: Statistics, ranking: Ranking) -> Iterable[Block]:
    return () if stats.is_one_report else arms.paired_tests(ranking)


def legend(stats: Statistics, rankings: Sequence[Ranking]) -> Iterator[Note]:
    return arms.legend(rankings, by_arm=not stats.is_one_report)


def arms_page(stats: Statistics) -> Iterator[Block]:
    if stats.ranking is None:
        yield no_verdicts()
        return
    yield from ranking_blocks(stats, stats.ranking)
    yield from map(warning, warnings(stats))
    yield from paired_tests(stats, stats.ranking)
    yield from legend(stats, [stats.ranking])


def criteria_page(stats: Statistics, *, for_sets: bool = False) -> Iterable[Block]:
    blocks = criteria.label_set_blocks if for_sets else criteria.criteria_blocks
    if ranking := (for_sets and stats.set_ranking) or stats.ranking:
        return blocks(ranking, stats.rubric.weighted, by_arm=not stats.is_one_report)
    return [no_verdicts()]


def by_criterion(stats: Statistics, ranking: Ranking) -> Iterator[Block]:
    """The criteria tables of labels and of label sets, where those have scores."""
    weighted, by_arm = stats.rubric.weighted, not stats.is_one_report
    if ranking.scored:
        yield from criteria.criteria_blocks(ranking, weighted, by_arm=by_arm)
    if ranking.has_label_sets:
        yield from criteria.label_set_blocks(ranking, weighted, by_arm=by_arm)


def coverage_blocks(stats: Statistics) -> Iterator[Block]:
    return coverage_page.coverage_blocks(stats.coverage, by_arm=not stats.is_one_report)


def ratings_blocks(stats: Statistics) -> Iterator[Block]:
    return ratings.ratings_blocks(stats.ratings, by_arm=not stats.is_one_report)


def pair_details(stats: Statistics, pair: Agreement) -> Iterator[Block]:
    of_sets = next((other for other in stats.set_agreements if other.ids == pair.ids), None)
    return raters.agreement_blocks(pair, of_sets)


def agreement_page(stats: Statistics) -> Iterator[Block]:
    """The chosen pair by criterion, then every pair in brief."""
    if not (pairs := stats.agreements):
        yield from [] if stats.ratings.agreements else [raters.no_agreement()]
        yield from ratings_blocks(stats)
        return
    chosen = next((pair for pair in pairs if pair.ids == stats.shown.pair), pairs[0])
    yield from pair_details(stats, chosen)
    yield raters.agreement_legend()
    if len(pairs) > 1:
        yield heading(t("All pairs"))
        yield from raters.agreement_summary(pairs)
    yield from ratings_blocks(stats)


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
    for title, blocks, gap in checks[stats.is_one_report :]:
        if blocks or explain_gaps:
            yield heading(title)
            yield from blocks or [muted(gap)]


def status_page(stats: Statistics, *, details: bool) -> Iterator[Block]:
    """The text of `labeltui status`. `details` adds each criterion."""
    yield muted(f"{stats.study.name} · {stats.rubric.version} · {scope(stats)}")
    if len(stats.lineup.arms) > MAX_ARMS and not stats.shown.arms:
        text = t("Only the first {n} arms are compared. Choose others with --arm.", n=MAX_ARMS)
        yield warning(text)
    said = list(opening(stats))
    yield from said
    yield from map(warning, map(conflict_words, fix_conflicts(stats.study)))
    yield from map(warning, warnings(stats))
    if stats.coverage.exists:
        yield heading(t("Coverage"))
        yield from coverage_blocks(stats)
    for ranking in stats.rankings:
        yield heading(scores_title(ranking))
        is_said = headlines.score_outlook(ranking).text in (note.text for note in said)
        yield from ranking_blocks(stats, ranking, answer=not is_said)
        yield from paired_tests(stats, ranking)
        if details:
            yield from by_criterion(stats, ranking)
    if stats.rankings:
        yield from legend(stats, stats.rankings)
    yield from ab_tests(stats.ab_tests, details=details)
    if (pairs := stats.agreements) or not stats.ratings.agreements:
        yield heading(t("Agreement"))
        yield from raters.agreement_summary(pairs, in_words=not details)
    if details and pairs:
        for pair in pairs:
            yield from pair_details(stats, pair)
        yield raters.agreement_legend()
    yield from ratings_blocks(stats)
    yield from raters_page(stats, explain_gaps=False)
    yield heading(t("Contracts"))
    is_idle = stats.is_one_report and contracts_line(stats.study).tone is Tone.MUTED
    if is_idle and not details and contract_views(stats.study):
        yield muted(t("No judge is being tested. --details lists the contracts."))
    else:
        yield from contracts(stats, details=details)
