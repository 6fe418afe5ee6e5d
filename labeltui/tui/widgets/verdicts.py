"""Labels and verdicts as lines of text, for every screen."""

from collections.abc import Iterable

from rich.style import Style
from rich.text import Text

from labeltui.model.rubric import Rubric
from labeltui.model.tree import Label
from labeltui.model.verdict import Answer, Judgment, Verdict
from labeltui.text.catalogue import listed, t, tn
from labeltui.tui.themes import Palette
from labeltui.tui.widgets.drawn import paragraph


def answer_sign(answer: Answer, palette: Palette) -> tuple[str, Style]:
    signs = {Answer.FINE: ("✓", palette.fine), Answer.FAILING: ("✗", palette.failing)}
    return signs.get(answer, ("?", palette.unsure))


def label_lines(label: Label, width: int, palette: Palette, lead: str = "") -> list[Text]:
    text = label.text or t("(no label)")
    lines = paragraph(text, width, palette.strong, lead=Text(lead, palette.heading))
    if label.description:
        lines += paragraph(label.description, width, lead=" " * Text(lead).cell_len)
    return lines


def score_words(judgment: Judgment) -> str:
    """Faults are counted, since points can fall below zero. A weighted score cannot."""
    if not judgment.answered:
        return t("no verdict")
    faults, serious = len(judgment.faults), len(judgment.fatal_flags)
    words = [tn("{n} fault", "{n} faults", faults) if faults else t("no fault")]
    if serious:
        words.append(t("{n} serious", n=serious))
    if (rate := weighted_rate(judgment)) is not None:
        words.append(t("score {score:.0f} of 100", score=100 * rate))
    if judgment.partial:
        answered = {"k": len(judgment.answered), "n": len(judgment.criteria)}
        words.append(t("{k} of {n} criteria answered", **answered))
    return listed(words)


def weighted_rate(judgment: Judgment) -> float | None:
    """None unless the criteria were scored, rather than passed or failed."""
    is_scored = any(mark.score is not None for mark in judgment.marks.values())
    return max(rate, 0) if is_scored and (rate := judgment.score_rate) is not None else None


def fault_names(verdicts: Iterable[Verdict], rubric: Rubric) -> str:
    return listed(rubric.name_of(verdict.criterion, as_fault=True) for verdict in verdicts)


def by_reason(verdicts: Iterable[Verdict]) -> list[list[Verdict]]:
    """Group verdicts by rater and rationale, since one fault often fails two criteria."""
    groups: dict[tuple[str, str], list[Verdict]] = {}
    for verdict in verdicts:
        groups.setdefault((verdict.rater, verdict.rationale), []).append(verdict)
    return list(groups.values())


def flag_lines(
    verdicts: Iterable[Verdict], rubric: Rubric, width: int, palette: Palette, *, indent: int = 0
) -> list[Text]:
    """List one rater's failing verdicts, with their reasons."""
    lines: list[Text] = []
    for group in by_reason(v for v in verdicts if v.answer is Answer.FAILING):
        fatal = any((c := rubric.find(verdict.criterion)) and c.fatal for verdict in group)
        style = palette.failing if fatal else palette.unsure
        names, reason = fault_names(group, rubric), group[0].rationale
        lines += fault_lines(" " * indent + "✗", names, reason, width, style)
    return lines


def fault_lines(
    sign: str, name: str, reason: str, width: int, style: Style, after: str = ""
) -> list[Text]:
    """One fault, with its sign and name in `style`."""
    lead = Text(f"{sign} ", style)
    first, *rest = paragraph((f"{name}: {reason}" if reason else name) + after, width, lead=lead)
    first.stylize(style, len(lead), len(lead) + len(name))
    return [first, *rest]
