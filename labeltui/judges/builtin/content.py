"""The rules that set a label against its cluster's arguments."""

from collections.abc import Iterable
from functools import cached_property

from labeltui.evidence.axes import Topic
from labeltui.evidence.phrases import keys_of, phrases_of
from labeltui.judges.builtin.evidence import Evidence, Use
from labeltui.judges.builtin.finding import Finding, failing, fine, quoted, unsure
from labeltui.model.tree import Label
from labeltui.text.catalogue import t

BETTER_FIT = 1.5
MAJOR_SHARE = 0.2
GENERIC_REACH = 0.1


def _reach(uses: Iterable[Use]) -> set[int]:
    return set().union(*(use.positions for use in uses))


class Content:
    """One label and description, read against one cluster."""

    def __init__(self, evidence: Evidence, label: Label) -> None:
        self._evidence = evidence
        self._label = label
        self._size = evidence.cluster.size
        self._keys = keys_of(label.text)
        self._uses = [evidence.use(key) for key in self._keys]
        self._telling = [use for use in self._uses if use.telling]
        self._reached = _reach(self._telling)

    @cached_property
    def _rival(self):
        return self._evidence.rival(self._keys, BETTER_FIT)

    def main_topic(self) -> Finding:
        if self._rival:
            return failing(t("The label's words fit another cluster better."))
        return self._reach_finding(bool(self._reached))

    def _reach_finding(self, enough: bool) -> Finding:
        words = [use.key.word for use in self._telling]
        said = t(
            "The label's telling words are in {k} of {n} arguments.",
            k=len(self._reached),
            n=self._size,
        )
        return (fine if enough else failing)(said, self._reached, words)

    def generic(self) -> Finding:
        return self._reach_finding(len(self._reached) > GENERIC_REACH * self._size)

    def unsupported(self) -> Finding:
        for phrase in phrases_of(self._label.text):
            uses = [self._evidence.use(key) for key in phrase.keys if not key.frame]
            if uses and not _reach(uses):
                return failing(t("No argument speaks of {words}.", words=quoted([phrase.text])))
        return fine(t("Each part of the label has a word that the arguments use."))

    grounded = unsupported

    def missing_axis(self) -> Finding:
        if not self._label.description.strip():
            return unsure(t("There is no description, and a label alone cannot name every topic."))
        for topic in self.dropped(self._label.text + "\n" + self._label.description):
            word = self._evidence.name(topic)
            said = t(
                "{words} is in {k} of {n} arguments, and in neither label nor description.",
                words=quoted([word]),
                k=len(topic.positions),
                n=self._size,
            )
            return failing(said, topic.positions, [word])
        return fine(t("No major topic is left out."))

    top_axes = missing_axis

    def dropped(self, text: str) -> list[Topic]:
        uses = [self._evidence.use(key) for key in keys_of(text)]
        reached = _reach(use for use in uses if use.telling and not use.key.frame)
        return [
            x
            for x in self._evidence.topics
            if len(x.positions) >= max(3, MAJOR_SHARE * self._size)
            and len(x.positions & reached) <= len(x.positions) / 2
        ]
