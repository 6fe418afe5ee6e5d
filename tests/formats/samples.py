"""One small made-up clustering, written in each format."""

import csv
import io
import json

from labeltui.formats.sources import read_sources

SECRET = "sk-made-up-0123456789"
# level, id, label, description, parent
CLUSTERS = [
    (1, "1_0", "交通", 'バスと"自転車"、道路', "0"),
    (1, "1_1", "Parks, trees", "Shade; benches\nand ponds", "0"),
    (2, "2_0", "バスの本数", "夜のバスが少ない", "1_0"),
    (2, "2_1", "自転車レーン", "安全な道がほしい", "1_0"),
    (2, "2_2", "Shade", "More trees", "1_1"),
]
ARGUMENTS = [
    ("夜のバスを増やしてほしい。", "1_0", "2_0"),
    ("バスは週末も走るべきだ。\n特に日曜日。", "1_0", "2_0"),
    ("駅まで自転車レーンが必要です。", "1_0", "2_1"),
    ('Plant oaks, limes; and "planes".', "1_1", "2_2"),
    ("The playground has no shade.", "1_1", "2_2"),
]
LABELS = {id_: label for _, id_, label, _, _ in CLUSTERS}


def members_of(cluster_id):
    return sorted(text for text, *ids in ARGUMENTS if cluster_id in ids)


def expected(levels=(1, 2), described=True):
    return sorted(
        (level, label, description if described else "", members_of(id_))
        for level, id_, label, description, _ in CLUSTERS
        if level in levels
    )


def content(output, arm=0):
    tree, labels = output.tree, output.arms[arm].labels
    return sorted((c.level, *labels[c.key], sorted(tree.texts(c))) for c in tree.clusters)


def read_one(path, columns=None):
    (output,) = read_sources([str(path)], columns).outputs
    return output


def report():
    root = {"level": 0, "id": "0", "label": "全体", "takeaway": "", "value": 5, "parent": ""}
    return {
        "arguments": [
            {"arg_id": f"A{n}_0", "argument": text, "cluster_ids": ["0", *ids], "x": 0.10}
            for n, (text, *ids) in enumerate(ARGUMENTS)
        ],
        "clusters": [root]
        + [
            {
                "level": level,
                "id": id_,
                "label": label,
                "takeaway": description,
                "value": len(members_of(id_)),
                "parent": parent,
            }
            for level, id_, label, description, parent in CLUSTERS
        ],
        "overview": "概要",
        "config": {
            "question": "町に望むことは?",
            "intro": "Made up.",
            "model": "extractor",
            "hierarchical_merge_labelling": {"model": "labeller"},
            "user_api_key": SECRET,
        },
    }


def label_rows():
    header = ["level", "id", "label", "description", "value", "parent", "density"]
    return [header] + [[*row[:4], len(members_of(row[1])), row[4], "0.10"] for row in CLUSTERS]


def member_rows():
    header = ["arg-id", "argument", "x", "cluster-level-1-id", "cluster-level-2-id"]
    return [header] + [[f"A{n}_0", text, 0.5, *ids] for n, (text, *ids) in enumerate(ARGUMENTS)]


def admin_rows():
    header = ["comment-id", "original-comment", "arg_id", "argument", "category_id", "category"]
    rows = [
        [n, "…", f"A{n}_0", text, top, LABELS[top]] for n, (text, top, _) in enumerate(ARGUMENTS)
    ]
    return [header, *([cell if cell != "…" else "Longer" for cell in row] for row in rows)]


def sensemaker_rows():
    return [["id", "text", "topics"]] + [
        [n, text, f"{LABELS[top]}:{LABELS[leaf]}"] for n, (text, top, leaf) in enumerate(ARGUMENTS)
    ]


def topic_rows():
    return [
        ["", "Topic", "Count", "Name", "Representation", "LLM", "Representative_Docs"],
        [0, -1, 1, "-1_the", "['the']", "['Noise', '']", "['Nothing to add.']"],
        [1, 0, 3, "交通", "['bus']", "['Getting about', '', '']", repr(members_of("2_0"))],
        [2, 1, 2, "Parks, trees", "['oak']", repr(["town's", "shade"]), repr(members_of("2_2"))],
    ]


def document_rows():
    rows = [[text, int(top[-1]), LABELS[top]] for text, top, _ in ARGUMENTS]
    return [["Document", "Topic", "Name"], *rows, ["Nothing to add.", -1, "-1_the"]]


