"""`labeltui status` as text and as JSON. In the JSON, `undefined` says why a figure is null."""

from collections.abc import Iterator
from typing import Any

from rich.cells import cell_len

from labeltui.model.rater import Rater
from labeltui.study import comparing, fixing
from labeltui.study.comparing import Agreement, Ranking, StatsFilter
from labeltui.study.core import Study
from labeltui.text.page import Tone, lay_out
from labeltui.views import ab_tests, contracts, coverage_json, experiments
from labeltui.views.stats import arms, headlines, raters, ratings, sections

Row = dict[str, Any]
_ONE_CLUSTER = "the classic interval needs two clusters"
_NO_FATAL = "no fatal criterion is answered"


def status_lines(
    study: Study, shown: StatsFilter, width: int, *, details: bool = False
) -> Iterator[str]:
    page = sections.status_page(comparing.statistics_of(study, shown), details=details)
    for line in lay_out(page, width):
        yield line.text
        if line.tone is Tone.HEADING:
            yield "─" * cell_len(line.text)


def status_data(study: Study, shown: StatsFilter | None = None) -> Row:
    stats = comparing.statistics_of(study, shown or StatsFilter())
    rankings = stats.rankings
    doubts = (f"{r.scorer.name}: {text}" for r in rankings for text in arms.ranking_warnings(r))
    return {
        "study": study.name,
        "rubric_version": stats.rubric.version,
        "level": stats.shown.level,
        "interval": "classic" if stats.shown.classic else "bounded",
        "headline": _headline(stats),
        "headlines": [
            {"rater": r.scorer.name, "statement": arms.headline_text(r)} for r in rankings
        ],
        "warnings": [*sections.warnings(stats), *doubts],
        "raters": [_rater(study, rater) for rater in stats.in_view],
        "arms": [_arm(r, s) for r in rankings for s in (*r.scores, *r.elsewhere) if s.n],
        "label_sets": [row for r in rankings for row in _label_sets(r)],
        "comparisons": [row for r in rankings for row in _comparisons(r)],
        "criteria": [row for r in rankings for row in _criteria(r)],
        "agreement": [
            *map(_agreement, stats.agreements),
            *map(_on_scores, stats.ratings.agreements),
        ],
        "ratings": list(map(_rated, stats.ratings.arms)),
        "label_set_agreement": list(map(_agreement, stats.set_agreements)),
        "alpha": list(map(_group, stats.groups)),
        "rankings": [_ranks(*pair) for pair in stats.ranks],
        "position_bias": list(map(_bias, stats.biases)),
        "repeats": [experiments.stability_json(repeat) for repeat in stats.repeats],
        "ab_tests": ab_tests.ab_json(stats.ab_tests),
        **coverage_json.status_part(stats.coverage),
        "contracts": [result.as_json() for result in contracts.contract_views(study)],
        "fix_conflicts": [conflict.as_json() for conflict in fixing.fix_conflicts(study)],
    }


def _headline(stats: comparing.Statistics) -> str:
    if stats.ratings.arms and not (stats.ranking and stats.ranking.scored):
        return headlines.ratings_answer(stats.ratings.arms)
    return arms.headline_text(stats.ranking) if stats.ranking else headlines.no_answer()


def _rater(study: Study, rater: Rater) -> Row:
    count = comparing.objections(study, rater)
    row = {"rater": rater.name, "rater_kind": rater.kind, "role": rater.role, **count._asdict()}
    return row | {"objects_to_almost_nothing": count.almost_nothing}


def _with_reasons(row: Row, **reasons: str) -> Row:
    return row | {"undefined": {key: why for key, why in reasons.items() if row[key] is None}}


def _arm(ranking: Ranking, score: comparing.ArmScore) -> Row:
    low, high = score.interval or (None, None)
    row = {
        "arm": score.arm.name,
        "rater": ranking.scorer.name,
        "rater_kind": ranking.scorer.raters[0].kind,
        "n": score.n,
        "clusters": score.clusters,
        "unjudged": score.unjudged,
        "arguments": score.arguments,
        "unclustered": score.arm.unclustered,
        "mean": score.mean,
        "low": low,
        "high": high,
        "fatal_rate": score.fatal_rate,
        "wins": score.wins,
        "partial": score.partial,
        "current_tree": score in ranking.scores,
    }
    unrecorded = "it was not recorded; import the arm's source again"
    no_interval = {"low": _ONE_CLUSTER, "high": _ONE_CLUSTER}
    return _with_reasons(row, **no_interval, fatal_rate=_NO_FATAL, unclustered=unrecorded)


def _label_sets(ranking: Ranking) -> Iterator[Row]:
    for score in (*ranking.scores, *ranking.elsewhere):
        if score.set_rate is not None:
            row = {
                "arm": score.arm.name,
                "rater": ranking.scorer.name,
                "level": ranking.set_grids[0].subjects[0].level,
                "score_rate": score.set_rate,
                "fatal": None if score.set_fatal is None else score.set_fatal > 0,
                "current_tree": score in ranking.scores,
            }
            yield _with_reasons(row, fatal=_NO_FATAL)


