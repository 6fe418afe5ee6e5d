"""Takes withheld and redacted words out of any file, and says where some have to stay."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from labeltui.evidence.masking import Mask
from labeltui.formats import kouchou
from labeltui.formats.columns import COLUMNS
from labeltui.formats.json_data import first_value
from labeltui.formats.places import suffix_of
from labeltui.formats.tables import RECORD_SUFFIXES, TABLE_SUFFIXES, CsvTable
from labeltui.formats.writing.edits import ReportEdits
from labeltui.formats.writing.splicing import GONE, edited_json, edited_rows
from labeltui.model.errors import UserError

TEXT_SUFFIXES = (*TABLE_SUFFIXES, *RECORD_SUFFIXES, ".txt", ".md", ".html", ".htm", ".log")
_WORDED = re.compile("(?<!original_)(label|description|takeaway|argument|comment|text|body)$|意見$")
_OTHERS = re.compile("^(attributes|propertyMap|comments|config|parent)$|ids?$")


def _escaped(secret: str) -> Iterator[str]:
    yield from (secret, secret.replace('"', '""'), html.escape(secret), repr(secret)[1:-1])
    yield from (json.dumps(secret, ensure_ascii=only)[1:-1] for only in (True, False))


class Traces:
    """A short secret may also be an id, or somebody else's answer to another question.

    So in such places only those that `edits.telling` has are removed.
    """

    def __init__(self, edits: ReportEdits) -> None:
        self._mask, self._telling = edits.mask, edits.telling
        self._forms = {form for secret in edits.mask.secrets for form in _escaped(secret)}
        self._in_markup = Mask(self._forms, (f for x in edits.mask.spared for f in _escaped(x)))

    def are_in(self, data: bytes) -> bool:
        return any(form.encode() in data for form in self._forms)

    def removed(self, path: Path, text: str) -> str:
        """Only values change in JSON and tables, so that they still parse."""
        if not self._forms:
            return text
        in_json = partial(self._in_value, mask=self._mask)
        with suppress(UserError):
            if suffix_of(path) in RECORD_SUFFIXES:
                return edited_json(text, in_json)
            if suffix_of(path) in TABLE_SUFFIXES:
                return self._in_table(CsvTable(path, text, COLUMNS))
            if start := kouchou.script_start(text):
                text = edited_json(text, in_json, start)
                end = first_value(text, path, start)[1]
                return (
                    self._in_markup.over(text[:start])
                    + text[start:end]
                    + self._in_markup.over(text[end:])
                )
        return self._in_markup.over(text)

    def _in_table(self, table: CsvTable) -> str:
        masks = [self._mask if _WORDED.search(key) else self._telling for key in table.keys]
        text = edited_rows(table, table.text, lambda _, row: list(map(Mask.over, masks, row)))
        return self._telling.over(text)

    def _in_value(self, value: Any, mask: Mask) -> Any:
        if isinstance(value, dict):
            return {
                key: GONE
                if self._telling.found_in(key)
                else self._in_value(each, self._telling if _OTHERS.search(key) else mask)
                for key, each in value.items()
            }
        if isinstance(value, list):
            return [self._in_value(each, mask) for each in value]
        return mask.over(value) if isinstance(value, str) else value