def plain_rows():
    return [["text", "cluster", "label"]] + [
        [text, int(top[-1]), LABELS[top]] for text, top, _ in ARGUMENTS
    ]


def name_rows():
    rows = [[int(row[1][-1]), *row[2:4], len(members_of(row[1]))] for row in CLUSTERS[:2]]
    return [["topic", "title", "description", "size"], *rows]


def post_rows():
    return [["text", "Topic"], *(row[:2] for row in document_rows()[1:])]


def initial_rows():
    about = {row[1]: row[2:4] for row in CLUSTERS}
    header, *rows = member_rows()
    header += ["cluster-level-2-label", "cluster-level-2-description"]
    return [header, *([*row, *about[row[-1]]] for row in rows)]


def city_files():
    rows = list(enumerate(ARGUMENTS))
    return {
        "args.csv": [
            ["arg-id", "comment-id", "argument"],
            *([f"A{n}_0", n, a[0]] for n, a in rows),
        ],
        "clusters.csv": [
            ["arg-id", "x", "cluster-id"],
            *([f"A{n}_0", 0.5, a[1][-1]] for n, a in rows),
        ],
        "labels.csv": [["cluster-id", "label"], *(row[:2] for row in name_rows()[1:])],
        "takeaways.csv": [["cluster-id", "takeaways"], *(row[:3:2] for row in name_rows()[1:])],
    }


def city_page():
    data = as_json({"props": {"pageProps": {"result": city_flat()}}, "page": "/"})
    return f'<html><script id="__NEXT_DATA__" type="application/json">{data}</script></html>'


def site_page(result):
    """The report in pieces, which end anywhere."""
    stream = '1:"$Sreact.fragment"\n5:["$","$L9",null,' + as_json({"result": result}) + "]\n"
    pushes = [[0], *([1, stream[at : at + 97]] for at in range(0, len(stream), 97))]
    scripts = (f"<script>self.__next_f.push({json.dumps(push)})</script>" for push in pushes)
    return f"<!DOCTYPE html><html><title>Town &amp; country</title>{''.join(scripts)}</html>"


def kura_files():
    clusters = [
        [id_, label, more, [f"c{n}" for n, a in enumerate(ARGUMENTS) if id_ in a], parent]
        for _, id_, label, more, parent in reversed(CLUSTERS)
    ]
    clusters = [[*row[:4], None if row[4] == "0" else row[4]] for row in clusters]
    summaries = [[text, None, f"c{n}"] for n, (text, *_) in enumerate(ARGUMENTS)]
    return {
        "meta_clusters.jsonl": [["id", "name", "description", "chat_ids", "parent_id"], *clusters],
        "summaries.jsonl": [["summary", "topic", "chat_id"], *summaries],
    }


def city(topic, subtopic, claim):
    """Talk to the City's nesting, with each shape's own keys."""
    return [
        topic(
            id_,
            label,
            description,
            [
                subtopic(
                    *child[1:4],
                    [claim(f"{child[1]}-{n}", text) for n, text in enumerate(members_of(child[1]))],
                )
                for child in CLUSTERS
                if child[4] == id_
            ],
        )
        for level, id_, label, description, _ in CLUSTERS
        if level == 1
    ]


def city_flat():
    return {
        "clusters": [
            {
                "cluster": label,
                "cluster_id": id_[-1],
                "takeaways": description,
                "arguments": [
                    {"arg_id": f"{id_}-{n}", "argument": text}
                    for n, text in enumerate(members_of(id_))
                ],
            }
            for level, id_, label, description, _ in CLUSTERS
            if level == 1
        ],
        "config": {"question": "What next?", "user_api_key": SECRET},
    }


def city_tree():
    return {
        "tree": city(
            lambda _, name, more, below: {
                "topicName": name,
                "topicShortDescription": more,
                "subtopics": below,
            },
            lambda _, name, more, claims: {
                "subtopicName": name,
                "subtopicShortDescription": more,
                "claims": claims,
            },
            lambda id_, text: {"claim": text, "quote": "As said", "claimId": id_},
        )
    }


def city_v2():
    return {
        "topics": city(
            lambda id_, name, more, below: {
                "id": id_,
                "title": name,
                "description": more,
                "subtopics": below,
            },
            lambda id_, name, more, claims: {
                "id": id_,
                "title": name,
                "description": more,
                "claims": claims,
            },
            lambda id_, text: {"id": id_, "title": text, "quotes": [], "similarClaims": []},
        )
    }


