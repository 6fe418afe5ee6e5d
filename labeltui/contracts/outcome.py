"""What a sample says about a contract, and the sentences that all kinds share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, NamedTuple

from labeltui.contracts.sample import FaultsCaught, Mistakes, Sample
from labeltui.contracts.schema import Schema
from labeltui.contracts.trial import Prediction
from labeltui.model.contract import FATAL, Status
from labeltui.text.catalogue import sentences, t, tn
from labeltui.text.page import Block


class Baseline(NamedTuple):
    """How a judge that never objects would do. Faults are rare, so it might pass too."""

    faults: FaultsCaught
    judge_wrong: int
    silent_wrong: int
    answered: int
    silent_passes: bool
    schema: Schema
    mistakes: Mistakes

    def lines(self) -> list[str]:
        faults = {"k": self.faults.caught, "n": self.faults.found, "what": self.schema}
        if self.schema.name == FATAL:
            tally = t("Serious faults caught in the random sample: {k} of {n}.", **faults)
        else:
            tally = t("Faults caught in the random sample, going by {what}: {k} of {n}.", **faults)
        wrong = {"k": self.silent_wrong, "n": self.answered}
        return [
            tally if self.faults.found else sentences([tally, t("Its reviews have found none.")]),
            t("A judge that never objects is wrong in {k} of {n} reviewed clusters.", **wrong),
        ]

    @classmethod
    def of(
        cls,
        sample: Sample,
        silent_passes: bool = False,
        said: Mapping[str, Prediction] | None = None,
    ) -> "Baseline":
        """`said` holds the verdicts that stand, where they are not all the first judge's."""
        silent = [wrong for wrong in sample.wrong_of(sample.never_objecting) if wrong is not None]
        faults = sample.faults(said or sample.population)
        wrong = sum(map(bool, sample.wrong_of(said) if said else sample.wrong))
        mistakes = sample.mistakes(said or sample.population)
        return cls(faults, wrong, sum(silent), len(silent), silent_passes, sample.schema, mistakes)


class Count(NamedTuple):
    """A number of clusters that a result quotes, with what it counts."""

    clusters: int
    what: str


class Acceptance(NamedTuple):
    tier: int
    prediction: Prediction


class NextMove(Enum):
    """What a next step has the user do, so that the app can offer a key for it."""

    REVIEW = auto()
    NEW_REVIEWER = auto()
    RUN_JUDGE = auto()
    IMPROVE_JUDGE = auto()
    EDIT = auto()
    ADD = auto()
    CERTIFICATE = auto()
    NONE = auto()


@dataclass(frozen=True)
class Outcome:
    status: Status
    reason: str
    next_step: str = ""
    claim: str = ""
    """What has been shown. Empty unless the contract is met."""
    finding: str | None = None
    """The reason with no arithmetic, for a first view. None if the reason itself will do."""
    remedy: NextMove | None = None
    """None if it follows from the status."""
    needed: int | None = None
    """About how many more reviews; None when reviews are not what is missing."""
    look: int | None = None
    baseline: Baseline | None = None
    details: Sequence[Block] = ()
    counts: Sequence[Count] = ()
    """Only those that are specific to the kind of contract."""
    figures: Mapping[str, Any] = field(default_factory=dict)
    """The numbers behind the sentences, for JSON."""
    accepted: Mapping[str, Acceptance] = field(default_factory=dict)
    """By cluster key."""
    passed_at: int = 0
    """How many draws the pass took. Later ones are audits."""

    def but(self, **changes: Any) -> "Outcome":
        if "reason" in changes:
            changes.setdefault("finding", None)
        return replace(self, **changes)


def read_so_far(sample: Sample, read: int) -> list[Count]:
    what = t("Sampled clusters behind the result, which takes in more only in steps")
    return [Count(read, what)] * (0 < read < len(sample.draws))


def audits(sample: Sample, passed_at: int) -> list[Count]:
    what = t("Sampled by the time the test passed (later reviews only keep watch on the judge)")
    return [Count(passed_at, what)] * (passed_at < len(sample.draws))


def percent(share: float) -> str:
    """Format a setting as exactly as the user wrote it."""
    return f"{share * 100:g}%"


def claim_values(sample: Sample) -> dict[str, object]:
    confidence = percent(sample.contract.confidence)
    return {"judge": sample.judge_names[0], "what": sample.schema, "confidence": confidence}


def threshold_words(threshold: float) -> str:
    return f"{threshold:.4g}+" if threshold else t("any")


def review_more(needed: int) -> str:
    return tn(
        "Review about {n} more cluster in random order.",
        "Review about {n} more clusters in random order.",
        needed,
    )


def answer_the_rest(sample: Sample) -> str:
    if sample.unanswered:
        return t("Answer the clusters that were skipped. No others are left.")
    return t("No cluster is left to review: the study is too small for this target.")


def improve_or_loosen() -> str:
    return t("Improve the judge, or loosen the target.")


def stop_relying() -> str:
    return t("Stop relying on this judge. Its verdicts are no longer accepted.")


def keep_auditing() -> str:
    return t("Nothing more is needed. Further reviews keep watch on the judge.")


def review_together(needed: int, people: int) -> str:
    return t(
        "Have {people} or more reviewers go on in random order: about {n} to go.",
        people=people,
        n=needed,
    )


def status_name(status: Status) -> str:
    return {
        Status.MET: t("passed"),
        Status.INSUFFICIENT: t("not decided yet"),
        Status.INFEASIBLE: t("did not pass"),
        Status.VIOLATED: t("pass withdrawn"),
        Status.STALE: t("out of date"),
    }[status]
