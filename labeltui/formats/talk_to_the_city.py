"""Talk to the City, in its three shapes: flat, tree and v0.2, alone or in a saved page."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, Field

from labeltui.formats import pages
from labeltui.formats.clustering import Clustering, Group
from labeltui.formats.json_data import Id, JsonModel, Many, Text, list_in, parse_each, text_at
from labeltui.formats.places import Location
from labeltui.formats.reader import Source
from labeltui.model.source import Output
from labeltui.model.tree import Label

_LISTS = {"clusters": "cluster_id", "tree": "topicName", "topics": "subtopics"}
"""Each shape's list of topics, with a key that tells its items from those of other formats."""


def _named(*names: str, **options: Any) -> Any:
    return Field(validation_alias=AliasChoices(*names), **options)


class _Topic(JsonModel):
    id: Id = _named("cluster_id", "id", default="")
    label: Text = _named("title", "cluster", "subtopicName", "topicName")
    description: Text = _named(
        "description", "takeaways", "subtopicShortDescription", "topicShortDescription", default=""
    )
    subtopics: Many[Any] = Field(default_factory=list)
    claims: Many[Any] = _named("claims", "arguments", default_factory=list)


class _Claim(JsonModel):
    id: Id = _named("arg_id", "claimId", "id", default="")
    text: Text = _named("claim", "argument", "title")
    comment: Any = _named("comment_id", "commentId", default=None)
    similar: Many[Any] = _named("duplicates", "similarClaims", default_factory=list)


def _page_result(data: object) -> object:
    """The report in a site's `index.json`, or in the data of its `index.html`."""
    data = data.get("props", data) if isinstance(data, dict) else None
    for key in ("pageProps", "result"):
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _unwrapped(data: object) -> object:
    data = _page_result(data) or data
    inner = data.get("data") if isinstance(data, dict) else data
    if isinstance(inner, list) and len(inner) == 2 and isinstance(inner[0], str):
        return inner[1]
    return inner if isinstance(inner, dict) else data


def _list_of_topics(data: object) -> str:
    for name, mark in _LISTS.items():
        items = data.get(name) if isinstance(data, dict) else None
        for item in items if isinstance(items, list) else ():
            if isinstance(item, dict) and mark in item and {"arguments", "subtopics"} & item.keys():
                return name
    return ""


def recognises(data: object) -> bool:
    return bool(_list_of_topics(_unwrapped(data)))


def _page_data(source: Source) -> object:
    return pages.embedded_data(source.text, source.path) if source.may_be_page else None


def is_page(source: Source) -> bool:
    return recognises(source.derived(_page_data))


def read_page(source: Source) -> list[Output]:
    return [read(source.derived(_page_data), source.path, source.text)]


def read(data: object, path: Path, page: str = "") -> Output:
    is_site, data = bool(_page_result(data)), _unwrapped(data)
    question = text_at(data, "config.question", "question", "title")
    arm = pages.site_name(path, question, page) if is_site else ""
    clustering = Clustering(path, "Talk to the City", arm)
    clustering.question = question
    clustering.intro = text_at(data, "config.intro", "description")
    clustering.model = text_at(data, "config.labelling.model", "config.model")
    name = _list_of_topics(data)
    _add_topics(clustering, list_in(data, name, path), name, None)
    return clustering.output()


def _add_topics(
    clustering: Clustering, items: Iterable[object], field: str, parent: Group | None
) -> None:
    for where, topic in parse_each(_Topic, items, clustering.source, field):
        # Subtopics may be numbered anew in each topic; top-level ids have to be unique.
        cluster_id = topic.id if topic.id and not parent else clustering.free_id(topic.id, parent)
        label = Label(topic.label, topic.description)
        group = clustering.add_cluster(where, cluster_id, [label], parent)
        here = f"{field}[{where.number}]"
        claims = "arguments" if field == "clusters" else "claims"
        for place, claim in _claims(topic.claims, clustering.source, f"{here}.{claims}"):
            claim_id = claim.id and f"{claim.id} {claim.text}"
            person = str(claim.comment) if isinstance(claim.comment, str | int) else ""
            clustering.add_argument(
                place, claim.text, [group], claim_id, source_id=claim.id, respondent=person
            )
        _add_topics(clustering, topic.subtopics, f"{here}.subtopics", group)


def _claims(
    items: Iterable[object], source: object, field: str
) -> Iterator[tuple[Location, _Claim]]:
    """Every claim, including those merged into a similar one."""
    pending = [(items, field)]
    while pending:
        items, field = pending.pop()
        for where, claim in parse_each(_Claim, items, source, field):
            yield where, claim
            if similar := [item for item in claim.similar if isinstance(item, dict)]:
                pending.append((similar, f"{field}[{where.number}].similar"))
