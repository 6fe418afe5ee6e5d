"""Why an arm loses: each criterion against each arm, for labels and for label sets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from labeltui.model.rubric import Criterion
from labeltui.model.tree import Arm, Origin
from labeltui.study import comparing
from labeltui.study.comparing import AnswerGrid, Comparison, Ranking, mean_of_known
from labeltui.text.catalogue import listed, t
from labeltui.text.page import Block, Note, Table, TableCell
from labeltui.views import figures
from labeltui.views.figures import heading, headline, muted, percent, quoted, warning
from labeltui.views.stats import arms

# Above these limits, counts do not fit 80 columns, so shares are shown.
_MOST_ANSWERS, _MOST_ARMS = 99, 6


def criterion_title(criterion: Criterion, *, as_fault: bool = False) -> str:
    name = criterion.fault_name if as_fault else str(criterion.name)
    return f"{name} !" if criterion.fatal else name


def criteria_blocks(ranking: Ranking, weighted: bool, *, by_arm: bool = True) -> Iterator[Block]:
    if not ranking.scored:
        yield headline(arms.score_line(ranking))
        return
    yield headline(_title(ranking, weighted))
    yield _table(ranking, ranking.grids, weighted, by_arm)
    if by_arm:
        yield from _biggest_losses(ranking)
        yield from map(warning, arms.trade_off_warnings(ranking.comparisons))
    yield muted(t("Serious faults end in “!”. A dash: nothing answered."))


def _title(ranking: Ranking, weighted: bool) -> str:
    if weighted:
        return t("The mean score on each criterion, out of 100")
    if ranking.scorer.is_consensus:
        return t("How many of all the judges' verdicts find each fault")
    return t("How many labels have each fault")


def fault_table(ranking: Ranking, weighted: bool) -> list[Block]:
    """The table alone, for a first view."""
    table = _table(ranking, ranking.grids, weighted, by_arm=True)
    rows = table.rows[: len(ranking.grids[0].criteria)]
    legend = [muted(t("! marks a serious fault."))] * any(
        criterion.fatal for criterion in ranking.grids[0].criteria
    )
    return [heading(_title(ranking, weighted)), replace(table, rows=rows), *legend]


def common_faults(grids: Sequence[AnswerGrid], arm: Arm) -> list[tuple[Criterion, int, int]]:
    """Each criterion that fails at all, with its failing and its given answers, the most first."""
    grids = [grid.narrowed(arms=[arm]) for grid in grids]
    answered, faults, _ = comparing.by_arm_and_criterion(grids)
    found = zip(grids[0].criteria, faults[0].tolist(), answered[0].tolist(), strict=True)
    return sorted((each for each in found if each[1]), key=lambda each: -each[1])


def fault_line(ranking: Ranking, *, compare: bool) -> str:
    """Why the arm furthest behind loses, or else the most common fault. Empty if there is none."""
    if compare and (losses := list(_losses(ranking))):
        pair, criterion, _, _ = max(losses, key=lambda each: each[0].difference)
        facts = {"a": quoted(pair.a), "b": quoted(pair.b), "fault": criterion.fault_name}
        return t("{b} is furthest behind {a} on “{fault}”.", **facts)
    for criterion, k, n in common_faults(ranking.grids, report_arm(ranking)):
        count = figures.k_of_n(k, n)
        return t("Most common: “{fault}” ({count}).", fault=criterion.fault_name, count=count)
    return ""


def report_arm(ranking: Ranking) -> Arm:
    """The first that is scored. Fixes come last, since their new wordings seldom are."""
    return min((score.arm for score in ranking.scored), key=lambda a: a.origin is Origin.FIXES)


def label_set_line(ranking: Ranking, *, by_arm: bool) -> str:
    rated = [s for s in (*ranking.scores, *ranking.elsewhere) if s.set_rate is not None]
    rated = [s for s in rated if s.arm.origin is not Origin.FIXES] or rated
    best = max(score.set_rate or 0 for score in rated)
    top = [score.arm for score in rated if score.set_rate == best]
    own = next((score.arm for score in rated if score in ranking.scores), None)
    if own and not by_arm:
        faults = listed(c.fault_name for c, _, _ in common_faults(ranking.set_grids, own))
        if faults:
            return t("Read side by side: {faults}.", faults=faults)
        return t("Read side by side, the labels show no fault.")
    if len(top) == len(rated) > 1:
        return t("Read side by side, every arm's labels score {score}.", score=percent(best))
    facts = {"arms": figures.quoted(*top), "score": percent(best)}
    return t("Best when read side by side, at {score}: {arms}.", **facts)


def label_set_blocks(ranking: Ranking, weighted: bool, *, by_arm: bool = True) -> Iterator[Block]:
    grids = ranking.set_grids
    if not grids[0].criteria:
        yield muted(t("This rubric has no criteria for label sets."))
        return
    level = grids[0].subjects[0].level
    rated = [s for s in (*ranking.scores, *ranking.elsewhere) if s.set_rate is not None]
    if not rated:
        text = t(
            "The label sets of level {level} have no scores by {rater}. Review them, or run a"
            " judge.",
            rater=figures.scorer_title(ranking.scorer),
            level=level,
        )
        yield muted(text)
        return
    about = t("These are the labels of level {level}. One set gives no range or test.", level=level)
    yield headline(label_set_line(ranking, by_arm=by_arm))
    yield muted(about)
    yield _table(ranking, grids, weighted, by_arm)
    yield from map(warning, arms.incomplete_warnings(ranking, by_arm=by_arm))
    yield from map(warning, arms.label_set_warning(ranking) if by_arm else ())
    for score in ranking.elsewhere:
        if score.set_rate is not None:
            facts = {"arm": score.arm.name, "rate": percent(score.set_rate)}
            yield Note(t("On another tree, the label set of {arm} scores {rate}.", **facts))


def failing_labels(
    ranking: Ranking, grids: Sequence[AnswerGrid], criterion: Criterion, arm: Arm, title: str
) -> figures.Drilldown:
    """Those below full marks, the lowest first."""
    column = list(grids[0].criteria).index(criterion)
    own = mean_of_known([grid.narrowed(arms=[arm]).values[:, 0, column] for grid in grids])
    failing = np.argsort(own, kind="stable")[: (own < 1).sum()]
    labels = [(grids[0].subjects[i], arm) for i in failing.tolist()]
    return figures.Drilldown(title, [criterion], ranking.scorer.raters, labels)


def _table(ranking: Ranking, grids: Sequence[AnswerGrid], weighted: bool, by_arm: bool) -> Table:
    shown = [score.arm for score in ranking.scores]
    grids = [grid.narrowed(arms=shown) for grid in grids]
    subjects = grids[0].subjects
    for_set = subjects[0].is_set
    answered, faults, means = comparing.by_arm_and_criterion(grids)
    counts_fit = not by_arm or (answered.max() <= _MOST_ANSWERS and len(shown) <= _MOST_ARMS)

    def cell(arm: int, criterion: int) -> str:
        k, n = faults[arm, criterion], answered[arm, criterion]
        if not n:
            return "-"
        if weighted:
            return f"{100 * means[arm, criterion]:.0f}"
        if for_set and len(grids) == 1:
            return "✗" if k else "✓"
        return f"{k}/{n}" if counts_fit else percent(k / n)

    rows, links = [], dict[TableCell, object]()
    for row, criterion in enumerate(grids[0].criteria):
        title = criterion_title(criterion, as_fault=not (weighted or for_set))
        rows.append([title, *(cell(i, row) for i in range(len(shown)))])
        name = str(criterion.name) if weighted else criterion.fault_name
        for column, arm in enumerate(shown, start=1):
            about = f"{name} · {arm.name}" if by_arm else name
            links[row, column] = failing_labels(ranking, grids, criterion, arm, about)
    totals = [score.set_rate if for_set else score.mean for score in ranking.scores]
    rows.append([t("Score"), *(percent(total, "-") for total in totals)])
    if not for_set:
        rows.append([t("Judged"), *map(arms.judged_share, ranking.scores)])
    titles = [arm.name if by_arm else figures.version_name(arm) for arm in shown]
    if not by_arm and len(shown) == 1:
        titles = [t("Labels")]
    return Table([t("Criterion"), *titles], rows, links=links)


def _losses(ranking: Ranking) -> Iterator[tuple[Comparison, Criterion, int, int]]:
    """For each arm behind the leader, the widest gap in the table: worse in k of n clusters."""
    criteria = ranking.grids[0].criteria
    points = np.abs([criterion.points for criterion in criteria])
    for pair in ranking.comparisons:
        if pair.a.id != ranking.scores[0].arm.id or not pair.difference:
            continue
        values = [grid.narrowed(arms=(pair.a, pair.b)).values for grid in ranking.grids]
        gaps = mean_of_known([v[:, 0] - v[:, 1] for v in values])
        widths = np.nansum(gaps, axis=0).round(6)
        worst = max(range(len(criteria)), key=lambda each: (widths[each], points[each]))
        own = comparing.known(gaps[:, worst])
        yield pair, criteria[worst], int((own > 0).sum()), own.size


def _biggest_losses(ranking: Ranking) -> Iterator[Note]:
    for pair, criterion, k, n in _losses(ranking):
        text = t(
            "{b} loses most to {a} on “{criterion}”: it is worse in {k:,} of {n:,} clusters.",
            a=quoted(pair.a),
            b=quoted(pair.b),
            criterion=criterion.fault_name,
            k=k,
            n=n,
        )
        yield Note(text)
