"""Why an arm loses: each criterion against each arm, for labels and for label sets."""

from collections.abc import Iterator, Sequence

import numpy as np

from labeltui.model.rubric import Criterion
from labeltui.study import comparing
from labeltui.study.comparing import AnswerGrid, Ranking, mean_of_known
from labeltui.text.catalogue import t
from labeltui.text.page import Block, Note, Table, TableCell
from labeltui.views import figures
from labeltui.views.figures import decimal, headline, muted, warning
from labeltui.views.stats import arms

# Above these limits, counts do not fit 80 columns, so shares are shown.
_MOST_ANSWERS, _MOST_ARMS = 99, 6


def criterion_title(criterion: Criterion, *, as_fault: bool = False) -> str:
    name = criterion.fault_name if as_fault else str(criterion.name)
    return f"{name} !" if criterion.fatal else name


def criteria_blocks(ranking: Ranking, weighted: bool) -> Iterator[Block]:
    if not ranking.scored:
        yield headline(arms.headline_text(ranking))
        return
    if weighted:
        yield headline(t("Mean score out of 100, by criterion and arm."))
    elif ranking.scorer.is_consensus:
        yield headline(t("Failing verdicts of all the judges, by criterion and arm."))
    else:
        yield headline(t("Clusters that fail, by criterion and arm."))
    yield _table(ranking, ranking.grids, weighted)
    yield from _biggest_losses(ranking)
    yield from map(warning, arms.trade_off_warnings(ranking.comparisons))
    yield muted(t("Fatal criteria end in “!”. A dash: nothing answered."))


def label_set_blocks(ranking: Ranking, weighted: bool) -> Iterator[Block]:
    grids = ranking.set_grids
    if not grids[0].criteria:
        yield muted(t("This rubric has no criteria for label sets."))
        return
    level = grids[0].subjects[0].level
    rated = [s for s in (*ranking.scores, *ranking.elsewhere) if s.set_rate is not None]
    if not rated:
        text = t(
            "{rater} has not scored the label sets of level {level}. Review them, or run a judge.",
            rater=figures.scorer_title(ranking.scorer),
            level=level,
        )
        yield muted(text)
        return
    best = max(score.set_rate or 0 for score in rated)
    text = t(
        "The label set of level {level} scores highest in {arms} ({rate}). An arm has only one,"
        " so there is no interval and no test.",
        level=level,
        arms=figures.names(score.arm for score in rated if score.set_rate == best),
        rate=decimal(best),
    )
    yield headline(text)
    yield _table(ranking, grids, weighted)
    yield from map(warning, arms.incomplete_warnings(ranking))
    yield from map(warning, arms.label_set_warning(ranking))
    for score in ranking.elsewhere:
        if score.set_rate is not None:
            facts = {"arm": score.arm.name, "rate": decimal(score.set_rate)}
            yield Note(t("On another tree, the label set of {arm} scores {rate}.", **facts))


def _table(ranking: Ranking, grids: Sequence[AnswerGrid], weighted: bool) -> Table:
    shown = [score.arm for score in ranking.scores]
    grids = [grid.narrowed(arms=shown) for grid in grids]
    subjects = grids[0].subjects
    for_set = subjects[0].is_set
    answered, faults, means = comparing.by_arm_and_criterion(grids)
    values = mean_of_known([grid.values for grid in grids])
    counts_fit = answered.max() <= _MOST_ANSWERS and len(shown) <= _MOST_ARMS

    def cell(arm: int, criterion: int) -> str:
        k, n = faults[arm, criterion], answered[arm, criterion]
        if not n:
            return "-"
        if weighted:
            return f"{100 * means[arm, criterion]:.0f}"
        if for_set and len(grids) == 1:
            return "✗" if k else "✓"
        return f"{k}/{n}" if counts_fit else figures.percent(k / n)

    rows, links = [], dict[TableCell, object]()
    for row, criterion in enumerate(grids[0].criteria):
        title = criterion_title(criterion, as_fault=not (weighted or for_set))
        rows.append([title, *(cell(i, row) for i in range(len(shown)))])
        for column, arm in enumerate(shown):
            own = values[:, column, row]
            failing = np.argsort(own, kind="stable")[: (own < 1).sum()]
            links[row, column + 1] = figures.Drilldown(
                f"{criterion.name if weighted else criterion.fault_name} · {arm.name}",
                [criterion],
                ranking.scorer.raters,
                [(subjects[i], arm) for i in failing.tolist()],
            )
    totals = [score.set_rate if for_set else score.mean for score in ranking.scores]
    rows.append([t("Score"), *(decimal(total, "-") for total in totals)])
    if not for_set:
        rows.append([t("Judged"), *map(arms.judged_share, ranking.scores)])
    return Table([t("Criterion"), *(arm.name for arm in shown)], rows, links=links)


def _biggest_losses(ranking: Ranking) -> Iterator[Note]:
    """For each arm behind the leader, the criterion on which it loses the most points."""
    criteria = ranking.grids[0].criteria
    points = np.abs([criterion.points for criterion in criteria])
    for pair in ranking.comparisons:
        if pair.a.id != ranking.scores[0].arm.id or not pair.difference:
            continue
        values = [grid.narrowed(arms=(pair.a, pair.b)).values for grid in ranking.grids]
        gaps = mean_of_known([v[:, 0] - v[:, 1] for v in values])
        worst = int((np.nansum(gaps, axis=0) * points).argmax())
        text = t(
            "{b} loses most to {a} on “{criterion}”: it is worse in {k:,} of {n:,} clusters.",
            a=pair.a.name,
            b=pair.b.name,
            criterion=criteria[worst].fault_name,
            k=int((gaps[:, worst] > 0).sum()),
            n=comparing.known(gaps[:, worst]).size,
        )
        yield Note(text)
