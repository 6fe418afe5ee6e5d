"""Turning arguments to be filed into calls, and the answers into filings."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from random import Random

from labeltui.judges.filing import FilingForm
from labeltui.judges.job import CallJob
from labeltui.model.call import Call
from labeltui.model.filing import FILING, Filing, LabelList
from labeltui.model.ids import digest
from labeltui.model.rater import Rater
from labeltui.study import certifying, coverage
from labeltui.study.calling import (
    BatchPurpose,
    BatchTarget,
    RequestsWritten,
    Run,
    cached_answer,
    stream_calls,
    write_batch,
)
from labeltui.study.core import Study
from labeltui.study.filing.filer import Filer

MOST_ARGUMENTS = 50
MOST_LABELS = 120
# Each order of the labels serves a few calls, so that endpoints can cache it.
_CALLS_AN_ORDER = 3

Picks = dict[str, list[int]]
FilingJob = CallJob[Picks]


@dataclass(frozen=True, eq=False)
class Errand:
    """Arguments for one judge to file under one list of labels."""

    filer: Filer
    label_list: LabelList
    places: Sequence[int]
    """The labels on offer: all, or those of one group."""
    arguments: Sequence[str]
    texts: Mapping[str, str]
    since: int = 0
    purpose: str = FILING
    most: int = MOST_ARGUMENTS

    def jobs(self) -> Iterator[FilingJob]:
        """Calls of about equal size, each small enough for the window if that is known."""
        calls = math.ceil(len(self.arguments) / self.most)
        for number in range(calls):
            shown = list(self.places)
            Random(digest(self.filer.seed, number // _CALLS_AN_ORDER, *shown)).shuffle(shown)
            start, stop = (len(self.arguments) * n // calls for n in (number, number + 1))
            while rest := self.arguments[start:stop]:
                yield (job := self._job(FilingForm(self.label_list.id, shown, rest)).fitted())
                start += len(job.details["arguments"])

    def _job(self, form: FilingForm) -> FilingJob:
        def shrink(tokens: int) -> FilingJob | None:
            if (count := len(form.arguments)) == 1:
                return None
            fewer = min(max(count * tokens // job.request.tokens, 1), count - 1)
            smaller = self._job(form._replace(arguments=form.arguments[:fewer]))
            return smaller if smaller.request.tokens <= tokens else _shrunk(smaller, tokens)

        filer = self.filer
        job = CallJob(
            request=form.request(filer.llm, filer.prompt, self.label_list.labels, self.texts),
            parse=form.parse,
            purpose=self.purpose,
            rater=filer.rater.id,
            subject=self.label_list.id,
            details=form._asdict(),
            since=self.since,
            shrink=shrink,
        )
        return job


def _shrunk(job: FilingJob, tokens: int) -> FilingJob:
    return (job.shrink and job.shrink(tokens)) or job


def errands_for(
    filer: Filer, layout: coverage.LevelLayout, texts: Mapping[str, str], arguments: Sequence[str]
) -> list[Errand]:
    """`texts` has each cluster's label. A level with too many is filed in groups."""
    label_list = LabelList.of(texts.values())
    if not (arguments and label_list.labels):
        return []
    if len(label_list.labels) <= MOST_LABELS:
        return [Errand(filer, label_list, range(len(label_list.labels)), arguments, layout.texts)]
    from labeltui.evidence.neighbours import neighbour_groups  # Loads numpy.

    groups = neighbour_groups(layout.tree, layout.level, MOST_LABELS)
    group_of = {cluster.key: n for n, group in enumerate(groups) for cluster in group}
    asked = defaultdict(list)
    for argument in arguments:
        asked[group_of[layout.clusters_of(argument)[0]]].append(argument)
    place_of = {text: place for place, text in enumerate(label_list.labels)}
    errands = []
    for number, own in sorted(asked.items()):
        places = sorted({place_of[text] for c in groups[number] if (text := texts[c.key])})
        errands += [Errand(filer, label_list, places, own, layout.texts)] * bool(places)
    return errands


def jobs_of(errands: Sequence[Errand]) -> list[FilingJob]:
    return [job for errand in errands for job in errand.jobs()]


def answers_to(
    study: Study, errands: Sequence[Errand], run: Run
) -> Iterator[tuple[Errand, Call, Picks]]:
    """The caller stores each call. What a call had to leave out, to fit a window, is asked next."""
    while errands and not (run.cancelled or run.stops):
        owners = {job: errand for errand in errands for job in errand.jobs()}
        left: dict[Errand, list[str]] = defaultdict(list)
        fitting: dict[Errand, int] = {}
        with closing(stream_calls(study, list(owners), run)) as answers:
            for job, call, picks, _ in answers:
                yield (errand := owners[job]), call, picks
                if rest := [key for key in job.details["arguments"] if key not in picks]:
                    left[errand] += rest
                    fitting[errand] = max(fitting.get(errand, 1), len(picks))
        errands = [replace(e, arguments=rest, most=fitting[e]) for e, rest in left.items()]


def file_and_store(study: Study, errands: Sequence[Errand], run: Run) -> None:
    """Each call is saved with its filings as it arrives."""
    for errand, call, picks in answers_to(study, errands, run):
        with study.store.writing():
            study.store.calls.add([call])
            register(study, [errand])
            _store(study, errand.filer.rater, errand.label_list.id, len(errand.places), call, picks)


def register(study: Study, errands: Sequence[Errand]) -> None:
    """Store what filings and exported requests refer to. A judge is listed once it has filed."""
    study.store.raters.add(errand.filer.rater for errand in errands)
    study.store.label_lists.add(errand.label_list for errand in errands)


def make_current(study: Study, filer: Rater) -> None:
    """Make it the judge whose filings show, if it has any."""
    latest = next(iter(coverage.filers(study).values()), None)
    if not (latest and latest.id == filer.id) and study.store.filings.exist(filer.id):
        study.enrol(filer)


def _store(
    study: Study, filer: Rater, label_list: str, offered: int, call: Call, picks: Picks
) -> None:
    if not study.store.filings.exist(filer.id):
        study.enrol(filer)
    study.store.filings.add(
        Filing(
            id=digest(filer.id, label_list, call.id, argument),
            rater=filer.id,
            label_list=label_list,
            argument=argument,
            picks=own,
            offered=offered,
            call=call.id,
        )
        for argument, own in picks.items()
    )


def write_errands(study: Study, errands: Sequence[Errand], out: BatchTarget) -> RequestsWritten:
    """Write the calls as a batch file. Those answered before, as in a probe, are taken in."""
    jobs = {job: errand for errand in errands for job in errand.jobs()}

    def prepare() -> None:
        register(study, errands)
        for job, errand in jobs.items():
            if known := cached_answer(study, job):
                filed = errand.label_list.id, len(errand.places), known.call, known.result
                _store(study, errand.filer.rater, *filed)

    return write_batch(study, jobs, out, prepare)


class FilingBatch(BatchPurpose):
    def parse(self, asked: Call, reply: str) -> Picks:
        return FilingForm.of(asked.details).parse(reply)

    def store(self, study: Study, asked: Call, call: Call, reply: str) -> None:
        form, filer = FilingForm.of(asked.details), study.all_raters()[asked.rater]
        _store(study, filer, form.label_list, len(form.shown), call, form.parse(reply))

    def finish(self, study: Study, run: Run) -> None:
        certifying.start_tests(study)
