"""Showing more of the flags: the arguments behind one, and those on whole levels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from rich.text import Text

from labeltui.study.fixing import Flag
from labeltui.text.catalogue import t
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
