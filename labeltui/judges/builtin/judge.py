"""Which rule answers which criterion, and when the judge abstains."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from labeltui.evidence.index import index_of
from labeltui.evidence.phrases import is_unlabelled
from labeltui.judges.builtin import form
from labeltui.judges.builtin.content import Content
from labeltui.judges.builtin.evidence import Evidence
from labeltui.judges.builtin.finding import Finding, failing, unsure
from labeltui.model.ids import digest
from labeltui.model.lineup import Entry
from labeltui.model.rater import BUILTIN, Rater, Role
from labeltui.model.rubric import Rubric
from labeltui.model.tree import Tree
from labeltui.model.verdict import Verdict, context_of
from labeltui.text.catalogue import t

RULES_VERSION = 1
"""Raise it with any change to the rules or the word lists: verdicts are stored under it."""

FEWEST_ARGUMENTS = 5

_CONTENT_RULES: dict[str, Callable[[Content], Finding]] = {
    "COV_MAIN_TOPIC": Content.main_topic,
    "COV_TOP_AXES": Content.top_axes,
    "GROUND_LABEL": Content.grounded,
    "UNSUPPORTED_AXIS": Content.unsupported,
    "MISSING_VISIBLE_AXIS": Content.missing_axis,
    "GENERIC_BUCKET": Content.generic,
}
CONTENT_CRITERIA = frozenset(_CONTENT_RULES)


def builtin_rater() -> Rater:
    config = {"rules": RULES_VERSION}
    return Rater(id=digest(BUILTIN, RULES_VERSION), name=BUILTIN, role=Role.BUILTIN, config=config)


def knows(rubric: Rubric) -> bool:
    return not rubric.weighted and any(map(rubric.find, CONTENT_CRITERIA))


class BuiltinJudge:
    def __init__(self, tree: Tree) -> None:
        self._index = index_of(tree)
        self._family = lru_cache(maxsize=64)(form.Family)

    def verdicts(self, entries: Sequence[Entry], rubric: Rubric, rater_id: str) -> list[Verdict]:
        """For the entries of one subject: one verdict for each wording, context and criterion."""
        verdicts = {}
        for entry in entries:
            found = self._findings(entry)
            for c in rubric.criteria(for_set=entry.subject.is_set):
                f = found.get(c.id) or unsure(t("Counting words cannot settle this."))
                verdicts[entry.wording, context_of(entry, c), c.id] = Verdict.on(
                    entry,
                    c,
                    f.answer,
                    rater=rater_id,
                    rubric=rubric.version,
                    rationale=f.rationale,
                    cites=f.cites,
                    terms=f.terms,
                )
        return list(verdicts.values())

    def _findings(self, entry: Entry) -> dict[str, Finding]:
        family, cluster = self._family(entry.family), entry.subject.cluster
        if cluster is None:
            return {
                "SET_DISTINCT_HEADINGS": family.distinct_headings(),
                "SET_NO_PREFIX_NOISE": family.prefix_noise(),
                "SET_DUPLICATE_PAIR": family.duplicate_pair(),
            }
        if is_unlabelled(entry.label.text):
            return dict.fromkeys(CONTENT_CRITERIA, failing(t("The cluster has no label.")))
        twin = family.duplicate(entry.label.text)
        found = {
            "SCAN_LENGTH": form.length(entry.label.text),
            "DUPLICATE_SIBLING": twin,
            "DIST_SIBLING": twin,
        }
        if cluster.size >= FEWEST_ARGUMENTS:
            content = Content(Evidence(self._index, cluster), entry.label)
            found |= {name: rule(content) for name, rule in _CONTENT_RULES.items()}
        return found
