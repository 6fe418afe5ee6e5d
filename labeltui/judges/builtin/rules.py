"""Which rule answers which criterion, and what the findings become."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from labeltui.evidence.corpus import READING_VERSION
from labeltui.evidence.index import index_of
from labeltui.evidence.phrases import without_number
from labeltui.judges.builtin.arguments import ArgumentChecks
from labeltui.judges.builtin.content import LabelChecks
from labeltui.judges.builtin.finding import Finding, failing, unsure
from labeltui.judges.builtin.form import NEAR_OVERLAP, SiblingLabels, length
from labeltui.judges.builtin.identity import FORM_CRITERIA
from labeltui.judges.builtin.label_sets import is_keyword_name
from labeltui.judges.builtin.plain import has_debris, no_label, plain_faults
from labeltui.judges.builtin.reading import Readability
from labeltui.judges.builtin.set_content import LabelCoverage, SetChecks
from labeltui.judges.builtin.usage import WordUsage
from labeltui.model.ids import digest
from labeltui.model.lineup import Entry, Subject
from labeltui.model.remark import Remark, RemarkKind
from labeltui.model.rubric import Rubric
from labeltui.model.tree import Arm, Cluster, Label, Tree
from labeltui.model.verdict import Judged, Verdict, context_of
from labeltui.text.catalogue import t

Findings = dict[str, Finding]
"""By criterion id; by the kind of remark where no criterion covers a finding."""

_CONTENT: Mapping[str, Callable[[LabelChecks], Finding]] = {
    "COV_MAIN_TOPIC": lambda content: content.main_topic,
    "COV_TOP_AXES": lambda content: content.missing_axis,
    "GROUND_LABEL": lambda content: (
        content.unsupported if content.unsupported.fails else content.grounded
    ),
    "UNSUPPORTED_AXIS": lambda content: content.unsupported,
    "MISSING_VISIBLE_AXIS": lambda content: content.missing_axis,
    "GENERIC_BUCKET": lambda content: content.generic,
}
_SET_CONTENT: Mapping[str, Callable[[SetChecks], Finding]] = {
    "SET_COVERAGE": SetChecks.coverage,
    "SET_HIDDEN_RESIDUAL": SetChecks.hidden_residual,
}
_SET_FORM: Mapping[str, Callable[[SiblingLabels], Finding]] = {
    "SET_DISTINCT_HEADINGS": SiblingLabels.distinct_headings,
    "SET_NO_PREFIX_NOISE": SiblingLabels.prefix_noise,
    "SET_DUPLICATE_PAIR": SiblingLabels.duplicate_pair,
}
_CLAIMS = ("UNSUPPORTED_AXIS", "GROUND_LABEL")
_FAILED_WITHOUT_A_LABEL = ("COV_MAIN_TOPIC", "MISSING_VISIBLE_AXIS", "GENERIC_BUCKET")


class BuiltinRules:
    """`saved` gives the corpus that a study has kept for a tree id and a version.

    `respondents` and `arms` tell what the source knew of the arguments.
    """

    def __init__(
        self,
        tree: Tree,
        saved: Callable[[str, int], bytes | None] | None = None,
        respondents: Sequence[str] = (),
        arms: Sequence[Arm] = (),
    ) -> None:
        self.index = index_of(tree, lambda: saved(tree.id, READING_VERSION) if saved else None)
        echoes = [text for arm in arms for text in arm.echoes]
        self.arguments = ArgumentChecks(self.index, respondents, echoes)
        self._readability = Readability(self.index)
        self._families: dict[str, SiblingLabels] = {}
        self._coverages: dict[tuple[str, str], LabelCoverage] = {}

    def judge(self, entries: Sequence[Entry], rubric: Rubric, rater_id: str) -> Judged:
        """Judge the entries of one subject: one verdict for each wording, context and criterion.

        The ids are hashes of those, so two runs at once cannot store a verdict twice.
        """
        if not entries:
            return Judged([], [])
        subject = entries[0].subject
        distinct = list({(entry.wording, entry.context): entry for entry in entries}.values())
        if subject.cluster is None:
            findings = list(map(self._on_set, distinct))
        else:
            findings = self._on_labels(distinct, subject.cluster, rubric)
        no_rule = unsure(t("Counting words cannot settle this."))
        verdicts, remarks = {}, {}
        for entry, found in zip(distinct, findings, strict=True):
            for criterion in rubric.criteria(for_set=subject.is_set):
                context = context_of(entry, criterion)
                key = entry.wording, context, criterion.id
                if key not in verdicts:
                    answer, rationale, cites, terms, _, _ = found.get(criterion.id, no_rule)
                    verdicts[key] = Verdict.quickly(
                        digest(rater_id, rubric.version, subject.key, *key),
                        {
                            "rater": rater_id,
                            "rubric": rubric.version,
                            "subject": subject.key,
                            "wording": entry.wording,
                            "context": context,
                            "criterion": criterion.id,
                            "answer": answer,
                            "rationale": rationale,
                            "cites": cites,
                            "terms": terms,
                        },
                    )
            for finding in dict.fromkeys(f for f in found.values() if f.kind):
                failed = [name for name in found if found[name] is finding and rubric.find(name)]
                remark = _remark(finding, rubric, rater_id, subject.key, entry, failed)
                remarks[remark.id] = remark
        return Judged(list(verdicts.values()), list(remarks.values()))

    def on_arguments(self, subject: Subject, rubric: Rubric, rater_id: str) -> list[Remark]:
        found = self.arguments.on(subject.cluster) if subject.cluster else ()
        return [_remark(finding, rubric, rater_id, subject.key) for finding in found]

    def _on_labels(
        self, entries: Sequence[Entry], cluster: Cluster, rubric: Rubric
    ) -> list[Findings]:
        usage = WordUsage(self.index, cluster)
        labels = [entry.label.text for entry in entries]
        own: dict[str, Findings] = {}
        for entry in entries:
            if entry.wording not in own:
                own[entry.wording] = self._on_wording(usage, entry, labels, rubric)
        return [own[e.wording] | self._on_siblings(e, cluster, own[e.wording]) for e in entries]

    def _on_wording(
        self, usage: WordUsage, entry: Entry, labels: Sequence[str], rubric: Rubric
    ) -> Findings:
        if absent := no_label(entry.label):
            abstained = dict.fromkeys((*_CONTENT, *FORM_CRITERIA), unsure(absent.rationale))
            return abstained | dict.fromkeys(_FAILED_WITHOUT_A_LABEL, absent)
        found = self._on_content(usage, entry, labels) | dict(_on_form(entry.label, rubric))
        if has_debris(entry.label.text):
            said = t("A model's leftovers cannot be told from what the label claims.")
            found |= dict.fromkeys(_CLAIMS, unsure(said))
        return found

    def _on_siblings(self, entry: Entry, cluster: Cluster, own: Findings) -> Findings:
        text = entry.label.text
        if "DUPLICATE_SIBLING" in own:
            return {}
        if entry.context not in self._families:
            self._families[entry.context] = SiblingLabels(entry.family, self.index)
        family = self._families[entry.context]
        duplicate = distinct = family.duplicate(text)
        if not duplicate.fails and len(entry.family) > 1:
            if near := family.near_duplicate(text):
                duplicate, distinct = unsure(near.rationale), near
            elif cluster.parent and family.same(
                entry.arm.labels[cluster.parent].text, text, NEAR_OVERLAP
            ):
                distinct = failing(t("It has the same key words as its parent's label."))
            elif own["COV_MAIN_TOPIC"].fails or own["GENERIC_BUCKET"].fails:
                distinct = unsure(t("It differs from its siblings, but may not fit its cluster."))
        return {"DIST_SIBLING": distinct, "DUPLICATE_SIBLING": duplicate}

    def _on_content(self, usage: WordUsage, entry: Entry, labels: Sequence[str]) -> Findings:
        text = entry.label.text
        if reason := self._readability.why_not(usage, entry.arm, text):
            return dict.fromkeys(_CONTENT, unsure(reason))
        others = [label for label in labels if label != text]
        content = LabelChecks(usage, entry.label, entry.arm.cluster_ids, others)
        if not self._readability.has_word_lists(usage.cluster):
            said = t("In this language it can only tell whether the label's words are there.")
            return dict.fromkeys(_CONTENT, unsure(said)) | {"COV_MAIN_TOPIC": content.by_stems}
        self._coverages[usage.cluster.key, text] = LabelCoverage.of(content)
        found = {name: rule(content) for name, rule in _CONTENT.items()}
        if is_keyword_name(text):
            said = t("A list of key words claims no topic.")
            found |= dict.fromkeys(_CLAIMS, unsure(said))
        return found

    def _on_set(self, entry: Entry) -> Findings:
        family = SiblingLabels(entry.family, self.index)
        findings = {name: rule(family) for name, rule in _SET_FORM.items()}
        clusters = self.index.tree.levels[entry.subject.level]
        labels = {c: known for c in clusters if (known := self._coverage(entry.arm, c))}
        if not labels:
            said = t("No label of this list can be checked against its arguments.")
            return findings | dict.fromkeys(_SET_CONTENT, unsure(said))
        content = SetChecks(self.index, entry, labels)
        return findings | {name: rule(content) for name, rule in _SET_CONTENT.items()}

    def _coverage(self, arm: Arm, cluster: Cluster) -> LabelCoverage | None:
        """Usually known already, from judging the label by itself."""
        text = arm.labels[cluster.key].text
        if no_label(Label(text)):
            return LabelCoverage(main_topic=False, left_out=())
        if known := self._coverages.get((cluster.key, text)):
            return known
        usage, readability = WordUsage(self.index, cluster), self._readability
        if readability.why_not(usage, arm, text) or not readability.has_word_lists(cluster):
            return None
        return LabelCoverage.of(LabelChecks(usage, Label(text), arm.cluster_ids))


def _on_form(label: Label, rubric: Rubric) -> Iterator[tuple[str, Finding]]:
    faults = list(plain_faults(label))
    yield from ((str(fault.kind), fault) for fault in faults)
    if not is_keyword_name(label.text):
        yield "SCAN_LENGTH", (width := length(without_number(label.text)))
        # A rubric with no criterion on length counts it towards being fit to publish.
        faults += [width] * (width.fails and rubric.counted and not rubric.find("SCAN_LENGTH"))
    yield from (("REGISTER_OK", fault) for fault in faults[:1])


def _remark(
    finding: Finding,
    rubric: Rubric,
    rater_id: str,
    subject: str,
    entry: Entry | None = None,
    criteria: Sequence[str] = (),
) -> Remark:
    assert finding.kind
    wording = entry.wording if entry else ""
    context = entry.context if entry and finding.kind is RemarkKind.NEAR_DUPLICATE else ""
    return Remark(
        id=digest(rater_id, rubric.version, subject, wording, context, finding.kind),
        rater=rater_id,
        rubric=rubric.version,
        subject=subject,
        wording=wording,
        context=context,
        kind=finding.kind,
        priority=finding.priority,
        criteria=criteria,
        rationale=finding.rationale,
        cites=finding.cites,
        terms=finding.terms,
    )
