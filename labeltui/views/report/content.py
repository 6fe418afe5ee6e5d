"""The report for colleagues: the statistics, the flagged labels and the fixes."""

from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np

from labeltui.evidence.terms import spans_of
from labeltui.model.activity import FixAction
from labeltui.model.lineup import Entry
from labeltui.model.tree import Origin
from labeltui.model.verdict import Answer, Verdict
from labeltui.study.comparing import Statistics, StatsFilter, grid_of, statistics_of
from labeltui.study.core import Study, verdicts_on
from labeltui.text.catalogue import t, tn
from labeltui.text.page import Block, Note, Tone
from labeltui.views.figures import scorer_title
from labeltui.views.report.html import (
    FixedLabel,
    HtmlReport,
    Quote,
    ReportedFault,
    ReportedLabel,
    Section,
    render,
)
from labeltui.views.stats import arms, raters, sections

_MOST_FLAGGED = 300
_QUOTES = 3
_QUOTE_LENGTH = 240


def report_html(study: Study) -> str:
    findings = statistics_of(study, StatsFilter())
    tree = findings.lineup.tree
    flagged = _flagged_entries(findings)
    facts = [
        tn("{n} argument", "{n} arguments", len(tree.arguments)),
        tn("{n} cluster", "{n} clusters", len(tree.clusters)),
        sections.scope(findings),
        findings.rubric.version,
        date.today().isoformat(),
    ]
    return render(
        HtmlReport(
            name=study.name,
            question=tree.question,
            facts=facts,
            summary=list(_summary(findings, len(flagged))),
            scores=list(_scores(findings)),
            flagged=[_flagged_label(findings, entries) for entries in flagged[:_MOST_FLAGGED]],
            flagged_left_out=max(len(flagged) - _MOST_FLAGGED, 0),
            fixes=list(_fixes(study)),
            agreement=list(_agreement(findings)),
            contracts=list(sections.contracts(findings)),
        )
    )


def _summary(findings: Statistics, flagged: int) -> Iterator[Block]:
    if findings.ranking is None:
        yield sections.no_verdicts()
        return
    yield Note(arms.headline(findings.ranking), Tone.HEADLINE)
    yield Note(t("Scores by {rater}", rater=scorer_title(findings.ranking.scorer)), Tone.MUTED)
    yield Note(
        tn("{n} label or label set is flagged.", "{n} labels or label sets are flagged.", flagged)
    )
    yield from (Note(raters.agreement_statement(pair)) for pair in findings.agreements[:1])
    yield from arms.incomplete_warnings(findings.ranking)
    yield from sections.warnings(findings)


def _scores(findings: Statistics) -> Iterator[Section]:
    for ranking in findings.rankings:
        blocks, tests = list(arms.ranking_blocks(ranking)), list(arms.paired_tests(ranking))
        details = list(sections.by_criterion(findings, ranking))
        title = t("Scores by {rater}", rater=scorer_title(ranking.scorer))
        if ranking is findings.ranking:
            yield Section(title, [*blocks, *tests, arms.legend()], details)
        else:
            yield Section(title, blocks, [*tests, *details])
    if findings.ab_tests:
        yield Section("", list(sections.ab_tests(findings)))


def _agreement(findings: Statistics) -> Iterator[Section]:
    yield Section("", list(sections.agreement_summary(findings.agreements)))
    for pair in findings.agreements:
        statement, *details = sections.pair_details(findings, pair)
        yield Section(raters.pair_title(pair), [statement], details)
    if findings.agreements:
        yield Section("", [raters.agreement_legend()])
    yield Section("", list(sections.raters_page(findings, explain_gaps=False)))


def _flagged_entries(findings: Statistics) -> list[list[Entry]]:
    """Each flagged wording with the arms that have it: fatal ones first, then the largest."""
    study, lineup = findings.study, findings.lineup
    ranked = []
    for for_set in (False, True) if findings.raters else ():
        grids = [grid_of(study, rater, lineup, for_set=for_set) for rater in findings.raters]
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


def _flagged_label(findings: Statistics, entries: Sequence[Entry]) -> ReportedLabel:
    study, entry = findings.study, entries[0]
    cluster = entry.subject.cluster
    asked = findings.rubric.criteria(for_set=cluster is None)
    worst_first = sorted(asked, key=lambda criterion: criterion.severity)
    texts = findings.lineup.tree.texts(cluster) if cluster else []
    failing = {
        (criterion, rater): verdict
        for each in {other.context: other for other in entries}.values()
        for rater, criterion, verdict in verdicts_on(study, each, findings.raters, worst_first)
        if verdict.answer is Answer.FAILING
    }
    quoted: set[int] = set()
    faults = [
        ReportedFault(
            c.fault_name, c.fatal, rater.name, verdict.rationale, _quotes(verdict, texts, quoted)
        )
        for (c, rater), verdict in failing.items()
    ]
    if cluster:
        place = f"{entry.cluster_id} · {tn('{n} argument', '{n} arguments', entry.size)}"
    else:
        place = t("Label set of level {level}", level=entry.subject.level)
    samples = [] if quoted else [_quote(i, text, ()) for i, text in enumerate(texts[:_QUOTES])]
    return ReportedLabel(
        place,
        [each.arm.name for each in entries],
        entry.label,
        faults,
        samples,
        fixed=any(_is_fixed(study, each) for each in entries),
    )


def _is_fixed(study: Study, entry: Entry) -> bool:
    fixes = study.recall(f"fixes:{entry.arm.id}", lambda: study.fixes(entry.arm))
    return entry.subject.key in fixes and fixes[entry.subject.key].action is FixAction.EDITED


def _quotes(verdict: Verdict, texts: Sequence[str], quoted: set[int]) -> list[Quote]:
    """The first cited arguments, less those that an earlier fault of this label has quoted."""
    cited = [i for i in verdict.cites[:_QUOTES] if 0 <= i < len(texts) and i not in quoted]
    quoted.update(cited)
    return [_quote(i, texts[i], verdict.terms) for i in cited]


def _quote(position: int, text: str, terms: Sequence[str]) -> Quote:
    """A long argument is cut to the part around its first term."""
    if len(text) > _QUOTE_LENGTH:
        first = next(iter(spans_of(text, terms)), (0, 0))[0]
        start = max(0, min(first - _QUOTE_LENGTH // 3, len(text) - _QUOTE_LENGTH))
        end = start + _QUOTE_LENGTH
        text = "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
    return Quote(position + 1, text, spans_of(text, terms))


def _fixes(study: Study) -> Iterator[FixedLabel]:
    arms_by_id = {arm.id: arm for arm in study.arms(retired=True)}
    for fixed in study.arms():
        if fixed.origin is Origin.FIXES:
            arm = arms_by_id[fixed.source]
            for cluster in study.tree(arm.tree).clusters:
                before, after = arm.labels[cluster.key], fixed.labels[cluster.key]
                if before != after:
                    yield FixedLabel(arm.cluster_ids[cluster.key], arm.name, before, after)
