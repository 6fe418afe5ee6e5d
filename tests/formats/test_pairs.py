"""A table of labels with a table of members, and BERTopic's saved model with its documents."""

import pandas as pd
import pytest

from labeltui.formats.frames import Frame
from labeltui.formats.sources import read_sources
from labeltui.model.errors import UserError
from labeltui.model.source import Columns, ColumnsNeededError
from tests.formats import samples
from tests.formats.samples import content, expected, read_one, write, write_folder

NAMES, POSTS = samples.name_rows(), samples.post_rows()
TOP, BARE = expected([1]), expected([1], described=False)
TEXTS = [row[0].replace("\n", " ") for row in POSTS[1:]]


def read(*paths, columns=None):
    return read_sources(list(map(str, paths)), columns)


def headed(rows, *header):
    return [list(header), *(row[: len(header)] for row in rows[1:])]


def names_of(reading):
    return [arm.name for output in reading.outputs for arm in output.arms]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx", ".parquet"])
def test_every_way_of_naming_a_pair_gives_one_arm(tmp_path, suffix):
    labels = write(tmp_path / "run" / f"gpt{suffix}", NAMES)
    members = write(tmp_path / "run" / "posts.csv", POSTS)
    for paths in ([labels.parent], [labels], [members], [labels, members], [members, labels]):
        reading = read(*paths)
        assert names_of(reading) == ["gpt"]
        assert content(reading.outputs[0]) == TOP
        assert not any(
            "passed over" in note or "only numbers" in note for note in reading.all_notes
        )


def test_a_pair_from_two_folders_or_two_frames(tmp_path):
    labels, members = write(tmp_path / "a/labels.csv", NAMES), write(tmp_path / "b/p.csv", POSTS)
    assert names_of(read(members, labels)) == ["a"]
    tables = {"gpt": NAMES, "posts": POSTS}
    frames = [Frame(name, pd.DataFrame(samples.as_objects(rows))) for name, rows in tables.items()]
    (output,) = read_sources(frames).outputs
    assert (content(output), output.arms[0].write_back) == (TOP, "none")


@pytest.mark.parametrize(
    ("labels", "members"),
    [
        (("cluster_id", "label"), ("comment", "cluster_id")),
        (("Topic ID", "Topic Name"), ("Text", "topic")),
        (("id", "name"), ("text", "cluster")),
        (("cluster", "label"), ("text", "label")),
        (("topic_id", "topic"), ("tweet", "topic_id")),
        (("Topic", "Name"), ("Document", "Topic")),
        (("dominant_topic", "keywords"), ("text", "dominant_topic")),
        (("クラスタ番号", "名称"), ("意見", "クラスタ番号")),
    ],
)
def test_columns_as_people_name_them(tmp_path, labels, members):
    write_folder(tmp_path, {"a.csv": headed(NAMES, *labels), "b.csv": headed(POSTS, *members)})
    for path in (tmp_path, tmp_path / "a.csv", tmp_path / "b.csv"):
        assert content(read_one(path)) == BARE


def test_columns_can_be_named_and_asked_for(tmp_path):
    members = [["Said", "Pile", "Also"], *([*row, row[0]] for row in POSTS[1:])]
    write_folder(tmp_path, {"a.csv": headed(NAMES, "Pile", "Tag", "More"), "b.csv": members})
    with pytest.raises(ColumnsNeededError) as asked:
        read_one(tmp_path / "b.csv", Columns(cluster="Pile", labels=("Tag",)))
    assert list(asked.value.examples) == ["Said", "Pile", "Also", "Tag", "More"]
    assert content(read_one(tmp_path, Columns("Said", "Pile", ("Tag",), "More"))) == TOP


def test_the_labels_may_have_levels_and_arms(tmp_path):
    labels = [["cluster", "label_a", "label_b", "parent_label"]]
    labels += [
        [row[1], row[2], f"B {row[1]}", samples.LABELS[row[4]]] for row in samples.CLUSTERS[2:]
    ]
    members = [["text", "cluster"], *([text, leaf] for text, _, leaf in samples.ARGUMENTS)]
    output = read_one(write_folder(tmp_path, {"x.csv": labels, "y.csv": members}))
    assert [arm.name for arm in output.arms] == ["x-label_a", "x-label_b"]
    assert content(output) == expected(described=False)


def test_each_table_of_labels_is_an_arm_unless_one_is_named(tmp_path):
    other = [["topic", "label"], [0, "Travel"], [1, "Green"]]
    write_folder(tmp_path, {"a.csv": NAMES, "b.csv": other, "posts.csv": POSTS})
    assert names_of(read(tmp_path)) == names_of(read(tmp_path / "posts.csv")) == ["a", "b"]
    assert names_of(read(tmp_path / "posts.csv", tmp_path / "b.csv")) == ["b"]


def test_members_are_told_apart_by_their_sizes_or_else_asked_for(tmp_path):
    write_folder(tmp_path, {"a.csv": NAMES, "b.csv": POSTS, "c.csv": POSTS[:1] + POSTS[2:]})
    assert content(read_one(tmp_path / "a.csv")) == TOP
    write(tmp_path / "c.csv", POSTS)
    with pytest.raises(UserError, match=r"Several files could go with .*b\.csv, c\.csv"):
        read_one(tmp_path / "a.csv")
    assert names_of(read(tmp_path / "a.csv", tmp_path / "c.csv")) == ["a"]
    assert content(read_one(tmp_path / "c.csv")) == TOP


