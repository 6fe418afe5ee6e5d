"""The HTML report for colleagues: one file that loads nothing and runs no script."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import jinja2
import numpy as np

from labeltui.evidence.terms import spans_of
from labeltui.model.activity import FixAction
from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater
from labeltui.model.rubric import Criterion
from labeltui.model.tree import Label, Origin
from labeltui.model.verdict import Answer, Verdict
from labeltui.study.comparing import Statistics, StatsFilter, grid_of, statistics_of
from labeltui.study.core import Study, verdicts_on
from labeltui.text.catalogue import language, listed, t, tn
from labeltui.text.page import SIGNS, Block, Note, Span
from labeltui.text.safe import printable
from labeltui.views import coverage, coverage_page
from labeltui.views.figures import headline, muted, warning
from labeltui.views.stats import arms, raters, sections

_MOST_FLAGGED = 300
_MOST_QUOTES = 3
_QUOTE_LENGTH = 240


class Quote(NamedTuple):
    number: int
    pieces: Sequence[str]
    """The text, cut so that every second piece is highlighted."""


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]
    details: Sequence[Block] = ()
    """Collapsed on screen, and expanded in print."""


class ReportedLabel(NamedTuple):
    place: str
    arms: Sequence[str]
    label: Label
    faults: Sequence[tuple[Criterion, Rater, Verdict, Sequence[Quote]]]
    samples: Sequence[Quote]
    """Some of the cluster's arguments, where no verdict cites any."""
    fixed: bool


def report_html(study: Study) -> str:
    stats = statistics_of(study, StatsFilter())
    tree = stats.lineup.tree
    flagged = _flagged_entries(stats)
    facts = [
        tn("{n} argument", "{n} arguments", len(tree.arguments)),
        tn("{n} cluster", "{n} clusters", len(tree.clusters)),
        sections.scope(stats),
        stats.rubric.version,
        date.today().isoformat(),
    ]
    left_out = max(len(flagged) - _MOST_FLAGGED, 0)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["note"] = lambda block: isinstance(block, Note)
    environment.tests["span"] = lambda cell: isinstance(cell, Span)
    environment.globals.update(signs=SIGNS, words=_words(left_out), listed=listed)
    html = environment.get_template("report.html").render(
        name=study.name,
        question=tree.question,
        facts=facts,
        summary=_summary(stats, len(flagged)),
        coverage=list(coverage_page.coverage_blocks(stats.coverage)) * stats.coverage.exists,
        scores=list(_scores(stats)),
        flagged=[_flagged_label(stats, entries) for entries in flagged[:_MOST_FLAGGED]],
        left_out=left_out,
        fixes=list(_fixes(study)),
        agreement=_agreement(stats),
        contracts=sections.contracts(stats),
        language=language(),
    )
    return printable(html)


def _words(left_out: int) -> dict[str, str]:
    return {
        "title": t("Label report"),
        "coverage": t("Coverage"),
        "scores": t("Scores"),
        "flagged": t("Flagged labels"),
        "fixes": t("Fixes"),
        "agreement": t("Agreement"),
        "contracts": t("Contracts"),
        "details": t("Details"),
        "fatal": t("fatal"),
        "fixed": t("since fixed"),
        "samples": t("Some of its arguments"),
        "cluster": t("Cluster"),
        "before": t("Before"),
        "after": t("After"),
        "no_label": t("(no label)"),
        "about_flags": t(
            "Fatal flags come first, then the largest clusters. A judge's flag is a reason to"
            " look, not proof of a fault."
        ),
        "no_flags": t("No label is flagged."),
        "no_fixes": t("No label has been fixed."),
        "left_out": tn(
            "{n} more is left out. `labeltui export summary` lists them all.",
            "{n} more are left out. `labeltui export summary` lists them all.",
            left_out,
        ),
        "footer": t(
            "Made with labeltui. It quotes comments, so share it as you would the comments."
        ),
    }


def _summary(stats: Statistics, flagged: int) -> Iterator[Block]:
    if stats.coverage.exists:
        yield headline(coverage.summary(stats.coverage))
    if stats.ranking is None:
        yield sections.no_verdicts()
        return
    yield headline(arms.headline_text(stats.ranking))
    yield muted(sections.scores_title(stats.ranking))
    count = tn(
        "{n} label or label set is flagged.", "{n} labels or label sets are flagged.", flagged
    )
    yield Note(count)
    yield from (Note(raters.agreement_statement(pair)) for pair in stats.agreements[:1])
    yield from map(warning, [*arms.incomplete_warnings(stats.ranking), *sections.warnings(stats)])


