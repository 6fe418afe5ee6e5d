"""The dialogs of the Review screen."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rich.text import Text

from labeltui.model.errors import UserError
from labeltui.model.lineup import MAX_ARMS
from labeltui.model.rater import Rater
from labeltui.study.core import flags_on
from labeltui.study.reviewing import ReviewScope, Sitting
from labeltui.text.catalogue import t, tn
from labeltui.tui.app import LabelApp
from labeltui.tui.themes import Palette
from labeltui.tui.widgets import ChooseMany, Descriptions, Reader, ask_level, paragraph
from labeltui.tui.widgets.verdicts import flag_lines, label_lines, score_words


def end_of_queue(unfinished: int) -> str:
    if not unfinished:
        return t(
            "Every cluster of this queue is done. Press {press[app.go_stats]} for the results."
        )
    return tn(
        "This is the end of the queue. {n} cluster is unfinished: "
        "{press[review.next_unfinished]} goes to it.",
        "This is the end of the queue. {n} clusters are unfinished: "
        "{press[review.next_unfinished]} goes to the next.",
        unfinished,
    )


def end_of_comparison() -> str:
    return t(
        "You have reviewed every cluster whose labels differ. {press[app.go_stats]} shows the"
        " result."
    )


def labels_page(sitting: Sitting, palette: Palette, judges: Sequence[Rater]) -> Reader[None]:
    """The labels in full, with the reviewer's comments and what the given judges found."""
    study, columns = sitting.study, sitting.columns

    def draw(width: int) -> list[Text]:
        lines = []
        for column, entry in enumerate(columns):
            lines += label_lines(entry.label, width, palette, f"{column + 1} ")
            if comment := sitting.comment(entry):
                lines += paragraph(t("Your comment: {text}", text=comment), width, lead="  ")
            for judge in judges:
                score = score_words(study.sheet(judge).judgment(entry))
                lines += paragraph(f"{judge.name}: {score}", width, palette.accent, lead="  ")
                verdicts = (flag.verdict for flag in flags_on(study, entry, [judge]))
                lines += flag_lines(verdicts, sitting.rubric, width, palette, indent=2)
            lines.append(Text())
        return lines

    return Reader(t("Judges' verdicts"), draw) if judges else Descriptions(draw)


def ask_scope(app: LabelApp, sitting: Sitting, then: Callable[[ReviewScope], None]) -> None:
    scope = sitting.scope

    def criteria() -> None:
        asked = sitting.rubric.criteria(for_set=sitting.subject.is_set)
        options = [(str(c.name), c.id) for c in asked]
        dialog = ChooseMany(t("Criteria"), options, ticked=[c.id for c in sitting.criteria])
        app.ask(dialog, lambda ids: then(replace(scope, criteria=ids)))

    def level() -> None:
        levels = sitting.lineup.tree.levels
        ask_level(app, levels, scope.level, lambda level: then(replace(scope, level=level)))

    def arms() -> None:
        options = [(arm.name, arm.id) for arm in sitting.study.lineup.arms]
        ticked = [arm.id for arm in sitting.lineup.arms]
        app.ask(ChooseMany(t("Arms"), options, ticked=ticked), use_arms)

    def use_arms(ids: list[str]) -> None:
        if len(ids) > MAX_ARMS:
            raise UserError(t("At most {n} arms can be compared at once.", n=MAX_ARMS))
        # With all of them ticked, arms that are added later show too.
        then(replace(scope, arms=() if len(ids) == len(sitting.study.lineup.arms) else ids))

    choices = [
        (t("Only some criteria"), criteria),
        (t("Only one level"), level),
        *([(t("Only some arms"), arms)] if len(sitting.study.lineup.arms) > 1 else []),
        (t("Everything"), lambda: then(ReviewScope(scope.queue))),
    ]
    app.offer(t("Review only a part"), choices)
