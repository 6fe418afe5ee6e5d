"""Changes to arguments and clusters, in words."""

from collections import Counter
from collections.abc import Iterable

from labeltui.evidence.languages import is_japanese
from labeltui.model.change import ChangeAction
from labeltui.model.tree import Label
from labeltui.study import fixing
from labeltui.text.catalogue import listed, t, tn


def size_words(arguments: int, people: int | None) -> str:
    size = tn("{n} argument", "{n} arguments", arguments)
    if people is None:
        return size
    return tn("{size} from {n} person", "{size} from {n} people", people, size=size)


def counted_changes(stories: "Iterable[fixing.ChangeStory]") -> str:
    """Such as "2 arguments moved, 1 withheld"."""
    n = Counter[ChangeAction]()
    for story in stories:
        n[story.change.action] += story.copies
    act = ChangeAction
    said = {
        act.MOVE: tn("{n} argument moved", "{n} arguments moved", n[act.MOVE]),
        act.WITHHOLD: tn("{n} argument withheld", "{n} arguments withheld", n[act.WITHHOLD]),
        act.REDACT: tn("{n} argument redacted", "{n} arguments redacted", n[act.REDACT]),
        act.MERGE: tn("{n} merge of two clusters", "{n} merges of two clusters", n[act.MERGE]),
        act.MIXED: tn("{n} cluster marked as mixed", "{n} clusters marked as mixed", n[act.MIXED]),
    }
    return listed(words for action, words in said.items() if n[action])


def change_line(story: "fixing.ChangeStory") -> str:
    """For the person who is about to write it, so it quotes what is withheld."""
    change, text, copies, source, target, _ = story
    places = {"a": source and source.id, "b": target and target.id}
    said = {
        ChangeAction.MOVE: t("Move from {a} to {b}: {text}", text=text, **places),
        ChangeAction.WITHHOLD: t("Withhold from {a}: {text}", text=change.was, **places),
        ChangeAction.REDACT: t("Redact in {a}, to: {text}", text=text, **places),
        ChangeAction.MERGE: t("Merge {a} into {b}", **places),
    }
    return said[change.action] + f" (×{copies})" * (copies > 1)


def mixed_sentence(label: Label) -> str:
    """For the report's readers, so in the report's language and not the interface's."""
    if is_japanese("".join(label)):
        return "この意見グループには、複数の異なる話題の意見が含まれています。"
    return "This group holds arguments on several different subjects."
