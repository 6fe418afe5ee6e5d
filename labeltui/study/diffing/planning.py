"""From two outputs to their comparison: reading them, and planning the calls that it needs."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from labeltui.formats.frames import Frame
from labeltui.formats.sources import read_sources, require_one_stdin
from labeltui.judges.builtin.identity import require_known
from labeltui.model.errors import UserError
from labeltui.model.progress import Progress, quietly
from labeltui.model.rater import BUILTIN, Rater
from labeltui.model.rubric import Rubric
from labeltui.model.source import Columns
from labeltui.model.tree import Arm, published_arm
from labeltui.settings import data_folder
from labeltui.study import core, filing, judging
from labeltui.study.core import Study
from labeltui.study.diffing.diff import RunDiff
from labeltui.study.diffing.in_study import arms_to_compare, side_in, usual_rubric
from labeltui.study.diffing.pairing import level_pairs
from labeltui.study.diffing.sides import Side
from labeltui.study.diffing.terms import DEFAULT_TOLERANCE
from labeltui.text.catalogue import listed, t


@dataclass(frozen=True, kw_only=True)
class DiffTerms:
    """What a user can say about a comparison."""

    old_arm: str | None = None
    new_arm: str | None = None
    level: int | None = None
    tolerance: float = DEFAULT_TOLERANCE
    rubric: str | None = None
    columns: Columns | None = None
    study: str | Path | None = None
    """Where filings are kept and looked for. Its arms can stand for the outputs."""
    judge: "judging.JudgeOptions" = field(default_factory=lambda: judging.JudgeOptions())
    everything: bool = False

    @property
    def has_judge(self) -> bool:
        """The built-in checks are always run, so naming them adds nothing."""
        return bool(self.judge) and list(self.judge.get("names", ())) != [BUILTIN]


@dataclass
class DiffPlan:
    terms: DiffTerms
    study: Study | None
    sides: list[Side] = field(default_factory=list)
    notes: list[Sequence[str]] = field(default_factory=list)
    """About reading each run."""
    passed_over: list[tuple[Arm, Sequence[Arm]]] = field(default_factory=list)
    """For a source with several arms, the one that was taken and the others."""
    filing: "filing.FilingPlan | None" = None
    """To be carried out before `compare`."""
    judges: Sequence[Rater] = ()

    def compare(self) -> RunDiff:
        (old, new), terms = self.sides, self.terms
        return RunDiff(old, new, terms.level, terms.tolerance, self.study, self.judges)


def open_for_diff(terms: DiffTerms) -> AbstractContextManager[Study | None]:
    """With a judge and no study named, the calls are kept in a study in the data folder."""
    place = terms.study or (data_folder() / f"diff{core.SUFFIX}" if terms.has_judge else None)
    return core.open_study(place, create=terms.has_judge) if place else nullcontext()


def plan_diff(
    study: Study | None,
    old: str | Frame,
    new: str | Frame,
    terms: DiffTerms,
    progress: Progress = quietly,
) -> DiffPlan:
    """Nothing is sent or written."""
    rubric = core.find_rubric(terms.rubric) if terms.rubric else usual_rubric(study)
    require_known(rubric)
    require_one_stdin([old, new])
    plan, filer = DiffPlan(terms, study), None
    if study and terms.has_judge:
        plan.judges = filing.named_from_files(study, terms.judge)
        filer = None if plan.judges else filing.one_filer(study, terms.judge)
    for source, name in ((old, terms.old_arm), (new, terms.new_arm)):
        plan.sides.append(_side(plan, source, name, rubric, progress))
    if study and filer:
        before, after = plan.sides
        pairs = level_pairs(before.tree, after.tree, terms.level)
        wanted = [place for a, b in pairs for place in ((before.arm, a), (after.arm, b))]
        plan.filing = filing.plan_levels(study, [filer], wanted, everything=terms.everything)
        plan.judges = [filer.rater]
    return plan


def _side(
    plan: DiffPlan, source: str | Frame, name: str | None, rubric: Rubric, progress: Progress
) -> Side:
    study = plan.study
    held = {arm.name: arm for arm in arms_to_compare(study)} if study else {}
    if study and isinstance(source, str) and source in held and not Path(source).exists():
        plan.notes.append(())
        return side_in(study, held[source], rubric)
    reading = read_sources([source], plan.terms.columns, progress)
    plan.notes.append(reading.all_notes)
    outputs = {arm: output for output in reading.outputs for arm in output.arms}
    shown = source if isinstance(source, str) else source.name
    if not outputs:
        raise UserError(
            t("There are no cluster labels to check in {paths}.", paths=shown),
            t("Give the output of a clustering, not only judge results or fixes."),
        )
    arm = _arm_among(list(outputs), name, shown)
    if not name and (others := [other for other in outputs if other is not arm]):
        plan.passed_over.append((arm, others))
    if study:
        study.borrow(outputs[arm].tree)
    return Side.of(arm, outputs[arm].tree, outputs[arm].facts, rubric, progress)


def _arm_among(arms: Sequence[Arm], name: str | None, source: str) -> Arm:
    """A name can leave out the file's, which comes before that of a column."""
    if name:
        found = [arm for arm in arms if arm.name == name]
        found = found or [arm for arm in arms if arm.name.endswith(f"-{name}")]
    else:
        found = list(filter(None, [published_arm(arms)]))
    if len(found) != 1:
        raise UserError(
            t("It is not clear which labels of {source} to compare.", source=source),
            t(
                "Name one with --old-arm or --new-arm: {names}.",
                names=listed(arm.name for arm in arms),
            ),
        )
    return found[0]
