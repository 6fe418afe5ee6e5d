"""The page about two runs: for `labeltui diff`, a pull request, a notebook and Stats."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from labeltui.model.tree import Cluster
from labeltui.study import diffing
from labeltui.study.diffing import Gauge, Trend
from labeltui.text import markdown
from labeltui.text.catalogue import later, listed, sentences, t, tn
from labeltui.text.page import SIGNS, Block, Note, Table, Tone
from labeltui.text.wrap import clip
from labeltui.views import diff as words
from labeltui.views.figures import heading, headline, k_of_n, muted, percent, warning
from labeltui.views.flags import flag_name

_MOST_BLAMED = 12
_MOST_PARTS = 8
_MOST_ON_SCREEN = 200
_OF_FLAGS = (Gauge.FLAGGED, Gauge.BROKEN)
# GitHub refuses a comment of over 65,536 characters, and a label can be a whole paragraph.
_LONGEST_LABEL, _LONGEST_COMMENT = 160, 60_000
_TITLES = {
    Gauge.COVERAGE: later("Spoken for by their label"),
    Gauge.SPOT_CHECKS: later("Spoken for, by people's answers"),
    Gauge.FLAGGED: later("Under a flagged label"),
    Gauge.UNCLUSTERED: later("In no cluster"),
}
_TONES = {
    Trend.WORSE: Tone.BAD,
    Trend.BETTER: Tone.GOOD,
    Trend.OVERRULED: Tone.OPEN,
    Trend.UNCLEAR: Tone.OPEN,
}
_TRENDS = {
    Trend.WORSE: later("worse"),
    Trend.BETTER: later("better"),
    Trend.OVERRULED: later("outweighed"),
    Trend.SAME: later("about the same"),
}
_RELATIONS = {
    "same": later("Reworded"),
    "changed": later("Changed"),
    "split": later("Split"),
    "merged": later("Merged"),
    "new": later("New"),
    "gone": later("Gone"),
}


class MatchLink(NamedTuple):
    """One match, for opening its arguments from a table row."""

    level: diffing.LevelDiff
    match: diffing.ClusterMatch


def label_text(side: diffing.Side, cluster: Cluster) -> str:
    return clip(side.label_of(cluster), _LONGEST_LABEL) or t("(no label)")


def _blame_table(measure: diffing.Measure) -> Iterator[Block]:
    def fault(blame: diffing.Blame) -> str:
        flagged = blame.side.flags[blame.cluster.key].reasons
        return listed(dict.fromkeys(flag_name(each.flag) for each in flagged[:2]))

    blamed, is_flag = measure.blamed[:_MOST_BLAMED], measure.gauge in _OF_FLAGS
    rows = [
        [
            each.side.id_of(each.cluster),
            f"{each.arguments:,}"
            if is_flag
            else k_of_n(each.arguments, each.side.arm.size_of(each.cluster)),
            label_text(each.side, each.cluster),
            *([fault(each)] if is_flag else []),
        ]
        for each in blamed
    ]
    if is_flag:
        header = [t("Size"), t("Label to blame"), t("Flag")]
    elif measure.gauge.more_is_better:
        header = [t("Not spoken for"), t("Label to blame")]
    else:
        header = [t("Lost"), t("Their label in the old run")]
    if rows:
        yield Table([t("Cluster"), *header], rows, left=(0, 2, 3))
    if more := len(measure.blamed) - len(blamed):
        yield muted(tn("And {n} more label.", "And {n} more labels.", more))


def findings(found: diffing.RunDiff, *, with_blame: bool = True) -> Iterator[Block]:
    for trend, tone in _TONES.items():
        for measure in found.trending(trend):
            yield Note(words.finding(found, measure), tone)
            if trend is Trend.WORSE and with_blame:
                yield from _blame_table(measure)
    yield from map(warning, words.warnings(found))


def runs_words(found: diffing.RunDiff) -> str:
    old, new = found.old.arm.name, found.new.arm.name
    if old == new:
        # Two checkouts hold files of one name, so the folders where they part say more.
        steps = zip(*(Path(s.arm.source).parts for s in (found.old, found.new)), strict=False)
        old, new = next(((a, b) for a, b in steps if a != b), (old, new))
    names = t("From “{old}” to “{new}”.", old=old, new=new)
    return sentences([names, words.arguments_words(found)])


def level_title(level: diffing.LevelDiff) -> str:
    old, new = level.old.level, level.new.level
    if old == new:
        return t("Level {level}", level=new)
    return t("Level {old} of the old run, level {new} of the new", old=old, new=new)


def _trend_words(measure: diffing.Measure) -> str:
    if measure.trend is not Trend.UNCLEAR:
        return t(_TRENDS[measure.trend])
    if measure.is_side_effect:
        return t("not comparable")
    return t("worse, or luck") if measure.harm > 0 else t("better, or luck")


def signed_trend(measure: diffing.Measure) -> str:
    return SIGNS.get(_TONES.get(measure.trend, Tone.PLAIN), "") + _trend_words(measure)


def shares(
    found: diffing.RunDiff, level: diffing.LevelDiff
) -> Iterator[tuple[str, diffing.Measure]]:
    for gauge, title in _TITLES.items():
        if measure := found.measure(gauge, level):
            yield t(title), measure


def level_of(found: diffing.RunDiff, wanted: int | None) -> diffing.LevelDiff:
    """That level of the new run, or else the one on which the verdict rests, or the first."""
    reasons = (m.level for trend in _TONES for m in found.trending(trend) if m.level)
    wanted = wanted or next(reasons, None)
    return next((each for each in found.levels if each.new.level == wanted), found.levels[0])


def main_reason(found: diffing.RunDiff) -> list[Note]:
    return [
        Note(words.finding(found, measure), tone)
        for trend, tone in _TONES.items()
        for measure in found.trending(trend)
    ][:1]


def changes_line(level: diffing.LevelDiff) -> str:
    old, new = (len(own.clusters) for own in (level.old, level.new))
    if level.ari is None:
        return t("{old:,} before and {new:,} now, with too little in common.", old=old, new=new)
    same = sum(match.relation == "same" for match in level.matches)
    return t(
        "{old:,} before and {new:,} now; {same:,} stayed the same.", old=old, new=new, same=same
    )


def shares_table(found: diffing.RunDiff, level: diffing.LevelDiff) -> Table:
    rows = [
        [title, percent(measure.old), percent(measure.new), signed_trend(measure)]
        for title, measure in shares(found, level)
    ]
    counts = [f"{len(own.clusters):,}" for own in (level.old, level.new)]
    rows.append([t("Number of clusters"), *counts, ""])
    return Table([t("Arguments"), t("Old run"), t("New run"), ""], rows, left=(0, 3))


def _match_rows(level: diffing.LevelDiff, match: diffing.ClusterMatch) -> list[list[str]]:
    def row(run: str, side: diffing.Side, cluster: Cluster) -> list[str]:
        size = f"{side.arm.size_of(cluster):,}"
        return ["", "", f"{run} {side.id_of(cluster)}", size, label_text(side, cluster)]

    rows = []
    for run, own, clusters in ((t("old"), level.old, match.old), (t("new"), level.new, match.new)):
        rows += [row(run, own.side, cluster) for cluster in clusters[:_MOST_PARTS]]
        if (more := len(clusters) - _MOST_PARTS) > 0:
            rows.append(["", "", run, "", t("and {n} more", n=more)])
    if len(rows) == 2 and rows[0][-1] == rows[1][-1] and match.reworded:
        rows[1][-1] = t("(only the description differs)")
    rows[0][:2] = t(_RELATIONS[match.relation]), f"{match.moved:,}" * bool(match.moved)
    return rows


def changes_blocks(level: diffing.LevelDiff, most: int, *, links: bool = False) -> Iterator[Block]:
    changes = level.changes if level.ari is not None else []
    rows = [(row, match) for match in changes[:most] for row in _match_rows(level, match)]
    if rows:
        opens = {(n, 0): MatchLink(level, match) for n, (_, match) in enumerate(rows) if links}
        header = [t("Change"), t("Moved"), t("Cluster"), t("Size"), t("Label")]
        yield Table(header, [row for row, _ in rows], left=(0, 2, 4), links=opens)
    if (more := len(changes) - most) > 0:
        yield muted(
            t("{n:,} smaller changes are not listed. `labeltui diff --json` has all.", n=more)
        )


def diff_blocks(found: diffing.RunDiff, most: int = 15) -> Iterator[Block]:
    yield headline(words.verdict(found))
    yield muted(runs_words(found))
    yield from findings(found)
    for level in () if found.identical else found.levels:
        yield heading(level_title(level))
        yield shares_table(found, level)
        yield Note(words.likeness_words(level))
        yield from changes_blocks(level, most)
    if not found.identical:
        yield from map(muted, words.footnotes(found))


def level_page(
    found: diffing.RunDiff, level: diffing.LevelDiff, *, with_flags: bool
) -> Iterator[Block]:
    """For Stats: one level, with rows that open. The labels to blame come last, to leave room."""
    yield headline(words.verdict(found))
    yield from findings(found, with_blame=False)
    yield shares_table(found, level)
    yield Note(words.likeness_words(level))
    yield from changes_blocks(level, _MOST_ON_SCREEN, links=True)
    for measure in found.trending(Trend.WORSE):
        is_hidden = measure.gauge in _OF_FLAGS and not with_flags
        if measure.level in (None, level.new.level) and measure.blamed and not is_hidden:
            yield heading(words.finding(found, measure))
            yield from _blame_table(measure)
    yield muted(words.arguments_words(found))
    yield from map(muted, words.footnotes(found))


def flags_shown(found: diffing.RunDiff, level: diffing.LevelDiff) -> list[str]:
    """The keys of the clusters whose flags the page gives away."""
    worse = (m for m in found.trending(Trend.WORSE) if m.gauge in _OF_FLAGS)
    worse = (m for m in worse if m.level in (None, level.new.level))
    return [blame.cluster.key for measure in worse for blame in measure.blamed[:_MOST_BLAMED]]


def diff_markdown(found: diffing.RunDiff) -> str:
    """The verdict and its reasons, with each level's clusters folded away."""
    for most in (60, 20, 5, 0):
        text = "\n\n".join(_markdown(found, most)) + "\n"
        if len(text) <= _LONGEST_COMMENT:
            break
    return text


def _markdown(found: diffing.RunDiff, most: int) -> Iterator[str]:
    def signed(block: Block) -> str:
        sign = SIGNS.get(block.tone, "") if isinstance(block, Note) else ""
        return sign + markdown.block(block)

    tone = Tone.BAD if found.worse else Tone.OPEN if found.doubts else Tone.GOOD
    yield "### " + signed(Note(words.verdict(found), tone))
    yield markdown.escaped(runs_words(found))
    yield from map(signed, findings(found))
    for level in () if found.identical else found.levels:
        yield f"#### {level_title(level)}"
        yield markdown.block(shares_table(found, level))
        yield markdown.escaped(words.likeness_words(level))
        if changes := list(changes_blocks(level, most)):
            yield f"<details><summary>{t('What became of each cluster')}</summary>"
            yield from map(markdown.block, changes)
            yield "</details>"
    if not found.identical:
        yield f"<sub>{markdown.escaped(' '.join(words.footnotes(found)))}</sub>"


def place_words(side: diffing.Side, clusters: Sequence[Cluster] | None) -> str:
    if not clusters:
        return t("(not in this run)") if clusters is None else t("(in no cluster)")
    return listed(f"{side.id_of(cluster)} {label_text(side, cluster)}" for cluster in clusters)
