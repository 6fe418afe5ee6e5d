"""Coverage on the Labels screen: its figures, their lines, and the arguments that were missed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, pairwise

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from labeltui import views
from labeltui.model.filing import Placement
from labeltui.model.tree import Arm, Cluster
from labeltui.study import coverage, fixing, improving
from labeltui.study.core import Study
from labeltui.text.catalogue import sentences, t, tn
from labeltui.text.wrap import clip
from labeltui.tui import blindness
from labeltui.tui.app import LabelApp
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import paragraph
from labeltui.tui.widgets.evidence import ArgumentFilter, ClusterEvidence

_PARTS = {Placement.OWN: "█", Placement.ELSEWHERE: "▒", Placement.NOWHERE: "░"}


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
                [t("(by {judge})", judge=judged.filer.name)],
            )
            if people:
                asides.insert(0, t("(people: {range})", range=words.range_words(people.interval)))
        elif people:
            answer = words.people_statement(people, brief=True)
            asides = [tn("({n} spot check)", "({n} spot checks)", people.answered)]
        else:
            answer, asides = "", [t("Press {press[labels.measure]} to measure coverage.")]
        line, below = Text(" " + clip(answer, width - 1)), []
        waiting = tn(
            "{press[labels.improve]} shows {n} proposal.",
            "{press[labels.improve]} shows {n} proposals.",
            len(self.proposals),
        ) * bool(self.proposals)
        for aside in asides:
            if line.cell_len + cell_len(aside + waiting) + 2 <= width:
                line.append(" " * bool(answer) + aside, palette.muted)
        if waiting:
            if line.cell_len + 1 + cell_len(waiting) <= width:
                line.append(" " + waiting, palette.accent)
            else:
                below += paragraph(waiting, width, palette.accent, lead=" ", most=1)
        if judged and (doubt := next(words.doubts(judged), "")):
            below += paragraph(doubt, width, palette.unsure, lead=" ! ", most=2)
        return [line, *below]

    def bar(self, cluster: Cluster, cells: int, palette: Palette) -> Text:
        """Exactly `cells` and five more, for the share."""
        own = self.of_label(cluster)
        if own is None or own.share is None:
            return Text(("?" if own and own.outdated else "-").rjust(cells + 5), palette.muted)
        ends = [round(cells * end) for end in accumulate(map(own.part, _PARTS), initial=0.0)]
        bar = Text()
        for placement, (start, end) in zip(_PARTS, pairwise(ends), strict=True):
            bar.append(_PARTS[placement] * (end - start), _style(placement, palette))
        return bar.append(views.figures.percent(own.share).rjust(5))

    def detail(self, cluster: Cluster) -> str:
        """The counts, which are also the key to the bar."""
        own = self.of_label(cluster)
        if own and own.outdated:
            return t(
                "This wording is not measured yet. Press {press[labels.measure]} to measure it."
            )
        if own is None or not own.asked:
            return ""
        found, elsewhere, nowhere = (own.counts[placement] for placement in _PARTS)
        said = [
            t("It speaks for {k:,} of {n:,} arguments (█).", k=found, n=own.asked),
            t("Under other labels: {n:,} (▒).", n=elsewhere) * bool(elsewhere),
            t("Under none: {n:,} (░).", n=nowhere) * bool(nowhere),
            t("Only a sample was read.") * (own.asked < own.size),
        ]
        if others := own.filed_under - own.own_filed_under:
            said.append(t("It also fits {n:,} from other clusters.", n=others))
        hint = t("{press[labels.evidence]} lists the missed ones.") * bool(own.lost)
        return sentences([*said, hint])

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
            title = t("Fit no label")
            if key:
                # In a plain table, a cluster's label is often its id too.
                names = dict.fromkeys((judged.arm.cluster_ids[key], judged.labels.texts[key]))
                title = t("Fit another label: {label}", label=" ".join(names))
            headings[positions[0]] = f"({len(positions):,}) {title}"
        missed = [position for positions in groups.values() for position in positions]
        return ArgumentFilter(t("missed by this label"), missed, headings=headings)

    def misses_first(
        self, app: LabelApp, plain: ClusterEvidence, then: Callable[[ClusterEvidence], object]
    ) -> None:
        """Give `then` all the arguments, the missed ones first unless the reviewer says no."""
        if (missed := self.misses(plain.cluster)) is None:
            then(plain)
            return
        judged, places = self.judged[plain.cluster.level], set(missed.positions)
        rest = [position for position in range(plain.cluster.size) if position not in places]
        headings = {
            **missed.headings,
            **dict.fromkeys(rest[:1], f"({len(rest):,}) {t('The others')}"),
        }
        order = ArgumentFilter("", [*missed.positions, *rest], headings=headings)

        seen = [judged.layout.keys[plain.cluster.members[position]] for position in places]
        show, otherwise = partial(then, replace(plain, order=order)), partial(then, plain)
        blindness.reveal_filings(app, judged.filer, judged.level, seen, show, otherwise)


def _style(placement: Placement, palette: Palette) -> Style:
    styles = palette.fine, palette.unsure, palette.failing
    return dict(zip(Placement, styles, strict=True))[placement]
