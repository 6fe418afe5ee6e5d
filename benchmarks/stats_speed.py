"""Times the statistics of a large study: `python -m benchmarks.stats_speed`.

1,000 clusters, 4 arms and 5 simulated raters who answer everything: 220,000 verdicts.
Each time is set against that of merely fetching the verdicts from SQLite.
"""

import random
import tempfile
import time
from pathlib import Path

from labeltui.model.verdict import Answer, Verdict
from labeltui.study.certifying.testing import run_due_tests
from labeltui.study.comparing.filters import StatsFilter
from labeltui.text.table import table_lines
from labeltui.views.stats.links import StatsTab
from labeltui.views.stats.tabs import show_tab
from labeltui.views.status import status_data
from tests.builders import make_study, simulated_judge, simulated_reviewer

rng = random.Random(0)


def answer(study, rater, subjects):
    lineup, rubric = study.lineup, study.rubric
    details = {"rater": rater.id, "rubric": rubric.version, "shown": len(lineup.arms)}
    study.store.verdicts.add(
        Verdict.on(
            entry,
            criterion,
            Answer.FAILING if rng.random() < 0.08 else Answer.FINE,
            position=position,
            **details,
        )
        for subject in subjects
        for position, entry in enumerate(lineup.entries(subject))
        for criterion in rubric.label_criteria
    )


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def overview(study, hurried=False):
    if not hurried:
        run_due_tests(study)
    show_tab(study, tab=StatsTab.OVERVIEW, view=StatsFilter(), width=78, height=20, hurried=hurried)


def status(study):
    run_due_tests(study)
    status_data(study)


def fetch(study):
    study.store.database.query(
        "SELECT subject, wording, context, criterion, id, at, answer FROM verdicts"
    )


def print_times(times):
    base = times["Fetching the verdicts"]
    rows = [[name, f"{taken:.2f}", f"{taken / base:.1f}"] for name, taken in times.items()]
    print(*table_lines([["", "CPU seconds", "Ratio"], *rows], right=(1, 2)), sep="\n")


def main(folder):
    with make_study(folder / "large.labeltui", "abcd", top=20, children=49) as study:
        raters = [simulated_reviewer(study, name) for name in "pq"]
        raters += [simulated_judge(study, name) for name in "xyz"]
        for rater in raters:
            answer(study, rater, study.lineup.clusters())
        status(study)
        times = {"Fetching the verdicts": seconds(fetch, study)}
        for name, work in (
            ("Overview without contracts", lambda study: overview(study, hurried=True)),
            ("Overview", overview),
            ("All of status --json", status),
        ):
            with study.reopen() as fresh:
                times[f"{name}, first time"] = seconds(work, fresh)
                answer(study, raters[-1], study.lineup.clusters()[:1])
                times[f"{name}, after a new verdict"] = seconds(work, fresh)
    print_times(times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
