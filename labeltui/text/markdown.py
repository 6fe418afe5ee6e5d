"""Pages as Markdown, in which users' text stays text."""

import re
from collections.abc import Iterable

from labeltui.text.page import Block, Note, Tone
from labeltui.text.safe import one_line

_MARKUP = re.compile(r"[\\`*\[\]<>|&~#$]|(?<!\w)_|_(?!\w)|:(?=//)|(?<=\bwww)\.")
# In a pull request these notify a person or link an issue, even behind a backslash.
_REFERENCE = re.compile(r"@(?=\w)|#(?=\d)")


def escaped(text: str) -> str:
    return _REFERENCE.sub(r"\g<0>&#8203;", _MARKUP.sub(r"\\\g<0>", one_line(text)))


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {escaped(line)}" for line in lines)


def block(part: Block) -> str:
    if isinstance(part, Note):
        return f"**{escaped(part.text)}**" if part.tone is Tone.WARNING else escaped(part.text)
    header, *rows = ([escaped(str(cell)) for cell in row] for row in (part.header, *part.rows))
    rule = ["---" if column in part.left else "--:" for column in range(len(header))]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))
