"""The HTML report for colleagues: one file that loads nothing and runs no script."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from labeltui.evidence.terms import spans_of
from labeltui.model.activity import FixAction
from labeltui.model.contract import CONTRACTS_KEY
from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater
from labeltui.model.rubric import Criterion
from labeltui.model.tree import Arm, Label, Origin
from labeltui.model.verdict import Answer, Verdict
from labeltui.study import exporting, fixing
from labeltui.study.comparing import Statistics, StatsFilter, grid_of, statistics_of
from labeltui.study.core import Study, verdicts_on
from labeltui.text.catalogue import t, tn
from labeltui.text.differences import Stretch
from labeltui.text.page import Block, Note
from labeltui.views import coverage
from labeltui.views.figures import warning
from labeltui.views.report.censor import Censor
from labeltui.views.report.sign_off import SignOffSheet, marked_label
from labeltui.views.report.templates import rendered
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
    faults: Sequence[tuple[Criterion, Rater, str, Sequence[Quote]]]
    samples: Sequence[Quote]
    """Some of the cluster's arguments, where no verdict cites any."""
    fixed: bool


def report_html(study: Study, arm: Arm | None = None) -> str:
    """The sign-off sheet of this arm, or of a single report. Otherwise how the arms compare."""
    stats, censor = statistics_of(study, StatsFilter()), Censor(study)
    arm = arm or (stats.lineup.arms[0] if study.is_single_report else None)
    if arm:
        state = exporting.SignOff(study, fixing.base_of(study, arm))
        page, content = "sign_off.html", SignOffSheet(state, censor).content()
        content["title"] = t("Sign-off sheet")
    else:
        page, content = "report.html", _comparison(stats, censor)
    words = _words(content.get("left_out", 0))
    return rendered(page, content | _statistics(stats, arm), words, censor.known)


def _statistics(stats: Statistics, signed: Arm | None) -> dict[str, Any]:
    """Only those that were used. Every study starts with contracts that nobody has asked for."""
    study, compares = stats.study, signed is None
    reviewed = any(rater.is_human for rater in stats.raters)
    tested = reviewed and not all(rater.is_human for rater in stats.raters)
    has_contracts = study.store.meta.get(CONTRACTS_KEY) or (compares and tested)
    has_agreement = stats.ratings.arms or (stats.agreements and (compares or reviewed))
    return {
        "coverage": list(sections.coverage_blocks(stats)) * stats.coverage.exists,
        "scores": list(_scores(stats)) if compares or reviewed else [],
        "agreement": list(_agreement(stats)) if has_agreement else [],
        "contracts": list(sections.contracts(stats)) if has_contracts else [],
    }


def _comparison(stats: Statistics, censor: Censor) -> dict[str, Any]:
    tree, flagged = stats.lineup.tree, _flagged_entries(stats)
    return {
        "title": t("Label report"),
        "name": stats.study.name,
        "question": tree.question,
        "facts": [
            tn("{n} argument", "{n} arguments", len(tree.arguments)),
            tn("{n} cluster", "{n} clusters", len(tree.clusters)),
            sections.scope(stats),
            stats.rubric.version,
            date.today().isoformat(),
        ],
        "summary": _summary(stats, len(flagged)),
        "flagged": [_flagged_label(stats, entries, censor) for entries in flagged[:_MOST_FLAGGED]],
        "left_out": max(len(flagged) - _MOST_FLAGGED, 0),
        "fixes": list(_fixes(stats.study, censor)),
    }


def _words(left_out: int) -> dict[str, str]:
    return {
        "of_the_labels": t("The labels:"),
        "approved_by": t("Approved by"),
        "date": t("Date"),
        "why": t("Why:"),
        "coverage": t("Coverage"),
        "scores": t("Scores"),
        "flagged": t("Flagged labels"),
        "fixes": t("Fixes"),
        "agreement": t("Agreement"),
        "contracts": t("Contracts"),
        "details": t("Details"),
        "fatal": t("serious"),
        "fixed": t("since fixed"),
        "samples": t("Some of its arguments"),
        "no_label": t("(no label)"),
        "about_flags": t(
            "Serious flags come first, then the largest clusters. A judge's flag is a reason to"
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
            "Made with labeltui. It may quote comments, so share it as you would the report."
        ),
    }


def _summary(stats: Statistics, flagged: int) -> Iterator[Block]:
    said = list(sections.opening(stats))
    yield from said
    if stats.coverage.exists and (text := coverage.summary(stats.coverage)) != said[0].text:
        yield Note(text)
    if stats.ranking is None:
        return
    count = tn(
        "{n} label or label set is flagged.", "{n} labels or label sets are flagged.", flagged
    )
    yield Note(count)
    yield from (Note(raters.agreement_statement(pair)) for pair in stats.agreements[:1])
    yield from map(warning, [*arms.incomplete_warnings(stats.ranking), *sections.warnings(stats)])


