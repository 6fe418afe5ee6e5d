"""Takes withheld and redacted words out of any file, and says where some have to stay."""

import html
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from labeltui.evidence.masking import Mask
from labeltui.formats import kouchou
from labeltui.formats.places import suffix_of
from labeltui.formats.tables import TABLE_SUFFIXES, CsvTable
from labeltui.formats.writing.splicing import GONE, edited_json, edited_rows
from labeltui.model.errors import UserError

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TEXT_SUFFIXES = (*TABLE_SUFFIXES, *_JSON_SUFFIXES, ".txt", ".md", ".html", ".htm", ".log")


def _escaped(secret: str) -> Iterator[str]:
    yield from (secret, secret.replace('"', '""'), html.escape(secret), repr(secret)[1:-1])
    yield from (json.dumps(secret, ensure_ascii=only)[1:-1] for only in (True, False))


class Traces:
    def __init__(self, mask: Mask) -> None:
        self._mask = mask
        self._forms = {form for secret in mask.secrets for form in _escaped(secret)}
        self._in_markup = Mask(self._forms, (f for each in mask.spared for f in _escaped(each)))

    def are_in(self, data: bytes) -> bool:
        return any(form.encode() in data for form in self._forms)

    def removed(self, path: Path, text: str) -> str:
        """Only values change in JSON and tables, so that they still parse."""
        if not self._forms:
            return text
        with suppress(UserError):
            if suffix_of(path) in _JSON_SUFFIXES:
                return edited_json(text, self._in_value)
            if suffix_of(path) in TABLE_SUFFIXES:
                table = CsvTable(path, text, ())
                text = edited_rows(table, text, lambda _, row: list(map(self._mask.over, row)))
            elif start := kouchou.script_start(text):
                text = edited_json(text, self._in_value, start)
        return self._in_markup.over(text)

    def _in_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            found = self._mask.found_in
            return {k: GONE if found(k) else self._in_value(v) for k, v in value.items()}
        if isinstance(value, list):
            return list(map(self._in_value, value))
        return self._mask.over(value) if isinstance(value, str) else value
