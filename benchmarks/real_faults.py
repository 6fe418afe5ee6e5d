"""How many of the labels that must change a judge finds, and how many others it flags.

    python -m benchmarks.real_faults SOURCE REFERENCE [SOURCE REFERENCE]...

A SOURCE is a study, all of whose judges are scored, or a cluster output, on which the built-in
judge is run. A REFERENCE has a line of JSON for each label, with `cluster_id` and `must_change`.
An id may also be the labels from the top level down, joined by " > ". Flags on single arguments
and on whole levels are left out, since a reference says nothing of them.
"""

import json
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.builtin_judge import print_table
from labeltui.model.databases import is_database
from labeltui.model.errors import UserError
from labeltui.model.remark import Priority
from labeltui.model.rubric import RECOMMENDED_RUBRIC
from labeltui.model.tree import Arm, Cluster, Tree
from labeltui.study import fixing, judging, loading
from labeltui.study.core import Study


class Outcome(NamedTuple):
    must_change: bool
    flagged: bool
    change: bool
    fatal: bool
    checked: bool


def path_of(tree: Tree, arm: Arm, cluster: Cluster) -> str:
    above = f"{path_of(tree, arm, tree.by_key[cluster.parent])} > " if cluster.parent else ""
    return above + arm.labels[cluster.key].text


def answers(tree: Tree, arm: Arm, reference: Path) -> dict[str, bool]:
    """Whether each label must change, by cluster key."""
    keys = {path_of(tree, arm, cluster): cluster.key for cluster in tree.clusters}
    keys |= {cluster_id: key for key, cluster_id in arm.cluster_ids.items()}
    lines = reference.read_text(encoding="utf-8-sig").splitlines()
    rows = [json.loads(line) for line in lines if line.strip()]
    if unknown := [row["cluster_id"] for row in rows if str(row["cluster_id"]) not in keys]:
        raise click.ClickException(f"{arm.name} has no cluster {unknown[0]}, as {reference} has.")
    return {keys[str(row["cluster_id"])]: bool(row["must_change"]) for row in rows}


def outcomes(study: Study, reference: Path, arm_name: str = "") -> dict[str, list[Outcome]]:
    """By judge and rubric. Each judge is scored alone."""
    arm = study.arm_named(arm_name) if arm_name else study.lineup.arms[0]
    truth, scored = answers(study.tree(arm.tree), arm, reference), defaultdict(list)
    for judge in (rater for rater in study.raters_with_verdicts() if not rater.is_human):
        for item in fixing.Triage(study, arm, [judge]).ranked():
            if item.entry.label != item.original:
                raise click.ClickException(f"{study.path} has fixed labels, unlike the reference.")
            if item.cluster.key in truth:
                faults = [fault for fault in item.assessment.faults if not fault.in_arguments]
                outcome = Outcome(
                    truth[item.cluster.key],
                    bool(faults),
                    any(fault.priority is Priority.CHANGE for fault in faults),
                    any(fault.criterion and fault.criterion.fatal for fault in faults),
                    item.assessment.checked,
                )
                scored[f"{judge.name}, {study.rubric.version}"].append(outcome)
    return scored


def score(source: str, reference: Path, rubric: str, arm: str = "") -> dict[str, list[Outcome]]:
    if is_database(Path(source)):
        with Study(Path(source)) as study:
            return outcomes(study, reference, arm)
    with tempfile.TemporaryDirectory() as folder:
        found = loading.find_files([source])
        loaded = loading.load_into(Path(folder) / "s.labeltui", found, "benchmark", rubric=rubric)
        with Study(loaded.path) as study:
            judging.update_builtin(study)
            return outcomes(study, reference, arm)


def part(hits: list[bool]) -> str:
    return f"{sum(hits)} of {len(hits)}" + (f" ({sum(hits) / len(hits):.0%})" if hits else "")


def cells(scored: list[Outcome]) -> list[str]:
    bad, good = ([o for o in scored if o.must_change is wanted] for wanted in (True, False))
    return [
        *(part([o.flagged for o in group]) for group in (bad, good)),
        *(part([o.change for o in group]) for group in (bad, good)),
        part([o.must_change for o in scored if o.fatal]),
        str(sum(not o.checked for o in scored)),
    ]


@click.command(help=__doc__)
@click.argument("pairs", nargs=-1, required=True, type=click.Path(exists=True))
@click.option("--rubric", default=RECOMMENDED_RUBRIC, help="For a source that is not a study.")
@click.option(
    "--arm", default="", help="Whose labels the references are on. By default, the first."
)
def main(pairs: tuple[str, ...], rubric: str, arm: str) -> None:
    if len(pairs) % 2:
        raise click.UsageError("Give a reference after each source.")
    rows, totals = [], defaultdict(list)
    for source, reference in zip(pairs[::2], pairs[1::2], strict=True):
        try:
            judges = score(source, Path(reference), rubric, arm)
        except UserError as error:
            raise click.ClickException(str(error)) from None
        for judge, scored in judges.items():
            rows.append([judge, Path(reference).name.partition(".")[0], *cells(scored)])
            totals[judge] += scored
    rows += [[judge, "all", *cells(scored)] for judge, scored in totals.items() if pairs[2:]]
    flagged = ["Any flag: caught", "Any flag: others", "Change: caught", "Change: others"]
    print_table(["Judge", "Reference", *flagged, "Fatal flags right", "Not checked"], rows)


if __name__ == "__main__":
    main()
