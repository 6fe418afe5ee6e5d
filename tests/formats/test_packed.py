"""Workbooks and Parquet files, with the tools that write them."""

import io
import shutil
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import sparse

from labeltui.formats.sources import read_sources
from labeltui.model.errors import UserError
from labeltui.model.source import ColumnsNeededError
from tests.formats import samples
from tests.formats.samples import ARGUMENTS, content, expected, read_one, write, write_folder

TABLES = {
    form: files
    for form, (files, _) in samples.forms().items()
    if all(name.endswith(".csv") for name in files)
}
BARE = expected([1], described=False)
NOTES = [["About this file"], ["Made on Monday"]]


def facts(output):
    return [(arm.name, arm.id, arm.cluster_ids) for arm in output.arms], output.facts.id


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
@pytest.mark.parametrize("form", TABLES)
def test_it_gives_what_its_csv_gives(tmp_path, form, suffix):
    wanted = facts(read_one(write_folder(tmp_path / "a/run", TABLES[form])))
    files = {name.replace(".csv", suffix): rows for name, rows in TABLES[form].items()}
    if suffix == ".parquet":
        files = {name: [list(map(str, row)) for row in rows] for name, rows in files.items()}
    folder = write_folder(tmp_path / "b/run", files)
    for path in (folder, *(folder / name for name in files)):
        assert facts(read_one(path)) == wanted


@pytest.mark.parametrize("form", TABLES)
def test_the_files_of_a_format_may_be_sheets(tmp_path, form):
    sheets = {name.removesuffix(".csv"): rows for name, rows in TABLES[form].items()}
    reading = read_sources([str(write(tmp_path / "town.xlsx", {"Notes": NOTES} | sheets))])
    (output,) = reading.outputs
    assert content(output) == samples.forms()[form][1]
    assert (output.arms[0].name, output.source) == ("town", str(tmp_path / "town.xlsx"))
    assert "town.xlsx: these sheets are not read: Notes." in reading.notes


def test_several_clusterings_are_named_after_their_sheets(tmp_path):
    other = [[*row[:2], f"{row[2]}!"] if n else row for n, row in enumerate(samples.plain_rows())]
    summary = [["cluster_id", "label"], [0, "Travel"]]
    path = write(tmp_path / "b.xlsx", {"old": samples.plain_rows(), "new": other, "sum": summary})
    reading = read_sources([str(path)])
    assert [output.arms[0].name for output in reading.outputs] == ["b-old", "b-new"]
    assert not reading.fixes


def test_titles_hidden_sheets_and_the_rows_of_messages(tmp_path):
    rows = [[], ["Town survey"], *([None, *row] for row in samples.plain_rows())]
    book = openpyxl.load_workbook(
        io.BytesIO(samples.as_workbook({"a": rows, "b": rows[:-1], "c": []}))
    )
    book["b"].sheet_state = "hidden"
    book.save(tmp_path / "book.csv")
    assert content(read_one(tmp_path / "book.csv")) == BARE
    write(tmp_path / "bad.xlsx", {"Notes": NOTES, "Data": [*rows, [None, "More", 0, "Other"]]})
    with pytest.raises(ColumnsNeededError, match=r"bad\.xlsx\[Data\], row 9: Cluster 0"):
        read_one(tmp_path / "bad.xlsx")


def test_fixes_and_changes_in_a_workbook(tmp_path):
    fixes = [["cluster_id", "label"], [1.0, "'=Parks"]]
    changes = [["argument", "action", "cluster_id"], ["A text", "move", 2]]
    reading = read_sources([str(write(tmp_path / "w.xlsx", {"fixes": fixes, "changes": changes}))])
    assert [(fix.cluster_id, fix.label) for fix in reading.fixes] == [("1", "=Parks")]
    assert [(row.action, row.cluster_id) for row in reading.changes] == [("move", "2")]
    assert len(read_sources([str(write(tmp_path / "one.xlsx", fixes))]).fixes) == 1


