"""Time and memory of reading four arms of one tree, against merely parsing the same files.

Run from the repository's root: python -m benchmarks.reading
"""

import csv
import json
import random
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from labeltui.formats.sources import read_sources

SIZES = (25_000, 100_000)
ARMS = 4
TOP, LEAVES = 20, 980
WORDS = [
    "交通",
    "公園",
    "教育",
    "医療",
    "防災",
    "地域の",
    "もっと",
    "安全な",
    "支援を",
    "増やしてほしい。",
]


def write_arm(folder: Path, form: str, size: int) -> None:
    rng = random.Random(0)
    parents = {f"2_{n}": f"1_{n % TOP}" for n in range(LEAVES)}
    clusters = [
        {
            "level": int(id_[0]),
            "id": id_,
            "label": f"{folder.name} {id_}",
            "parent": parents.get(id_, "0"),
        }
        for id_ in sorted({*parents, *parents.values()})
    ]
    arguments = []
    for n in range(size):
        leaf = f"2_{n % LEAVES}"
        text = "".join(rng.choices(WORDS, k=15))
        arguments.append(
            {
                "arg_id": f"A{n}",
                "argument": text,
                "x": rng.random(),
                "cluster_ids": [parents[leaf], leaf],
            }
        )
    folder.mkdir()
    if form == "JSON":
        report = json.dumps({"arguments": arguments, "clusters": clusters}, ensure_ascii=False)
        (folder / "hierarchical_result.json").write_text(report, "utf-8")
        return
    header = ["arg-id", "argument", "x", "cluster-level-1-id", "cluster-level-2-id"]
    tables = {
        "hierarchical_merge_labels.csv": [list(clusters[0]), *(c.values() for c in clusters)],
        "hierarchical_clusters.csv": [
            header,
            *([a["arg_id"], a["argument"], a["x"], *a["cluster_ids"]] for a in arguments),
        ],
    }
    for name, rows in tables.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)


def parse_only(root: Path) -> None:
    for path in root.glob("*/*"):
        with path.open(encoding="utf-8", newline="") as file:
            json.load(file) if path.suffix == ".json" else list(csv.reader(file))


def seconds(work: Callable[..., object], *arguments: object) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def memory(source: Path) -> tuple[int, int]:
    """What the result holds, and the most that was needed on the way."""
    tracemalloc.start()
    reading = read_sources([str(source)])
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del reading
    return held, peak


def measure(form: str) -> None:
    times = []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as name:
            root = Path(name)
            for arm in range(ARMS):
                write_arm(root / f"arm{arm}", form, size)
            times.append(seconds(read_sources, [name]))
            if size == SIZES[-1]:
                parsing, one, every = seconds(parse_only, root), memory(root / "arm0"), memory(root)
    print(f"{form}, {SIZES[-1]:,} arguments x {ARMS} arms")
    print(f"  {times[-1]:.1f} s, at most {every[1] / 1e6:.0f} MB")
    print(f"  time, against parsing alone: {times[-1] / parsing:.1f}")
    print(f"  time, against {SIZES[0]:,} arguments: {times[-1] / times[0]:.1f}")
    print(f"  memory held, against one arm: {every[0] / one[0]:.2f}")


if __name__ == "__main__":
    measure("JSON")
    measure("CSV")
