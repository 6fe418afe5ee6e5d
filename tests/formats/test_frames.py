"""Frames and standard input are read as the same table in a file is."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from labeltui.formats.frames import Frame
from labeltui.formats.sources import read_sources
from labeltui.model.errors import UserError
from labeltui.model.source import Columns
from labeltui.model.tree import WriteBack
from tests.formats import samples
from tests.formats.samples import as_objects, content, expected, read_one, write, write_folder

TOP = expected([1], described=False)
MAKERS = {
    "pandas": pd.DataFrame,
    "categories": lambda rows: pd.DataFrame(rows).astype("category"),
    "nullable": lambda rows: pd.DataFrame(rows).convert_dtypes(),
    "polars": pl.DataFrame,
    "lazy": pl.LazyFrame,
    "arrow": pa.Table.from_pylist,
}


def read_frame(data, columns=None, name="model"):
    (output,) = read_sources([Frame(name, data)], columns).outputs
    return output


@pytest.mark.parametrize("maker", MAKERS)
@pytest.mark.parametrize("rows", [samples.plain_rows, samples.sensemaker_rows, samples.admin_rows])
def test_a_frame_gives_what_its_csv_file_gives(tmp_path, maker, rows):
    objects = as_objects(rows())
    objects.append(dict.fromkeys(objects[0]) | {k: "Loose" for k in objects[0] if k == "text"})
    pd.DataFrame(objects).to_csv(tmp_path / "t.csv")
    saved, held = read_one(tmp_path / "t.csv"), read_frame(MAKERS[maker](objects), name="a/b.json")
    (arm,) = held.arms
    assert (arm.id, arm.cluster_ids) == (saved.arms[0].id, saved.arms[0].cluster_ids)
    assert (held.facts.id, held.format) == (saved.facts.id, saved.format)
    assert (arm.name, arm.source, arm.write_back) == ("a/b.json", "<a-b.json>", WriteBack.NONE)


def test_document_info_is_read_as_bertopic_and_no_file_is_looked_at(tmp_path, monkeypatch):
    monkeypatch.chdir(write_folder(tmp_path, {"topic_info.csv": "Topic,Count,Name\n0,1,Wrong\n"}))
    frame = pd.DataFrame(as_objects(samples.document_rows()))
    frame["CustomName"] = [f"Custom {topic}" for topic in frame.Topic]
    frame["Representation"] = [["bus", "oak"]] * len(frame)
    frame["LLM"] = [np.array([f"Written {topic}", "", ""]) for topic in frame.Topic]
    frame["Representative_Docs"] = [np.nan, *[["x"]] * 5]
    frame["embedding"] = list(np.ones((6, 3)) / 3)
    output = read_frame(frame)
    assert [arm.name for arm in output.arms] == ["model", "model-CustomName", "model-LLM"]
    assert content(output) == TOP
    assert [row[1] for row in content(output, 2)] == ["Written 0", "Written 1"]


def test_labels_in_a_frame_take_no_members_from_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write_folder(tmp_path, samples.kouchou_files()))
    with pytest.raises(UserError, match="<model> lists labels, but their arguments are missing"):
        read_frame(pd.DataFrame(as_objects(samples.label_rows())))


def test_an_index_and_names_that_are_not_text():
    frame = pd.DataFrame(as_objects(samples.plain_rows()))
    assert content(read_frame(frame.set_index(["cluster", "text"]))) == TOP
    assert content(read_frame(frame.set_index("cluster", drop=False))) == TOP
    numbered = pd.DataFrame(samples.plain_rows()[1:], index=[9, 7, 5, 3, 1])
    assert content(read_frame(numbered, Columns("0", "1", ("2",)))) == TOP


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([1, 2], "is a list, not a data frame"),
        (pd.Series(["a"]), "is a Series, not a data frame"),
        (pd.DataFrame(), "is empty"),
        (pl.LazyFrame({"a": [1]}).select("b"), "Cannot read <model>"),
    ],
)
def test_what_is_no_table_is_refused(data, message):
    with pytest.raises(UserError, match=message):
        read_frame(data)


def test_the_libraries_load_only_when_they_are_needed(tmp_path):
    script = """
import sys
from labeltui.formats.frames import Frame
assert "pydantic" not in sys.modules
from labeltui.formats.sources import read_sources
read_sources(sys.argv[1:])
assert not {"narwhals", "pyarrow", "python_calamine", "puremagic", "numpy"} & set(sys.modules)
"""
    path = write(tmp_path / "t.csv", samples.plain_rows())
    subprocess.run([sys.executable, "-c", script, path], check=True)


def pipe(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932"])
@pytest.mark.parametrize(
    "text",
    [
        samples.as_csv(samples.plain_rows()),
        samples.as_csv(samples.plain_rows(), "\t"),
        samples.as_json(as_objects(samples.plain_rows())),
        samples.forms()["jsonl"][0]["table.jsonl"],
    ],
    ids=["csv", "tsv", "json", "jsonl"],
)
def test_a_table_on_standard_input(monkeypatch, text, encoding):
    pipe(monkeypatch, text.encode(encoding))
    output = read_one("-")
    assert content(output) == TOP
    assert (output.arms[0].name, output.arms[0].write_back) == ("stdin", WriteBack.NONE)


def test_standard_input_that_cannot_be_read(monkeypatch):
    for data, message in ((b" \n", "is empty"), (b'[{"text": "a", "label', "not valid JSON")):
        pipe(monkeypatch, data)
        with pytest.raises(UserError, match=message):
            read_one("-")
    with pytest.raises(UserError, match="given twice"):
        read_sources(["-", "-"])
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    with pytest.raises(UserError, match="nothing is piped in"):
        read_one("-")
