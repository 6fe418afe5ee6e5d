"""Asking a model which of two labels is better, with what a reviewer would be shown."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from labeltui.judges.labelling import DATA_RULE, cluster_material, siblings_block
from labeltui.judges.prompt import label_lines, tagged
from labeltui.judges.request import Request, chat, object_schema
from labeltui.model.judge import ModelConfig
from labeltui.model.lineup import Entry
from labeltui.model.preference import Choice, Context, Reason
from labeltui.model.tree import Tree

PAIR_PROMPT = """\
Two labels were written for the same cluster of public comments. Decide which is the better \
heading for it in a public report.

The better label names the cluster's main topics, claims nothing that the arguments do not say, \
stands apart from its siblings, and is quick to read. Dropping a major topic is worse than being \
long. Judge by what you are shown. The order of the two labels means nothing."""

_REPLY_RULE = (
    " Reply in JSON. Give a short `rationale` first, in the language of the labels, then the"
    " `reasons` that apply, then the `winner`: `first`, `second`, `tie` if they are equally good,"
    " or `unsure` if you cannot tell."
)
_WINNERS = {
    "first": Choice.LEFT,
    "second": Choice.RIGHT,
    "tie": Choice.TIE,
    "unsure": Choice.UNSURE,
}
_SCHEMA = object_schema(
    rationale={"type": "string", "maxLength": 500},
    reasons={
        "type": "array",
        "items": {"type": "string", "enum": [reason.value for reason in Reason]},
        "maxItems": len(Reason),
    },
    winner={"type": "string", "enum": list(_WINNERS)},
)


class PairReply(BaseModel):
    rationale: str
    reasons: list[str] = []
    winner: Literal["first", "second", "tie", "unsure"]

    @property
    def choice(self) -> Choice:
        return _WINNERS[self.winner]

    @property
    def tags(self) -> list[str]:
        return [reason.value for reason in Reason if reason in self.reasons]


def pair_request(
    llm: ModelConfig,
    prompt: str,
    tree: Tree,
    entries: Sequence[Entry],
    context: Context,
    positions: Sequence[int],
) -> Request:
    with_arguments = context is Context.REPRESENTATIVES
    cluster = tree.by_key[entries[0].subject.key]
    blocks = cluster_material(tree, cluster, positions) if with_arguments else []
    for place, entry in zip(("first", "second"), entries, strict=True):
        label, description = label_lines(entry.label)
        blocks.append(tagged(place, [label, description] if with_arguments else [label]))
        if context is Context.SIBLINGS:
            blocks.append(siblings_block(f"siblings_of_{place}", entry))
    return Request(llm, chat(prompt + DATA_RULE + _REPLY_RULE, "\n".join(blocks)), _SCHEMA, 120)
