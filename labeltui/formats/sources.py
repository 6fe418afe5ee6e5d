"""Reading whatever the user names: files, folders and servers."""

from collections.abc import Sequence
from pathlib import Path

from labeltui.formats import kouchou, kouchou_csv, kouchou_judge
from labeltui.formats.documents import parse
from labeltui.formats.places import LABELS_CSV, entries_of, files_in
from labeltui.formats.tables import CsvTable, text_of
from labeltui.model.errors import UserError
from labeltui.model.progress import Progress, quietly
from labeltui.model.source import Columns, Reading
from labeltui.text.catalogue import t


def read_sources(
    sources: Sequence[str], columns: Columns | None = None, progress: Progress = quietly
) -> Reading:
    reading = Reading()
    for done, source in enumerate(sources):
        progress(t("Reading {name}", name=source), done, len(sources))
        _read(Path(source), reading)
    if not reading.outputs and not reading.judged:
        raise UserError(t("No cluster outputs were found in {path}.", path=", ".join(sources)))
    return reading


def _read(path: Path, reading: Reading) -> None:
    if path.is_dir():
        labels = path / LABELS_CSV
        for file in [labels] * labels.exists() + files_in(path, (".json",)):
            if file.name != "hierarchical_result.json" or not labels.exists():
                _read(file, reading)
        for folder in filter(Path.is_dir, entries_of(path)):
            _read(folder, reading)
    elif path.suffix == ".csv":
        reading.outputs.append(kouchou_csv.read(CsvTable(path, text_of(path), kouchou_csv.COLUMNS)))
    elif kouchou.recognises(data := parse(text_of(path), path)):
        reading.outputs.append(kouchou.read(data, path))
    elif kouchou_judge.recognises(data):
        reading.judged.append(kouchou_judge.read(data, path))
