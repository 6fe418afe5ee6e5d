"""Labels and verdicts as lines of text, the same wherever they show."""

from collections.abc import Sequence

from rich.text import Text

from labeltui.model.rubric import Rubric
from labeltui.model.tree import Label
from labeltui.model.verdict import Answer, Judgment, Verdict
from labeltui.text.catalogue import t
from labeltui.tui.themes import Palette
from labeltui.tui.widgets.drawn import paragraph
from labeltui.tui.widgets.evidence import Focus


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


def criterion_name(criterion_id: str, rubric: Rubric) -> str:
    criterion = rubric.find(criterion_id)
    return str(criterion.name) if criterion else criterion_id


def focus_on(verdict: Verdict, rubric: Rubric) -> Focus | None:
    """The arguments behind a verdict, where it cites any."""
    name = criterion_name(verdict.criterion, rubric)
    return Focus(name, verdict.cites, verdict.terms) if verdict.cites else None


def flag_lines(
    verdict: Verdict,
    rubric: Rubric,
    width: int,
    palette: Palette,
    *,
    who: str = "",
    indent: int = 0,
) -> list[Text]:
    """A failing verdict with its reason."""
    criterion = rubric.find(verdict.criterion)
    fatal = criterion is not None and criterion.fatal
    name = criterion_name(verdict.criterion, rubric)
    head = f"{name} ({who})" if who else name
    style = palette.failing if fatal else palette.unsure
    lead = Text(" " * indent + "✗ ", style)
    lines = paragraph(
        f"{head}: {verdict.rationale}" if verdict.rationale else head, width, lead=lead
    )
    lines[0].stylize(style, len(lead), len(lead) + len(name))
    return lines


def failing(verdicts: Sequence[Verdict]) -> list[Verdict]:
    return [verdict for verdict in verdicts if verdict.answer is Answer.FAILING]
