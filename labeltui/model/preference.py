"""Answers in A/B tests."""

from dataclasses import dataclass

from labeltui.model.ids import Record


@dataclass(frozen=True, kw_only=True, slots=True)
class Preference(Record):
    subject: str


@dataclass(frozen=True, kw_only=True, slots=True)
class Rating(Record):
    subject: str