def judged():
    results = [
        {"id": "COV_MAIN_TOPIC", "criteria_met": True, "rationale": "Central.", "evidence": []},
        {
            "id": "SCAN_LENGTH",
            "criteria_met": False,
            "rationale": "LLM response did not include this criterion.",
        },
    ]
    return {
        "_meta": {"model": "judge", "level": 1, "token_usage_input": 9, "token_usage_output": 4},
        "_label_set": {"criteria_results": [{"id": "SET_COVERAGE", "criteria_met": False}]},
        "_summary": {"cluster_count": 1},
        "1_0": {"label": "交通", "description": "バス", "criteria_results": results},
    }


def as_csv(rows, delimiter=",", ending="\n"):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, lineterminator=ending).writerows(rows)
    return buffer.getvalue()


def as_json(data, **options):
    return json.dumps(data, **{"ensure_ascii": False, **options})


def as_objects(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def as_lines(rows):
    return "".join(as_json(item) + "\n" for item in as_objects(rows))


def as_workbook(sheets):
    """From one sheet's rows, or from several by name."""
    from openpyxl import Workbook

    book, buffer = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def as_parquet(rows):
    import pyarrow as pa
    import pyarrow.parquet as pq

    buffer = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(as_objects(rows)), buffer)
    return buffer.getvalue()


_WRITERS = {".csv": as_csv, ".jsonl": as_lines, ".xlsx": as_workbook, ".parquet": as_parquet}


def write(path, data):
    """Bytes and text as they are; anything else in the format of the file's suffix."""
    if not isinstance(data, str | bytes):
        data = _WRITERS.get(path.suffix, lambda data: as_json(data, indent=2))(data)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def write_folder(folder, files):
    for name, data in files.items():
        write(folder / name, data)
    return folder


def kouchou_files():
    return {
        "hierarchical_merge_labels.csv": label_rows(),
        "hierarchical_clusters.csv": member_rows(),
        "hierarchical_result.json": report(),
    }


def forms():
    """Each format's files, with the content that they must give."""
    top, bare_top = expected([1]), expected([1], described=False)
    lowest = [(1, *row[1:]) for row in expected([2])]
    serverless = [
        ["level", "id", "label", "takeaway", "value", "parent"],
        [0, 0, "全体", "", 5, ""],
    ]
    page = '<html><script id="report-data" type="application/json">{}</script><p>a, b</p></html>'
    site = '1:"$Sreact.fragment"\n5:["$","$L9",null,{{"result":{}}}]\n'
    return {
        "result": ({"hierarchical_result.json": report()}, expected()),
        "csv": (
            {
                "hierarchical_merge_labels.csv": label_rows(),
                "hierarchical_clusters.csv": member_rows(),
            },
            expected(),
        ),
        "serverless": (
            {
                "clusters.csv": serverless + [row[:6] for row in label_rows()[1:]],
                "arguments.csv": member_rows(),
            },
            expected(),
        ),
        "html": ({"report.html": page.format(as_json(report()))}, expected()),
        "site": ({"index.txt": site.format(as_json(report(), separators=(",", ":")))}, expected()),
        "admin": ({"final_result_with_comments.csv": admin_rows()}, bare_top),
        "sensemaker-csv": ({"comments.csv": sensemaker_rows()}, expected(described=False)),
        "sensemaker-json": (
            {"comments.json": as_objects(sensemaker_rows())},
            expected(described=False),
        ),
        "bertopic": (
            {"topic_info.csv": topic_rows(), "document_info.csv": document_rows()},
            bare_top,
        ),
        "city-flat": ({"result.json": city_flat()}, top),
        "city-tree": ({"tree.json": city_tree()}, expected()),
        "city-v2": ({"bare.json": city_v2()}, expected()),
        "city-wrapped": ({"wrapped.json": {"data": ["v0.2", city_v2()]}}, expected()),
        "table": ({"table.csv": plain_rows()}, bare_top),
        "jsonl": ({"table.jsonl": as_lines(plain_rows())}, bare_top),
        "pair": ({"names.csv": name_rows(), "posts.csv": post_rows()}, top),
        "bertopic-posts": ({"topic_info.csv": topic_rows(), "posts.csv": post_rows()}, bare_top),
        "city-csv": (city_files(), top),
        "city-page": ({"index.html": city_page()}, top),
        "city-props": ({"index.json": {"pageProps": {"result": city_flat()}}}, top),
        "site-page": ({"index.html": site_page(report())}, expected()),
        "kura": (kura_files(), expected()),
        "initial": ({"hierarchical_initial_labels.csv": initial_rows()}, lowest),
    }
