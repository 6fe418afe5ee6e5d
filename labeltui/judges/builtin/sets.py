"""The rules that set a whole list of labels against the arguments."""

from collections.abc import Sequence
from statistics import median

from labeltui.evidence.phrases import is_unlabelled, keys_of
from labeltui.judges.builtin.content import Content
from labeltui.judges.builtin.finding import Finding, failing, fine, quoted
from labeltui.judges.builtin.usage import Usage
from labeltui.model.tree import Arm, Label
from labeltui.text.catalogue import t

COVERED_SHARE = 0.8


class SetContent:
    """One arm's labels on one level, without their descriptions. Clusters are added one by one."""

    def __init__(self, arm: Arm, labels: Sequence[str], sizes: Sequence[int]) -> None:
        self._arm = arm
        self._listed = {key.term for label in labels for key in keys_of(label)}
        self._large = median(sizes)
        self._covered: list[bool] = []
        self._hidden: list[tuple[int, str, Sequence[str]]] = []

    def add(self, usage: Usage) -> None:
        cluster = usage.cluster
        text = self._arm.labels[cluster.key].text
        if usage.is_foreign(text) and not is_unlabelled(text):
            return
        content = Content(usage, Label(text), self._arm.cluster_ids)
        self._covered.append(not content.main_topic.fails)
        if cluster.size < self._large:
            return
        for topic in content.left_out:
            words, cites = usage.words_for(topic)
            if self._listed.isdisjoint(key.term for word in words for key in keys_of(word)):
                said = t(
                    "{words} is in {k} of the {n} arguments of cluster {id}, and in no label.",
                    words=quoted(words, t(" or ")),
                    k=len(cites),
                    n=cluster.size,
                    id=self._arm.cluster_ids[cluster.key],
                )
                self._hidden.append((len(cites), said, words))
                return

    def __bool__(self) -> bool:
        return bool(self._covered)

    def coverage(self) -> Finding:
        k, n = sum(self._covered), len(self._covered)
        said = t("{k} of {n} labels name the main topic of their cluster.", k=k, n=n)
        return fine(said) if k >= COVERED_SHARE * n else failing(said)

    def hidden_residual(self) -> Finding:
        if not self._hidden:
            return fine(t("No major topic of the larger clusters is missing from the list."))
        _, said, words = max(self._hidden)
        return failing(said, terms=words)
