"""Which rule answers which criterion, and when the judge abstains."""

from collections.abc import Callable, Mapping, Sequence

from labeltui.evidence.index import index_of
from labeltui.evidence.phrases import is_unlabelled
from labeltui.judges.builtin.content import LabelChecks, LabelCoverage, SetChecks
from labeltui.judges.builtin.finding import Finding, failing, unsure
from labeltui.judges.builtin.form import SiblingLabels, length, say_the_same
from labeltui.judges.builtin.usage import WordUsage
from labeltui.model.ids import digest
from labeltui.model.lineup import Entry
from labeltui.model.rater import BUILTIN, Rater, Role
from labeltui.model.rubric import Rubric
from labeltui.model.tree import Arm, Cluster, Label, Tree
from labeltui.model.verdict import Verdict, context_of
from labeltui.text.catalogue import t

RULES_VERSION = 1
"""Raise it with any change to the rules or the word lists: verdicts are stored under it."""

FEWEST_ARGUMENTS = 5

Findings = dict[str, Finding]

_CONTENT: Mapping[str, Callable[[LabelChecks], Finding]] = {
    "COV_MAIN_TOPIC": lambda content: content.main_topic,
    "COV_TOP_AXES": lambda content: content.missing_axis,
    "GROUND_LABEL": lambda content: content.grounded,
    "UNSUPPORTED_AXIS": lambda content: content.unsupported,
    "MISSING_VISIBLE_AXIS": lambda content: content.missing_axis,
    "GENERIC_BUCKET": lambda content: content.generic,
}
_FORM = ("SCAN_LENGTH", "DIST_SIBLING", "DUPLICATE_SIBLING")
_SET_CONTENT: Mapping[str, Callable[[SetChecks], Finding]] = {
    "SET_COVERAGE": SetChecks.coverage,
    "SET_HIDDEN_RESIDUAL": SetChecks.hidden_residual,
}
_SET_FORM: Mapping[str, Callable[[SiblingLabels], Finding]] = {
    "SET_DISTINCT_HEADINGS": SiblingLabels.distinct_headings,
    "SET_NO_PREFIX_NOISE": SiblingLabels.prefix_noise,
    "SET_DUPLICATE_PAIR": SiblingLabels.duplicate_pair,
}
_FAILED_WITHOUT_A_LABEL = ("COV_MAIN_TOPIC", "MISSING_VISIBLE_AXIS", "GENERIC_BUCKET")

CONTENT_CRITERIA = frozenset(_CONTENT)
"""The criteria that compare a label with its arguments."""


def builtin_rater() -> Rater:
    config = {"rules": RULES_VERSION}
    return Rater(id=digest(BUILTIN, RULES_VERSION), name=BUILTIN, role=Role.BUILTIN, config=config)


def knows(rubric: Rubric) -> bool:
    """Whether the judge has a rule for any of the rubric's criteria. It gives no scores."""
    known = (*_CONTENT, *_FORM, *_SET_CONTENT, *_SET_FORM)
    return not rubric.weighted and any(map(rubric.find, known))


