"""Normalises texts and ids, whichever program saved them."""

import re
import unicodedata

_LINE_END = re.compile(r"\r+\n?")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Surrogates, and the separate accents and dakuten that macOS writes. Other texts are not
# normalised, since that would also replace the variant kanji in people's names.
_IRREGULAR = re.compile("[\u0300-\u036f\u1160-\u11ff\u3099\u309a\ud800-\udfff]")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")
_WHOLE_NUMBER = re.compile(r"(-?\d+)(?:[.,]0+)?")


def clean(text: str) -> str:
    if "\r" in text:
        text = _LINE_END.sub("\n", text)
    if not text.isascii() and _IRREGULAR.search(text):
        # Half of an emoji, left by a program that cut a text short, cannot be stored or sent.
        text = unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", text))
    return text.strip()


def identifier(text: str) -> str:
    """Normalise an id: `1.0` (pandas, Excel) and full-width `１` become `1`."""
    if text.isascii() and text.isalnum():
        return text
    text = clean(text)
    plain = unicodedata.normalize("NFKC", text).replace("−", "-")
    whole = _WHOLE_NUMBER.fullmatch(plain)
    return whole[1] if whole else text


def count_in(text: str) -> int | None:
    digits = identifier(text)
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text.strip()))
