"""A file that is not read is named for what it is."""

import gzip
import io
import pickle
import zipfile

import numpy as np
import pytest

from labeltui.model.errors import UserError
from tests.formats import samples
from tests.formats.samples import SECRET, read_one, write


def zipped(*names):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in names:
            archive.writestr(name, "text")
    return buffer.getvalue()


def array():
    np.save(buffer := io.BytesIO(), np.ones(3))
    return buffer.getvalue()


def old_office(stream):
    return b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504) + stream.encode("utf-16-le")


FILES = {
    "a.pdf": (b"%PDF-1.7\n1 0 obj\t<<>>\n", "a PDF"),
    "pdf.csv": (b"%PDF-1.4\na,b\n1,2\n", "a PDF"),
    "a.docx": (zipped("[Content_Types].xml", "word/document.xml"), "of Word"),
    "a.doc": (old_office("WordDocument"), "of Word"),
    "a.pptx": (zipped("ppt/presentation.xml"), "a slide show"),
    "locked.xlsx": (old_office("EncryptedPackage"), "a password"),
    "a.numbers": (zipped("Index/Document.iwa"), "Apple Numbers"),
    "a.zip": (zipped("run/table.csv"), "Unpack it"),
    "a.csv.gz": (gzip.compress(b"text,label\n"), "Unpack it"),
    "a.png": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(40), "an image"),
    "a.jpg": (b"\xff\xd8\xff\xe0\0\x10JFIF\0" + bytes(40), "an image"),
    "a.svg": ('<?xml version="1.0"?>\n<svg></svg>', "an image"),
    "model": (pickle.dumps({"topics": [1]}), "a Python pickle"),
    "embeddings.pkl": (pickle.dumps([{"arg-id": "A", "embedding": [0.5]}]), "of embeddings"),
    "a.npy": (array(), "arrays of numbers"),
    "a.safetensors": (b"\x50" + bytes(7) + b'{"weights": {}}', "arrays of numbers"),
    "a.feather": (b"ARROW1" + bytes(20), "an Arrow"),
    "index.html": (
        "<!doctype html>\n<html>\n\t<p>a\tb</p>\n\t<p>c\td</p>",
        "a web page with no report",
    ),
    "a.ipynb": ({"cells": [], "nbformat": 4}, "a Jupyter notebook"),
    "lfs.parquet": ("version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "git lfs pull"),
    "status.json": ({"completed_jobs": [], "user_api_key": SECRET}, "the progress of a run"),
    "config.json": ({"question": SECRET, "input": "town"}, "the settings of a run"),
    "ctfidf_config.json": ({"ctfidf_model": {}}, "a saved BERTopic model"),
    "args.csv": ("arg-id,argument\nA0_0,More buses\n", "before they were clustered"),
    "relations.csv": ("arg-id,comment-id\nA0_0,0\n", "which comment each argument came from"),
    "input.csv": ("comment-id,comment-body\n1,More buses\n", "go into a run"),
    "hierarchical_overview.txt": ("People want buses.", "only the overview"),
    "texts.csv": ("text\nMore buses\n", "a single column"),
    "texts.json": (["More buses"], "only text"),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_named_for_what_it_is(tmp_path, name):
    data, words = FILES[name]
    with pytest.raises(UserError, match=words) as refusal:
        read_one(write(tmp_path / name, data))
    assert name in refusal.value.message and refusal.value.hint
    assert SECRET not in str(refusal.value)


@pytest.mark.parametrize(
    "name", ["a.pdf", "a.zip", "model", "index.html", "status.json", "args.csv"]
)
def test_so_is_what_a_folder_has_in_place_of_an_output(tmp_path, name):
    write(tmp_path / name, FILES[name][0])
    with pytest.raises(UserError, match=f"No cluster outputs were found .*{FILES[name][1]}"):
        read_one(tmp_path)


@pytest.mark.parametrize("first", ["BMI", "MZ", "ID3", "GIF8", "<b>Note</b>", "PAR1"])
def test_a_table_that_begins_like_another_kind_of_file(tmp_path, first):
    rows = [[first, *row] for row in samples.plain_rows()]
    assert len(read_one(write(tmp_path / "t.csv", rows)).tree.clusters) == 2
