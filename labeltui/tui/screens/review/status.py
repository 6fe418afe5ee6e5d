"""The line that says where a reviewer stands."""

from rich.cells import cell_len
from rich.text import Text

from labeltui.study.reviewing import Queue, Sitting
from labeltui.text.catalogue import t, tn
from labeltui.text.wrap import clip
from labeltui.tui.themes import Palette


def queue_name(queue: Queue) -> str:
    return t("Top level first") if queue is Queue.COMPARE else t("Random order")


def status_line(
    sitting: Sitting, size: str | None, countdown: str, palette: Palette, width: int
) -> Text:
    """`size` is the cluster's size in fuller words, for when there is room."""
    cluster = sitting.subject.cluster
    place = t("{k} of {n}", k=sitting.place + 1, n=sitting.goal)
    if not sitting.in_queue:
        place = t("off the queue") if cluster else t("Label sets")
    if sitting.is_compared:
        countdown = t("Compared. {press[app.go_stats]} shows the result")
    is_same = bool(cluster and sitting.differing) and len(sitting.columns) == 1
    short = tn("{n} argument", "{n} arguments", sitting.columns[0].size) if cluster else ""
    # When the line is too long, the facts with the highest number are dropped first.
    facts = [
        (2, Text(queue_name(sitting.queue_kind), palette.heading)),
        (0, Text(place, palette.strong)),
        (0, Text(t("same in every arm") * is_same)),
        (1, Text(t("{n} done", n=len(sitting.finished)))),
        (4, Text(t("level {level}", level=sitting.subject.level))),
        (3, sized := Text(size or short)),
        (0, Text("" if sitting.blind else t("not blind"), palette.unsure)),
        (1, Text("" if sitting.unanswered() else t("✓ all saved"), palette.fine)),
    ]
    for least in (4, 3, 2, 1, 0):
        kept = (fact for rank, fact in facts if fact.plain and rank <= least)
        line = Text(" ") + Text.assemble((" · ", palette.border)).join(kept)
        if line.cell_len + cell_len(countdown) + 3 <= width:
            break
        sized.plain = short
    countdown = clip(countdown, width - line.cell_len - 3)
    line.append(" " * (width - line.cell_len - cell_len(countdown) - 1))
    return line.append(countdown, palette.muted)
