"""Labels and verdicts as lines of text, for every screen."""

from collections.abc import Iterable

from rich.style import Style
from rich.text import Text

from labeltui.model.rubric import Rubric
from labeltui.model.tree import Label
from labeltui.model.verdict import Answer, Judgment, Verdict
from labeltui.text.catalogue import listed, t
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
    if not judgment.answered:
        return t("no verdict")
    words = f"{judgment.score:g}/{judgment.max_score:g}"
    if judgment.partial:
        words = t("{score}, partial", score=words)
    return t("{score}, fatal", score=words) if judgment.fatal else words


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
