"""What every kind of contract has. A kind is a subclass in `kinds`, named in `registry`."""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields
from typing import TYPE_CHECKING, Any, ClassVar, Self

from labeltui.contracts.schema import Schema
from labeltui.model.contract import FATAL, RetestPolicy
from labeltui.model.rubric import Rubric
from labeltui.text.catalogue import later

if TYPE_CHECKING:
    from labeltui.contracts.examiner import Examiner
    from labeltui.contracts.outcome import Outcome
    from labeltui.contracts.sample import Round, Sample


def option(
    default: Any,
    title: str,
    about: str,
    *,
    share: bool = False,
    decimal: bool = False,
    words: Mapping[str | None, str] | None = None,
    **limits: float,
) -> Any:
    """Declare a key of a contract. The file format, form and certificate are built from it.

    `title`, `about` and the `words` for its values (None for unset) come from `later`. A `share`
    may be written as a percentage, and shows as one unless it is `decimal`. `limits` are `gt`,
    `ge`, `lt` and `le`.
    """
    facts = {"title": title, "about": about, "share": share, "limits": limits}
    facts |= {"in_percent": share and not decimal, "words": words or {}}
    return field(default=default, metadata=facts)


def tolerance_option() -> Any:
    about = later("How far a score may be from yours and still count as right.")
    return option(None, later("Allowed difference"), about, share=True, ge=0, lt=1)


@dataclass(frozen=True, kw_only=True)
class Contract:
    """A claim about a judge's verdicts. A subclass adds its own keys as fields."""

    kind: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]
    is_test: ClassVar[bool] = False
    """A test can pass or fail, and each look makes the next stricter. The other kinds estimate."""
    accepts: ClassVar[bool] = False
    """Whether it helps decide which of a judge's verdicts stand without a review."""
    can_go_stale: ClassVar[bool] = True
    suggested: ClassVar[Mapping[str, Any]] = {}
    """Values that the form starts with, for keys that have no default."""

    id: str = option(MISSING, later("Name"), later("The contract's name."))
    schema: str = option(
        FATAL, later("Compared on"), later("What the judge and the reviewers are compared on.")
    )
    confidence: float = option(
        0.9,
        later("How sure"),
        later("How sure the claim must be. Higher takes more reviews."),
        share=True,
        ge=0.5,
        lt=1,
    )
    judge: tuple[str, ...] = option(
        (),
        later("Judge"),
        later("The judge to test. Until an LLM judge is run, the built-in one stands in."),
        words={None: later("the first LLM judge that is run")},
    )
    """Judges by name. Several are a cascade, cheapest first."""
    arm: str | None = option(
        None,
        later("Arm"),
        later("The arm (one set of labels) to test the judge on."),
        words={None: later("all that were imported")},
    )
    level: int | None = option(
        None,
        later("Level"),
        later("The level of clusters to test on. Spot checks use the top one unless you choose."),
        words={None: later("all")},
    )
    overlap: float = option(
        0.0,
        later("Reviewed by several"),
        later("The share of the random sample that several reviewers answer."),
        share=True,
        ge=0,
        le=1,
    )
    overlap_k: int = option(
        3, later("Reviewers on each"), later("How many reviewers answer each of those."), ge=2
    )
    budget: int | None = option(
        None, later("Review limit"), later("The most reviews that the contract may ask for.")
    )

    def target(self, judge: str, schema: Schema) -> str:
        """What the contract sets out to show, as a plain statement."""
        raise NotImplementedError

    def assess(self, sample: "Sample[Self]", examiner: "Examiner") -> "Outcome":
        """What the reviews so far say about the claim."""
        raise NotImplementedError

    def next_round(self, sample: "Sample[Self]", look: int, policy: RetestPolicy) -> "Round | None":
        """The round to record now, for a kind that reads its sample only at set times."""
        return None

    def passed_on(self, sample: "Sample[Self]", tier: int) -> list[str]:
        """The clusters that a later judge of a cascade has to be asked about."""
        return []

    def checked(self) -> Self:
        """The contract as it is saved. Raises ValueError if its keys do not fit together."""
        return self

    @property
    def in_rounds(self) -> bool:
        """Whether it is tested in rounds, each a look, rather than after every review."""
        return False

    @property
    def allows_cascade(self) -> bool:
        return False

    @property
    def team_size(self) -> int:
        """How many reviewers must answer each draw. 0 if one is enough."""
        return 0

    @property
    def needs_everyone(self) -> bool:
        """Whether every reviewer must answer each draw."""
        return False

    @property
    def keys_in_use(self) -> list[str]:
        """The kind's own keys that affect the claim."""
        return self.own_keys()

    @property
    def delta(self) -> float:
        return 1 - self.confidence

    @classmethod
    def own_keys(cls) -> list[str]:
        """The keys that the kind adds. Studies hash a test's in this order, so never reorder."""
        return [key.name for key in fields(cls)[len(fields(Contract)) :]]

    def schema_on(self, rubric: Rubric) -> Schema:
        return Schema(self.schema, rubric, getattr(self, "tolerance", None))

    def as_json(self) -> dict[str, Any]:
        """The keys that differ from their defaults."""
        data = {f.name: v for f in fields(self) if (v := getattr(self, f.name)) != f.default}
        if self.judge:
            data["judge"] = list(self.judge)
        return {"id": self.id, "kind": self.kind, **data, "schema": self.schema}
