"""The reports of one clustering differ only in their labels, so their arguments are read once."""

import json
import re
from contextlib import suppress
from typing import Any

from labeltui.formats.clustering import Clustering
from labeltui.formats.json_data import check_counts, skip_space, value_at

_DECODER = json.JSONDecoder()
_SPACE = r"[ \t\n\r]*"
_KEY = re.compile(rf'{_SPACE}"([\w-]*)"{_SPACE}:{_SPACE}')
_AFTER_VALUE = re.compile(rf"{_SPACE}([,}}])")


class LatestArguments:
    """The list called `arguments` in the latest JSON file that had one."""

    def __init__(self) -> None:
        self._written = ""
        self._items: object = None
        self.read_into: Clustering | None = None
        """Set by the reader of the list. Until then nothing is reused: a plug-in may change it."""

    def are(self, items: object) -> bool:
        return items is self._items

    def first_value(self, text: str, source: object) -> tuple[Any, int]:
        """As `json_data.first_value`, but a list that is repeated to the letter is not parsed."""
        check_counts(text, source)
        start = skip_space(text, 0)
        if text[start] == "{" and '"arguments"' in text:
            # Whatever is odd or broken is left to the parser, which says where.
            with suppress(ValueError, RecursionError):
                return self._object(text, start + 1)
        return value_at(text, start, source)

    def _object(self, text: str, position: int) -> tuple[dict[str, Any], int]:
        data = {}
        while key := _KEY.match(text, position):
            is_list = key[1] == "arguments" and text.startswith("[", key.end())
            read = self._list if is_list else _DECODER.raw_decode
            data[key[1]], end = read(text, key.end())
            if not (after := _AFTER_VALUE.match(text, end)):
                break
            position = after.end()
            if after[1] == "}":
                return data, skip_space(text, position)
        raise ValueError

    def _list(self, text: str, start: int) -> tuple[object, int]:
        if not (self.read_into and text.startswith(self._written, start)):
            # Let go first, so that two large lists are never held at once.
            self._written, self._items, self.read_into = "", None, None
            self._items, end = _DECODER.raw_decode(text, start)
            self._written = text[start:end]
        return self._items, start + len(self._written)
