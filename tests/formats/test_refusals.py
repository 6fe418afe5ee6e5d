"""Bad input is read right or refused with its file, place and cause."""

import json
import random
import subprocess
import sys
import traceback
from functools import reduce

import pytest

from labeltui.formats import clustering
from labeltui.formats.files import write_atomically
from labeltui.formats.sources import read_sources
from labeltui.model.errors import UserError
from tests.formats import samples
from tests.formats.samples import SECRET, read_one, write, write_folder

ROUNDS = 40
FORMS = {name: files for name, (files, _) in samples.forms().items()}
WITH_JUDGE = FORMS | {"judge": {"level1.json": samples.judged()}}
LABELS, MEMBERS = "hierarchical_merge_labels.csv", "hierarchical_clusters.csv"


@pytest.mark.parametrize(
    ("part", "index", "change", "message"),
    [
        ("arguments", 1, {"cluster_ids": ["0", "9_9"]}, r"arguments\[1\]: .* 9_9, which has no"),
        ("arguments", 1, {"cluster_ids": ["1_1", "2_0"]}, "2_0, but not in its parent 1_0"),
        ("arguments", 1, {"arg_id": "A0_0"}, "A0_0 is used for two different arguments"),
        ("arguments", 1, {"argument": [SECRET]}, r"arguments\[1\]: argument: should be text"),
        ("clusters", 2, {"id": "1_0"}, r"clusters\[2\]: The cluster id 1_0 is used twice"),
        ("clusters", 3, {"parent": "1_9"}, "1_9”, which is no cluster of level 1"),
        ("clusters", 3, {"parent": "2_0"}, "2_0”, which is no cluster of level 1"),
        ("clusters", 1, {"parent": "2_0"}, "2_0”, which is no cluster of level 0"),
        ("clusters", 1, {"level": "top"}, r"clusters\[1\]: level: "),
    ],
)
def test_an_inconsistent_report(tmp_path, part, index, change, message):
    report = samples.report()
    report[part][index].update(change)
    with pytest.raises(UserError, match=rf"report\.json, .*{message}") as refusal:
        read_one(write(tmp_path / "report.json", report))
    assert SECRET not in str(refusal.value)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.txt": "Buy milk, eggs"}, "No cluster outputs were found"),
        ({"hierarchical_result.json": ""}, "hierarchical_result.json is empty"),
        ({"a.json": '{"arguments": [\n{"arg'}, "a.json is not valid JSON: line 2, column 2"),
        ({"a.json": {"arguments": [], "clusters": []}}, "no cluster with arguments"),
        ({"a.json": {"arguments": 3, "clusters": []}}, "no list called arguments"),
        ({LABELS: samples.label_rows()}, "their arguments are missing"),
        ({MEMBERS: samples.member_rows()}, "their labels are missing"),
        (FORMS["csv"] | {MEMBERS: samples.member_rows()[:-1]}, "has 4 arguments, but .* counts 5"),
        (samples.kouchou_files() | {LABELS: "a,b\n1,2\n"}, "lacks the columns"),
        (samples.kouchou_files() | {MEMBERS: ""}, f"{MEMBERS} lacks the columns"),
        ({"t.csv": 'text,label\na,x\n\n"b,x\n'}, "t.csv, row 4: A quoted cell"),
        ({"t.csv": "text,label\na,x\nb, c,x\n"}, "t.csv, row 3: There are more cells"),
        ({"t.csv": "text,label,Text\na,x,b\n"}, "two columns called text"),
        ({"t.csv": "text,cluster,label\na,1,x\nb,1,y\n"}, "row 3: Cluster 1 has another label"),
        ({"t.jsonl": '{"text": "a", "label": "x"}\n\n3\n'}, "t.jsonl, row 3: Expected an object"),
        (FORMS["bertopic"] | {"document_info.csv": "Document,Topic\na,7\n"}, "row 2: .* cluster 7"),
        ({"c.csv": "id,text,topics\n1,a," + "x:" * 11}, "limit of 10 levels"),
    ],
)
def test_a_bad_folder(tmp_path, files, message):
    with pytest.raises(UserError, match=message):
        read_one(write_folder(tmp_path, files))


