"""How many planted faults the built-in judge catches, and how many untouched labels it faults.

    python -m benchmarks.builtin_judge [--seeds N] PATH...

Prints a Markdown table with a row for each arm under the paths. Clusters too small for the judge
are left out. A fault is caught when the judge flags that kind of fault, to change or to look at.
"""

from collections import defaultdict
from collections.abc import Collection

import click

from labeltui.formats.rubric_file import bundled_rubric
from labeltui.formats.sources import read_sources
from labeltui.judges.builtin.identity import CONTENT_CRITERIA
from labeltui.judges.builtin.reading import FEWEST_ARGUMENTS
from labeltui.judges.builtin.rules import BuiltinRules
from labeltui.judges.planted import PlantedFault, plant_faults
from labeltui.model.lineup import Entry, Lineup, Subject
from labeltui.model.remark import MILDER_FORM_OF
from labeltui.model.rubric import RECOMMENDED_RUBRIC
from labeltui.model.tree import Arm
from labeltui.model.verdict import Answer

RUBRIC = bundled_rubric(RECOMMENDED_RUBRIC)


def fails(judge: BuiltinRules, entry: Entry, criteria: Collection[str]) -> bool:
    verdicts, remarks = judge.judge([entry], RUBRIC, "")
    failed = [verdict.criterion for verdict in verdicts if verdict.answer is Answer.FAILING]
    return any(
        name in criteria for name in [*failed, *(MILDER_FORM_OF.get(r.kind) for r in remarks)]
    )


def large_enough(lineup: Lineup) -> list[Subject]:
    return [s for s in lineup.clusters() if s.cluster and s.cluster.size >= FEWEST_ARGUMENTS]


def measure(lineup: Lineup, arm: Arm, seeds: int) -> dict[PlantedFault | None, list[bool]]:
    """Whether each planted fault was caught; under None, whether each real label was faulted."""
    judge, subjects = BuiltinRules(lineup.tree), large_enough(lineup)
    outcomes: dict[PlantedFault | None, list[bool]] = defaultdict(list)
    outcomes[None] = [fails(judge, lineup.entry(s, arm), CONTENT_CRITERIA) for s in subjects]
    for seed in range(seeds):
        for planted in plant_faults(lineup, arm, subjects, seed=seed):
            outcomes[planted.fault].append(fails(judge, planted.entry, planted.fault.caught_by))
    return outcomes


def share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.0%}" if outcomes else "-"


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|")


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, required=True)
@click.option("--seeds", default=5, help="How many times each fault is planted in each label.")
def main(paths: tuple[str, ...], seeds: int) -> None:
    planted_rows = []
    for path in paths:
        reading = read_sources([path])
        for output in reading.outputs:
            lineup = Lineup(output.tree, output.arms)
            for arm in output.arms:
                outcomes = measure(lineup, arm, seeds)
                shares = [share(outcomes[kind]) for kind in (None, *PlantedFault)]
                planted_rows.append([arm.name, str(len(outcomes[None])), *shares])
    print_table(
        ["Arm", "Labels", "Untouched, faulted", *(f.shown for f in PlantedFault)], planted_rows
    )


if __name__ == "__main__":
    main()
