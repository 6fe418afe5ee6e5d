"""Whole pages: the tabs of the Stats screen, which `status` and the report put together."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from labeltui.model.lineup import MAX_ARMS
from labeltui.study.comparing import Agreement, Ranking, Statistics
from labeltui.study.fixing import fix_conflicts
from labeltui.text.catalogue import sentences, t, tn
from labeltui.text.page import SIGNS, Block, Note, Tone, lay_out
from labeltui.views.ab_tests import ab_statement
from labeltui.views.contracts import ContractView, contract_views
from labeltui.views.experiments import stability_blocks
from labeltui.views.figures import names, scorer_title
from labeltui.views.fixes import conflict_words
from labeltui.views.judges import judge_warnings
from labeltui.views.stats import arms, criteria, raters


class _Room(NamedTuple):
    """How much an overview may show. None is no limit."""

    pairs: int | None = None
    lines: int | None = None
    """For one warning or contract."""
    tests: bool = False


_EVER_BRIEFER = (
    _Room(tests=True),
    _Room(),
    *(_Room(*limits) for limits in ((4, None), (4, 2), (2, 2), (4, 1), (2, 1), (1, 1))),
)


def heading(text: str) -> Note:
    return Note(text, Tone.HEADING)


def scope(findings: Statistics) -> str:
    """What the figures are about, in a few words."""
    view = findings.view
    parts = [t("All levels") if view.level is None else t("Level {level}", level=view.level)]
    chosen, everything = len(view.chosen_arms(findings.lineup.arms)), len(findings.lineup.arms)
    if chosen < everything:
        parts.append(t("{k} of {n} arms", k=chosen, n=everything))
    if view.classic:
        parts.append(t("classic intervals"))
    return " · ".join(parts)


def no_verdicts() -> Note:
    return Note(t("No verdicts yet. Review some clusters, or run a judge."), Tone.HEADLINE)


def warnings(findings: Statistics) -> Iterator[Note]:
    """What casts doubt on the scores as a whole."""
    for rater in findings.in_view:
        yield from (Note(text, Tone.WARNING) for text in judge_warnings(findings.study, rater))
    if findings.view.classic:
        text = t("Classic intervals are too narrow on few or mostly perfect scores.")
        yield Note(text, Tone.WARNING)


def overview(findings: Statistics, width: int, height: int, *, hurried: bool) -> list[Block]:
    """The fullest overview that fits a screen of this size, or else the briefest.

    A `hurried` one does not wait for the contracts, whose first reading of a large study is slow.
    """
    for room in _EVER_BRIEFER:
        blocks = [*_scores_and_agreement(findings, room), heading(t("Contracts"))]
        if hurried:
            blocks.append(Note(t("Working out the figures…"), Tone.MUTED))
        else:
            blocks += contracts(findings, room.lines)
        if room.pairs is None:
            blocks += ab_tests(findings)
        if len(lay_out(blocks, width, tight=not room.tests)) <= height:
            break
    return blocks


def _scores_and_agreement(findings: Statistics, room: _Room) -> Iterator[Block]:
    ranking = findings.ranking
    if ranking is None:
        yield no_verdicts()
    else:
        yield Note(arms.headline(ranking), Tone.HEADLINE)
        if ranking.scored:
            yield arms.score_table(ranking)
        doubts = chain(
            arms.incomplete_warnings(ranking, elsewhere=False),
            arms.overlap_warning(ranking),
            arms.too_few_warning(ranking),
            arms.trade_off_warnings([c for c in ranking.comparisons if c.winner]),
            warnings(findings),
        )
        yield from (note._replace(most_lines=room.lines) for note in doubts)
        if others := names(score.arm for score in ranking.elsewhere):
            text = t("On other trees, in the Arms tab: {arms}.", arms=others)
            yield Note(text, Tone.MUTED, room.lines)
        if room.tests:
            yield from arms.paired_tests(ranking)
    more = len(findings.agreements) - len(findings.agreements[: room.pairs])
    yield heading(t("Agreement ({n} more in its tab)", n=more) if more else t("Agreement"))
    if room.tests:
        yield from (Note(raters.agreement_statement(pair)) for pair in findings.agreements)
    yield from agreement_summary(findings.agreements[: room.pairs])


def agreement_summary(pairs: Sequence[Agreement]) -> Iterator[Block]:
    yield raters.agreement_table(pairs) if pairs else raters.no_agreement()
    yield from raters.assisted_footnote(pairs)


def contracts(findings: Statistics, most_lines: int | None = None) -> Iterator[Note]:
    if not (results := contract_views(findings.study)):
        yield Note(t("This study has no contracts."), Tone.MUTED)
    said: set[str] = set()
    for result in results:
        if most_lines is None:
            yield from result.notes
        else:
            yield _in_brief(result)._replace(most_lines=most_lines)
            fresh = [warning for warning in result.warnings if warning not in said]
            said.update(fresh)
            yield from (Note(warning, Tone.WARNING, most_lines) for warning in fresh)


def _in_brief(result: ContractView) -> Note:
    """What matters most comes first, since the rest may be cut off."""
    head = result.notes[0]
    parts = [head.text]
    if result.needed:
        parts.append(tn("about {n} more review", "about {n} more reviews", result.needed))
    why = result.next_step if result.sample is None else result.outcome.reason
    parts.append(sentences([*result.evidence, why or result.claim]))
    return Note(" · ".join(parts), head.tone if head.tone in SIGNS else Tone.OPEN)


def ab_tests(findings: Statistics) -> Iterator[Note]:
    if findings.ab_tests:
        yield heading(t("A/B tests"))
        yield from (Note(ab_statement(result)) for result in findings.ab_tests)


def arms_page(findings: Statistics) -> Iterator[Block]:
    if findings.ranking is None:
        yield no_verdicts()
    else:
        yield from arms.ranking_blocks(findings.ranking)
        yield from warnings(findings)
        yield from arms.paired_tests(findings.ranking)
        yield arms.legend()
    yield from ab_tests(findings)


def criteria_page(findings: Statistics) -> Iterator[Block]:
    if findings.ranking is None:
        yield no_verdicts()
    else:
        yield from criteria.criteria_blocks(findings.ranking, weighted=findings.rubric.weighted)


def label_sets_page(findings: Statistics) -> Iterator[Block]:
    if findings.ranking is None:
        yield no_verdicts()
    else:
        yield from criteria.label_set_blocks(findings.ranking, weighted=findings.rubric.weighted)


def by_criterion(findings: Statistics, ranking: Ranking) -> Iterator[Block]:
    """For labels and for label sets, as far as they are scored."""
    if ranking.scored:
        yield from criteria.criteria_blocks(ranking, weighted=findings.rubric.weighted)
    if ranking.has_label_sets:
        yield from criteria.label_set_blocks(ranking, weighted=findings.rubric.weighted)


def pair_details(findings: Statistics, pair: Agreement) -> Iterator[Block]:
    of_sets = next((other for other in findings.set_agreements if other.ids == pair.ids), None)
    return raters.agreement_blocks(pair, of_sets)


def agreement_page(findings: Statistics) -> Iterator[Block]:
    """The chosen pair by criterion, then every pair in brief."""
    pairs = findings.agreements
    if not pairs:
        yield raters.no_agreement()
        return
    chosen = next((pair for pair in pairs if pair.ids == findings.view.pair), pairs[0])
    yield from pair_details(findings, chosen)
    yield raters.agreement_legend()
    if len(pairs) > 1:
        yield heading(t("All pairs"))
        yield from agreement_summary(findings.agreements)


def raters_page(findings: Statistics, *, explain_gaps: bool = True) -> Iterator[Block]:
    """Without `explain_gaps`, a check that cannot be made yet is left out."""
    groups = findings.groups
    checks: list[tuple[str, list[Block], str]] = [
        (
            t("Rankings of the arms"),
            [raters.rank_note(*pair) for pair in findings.ranks],
            t("This needs two raters who have scored the same two or more arms."),
        ),
        (
            t("Position bias"),
            list(map(raters.bias_note, findings.biases)),
            t("This needs labels that were rated side by side, with one ahead of the others."),
        ),
        (
            t("Repeats"),
            [block for stability in findings.repeats for block in stability_blocks(stability)],
            t("Repeat a run on the Judge screen to see how stable each criterion is."),
        ),
        (
            t("All raters together"),
            list(raters.group_blocks(groups, findings.rubric.label_criteria)) if groups else [],
            t("Krippendorff's alpha needs three raters on the same labels."),
        ),
    ]
    for title, blocks, gap in checks:
        if blocks or explain_gaps:
            yield heading(title)
            yield from blocks or [Note(gap, Tone.MUTED)]


def status_page(findings: Statistics, *, details: bool) -> Iterator[Block]:
    """With `details`, each criterion is there too."""
    yield Note(f"{findings.study.name} · {findings.rubric.version} · {scope(findings)}", Tone.MUTED)
    if len(findings.lineup.arms) > MAX_ARMS and not findings.view.arms:
        text = t("Only the first {n} arms are compared. Choose others with --arm.", n=MAX_ARMS)
        yield Note(text, Tone.WARNING)
    if not findings.rankings:
        yield no_verdicts()
    yield from (
        Note(conflict_words(conflict), Tone.WARNING) for conflict in fix_conflicts(findings.study)
    )
    yield from warnings(findings)
    for ranking in findings.rankings:
        yield heading(t("Scores by {rater}", rater=scorer_title(ranking.scorer)))
        yield from arms.ranking_blocks(ranking)
        yield from arms.paired_tests(ranking)
        if details:
            yield from by_criterion(findings, ranking)
    if findings.rankings:
        yield arms.legend()
    yield from ab_tests(findings)
    yield heading(t("Agreement"))
    if not details:
        yield from (Note(raters.agreement_statement(pair)) for pair in findings.agreements)
    yield from agreement_summary(findings.agreements)
    if details and findings.agreements:
        for pair in findings.agreements:
            yield from pair_details(findings, pair)
        yield raters.agreement_legend()
    yield from raters_page(findings, explain_gaps=False)
    yield heading(t("Contracts"))
    yield from contracts(findings)
