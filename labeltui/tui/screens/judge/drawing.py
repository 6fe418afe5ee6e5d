"""How the Judge screen draws its judges, its run and its results. No label's text shows here."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text

from labeltui.model.lineup import Lineup, Subject
from labeltui.model.verdict import Judgment, Sheet
from labeltui.study.calling import Run
from labeltui.study.core import Study
from labeltui.study.judging import JudgeListing
from labeltui.text.catalogue import t
from labeltui.text.page import Block, Note, Tone
from labeltui.text.wrap import clip, pad
from labeltui.tui.keymap import footer, keys
from labeltui.tui.screens.judge.verdicts import subject_name
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import Dialog
from labeltui.tui.widgets.results import Results
from labeltui.views import track_record
from labeltui.views.judges import judge_warnings, progress_words, record_in, version_words
from labeltui.views.runs import progress_line

_BAR = 20
_ARM_WIDTHS = (7, 22)


def judge_notes(study: Study, listing: JudgeListing, alone: bool) -> Iterable[Note]:
    if listing.error:
        yield Note(listing.failure.message, Tone.BAD, 2)
        yield Note(t("Press {press[judge.run_missing]} to try again."))
    elif rater := listing.rater:
        yield Note(progress_words(study, rater))
        yield Note(version_words(study, rater), Tone.MUTED)
        yield from (Note(warning, Tone.WARNING, 2) for warning in judge_warnings(study, rater))
    else:
        text = t(
            "Not run yet. Press {press[judge.run_missing]} to run it, or "
            "{press[judge.probe]} to probe it first."
        )
        yield Note(text)
    if not listing.runnable:
        yield Note(t("Its verdicts came from a file, so it cannot be run."), Tone.MUTED)
    if listing.changed:
        yield Note(t("Changed since it was last run."), Tone.WARNING)
    if record := record_in(study, listing):
        yield Note(track_record.summary(record), Tone.MUTED, 3)
        if track_record.needs_check(record):
            yield Note(
                t(
                    "Press {press[judge.short_check]} for a short check on these labels, or"
                    " {press[judge.record]} for its record."
                )
            )
    if alone:
        yield Note(t("Press {press[judge.new]} to set up an LLM judge."), Tone.MUTED)


def progress_notes(run: Run, done: int, total: int) -> list[Note]:
    filled = round(_BAR * done / total) if total else 0
    line = f"{'█' * filled:░<{_BAR}} " + t("{k:,} of {n:,}", k=done, n=total)
    if run.in_flight:
        line += " · " + t("{n} in flight", n=len(run.in_flight))
    if run.failures:
        line += " · " + t("{n} failed", n=len(run.failures))
    usage = [Note(progress_line(run), most_lines=1)] if run.total else []
    return [Note(line, Tone.HEADLINE, 1), *usage]


@dataclass
class Board:
    """A row for each subject, a column for each arm."""

    lineup: Lineup
    subjects: Sequence[Subject]
    sheet: Sheet
    palette: Palette
    errors: Mapping[str, str]
    streaming: Mapping[str, Counter[str]]

    def __post_init__(self) -> None:
        names = [t("Cluster"), *map(subject_name, self.subjects)]
        self._lead = min(max(map(cell_len, names)), 16) + 1

    def _column(self, width: int) -> int:
        room = (width - self._lead - 8) // len(self.lineup.arms)
        return min(max(room, _ARM_WIDTHS[0]), _ARM_WIDTHS[1])

    def header(self, width: int) -> Text:
        column = self._column(width)
        arms = "".join(pad(arm.name, column - 1) + " " for arm in self.lineup.arms)
        return Text(f"{pad(t('Cluster'), self._lead)}{pad(t('Size'), 6, right=True)}  {arms}")

    def row(self, row: int, width: int) -> Text:
        subject, palette = self.subjects[row], self.palette
        size = f"{self.lineup.arms[0].size_of(subject.cluster):,}" if subject.cluster else ""
        name = pad(subject_name(subject), self._lead)
        line = Text.assemble(name, (f"{size:>6}  ", palette.muted))
        if counts := self.streaming.get(subject.key):
            words = t("asking… {k} of {n} verdicts", k=counts["in"], n=counts["asked"])
            return line.append(words if counts["in"] else t("asking…"), palette.unsure)
        if error := self.errors.get(subject.key):
            return line.append(clip(f"✗ {error}", width - line.cell_len), palette.failing)
        for judgment in map(self.sheet.judgment, self.lineup.entries(subject)):
            cell = self._cell(judgment, roomy=self._column(width) > 9)
            cell.truncate(self._column(width), pad=True)
            line += cell
        return line

    def _cell(self, judgment: Judgment, *, roomy: bool) -> Text:
        palette = self.palette
        if not judgment.marks:
            return Text("·".rjust(4 + roomy), palette.muted)
        rate = "?" if judgment.score_rate is None else f"{judgment.score_rate:.0%}"
        cell = Text(f"{rate:>5} " if roomy else f"{rate:>4}")
        faults = f"✗{len(judgment.faults)}" if judgment.faults else ""
        if judgment.fatal:
            return cell.append(f"{faults}!", palette.failing)
        return cell.append(faults, palette.unsure)


class ReportDialog(Dialog[bool]):
    """The result of a probe or an experiment. Returns True if the `offer` is accepted."""

    BINDINGS = keys("report", footer("s", "accept", "Ask those apart"))

    def __init__(self, title: str, blocks: Iterable[Block], *, offer: bool = False) -> None:
        super().__init__(title, "", Results(), classes="large")
        self._blocks, self._offer = list(blocks), offer

    def on_mount(self) -> None:
        self.query_one(Results).present(self._blocks)

    def check_action(self, action: str, _: object) -> bool:
        return action != "accept" or self._offer

    def action_accept(self) -> None:
        self.dismiss(True)
