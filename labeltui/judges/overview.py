"""Asking a model to check a report's overview against its clusters, or to write a new one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BaseModel

from labeltui.evidence.scope import sample_across_children
from labeltui.judges.labelling import DATA_RULE
from labeltui.judges.prompt import question_block, tagged
from labeltui.judges.request import Request, as_data, chat, object_schema
from labeltui.model.judge import ModelConfig
from labeltui.model.remark import Priority
from labeltui.model.tree import Cluster, Label, Tree
from labeltui.text.catalogue import t
from labeltui.text.safe import one_line, printable

_ABOUT = (
    "A report sorts public comments, called arguments, into clusters. <clusters> gives each with"
    " its share of all the arguments, its label, and as far as there is room its description, its"
    " parts and a few of its arguments. An overview stands at the head of the report, and many"
    " readers read nothing else.\n\n"
)
_CHECK = """\
Check each sentence of the overview in <sentences> by itself. Find the clusters that bear out each \
of its claims, and add up their shares before you accept a word such as "most" or "many". A fair \
summary in other words is backed, and so is a sentence that claims nothing. Fluent wording proves \
nothing.
Reply in JSON. Under each sentence's number, in this order:
- words: the part that the clusters do not bear out, quoted exactly; empty if there is none.
- reason: one short sentence in the overview's language on what the clusters say instead; empty if \
it is backed.
- verdict: "unbacked" if it names a subject, a demand or a stance that no cluster has, or reverses \
one; "overstated" if it makes one larger or more certain than it is; else "backed"."""
_DRAFT = """\
Write that overview, in the language of the labels: one paragraph of at most {sentences} sentences \
for a general reader. Take the clusters from the largest down, in concrete words, and leave out \
none with a tenth of the arguments or more. Keep their stance, criticism included. Say "most" only \
of over half. Add nothing that the clusters do not say, draw no conclusion of your own, name no \
private person, and do not speak of clusters or labels. Reply in JSON, with `overview`."""

_Verdict = Literal["backed", "overstated", "unbacked"]
_PRIORITIES = {"backed": Priority.FINE, "overstated": Priority.LOOK, "unbacked": Priority.CHANGE}
MOST_DETAIL = 40
"""How many clusters are shown with more than their labels."""
_MOST_CLUSTERS, _MOST_PARTS, _EXAMPLES, _LONGEST_EXAMPLE = 400, 200, 6, 200
_DRAFT_SENTENCES = 5


def _clusters_block(tree: Tree, labels: Mapping[str, Label], detail: int) -> str:
    def largest(clusters: Sequence[Cluster]) -> list[Cluster]:
        return sorted(clusters, key=lambda cluster: (-cluster.size, cluster.key))

    top = largest(tree.levels[1])
    total = len({index for cluster in top for index in cluster.members})
    parts = set(largest(tree.levels.get(2, ()))[: _MOST_PARTS * detail // MOST_DETAIL])

    def lines(cluster: Cluster, *, in_detail: bool) -> Iterator[str]:
        text, description = labels[cluster.key]
        yield f"- ({cluster.size / total:.1%}) {as_data(text)}"
        if in_detail:
            yield from [f"  description: {as_data(description)}"] * bool(description)
            for child in filter(parts.__contains__, largest(tree.children(cluster.key))):
                yield f"  part: ({child.size / total:.1%}) {as_data(labels[child.key].text)}"
            for position in sample_across_children(tree, cluster, _EXAMPLES):
                example = tree.arguments[cluster.members[position]][:_LONGEST_EXAMPLE]
                yield f"  argument: {as_data(example)}"

    shown = list(enumerate(top[:_MOST_CLUSTERS]))
    every = (line for place, cluster in shown for line in lines(cluster, in_detail=place < detail))
    return tagged("clusters", every, f'shown="{len(shown)} of {len(top)}" arguments="{total}"')


def check_request(
    llm: ModelConfig, tree: Tree, labels: Mapping[str, Label], sentences: Sequence[str], detail: int
) -> Request:
    numbered = [f"[{number}] {as_data(each)}" for number, each in enumerate(sentences, 1)]
    blocks = [*question_block(tree), _clusters_block(tree, labels, detail)]
    text = {"type": "string", "maxLength": 400}
    verdict = {"type": "string", "enum": list(get_args(_Verdict))}
    each = {str(n + 1): {"$ref": "#/$defs/sentence"} for n in range(len(sentences))}
    schema = object_schema(sentences=object_schema(**each))
    schema["$defs"] = {"sentence": object_schema(words=text, reason=text, verdict=verdict)}
    messages = chat(
        _ABOUT + _CHECK + DATA_RULE, "\n".join([*blocks, tagged("sentences", numbered)])
    )
    return Request(llm, messages, schema, 60 * len(sentences))


def draft_request(
    llm: ModelConfig, tree: Tree, labels: Mapping[str, Label], detail: int
) -> Request:
    """The present overview is not shown, so that its faults cannot be copied."""
    material = "\n".join([*question_block(tree), _clusters_block(tree, labels, detail)])
    messages = chat(_ABOUT + _DRAFT.format(sentences=_DRAFT_SENTENCES) + DATA_RULE, material)
    schema = object_schema(overview={"type": "string", "minLength": 1, "maxLength": 2000})
    return Request(llm, messages, schema, 400)


class SentenceVerdict(BaseModel):
    words: Annotated[str, AfterValidator(one_line)] = ""
    reason: Annotated[str, AfterValidator(one_line)] = ""
    verdict: _Verdict

    @property
    def priority(self) -> Priority:
        return _PRIORITIES[self.verdict]


class _Checked(BaseModel):
    sentences: dict[str, SentenceVerdict]


class _Drafted(BaseModel):
    overview: str


def parse_check(reply: str, count: int) -> list[SentenceVerdict]:
    """A sentence that is left out is a ValueError, never a pass."""
    given = _Checked.model_validate_json(reply).sentences
    if missing := [n for n in range(1, count + 1) if str(n) not in given]:
        raise ValueError(t("sentence {n} is missing", n=missing[0]))
    return [given[str(n + 1)] for n in range(count)]


def parse_draft(reply: str) -> str:
    if not (text := printable(_Drafted.model_validate_json(reply).overview).strip()):
        raise ValueError(t("the overview is empty"))
    return text
