"""How many planted faults the built-in judge catches, and how many untouched labels it faults.

    python benchmarks/builtin_judge.py [--seeds N] PATH...

Prints a Markdown table with a row for each arm under the paths. Clusters too small for the judge
are left out. A fault is caught when the judge fails a criterion that names that kind of fault.
"""

from collections import defaultdict

import click

from labeltui.formats.rubric_file import bundled_rubric
from labeltui.formats.sources import read_sources
from labeltui.judges.builtin import CONTENT_CRITERIA, FEWEST_ARGUMENTS, BuiltinJudge
from labeltui.judges.planted import Fault, plant_faults
from labeltui.model.lineup import Entry, Lineup
from labeltui.model.rubric import DEFAULT_RUBRIC
from labeltui.model.tree import Arm
from labeltui.model.verdict import Answer

RUBRIC = bundled_rubric(DEFAULT_RUBRIC)


def measure(lineup: Lineup, arm: Arm, seeds: int) -> dict[Fault | None, list[bool]]:
    """Whether each planted fault was caught; under None, whether each real label was faulted."""
    judge = BuiltinJudge(lineup.tree)

    def fails(entry: Entry, criteria: frozenset[str]) -> bool:
        verdicts = judge.verdicts([entry], RUBRIC, "")
        return any(v.answer is Answer.FAILING and v.criterion in criteria for v in verdicts)

    subjects = [s for s in lineup.clusters() if s.cluster and s.cluster.size >= FEWEST_ARGUMENTS]
    outcomes: dict[Fault | None, list[bool]] = defaultdict(list)
    outcomes[None] = [fails(lineup.entry(s, arm), CONTENT_CRITERIA) for s in subjects]
    for seed in range(seeds):
        for planted in plant_faults(lineup, arm, subjects, seed=seed):
            outcomes[planted.fault].append(fails(planted.entry, planted.fault.caught_by))
    return outcomes


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.0%}" if outcomes else "-"


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, required=True)
@click.option("--seeds", default=5, help="How many times each fault is planted in each label.")
def main(paths: tuple[str, ...], seeds: int) -> None:
    header = ["Arm", "Labels", "Untouched, faulted", *(fault.shown for fault in Fault)]
    print("|", " | ".join(header), "|\n|" + " --- |" * len(header))
    for output in read_sources(paths).outputs:
        lineup = Lineup(output.tree, output.arms)
        for arm in output.arms:
            outcomes = measure(lineup, arm, seeds)
            shares = [share(outcomes[kind]) for kind in (None, *Fault)]
            print("|", " | ".join([arm.name, str(len(outcomes[None])), *shares]), "|")


if __name__ == "__main__":
    main()
