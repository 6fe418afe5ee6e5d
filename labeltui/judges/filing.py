"""Asking a model to file arguments under labels. It is never told an argument's cluster."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from pydantic import BaseModel

from labeltui.judges.labelling import DATA_RULE
from labeltui.judges.prompt import tagged
from labeltui.judges.request import Request, as_data, chat, object_schema
from labeltui.model.filing import MOST_PICKS
from labeltui.model.judge import ModelConfig
from labeltui.text.catalogue import t

FILING_PROMPT = """\
A report sorts public comments, called arguments, under headings, called labels. Take each \
argument by itself, and imagine its author skimming the labels: under which would they look for \
it, and feel that their point had been heard?
- A broader label counts if it fairly includes the point.
- Vague words, such as "various issues", include nothing.
- A label that reverses or softens the stance, such as praise for a complaint, does not count.
- A shared word is not enough, and an argument may well fit no label."""
_REPLY_RULE = (
    ' Reply in JSON, as {"filings": {"1": ["L3", "L1"], "2": []}}: for every argument\'s number,'
    f" at most {MOST_PICKS} labels, the best first, or none."
)
_REPLY_TOKENS = 10


class _Reply(BaseModel):
    filings: dict[str, list[str]]


class FilingForm(NamedTuple):
    """What one call asks, which is all that reading its reply takes."""

    label_list: str
    shown: Sequence[int]
    """For L1, L2 and so on, the label's place in the list."""
    arguments: Sequence[str]

    @classmethod
    def of(cls, details: Mapping[str, Any]) -> Self:
        return cls(*(details[name] for name in cls._fields))

    def request(
        self, llm: ModelConfig, prompt: str, labels: Sequence[str], texts: Mapping[str, str]
    ) -> Request:
        """The labels come before the arguments, so that an endpoint can cache the opening."""
        names = self._names
        listed = (f"{name}: {as_data(labels[place])}" for name, place in names.items())
        numbered = (f"[{n}] {as_data(texts[key])}" for n, key in enumerate(self.arguments, 1))
        material = "\n".join([tagged("labels", listed), tagged("arguments", numbered)])
        picks = {"type": "array", "items": {"type": "string", "enum": list(names)}}
        each = {str(n + 1): {"$ref": "#/$defs/picks"} for n in range(len(self.arguments))}
        schema = object_schema(filings=object_schema(**each))
        schema["$defs"] = {"picks": picks | {"maxItems": MOST_PICKS}}
        messages = chat(prompt + DATA_RULE + _REPLY_RULE, material)
        return Request(llm, messages, schema, _REPLY_TOKENS * len(each))

    @property
    def _names(self) -> dict[str, int]:
        return {f"L{number}": place for number, place in enumerate(self.shown, 1)}

    def parse(self, reply: str) -> dict[str, list[int]]:
        """The picks for each argument. A gap or an unknown label is a ValueError, never "none"."""
        given, names, picks = _Reply.model_validate_json(reply).filings, self._names, {}
        for number, key in enumerate(self.arguments, 1):
            if (named := given.get(str(number))) is None:
                raise ValueError(t("argument {n} is missing", n=number))
            if not names.keys() >= set(named):
                raise ValueError(t("argument {n} has an unknown label", n=number))
            picks[key] = [names[name] for name in dict.fromkeys(named)][:MOST_PICKS]
        return picks
