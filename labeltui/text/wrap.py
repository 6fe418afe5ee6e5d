"""Wrapping and aligning by terminal cells, with the Japanese rules for line breaks."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from rich.cells import cached_cell_len, cell_len, chop_cells, set_cell_size

from labeltui.text.catalogue import t
from labeltui.text.safe import one_line, printable

# Wrapping takes about a millisecond for each thousand characters, during which no key is taken.
_LONGEST_SHOWN = 40_000
_WIDE = "\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_OPENERS = "（「『【〈《〔［｛“‘"
_CLOSERS = "、。，．・：；？！）」』】〉》〕］｝”’ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ…,.!?)"

# A piece is never split: one wide character or one word, with the marks that cling to it.
_PIECE = f"[{_OPENERS}]*(?:[{_WIDE}]|[^ {_WIDE}{_OPENERS}]+)[{_CLOSERS}]* *|[{_OPENERS} ]+"
# The same for ASCII. The other is slow to compile, so that is left until it is needed.
_ASCII_PIECE = "[^ ]+ *| +"


def wrap(text: str, width: int, max_lines: int | None = None) -> list[str]:
    """Printable lines of at most `width` cells. Past `max_lines`, the last ends in an ellipsis."""
    if (rest := len(text) - _LONGEST_SHOWN) > 0:
        text = f"{text[:_LONGEST_SHOWN]}… " + t("[{n:,} more characters are not shown]", n=rest)
    return list(_wrapped(text, max(width, 2), max_lines))


@lru_cache(maxsize=1024)
def _wrapped(text: str, width: int, max_lines: int | None) -> list[str]:
    lines = (line for part in printable(text).split("\n") for line in _fill(part, width))
    if max_lines is None:
        return list(lines)
    kept = list(islice(lines, max_lines))
    if kept and (rest := next(lines, None)) is not None:
        gap = " " if rest[:1].isascii() else ""
        kept[-1] = set_cell_size(kept[-1] + gap + rest, width - 1).rstrip() + "…"
    return kept


def _fill(paragraph: str, width: int) -> Iterator[str]:
    line, used = "", 0
    for match in re.finditer(_ASCII_PIECE if paragraph.isascii() else _PIECE, paragraph):
        piece = match.group()
        word = piece.rstrip(" ")
        size = cached_cell_len(word)
        if line and used + size > width:
            yield line.rstrip(" ")
            line, used = "", 0
        if size > width:
            *full, last = chop_cells(word, width)
            yield from full
            piece, word, size = last + piece[len(word) :], last, cell_len(last)
        line += piece
        used += size + len(piece) - len(word)
    yield line.rstrip(" ")


def clip(text: str, width: int) -> str:
    """One printable line of at most `width` cells."""
    line = one_line(text[:_LONGEST_SHOWN])
    if cell_len(line) <= width:
        return line
    return set_cell_size(line, width - 1).rstrip() + "…" if width > 0 else ""


def pad(text: str, width: int, *, right: bool = False) -> str:
    """One printable line of exactly `width` cells."""
    line = clip(text, width)
    gap = " " * (width - cell_len(line))
    return gap + line if right else line + gap
