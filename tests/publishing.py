"""A model-written kouchou-ai folder with every file, with names and test posts planted in it."""

import csv
import json
from collections import Counter

from labeltui.model.tree import Label
from labeltui.study import fixing
from labeltui.study.core import Study, sign_in
from tests.formats.samples import content, read_one, write_folder
from tests.reports import labeltui

NAMED = "Mr John Carter blocks the night bus stop with his van"
PHONE = "Ring 555-010-1234 about the broken swings"
JUNK = "This is a test post"
STRAY = "The oak trees in the park need water"
OVERVIEW = "People want more night buses and a new airport. They also ask for shade in parks."
# id, label, parent, arguments
CLUSTERS = [
    ("1_0", "Transport and airport", "0", []),
    ("1_1", "Parks", "0", []),
    ("1_2", "Green spaces", "0", []),
    (
        "2_0",
        "Night buses",
        "1_0",
        ["Run the night bus later", "Night buses are rare", NAMED, STRAY],
    ),
    (
        "2_1",
        "Bus fares",
        "1_0",
        ["Bus fares keep rising", 'Fares, "zones" and passes confuse', JUNK],
    ),
    ("2_2", "Shade", "1_1", ["Plant more trees for shade", "The park trees are dying", JUNK]),
    ("2_3", "Playgrounds", "1_1", ["The slide is rusty", PHONE, "公園の遊具が古いです"]),
    ("2_4", "Allotments", "1_2", ["More allotments, please", "The plot list is too long"]),
]
ROWS = [
    (f"A{n}_0", text, parent, id_)
    for n, (text, parent, id_) in enumerate(
        (text, parent, id_) for id_, _, parent, texts in CLUSTERS for text in texts
    )
]
LABELS = {id_: label for id_, label, _, _ in CLUSTERS}
SIZES = Counter(id_ for row in ROWS for id_ in row[2:])


def report():
    root = {"level": 0, "id": "0", "label": "All", "takeaway": "", "value": len(ROWS), "parent": ""}
    return {
        "arguments": [
            {"arg_id": id_, "argument": text, "comment_id": n, "x": n, "cluster_ids": ["0", *ids]}
            for n, (id_, text, *ids) in enumerate(ROWS)
        ],
        "clusters": [root]
        + [
            {"level": int(id_[0]), "id": id_, "label": label, "takeaway": f"On {label}."}
            | {"value": SIZES[id_], "parent": parent}
            for id_, label, parent, _ in CLUSTERS
        ],
        "comments": {str(n): {"comment": f"Hello. {row[1]}"} for n, row in enumerate(ROWS)},
        "propertyMap": {"age": {row[0]: "40s" for row in ROWS}},
        "translations": {row[1]: [f"Translation {n}"] for n, row in enumerate(ROWS)},
        "overview": OVERVIEW,
        "config": {"question": "What should the town do?"},
    }


def files():
    labels = [["level", "id", "label", "description", "value", "parent"]]
    labels += [[i[0], i, label, f"On {label}.", SIZES[i], up] for i, label, up, _ in CLUSTERS]
    levels = ["cluster-level-1-id", "cluster-level-2-id"]
    download = [["comment-id", "original-comment", "arg_id", "argument", "category_id", "category"]]
    download += [[n, f"Hello. {r[1]}", *r[:3], LABELS[r[2]]] for n, r in enumerate(ROWS)]
    script = json.dumps(report()).replace("<", "\\u003c")
    return {
        "hierarchical_merge_labels.csv": labels,
        "hierarchical_clusters.csv": [["arg-id", "argument", *levels], *ROWS],
        "hierarchical_initial_labels.csv": [
            ["arg-id", "argument", *levels, "cluster-level-2-label"],
            *([*row, LABELS[row[3]]] for row in ROWS),
        ],
        "args.csv": [["arg-id", "argument"], *(row[:2] for row in ROWS)],
        "relations.csv": [["arg-id", "comment-id"], *([row[0], n] for n, row in enumerate(ROWS))],
        "final_result_with_comments.csv": download,
        "hierarchical_overview.txt": OVERVIEW,
        "hierarchical_result.json": report(),
        "report.html": f'<script id="report-data" type="application/json">{script}</script>',
        "notes/checked.json": json.dumps({"evidence": [NAMED, JUNK, "The slide is rusty"]}),
    }


def write_town(folder):
    return write_folder(folder, files())


def files_in(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Analyst:
    """A simulated analyst at a study of one source. Clusters go by their ids."""

    def __init__(self, source, *options):
        self.source, self.path = source, source.with_name("study.labeltui")
        labeltui("import", self.path, source, *options)
        self.study = Study(self.path)

    @property
    def arm(self):
        return self.study.lineup.arms[0]

    @property
    def changes(self):
        return fixing.Corrector(self.study, sign_in(self.study, "simulated"), self.arm)

    def key(self, cluster_id):
        return next(key for key, id_ in self.arm.cluster_ids.items() if id_ == cluster_id)

    def fix(self, cluster_id, text, description=None):
        key = self.key(cluster_id)
        label = Label(
            text, self.arm.labels[key].description if description is None else description
        )
        fixing.fix_label(self.study, self.changes.reviewer, self.arm, key, label)

    def move(self, text, cluster_id, reason="", source=""):
        places = fixing.lowest_places(self.study, self.arm, [text], self.key(cluster_id))
        return self.changes.move(places, reason, source and self.key(source))

    def do_everything(self):
        self.changes.withhold([JUNK], "A test post")
        self.changes.redact(NAMED, "A van blocks the night bus stop", "A private person")
        self.move(STRAY, "1_1", "It is about parks")
        self.changes.merge(self.key("1_2"), self.key("1_1"), "Twins")
        self.fix("1_1", "Parks and allotments")
        self.fix("1_0", "Buses", "On buses.")
        self.changes.mark_mixed(self.key("2_3"), "It is mixed.")
        fixing.set_overview(
            self.changes, "People want night buses, and shade in parks.", "No airport"
        )

    def corrected(self):
        """In the shape of `content`."""
        corrected = self.study.corrected(self.arm)
        labels, tree = fixing.with_fixes(self.study, self.arm).labels, corrected.tree
        return sorted(
            (c.level, *corrected.for_readers(c.key, labels[c.key]), sorted(tree.texts(c)))
            for c in tree.clusters
        )

    def apply(self, *options, status=0):
        return labeltui("apply", self.path, *options, "--yes", status=status).output

    def reads_as_corrected(self, path):
        output = read_one(path)
        return content(output) == self.corrected() and not any("differ" in n for n in output.notes)