def _scores(stats: Statistics) -> Iterator[Section]:
    for ranking in stats.rankings:
        blocks, tests = list(arms.ranking_blocks(ranking)), list(arms.paired_tests(ranking))
        details = list(sections.by_criterion(stats, ranking))
        title = sections.scores_title(ranking)
        if ranking is stats.ranking:
            yield Section(title, [*blocks, *tests, arms.legend()], details)
        else:
            yield Section(title, blocks, [*tests, *details])
    if stats.ab_tests:
        yield Section("", list(sections.ab_tests(stats)))


def _agreement(stats: Statistics) -> Iterator[Section]:
    yield Section("", list(raters.agreement_summary(stats.agreements)))
    for pair in stats.agreements:
        statement, *details = sections.pair_details(stats, pair)
        yield Section(raters.pair_title(pair), [statement], details)
    if stats.agreements:
        yield Section("", [raters.agreement_legend()])
    yield Section("", list(sections.raters_page(stats, explain_gaps=False)))


def _flagged_entries(stats: Statistics) -> list[list[Entry]]:
    """Each flagged wording with the arms that have it: fatal ones first, then the largest."""
    study, lineup = stats.study, stats.lineup
    ranked = []
    for for_set in (False, True) if stats.raters else ():
        grids = [grid_of(study, rater, lineup, for_set=for_set) for rater in stats.raters]
        grid = grids[0]
        failing = grid.once(np.any([each.failing for each in grids], axis=0))
        fatal = grid.any_fatal(failing)
        for row, arm in np.argwhere(failing.any(axis=2)).tolist():
            subject = grid.subjects[row]
            entries = lineup.entries(subject)
            size = entries[arm].size
            alike = [entry for entry in entries if entry.wording == entries[arm].wording]
            ranked.append(((not fatal[row, arm], -size, row), alike))
    return [entries for _, entries in sorted(ranked, key=lambda pair: pair[0])]


def _flagged_label(stats: Statistics, entries: Sequence[Entry]) -> ReportedLabel:
    study, entry = stats.study, entries[0]
    cluster = entry.subject.cluster
    asked = stats.rubric.criteria(for_set=cluster is None)
    worst_first = sorted(asked, key=lambda criterion: criterion.severity)
    texts = stats.lineup.tree.texts(cluster) if cluster else []
    failing = {
        (criterion, rater): verdict
        for each in {other.context: other for other in entries}.values()
        for rater, criterion, verdict in verdicts_on(study, each, stats.raters, worst_first)
        if verdict.answer is Answer.FAILING
    }
    quoted: set[int] = set()
    faults = [(*key, verdict, _quotes(verdict, texts, quoted)) for key, verdict in failing.items()]
    if cluster:
        place = f"{entry.cluster_id} · {tn('{n} argument', '{n} arguments', entry.size)}"
    else:
        place = t("Label set of level {level}", level=entry.subject.level)
    samples = [] if quoted else [_quote(i, text, ()) for i, text in enumerate(texts[:_MOST_QUOTES])]
    names = [each.arm.name for each in entries]
    fixed = any(_is_fixed(study, each) for each in entries)
    return ReportedLabel(place, names, entry.label, faults, samples, fixed)


def _is_fixed(study: Study, entry: Entry) -> bool:
    fixes = study.recall(f"fixes:{entry.arm.id}", lambda: study.fixes(entry.arm))
    return entry.subject.key in fixes and fixes[entry.subject.key].action is FixAction.EDITED


def _quotes(verdict: Verdict, texts: Sequence[str], quoted: set[int]) -> list[Quote]:
    """Quote the first cited arguments, except those already `quoted` for this label."""
    cited = [i for i in verdict.cites[:_MOST_QUOTES] if 0 <= i < len(texts) and i not in quoted]
    quoted.update(cited)
    return [_quote(i, texts[i], verdict.terms) for i in cited]


def _quote(position: int, text: str, terms: Sequence[str]) -> Quote:
    """Quote an argument. A long one is cut to the part around its first term."""
    if len(text) > _QUOTE_LENGTH:
        first = next(iter(spans_of(text, terms)), (0, 0))[0]
        start = max(0, min(first - _QUOTE_LENGTH // 3, len(text) - _QUOTE_LENGTH))
        end = start + _QUOTE_LENGTH
        text = "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
    cuts = [0, *chain.from_iterable(spans_of(text, terms)), len(text)]
    return Quote(position + 1, [text[start:end] for start, end in pairwise(cuts)])


def _fixes(study: Study) -> Iterator[tuple[str, str, Label, Label]]:
    arms_by_id = {arm.id: arm for arm in study.arms(retired=True)}
    for fixed in study.arms():
        if fixed.origin is Origin.FIXES:
            arm = arms_by_id[fixed.source]
            for cluster in study.tree(arm.tree).clusters:
                before, after = arm.labels[cluster.key], fixed.labels[cluster.key]
                if before != after:
                    yield arm.cluster_ids[cluster.key], arm.name, before, after
