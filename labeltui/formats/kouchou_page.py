"""The report inside kouchou-ai's pages: `report.html`, and a static site's `index.txt`."""

import re
from typing import Any

from labeltui.formats import kouchou
from labeltui.formats.json_data import first_value
from labeltui.formats.reader import Source
from labeltui.formats.tables import TABLE_SUFFIXES
from labeltui.model.source import Output

_SCRIPT = re.compile(r"""<script\b[^<>]{0,500}\bid=["']?report-data\b[^<>]{0,500}>""", re.I)
_RESULT = re.compile(r'"result":\s*(?=\{\s*"arguments":\s*\[)')
_ROW = re.compile(rb"([0-9a-f]*):(?:T([0-9a-f]{1,10}),|[^\n]*\n?)")


def recognises(source: Source) -> bool:
    may_be_page = source.json is None and source.path.suffix.lower() not in TABLE_SUFFIXES
    return may_be_page and bool(_SCRIPT.search(source.text) or _RESULT.search(source.text))


def read(source: Source) -> list[Output]:
    text, path = source.text, source.path
    if script := _SCRIPT.search(text):
        return [kouchou.read(first_value(text, path, script.end())[0], path)]
    data, _ = first_value(text, path, next(_RESULT.finditer(text)).end())
    _restore_texts(data, _long_texts(text.encode()))
    return [kouchou.read(data, path)]


def _long_texts(page: bytes) -> dict[str, str]:
    """The texts that Next.js moved to rows `<id>:T<bytes>,<text>`, by their `$<id>`."""
    texts = {"$undefined": ""}
    start = 0
    while row := _ROW.match(page, start):
        start = row.end() + int(row[2] or b"0", 16)
        if row[2]:
            texts[f"${row[1].decode()}"] = page[row.end() : start].decode(errors="replace")
    return texts


def _restore_texts(data: dict[str, Any], texts: dict[str, str]) -> None:
    lists = [items for key in ("arguments", "clusters") if isinstance(items := data.get(key), list)]
    for items in (*lists, [data.get("config")]):
        for item in items:
            for key, value in item.items() if isinstance(item, dict) else ():
                if isinstance(value, str) and value.startswith("$"):
                    item[key] = value[1:] if value.startswith("$$") else texts.get(value, value)