def test_parquet_keeps_an_index_and_drops_embeddings(tmp_path):
    labels = pd.DataFrame({"label": ["交通", "Parks, trees"]}).rename_axis("topic")
    members = pd.DataFrame(samples.as_objects(samples.post_rows()), index=[5, 3, 9, 1, 0, 2])
    members["vector"] = list(np.ones((6, 8)) / 3)
    labels.to_parquet(tmp_path / "a.parquet")
    members.to_parquet(tmp_path / "b.parquet")
    assert content(read_one(tmp_path)) == BARE


def test_parquet_without_pyarrow_or_cut_short(tmp_path, monkeypatch):
    path = write(tmp_path / "t.parquet", samples.plain_rows())
    with pytest.raises(UserError, match="is damaged"):
        read_one(write(tmp_path / "cut" / "t.parquet", path.read_bytes()[:-9]))
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    for source in (path, tmp_path):
        with pytest.raises(UserError, match="pip install pyarrow"):
            read_one(source)


def test_a_scope_has_the_texts_and_descriptions_that_its_settings_name(tmp_path):
    own = [["x", "cluster", "raw_cluster", "label", "ls_index"]]
    own += [[0.5, row[1], -1, row[2], n] for n, row in enumerate(samples.plain_rows()[1:])]
    given = [["joke", "text", "label"], *([text, "Not this", "funny"] for text, *_ in ARGUMENTS)]
    joined = [["index", *given[0], "x", "cluster", "raw_cluster", "label_ls"]]
    joined += [[n, *a, *b[:4]] for n, (a, b) in enumerate(zip(given[1:], own[1:], strict=True))]
    lookup = [{"cluster": row[0], "description": row[2]} for row in samples.name_rows()[1:]]
    files = {
        "input.parquet": given,
        "scopes/scopes-001.json": {
            "dataset": {"text_column": "joke"},
            "cluster_labels_lookup": lookup,
        },
        "scopes/scopes-001.parquet": own,
    }
    for more in ({}, {"scopes/scopes-001-input.parquet": joined}):
        write_folder(tmp_path, files | more)
        for path in (tmp_path, *tmp_path.glob("scopes/*.parquet")):
            output = read_one(path)
            assert (output.arms[0].name, content(output)) == ("scopes-001", expected([1]))


def toponymy(folder):
    topics = [[2 - row[0], int(row[1][-1]), *row[2:4], ["word"]] for row in samples.CLUSTERS]
    texts = [*(row[0] for row in ARGUMENTS), "In no topic at all"]
    files = {
        "topic_df.parquet": [["layer", "cluster", "name", "summary", "keyphrases"], *topics],
        "document_df.parquet": [["item_num", "abstract"], *enumerate(texts)],
    }
    for layer, width in enumerate((3, 2)):
        matrix, buffer = np.zeros((6, width), np.uint8), io.BytesIO()
        matrix[range(5), [int(row[2 - layer][-1]) for row in ARGUMENTS]] = 255
        sparse.save_npz(buffer, sparse.csr_matrix(matrix))
        files[f"cluster_matrices/layer_{layer}.npz"] = buffer.getvalue()
    return write_folder(folder, files)


def test_toponymy_as_a_folder_either_file_or_its_archive(tmp_path):
    folder = toponymy(tmp_path / "town")
    for path in (folder, *folder.glob("*.parquet"), shutil.make_archive(folder, "zip", folder)):
        output = read_one(path)
        (arm,) = output.arms
        assert (content(output), arm.name, arm.unclustered) == (expected(), "town", 1)


def test_toponymy_without_its_matrices(tmp_path):
    shutil.rmtree(toponymy(tmp_path) / "cluster_matrices")
    with pytest.raises(UserError, match=r"cluster_matrices/layer_1\.npz"):
        read_one(tmp_path)
    rows = [[text, int(leaf[-1]), samples.LABELS[top]] for text, top, leaf in ARGUMENTS]
    write(tmp_path / "document_df.parquet", [["text", "layer_0", "layer_1"], *rows])
    assert content(read_one(tmp_path)) == expected()
