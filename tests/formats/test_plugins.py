"""Readers that another package adds through an entry point."""

import json
import os
import subprocess
import sys
from importlib import metadata

import pytest

from labeltui.formats import registry
from tests.formats import samples
from tests.formats.samples import read_one, write, write_folder
from tests.reports import exported, labeltui

PILES = """
from labeltui.formats.clustering import output_from_rows
from labeltui.formats.reader import FormatReader
from labeltui.model.errors import UserError

def read_lines(source):
    rows = (line.split(" => ") for line in source.path.read_text().splitlines())
    return [output_from_rows(source.path, "Piles", rows)]

def read_table(source):
    rows = (cells for _, cells in source.table.rows("text", "pile"))
    return [output_from_rows(source.path, "Piles", rows)]

def read_folder(source):
    rows = [(file.read_text(), file.stem) for file in source.path.glob("*.csv")]
    return [output_from_rows(source.path, "Piles", rows)]

def refuse(source):
    raise UserError("The piles are torn.", "Stack them again.")

LINES = FormatReader("Piles", lambda s: "=>" in s.text, read_lines, suffixes=(".piles",))
BOOK = FormatReader("Piles", lambda s: "=>" in s.path.read_text(), read_lines, suffixes=(".xlsx",))
TABLE = FormatReader("Piles", lambda s: s.table.has("pile"), read_table)
FOLDER = FormatReader("Piles", lambda s: (s.path / "PILES").exists(), read_folder, suffixes=("/",))
BAD_TEST = FormatReader("Piles", lambda s: 1 / 0, read_lines)
BAD_READ = FormatReader("Piles", lambda s: True, lambda s: {}["gone"])
BAD_RESULT = FormatReader("Piles", lambda s: True, lambda s: ["rows"])
REFUSING = FormatReader("Piles", lambda s: True, refuse)
"""
LINES = "The bus is late => Travel => Buses\nPlant oaks => Places => Parks\n"
ROWS = [["text", "label", "pile"], ["The bus is late", "x", "Buses"], ["Plant oaks", "y", "Parks"]]


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a package with these entry points on the path."""

    def install(*targets):
        lines = [f"piles{number} = {target}" for number, target in enumerate(targets)]
        site = write_folder(tmp_path / "site", {"piles.py": PILES, "quits.py": "raise SystemExit"})
        info = site / "piles-1.0.dist-info"
        write(info / "METADATA", "Metadata-Version: 2.1\nName: piles\nVersion: 1.0\n")
        write(info / "entry_points.txt", "\n".join(["[labeltui.readers]", *lines]))
        monkeypatch.syspath_prepend(site)
        return site

    registry._plugins.cache_clear()
    yield install
    registry._plugins.cache_clear()
    sys.modules.pop("piles", None)


def labels_of(output):
    return sorted(label.text for label in output.arms[0].labels.values())


def test_the_command_reads_a_new_suffix_and_loads_the_plugin_only_then(install, tmp_path):
    site = install("piles:LINES")
    folder = write_folder(tmp_path / "runs", {"town.piles": LINES})
    code = (
        "import atexit, sys; from labeltui.cli import main;"
        "atexit.register(lambda: print('loaded', 'piles' in sys.modules)); main()"
    )

    def run(*arguments):
        path = os.pathsep.join([str(site), *sys.path])
        command = [sys.executable, "-c", code, *map(str, arguments)]
        return subprocess.check_output(command, env=os.environ | {"PYTHONPATH": path}, text=True)

    assert "loaded True" in run("import", "town", folder)
    assert "loaded False" in run("status", "town")
    rows = {(row["arm"], row["level"], row["label"]) for row in exported("town", "labels")}
    assert rows == {
        ("town", *r) for r in [(1, "Travel"), (1, "Places"), (2, "Buses"), (2, "Parks")]
    }


def test_a_plugin_is_asked_before_the_workbook_is_refused(install, tmp_path):
    install("piles:BOOK")
    assert read_one(write(tmp_path / "town.xlsx", LINES)).format == "Piles"
    other = write(tmp_path / "other.xlsx", b"PK\x03\x04")
    assert "is damaged" in labeltui("check", other, status=2).stderr


@pytest.mark.parametrize(("name", "data"), [("a.csv", ROWS), ("a.json", samples.as_objects(ROWS))])
def test_a_plugin_takes_a_table_before_the_generic_reader(install, tmp_path, name, data):
    install("piles:TABLE")
    folder = write_folder(tmp_path / "run", {name: data})
    assert labels_of(read_one(folder)) == labels_of(read_one(folder / name)) == ["Buses", "Parks"]
    write_folder(folder, samples.kouchou_files())
    labeltui("import", "town", folder)
    assert {row["arm"] for row in exported("town", "labels")} == {"run", "a"}


def test_a_plugin_takes_a_whole_folder(install, tmp_path):
    install("piles:FOLDER")
    folder = write_folder(tmp_path / "runs" / "v1.2", {"PILES": "", "Buses.csv": "Late again"})
    for path in (folder, folder.parent):
        output = read_one(path)
        assert (output.arms[0].name, labels_of(output)) == ("v1.2", ["Buses"])


def test_a_file_that_the_plugin_declines_changes_nothing(install, tmp_path):
    install("piles:LINES", "piles:TABLE", "piles:FOLDER")
    folder = write_folder(tmp_path / "run", samples.kouchou_files())
    before = labeltui("check", folder).output
    write(folder / "topic_info.csv.piles", "text,label\na,x\n")
    assert labeltui("check", folder).output == before


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("no_such_module:READER", "ModuleNotFoundError"),
        ("quits:READER", "SystemExit"),
        ("piles:read_lines", "not a FormatReader"),
        ("piles:BAD_TEST", "ZeroDivisionError"),
        ("piles:BAD_READ", "KeyError"),
        ("piles:BAD_RESULT", "list of Output"),
    ],
)
def test_a_broken_plugin_is_named_once_and_skipped(install, tmp_path, target, cause):
    install(target, "piles:LINES")
    folder = write_folder(tmp_path / "run", samples.kouchou_files() | {"town.piles": LINES})
    said = " ".join(labeltui("import", "town", folder).output.split())
    assert said.count(target) == 1
    assert cause in said
    assert {row["arm"] for row in exported("town", "labels")} == {"run", "town"}
    said = labeltui("check", write(tmp_path / "a.unknown", "Hello"), status=2).stderr
    assert "in no format" in said
    assert target in said


def test_a_damaged_list_of_entry_points_is_skipped(install, tmp_path):
    write(install() / "piles-1.0.dist-info/entry_points.txt", "[labeltui.readers]\nnonsense")
    result = labeltui("check", write(tmp_path / "a.csv", ROWS), "--json")
    assert json.loads(result.stdout)
    assert "labeltui.readers" in result.output


def test_a_plugin_can_refuse_its_file(install, tmp_path):
    install("piles:REFUSING")
    said = labeltui("check", write(tmp_path / "a.csv", ROWS), status=2).stderr
    assert "Piles (piles:REFUSING): The piles are torn." in said


def test_entry_points_are_looked_up_once(install, tmp_path, monkeypatch):
    install("piles:LINES")
    calls = []

    def entry_points(**options):
        calls.append(options)
        return metadata.entry_points(**options)

    monkeypatch.setattr(registry, "entry_points", entry_points)
    for name in ("a.piles", "b.piles"):
        read_one(write(tmp_path / name, LINES))
    assert len(calls) == 1
