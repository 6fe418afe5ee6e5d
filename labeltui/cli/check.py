"""`labeltui check`."""

from __future__ import annotations

from collections.abc import Iterator

import click

from labeltui.cli.console import progress_bar, show, show_json, tell_all, width
from labeltui.cli.options import column_options, flag, json_option
from labeltui.model.source import Columns
from labeltui.study import fixing
from labeltui.text.catalogue import later, listed, t, tn
from labeltui.text.wrap import wrap


@click.command(
    "check",
    help=later(
        "List the built-in judge's flags on cluster outputs, the worst and largest first."
        " Needs no study, key or network."
    ),
)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path())
@json_option
@flag("--strict", help=later("Exit with status 1 if anything is flagged."))
@column_options
def command(paths: tuple[str, ...], as_json: bool, strict: bool, columns: Columns | None) -> None:
    with progress_bar() as progress:
        checked = fixing.check_sources(paths, columns, progress)
    tell_all(checked.notes)
    if as_json:
        show_json(checked.as_json())
    else:
        for label in checked.flagged:
            show("\n".join(_label_lines(label, name_arms=checked.arms > 1)) + "\n")
        for sentence in _summary(checked):
            show("\n".join(_indented(sentence, "", "")))
    if strict and checked.flagged:
        raise click.exceptions.Exit(1)


def _label_lines(label: fixing.FlaggedLabel, *, name_arms: bool) -> Iterator[str]:
    entry = label.entry
    heading = [
        entry.cluster_id or t("Label set of level {level}", level=entry.subject.level),
        tn("{n} argument", "{n} arguments", label.size),
        *([listed(label.arms)] if name_arms else ()),
    ]
    yield from _indented(" · ".join(heading), "", "  ")
    if not entry.subject.is_set and entry.label.text.strip():
        yield from _indented(entry.label.text, "  ", "  ")
    for reason in label.reasons:
        names = listed(
            t("{criterion} (fatal)", criterion=criterion.fault_name)
            if criterion.fatal
            else criterion.fault_name
            for criterion in reason.criteria
        )
        fails = t("Fails: {criteria}", criteria=names)
        if len(reason.arms) < len(label.arms):
            fails = t("Fails in {arms}: {criteria}", arms=listed(reason.arms), criteria=names)
        yield from _indented(reason.rationale, "  ✗ ", "    ")
        yield from _indented(fails, "    ", "    ")


def _indented(text: str, first: str, rest: str) -> list[str]:
    lines = wrap(text, width() - len(rest))
    return [(rest if number else first) + line for number, line in enumerate(lines)]


def _summary(checked: fixing.CheckResult) -> Iterator[str]:
    labels = checked.flagged_labels
    yield t(
        "Labels flagged: {k} of {n}. With a fatal flag: {fatal}.",
        k=f"{len(labels):,}",
        n=f"{checked.labels:,}",
        fatal=f"{sum(label.fatal for label in labels):,}",
    )
    if sets := len(checked.flagged) - len(labels):
        yield tn("{n} label set is flagged.", "{n} label sets are flagged.", sets)
    if checked.too_small:
        yield tn(
            "{n} label has too few arguments to count words in; only its form is checked.",
            "{n} labels have too few arguments to count words in; only their form is checked.",
            checked.too_small,
        )
    yield t("These checks count words: a flag can be wrong, and a fault can pass.")
