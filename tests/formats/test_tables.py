import csv
import io
import unicodedata

import pytest
from hypothesis import example, given, strategies as st

from labeltui.formats.sources import read_sources
from labeltui.formats.spreadsheet import csv_for_excel
from labeltui.formats.values import clean
from labeltui.model.errors import UserError
from labeltui.model.source import Columns, ColumnsNeededError
from tests.formats import samples
from tests.formats.samples import as_csv, content, read_one, write


def floats(rows):
    return [[f"{cell}.0" if isinstance(cell, int) else cell for cell in row] for row in rows]


SAVED = {
    "bom": lambda rows: as_csv(rows).encode("utf-8-sig"),
    "shift-jis": lambda rows: as_csv(rows).encode("cp932"),
    "unicode-text": lambda rows: as_csv(rows, "\t", "\r\n").encode("utf-16"),
    "crlf": lambda rows: as_csv(rows).replace("\n", "\r\n"),
    "semicolons": lambda rows: as_csv(rows, ";"),
    "blank-rows": lambda rows: as_csv([r for row in rows for r in ([], row, [""] * len(row))]),
    "title": lambda rows: as_csv([["[Draft] Labels, 2025", "", ""], ["By", "A"], *rows], ";"),
    "case": lambda rows: as_csv([[f" {name.upper()}" for name in rows[0]], *rows[1:]]),
    "reordered": lambda rows: as_csv([row[::-1] for row in rows]),
    "macos": lambda rows: unicodedata.normalize("NFD", as_csv(rows)),
    "floats": lambda rows: as_csv(floats(rows)),
    "margins": lambda rows: as_csv([["", *row, "", ""] for row in rows]),
}
TABLES = {
    name: form for name, form in samples.forms().items() if next(iter(form[0])).endswith("csv")
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("form", TABLES)
def test_a_table_as_excel_saves_it(tmp_path, form, saved):
    files, wanted = TABLES[form]
    samples.write_folder(tmp_path, {name: SAVED[saved](rows) for name, rows in files.items()})
    output = read_one(tmp_path)
    if (form, saved) == ("city-csv", "shift-jis"):
        # Its labels.csv has two kanji in all, which is too few to tell the encoding by.
        assert any(note.startswith("labels.csv is not in UTF-8") for note in output.notes)
    else:
        assert content(output) == wanted


@pytest.mark.parametrize("name", ["kouchou-ai-400/balanced", "bertopic-companies"])
def test_real_tables_as_excel_saves_them(real_data, tmp_path, name):
    wanted = read_one(real_data / name).arms[0]
    for saved, save in SAVED.items():
        try:
            for path in (real_data / name).glob("*.csv"):
                rows = list(csv.reader(io.StringIO(path.read_text("utf-8"), newline="")))
                write(tmp_path / saved / path.name, save(rows))
        except UnicodeEncodeError:
            continue
        arm = read_one(tmp_path / saved).arms[0]
        assert (arm.id, arm.cluster_ids) == (wanted.id, wanted.cluster_ids), saved


@pytest.mark.parametrize(
    ("header", "cells", "label"),
    [
        ("Comment,Label", "Buses", ("Buses", "")),
        ("意見,クラスタID,ラベル,説明", "3,バス,夜の便", ("バス", "夜の便")),
        ("text,topic_id,topic", "3,Buses", ("Buses", "")),
        ("text,cluster,topic", "3,Buses", ("Buses", "")),
        ("text,label,cluster_name", "3,Buses", ("Buses", "")),
        ("text,cluster,label,label_score", "3,Buses,0.9", ("Buses", "")),
        ("document,category", "Buses", ("Buses", "")),
        ("text,cluster", "3.0", ("3", "")),
    ],
)
def test_usual_columns_are_guessed(tmp_path, header, cells, label):
    output = read_one(write(tmp_path / "t.csv", f"{header}\nOne,{cells}\nTwo,{cells}\n"))
    assert (content(output), len(output.arms)) == ([(1, *label, ["One", "Two"])], 1)


def test_further_label_columns_are_arms(tmp_path):
    table = "text,cluster,label_a,label_b,description_b\nOne,1,,,\nTwo,1,A,B,More\nNoise,-1,x,y,\n"
    output = read_one(write(tmp_path / "t.csv", table))
    assert [arm.name for arm in output.arms] == ["t-label_a", "t-label_b"]
    assert content(output, 0) == [(1, "A", "", ["One", "Two"])]
    assert content(output, 1) == [(1, "B", "More", ["One", "Two"])]


def test_cluster_cells_as_people_and_programs_fill_them(tmp_path):
    table = "text,cluster,label\na,1,Bus\nb,１,Bus\nc,NaN,\nd,#N/A,\ne,−1,\nTotal,2,\n"
    output = read_one(write(tmp_path / "t.csv", table))
    assert content(output) == [(1, "", "", ["Total"]), (1, "Bus", "", ["a", "b"])]
    assert output.notes == (
        "3 arguments in no cluster have no label, and count against coverage.",
        "Cluster 2 has an empty label.",
    )


def test_unusual_columns_have_to_be_named(tmp_path):
    path = write(tmp_path / "t.csv", "Survey\n\nSaid;Pile;Heading\nOne;1;\nTwo;1;Buses\n")
    for source in (path, tmp_path):
        with pytest.raises(ColumnsNeededError, match="Said, Pile, Heading") as refusal:
            read_one(source)
        assert refusal.value.examples == {"Said": "One", "Pile": "1", "Heading": "Buses"}
        output = read_one(source, Columns("said", "PILE", ("Heading",)))
        assert content(output) == [(1, "Buses", "", ["One", "Two"])]
    with pytest.raises(ColumnsNeededError, match="no column called Sad"):
        read_one(path, Columns("Sad", "Pile"))


def test_two_likely_text_columns_are_not_guessed_between(tmp_path):
    with pytest.raises(ColumnsNeededError) as refusal:
        read_one(write(tmp_path / "t.csv", "Comment,Answer,Label\na,b,Buses\n"))
    assert refusal.value.guess == Columns(labels=("Label",))


def test_a_description_of_each_row_is_not_taken_for_the_clusters(tmp_path):
    output = read_one(write(tmp_path / "t.csv", "text,label,description\na,Bus,x\nb,Bus,y\n"))
    assert content(output) == [(1, "Bus", "", ["a", "b"])]
    assert "not read as a description" in output.notes[0]


@given(st.text(min_size=1).map(clean).filter(bool), st.text().map(clean))
@example("=1+1", "<script>")
@example("'=quoted", "'tis")
@example("[/b]", "-1.0")
@example("1.0", "a;b\tc")
def test_any_label_comes_back_from_the_fixes_csv(tmp_path_factory, label, description):
    header = ["cluster_id", "label", "description", "arm", "original_label"]
    data = csv_for_excel(header, [["-2", label, description, "+a", label]])
    (fix,) = read_sources([str(write(tmp_path_factory.mktemp("f") / "f.csv", data))]).fixes
    assert fix[1:] == ("-2", label, description or None, "+a", label)


def test_excel_gets_text_as_text_and_numbers_as_numbers():
    data = csv_for_excel(["名"], [["=1", "@a", "+", "-x", "'", -0.5, None]])
    assert data == "\ufeff名\r\n'=1,'@a,'+,'-x,'',-0.5,\r\n".encode()


def test_fixes_typed_by_hand(tmp_path):
    (fix,) = read_sources([str(write(tmp_path / "f.csv", "Cluster ID;Label\n3.0;'90s\n"))]).fixes
    assert fix == (f"{tmp_path / 'f.csv'}, row 2", "3", "'90s", None, "", "")
    noted = write(tmp_path / "f.csv", "cluster_id,label,description,comment\n3,Bus,,Shorter\n")
    assert read_sources([str(noted)]).fixes[0].label == "Bus"
    with pytest.raises(UserError, match="row 3: Cluster 3 has another label"):
        read_sources([str(write(tmp_path / "f.csv", "cluster_id,label\n3,a\n3,b\n"))])
