"""Rules that compare a label set with the arguments."""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple

from labeltui.evidence.index import TermIndex
from labeltui.evidence.phrases import keys_of
from labeltui.judges.builtin.content import LabelChecks
from labeltui.judges.builtin.finding import Finding, failing, fine, quoted
from labeltui.judges.builtin.usage import WordUsage
from labeltui.model.lineup import Entry
from labeltui.model.tree import Cluster
from labeltui.text.catalogue import t

COVERED_SHARE = 0.8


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
        if k >= COVERED_SHARE * n:
            return fine(t("{k} of {n} labels name the main topic of their cluster.", k=k, n=n))
        return failing(t("{k} of {n} labels miss the main topic of their cluster.", k=n - k, n=n))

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