def test_a_cluster_that_the_labels_lack_is_named(tmp_path):
    write_folder(tmp_path, {"a.csv": NAMES, "b.csv": [*POSTS, ["More", 2]]})
    with pytest.raises(UserError, match=r"b\.csv, row 8: .* cluster 2, which has no label"):
        read_one(tmp_path)


def test_what_only_looks_like_half_of_a_pair(tmp_path):
    people = [["id", "name"], *([n, f"Person {n}"] for n in range(5))]
    words = [
        ["Topic", "Words", "Frequency"],
        *([n % 2, "bus, night, late, fare", n] for n in range(5)),
    ]
    write_folder(tmp_path, {"people.csv": people, "posts.csv": POSTS})
    assert [row[1] for row in content(read_one(tmp_path / "posts.csv"))] == ["0", "1"]
    files = {"topic_info.csv": samples.topic_rows(), "over_time.csv": words}
    assert "Only examples" in read_one(write_folder(tmp_path / "model", files)).notes[0]


@pytest.mark.parametrize(
    ("name", "rows", "members"),
    [
        ("some.csv", [[0, "New"]], headed(POSTS, "text", "cluster_id")),
        ("fixes.csv", [[0, "New"], [1, "Newer"]], headed(POSTS, "text", "cluster_id")),
        (
            "all.csv",
            [[0, "New"], [1, "Newer"]],
            headed(samples.plain_rows(), "text", "cluster_id", "label"),
        ),
    ],
)
def test_fixes_beside_members_stay_fixes(tmp_path, name, rows, members):
    write_folder(tmp_path, {name: [["cluster_id", "label"], *rows], "posts.csv": members})
    write_folder(tmp_path / "city", samples.city_files() | {name: [["cluster_id", "label"], *rows]})
    for path in (tmp_path / name, tmp_path / "city" / name):
        reading = read(path)
        assert (len(reading.fixes), reading.outputs) == (len(rows), [])


def test_bertopics_arms_are_the_same_with_any_members(tmp_path):
    usual = read_one(write_folder(tmp_path / "a/run", samples.forms()["bertopic"][0]))
    own = read_one(write_folder(tmp_path / "b/run", samples.forms()["bertopic-posts"][0]))
    assert [(arm.name, arm.id) for arm in own.arms] == [(arm.name, arm.id) for arm in usual.arms]


def saved_model(folder, **changes):
    model = {
        "topic_representations": {"0": [["bus", 0.2]], "1": [["oak", 0.1]]},
        "topics": [row[1] for row in POSTS[1:]],
        "topic_labels": {"-1": "-1_the_to", "0": "0_Travel___", "1": "1_oak_shade_tree_lime"},
        "custom_labels": ["Rest", "Getting about", "Trees"],
        "_outliers": 1,
        "topic_aspects": {"LLM": {"0": [["Buses", 1], ["", 0]], "1": "Shade"}, "Images": {}},
    }
    files = {"config.json": {"calculate_probabilities": False}, "topics.json": model | changes}
    return write_folder(folder, files | {"topic_embeddings.safetensors": b"X" + b"\0" * 7 + b"{"})


@pytest.mark.parametrize(
    ("name", "documents"),
    [
        ("docs.txt", "\r\n".join(TEXTS) + "\r\n\r\n"),
        ("docs.json", TEXTS),
        ("docs.csv", [["text"], *zip(TEXTS, strict=True)]),
        ("docs.csv", list(zip(TEXTS, strict=True))),
        ("docs.csv", [["", "0"], *enumerate(TEXTS)]),
        ("docs.xlsx", [["no", "abstract"], *enumerate(TEXTS)]),
        (
            "docs.csv",
            [["text", "topic"], *([t, r[1]] for t, r in zip(TEXTS, POSTS[1:], strict=True))],
        ),
    ],
)
def test_a_saved_model_takes_its_texts_from_any_file(tmp_path, name, documents):
    folder, apart = saved_model(tmp_path / "model"), write(tmp_path / "data" / name, documents)
    readings = [read(folder, apart), read(apart, folder / "topics.json")]
    beside = write(folder / name, documents)
    for reading in (*readings, read(folder), read(beside), read(folder / "topics.json")):
        (output,) = reading.outputs
        assert names_of(reading) == ["model", "model-CustomName", "model-LLM"]
        assert [[row[1] for row in content(output, arm)] for arm in range(3)] == [
            ["1_oak_shade_tree_lime", "Travel"],
            ["Getting about", "Trees"],
            ["Buses", "Shade"],
        ]
        assert content(output)[1][3] == sorted(TEXTS[:3])
        assert output.arms[0].unclustered == 1


def test_a_saved_model_says_what_it_lacks(tmp_path):
    folder = saved_model(tmp_path / "model")
    with pytest.raises(UserError, match="topics of 6 documents, but not their texts"):
        read_one(folder)
    with pytest.raises(UserError, match=r"differs in docs\.txt: 5"):
        read(write(tmp_path / "docs.txt", "\n".join(TEXTS[1:])), folder)
    with pytest.raises(UserError, match="row 2: The saved model has this document in topic 0"):
        read(folder, write(tmp_path / "sorted.csv", [POSTS[0], *reversed(POSTS[1:])]))
