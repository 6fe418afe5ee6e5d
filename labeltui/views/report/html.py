"""The HTML report: one file that loads nothing and runs no script."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from labeltui.model.tree import Label
from labeltui.text.catalogue import language, listed, t, tn
from labeltui.text.page import SIGNS, Block, Note, Span
from labeltui.text.safe import printable


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]
    details: Sequence[Block] = ()
    """Folded on screen, open in print."""


class Quote(NamedTuple):
    number: int
    text: str
    spans: Sequence[tuple[int, int]]
    """The parts to highlight."""

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """The text in runs, each with whether it is highlighted."""
        done = 0
        for start, end in self.spans:
            yield self.text[done:start], False
            yield self.text[start:end], True
            done = end
        yield self.text[done:], False


class ReportedFault(NamedTuple):
    criterion: str
    fatal: bool
    rater: str
    rationale: str
    quotes: Sequence[Quote]


class ReportedLabel(NamedTuple):
    place: str
    arms: Sequence[str]
    label: Label
    faults: Sequence[ReportedFault]
    samples: Sequence[Quote]
    """Some of the cluster's arguments, where no verdict cites any."""
    fixed: bool


class FixedLabel(NamedTuple):
    cluster_id: str
    arm: str
    before: Label
    after: Label


class HtmlReport(NamedTuple):
    name: str
    question: str
    facts: Sequence[str]
    summary: Sequence[Block]
    scores: Sequence[Section]
    flagged: Sequence[ReportedLabel]
    flagged_left_out: int
    fixes: Sequence[FixedLabel]
    agreement: Sequence[Section]
    contracts: Sequence[Block]


def render(report: HtmlReport) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["note"] = lambda block: isinstance(block, Note)
    environment.tests["span"] = lambda cell: isinstance(cell, Span)
    environment.globals.update(
        signs=SIGNS, words=_words(report), language=language(), listed=listed
    )
    return printable(environment.get_template("report.html").render(report=report))


def _words(report: HtmlReport) -> dict[str, str]:
    return {
        "title": t("Label report"),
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
            report.flagged_left_out,
        ),
        "footer": t(
            "Made with labeltui. It quotes comments, so share it as you would the comments."
        ),
    }
