"""A saved judge's record: adding this study to it, and holding a probe against it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from labeltui import formats
from labeltui.judges.protocol import Judge
from labeltui.model.errors import UserError
from labeltui.model.judge import JudgeConfig
from labeltui.model.paths import typed_path
from labeltui.model.rater import Rater, Role
from labeltui.model.track_record import ContractTested, PastStudy, Showing, pooled
from labeltui.study import certifying, comparing, judging
from labeltui.study.core import Study, kept_probe

SHORT_CHECK_CLUSTERS = 4
_ALPHA = 0.05


class TrackRecord(NamedTuple):
    earlier: Sequence[PastStudy]
    """Of exactly this version, on other studies, the latest first."""
    other_versions: int
    """How many entries are of other settings or another rubric, and so say nothing of it."""
    checked_here: bool = False
    other_rubrics: Sequence[str] = ()
    """Those under which these same settings have a record."""

    @property
    def reviews(self) -> Showing | None:
        return pooled(each.reviews for each in self.earlier)

    @property
    def probes(self) -> Showing | None:
        return pooled(each.probe for each in self.earlier)

    def is_worse(self, here: Showing) -> bool:
        """Whether it catches fewer planted faults than it did, or faults more untouched labels.

        Fisher's exact test. The faults of one cluster are not independent, so it is only a guide.
        """
        import numpy as np
        from scipy.stats import fisher_exact

        then = self.probes or here
        missed = [[s.faults - s.caught, s.caught] for s in (here, then)]
        alarms = [[s.false_alarms, s.fine - s.false_alarms] for s in (here, then)]
        tests = (fisher_exact(np.array(table), alternative="greater") for table in (missed, alarms))
        return any(test.pvalue <= _ALPHA / 2 for test in tests)


def _named_files(names: Iterable[str]) -> list[Path]:
    paths = (typed_path(name) for name in names if name.endswith((".yaml", ".yml")))
    return [path for path in paths if path.is_file()]


def record_of(study: Study | None, config: JudgeConfig, names: Iterable[str] = ()) -> TrackRecord:
    """From the saved judges, and from any judge files among `names`. A new name loses nothing."""
    version, saved = judging.version_hash(config), judging.saved_judges()
    files = [*saved, *_named_files(names)]
    entries = {
        entry.key: entry
        for path in files
        for entry in formats.judge_file.read_record(path)
        if entry.version == version or saved.get(path, config).name == config.name
        if not (study and entry.study_id == study.id)
    }
    judge = judging.version_of(study, config) if study else None
    rubric = judge.rubric.version if judge else config.rubric
    own = [e for e in entries.values() if e.version == version and rubric in ("", e.rubric)]
    own.sort(key=lambda entry: entry.date, reverse=True)
    is_checked = bool(study and judge and kept_probe(study, judge.rater))
    rubrics = {e.rubric for e in entries.values() if e.version == version and e not in own}
    return TrackRecord(own, len(entries) - len(own), is_checked, sorted(rubrics))


def records_of(
    study: Study, judges: Iterable[Judge], names: Iterable[str] = ()
) -> dict[str, TrackRecord]:
    return {j.rater.name: record_of(study, j.config, list(names)) for j in judges if j.config}


def _against_people(study: Study, judge: Rater) -> Showing | None:
    """Against the person who shares the most clusters with it."""
    people = (r for r in study.raters_with_verdicts() if r.is_human and r.role != Role.SETTLED)
    tallies = (comparing.agreement_between(study, person, judge).overall for person in people)
    best = max(tallies, key=lambda tally: tally.clusters, default=None)
    if not (best and best.clusters):
        return None
    counts = best.counts
    return Showing(counts.caught, counts.faults, counts.false_alarms, counts.fine, best.clusters)


def _this_study(study: Study, config: JudgeConfig) -> list[PastStudy]:
    """Its one entry, or none if the judge has not been tested here."""
    judge = judging.version_of(study, config)
    reviews, tested = None, []
    if judge.rubric == study.rubric and study.store.verdicts.exist(
        judge.rater.id, judge.rubric.version
    ):
        reviews = _against_people(study, judge.rater)
        tested = [
            ContractTested(r.contract.id, r.contract.kind, str(r.status), r.claim, r.proves_little)
            for r in certifying.contract_results(study)
            if r.sample and r.sample.draws and r.contract.is_test
            if list(r.sample.trial.judges) == [judge.rater.id]
        ]
    entry = PastStudy(
        study=study.name,
        study_id=study.id,
        date=date.today(),
        version=judging.version_hash(config),
        rubric=judge.rubric.version,
        reviews=reviews,
        probe=kept_probe(study, judge.rater),
        contracts=tuple(tested),
    )
    return [entry] if entry.reviews or entry.probe or tested else []


def _add_to_record(path: Path, entries: Iterable[PastStudy]) -> None:
    before = formats.judge_file.read_record(path)
    record = {entry.key: entry for entry in before}
    for entry in entries:
        if (known := record.get(entry.key)) is None or replace(known, date=entry.date) != entry:
            record[entry.key] = entry
    if list(record.values()) != before:
        formats.judge_file.write_record(path, list(record.values()))


def save_with_record(study: Study, config: JudgeConfig, names: Iterable[str] = ()) -> Path:
    """Save a judge, with this study and what is on record in the files among `names`."""
    entries = [*record_of(None, config, names).earlier, *_this_study(study, config)]
    _add_to_record(path := judging.save_judge(config), entries)
    return path


def update_records(study: Study) -> None:
    """Bring this study up to date in the saved judges' files. Nobody asked, so it never fails."""
    for path, config in () if study.is_copy else judging.saved_judges().items():
        with suppress(UserError):
            _add_to_record(path, _this_study(study, config))
