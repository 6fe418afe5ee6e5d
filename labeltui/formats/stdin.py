"""Standard input as a source."""

import re
import sys

from labeltui.formats.decoding import MAX_FILE_BYTES, check_file_size
from labeltui.formats.in_memory import InMemory
from labeltui.model.errors import UserError
from labeltui.text.catalogue import t

# It has no suffix to say that damaged JSON, or a page, is not meant as CSV.
_KINDS = {".json": rb"\{|\[[\s\0]*[{\]]", ".html": rb"<[\0]?[!a-zA-Z?]"}
_BEFORE_THE_TEXT = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"


def read_stdin() -> InMemory:
    hint = t("Pipe a table in, as in `labeltui check - < table.csv`, or name a file.")
    if sys.stdin is None or sys.stdin.isatty():
        raise UserError(t("`-` stands for standard input, but nothing is piped in."), hint)
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if not (start := data[:4096].lstrip(_BEFORE_THE_TEXT)) and not data.strip(_BEFORE_THE_TEXT):
        raise UserError(t("Standard input is empty."), hint)
    kind = next((kind for kind, opening in _KINDS.items() if re.match(opening, start)), ".csv")
    path = InMemory.of("stdin", data, kind)
    check_file_size(len(data), path)
    return path
