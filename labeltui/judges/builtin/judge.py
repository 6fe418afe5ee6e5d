"""Which rule answers which criterion, and when the judge abstains."""

from collections.abc import Callable, Mapping, Sequence

from labeltui.evidence.index import index_of
from labeltui.evidence.phrases import is_unlabelled
from labeltui.judges.builtin.content import Content
from labeltui.judges.builtin.finding import Finding, failing, unsure
from labeltui.judges.builtin.form import Family, length, say_the_same
from labeltui.judges.builtin.sets import SetContent
from labeltui.judges.builtin.usage import Usage
from labeltui.model.ids import digest
from labeltui.model.lineup import Entry
from labeltui.model.rater import BUILTIN, Rater, Role
from labeltui.model.rubric import Rubric
from labeltui.model.tree import Cluster, Tree
from labeltui.model.verdict import Verdict, context_of
from labeltui.text.catalogue import t

RULES_VERSION = 1
"""Raise it with any change to the rules or the word lists: verdicts are stored under it."""

FEWEST_ARGUMENTS = 5

Findings = dict[str, Finding]

_CONTENT: Mapping[str, Callable[[Content], Finding]] = {
    "COV_MAIN_TOPIC": lambda content: content.main_topic,
    "COV_TOP_AXES": lambda content: content.missing_axis,
    "GROUND_LABEL": lambda content: content.grounded,
    "UNSUPPORTED_AXIS": lambda content: content.unsupported,
    "MISSING_VISIBLE_AXIS": lambda content: content.missing_axis,
    "GENERIC_BUCKET": lambda content: content.generic,
}
_FORM = ("SCAN_LENGTH", "DIST_SIBLING", "DUPLICATE_SIBLING")
_SET_CONTENT: Mapping[str, Callable[[SetContent], Finding]] = {
    "SET_COVERAGE": SetContent.coverage,
    "SET_HIDDEN_RESIDUAL": SetContent.hidden_residual,
}
_SET_FORM: Mapping[str, Callable[[Family], Finding]] = {
    "SET_DISTINCT_HEADINGS": Family.distinct_headings,
    "SET_NO_PREFIX_NOISE": Family.prefix_noise,
    "SET_DUPLICATE_PAIR": Family.duplicate_pair,
}
_FAILED_WITHOUT_A_LABEL = ("COV_MAIN_TOPIC", "MISSING_VISIBLE_AXIS", "GENERIC_BUCKET")

CONTENT_CRITERIA = frozenset(_CONTENT)
"""The criteria that are answered by setting a label against its arguments."""


def builtin_rater() -> Rater:
    config = {"rules": RULES_VERSION}
    return Rater(id=digest(BUILTIN, RULES_VERSION), name=BUILTIN, role=Role.BUILTIN, config=config)


def knows(rubric: Rubric) -> bool:
    """Whether the judge has a rule for any of the rubric's criteria. It gives no scores."""
    known = (*_CONTENT, *_FORM, *_SET_CONTENT, *_SET_FORM)
    return not rubric.weighted and any(map(rubric.find, known))


class BuiltinJudge:
    def __init__(self, tree: Tree) -> None:
        self._index = index_of(tree)
        self._families: dict[str, Family] = {}

    def verdicts(self, entries: Sequence[Entry], rubric: Rubric, rater_id: str) -> list[Verdict]:
        """For the entries of one subject: one verdict for each wording, context and criterion.

        A verdict's id comes from what it is on, so two runs at once cannot store it twice.
        """
        if not entries:
            return []
        subject = entries[0].subject
        distinct = list({(entry.wording, entry.context): entry for entry in entries}.values())
        if subject.cluster is None:
            findings = self._on_sets(distinct)
        else:
            findings = self._on_labels(distinct, subject.cluster)
        no_rule = unsure(t("Counting words cannot settle this."))
        verdicts = {}
        for entry, found in zip(distinct, findings, strict=True):
            for criterion in rubric.criteria(for_set=subject.is_set):
                key = entry.wording, context_of(entry, criterion), criterion.id
                if key not in verdicts:
                    answer, rationale, cites, terms = found.get(criterion.id, no_rule)
                    verdicts[key] = Verdict.on(
                        entry,
                        criterion,
                        answer,
                        id=digest(rater_id, rubric.version, subject.key, *key),
                        rater=rater_id,
                        rubric=rubric.version,
                        rationale=rationale,
                        cites=cites,
                        terms=terms,
                    )
        return list(verdicts.values())

    def _on_labels(self, entries: Sequence[Entry], cluster: Cluster) -> list[Findings]:
        usage = Usage(self._index, cluster)
        labels = [entry.label.text for entry in entries]
        worded = {entry.wording: entry for entry in entries}
        content = {w: _on_content(usage, entry, labels) for w, entry in worded.items()}
        return [
            content[entry.wording] | self._on_form(entry, cluster, content[entry.wording])
            for entry in entries
        ]

    def _on_form(self, entry: Entry, cluster: Cluster, content: Findings) -> Findings:
        text = entry.label.text
        if is_unlabelled(text):
            return {}
        if entry.context not in self._families:
            self._families[entry.context] = Family(entry.family)
        duplicate = distinct = self._families[entry.context].duplicate(text)
        if not duplicate.fails and len(entry.family) > 1:
            if cluster.parent and say_the_same(entry.arm.labels[cluster.parent].text, text):
                distinct = failing(t("It has the same key words as its parent's label."))
            elif content["COV_MAIN_TOPIC"].fails or content["GENERIC_BUCKET"].fails:
                distinct = unsure(t("It differs from its siblings, but may not fit its cluster."))
        return dict(zip(_FORM, (length(text), distinct, duplicate), strict=True))

    def _on_sets(self, entries: Sequence[Entry]) -> list[Findings]:
        clusters = self._index.tree.levels[entries[0].subject.level]
        sizes = [cluster.size for cluster in clusters]
        contents = [SetContent(entry.arm, entry.family, sizes) for entry in entries]
        for cluster in clusters:
            if cluster.size >= FEWEST_ARGUMENTS:
                usage = Usage(self._index, cluster)
                for content in contents:
                    content.add(usage)
        unread = unsure(t("No label of this list can be checked against its arguments."))
        families = [Family(entry.family) for entry in entries]
        return [
            {name: rule(family) for name, rule in _SET_FORM.items()}
            | {name: rule(content) if content else unread for name, rule in _SET_CONTENT.items()}
            for family, content in zip(families, contents, strict=True)
        ]


def _on_content(usage: Usage, entry: Entry, labels: Sequence[str]) -> Findings:
    text = entry.label.text
    if is_unlabelled(text):
        said = (
            t("Labelling failed: the label is an error message.")
            if text.strip()
            else t("The label is empty.")
        )
        return dict.fromkeys((*_CONTENT, *_FORM), unsure(said)) | dict.fromkeys(
            _FAILED_WITHOUT_A_LABEL, failing(said)
        )
    if usage.cluster.size < FEWEST_ARGUMENTS:
        said = t("Counting words needs at least {n} arguments.", n=FEWEST_ARGUMENTS)
        return dict.fromkeys(_CONTENT, unsure(said))
    if usage.is_foreign(text):
        said = t("The label and the arguments are in different languages.")
        return dict.fromkeys(_CONTENT, unsure(said))
    others = [label for label in labels if label != text]
    content = Content(usage, entry.label, entry.arm.cluster_ids, others)
    return {name: rule(content) for name, rule in _CONTENT.items()}
