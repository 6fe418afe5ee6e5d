"""Cells that hold several things: a Python list, or names with a separator between them."""

import ast
import re
import warnings
from collections import Counter
from collections.abc import Collection

from labeltui.formats.places import Location
from labeltui.formats.values import clean
from labeltui.text.catalogue import t

AS_LIST = "[]"
"""In place of a separator, for cells such as `['a', 'b']` or `[0, 2]`."""

_LIST = re.compile(r"""\[\s*(?:\]$|\(?(?:np\.str_\()?['"])""")
_NUMBERS = re.compile(r"\[[-\d\s,]*\]")
_STRING = re.compile(r"""'(?:[^'\\]++|\\.)*+'?|"(?:[^"\\]++|\\.)*+"?""", re.DOTALL)
_PUNCTUATION = re.compile(r"\[(?:[\s,()\d.e+-]|np\.str_|np\.float)*+\]")
# With the share of joined cells whose parts must all occur elsewhere. Labels have commas too.
_SEPARATORS = dict.fromkeys(";；|\n", 0.5) | dict.fromkeys(",、/", 0.9)


def is_list(cell: str) -> bool:
    return bool(_LIST.match(cell) or _NUMBERS.fullmatch(cell))


def items_in(cell: str, where: Location) -> list[str]:
    """The texts in a Python list, without the padding. A cell that is no list is one text."""
    cell = cell.strip()
    if not _LIST.match(cell):
        return [cell] if cell else []
    try:
        if not _PUNCTUATION.fullmatch(_STRING.sub("", cell)):
            raise ValueError("not a list of texts")
        # One string at a time: a whole list of any depth or length could exhaust the parser.
        with warnings.catch_warnings(action="ignore"):
            texts = [ast.literal_eval(found[0]) for found in _STRING.finditer(cell)]
    except (SyntaxError, ValueError) as error:
        raise where.error(
            t("A list is cut short or damaged."),
            t("Excel cuts cells at 32,767 characters. Use the file as its program wrote it."),
        ) from error
    return list(filter(None, map(clean, texts)))


def parts_of(cell: str, separator: str, where: Location) -> list[str]:
    if separator != AS_LIST:
        return _split(cell, separator)
    return re.findall(r"-?\d+", cell) if _NUMBERS.fullmatch(cell.strip()) else items_in(cell, where)


def _split(cell: str, separator: str) -> list[str]:
    return list(filter(None, map(str.strip, cell.split(separator))))


def separator_among(values: Collection[str]) -> str:
    """The separator that splits values into parts that also occur elsewhere, if any."""
    lists = [_STRING.findall(value) for value in values if is_list(value)]
    if 2 * len(lists) > len(values):
        # A list of keywords is one label: most of its words are in no other list.
        return AS_LIST if all(len(words) < 2 for words in lists) or _recur(lists, 0.5) else ""
    for separator, share in _SEPARATORS.items():
        if _recur([_split(value, separator) for value in values], share):
            return separator
    return ""


def _recur(cells: list[list[str]], share: float) -> bool:
    uses = Counter(part for parts in cells for part in set(parts))
    joined = [parts for parts in cells if len(parts) > 1]
    known = [parts for parts in joined if all(uses[part] > 1 for part in parts)]
    # In "Buses/Praise" and "Parks/Praise", no part ever stands alone or changes places.
    moves = {parts[0] for parts in cells if parts} & {p for parts in known for p in parts[1:]}
    return bool(moves) and len(known) >= share * len(joined)


def doubtful_separator(values: Collection[str]) -> str:
    """A likely separator, with too little evidence for `separator_among`."""
    for separator in ";；|":
        joined = (_split(value, separator) for value in values if separator in value)
        if any(part in values for parts in joined for part in parts):
            return separator
    return ""
