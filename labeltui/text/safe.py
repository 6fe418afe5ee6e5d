"""Makes outside text harmless to a terminal."""

import json
import re

# Control codes, bidirectional overrides and lone surrogates. Line breaks are handled apart.
_HARMFUL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAK = re.compile("\r\n?|[\x0b\x0c\u2028\u2029]")
_RAW_IN_JSON = re.compile(f"{_HARMFUL.pattern}|[\u2028\u2029]")
_COMPACT = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


def printable(text: str) -> str:
    """The text without anything that a terminal would obey. Line breaks stay."""
    return _HARMFUL.sub("", _BREAK.sub("\n", text)).replace("\t", " ")


def one_line(text: str) -> str:
    return text if text.isprintable() else printable(text).replace("\n", " ")


def to_json(value: object) -> str:
    return _COMPACT.encode(value)


def json_text(data: object, indent: int | None = None) -> str:
    """JSON that keeps Japanese readable, and escapes what JSON allows but terminals obey."""
    text = json.dumps(data, ensure_ascii=False, indent=indent, allow_nan=False)
    return _RAW_IN_JSON.sub(lambda match: f"\\u{ord(match.group()):04x}", text)
