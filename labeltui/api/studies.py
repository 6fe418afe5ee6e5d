"""A study from Python."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Unpack

from labeltui import views
from labeltui.api import paying
from labeltui.api.arguments import ColumnOptions, LlmOptions, source_of, unpacked, users_settings
from labeltui.api.results import Result, TableResult
from labeltui.model.errors import UserError
from labeltui.model.rubric import RECOMMENDED_RUBRIC
from labeltui.model.source import FixRow
from labeltui.model.tree import Arm, Origin, published_arm
from labeltui.study import (
    certifying,
    comparing,
    core,
    exporting,
    filing,
    fixing,
    housekeeping,
    improving,
    judging,
    loading,
)
from labeltui.text.catalogue import listed, t
from labeltui.text.page import Note

_LABEL_COLUMNS = ("arm", "cluster_id", "level", "size", "label")


def open_study(name: str | Path, *, create: bool = False) -> "OpenStudy":
    """Open a study by its path, or by a bare name as the commands and the app know it.

    With `create`, a missing one is made, with the rubric that the app uses.
    """
    users_settings()
    path = name if isinstance(name, Path) else core.study_path(name)
    is_new = not path.exists()
    with core.open_study(path, create=create) as study:
        if is_new:
            core.use_rubric(study, core.find_rubric(RECOMMENDED_RUBRIC))
    return OpenStudy(path.absolute())


class OpenStudy:
    """Each call opens the file and closes it, so the app or another thread can work on it too.

    A method that calls an LLM prints its estimate and goes ahead. With `dry_run` it returns the
    estimate instead. If answers are missing it raises `FailedError`, and keeps those that came.
    """

    def __init__(self, path: Path) -> None:
        self.path = path

    def __repr__(self) -> str:
        return f"labeltui.open_study({str(self.path)!r})"

    def __fspath__(self) -> str:
        return str(self.path)

    @contextmanager
    def _opened(self) -> Iterator[core.Study]:
        users_settings()
        with core.open_study(self.path) as study:
            yield study

    def add(
        self,
        source: object,
        *,
        docs: Iterable[str] | None = None,
        name: str | None = None,
        replace: bool = False,
        **columns: Unpack[ColumnOptions],
    ) -> Result:
        """Add labels, fixes, ratings or anything else that `labeltui import` takes.

        `source`, `docs` and `name` are as for `labeltui.check`. With `replace`, an arm of the same
        name is retired.
        """
        reviewer = core.reviewer_name(users_settings())
        given = unpacked(columns, ColumnOptions)
        found = loading.find_files([source_of(source, docs, name)], given.columns)
        loaded = loading.load_into(self.path, found, reviewer, replace=replace)
        housekeeping.note_opened(self.path)
        arms = [{"arm": each.held.name, "new": each.is_new} for each in loaded.arms]
        page = map(Note, views.imports.loaded_lines(loaded))
        return Result(
            {"arms": arms}, page, arms, ("arm", "new"), views.imports.found_warnings(found)
        )

    def judge(
        self,
        judge: str | Path | None = None,
        /,
        *,
        level: int | None = None,
        all_trees: bool = False,
        force: bool = False,
        dry_run: bool = False,
        **llm: Unpack[LlmOptions],
    ) -> Result:
        """Run a judge, as `labeltui judge` does: the built-in one unless another is named."""
        with self._opened() as study:
            _, options, run = unpacked({"judge": judge, **llm}, LlmOptions)
            chosen = judging.choose_judges(study, options)
            plan = judging.plan_judging(study, chosen, level, force=force, all_trees=all_trees)
            warnings = list(views.judges.plan_warnings(plan))
            if dry_run:
                return paying.estimated(plan.estimate, warnings)
            paying.carried_out(study, plan.work, run, warnings)
            comparing.update_records(study)
            data, ran = (
                views.judges.run_json(study, plan, run),
                judging.judges_that_ran(study, plan),
            )
            page = (Note(views.judges.ran_words(study, *each)) for each in ran)
            doubts = [
                text for _, rater in ran for text in views.judges.judge_warnings(study, rater)
            ]
            return Result(data, page, data["judges"], notes=[*views.runs.run_summary(run), *doubts])

    def coverage(
        self,
        *,
        arms: Sequence[str] = (),
        level: int | None = None,
        everything: bool = False,
        dry_run: bool = False,
        **llm: Unpack[LlmOptions],
    ) -> Result:
        """Measure coverage, as `labeltui coverage` does, or with no LLM named show what is stored.

        The frame has a row for each label.
        """
        with self._opened() as study:
            _, options, run = unpacked(llm, LlmOptions)
            chosen = filing.arms_to_measure(study, _names(arms), level)
            judges = filing.named_from_files(study, options)
            if dry_run or (options and not judges):
                filers = filing.choose_filers(study, options)
                plan = filing.plan_filing(study, filers, chosen, level, everything=everything)
                work, warnings = plan.work(study), list(views.coverage.plan_warnings(plan))
                if dry_run:
                    return paying.estimated(work.estimate, warnings)
                paying.carried_out(study, work, run, warnings)
                judges = [filer.rater for filer in filers]
            report = comparing.coverage_report(study, chosen, level, judges)
            data = views.coverage_json.coverage_data(report) | run.as_json()
            page, notes = views.coverage_page.coverage_blocks(report), views.runs.run_summary(run)
            return Result(data, page, data["labels"], _LABEL_COLUMNS, notes)

    def improve(
        self,
        *,
        arm: str | None = None,
        level: int | None = None,
        accept: bool = False,
        dry_run: bool = False,
        **llm: Unpack[LlmOptions],
    ) -> Result:
        """Have an LLM propose better labels, as `labeltui improve` does.

        With `accept`, those that were measured to gain become fixes.
        """
        with self._opened() as study:
            _, options, run = unpacked(llm, LlmOptions)
            base, filer = improving.arm_to_improve(study, _arm(study, arm).name, level), None
            if options or dry_run:
                filer = filing.one_filer(study, options)
                work = improving.Improvement(filer, base, level, improving.MOST_LABELS).work(study)
                if dry_run:
                    return paying.estimated(work.estimate)
                paying.carried_out(study, work, run)
            offers = improving.open_proposals(study, base, level)
            offers = [each for each in offers if not filer or each.filer.name == filer.name]
            reviewer = core.reviewer_name(users_settings())
            taken = (
                improving.accept_gains(study, core.sign_in(study, reviewer), offers)
                if accept
                else []
            )
            data = views.proposals.proposals_data(offers, taken) | run.as_json()
            page = views.proposals.proposal_blocks(offers, taken)
            return Result(data, page, data["proposals"], notes=views.runs.run_summary(run))

    def status(
        self, *, level: int | None = None, rater: str | None = None, arms: Sequence[str] = ()
    ) -> Result:
        """What `labeltui status` shows. The frame has a row for each arm and rater."""
        from labeltui.views.stats.sections import status_page  # Loads numpy.

        with self._opened() as study, study.steady():
            shown = comparing.filter_by_names(study, level=level, rater=rater, arms=_names(arms))
            certifying.run_due_tests(study)
            comparing.update_records(study)
            data, stats = (
                views.status.status_data(study, shown),
                comparing.statistics_of(study, shown),
            )
            page = status_page(stats, details=False)
            return Result(data, page, data["arms"], ("arm", "rater", "n", "mean", "low", "high"))

    def labels(self) -> TableResult:
        """Every label of every arm, as `labeltui export STUDY labels` gives them."""
        with self._opened() as study, study.steady():
            return TableResult("labels", list(exporting.label_rows(study)), _LABEL_COLUMNS)

    def fix(
        self,
        cluster_id: str | int,
        label: str,
        description: str | None = None,
        *,
        arm: str | None = None,
    ) -> None:
        """Reword one label. Without a `description`, that stays as it is."""
        with self._opened() as study:
            row = FixRow(
                "fix()", str(cluster_id), label.strip(), description, _arm(study, arm).name
            )
            fixing.import_fixes(study, core.reviewer_name(users_settings()), [row])

    def fixes(self) -> TableResult:
        """The labels that were reworded, here or in the app, as `export STUDY fixes` gives them."""
        with self._opened() as study, study.steady():
            header = fixing.FIXES_HEADER
            rows = [dict(zip(header, row, strict=True)) for row in fixing.fix_rows(study)]
            return TableResult("fixes", rows, header)

    def topic_labels(self, arm: str | None = None) -> dict[int, str]:
        """Each topic's label with its fix, for BERTopic's `set_topic_labels`.

        With several sources in the study, `arm` says which.
        """
        with self._opened() as study, study.steady():
            fixed = [each for each in study.arms() if each.origin is Origin.FIXES]
            # Several models number their topics alike, so `_arm` refuses to choose among them.
            chosen = _arm(study, arm)
            chosen = fixed[0] if len(fixed) == 1 and not arm else chosen
            chosen = fixing.with_fixes(study, chosen)
            if not all(id_.isdecimal() for id_ in chosen.cluster_ids.values()):
                raise UserError(
                    t("The clusters of {arm} are not numbered as topics are.", arm=chosen.name),
                    t("`labels()` and `fixes()` give them by their ids."),
                )
            return dict(
                sorted((int(chosen.cluster_ids[k]), v.text) for k, v in chosen.labels.items())
            )


def _names(arms: Sequence[str]) -> Sequence[str]:
    return [arms] if isinstance(arms, str) else arms


def _arm(study: core.Study, name: str | None) -> Arm:
    _ = study.lineup
    arms = [arm for arm in study.arms() if arm.origin is not Origin.FIXES]
    if found := study.arm_named(name) if name else published_arm(arms):
        return found
    raise UserError(
        t("This study has several arms."),
        t("Name one with `arm=`: {names}.", names=listed(arm.name for arm in arms)),
    )
