"""Rules that compare a label, or a label set, with the arguments."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from statistics import median
from typing import NamedTuple

from labeltui.evidence.index import TermIndex, Topic
from labeltui.evidence.phrases import keys_of, phrases_of
from labeltui.judges.builtin.finding import Finding, failing, fine, quoted, unsure
from labeltui.judges.builtin.usage import WordUsage, WordUse, telling_positions
from labeltui.model.lineup import Entry
from labeltui.model.tree import Cluster, Label
from labeltui.text.catalogue import later, t

BETTER_FIT = 1.8
APT_REACH = 0.6
FAR_BETTER_FIT = 3
"""The margin for a label that covers `APT_REACH` of its arguments and drops no topic."""
LARGER_TOPIC = 1.25
GENERIC_REACH = 0.1
FRAME_REACH = 0.5
"""Frame words are enough if they are telling in this share of the arguments."""
TRACE = 0.01
BACKING = 0.12
"""The share in which a phrase's other words must be telling, if one word is absent."""
COVERED_SHARE = 0.8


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

    @cached_property
    def _better_cluster(self) -> Cluster | None:
        apt = len(self._reached) >= APT_REACH * self._size and not self.left_out
        margin = FAR_BETTER_FIT if apt else BETTER_FIT
        return self._fit.cluster if self._fit.best > margin * self._fit.own else None

    @cached_property
    def main_topic(self) -> Finding:
        if self._better_cluster or not self._fit.own:
            return self._off_topic
        for topic in self.left_out[:1]:
            larger = len(topic.positions) > LARGER_TOPIC * len(self._reached)
            if larger and self._usage.is_main(topic):
                said = later(
                    "The largest topic, {words}, is in {k} of {n} arguments, and not in the label."
                )
                return failing(*self._about(topic, said))
        return self._on_topic

    @cached_property
    def generic(self) -> Finding:
        reaches = len(self._reached) > max(1, GENERIC_REACH * self._size)
        on_topic = reaches or len(telling_positions(self._uses)) >= FRAME_REACH * self._size
        return self._on_topic if on_topic else self._off_topic

    @cached_property
    def unsupported(self) -> Finding:
        for phrase in phrases_of(self._label.text):
            uses = [self._usage.use(key) for key in phrase.keys]
            if absent := self._unsupported_words(uses):
                cites = set[int]().union(*(use.positions for use in absent))
                said = t(
                    "The label has {phrase}, but {words} is in {k} of {n} arguments.",
                    phrase=quoted([phrase.text]),
                    **self._counted([use.word for use in absent], cites),
                )
                return failing(said, cites, [use.word for use in absent])
        return fine(t("Each topic that the label lists has words that the arguments use."))

    def _unsupported_words(self, phrase: Sequence[WordUse]) -> list[WordUse]:
        """The phrase's words that the arguments lack, unless its other words make up for them."""
        needed = [use for use in phrase if use.needs_support]
        # In a large cluster, almost any word occurs once.
        least = 1 if self._size < 20 else max(2, TRACE * self._size)
        absent = [use for use in needed if len(use.positions) < least]
        if len(absent) == len(needed):
            return [] if len(telling_positions(phrase)) >= FRAME_REACH * self._size else absent
        enough = 1 if self._size < 8 else max(2, BACKING * self._size)
        return [] if len(telling_positions(needed)) >= enough else absent

    @cached_property
    def grounded(self) -> Finding:
        if self.unsupported.fails:
            return self.unsupported
        needed = [use for use in self._uses if use.needs_support]
        found = [use for use in needed if use.positions]
        if not needed:
            return unsure(t("The label has no key word to trace."))
        said = t("The arguments bear out {k} of its {n} key words.", k=len(found), n=len(needed))
        if len(found) < len(needed) / 3:
            return failing(said)
        return fine(said, telling_positions(found), [use.word for use in found])

    @cached_property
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

    @cached_property
    def left_out(self) -> list[Topic]:
        """The major topics that the label alone does not reach."""
        return self._usage.left_out(self._label.text)

    def _in_another_label(self, topic: Topic) -> bool:
        return any(topic not in self._usage.left_out(text) for text in self._other_labels)

    def _about(self, topic: Topic, message: str) -> tuple[str, set[int], Sequence[str]]:
        words, cites = self._usage.words_for(topic)
        remark = t("Another arm's label has it.") if self._in_another_label(topic) else ""
        return _sentences(t(message, **self._counted(words, cites)), remark), cites, words

    @cached_property
    def _on_topic(self) -> Finding:
        telling = [use for use in self._uses if use.telling]
        words, cites = [use.word for use in telling], telling_positions(telling)
        if not words:
            return fine(t("No other cluster fits the label's words much better."))
        counts = self._counted(words, cites)
        said = t("{words} or a related word is in {k} of {n} arguments.", **counts)
        return fine(said, cites, words)

    @cached_property
    def _off_topic(self) -> Finding:
        """A failure that cites the cluster's real topic, if known."""
        k, n = len(self._reached), self._size
        said = t("The label's telling words are in {k} of {n} arguments.", k=k, n=n)
        remark = ""
        if better := self._better_cluster:
            remark = t("They fit cluster {id} better.", id=self._cluster_ids[better.key])
        if not self.left_out:
            words = [use.word for use in self._uses if use.telling and use.concrete]
            return failing(_sentences(said, remark), self._reached, words)
        names, cites = self._usage.words_for(self.left_out[0])
        instead = t("It leaves out {words}, which is in {k} of {n}.", **self._counted(names, cites))
        return failing(_sentences(said, remark, instead), cites, names)

    def _counted(self, words: Sequence[str], cites: set[int]) -> dict[str, object]:
        return {"words": quoted(words, t(" or ")), "k": len(cites), "n": self._size}


