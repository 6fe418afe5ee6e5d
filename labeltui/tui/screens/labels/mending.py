"""Fixing one label: choosing among rival fixes, or writing one."""

from collections.abc import Callable
from functools import partial

from labeltui.model.lineup import Entry
from labeltui.model.tree import Arm, Label
from labeltui.study import fixing
from labeltui.study.fixing import RankedLabel, RivalFix
from labeltui.text.catalogue import t
from labeltui.tui.app import LabelApp
from labeltui.views.fixes import rival_words

Edit = Callable[[Entry, Label, Callable[[Label], object]], None]
"""Opens the editor on an entry, with a first wording and what to do with the result."""


def mend(
    app: LabelApp, arm: Arm, item: RankedLabel, edit: Edit, fixed: Callable[[], object]
) -> None:
    study, reviewer, subject = app.study, app.reviewer, item.cluster.key
    seen = fixing.open_fixes(study, arm, subject)

    def save(label: Label) -> None:
        if label == item.entry.label and not item.rivals:
            if not fixing.is_decided(item):
                fixing.keep_label(study, reviewer, arm, subject)
        elif fixing.fix_as_seen(study, reviewer, arm, subject, label, seen):
            app.notify(t("Somebody else has just fixed this label too. Both are kept."))
        fixed()

    def write() -> None:
        edit(item.entry, item.entry.label, save)

    def take(rival: RivalFix) -> None:
        if rival.is_edit:
            save(rival.label)
        else:
            fixing.mark_fine(study, reviewer, arm, subject)
            fixed()

    differ = len({rival.label.description for rival in item.rivals}) > 1
    options = [
        (f"{rival_words(r)}\n{r.label.description * differ}".strip(), partial(take, r))
        for r in item.rivals
    ]
    if options:
        app.offer(t("Which fix should stand?"), [*options, (t("Write another"), write)])
    else:
        write()
