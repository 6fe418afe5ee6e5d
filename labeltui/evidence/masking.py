"""Blotting out what must not be published: withheld texts, redacted words, personal details."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from labeltui.evidence.personal import HONORIFIC, TITLES, contacts_in, names_in
from labeltui.evidence.terms import places_of
from labeltui.text.differences import differences

MARK = "[…]"
# In bytes of UTF-8. "None" or なし tells of nobody, and may be any cell of any table.
_SHORTEST_TEXT = 12
_LONGEST_RETYPED = 40
_TITLE = re.compile(rf"^(?:{TITLES.replace(' ', '|')})\.? |(?:{HONORIFIC.pattern})$")
_MARKS = " \n,.;:!?()\"'、。，．！？（）「」・"


class Mask:
    """Replaces some texts where they stand as whole words, in either width, but not the spared."""

    def __init__(self, secrets: Iterable[str] = (), sparing: Iterable[str] = ()) -> None:
        forms = {form for each in secrets for form in (each, _plain(each)) if form}
        self.spared = frozenset(form for each in sparing for form in (each, _plain(each)))
        self.secrets = sorted(forms - self.spared)
        longest_first = sorted(forms | self.spared, key=lambda secret: (-len(secret), secret))
        self._pattern = re.compile("|".join(map(_as_a_word, longest_first)))

    def over(self, text: str) -> str:
        if not self.secrets:
            return text
        return self._pattern.sub(lambda found: found[0] if self._spares(found[0]) else MARK, text)

    def found_in(self, text: str) -> list[str]:
        found = self._pattern.findall(text) if self.secrets else ()
        return [each for each in dict.fromkeys(found) if not self._spares(each)]

    def _spares(self, text: str) -> bool:
        return _plain(text) in self.spared


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _in_either_width(character: str) -> str:
    if character == "-":
        return "[-－ー‐−]"
    if "!" <= character <= "~":
        return f"[{re.escape(character)}{chr(ord(character) + 0xFEE0)}]"
    return re.escape(character)


def _as_a_word(secret: str) -> str:
    first, last = (end.isascii() and end.isalnum() for end in (secret[0], secret[-1]))
    # Names and numbers are typed again in other ways. A long text is only ever copied.
    is_short = len(secret) <= _LONGEST_RETYPED
    start, *rest = (_in_either_width(c) if is_short else re.escape(c) for c in secret)
    # Looking behind only after the first character lets the search skip ahead.
    return "".join([start, "(?<![0-9A-Za-z].)" * first, *rest, "(?![0-9A-Za-z])" * last])


def details_in(text: str) -> list[str]:
    """The names, e-mail addresses and phone numbers, as they are written there."""
    contacts = (each if ")" in each else each.lstrip("(") for each in contacts_in(text))
    found = (*contacts, *names_in(text))
    return list(dict.fromkeys(text[a:b] for detail in found for a, b in places_of(text, detail)))


def with_bare_names(details: Iterable[str]) -> set[str]:
    """Also without their titles, unless one character is all that would be left."""
    return {form for each in details for form in (each, _TITLE.sub("", each)) if len(form) > 1}


def without_details(text: str) -> str:
    return Mask(details_in(text)).over(text)


def removed_parts(before: str, after: str) -> list[str]:
    parts = (
        _narrowed(old, new).strip(_MARKS) for old, new in differences(before, after, exact=True)
    )
    return [part for part in parts if part not in after]


def _narrowed(old: str, new: str) -> str:
    """Japanese has no spaces, so a cut may be within what was compared as one word."""
    while old and new and not old.isascii() and (old[0] == new[0] or old[-1] == new[-1]):
        old, new = (old[1:], new[1:]) if old[0] == new[0] else (old[:-1], new[:-1])
    return old


@lru_cache(maxsize=4096)
def secrets_of(before: str, after: str | None) -> frozenset[str]:
    """What a withheld argument (None) or a redacted one no longer says, and could be known by."""
    secrets = with_bare_names(details_in(before))
    if len(before.encode()) >= _SHORTEST_TEXT:
        secrets.add(before)
    for part in removed_parts(before, after) if after else ():
        is_plain_word = part.isascii() and part.isalpha() and part.islower()
        if len(part.encode()) > 3 and not is_plain_word:
            secrets.add(part)
    return frozenset(secret for secret in secrets if secret not in (after or ""))