def test_what_is_no_source_at_all(tmp_path):
    for source, message in (
        (tmp_path / "missing", "no file or folder"),
        ("", "no file or folder"),
        (write(tmp_path / "book.xlsx", b"PK\x03\x04"), "book.xlsx is damaged"),
        (write(tmp_path / "status.json", {"user_api_key": SECRET}), "the settings of a run"),
        (write(tmp_path / "other.json", {"secret": SECRET}), "in no format"),
    ):
        with pytest.raises(UserError, match=message):
            read_one(source)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("limit", "words"), [("MAX_ARGUMENTS", "arguments"), ("MAX_CLUSTERS", "clusters")]
)
def test_every_format_keeps_the_limits(tmp_path, monkeypatch, form, limit, words):
    monkeypatch.setattr(clustering, limit, 1)
    with pytest.raises(UserError, match=f"limit of 1 {words}"):
        read_one(write_folder(tmp_path, FORMS[form]))


def damaged_bytes(data, rng):
    at = rng.choice([0, rng.randrange(len(data)), rng.randrange(len(data))])
    junk = rng.choice(
        [b'"', b",", b"\n", b"\r", b"[", b"}", b"\\ud800", b"\0", b"\xff", b"9" * 5000, b""]
    )
    return rng.choice([data[:at], data[at:], data[:at] + junk + data[at + rng.randrange(9) :]])


def damaged_value(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.9:
        copy = value.copy()
        key = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
        copy[key] = damaged_value(copy[key], rng)
        if rng.random() < 0.1:
            del copy[key]
        return copy
    return rng.choice([None, True, -1, 1e400, 10**30, "", "\ud800", [], {}, [value], {"a": value}])


@pytest.mark.parametrize("form", WITH_JUDGE)
def test_damage_never_crashes_a_reader_or_shows_the_key(tmp_path, form):
    rng, refused = random.Random(form), 0
    for _ in range(ROUNDS):
        write_folder(tmp_path, WITH_JUDGE[form])
        name, data = rng.choice(list(WITH_JUDGE[form].items()))
        path = tmp_path / name
        if name.endswith(".json") and rng.random() < 0.5:
            write(path, json.dumps(damaged_value(data, rng)))
        else:
            write(path, damaged_bytes(path.read_bytes(), rng))
        try:
            reading = read_sources([str(rng.choice([path, tmp_path]))])
        except UserError as error:
            refused += 1
            assert str(tmp_path) in error.message
            assert SECRET not in "".join(traceback.format_exception(error)) + repr(vars(error))
            continue
        for output in reading.outputs:
            assert all(cluster.size for cluster in output.tree.clusters)
            assert SECRET.encode() not in str(samples.content(output)).encode()
            assert all(text.encode() for text in output.tree.arguments)
    assert refused


@pytest.mark.skipif(sys.platform != "linux", reason="needs a memory cap and sparse files")
def test_huge_and_deep_files_are_refused_under_a_memory_cap(tmp_path):
    deep = reduce(lambda below, _: {"title": "a", "subtopics": [below]}, range(300), {"title": "a"})
    files = {
        "deep.json": ('{"arguments": ' + "[" * 200_000, "nested too deeply"),
        "deep-topics.json": (json.dumps({"topics": [deep]}), "limit of 10 levels"),
        "many.json": ('{"arguments": [' + '{"arg_id":1},' * 1_000_001, "1,000,000 arguments"),
        "wide.csv": (
            "text,label\n" + "".join(f"a,x{n}\n" for n in range(20_001)),
            "20,000 clusters",
        ),
        "long.csv": ("text,label\n" + "a,x\n" * 1_000_001, "1,000,000 arguments"),
        "columns.csv": ("a," * 20_000, "16,384 columns"),
        "huge.json": ("", "limit of 1 GB"),
    }
    paths = [write(tmp_path / name, text) for name, (text, _) in files.items()]
    with paths[-1].open("ab") as file:
        file.truncate(3_000_000_000)
    script = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
from labeltui.formats.sources import UserError, read_sources
for path in sys.argv[1:]:
    try:
        read_sources([path])
    except UserError as error:
        print(error)
"""
    run = subprocess.run(
        [sys.executable, "-c", script, *paths], capture_output=True, text=True, check=True
    )
    for line, (_, message) in zip(run.stdout.splitlines(), files.values(), strict=True):
        assert message in line


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "out.csv"
    write_atomically(path, b"old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(UserError, match="No space left"):
        write_atomically(path, b"new")
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, b"old")]