def _comparisons(ranking: Ranking) -> Iterator[Row]:
    rater = {"rater": ranking.scorer.name}
    yield from (rater | _paired(pair) for pair in ranking.comparisons)
    for a, b in arms.unpaired(ranking):
        row = {
            "a": a.arm.name,
            "b": b.arm.name,
            "paired": False,
            "overlap": comparing.overlap(a, b),
            "p": None,
            "winner": None,
            "statement": arms.unpaired_statement(a, b),
        }
        yield rater | _with_reasons(row, p="arms on different trees cannot be paired")


def _paired(pair: comparing.Comparison) -> Row:
    row = {
        "a": pair.a.name,
        "b": pair.b.name,
        "paired": True,
        "overlap": pair.overlap,
        "p": pair.p,
        "winner": pair.winner.name if pair.winner else None,
        "p_uncorrected": pair.p_raw,
        "declared": pair.declared,
        "n": pair.n,
        "difference": pair.difference,
        "labels_differ": pair.labels_differ,
        "a_ahead": pair.a_ahead,
        "b_ahead": pair.b_ahead,
        "too_few": pair.too_few,
        "trade_off": pair.trade_off,
        "statement": arms.comparison_statement(pair),
    }
    return _with_reasons(row, overlap=_ONE_CLUSTER)


def _criteria(ranking: Ranking) -> Iterator[Row]:
    for grids in (ranking.grids, ranking.set_grids):
        answered, failing, means = comparing.by_arm_and_criterion(grids)
        for i, arm in enumerate(grids[0].arms):
            for j, criterion in enumerate(grids[0].criteria):
                if answered[i, j]:
                    yield {
                        "arm": arm.name,
                        "rater": ranking.scorer.name,
                        "criterion": criterion.id,
                        "answered": int(answered[i, j]),
                        "failing": int(failing[i, j]),
                        "mean": float(means[i, j]),
                    }


def _tally(tally: comparing.Tally) -> Row:
    counts = tally.counts
    low, high = tally.kappa_interval() or (None, None)
    row = {
        "clusters": tally.clusters,
        "n": counts.n,
        "faults": counts.faults,
        **counts._asdict(),
        "raw": counts.raw,
        "never_objecting": counts.never_objecting,
        "kappa": counts.kappa,
        "kappa_low": low,
        "kappa_high": high,
        "ac1": counts.ac1,
    }
    same = "both raters gave one and the same answer throughout"
    no_interval = same if counts.kappa is None else "an interval needs two clusters"
    return _with_reasons(row, kappa=same, kappa_low=no_interval, kappa_high=no_interval)


def _agreement(pair: Agreement) -> Row:
    return {
        "rater": pair.rater.name,
        "reference": pair.reference.name,
        "about": "criteria",
        "statement": raters.agreement_statement(pair),
        **_tally(pair.overall),
        "assisted": pair.assisted,
        "unchecked": sum(pair.unchecked.values()),
        "examples_left_out": pair.examples,
        **({} if pair.score_gap is None else {"score_gap": pair.score_gap}),
        **({"fatal": _tally(pair.fatal)} if pair.fatal.counts.n else {}),
        "criteria": [
            {"criterion": key} | _tally(tally)
            for key, tally in pair.criteria.items()
            if tally.counts.n
        ],
    }


def _on_scores(pair: comparing.ScoreAgreement) -> Row:
    people = pair.people[0].name if len(pair.people) == 1 else "people"
    return {
        "rater": pair.rater.name if pair.rater else "one person",
        "reference": people if pair.rater else "the others",
        "about": "fit" if pair.of_fit else "scores",
        "statement": ratings.statement(pair),
        **_tally(pair.tally),
        "assisted": pair.tally.clusters,
        "examples_left_out": 0,
        "criteria": [],
        "rho": pair.rho,
    }


def _rated(own: comparing.ArmRatings) -> Row:
    figures = {key: value for key, value in own._asdict().items() if key != "of_fit"}
    return figures | {"arm": own.arm.name, "about": "fit" if own.of_fit else "scores"}


def _group(group: comparing.GroupAgreement) -> Row:
    why = "the shared answers do not vary"
    row = {
        "raters": [rater.name for rater in group.raters],
        "clusters": group.clusters,
        "alpha": group.overall,
        "statement": raters.group_statement(group),
        "criteria": [
            _with_reasons({"criterion": key, "alpha": alpha}, alpha=why)
            for key, alpha in group.criteria.items()
        ],
    }
    return _with_reasons(row, alpha=why)


def _ranks(ranks: comparing.RankAgreement, pair: Agreement) -> Row:
    row = ranks._asdict() | {
        "rater": ranks.rater.name,
        "reference": ranks.reference.name,
        "grade": ranks.grade,
        "split_on": [criterion.id for criterion, _ in raters.split_criteria(pair)],
        "statement": raters.rank_statement(ranks),
    }
    tied = "one rater ties all the arms"
    return _with_reasons(row, tau=tied, rho=tied, grade=tied)


def _bias(bias: comparing.PositionBias) -> Row:
    counts = {"n": bias.n, "first_won": bias.first_won, "chance": bias.chance, "p": bias.p}
    return {"rater": bias.rater.name, **counts, "statement": raters.bias_statement(bias)}
