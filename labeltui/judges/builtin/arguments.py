"""Checks of the arguments themselves, which hold whatever a cluster is called."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property

from labeltui.evidence.index import TermIndex
from labeltui.evidence.personal import contacts_in, may_name, names_in
from labeltui.judges.builtin.finding import Finding, remarkable
from labeltui.judges.builtin.junk import is_refusal, is_test_post
from labeltui.model.remark import FlaggedArguments, Priority, RemarkKind
from labeltui.model.source import are_people
from labeltui.model.tree import Cluster
from labeltui.text.catalogue import later, t

_FEWEST_FOR_RESPONDENTS = 5
_MOST_TERMS = 20
_SAID = {
    RemarkKind.JUNK: later(
        "Not an opinion: {k} of {n} arguments (a test post, a model's refusal or its prompt's"
        " example)."
    ),
    RemarkKind.CONTACT: later("An e-mail address or a phone number is in {k} of {n} arguments."),
    RemarkKind.NAME: later("A person is named in {k} of {n} arguments."),
}


class ArgumentChecks:
    """`respondents` is by the members of the clusters that it is asked about.

    `echoes` are texts from the extraction prompt."""

    def __init__(
        self, index: TermIndex, respondents: Sequence[str] = (), echoes: Collection[str] = ()
    ) -> None:
        self._index, self._respondents, self._echoes = index, respondents, frozenset(echoes)
        self.tree = index.tree
        """It may number its arguments otherwise than an equal tree does."""
        # By top cluster, so that a run on part of the tree checks only that part.
        self._flagged_under = cache(lambda top: self._flagged_among(top.members))

    @cached_property
    def flagged(self) -> FlaggedArguments:
        return self._flagged_among(range(len(self.tree.arguments)))

    @cached_property
    def _naming(self) -> set[int]:
        return set(self._index.corpus.naming)

    @cached_property
    def _texts(self) -> list[str]:
        return list(self.tree.arguments)

    def _flagged_among(self, numbers: Iterable[int]) -> FlaggedArguments:
        found: dict[RemarkKind, dict[int, Sequence[str]]] = {kind: {} for kind in _SAID}
        naming, texts = self._naming, self._texts
        for number in numbers:
            text = texts[number]
            if text in self._echoes or is_test_post(text) or is_refusal(text):
                found[RemarkKind.JUNK][number] = ()
            if contacts := contacts_in(text):
                found[RemarkKind.CONTACT][number] = contacts
            if (number in naming or may_name(text)) and (names := names_in(text)):
                found[RemarkKind.NAME][number] = names
        return found

    def on(self, cluster: Cluster) -> Iterator[Finding]:
        """A few flagged arguments are listed once, with the smallest cluster that holds them."""
        cluster = self.tree.by_key[cluster.key]
        members, n = cluster.members, cluster.size
        for kind, flagged in self._flagged_under(self.tree.top_of(cluster)).items():
            if flagged.keys().isdisjoint(members):
                continue
            own = {p: member for p, member in enumerate(members) if member in flagged}
            below = {m for child in self.tree.children(cluster.key) for m in child.members}
            mostly_junk = kind is RemarkKind.JUNK and 2 * len(own) > n
            if mostly_junk or not below.issuperset(own.values()):
                terms = dict.fromkeys(word for member in own.values() for word in flagged[member])
                priority = Priority.CHANGE if mostly_junk else Priority.LOOK
                said = t(_SAID[kind], k=len(own), n=n)
                yield remarkable(kind, priority, said, own, list(terms)[:_MOST_TERMS])
        yield from self._few_respondents(cluster)

    @cached_property
    def _many_respondents(self) -> bool:
        return are_people(self._respondents, self.tree)

    def _few_respondents(self, cluster: Cluster) -> Iterator[Finding]:
        if cluster.size < _FEWEST_FOR_RESPONDENTS or not self._many_respondents:
            return
        people = Counter(self._respondents[member] for member in cluster.members)
        if len(people) <= 2 and "" not in people:
            said = t("All {n} arguments come from two respondents.", n=cluster.size)
            if len(people) == 1:
                said = t("All {n} arguments come from one respondent.", n=cluster.size)
            yield remarkable(RemarkKind.FEW_RESPONDENTS, Priority.LOOK, said)
