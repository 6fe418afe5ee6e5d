"""Coverage by people: a range from their spot checks, which a judge's filings only narrow."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from labeltui.model.activity import Sighting
from labeltui.model.filing import Placement, SpotCheck, spoken_for_by, unit_key
from labeltui.model.interval import Interval
from labeltui.model.rater import Rater
from labeltui.model.tree import Arm
from labeltui.model.verdict import DECIDED, Answer
from labeltui.study.core import Study
from labeltui.study.coverage.figures import LevelCoverage, latest_coverage, unclustered_on
from labeltui.study.coverage.layout import in_random_order, layout_for


class SpotAnswers:
    """The standing spot checks: by level, argument, label and reviewer."""

    def __init__(self) -> None:
        self.last_row = 0
        self._latest: dict[tuple[int, str, str, str], SpotCheck] = {}
        self.levels: dict[int, dict[str, dict[tuple[str, str], SpotCheck]]] = defaultdict(dict)
        self.answered: dict[tuple[int, str], set[str]] = defaultdict(set)
        """The arguments, by level and reviewer."""

    def add(self, check: SpotCheck) -> None:
        key = check.level, check.argument, check.label, check.reviewer
        latest = max(self._latest.get(key, check), check, key=lambda each: (each.at, each.id))
        self._latest[key] = latest
        own = self.levels[check.level].setdefault(check.argument, {})
        own[key[2:]] = latest
        if latest.answer is Answer.CLEARED:
            del own[key[2:]]
        answered = self.answered[check.level, check.reviewer]
        answered.add(check.argument)
        if all(reviewer != check.reviewer for _, reviewer in own):
            answered.remove(check.argument)
        if not own:
            del self.levels[check.level][check.argument]

    def standing(self) -> list[SpotCheck]:
        return [c for level in self.levels.values() for own in level.values() for c in own.values()]

    def on(self, argument: str, level: int) -> list[SpotCheck]:
        return list(self.levels[level].get(argument, {}).values())

    def reference(self, argument: str, level: int, label: str) -> SpotCheck | None:
        """The first answer, preferring one that is sure, and then one that is blind."""
        given = (check for check in self.on(argument, level) if check.label == label)
        return min(given, key=lambda c: (c.answer not in DECIDED, not c.blind, c.at), default=None)


def spot_answers(study: Study) -> SpotAnswers:
    answers = study.reader(SpotAnswers, SpotAnswers)
    answers.last_row, new = study.store.spot_checks.since(answers.last_row)
    for check in new:
        answers.add(check)
    return answers


def record_filings_seen(
    study: Study, reviewer: Rater, filer: Rater, level: int, arguments: Iterable[str]
) -> None:
    """Record that a reviewer sees where these arguments were filed. Call it first."""
    known = {s.subject for s in study.store.sightings.find(reviewer=reviewer.id, rater=filer.id)}
    units = {unit_key(argument, level) for argument in arguments} - known
    if units and not study.read_only:
        seen = (Sighting(reviewer=reviewer.id, subject=unit, rater=filer.id) for unit in units)
        study.store.sightings.add(seen)


class Checked(NamedTuple):
    """One argument of the sample."""

    placement: Placement | None
    """Where the judge put it, if it did."""
    spoken_for: bool | None
    """None if the reviewer was unsure, or has yet to see this arm's label for it."""
    blind: bool
    argument: str = ""


class PeopleCoverage(NamedTuple):
    """Identical texts count once."""

    arm: Arm
    level: int
    checked: Sequence[Checked]
    clustered: int
    unclustered: int
    share: float
    interval: Interval
    filer: Rater | None

    @property
    def answered(self) -> int:
        return sum(each.spoken_for is not None for each in self.checked)

    @property
    def assisted(self) -> int:
        return sum(not each.blind for each in self.checked if each.spoken_for is not None)

    def confirmed(self, placement: Placement) -> tuple[int, int]:
        """Of the arguments that the judge put there, how many people found spoken for, of all."""
        said = Counter(each.spoken_for for each in self.checked if each.placement is placement)
        return said[True], said[True] + said[False]


def people_coverage(study: Study, arm: Arm, level: int, prefer: str = "") -> PeopleCoverage | None:
    """None until somebody has answered on the arm's labels. `prefer` names the judge."""
    answers = spot_answers(study)
    if not answers.levels[level]:
        return None
    layout = layout_for(study, arm, level)
    judged = latest_coverage(study, arm, level, prefer)
    placements = judged.distinct_placements if judged else {}
    checked, seen_up_to = [], 0
    for argument in in_random_order(study, answers.levels[level].keys() & layout.seats.keys()):
        labels = {arm.labels[key].text for key in layout.clusters_of(argument)}
        given = [answers.reference(argument, level, label) for label in labels]
        blind = all(check.blind for check in given if check)
        checked.append(Checked(placements.get(argument), spoken_for_by(given), blind, argument))
        seen_up_to = len(checked) if any(given) else seen_up_to
    # An arm that came later has not been shown the last arguments yet.
    del checked[seen_up_to:]
    if all(each.spoken_for is None for each in checked):
        return None
    clustered, unclustered = len(layout.seats), unclustered_on(arm, layout)
    share, (low, high) = estimate_spoken_for(checked, _sizes(judged, clustered))
    # With only examples listed, they stand for all the clustered arguments.
    stated = clustered + arm.clustered(layout.tree) - len(layout.keys)
    scale = stated / (stated + unclustered)
    figures = share * scale, Interval(low * scale, high * scale), judged.filer if judged else None
    return PeopleCoverage(arm, level, checked, clustered, unclustered, *figures)


def _sizes(judged: LevelCoverage | None, clustered: int) -> dict[Placement | None, int]:
    # A sample's filings are of the first arguments in the order, as are people's answers. The
    # rest would then be a stratum that nobody has drawn from, so such filings cannot help.
    if judged is None or len(judged.standing) < clustered:
        return {None: clustered}
    return {placement: judged.distinct_counts[placement] for placement in judged.distinct_counts}


def estimate_spoken_for(
    checked: Sequence[Checked], sizes: Mapping[Placement | None, int]
) -> tuple[float, Interval]:
    """The share, and its 95% range. `sizes` are of the judge's outcomes, or all under None."""
    from labeltui.stats.ppi import Stratum  # Loads scipy.
    from labeltui.stats.shares import sampled_share_interval

    said: dict[Placement | None, Counter[bool | None]] = defaultdict(Counter)
    for each in checked:
        said[None if None in sizes else each.placement][each.spoken_for] += 1
    pooled = sum(said.values(), Counter[bool | None]())
    strata, spoken_for = [], 0.0
    for placement, size in sizes.items():
        own = said[placement]
        strata.append(Stratum(size, own.total(), own[True], own[None]))
        known = own if own[True] + own[False] else pooled
        spoken_for += size * known[True] / (known[True] + known[False])
    low, high = interval = sampled_share_interval(strata)
    return min(max(spoken_for / sum(sizes.values()), low), high), interval


def people_coverages(
    study: Study, arms: Sequence[Arm] = (), level: int | None = None, prefer: str = ""
) -> Iterator[PeopleCoverage]:
    """By level and arm. Empty choices mean all."""
    arms = arms or study.arms_by_tree()
    for n in sorted(n for n in spot_answers(study).levels if level in (None, n)):
        own = (arm for arm in arms if n in study.tree(arm.tree).levels)
        yield from filter(None, (people_coverage(study, arm, n, prefer) for arm in own))