class BuiltinRules:
    def __init__(self, tree: Tree) -> None:
        self._index = index_of(tree)
        self._families: dict[str, SiblingLabels] = {}
        self._coverages: dict[tuple[str, str], LabelCoverage] = {}

    def verdicts(self, entries: Sequence[Entry], rubric: Rubric, rater_id: str) -> list[Verdict]:
        """Judge the entries of one subject: one verdict for each wording, context and criterion.

        The ids are hashes of those, so two runs at once cannot store a verdict twice.
        """
        if not entries:
            return []
        subject = entries[0].subject
        distinct = list({(entry.wording, entry.context): entry for entry in entries}.values())
        if subject.cluster is None:
            findings = list(map(self._on_set, distinct))
        else:
            findings = self._on_labels(distinct, subject.cluster)
        no_rule = unsure(t("Counting words cannot settle this."))
        verdicts = {}
        for entry, found in zip(distinct, findings, strict=True):
            for criterion in rubric.criteria(for_set=subject.is_set):
                key = entry.wording, context_of(entry, criterion), criterion.id
                if key not in verdicts:
                    verdicts[key] = Verdict.on(
                        entry,
                        criterion,
                        id=digest(rater_id, rubric.version, subject.key, *key),
                        rater=rater_id,
                        rubric=rubric.version,
                        **found.get(criterion.id, no_rule)._asdict(),
                    )
        return list(verdicts.values())

    def _on_labels(self, entries: Sequence[Entry], cluster: Cluster) -> list[Findings]:
        usage = WordUsage(self._index, cluster)
        labels = [entry.label.text for entry in entries]
        worded = {entry.wording: entry for entry in entries}
        content = {w: self._on_content(usage, entry, labels) for w, entry in worded.items()}
        return [content[e.wording] | self._on_form(e, cluster, content[e.wording]) for e in entries]

    def _on_form(self, entry: Entry, cluster: Cluster, content: Findings) -> Findings:
        text = entry.label.text
        if is_unlabelled(text):
            return {}
        if entry.context not in self._families:
            self._families[entry.context] = SiblingLabels(entry.family)
        duplicate = distinct = self._families[entry.context].duplicate(text)
        if not duplicate.fails and len(entry.family) > 1:
            if cluster.parent and say_the_same(entry.arm.labels[cluster.parent].text, text):
                distinct = failing(t("It has the same key words as its parent's label."))
            elif content["COV_MAIN_TOPIC"].fails or content["GENERIC_BUCKET"].fails:
                distinct = unsure(t("It differs from its siblings, but may not fit its cluster."))
        return dict(zip(_FORM, (length(text), distinct, duplicate), strict=True))

    def _on_content(self, usage: WordUsage, entry: Entry, labels: Sequence[str]) -> Findings:
        text = entry.label.text
        if is_unlabelled(text):
            said = t("The label is empty.")
            if text.strip():
                said = t("Labelling failed: the label is an error message.")
            failed = dict.fromkeys(_FAILED_WITHOUT_A_LABEL, failing(said))
            return dict.fromkeys((*_CONTENT, *_FORM), unsure(said)) | failed
        if reason := _why_unreadable(usage, text):
            return dict.fromkeys(_CONTENT, unsure(reason))
        others = [label for label in labels if label != text]
        content = LabelChecks(usage, entry.label, entry.arm.cluster_ids, others)
        self._coverages[usage.cluster.key, text] = LabelCoverage.of(content)
        return {name: rule(content) for name, rule in _CONTENT.items()}

    def _on_set(self, entry: Entry) -> Findings:
        family = SiblingLabels(entry.family)
        findings = {name: rule(family) for name, rule in _SET_FORM.items()}
        clusters = self._index.tree.levels[entry.subject.level]
        labels = {c: known for c in clusters if (known := self._coverage(entry.arm, c))}
        if not labels:
            said = t("No label of this list can be checked against its arguments.")
            return findings | dict.fromkeys(_SET_CONTENT, unsure(said))
        content = SetChecks(self._index, entry, labels)
        return findings | {name: rule(content) for name, rule in _SET_CONTENT.items()}

    def _coverage(self, arm: Arm, cluster: Cluster) -> LabelCoverage | None:
        """Usually known already, from judging the label by itself."""
        text = arm.labels[cluster.key].text
        if is_unlabelled(text):
            return LabelCoverage(main_topic=False, left_out=())
        if known := self._coverages.get((cluster.key, text)):
            return known
        usage = WordUsage(self._index, cluster)
        if _why_unreadable(usage, text):
            return None
        return LabelCoverage.of(LabelChecks(usage, Label(text), arm.cluster_ids))


def _why_unreadable(usage: WordUsage, label: str) -> str:
    """Empty if the label can be compared with the arguments."""
    if usage.cluster.size < FEWEST_ARGUMENTS:
        return t("Counting words needs at least {n} arguments.", n=FEWEST_ARGUMENTS)
    if usage.is_foreign(label):
        return t("The label and the arguments are in different languages.")
    return ""