def _sentences(*sentences: str) -> str:
    return " ".join(filter(None, sentences)).replace("。 ", "。")


class LabelCoverage(NamedTuple):
    main_topic: bool
    left_out: Sequence[tuple[int, int]]
    """For each major topic that the label leaves out, its number of arguments and its term."""

    @classmethod
    def of(cls, content: LabelChecks) -> "LabelCoverage":
        left_out = [(len(topic.positions), topic.term) for topic in content.left_out]
        return cls(not content.main_topic.fails, left_out)


class SetChecks(NamedTuple):
    """One arm's labels on one level, without their descriptions."""

    term_index: TermIndex
    entry: Entry
    labels: Mapping[Cluster, LabelCoverage]

    def coverage(self) -> Finding:
        k, n = sum(label.main_topic for label in self.labels.values()), len(self.labels)
        said = t("{k} of {n} labels name the main topic of their cluster.", k=k, n=n)
        return fine(said) if k >= COVERED_SHARE * n else failing(said)

    def hidden_residual(self) -> Finding:
        listed = {key.term for label in self.entry.family for key in keys_of(label)}
        large = median(cluster.size for cluster in self.labels)
        suspects = [
            (size, term, cluster)
            for cluster, label in self.labels.items()
            for size, term in label.left_out
            if cluster.size >= large and self.term_index.terms[term] not in listed
        ]
        for _, term, cluster in sorted(suspects, key=lambda s: (-s[0], s[2].key)):
            usage = WordUsage(self.term_index, cluster)
            words, cites = usage.words_for(*usage.topics([term]))
            if listed.isdisjoint(key.term for word in words for key in keys_of(word)):
                said = t(
                    "{words} is in {k} of the {n} arguments of cluster {id}, and in no label.",
                    words=quoted(words, t(" or ")),
                    k=len(cites),
                    n=cluster.size,
                    id=self.entry.arm.cluster_ids[cluster.key],
                )
                return failing(said, terms=words)
        return fine(t("No major topic of the larger clusters is missing from the list."))
