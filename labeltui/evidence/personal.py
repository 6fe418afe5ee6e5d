"""Finds names of persons, e-mail addresses and phone numbers in a text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from labeltui.evidence.languages import KANJI, is_japanese
from labeltui.evidence.stems import stop_words
from labeltui.evidence.terms import PIECE, words_in, words_of
from labeltui.evidence.word import NAME_KINDS, Kind, Word, word_set

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@(?:[a-z0-9-]+\.)+[a-z]{2,}", re.I | re.ASCII)
# Only forms that years, sums and dates do not have: a leading 0 or +, or America's 3-3-4.
_PHONE = re.compile(
    r"(?<![\d.,/-])(?:(?:\+\d{1,3}[ .-]?|\(?0)[1-9](?:[ ./()ー‐−-]{0,2}\d){7,10}"
    r"|\(\d{3}\) ?\d{3}[ .-]\d{4}|\d{3}[.-]\d{3}[.-]\d{4})(?![\d:-])"
)
_DATE = re.compile(r"\d\d?[ ./-]\d\d?[ ./-]\d{4}\b")
# A pattern that begins with one class of characters is searched for twice as fast.
_MAY_HAVE_CONTACT = re.compile(r"[@＠\d](?:(?<=[@＠])|\d[ .]?\d)")

HONORIFIC = re.compile(
    "さん|氏|様|さま|くん|君|ちゃん|先生|医師|教諭|[市区町村課部係会校社]長|議員|[市区都県]議|知事|容疑者"
    "|と申します"
)
_SPACED_NAME = re.compile(rf"[{KANJI}][ \u3000][{KANJI}]")
_CAPITALISED = r"(?:O['’])?[A-Z][a-zß-ÿ]+(?:-?[A-Z][a-zß-ÿ]+)?"
_TITLED = re.compile(
    rf"\b(?:(?:Mrs?|Ms|Dr|Cllr)\.?|Miss|Councill?or|Councilm[ae]n"
    r"|Officer|Mayor|Herrn?|Frau|[Mm]y name is)"
    rf" (?P<name>{_CAPITALISED}(?: {_CAPITALISED})?)"
)
_FULL_NAME = re.compile(
    rf"(?<!San )(?<!St\. )(?<!St )\b(?=(([A-Z][a-zß-ÿ]+) (?:[A-Z]\. )?({_CAPITALISED}))(?: (\w+))?)"
)
TITLES = (
    "Mr Mrs Ms Dr Cllr Miss Councilor Councillor Councilman Councilmen"
    " Officer Mayor Herr Herrn Frau name"
)


def contacts_in(text: str) -> list[str]:
    if not _MAY_HAVE_CONTACT.search(text):
        return []
    text = unicodedata.normalize("NFKC", text)
    phones = [number for number in _PHONE.findall(text) if not _DATE.match(number)]
    return [*_EMAIL.findall(text), *phones]


def may_name(text: str) -> bool:
    """A quick test for the names that have a space in them."""
    words = text.split()
    if len(words) < 2:
        return False
    if not _first_words().isdisjoint(words):
        return True
    return not text.isascii() and _SPACED_NAME.search(text) is not None


@cache
def _first_words() -> frozenset[str]:
    words = [*TITLES.split(), *(name.title() for name in word_set("en", "given_names"))]
    return frozenset(
        lead + word + dot for word in words for lead in ("", *"(“\"'") for dot in ("", ".")
    )


def names_in(text: str) -> list[str]:
    """A surname alone is often a place or a firm, so it needs a title or a given name."""
    text = unicodedata.normalize("NFKC", text)
    found = list(_english_names(text)) if " " in text else []
    if is_japanese(text):
        found += (name for piece in PIECE.findall(text) for name in names_in_piece(piece))
        if " " in text and _SPACED_NAME.search(text):
            found += _japanese_names(text, list(words_in(text)))
    return [name for name in dict.fromkeys(found) if not any(name in n != name for n in found)]


@lru_cache(maxsize=1 << 15)
def names_in_piece(piece: str) -> tuple[str, ...]:
    return tuple(_japanese_names(piece, words_of(piece, "en"))) if piece[0] >= "\u3005" else ()


def _japanese_names(text: str, words: Sequence[Word]) -> Iterator[str]:
    for place, word in enumerate(words, 1):
        if word.kind not in NAME_KINDS:
            continue
        following = words[place] if place < len(words) else None
        full = following and following.kind is Kind.GIVEN_NAME and word.kind is Kind.SURNAME
        spaced = following and text[word.end : following.start] in ("", " ")
        end = following.end if following and full and spaced else word.end
        title = HONORIFIC.match(text, end)
        # What is named after somebody goes on with another word: 宮沢賢治記念館.
        after = next((w for w in words if w.start == end and w.kind is not Kind.AFFIX), None)
        if after and not (title and after.end <= title.end()) and after.kind is not Kind.LIGHT:
            continue
        if title or end > word.end:
            yield text[word.start : title.end() if title and title[0] != "と申します" else end]


def _english_names(text: str) -> Iterator[str]:
    places = word_set("en", "places")
    for match in _TITLED.finditer(text):
        words = match["name"].lower().split()
        after = [word.lower().strip(".,") for word in text[match.end() :].split()[:1]]
        if places.isdisjoint([*words, *after]) and words[0] not in stop_words("en"):
            yield re.sub("^[Mm]y name is ", "", match.group())
    for name, given, surname, after in _FULL_NAME.findall(text):
        # A longer run of capitals names a place or a body.
        goes_on = after.istitle() and len(after) > 1
        if (
            given.lower() in word_set("en", "given_names")
            and not goes_on
            and surname.lower() not in places
        ):
            yield name
