"""A judge's record on earlier studies, always as history."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from labeltui.contracts.outcome import status_name
from labeltui.model.contract import Status
from labeltui.model.track_record import PastStudy, Showing
from labeltui.study import comparing
from labeltui.text.catalogue import sentences, t, tn
from labeltui.text.page import Block, Note, Tone
from labeltui.views.figures import heading, headline, k_of_n, muted


def _counts(showing: Showing) -> dict[str, str]:
    return {
        "caught": k_of_n(showing.caught, showing.faults),
        "alarms": k_of_n(showing.false_alarms, showing.fine),
    }


def _showing_words(reviews: Showing | None, probe: Showing | None) -> Iterator[str]:
    if reviews:
        yield t(
            "It caught {caught} faults that people found, and objected to {alarms} answers that"
            " they passed.",
            **_counts(reviews),
        )
    if probe:
        yield t(
            "It caught {caught} planted faults, and faulted {alarms} untouched labels.",
            **_counts(probe),
        )


def summary(record: comparing.TrackRecord, *, brief: bool = False) -> str:
    """Empty for a judge with no past. `brief` keeps only its strongest test."""
    if not record.earlier and record.other_rubrics:
        return t(
            "Its record is under {rubric}, and this study has another rubric."
            " `labeltui use STUDY --rubric {rubric}` switches.",
            rubric=record.other_rubrics[0],
        )
    if not record.earlier:
        text = t("Its record is for other settings, not for this version.")
        return text * bool(record.other_versions)
    lead = tn(
        "History from {n} earlier study, and no guarantee here:",
        "History from {n} earlier studies, and no guarantee here:",
        len({each.study_id for each in record.earlier}),
    )
    if brief and (showings := list(_showing_words(record.reviews, record.probes))):
        return sentences([lead, showings[0]])
    tested = [contract for each in record.earlier for contract in each.contracts]
    met = sum(contract.status == Status.MET for contract in tested)
    contracts = t("Contracts met: {count}.", count=k_of_n(met, len(tested))) * bool(tested)
    return sentences([lead, *_showing_words(record.reviews, record.probes), contracts])


def needs_check(record: comparing.TrackRecord) -> bool:
    return bool(record.earlier) and not record.checked_here


def command_lines(record: comparing.TrackRecord, judge: str) -> Iterator[str]:
    """`judge` is what `--judge` takes."""
    yield from filter(None, [summary(record)])
    if needs_check(record):
        yield t(
            "For a short check on these labels: `labeltui probe STUDY --judge {judge} --short`.",
            judge=judge,
        )


def _entry_blocks(entry: PastStudy) -> Iterator[Block]:
    yield heading(f"{entry.study} · {entry.date} · {entry.rubric}")
    yield from map(Note, _showing_words(entry.reviews, entry.probe))
    for contract in entry.contracts:
        status = (
            status_name(Status(contract.status))
            if contract.status in list(Status)
            else contract.status
        )
        weak = t("A judge that never objects would have passed too.") * contract.proves_little
        yield Note(sentences([f"{contract.id} ({status}): {contract.claim}", weak]))


def record_blocks(record: comparing.TrackRecord) -> Iterator[Block]:
    none = t("No earlier study is on record. A saved judge collects its results as it is tested.")
    # The sum of one study would only repeat it.
    if len(record.earlier) != 1:
        yield headline(summary(record) or none)
    yield from (block for entry in record.earlier for block in _entry_blocks(entry))
    if record.earlier:
        yield muted(
            t(
                "This is history, and no guarantee here: other labels can bring out other mistakes."
                " Only reviews of this study can vouch for it here."
            )
        )


def check_note(record: comparing.TrackRecord, here: Showing) -> Note | None:
    """A probe beside the earlier ones."""
    if not ((then := record.probes) and here.faults):
        return None
    before = t("On earlier studies it caught {caught}, and faulted {alarms}.", **_counts(then))
    if record.is_worse(here):
        return Note(sentences([t("It does worse here than on its record."), before]), Tone.BAD)
    lead = t(
        "It is not shown to do worse here than on its record."
        " A short check finds only a large drop."
    )
    return Note(sentences([lead, before]))


def record_json(record: comparing.TrackRecord) -> list[dict[str, Any]]:
    return [asdict(entry) | {"date": entry.date.isoformat()} for entry in record.earlier]
