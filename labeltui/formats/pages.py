"""Reports inside saved web pages, as Next.js writes them, and what to call them."""

import html
import re
from pathlib import Path
from typing import Any

from labeltui.formats.json_data import first_value, value_at
from labeltui.formats.places import arm_name, folder_name
from labeltui.text.safe import one_line
from labeltui.text.wrap import clip

_PUSH = re.compile(r"self\.__next_f\.push\(\s*(?=\[)")
_DATA = re.compile(r"""<script\b[^<>]{0,500}\bid=["']?__NEXT_DATA__\b[^<>]{0,500}>""", re.I)
_TITLE = re.compile(r"<title\b[^<>]{0,200}>([^<]*)", re.I)
_UUID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.I)
_LONGEST_NAME = 30


def streamed_text(page: str, path: Path) -> str:
    """What the page's scripts hand over in pieces. It is the same as the site's `index.txt`."""
    pushes = (value_at(page, push.end(), path)[0] for push in _PUSH.finditer(page))
    text = "".join(p[1] for p in pushes if len(p) > 1 and p[0] == 1 and isinstance(p[1], str))
    # A piece may end between the two halves of an emoji.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def embedded_data(page: str, path: Path) -> Any:
    return first_value(page, path, script.end())[0] if (script := _DATA.search(page)) else None


def _given_name(path: Path) -> str:
    return folder_name(path) if path.stem.lower() == "index" else arm_name(path)


def slug_of(path: Path) -> str:
    """The UUID that a page is named by, if it is."""
    return found[0] if (found := _UUID.search(_given_name(path))) else ""


def site_name(path: Path, title: str, page: str = "") -> str:
    """As any arm's name, unless the site made that up."""
    name = _given_name(path)
    is_build_id = path.absolute().parts[-4:-2] == ("_next", "data") and path.stem == "index"
    if not (slug_of(path) or is_build_id):
        return name
    if not title.strip() and (found := _TITLE.search(page)):
        title = html.unescape(found[1])
    # Exports are named after arms, so leave out what a file's name cannot hold.
    title = one_line(re.sub(r'[\\/:*?"<>|]', " ", title)).strip(" ?？。.-")
    return clip(title, _LONGEST_NAME).rstrip("… ") or name
