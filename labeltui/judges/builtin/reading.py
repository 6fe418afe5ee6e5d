"""Whether counting words can say anything about a label, and why not."""

from functools import cache

from labeltui.evidence.index import TermIndex
from labeltui.evidence.languages import language_of, script_of
from labeltui.evidence.phrases import keys_of
from labeltui.evidence.stems import has_stems
from labeltui.judges.builtin.usage import WordUsage
from labeltui.model.tree import Arm, Cluster
from labeltui.text.catalogue import t

FEWEST_ARGUMENTS = 5
SAME_SCRIPT = 0.7
"""The share of the arguments that must be in the label's script."""
KNOWN_WORDS = 0.25
"""Labels with fewer of their words anywhere in the arguments are in some other language."""

_SAMPLE = 12
_FEWEST_WORDS = 6


class Readability:
    def __init__(self, index: TermIndex) -> None:
        self._index = index
        self._sample = cache(self._read_sample)
        self._speaks_alike = cache(self._arm_speaks_alike)

    def why_not(self, usage: WordUsage, arm: Arm, label: str) -> str:
        """Empty if the label can be compared with the arguments."""
        cluster = usage.cluster
        if cluster.size < FEWEST_ARGUMENTS:
            return t("Counting words needs at least {n} arguments.", n=FEWEST_ARGUMENTS)
        language, scripts = self._sample(cluster)
        if language != "ja" and not (language == self._index.stems and has_stems(language)):
            return t("The built-in judge cannot read the language of these arguments.")
        # A label with no word that counts says nothing, in any language.
        script = script_of(label) if keys_of(label, self._index.stems) else ""
        alike = not script or scripts.count(script) >= SAME_SCRIPT * len(scripts)
        # A Japanese cluster may well be called "DX".
        borrowed = language == "ja" and script == "LATIN" and len(label.split()) == 1
        # Where words are often joined, as in German, most of a label's may well be new.
        estranged = self.has_word_lists(cluster) and not self._speaks_alike(arm)
        if not (alike or borrowed) or estranged:
            return t("The label and the arguments are not all in one language.")
        return ""

    def has_word_lists(self, cluster: Cluster) -> bool:
        return self._sample(cluster)[0] in ("en", "ja")

    def _read_sample(self, cluster: Cluster) -> tuple[str, list[str]]:
        tree = self._index.tree
        texts = [tree.arguments[m][:200] for m in tree.by_key[cluster.key].members[:_SAMPLE]]
        return language_of(texts, self._index.stems), list(filter(None, map(script_of, texts)))

    def _arm_speaks_alike(self, arm: Arm) -> bool:
        index = self._index
        texts = (arm.labels[cluster.key].text for cluster in index.tree.clusters[:30])
        keys = {key for text in texts for key in keys_of(text, index.stems) if not key.frame}
        known = sum(bool(index.related(key.term, key.synonyms)) for key in keys)
        return len(keys) < _FEWEST_WORDS or known >= KNOWN_WORDS * len(keys)
