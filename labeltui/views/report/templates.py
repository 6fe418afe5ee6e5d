"""Rendering the HTML templates."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import jinja2

from labeltui.text.catalogue import language, listed
from labeltui.text.page import SIGNS, Block, Note, Span
from labeltui.text.safe import printable


def rendered(
    page: str, content: dict[str, Any], words: dict[str, str], known: Callable[[str], str] = str
) -> str:
    """`known` takes out of a text what must not be printed."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["note"] = lambda block: isinstance(block, Note)
    environment.tests["span"] = lambda cell: isinstance(cell, Span)
    environment.globals.update(signs=SIGNS, words=words, listed=listed, known=known)
    return printable(environment.get_template(page).render(content, language=language()))


def notebook_html(blocks: Iterable[Block]) -> str:
    return rendered("notebook.html", {"blocks": blocks}, {})
