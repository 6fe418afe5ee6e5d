"""Showing more of the flags: the arguments behind one, those on whole levels, and other raters'."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from rich.text import Text

from labeltui.model.rater import Rater
from labeltui.study import core
from labeltui.study.fixing import Flag
from labeltui.text.catalogue import listed, t
from labeltui.tui.app import LabelApp
from labeltui.tui.screens.labels.drawing import flag_lines
from labeltui.tui.widgets.dialogs import Reader
from labeltui.tui.widgets.evidence import (
    ArgumentFilter,
    ClusterEvidence,
)
from labeltui.views.flags import flag_name


def behind(evidence: ClusterEvidence, flag: Flag | None) -> ClusterEvidence:
    if flag is None or not flag.reason.cites:
        return evidence
    focus = ArgumentFilter(flag_name(flag), flag.reason.cites, flag.reason.terms)
    return replace(evidence, focus=focus)


def choose_flag(
    app: LabelApp, flags: Sequence[Flag], show: Callable[[Flag | None], object]
) -> None:
    flags = [flag for flag in flags if flag.reason.text]
    if len(flags) > 1:
        options = [
            (f"{flag_name(flag)}: {flag.reason.text}", partial(show, flag)) for flag in flags
        ]
        app.offer(t("Which flag?"), [*options, (t("All arguments"), partial(show, None))])
    else:
        show(flags[0] if flags else None)


def open_label_sets(app: LabelApp, flags: Mapping[int, Sequence[Flag]]) -> None:
    def draw(width: int) -> list[Text]:
        lines = []
        for level, own in flags.items():
            lines.append(Text(t("Level {level}", level=level), app.palette.heading))
            lines += [*flag_lines(own, width, app.palette, name_raters=True), Text()]
        return lines

    if flags:
        app.push_screen(Reader(t("Findings on whole levels"), draw))
    else:
        app.notify(t("Nothing was found on the labels of a level taken together."))


def offer_flags(app: LabelApp, raters: Sequence[Rater], show: Callable[[], None]) -> None:
    """Whoever checks a single report wants every flag. Elsewhere, blind reviews matter more."""
    study, reviewer = app.study, app.reviewer
    reviewing = study.store.verdicts.exist(reviewer.id, study.rubric.version)
    if not study.is_single_report or reviewing or core.tests_judges(study):
        return

    def accept() -> None:
        core.accept_warning(study, reviewer)
        show()

    if core.needs_warning(study, reviewer, raters):
        text = t(
            "They go into the list. Say no only if you mean to test a judge against your own"
            " review of these labels, which has to come first."
        )
        title = t("Show the flags of {names}?", names=listed(rater.name for rater in raters))
        app.confirm(title, text, accept)
    else:
        show()
