"""What opens over the Labels screen for one cluster: its arguments, and its label's editor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from labeltui import views
from labeltui.model.change import Change
from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater
from labeltui.model.tree import Arm, Label
from labeltui.study import coverage, fixing
from labeltui.study.fixing import Flag, ListedArgument, RankedLabel
from labeltui.tui.app import LabelApp
from labeltui.tui.screens.labels import reasons
from labeltui.tui.screens.labels.corrected_evidence import as_corrected
from labeltui.tui.screens.labels.listing import Listing
from labeltui.tui.widgets.evidence import ClusterEvidence, evidence_for


@dataclass(frozen=True)
class Opener:
    app: LabelApp
    arm: Arm
    listing: Listing
    raters: Sequence[Rater]
    changed: Callable[[Sequence[Change]], object]

    def evidence(self, item: RankedLabel) -> ClusterEvidence:
        return as_corrected(self.app.study, self.arm, evidence_for(self.app, item.entry))

    def beside(self, item: RankedLabel | ListedArgument) -> ClusterEvidence:
        """What shows next to the list, where there is room."""
        if isinstance(item, ListedArgument):
            return self.evidence(self.listing.label(item.cluster.key))
        citing = (flag for flag in self.listing.flags_on(item) if flag.reason.cites)
        return reasons.behind(self.evidence(item), next(citing, None))

    def people(self, item: RankedLabel) -> int | None:
        if item.now is None or item.now.size < item.size:
            return None
        return coverage.people_among(self.listing.extras.respondents, item.now.members)

    def note(self, item: RankedLabel) -> str:
        return self.listing.notes.get((item.key, item.entry.wording), "")

    def _show(
        self, item: RankedLabel, evidence: ClusterEvidence, text: str = "", at: int | None = None
    ) -> None:
        from labeltui.tui.screens.labels.arguments import (
            ArgumentChanges,
            ArgumentsDialog,
            FiledElsewhere,
        )

        found = self.listing.coverage
        # Only a list in groups has told the reviewer where the judge filed them.
        judged = found.judged.get(item.cluster.level) if evidence.order else None
        filed = (
            FiledElsewhere(found.filed_elsewhere(evidence.cluster), judged.filer.name)
            if judged
            else FiledElsewhere({})
        )
        changes = ArgumentChanges(self.app, self.arm, self.changed)
        title = item.entry.label.text
        self.app.push_screen(ArgumentsDialog(title, evidence, text, changes, filed, at))

    def misses(self, item: RankedLabel) -> None:
        """Or if it misses none, those behind a flag."""

        def show(evidence: ClusterEvidence) -> None:
            self._show(item, replace(evidence, focus=missed) if evidence.order else evidence)

        plain = self.evidence(item)
        if missed := self.listing.coverage.misses(plain.cluster):
            self.listing.coverage.misses_first(self.app, plain, show)
        else:
            self.flagged(item)

    def flagged(self, item: RankedLabel) -> None:
        def show(flag: Flag | None) -> None:
            reason = flag.reason.text if flag else ""
            self._show(item, reasons.behind(self.evidence(item), flag), reason)

        reasons.choose_flag(self.app, self.listing.flags_on(item), show)

    def everything(self, item: RankedLabel | ListedArgument) -> None:
        if isinstance(item, RankedLabel):
            show = partial(self._show, item)
            self.listing.coverage.misses_first(self.app, self.evidence(item), show)
            return
        evidence = self.evidence(label := self.listing.label(item.cluster.key))
        self._show(label, evidence, at=list(evidence.cluster.members).index(item.indexes[0]))

    def editor(self, entry: Entry, start: Label, save: Callable[[Label], object]) -> None:
        from labeltui.tui.screens.labels.fix_editor import ClusterFacts, FixEditor

        study, arm, item = self.app.study, self.arm, self.listing.label(entry.subject.key)
        parts = study.corrected(arm).parts.get(item.key, ())
        around = ClusterFacts(
            views.changes.size_words(item.size, self.people(item)),
            fixing.labels_below(study, arm, item.key),
            [(arm.cluster_ids[key], item.entry.arm.labels[key]) for key in parts],
            self.note(item),
            item.is_reshaped,
            self.listing.is_blind,
        )

        def open_editor(evidence: ClusterEvidence) -> None:
            def saved(label: Label) -> None:
                save(label)
                if (reason := editor.reason.value) or around.note:
                    fixing.Corrector(study, self.app.reviewer, arm).note(item.key, reason)

            flags = self.listing.flags_on(item)
            self.app.ask(
                editor := FixEditor(entry, evidence, flags, self.raters, start, around), saved
            )

        self.listing.coverage.misses_first(self.app, self.evidence(item), open_editor)
