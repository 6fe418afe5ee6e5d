"""Matching what a user typed against text."""

import unicodedata


def folded(text: str) -> str:
    """A form in which case and character width make no difference."""
    return unicodedata.normalize("NFKC", text).casefold()
