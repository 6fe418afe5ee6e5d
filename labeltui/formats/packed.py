"""Files that are not text. The tables in a workbook or a Parquet file become CSV text."""

import codecs
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from labeltui.formats import not_read
from labeltui.formats.clustering import check_argument_count
from labeltui.formats.decoding import check_file_size, opened
from labeltui.formats.frames import csv_text, frame_text
from labeltui.formats.in_memory import InMemory
from labeltui.formats.places import UnrecognisedError
from labeltui.model.errors import UserError
from labeltui.text.catalogue import t

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_PARQUET, _ZIP, _OLD_OFFICE = b"PAR1\x15", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_HEAD = 4096
_CONTROL = re.compile(rb"[\0-\x08]|\A%PDF-")
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin"}
_TOPONYMY_PARTS = {"document_df.parquet", "topic_df.parquet"}


def is_packed(path: Path) -> bool:
    """Whether it is a workbook or a Parquet file, whatever it is called."""
    with opened(path) as file:
        return file.read(_HEAD).startswith((_PARQUET, _ZIP, _OLD_OFFICE))


def tables_in(path: Path) -> list[InMemory]:
    """None for a text file. Any other kind of file is refused by name."""
    with opened(path) as file:
        head = file.read(_HEAD)
        file.seek(0)
        if head.startswith(_PARQUET):
            tables = {"": _parquet_text(file, path)}
        elif head.startswith(_ZIP):
            tables = _unzipped(file, path)
        elif head.startswith(_OLD_OFFICE):
            if refusal := not_read.old_office_file(path, file.read()):
                raise refusal
            tables = dict(_sheets(file, path))
        else:
            is_utf_16 = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            may_be_binary = _CONTROL.search(head) and not is_utf_16
            if may_be_binary and (refusal := not_read.binary_file(path, head)):
                raise refusal
            return []
    return [InMemory.part_of(path, *table) for table in (tables or {"": ""}).items()]


def _unzipped(file: IO[bytes], path: Path) -> dict[str, str]:
    try:
        archive = zipfile.ZipFile(file)
        names = set(archive.namelist())
        is_open_sheet = "mimetype" in names and b"spreadsheet" in archive.open("mimetype").read(99)
        if not (is_open_sheet or names & _WORKBOOK_PARTS or names >= _TOPONYMY_PARTS):
            raise not_read.zip_file(path, names)
        if names >= _TOPONYMY_PARTS:
            check_file_size(sum(archive.getinfo(n).file_size for n in _TOPONYMY_PARTS), path)
            return {n: _parquet_text(archive.open(n), path) for n in sorted(_TOPONYMY_PARTS)}
        check_file_size(sum(part.file_size for part in archive.infolist()), path)
    except ZIP_ERRORS as error:
        raise damaged(path) from error
    return dict(_sheets(file, path))


def _sheets(file: IO[bytes], path: Path) -> Iterator[tuple[str, str]]:
    import python_calamine as calamine

    file.seek(0)
    try:
        book = calamine.CalamineWorkbook.from_filelike(file)
        for about in book.sheets_metadata:
            is_shown = about.visible == calamine.SheetVisibleEnum.Visible
            if is_shown and about.typ == calamine.SheetTypeEnum.WorkSheet:
                # With the empty rows above, so that messages count rows as Excel does.
                rows = book.get_sheet_by_name(about.name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                if (text := csv_text(rows)).strip('", \r\n'):
                    yield about.name, text
    except calamine.PasswordError as error:
        raise not_read.locked(path) from error
    except calamine.CalamineError as error:
        raise damaged(path) from error


def _parquet_text(file: IO[bytes], path: Path) -> str:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError as error:
        raise UnrecognisedError(
            t("{path} is a Parquet file, and reading one needs the package pyarrow.", path=path),
            t(
                "Install it where labeltui is: `pip install pyarrow`, or in labeltui's own folder"
                " `pip install '.[parquet]'`."
            ),
        ) from error

    def is_vector(kind: Any) -> bool:
        return hasattr(kind, "value_field") and pa.types.is_floating(kind.value_type)

    try:
        parquet = pq.ParquetFile(file)
        check_argument_count(parquet.metadata.num_rows, path)
        schema = parquet.schema_arrow
        table = parquet.read([field.name for field in schema if not is_vector(field.type)])
        # pandas saves an index that counts up evenly only as a remark.
        for index in (schema.pandas_metadata or {}).get("index_columns", ()):
            if isinstance(index, dict) and index["name"] not in (None, *schema.names):
                numbers = pa.array(range(index["start"], index["stop"], index["step"]))
                table = table.append_column(str(index["name"]), numbers)
    except (pa.ArrowException, OSError, ValueError, LookupError) as error:
        raise damaged(path) from error
    named = [n for n, name in enumerate(table.column_names) if not name.startswith("__index_")]
    return frame_text(table.select(named), path)


def damaged(path: object) -> UserError:
    return UnrecognisedError(
        t("{path} is damaged and cannot be opened.", path=path),
        t("It may have been cut short. Export or copy it again."),
    )
