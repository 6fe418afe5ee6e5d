"""Contracts and the record of their tests."""

from dataclasses import dataclass

from labeltui.model.ids import Record


@dataclass(frozen=True, kw_only=True, slots=True)
class Look(Record):
    subject: str
