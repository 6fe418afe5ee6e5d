"""What an arm's source said of its arguments: their ids, respondents, and those left out."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from labeltui.model.source import SourceFacts, are_people
from labeltui.model.tree import Arm
from labeltui.study.core import Study


class SourcedArgument(NamedTuple):
    """An unknown id or respondent is empty."""

    text: str
    id: str = ""
    respondent: str = ""


class SourcedArguments(NamedTuple):
    clustered: Sequence[SourcedArgument]
    """By index in the tree."""
    unclustered: Sequence[SourcedArgument]


def source_facts(study: Study, arm: Arm) -> SourceFacts | None:
    # Several sources can have the same tree, and some say more than others.
    return max(
        study.store.source_facts.find(tree=arm.tree),
        key=lambda f: (len(f.unclustered) == arm.unclustered, any(f.ids), any(f.respondents), f.at),
        default=None,
    )


def sourced_arguments(study: Study, arm: Arm) -> SourcedArguments:
    """A study in format 1 knows only the clustered texts, until its source is imported again."""
    tree = study.tree(arm.tree)
    clustered = list(map(SourcedArgument, tree.arguments))
    facts = source_facts(study, arm)
    if facts is None:
        return SourcedArguments(clustered, [])
    for index, *known in zip(tree.content_order(), facts.ids, facts.respondents, strict=True):
        clustered[index] = SourcedArgument(clustered[index].text, *known)
    return SourcedArguments(clustered, [SourcedArgument(*each) for each in facts.unclustered])


def respondents_of(study: Study, arm: Arm) -> Sequence[str]:
    """Who gave each argument, by its index. Empty if the source does not tell people apart."""

    def read() -> Sequence[str]:
        facts, tree = source_facts(study, arm), study.tree(arm.tree)
        ids = facts.respondents_in(tree) if facts else []
        return ids if are_people(ids, tree) else []

    return study.reader((respondents_of, arm.tree, study.store.source_facts.count()), read)


def people_among(respondents: Sequence[str], members: Iterable[int]) -> int | None:
    """How many people gave these arguments. None unless that is known of each."""
    people = {respondents[index] for index in members} if respondents else {""}
    return None if "" in people else len(people)
