"""The settings of an LLM judge."""

from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import urlsplit

MAX_REPEATS = 50


@dataclass(frozen=True, kw_only=True)
class ModelConfig:
    """An endpoint and a model. Parameters left as None are not sent."""

    model: str
    base_url: str
    temperature: float | None = None
    max_tokens: int | None = None
    reasoning_effort: str | None = None
    logprobs: bool = False
    window: int | None = None
    """The model's context window in tokens, where the endpoint does not say."""
    schema_in_prompt: bool = False
    """For endpoints that ignore `response_format`."""
    price: tuple[float, float] | None = None
    """Dollars per million input and output tokens, in place of the listed price."""

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).netloc


class Mode(StrEnum):
    LISTWISE = "listwise"
    """One call for a cluster, with all its labels."""
    POINTWISE = "pointwise"
    """One call for a label."""
    PER_CRITERION = "per-criterion"
    """One call for a cluster and criterion."""


class AxesFrom(StrEnum):
    REPLY = "reply"
    """The judge lists them first, in the reply that holds its verdicts."""
    BUILTIN = "builtin"
    CALL = "call"
    """A call of its own, which sees no label."""


@dataclass(frozen=True, kw_only=True)
class JudgeConfig:
    name: str
    llm: ModelConfig
    prompt: str = ""
    """The instructions. If empty, the bundled ones."""
    rubric: str = ""
    """If empty, the study's current rubric."""
    mode: Mode = Mode.LISTWISE
    separate: tuple[str, ...] = ()
    """Criteria that are asked in calls of their own."""
    scope: str = "all"
    count: int | None = None
    axes: AxesFrom = AxesFrom.REPLY
    repeats: int = 1
    seed: int = 0
    examples: tuple[str, ...] = ()
    """The keys of the subjects whose reviews are in `example_text`."""
    example_text: str = ""
