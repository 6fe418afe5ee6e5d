"""Rules that compare a label with the arguments."""

from collections.abc import Mapping, Sequence

from labeltui.evidence.index import Topic
from labeltui.judges.builtin.finding import Finding, failing, fine, quoted, remarkable, unsure
from labeltui.judges.builtin.once import once
from labeltui.judges.builtin.usage import WordUsage, WordUse
from labeltui.model.remark import Priority, RemarkKind
from labeltui.model.tree import Cluster, Label
from labeltui.text.catalogue import later, listed, t

BETTER_FIT = 1.8
APT_REACH = 0.5
FAR_BETTER_FIT = 3
"""The margin for a label that reaches `APT_REACH` of its arguments."""
LARGER_TOPIC = 1.25
LOW_REACH = 1 / 3
GENERIC_REACH = 0.1
FRAME_REACH = 0.5
"""Frame words are enough if they are telling in this share of the arguments."""
TRACE = 0.01
FEWEST_FOR_NARROW = 8
ACCOUNTED_FOR, ALL_ACCOUNTED_FOR = 0.6, 0.95
"""The share that the rest of a label must reach, for a phrase of several words or of one to be
invented. Otherwise the phrase may be a fair name for the other arguments."""


class LabelChecks:
    """Checks one label and description against one cluster.

    `other_labels` are what other arms call the cluster. They add to a rationale, and never
    change an answer: a verdict holds for a wording in whichever arms it appears.
    """

    def __init__(
        self,
        usage: WordUsage,
        label: Label,
        cluster_ids: Mapping[str, str],
        other_labels: Sequence[str] = (),
    ) -> None:
        self._usage = usage
        self._label = label
        self._cluster_ids = cluster_ids
        self._other_labels = other_labels
        self._size = usage.cluster.size
        self._uses = usage.uses(label.text)
        self._fit = usage.fit(label.text)
        self._reached = usage.reach(label.text)

    @once
    def _better_cluster(self) -> Cluster | None:
        margin = FAR_BETTER_FIT if len(self._reached) >= APT_REACH * self._size else BETTER_FIT
        return self._fit.cluster if self._fit.best > margin * self._fit.own else None

    @once
    def _in_frame_words(self) -> bool:
        """Whether the arguments themselves mostly speak in the label's general words."""
        return len(self._usage.telling_positions(self._uses)) >= FRAME_REACH * self._size

    @once
    def _has_subject(self) -> bool:
        return any(use.concrete and not use.common for use in self._uses)

    @once
    def main_topic(self) -> Finding:
        if self.generic.kind:
            return self.generic
        if self._better_cluster or not self._fit.own:
            return self._off_topic
        for topic in self.left_out[:1]:
            larger = len(topic.positions) > LARGER_TOPIC * len(self._reached)
            if larger and self._usage.is_main(topic) and not self._in_frame_words:
                said = later(
                    "The largest topic, {words}, is in {k} of {n} arguments, and not in the label."
                )
                return failing(*self._about(topic, said))
        return self._speaks_for_few or self._too_narrow or self._on_topic

    @once
    def by_stems(self) -> Finding:
        """The main topic, where no word lists tell a fair summary from a wrong one."""
        if len(self._reached) >= LOW_REACH * self._size:
            return self._on_topic
        better = self._better_cluster
        if better and self._usage.reach_in(better, self._label.text) >= APT_REACH:
            return self._off_topic
        return unsure(t("In this language, a label in other words cannot be checked."))

    @once
    def _speaks_for_few(self) -> Finding | None:
        """Its words are in few arguments, and the cluster's own frequent words are in more."""
        k, n = len(self._reached), self._size
        if k >= LOW_REACH * n or (self._in_frame_words and not self._has_subject):
            return None
        words, others = self._usage.frequent_words_beyond(self._reached)
        if len(others) <= k:
            return None
        said = t("The words that set this label apart are in {k} of {n} arguments.", k=k, n=n)
        rest = t("Of the others, {k} have {words}.", **self._counted(words, others))
        return failing(_sentences(said, rest), others, words)

    @once
    def _too_narrow(self) -> Finding | None:
        """Most of its words come from one argument, as if it had been the only one."""
        needed = [use for use in self._uses if use.needs_support]
        rare = [use for use in needed if len(use.positions) == 1]
        for position in {position for use in rare for position in use.positions}:
            words = [use.word for use in rare if position in use.positions]
            if self._size >= FEWEST_FOR_NARROW and len(words) > max(1, len(needed) / 2):
                said = t(
                    "The label is too narrow: {words} is in {k} of {n} arguments.",
                    **self._counted(words, {position}),
                )
                return failing(said, [position], words)
        return None

    @once
    def generic(self) -> Finding:
        if len(self._reached) > max(1, GENERIC_REACH * self._size) or self._in_frame_words:
            return self._on_topic
        if self._has_subject:
            return self._off_topic
        said = _sentences(t("The label names no subject."), self._instead[0])
        return remarkable(RemarkKind.CATCH_ALL, Priority.CHANGE, said, *self._instead[1:])

    @once
    def _phrases(self) -> list[tuple[str, list[WordUse]]]:
        phrases = self._usage.phrases(self._label.text)
        return [(phrase.text, list(map(self._usage.use, phrase.keys))) for phrase in phrases]

    @once
    def _least(self) -> float:
        # In a large cluster, almost any word occurs once.
        return 1 if self._size < 20 else max(2, TRACE * self._size)

    @once
    def unsupported(self) -> Finding:
        """Fails only for a plain thing that nobody named, with few arguments left to mean it."""
        for text, uses in self._phrases:
            needed, lacking = [use for use in uses if use.needs_support], self._lacking(uses)
            if (
                lacking == needed
                and any(u.plain for u in needed)
                and not any(u.positions for u in needed)
            ):
                others = (use for other, own in self._phrases if other != text for use in own)
                enough = ACCOUNTED_FOR if len(needed) > 1 else ALL_ACCOUNTED_FOR
                if len(self._usage.telling_positions(others)) >= enough * self._size:
                    return failing(*self._unbacked(text, lacking))
        if self.grounded.fails:
            return unsure(self.grounded.rationale)
        return fine(t("Each topic that the label lists has words that the arguments use."))

    def _lacking(self, phrase: Sequence[WordUse]) -> list[WordUse]:
        """The phrase's words that the arguments lack, unless its other words make up for them."""
        needed = [use for use in phrase if use.needs_support]
        absent = [use for use in needed if len(use.positions) < self._least]
        if not absent:
            return []
        own_words = len(self._usage.telling_positions(phrase)) >= FRAME_REACH * self._size
        return (
            [] if own_words or len(self._usage.telling_positions(needed)) >= self._least else absent
        )

    def _unbacked(self, phrase: str, lacking: Sequence[WordUse]) -> tuple[str, set[int], list[str]]:
        cites = set[int]().union(*(use.positions for use in lacking))
        words = [use.word for use in lacking]
        said = t(
            "The label has {phrase}, but {words} is in {k} of {n} arguments.",
            phrase=quoted([phrase]),
            **self._counted(words, cites),
        )
        return said, cites, words

    @once
    def grounded(self) -> Finding:
        """A word that the arguments lack may only sum them up, so this is a reason to look."""
        apt = len(self._reached) >= APT_REACH * self._size
        for text, uses in self._phrases:
            lacking = self._lacking(uses)
            if lacking and (not apt or any(use.plain for use in lacking)):
                unbacked = self._unbacked(text, lacking)
                return remarkable(RemarkKind.UNBACKED_WORD, Priority.LOOK, *unbacked)
        needed = [use for use in self._uses if use.needs_support]
        found = [use for use in needed if use.positions]
        if not needed:
            return unsure(t("The label has no key word to trace."))
        said = t("The arguments bear out {k} of its {n} key words.", k=len(found), n=len(needed))
        return fine(said, self._usage.telling_positions(found), [use.word for use in found])

    @once
    def missing_axis(self) -> Finding:
        if not self._label.description.strip():
            return unsure(t("There is no description, and a label cannot name every topic."))
        if missing := self.left_out and self._usage.left_out("\n".join(self._label)):
            said = later(
                "{words} is in {k} of {n} arguments, and in neither label nor description."
            )
            return failing(*self._about(missing[0], said))
        for topic in filter(self._in_another_label, self.left_out):
            said = later("{words} is in {k} of {n} arguments, and only in the description.")
            return fine(*self._about(topic, said))
        k, n = self._usage.major_count, self._size
        return fine(t("No topic with {k} or more of the {n} arguments is left out.", k=k, n=n))

    @once
    def left_out(self) -> list[Topic]:
        """The major topics that the label alone does not reach."""
        return self._usage.left_out(self._label.text)

    def _in_another_label(self, topic: Topic) -> bool:
        return any(topic not in self._usage.left_out(text) for text in self._other_labels)

    def _about(self, topic: Topic, message: str) -> tuple[str, set[int], Sequence[str]]:
        words, cites = self._usage.words_for(topic)
        remark = t("Another arm's label has it.") if self._in_another_label(topic) else ""
        return _sentences(t(message, **self._counted(words, cites)), remark), cites, words

    @once
    def _on_topic(self) -> Finding:
        telling = [use for use in self._uses if use.telling]
        words, cites = [use.word for use in telling], self._usage.telling_positions(telling)
        if not words:
            return fine(t("No other cluster fits the label's words much better."))
        counts = self._counted(words, cites)
        said = t("{words} or a related word is in {k} of {n} arguments.", **counts)
        return fine(said, cites, words)

    @once
    def _off_topic(self) -> Finding:
        """A failure that cites the cluster's real topic, if known."""
        k, n = len(self._reached), self._size
        said = t("The words that set this label apart are in {k} of {n} arguments.", k=k, n=n)
        remark = ""
        if better := self._better_cluster:
            said *= k < APT_REACH * n
            name, about = self._cluster_ids[better.key], self._usage.frequent_words_of(better)
            remark = t(
                "The label would fit cluster {id} better.",
                id=f"{name} ({listed(about)})" if about else name,
            )
        if not self.left_out:
            words = [use.word for use in self._uses if use.telling and use.concrete]
            return failing(_sentences(said, remark), self._reached, words)
        return failing(_sentences(said, remark, self._instead[0]), *self._instead[1:])

    @once
    def _instead(self) -> tuple[str, set[int], Sequence[str]]:
        """The largest topic that the label leaves out, if any."""
        if not self.left_out:
            return "", set(), ()
        names, cites = self._usage.words_for(self.left_out[0])
        said = t("It leaves out {words}, which is in {k} of {n}.", **self._counted(names, cites))
        return said, cites, names

    def _counted(self, words: Sequence[str], cites: set[int]) -> dict[str, object]:
        return {"words": quoted(words, t(" or ")), "k": len(cites), "n": self._size}


def _sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences)).replace("。 ", "。")
