"""OpenAI's Batch format: a JSONL file of requests out, and one of answers in."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from labeltui.formats.decoding import describe_error, read_text, validated
from labeltui.formats.places import UnrecognisedError
from labeltui.formats.reader import Source
from labeltui.model.errors import UserError
from labeltui.text.catalogue import t
from labeltui.text.safe import json_text

MOST_REQUESTS = 50_000
MOST_BYTES = 200_000_000
_ENDPOINT = "/v1/chat/completions"


class _Response(BaseModel):
    status_code: int = 200
    body: Any = None


class _Line(BaseModel):
    custom_id: str
    response: _Response | None = None
    error: Any = None


class BatchAnswer(NamedTuple):
    custom_id: str
    status: int
    body: Any
    """A completion, or an object with `error`."""


def request_files(bodies: Iterable[tuple[str, Mapping[str, Any]]]) -> Iterator[bytes]:
    """Split (custom id, body) pairs into files of one model, within the API's limits."""
    by_model: dict[str, list[bytes]] = {}
    for custom_id, body in bodies:
        line = {"custom_id": custom_id, "method": "POST", "url": _ENDPOINT, "body": body}
        by_model.setdefault(body["model"], []).append(f"{json_text(line)}\n".encode())
    for lines in by_model.values():
        first = size = 0
        for number, data in enumerate(lines):
            is_full = number - first == MOST_REQUESTS or size + len(data) > MOST_BYTES
            if number > first and is_full:
                yield b"".join(lines[first:number])
                first, size = number, 0
            size += len(data)
        yield b"".join(lines[first:])


def read_answers(path: Path) -> list[BatchAnswer]:
    answers = []
    for number, text in enumerate(read_text(path).split("\n"), 1):
        if not text.strip():
            continue
        place = t("{path}, line {line}", path=path, line=number)
        try:
            line = validated(_Line, json.loads(text), place)
        except (ValueError, RecursionError) as error:
            hint = t("Download the batch's output file again.")
            raise UserError(f"{place}: {describe_error(error)}", hint) from None
        response = line.response or _Response()
        body = {"error": line.error} if line.error else response.body
        answers.append(BatchAnswer(line.custom_id, response.status_code, body))
    return answers


def recognises(source: Source) -> bool:
    keys = source.json.keys() if isinstance(source.json, dict) else set()
    if "custom_id" in keys and not keys & {"response", "error"}:
        raise UnrecognisedError(
            t("{path} holds requests for the Batch API, not its answers.", path=source.path),
            t("Import the output file of the finished batch."),
        )
    return "custom_id" in keys
