"""Model-written runs of a pipeline, as tables, and a way to compare them."""

import csv
import json

from tests.reports import labeltui

TOPICS = [
    "buses", "parks", "schools", "roads", "libraries", "drains", "markets", "clinics",
    "bridges", "museums", "pavements", "playgrounds", "rivers", "stations", "toilets", "trees",
]  # fmt: skip


def run(topics=TOPICS, size=10, salt=""):
    """Rows of text, cluster and label. `tests.filers` can file these texts."""
    return [
        (f"Please mend the {topic}, says letter {salt}{number}x{n}", str(number), topic)
        for number, topic in enumerate(topics)
        for n in range(size)
    ]


def relabelled(rows, label, clusters):
    return [(text, id_, label if int(id_) in clusters else own) for text, id_, own in rows]


def discarding(rows, clusters):
    return [(row[0], "-1", "") if int(row[1]) in clusters else row for row in rows]


def write_run(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "cluster", "label"), *rows])
    return path


def compared(old, new, *options, status=0):
    result = labeltui("diff", old, new, "--json", "--fail-if-worse", *options, status=status)
    return json.loads(result.stdout)
