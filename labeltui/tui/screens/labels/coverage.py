"""Coverage on the Labels screen: its figures, their lines, and the arguments that were missed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from labeltui import views
from labeltui.model.filing import Placement
from labeltui.model.tree import Arm, Cluster
from labeltui.study import certifying, coverage, fixing, improving
from labeltui.study.core import Study
from labeltui.text.catalogue import later, sentences, t, tn
from labeltui.text.wrap import clip
from labeltui.tui.app import LabelApp
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import paragraph
from labeltui.tui.widgets.evidence import ArgumentFilter, ClusterEvidence

_PARTS = {
    Placement.OWN: ("█", later("{n:,} found")),
    Placement.ELSEWHERE: ("▒", later("{n:,} elsewhere")),
    Placement.NOWHERE: ("░", later("{n:,} nowhere")),
}


@dataclass(frozen=True)
class ArmCoverage:
    """What is known of one arm with its fixes, by level. It is worked out on another thread."""

    arm_id: str = ""
    judged: Mapping[int, "coverage.LevelCoverage"] = field(default_factory=dict)
    people: Mapping[int, "coverage.PeopleCoverage"] = field(default_factory=dict)
    proposals: Sequence["improving.OpenProposal"] = ()

    @classmethod
    def of(cls, study: Study, base: Arm, judge: str) -> "ArmCoverage":
        arm, levels = fixing.with_fixes(study, base), study.corrected(base).tree.levels
        found = (coverage.latest_coverage(study, arm, level, judge) for level in levels)
        # Reading `by_cluster` works it out here, and not while the screen is painted.
        judged = {each.level: each for each in found if each and each.by_cluster}
        people = {each.level: each for each in coverage.people_coverages(study, [arm], None, judge)}
        has_proposals = study.store.proposals.count(arm=base.id)
        return cls(
            base.id, judged, people, improving.open_proposals(study, base) if has_proposals else ()
        )

    def of_label(self, cluster: Cluster) -> "coverage.ClusterCoverage | None":
        judged = self.judged.get(cluster.level)
        return judged.by_cluster.get(cluster.key) if judged else None

    def lost(self, cluster: Cluster) -> int:
        return own.lost if (own := self.of_label(cluster)) else 0

    @property
    def filed(self) -> dict[str, "fixing.FiledShare"]:
        return {
            k: v for level in self.judged.values() for k, v in fixing.filed_shares(level).items()
        }

    def top_lines(self, level: int | None, width: int, palette: Palette) -> list[Text]:
        level = level or min((*self.judged, *self.people), default=1)
        judged, people, words = self.judged.get(level), self.people.get(level), views.coverage
        if judged:
            answer, asides = (
                words.statement(judged),
                [t("filed by {judge}", judge=judged.filer.name)],
            )
            if people:
                asides.insert(0, t("people: {range}", range=words.range_words(people.interval)))
        elif people:
            answer = words.people_statement(people, brief=True)
            asides = [tn("{n} spot check", "{n} spot checks", people.answered)]
        else:
            answer, asides = "", [t("Press {press[labels.measure]} to measure coverage.")]
        line = Text(" " + clip(answer, width - 1), palette.strong)
        for aside in asides:
            if (
                longer := Text.assemble(line, (" " * bool(answer) + aside, palette.muted))
            ).cell_len <= width:
                line = longer
        lines = [line]
        if judged and (doubt := next(words.doubts(judged), "")):
            lines += paragraph(doubt, width, palette.unsure, lead=" ! ", most=2)
        if self.proposals:
            waiting = tn(
                "{n} new label is proposed. Press {press[labels.improve]} to see it.",
                "{n} new labels are proposed. Press {press[labels.improve]} to see them.",
                len(self.proposals),
            )
            lines += paragraph(waiting, width, palette.accent, lead=" ", most=1)
        return lines

    def bar(self, cluster: Cluster, cells: int, palette: Palette) -> Text:
        """Exactly `cells` and five more, for the share."""
        own = self.of_label(cluster)
        if own is None or own.share is None:
            return Text(("?" if own and own.outdated else "-").rjust(cells + 5), palette.muted)
        ends = [round(cells * end) for end in accumulate(map(own.part, _PARTS), initial=0.0)]
        bar = Text()
        for placement, (start, end) in zip(_PARTS, pairwise(ends), strict=True):
            bar.append(_PARTS[placement][0] * (end - start), _style(placement, palette))
        return bar.append(views.figures.percent(own.share).rjust(5))

    def detail(self, cluster: Cluster, width: int, palette: Palette) -> list[Text]:
        """The counts, which are also the key to the bar."""
        own = self.of_label(cluster)
        if own and own.outdated:
            note = t(
                "This wording is not measured yet. Press {press[labels.measure]} to measure it."
            )
            return paragraph(note, width, palette.unsure)
        if own is None or not own.asked:
            return []
        line = Text()
        for placement, (glyph, words) in _PARTS.items():
            line.append(glyph, _style(placement, palette))
            line.append(f" {t(words, n=own.counts[placement])}  ")
        notes = [t("Of {k:,} filed.", k=own.asked)] * (own.asked < own.size)
        if others := own.filed_under - own.own_filed_under:
            notes.append(t("Draws {n:,} from other clusters.", n=others))
        while notes and line.cell_len + cell_len(notes[0]) <= width:
            line.append(f"{notes.pop(0)} ", palette.muted)
        if own.lost:
            hint = t(
                "{press[labels.evidence]} lists the missed ones, to move them. "
                "{press[labels.improve]} asks an LLM for better labels."
            )
            notes.append(hint)
        return [line, *paragraph(sentences(notes), width, palette.muted)] if notes else [line]

    def filed_elsewhere(self, cluster: Cluster) -> dict[int, str]:
        """By position, the other cluster that an argument was filed under."""
        judged = self.judged.get(cluster.level)
        groups = judged.misses(cluster) if judged else {}
        return {position: key for key, own in groups.items() if key for position in own}

    def misses(self, cluster: Cluster) -> ArgumentFilter | None:
        """The arguments that were not found under a label, in groups by where they were filed."""
        judged = self.judged.get(cluster.level)
        if not (judged and (groups := judged.misses(cluster))):
            return None
        headings = {}
        for key, positions in groups.items():
            title = t("Filed under no label")
            if key:
                # In a plain table, a cluster's label is often its id too.
                names = dict.fromkeys((judged.arm.cluster_ids[key], judged.labels.texts[key]))
                title = t("Filed under {label}", label=" ".join(names))
            headings[positions[0]] = f"({len(positions):,}) {title}"
        missed = [position for positions in groups.values() for position in positions]
        return ArgumentFilter(t("not found under this label"), missed, headings=headings)

    def misses_first(
        self, app: LabelApp, plain: ClusterEvidence, then: Callable[[ClusterEvidence], object]
    ) -> None:
        """Give `then` all the arguments, missed ones first, and record that those were seen."""
        study, missed = app.study, self.misses(plain.cluster)
        if missed is None:
            then(plain)
            return
        judged, places = self.judged[plain.cluster.level], set(missed.positions)
        rest = [position for position in range(plain.cluster.size) if position not in places]
        headings = {
            **missed.headings,
            **dict.fromkeys(rest[:1], f"({len(rest):,}) {t('The others')}"),
        }
        order = ArgumentFilter("", [*missed.positions, *rest], headings=headings)

        def show() -> None:
            seen = (judged.layout.keys[plain.cluster.members[position]] for position in places)
            coverage.record_filings_seen(study, app.reviewer, judged.filer, judged.level, seen)
            then(replace(plain, order=order))

        def agreed() -> None:
            study.store.meta.set(warned, True)
            show()

        warned = f"warned of filings:{app.reviewer.id}"
        if (
            study.read_only
            or study.store.meta.get(warned)
            or not certifying.has_fit_contract(study)
        ):
            show()
        else:
            warning = t(
                "Once you have seen where the judge filed an argument, your spot check of it "
                "cannot help a contract. Answers that you have given keep their worth. You are "
                "asked only this once."
            )
            app.confirm(t("Show the filings?"), warning, agreed)


def _style(placement: Placement, palette: Palette) -> Style:
    styles = palette.fine, palette.unsure, palette.failing
    return dict(zip(Placement, styles, strict=True))[placement]
