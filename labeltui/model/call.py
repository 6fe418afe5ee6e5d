"""Calls to LLM endpoints."""

from dataclasses import dataclass

from labeltui.model.ids import Record


@dataclass(frozen=True, kw_only=True, slots=True)
class Call(Record):
    subject: str
