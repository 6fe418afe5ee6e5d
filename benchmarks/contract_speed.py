"""Times contracts in a large study: `python -m benchmarks.contract_speed`.

1,000 clusters, 4 arms, 2 simulated judges, and 3 simulated reviewers with 200 clusters each.
Each time is set against that of merely fetching the verdicts from SQLite.
"""

import tempfile
from pathlib import Path

from benchmarks.stats_speed import fetch, print_times, seconds
from labeltui.study.certifying.queue import certify_queue
from labeltui.study.certifying.testing import contract_results, run_due_tests
from tests.builders import make_study, rate, simulated_judge, simulated_reviewer


def statuses(study):
    run_due_tests(study)
    return contract_results(study)


def main(folder):
    with make_study(folder / "large.labeltui", "abcd", top=20, children=49) as study:
        order = study.random_order(study.lineup)
        for name in "xy":
            rate(study, simulated_judge(study, name, bundled_prompt=True))
        for name in "pqr":
            rate(study, reviewer := simulated_reviewer(study, name), order[:200])
        run_due_tests(study)
        times = {"Fetching the verdicts": seconds(fetch, study)}
        jobs = {"Statuses": statuses, "Queue": lambda own: certify_queue(own, reviewer)}
        for place, (name, work) in enumerate(jobs.items(), 200):
            with study.reopen() as fresh:
                times[f"{name}, first time"] = seconds(work, fresh)
                rate(study, reviewer, [order[place]])
                times[f"{name}, after a review"] = seconds(work, fresh)
    print_times(times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