def _scores(stats: Statistics) -> Iterator[Section]:
    for ranking in stats.rankings:
        blocks = list(sections.ranking_blocks(stats, ranking))
        tests = list(sections.paired_tests(stats, ranking))
        details = list(sections.by_criterion(stats, ranking))
        title = sections.scores_title(ranking)
        if ranking is stats.ranking:
            yield Section(
                title, [*blocks, *tests, *sections.legend(stats, stats.rankings)], details
            )
        else:
            yield Section(title, blocks, [*tests, *details])
    if stats.ab_tests:
        yield Section("", list(sections.ab_tests(stats.ab_tests)))


def _agreement(stats: Statistics) -> Iterator[Section]:
    if stats.agreements:
        yield Section("", list(raters.agreement_summary(stats.agreements)))
    for pair in stats.agreements:
        statement, *details = sections.pair_details(stats, pair)
        yield Section(raters.pair_title(pair), [statement], details)
    if stats.agreements:
        yield Section("", [raters.agreement_legend()])
    yield Section("", list(sections.ratings_blocks(stats)))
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


def _flagged_label(stats: Statistics, entries: Sequence[Entry], censor: Censor) -> ReportedLabel:
    study, entry = stats.study, entries[0]
    cluster = entry.subject.cluster
    asked = stats.rubric.criteria(for_set=cluster is None)
    worst_first = sorted(asked, key=lambda criterion: criterion.severity)
    texts = censor.quotable(stats.lineup.tree, cluster) if cluster else []
    quiet = cluster and censor.hides_any(stats.lineup.tree, cluster)
    failing = {
        (criterion, rater): verdict
        for each in {other.context: other for other in entries}.values()
        for rater, criterion, verdict in verdicts_on(study, each, stats.raters, worst_first)
        if verdict.answer is Answer.FAILING
    }
    quoted: set[int] = set()
    faults = [
        (*key, "" if quiet else censor(verdict.rationale), _quotes(verdict, texts, quoted, censor))
        for key, verdict in failing.items()
    ]
    if cluster:
        place = f"{entry.cluster_id} · {tn('{n} argument', '{n} arguments', entry.size)}"
    else:
        place = t("Label set of level {level}", level=entry.subject.level)
    samples = (
        []
        if quoted
        else [_quote(i, censor(x), ()) for i, x in enumerate(texts[:_MOST_QUOTES]) if x]
    )
    names = [each.arm.name for each in entries]
    fixed = any(_is_fixed(study, each) for each in entries)
    return ReportedLabel(place, names, Label(*map(censor, entry.label)), faults, samples, fixed)


def _is_fixed(study: Study, entry: Entry) -> bool:
    fixes = study.recall(f"fixes:{entry.arm.id}", lambda: study.fixes(entry.arm))
    return entry.subject.key in fixes and fixes[entry.subject.key].action is FixAction.EDITED


def _quotes(
    verdict: Verdict, texts: Sequence[str | None], quoted: set[int], censor: Censor
) -> list[Quote]:
    """Quote the first cited arguments, except those already `quoted` for this label."""
    cited = [i for i in verdict.cites[:_MOST_QUOTES] if 0 <= i < len(texts) and i not in quoted]
    quoted.update(cited)
    return [_quote(i, censor(text), verdict.terms) for i in cited if (text := texts[i])]


def _quote(position: int, text: str, terms: Sequence[str]) -> Quote:
    """Quote an argument. A long one is cut to the part around its first term."""
    if len(text) > _QUOTE_LENGTH:
        first = next(iter(spans_of(text, terms)), (0, 0))[0]
        start = max(0, min(first - _QUOTE_LENGTH // 3, len(text) - _QUOTE_LENGTH))
        end = start + _QUOTE_LENGTH
        text = "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
    cuts = [0, *chain.from_iterable(spans_of(text, terms)), len(text)]
    return Quote(position + 1, [text[start:end] for start, end in pairwise(cuts)])


def _fixes(study: Study, censor: Censor) -> Iterator[tuple[str, list[list[Stretch]]]]:
    for arm in (arm for arm in study.arms() if arm.origin is not Origin.FIXES):
        stories = fixing.label_stories(study, arm)
        for key in (key for key in study.corrected(arm).tree.by_key if key in stories):
            if (story := stories[key]).before != story.after:
                yield f"{arm.cluster_ids[key]} · {arm.name}", marked_label(story, censor)
