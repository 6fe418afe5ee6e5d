"""How often the range from simulated spot checks holds the truth, and how wide it is.

python -m benchmarks.coverage_validity

With LABELTUI_TEST_DATA it also resamples kouchou-ai-400, where one model's reading of each
cluster stands in for people, and its blind filing for the judge.
"""

import json
import os
from collections import Counter
from pathlib import Path
from random import Random
from statistics import fmean, median

from labeltui.model.filing import Placement
from labeltui.study.coverage.people import Checked, estimate_spoken_for

RUNS = 4_000
OWN, ELSEWHERE, NOWHERE = Placement
# The chances of each placement for an argument that is spoken for, and for one that is not.
JUDGES = {
    "good": ((90, 8, 2), (5, 25, 70)),
    "poor": ((55, 25, 20), (45, 30, 25)),
    "lenient": ((99, 1, 0), (85, 10, 5)),
    "strict": ((35, 30, 35), (1, 19, 80)),
    "reversed": ((15, 25, 60), (80, 10, 10)),
    "none": None,
}
rng = Random(0)


def population(size, share, judge):
    truths = [n < round(size * share) for n in range(size)]
    places = (judge and rng.choices(list(Placement), judge[not true])[0] for true in truths)
    return [Checked(place, true, True) for place, true in zip(places, truths, strict=True)]


def ranges(members, stops):
    """The range at each of these numbers of answers, in one random order."""
    sizes, drawn = Counter(each.placement for each in members), rng.sample(members, max(stops))
    return [estimate_spoken_for(drawn[:n], sizes)[1] for n in stops]


def measure(members, n):
    """The share of ranges that hold the truth, and their half-widths in points."""
    truth = sum(each.spoken_for for each in members) / len(members)
    found = [ranges(members, [n])[0] for _ in range(RUNS)]
    held = sum(low - 1e-9 <= truth <= high + 1e-9 for low, high in found) / RUNS
    return held, sorted(50 * each.width for each in found)


def real(folder, level):
    def rows(kind):
        lines = (folder / f"reference/kouchou-ai-400-none.{kind}.jsonl").read_text("utf-8")
        return list(map(json.loads, lines.splitlines()))

    report = json.loads((folder / "kouchou-ai-400/none/hierarchical_result.json").read_bytes())
    own = {row["arg_id"]: row["cluster_ids"][level] for row in report["arguments"]}
    missed = {row["cluster_id"]: row["not_spoken_for"] for row in rows("labels")}
    return [
        Checked(
            OWN if cluster in row["cluster_ids"] else ELSEWHERE if row["cluster_ids"] else NOWHERE,
            row["arg_id"] not in missed[cluster],
            True,
        )
        for row in rows("filings")
        if row["level"] == level and (cluster := own[row["arg_id"]]) in missed
    ]


def main():
    print("judge     lowest  mean   (shares 30 to 95%, 422 arguments, 20, 50 and 100 answers)")
    for name, judge in JUDGES.items():
        shares = (0.3, 0.5, 0.7, 0.85, 0.95)
        held = [measure(population(422, s, judge), n)[0] for s in shares for n in (20, 50, 100)]
        print(f"{name:<10}{min(held):.1%}  {sum(held) / len(held):.1%}", flush=True)
    for name in ("good", "none"):
        members = population(422, 0.7, JUDGES[name])
        truth = sum(each.spoken_for for each in members) / len(members)
        looks = [ranges(members, range(10, 151)) for _ in range(RUNS // 8)]
        missed = fmean(any(not low <= truth <= high for low, high in run) for run in looks)
        above = fmean(any(low > truth for low, _ in run) for run in looks)
        print(
            f"{name}: read after every answer from 10 to 150, the range at some time misses the"
            f" truth in {missed:.0%} of runs, and lies above it in {above:.0%}"
        )
    if folder := os.environ.get("LABELTUI_TEST_DATA"):
        for level in (1, 2):
            members = real(Path(folder), level)
            alone = [each._replace(placement=None) for each in members]
            for name, own in (("with filings", members), ("without", alone)):
                held, widths = measure(own, 100)
                print(
                    f"kouchou-ai-400, level {level}, 100 answers, {name}: holds {held:.1%},"
                    f" median ±{median(widths):.1f}, widest ±{widths[-1]:.1f},"
                    f" within ±7 in {fmean(width <= 7 for width in widths):.1%}"
                )


if __name__ == "__main__":
    main()
