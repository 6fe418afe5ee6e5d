"""The ranking of arms, with its tests and warnings."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from labeltui.model.tree import Origin
from labeltui.study.comparing import ArmScore, Comparison, Ranking
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.text.page import Block, Note, Span, Table
from labeltui.views import figures
from labeltui.views.figures import decimal, muted, names, percent, quoted, warning

_MOST_LISTED = 3


def headline_text(ranking: Ranking) -> str:
    """For `status --json`, whose sentences keep their figures. Pages use `headlines`."""
    scored, n = ranking.scored, ranking.clusters
    if not scored:
        return figures.nothing_scored(ranking.scorer)
    if len(scored) == 1:
        facts: dict[str, object] = {"arm": scored[0].arm.name, "mean": decimal(scored[0].mean)}
        if scored[0].unjudged:
            facts |= {"k": n, "n": scored[0].clusters}
            return t(
                "{arm} scores {mean} on the {k:,} of its {n:,} clusters that are judged.", **facts
            )
        return tn(
            "{arm} scores {mean} on {n} cluster.",
            "{arm} scores {mean} on {n} clusters.",
            n,
            **facts,
        )
    best = max((score.arm for score in scored), key=lambda arm: len(ranking.beaten_by(arm)))
    beaten = ranking.beaten_by(best)
    if not beaten:
        return tn(
            "No arm is shown to be better ({n} cluster).",
            "No arm is shown to be better ({n} clusters).",
            n,
        )
    won = [c for c in ranking.comparisons if c.winner and c.a.id == best.id]
    facts = {"arm": best.name, "others": names(beaten), "n": max(c.n for c in won)}
    if any(c.trade_off for c in won):
        return t("{arm} outscores {others}, but with a trade-off ({n:,} clusters).", **facts)
    if len(beaten) == len(scored) - 1 and len(beaten) > _MOST_LISTED:
        return t("{arm} is shown to be better than every other arm ({n:,} clusters).", **facts)
    if len(beaten) == len(scored) - 1:
        return t("{arm} is shown to be better than {others} ({n:,} clusters).", **facts)
    return t(
        "{arm} is shown to be better than {others}, but not to be the best ({n:,} clusters).",
        **facts,
    )


def score_line(ranking: Ranking) -> str:
    """Where there is nothing to rank: the score of one report, or of each of two runs."""
    scored = [score for score in (*ranking.scores, *ranking.elsewhere) if score.n]
    rater = figures.scorer_title(ranking.scorer)
    own = [score for score in scored if score.arm.origin is not Origin.FIXES] or scored
    if not own:
        return figures.nothing_scored(ranking.scorer)
    if len(own) > 1:
        scores = listed(f"{score.arm.name} {percent(score.mean)}" for score in own)
        return t("{scores}, by {rater}.", scores=scores, rater=rater)
    facts = {"rater": rater, "score": percent(own[0].mean), "range": range_text(own[0])}
    if own[0].interval is None:
        return t("{scores}, by {rater}.", scores=facts["score"], rater=rater)
    return t("The labels score {score} (likely range: {range}), by {rater}.", **facts)


def score_table(ranking: Ranking, *, by_arm: bool = True) -> Table:
    """One row for each arm, of every tree."""
    unpaired = ranking.elsewhere
    scores = [*ranking.scores, *unpaired]
    columns: dict[str, Sequence[str | Span]] = {}
    if by_arm:
        columns[t("Arm")] = [s.arm.name + " *" * (s in unpaired) for s in scores]
    elif len(scores) > 1:
        columns[t("Labels")] = [figures.version_name(s.arm) for s in scores]
    has_names = bool(columns)
    columns[t("Score")] = [percent(s.mean) for s in scores]
    columns[t("Likely range")] = list(map(range_text, scores))
    if any(s.interval for s in scores):
        columns[""] = [span_of(s) for s in scores]
    columns[t("Judged")] = [judged_share(s) for s in scores]
    if any(s.arm.unclustered for s in scores):
        columns[t("Left out")] = list(map(_left_out, scores))
    if any(s.fatal_rate is not None for s in scores):
        columns[t("Serious")] = [percent(s.fatal_rate, "-") for s in scores]
    if by_arm and len(ranking.scored) > 1:
        columns[t("Wins")] = [f"{s.wins:,}" if s.n and s not in unpaired else "-" for s in scores]
    if any(s.set_rate is not None for s in scores):
        columns[t("Set")] = [percent(s.set_rate, "-") for s in scores]
    rows = list(zip(*columns.values(), strict=True))
    return Table(list(columns), rows, left=(0,) * has_names, in_percent=True)


def judged_share(score: ArmScore) -> str:
    return f"{score.n:,}/{score.clusters:,}"


def _left_out(score: ArmScore) -> str:
    left_out = score.arm.unclustered
    return "?" if left_out is None else percent(left_out / score.arguments)


def range_text(score: ArmScore) -> str:
    if score.interval:
        return figures.percent_range(score.interval)
    return t("too few") if score.n else t("not scored")


def span_of(score: ArmScore) -> Span | str:
    if score.interval is None or score.mean is None:
        return ""
    low, high = figures.within_bounds(score.interval)
    return Span(low, score.mean, high)


def overlap_warning(ranking: Ranking) -> Iterator[str]:
    pairs = [c for c in ranking.comparisons if c.overlap]
    if not pairs:
        return
    decided = any(c.winner for c in pairs)
    everywhere = len(pairs) == len(ranking.comparisons)
    if everywhere and decided:
        yield t("The ranges all overlap, but the paired test is what decides.")
    elif everywhere:
        yield t("The ranges all overlap: the order of the scores alone proves nothing.")
    else:
        k, n = len(pairs), len(ranking.comparisons)
        titles = listed(f"{c.a.name} / {c.b.name}" for c in pairs)
        text = t("Ranges overlap: {pairs}.", pairs=titles)
        if k > _MOST_LISTED:
            text = t("Ranges overlap in {k} of {n} pairs of arms.", k=k, n=n)
        yield sentences([text, t("The paired test is what decides.") if decided else ""])


def too_few_warning(ranking: Ranking) -> Iterator[str]:
    pairs = ranking.comparisons
    if not pairs or not all(c.too_few for c in pairs):
        return
    needed = max(c.needed for c in pairs)
    if all(c.never for c in pairs):
        yield t(
            "Too few clusters to ever tell: labels differ in {k}, and a test needs {needed}.",
            k=max(c.could_differ for c in pairs),
            needed=needed,
        )
    else:
        k = max(c.scores_differ for c in pairs)
        yield t(
            "Too few clusters to tell: {k} were won or lost, and a test needs {needed}.",
            k=k,
            needed=needed,
        )


def trade_off_warnings(pairs: Sequence[Comparison]) -> Iterator[str]:
    for arm in dict.fromkeys(pair.a for pair in pairs):
        own = [pair for pair in pairs if pair.a is arm and pair.trade_off]
        if others := quoted(*(pair.b for pair in own if pair.more_fatal)):
            yield t(
                "Trade-off: {a} outscores {b} but has more serious faults.", a=quoted(arm), b=others
            )
        if others := quoted(*(pair.b for pair in own if pair.worse_coverage)):
            yield t("Trade-off: {a} outscores {b} but has worse coverage.", a=quoted(arm), b=others)


def label_set_warning(ranking: Ranking) -> Iterator[str]:
    sets = {s.arm: s.set_rate for s in ranking.scored if s.set_rate is not None}
    if len(sets) < 2:
        return
    means = {s.arm: s.mean for s in ranking.scored if s.arm in sets and s.mean is not None}
    by_labels, by_sets = (
        [arm for arm, value in values.items() if value > max(values.values()) - 1e-9]
        for values in (means, sets)
    )
    if not set(by_labels) & set(by_sets):
        yield t(
            "Ahead on single labels: {labels}. Ahead on the label set: {sets}.",
            labels=names(by_labels),
            sets=names(by_sets),
        )


def incomplete_warnings(ranking: Ranking, *, by_arm: bool = True) -> Iterator[str]:
    """Warn of what a mean leaves out: clusters without a score, and arguments in no cluster."""
    # By default another tree is scored only where it matches this one, which is no fair sample.
    others = [score for score in ranking.elsewhere if score.n]
    for score in (score for score in others if score.unjudged):
        yield t(
            "{k:,} of the {n:,} clusters of {arm} are not judged, so its mean may be far off.",
            k=score.unjudged,
            n=score.clusters,
            arm=score.arm.name,
        )
    scored = [*ranking.scored, *others]
    most = max((score.arguments for score in scored), default=0)
    for k, n in dict.fromkeys((score.arm.unclustered or 0, score.arguments) for score in scored):
        arms = names(s.arm for s in scored if (s.arm.unclustered or 0, s.arguments) == (k, n))
        if k:
            text = t(
                "{k:,} of {n:,} arguments are in no cluster, and no score counts them.", k=k, n=n
            )
            yield f"{arms}: {text}" if by_arm else text
        if n < most and by_arm:
            yield t(
                "{arms}: only {k:,} arguments, where another has {n:,}.", arms=arms, k=n, n=most
            )


def ranking_warnings(ranking: Ranking) -> Iterator[str]:
    yield from incomplete_warnings(ranking)
    if short := [score.arm for score in ranking.scored if score.n < ranking.clusters]:
        yield t(
            "Some labels of {arms} have no score yet, so the means rest on different clusters."
            " The tests use only those in common.",
            arms=names(short),
        )
    yield from overlap_warning(ranking)
    yield from too_few_warning(ranking)
    yield from trade_off_warnings(ranking.comparisons)
    yield from label_set_warning(ranking)


def ranking_blocks(ranking: Ranking, *, by_arm: bool = True) -> Iterator[Block]:
    """Without `by_arm`, for a single report, nothing is said of arms."""
    if ranking.scored or any(score.n for score in ranking.elsewhere):
        yield score_table(ranking, by_arm=by_arm)
    doubts = ranking_warnings(ranking) if by_arm else incomplete_warnings(ranking, by_arm=False)
    yield from map(warning, doubts)
    yield from _footnotes(ranking)


def paired_tests(ranking: Ranking) -> Iterator[Block]:
    if ranking.comparisons:
        header = [t("Paired test"), t("Against"), t("Lead"), t("Labels differ"), t("Won-lost"), "p"]
        rows = list(map(_test_row, ranking.comparisons))
        yield Table([*header, t("Result")], rows, left=(0, 1, 6))
        yield from _declaration(ranking)


def same_labels_note(ranking: Ranking) -> Iterator[Note]:
    """Else "Judged 8/48" would ask for 40 reviews that cannot change who wins."""
    unjudged = len(ranking.grids[0].subjects) - ranking.clusters
    if unjudged and ranking.is_compared:
        yield muted(t("Not judged: {n:,} with the same label in every arm.", n=unjudged))


def _footnotes(ranking: Ranking) -> Iterator[Note]:
    yield from same_labels_note(ranking)
    if ranking.left_to_compare and any(pair.winner for pair in ranking.comparisons):
        text = t(
            "Some clusters are not scored yet. Stopping because a winner has appeared makes a"
            " false one more likely."
        )
        yield muted(text)
    if ranking.uneven:
        text = t(
            "Left out of the consensus where they have not scored every arm: {judges}.",
            judges=listed(judge.name for judge in ranking.uneven),
        )
        yield warning(text)
    if any(score.partial for score in (*ranking.scores, *ranking.elsewhere)):
        yield muted(t("Some scores are partial: only answered criteria count."))
    unscored = [s.arm for s in ranking.elsewhere if not s.n and s.set_rate is None]
    if ranking.elsewhere:
        text = t(
            "* Clustered differently, so these scores name no winner. “Two runs” in Stats, or"
            " `labeltui diff OLD NEW --study STUDY`, compares them argument by argument."
        )
        yield muted(text)
    if unscored:
        text = t(
            "Not scored, and on another tree: {arms}. Switch to that tree to rate its labels.",
            arms=names(unscored),
        )
        yield muted(text)


def _test_row(pair: Comparison) -> list[str]:
    lead, differ = f"{100 * pair.difference:.1f}", f"{pair.labels_differ:,}"
    won_lost, p = f"{pair.a_ahead}-{pair.b_ahead}", figures.p_value(pair.p)
    return [pair.a.name, pair.b.name, lead, differ, won_lost, p, _result(pair)]


def _result(pair: Comparison) -> str:
    if pair.winner:
        return "✓ " + t("more than luck")
    if not pair.could_differ:
        return t("same labels")
    return t("too few") if pair.too_few else t("could be luck")


def _declaration(ranking: Ranking) -> Iterator[Note]:
    pair = next((c for c in ranking.comparisons if c.declared), None)
    if pair is None or ranking.declaration is None:
        return
    a, b = quoted(pair.a), quoted(pair.b)
    text = t(
        "{a} / {b} is the declared pair: its p is not corrected for the other pairs.", a=a, b=b
    )
    yield muted(text)
    if ranking.declaration.late:
        text = t(
            "It was declared after the first verdicts. Its test holds only if they did not guide"
            " the choice."
        )
        yield warning(text)


def comparison_statement(pair: Comparison) -> str:
    facts = {"a": pair.a.name, "b": pair.b.name, "k": pair.scores_differ, "n": pair.n}
    if pair.winner:
        return t("{a} beats {b}: scores differ in {k:,} of {n:,} clusters.", **facts)
    if pair.too_few:
        return t("Too few clusters to tell {a} from {b}: scores differ in {k:,} of {n:,}.", **facts)
    return t("Neither {a} nor {b} is shown to be better on {n:,} clusters.", **facts)


def unpaired(ranking: Ranking) -> list[tuple[ArmScore, ArmScore]]:
    """The pairs of scored arms that lie on different trees."""
    scored = [score for score in (*ranking.scores, *ranking.elsewhere) if score.n]
    return [(a, b) for a, b in combinations(scored, 2) if a.arm.tree != b.arm.tree]


def unpaired_statement(a: ArmScore, b: ArmScore) -> str:
    return t(
        "{a} ({mean_a}, {n_a} judged) and {b} ({mean_b}, {n_b} judged) label different trees, so"
        " their scores cannot be paired. `labeltui diff` compares them.",
        a=a.arm.name,
        b=b.arm.name,
        mean_a=decimal(a.mean),
        mean_b=decimal(b.mean),
        n_a=judged_share(a),
        n_b=judged_share(b),
    )


def legend(rankings: Sequence[Ranking], *, by_arm: bool = True) -> Iterator[Note]:
    """A line for each column that these rankings' tables have."""
    shown = {title for each in rankings for title in score_table(each, by_arm=by_arm).header}
    about = {
        t("Score"): t("the share of the rubric's points that labels earn, and never under 0."),
        t("Likely range"): t("where the true score lies, with 95% confidence."),
        t("Judged"): t("the clusters behind the score, out of all."),
        t("Left out"): t("arguments in no cluster."),
        t("Serious"): t("labels with a serious fault."),
        t("Wins"): t("clusters where the arm's label is the best outright."),
        t("Set"): t("the score of a level's labels, read side by side."),
    }
    yield from (muted(f"{title}: {text}") for title, text in about.items() if title in shown)
    if by_arm and any(each.comparisons for each in rankings):
        yield muted(t("Lead: in percentage points. Labels differ, Won-lost: in clusters."))
        yield muted(
            t(
                "p: how easily luck gives such a lead; a winner needs 0.05 or less. The test goes"
                " cluster by cluster, so it can find one where ranges overlap."
            )
        )
