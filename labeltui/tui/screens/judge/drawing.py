"""How the Judge screen draws its judges, its run and its results. No label's text shows here."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text

from labeltui.model.lineup import Lineup, Subject
from labeltui.model.rater import ANSWER_KEY, BUILTIN, Rater
from labeltui.model.verdict import Judgment, Sheet
from labeltui.study import judging
from labeltui.study.calling import Run
from labeltui.study.core import Study
from labeltui.study.judging import JudgeListing
from labeltui.text.catalogue import t, tn
from labeltui.text.page import Block, Note, Tone, lay_out
from labeltui.text.wrap import clip, pad
from labeltui.tui.keymap import footer, keys
from labeltui.tui.screens.judge.verdicts import subject_name
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import Dialog
from labeltui.tui.widgets.results import Results
from labeltui.tui.widgets.verdicts import weighted_rate
from labeltui.views import track_record
from labeltui.views.judges import (
    about_judge,
    favour_warnings,
    progress_words,
    record_in,
    version_words,
)
from labeltui.views.runs import progress_line
from labeltui.views.trust import planted_check_of, trust_notes

_BAR = 20
_ARM_WIDTHS = (7, 26)
_ROOM_FOR_WORDS = 20
_WIDEST_DIALOG = 140  # As in app.tcss.


def judge_notes(study: Study, listing: JudgeListing, viewer: Rater) -> Iterable[Note]:
    if listing.error:
        yield Note(listing.failure.message, Tone.BAD, 2)
        yield Note(
            t(
                "Press {press[judge.run_missing]} to try again, or {press[judge.edit]} to choose"
                " another model."
            )
        )
        return
    is_reviewed = any(rater.is_human for rater in study.raters_with_verdicts())
    is_under_test = is_reviewed or planted_check_of(study, listing)
    if study.is_single_report and listing.rater and not is_under_test:
        yield Note(t("Press {press[app.go_labels]} to go through the flagged labels."))
    yield from trust_notes(study, listing, viewer)
    # Reviews of this study say more than its history does.
    if not is_reviewed and (record := record_in(study, listing)):
        yield Note(track_record.summary(record, brief=True), Tone.MUTED)
        if track_record.needs_check(record):
            yield Note(
                t(
                    "Press {press[judge.short_check]} for a short check on these labels, or"
                    " {press[judge.record]} for its record."
                )
            )
    if rater := listing.rater:
        yield from (Note(warning, Tone.WARNING) for warning in favour_warnings(study, rater))
        if listing.changed:
            yield Note(t("Changed since it was last run."), Tone.WARNING)
        progress = judging.judge_progress(study, rater)
        # Beside the faults caught, a count of all its flags only confuses.
        if not is_reviewed or progress.unjudged or progress.other_trees:
            yield Note(progress_words(study, rater), Tone.MUTED)
        yield Note(version_words(study, rater), Tone.MUTED)


def judges_title(listings: Sequence[JudgeListing]) -> str:
    """With how to get an LLM judge, while the study has none."""
    llm = judging.llm_to_run(listings)
    if llm is None:
        return t("Judges · {press[judge.run_llm]} sets up an LLM judge, which also reads meaning")
    if llm.offered:
        return t("Judges · {press[judge.run_llm]} runs {name}, cost shown first", name=llm.name)
    return t("Judges")


def choices(listings: Sequence[JudgeListing]) -> list[tuple[str, str]]:
    """The judges that can be tested, in words and by name. The empty name sets up a new one."""
    llms = [(f"{each.name}: {about_judge(each)}", each.name) for each in listings if each.config]
    return [
        (t("The built-in judge: free, but it only counts words"), BUILTIN),
        *llms,
        (t("Set up an LLM judge: needs a key or a local server"), ""),
    ]


def judge_row(
    listing: JudgeListing, names: int, width: int, palette: Palette, *, ticked: bool
) -> Text:
    """`names` is the width of the longest name."""
    box = "   " if not listing.runnable else "[✓]" if ticked else "[ ]"
    idle = t("error") if listing.error else t("not run")
    state = t("changed") if listing.changed else "" if listing.rater else idle
    name = pad(listing.name, min(names, width // 3))
    line = Text.assemble(box, " ", (name, palette.strong), "  ")
    is_key = listing.name == ANSWER_KEY and not listing.runnable
    words = t("the sample's own answers") if is_key else about_judge(listing)
    about = pad(words, width - line.cell_len - cell_len(state) - 1)
    return line.append(about, palette.muted).append(f" {state}", palette.unsure)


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
        self._lead = min(max(map(cell_len, names)), 18) + 1

    def _column(self, width: int) -> int:
        room = (width - self._lead - 8) // len(self.lineup.arms)
        return min(max(room, _ARM_WIDTHS[0]), _ARM_WIDTHS[1])

    def header(self, width: int) -> Text:
        column = self._column(width)
        names = [arm.name for arm in self.lineup.arms]
        titles = names if len(names) > 1 else [t("Verdict")]
        arms = "".join(pad(title, column - 1) + " " for title in titles)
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
            cell = self._cell(judgment, self._column(width))
            cell.truncate(self._column(width), pad=True)
            line += cell
        return line

    def _cell(self, judgment: Judgment, width: int) -> Text:
        """In words where they fit, and else in signs."""
        palette, faults = self.palette, len(judgment.faults)
        if not judgment.answered:
            return Text("?" if judgment.marks else "·", palette.muted)
        rate = weighted_rate(judgment)
        score = "" if rate is None else f"{rate:>4.0%} "
        if not faults:
            return Text.assemble(score, ("✓", palette.fine))
        words = "✗ " + tn("{n} fault", "{n} faults", faults)
        if judgment.fatal:
            words = t("{faults}, serious", faults=words)
        if width < len(score) + _ROOM_FOR_WORDS:
            words = f"✗{faults}" + "!" * bool(judgment.fatal)
        return Text.assemble(score, (words, palette.failing if judgment.fatal else palette.unsure))


class ReportDialog(Dialog[bool]):
    """The result of a probe or an experiment. Returns True if the `offer` is accepted."""

    BINDINGS = keys("report", footer("s", "accept", "Ask those apart"))

    def __init__(self, title: str, blocks: Iterable[Block], *, offer: bool = False) -> None:
        super().__init__(title, "", Results(), classes="large")
        self._blocks, self._offer = list(blocks), offer

    def on_mount(self) -> None:
        self.query_one(Results).present(self._blocks)

    def on_resize(self) -> None:
        # The box's border and padding, and a scrollbar; its border and its keys.
        lines = lay_out(self._blocks, min(self.app.size.width, _WIDEST_DIALOG) - 5)
        self.query_one("#box").styles.height = len(lines) + 4

    def check_action(self, action: str, _: object) -> bool:
        return action != "accept" or self._offer

    def action_accept(self) -> None:
        self.dismiss(True)
