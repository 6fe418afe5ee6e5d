"""`selective_risk` with `method: sequential`: one test that may be read after every review."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from labeltui.contracts import outcome as say
from labeltui.contracts.outcome import Acceptance, Baseline, Count, Outcome, percent
from labeltui.contracts.sample import Sample
from labeltui.contracts.trial import Prediction
from labeltui.model.contract import STARS, Status
from labeltui.stats import risk
from labeltui.stats.looks import look_alpha
from labeltui.stats.risk import Candidate, allowed_errors
from labeltui.text.catalogue import sentences, t, tn
from labeltui.text.page import Block, Note, Table

if TYPE_CHECKING:
    from labeltui.contracts.kinds.selective_risk import SelectiveRisk

RiskSample: TypeAlias = Sample["SelectiveRisk"]
_Predictions = dict[str, Prediction]


class _Test(NamedTuple):
    name: str
    clusters: Mapping[str, Prediction]
    alpha: float
    result: risk.Certification

    @property
    def deciding(self) -> Candidate:
        return self.result.accepted or self.result.candidates[0]

    @property
    def is_selective(self) -> bool:
        """Whether its threshold leaves clusters out. Without confidences it never does."""
        return self.deciding.size < len(self.clusters)


def _class_of(sample: RiskSample, prediction: Prediction) -> str:
    """The class of a verdict, as stored and exported. `class_name` gives it in words."""
    if not sample.contract.per_class:
        return "all"
    if sample.schema.name == STARS:
        return str(min(prediction.values.values()))
    return "flagged" if any(map(sample.schema.objects, prediction.values.values())) else "fine"


def class_name(key: str) -> str:
    names = {"all": t("All clusters"), "flagged": t("Judged faulty"), "fine": t("Judged fine")}
    return names.get(key) or t("Judged {stars} of 5 stars", stars=key)


def by_class(sample: RiskSample, predictions: Mapping[str, Prediction]) -> dict[str, _Predictions]:
    classes: dict[str, _Predictions] = defaultdict(dict)
    for key, prediction in predictions.items():
        classes[_class_of(sample, prediction)][key] = prediction
    return classes


def _run(sample: RiskSample, population: Mapping[str, Prediction], alpha: float) -> list[_Test]:
    contract, classes = sample.contract, by_class(sample, population)
    # A class with no room for one error could pass only once all of it is reviewed, so it is
    # left to the reviewers. Its size depends on no review.
    large = {name: own for name, own in classes.items() if allowed_errors(len(own), contract.error)}
    tested = large or classes
    wrong = sample.wrong if population is sample.population else sample.wrong_of(population)
    tests = []
    for name, own in sorted(tested.items()):
        index = {key: position for position, key in enumerate(own)}
        drawn = zip(sample.draws, wrong, strict=True)
        result = risk.certify(
            [prediction.confidence for prediction in own.values()],
            [(index[draw.cluster], is_wrong) for draw, is_wrong in drawn if draw.cluster in index],
            error=contract.error,
            alpha=alpha / len(tested),
            min_coverage=contract.min_coverage or risk.MIN_COVERAGE,
        )
        tests.append(_Test(name, own, alpha / len(tested), result))
    return tests


def assess(sample: RiskSample) -> Outcome:
    contract, look = sample.contract, sample.numbers[sample.trial.id]
    alpha = look_alpha(contract.delta, look)
    tests = _run(sample, sample.population, alpha)
    met = all(test.result.met for test in tests)
    silent = met and all(t.result.met for t in _run(sample, sample.never_objecting, alpha))
    common = Outcome(
        Status.INSUFFICIENT,
        _tally(sample, tests),
        finding="",
        look=look,
        baseline=Baseline.of(sample, silent_passes=silent),
        details=_details(sample, tests),
        counts=_counts(sample, tests),
        figures={"classes": [_figures(test) for test in tests]},
    )
    for test in tests:
        if test.result.violated or test.result.infeasible:
            return _refuted(common, sample, test)
    return _met(common, sample, tests) if met else _undecided(common, sample, tests)


def _counts(sample: RiskSample, tests: list[_Test]) -> list[Count]:
    size = sum(test.deciding.size for test in tests)
    if size == len(sample.population):
        return []
    answered = sum(test.deciding.answered for test in tests)
    return [
        Count(size, t("Under test, going by the judge's confidence and the class of its verdict")),
        Count(answered, t("Of those, reviewed (the judge's errors are counted in these)")),
    ]


def _tally(sample: RiskSample, tests: list[_Test]) -> str:
    if not sample.draws:
        return t("No cluster of the random sample has been reviewed yet.")
    k, n = sum(test.deciding.wrong for test in tests), sum(test.deciding.answered for test in tests)
    if not any(test.is_selective for test in tests):
        return t("The judge was wrong in {k} of {n} reviewed clusters.", k=k, n=n)
    return t(
        "Where it is confident, the judge was wrong in {k} of {n} reviewed clusters.", k=k, n=n
    )


def _of_class(sample: RiskSample, test: _Test, text: str) -> str:
    return f"{class_name(test.name)}: {text}" if sample.contract.per_class else text


def _refuted(common: Outcome, sample: RiskSample, test: _Test) -> Outcome:
    violated = test.result.violated
    too_many = t("That is too many for a target of {error}.", error=percent(sample.contract.error))
    return common.but(
        status=Status.VIOLATED if violated else Status.INFEASIBLE,
        reason=_of_class(sample, test, sentences([_tally(sample, [test]), too_many])),
        finding=_of_class(sample, test, t("The judge is wrong too often for the target.")),
        next_step=say.stop_relying() if violated else say.improve_or_loosen(),
    )


def _met(common: Outcome, sample: RiskSample, tests: list[_Test]) -> Outcome:
    contract, chosen = sample.contract, [test.deciding for test in tests]
    unreviewed = sum(c.size - c.answered for c in chosen)
    most = sum(_wrong_at_most(c, contract.error) for c in chosen)
    sums = (
        _of_class(sample, test, _from_share_to_count(test.deciding, contract.error))
        for test in tests
        if test.deciding.answered < test.deciding.size
    )
    values = say.claim_values(sample)
    claim = tn(
        "With {confidence} confidence, {judge} is wrong about {what} in at most {most} "
        "of the {n} unreviewed cluster that it is sure of.",
        "With {confidence} confidence, {judge} is wrong about {what} in at most {most} "
        "of the {n} unreviewed clusters that it is sure of.",
        unreviewed,
        most=most,
        **values,
    )
    finding = tn(
        "{n} cluster is left to it, with at most {most} wrong ({confidence} sure).",
        "{n} clusters are left to it, with at most {most} wrong ({confidence} sure).",
        unreviewed,
        most=most,
        confidence=values["confidence"],
    )
    if not unreviewed:
        claim = t("{judge} met the target on {what}, and no cluster is left to it.", **values)
        finding = t("No cluster is left to the judge.")
    passed_at = max(_passed_at(sample, test) for test in tests)
    left = Count(unreviewed, t("Left to the judge with no review (the claim is about these)"))
    return common.but(
        status=Status.MET,
        counts=[*common.counts, *say.audits(sample, passed_at), left],
        claim=claim,
        reason=sentences([common.reason, *sums]),
        finding=finding,
        next_step=say.keep_auditing() if unreviewed else "",
        needed=0,
        figures={**common.figures, "unreviewed": unreviewed, "wrong_at_most": most},
        accepted={
            key: Acceptance(0, prediction)
            for test in tests
            for key, prediction in test.clusters.items()
            if prediction.level >= test.deciding.threshold
        },
        passed_at=passed_at,
    )


def _wrong_at_most(candidate: Candidate, error: float) -> int:
    """The most unreviewed clusters that can be wrong. The bound covers reviewed ones too."""
    allowed = allowed_errors(candidate.size, error)
    return min(allowed - candidate.wrong, candidate.size - candidate.answered)


def _from_share_to_count(candidate: Candidate, error: float) -> str:
    return tn(
        "{error} of {size} allows {allowed} wrong; {n} was found, so at most {most} of the other "
        "{rest}.",
        "{error} of {size} allows {allowed} wrong; {n} were found, so at most {most} of the other "
        "{rest}.",
        candidate.wrong,
        error=percent(error),
        size=candidate.size,
        allowed=allowed_errors(candidate.size, error),
        most=_wrong_at_most(candidate, error),
        rest=candidate.size - candidate.answered,
    )


def _passed_at(sample: RiskSample, test: _Test) -> int:
    own = [n for n, draw in enumerate(sample.draws, 1) if draw.cluster in test.clusters]
    return own[(test.result.candidates[0].passed_at or 1) - 1]


def _undecided(common: Outcome, sample: RiskSample, tests: list[_Test]) -> Outcome:
    error, needs, whole = sample.contract.error, [], False
    for test in (test for test in tests if not test.result.met):
        candidate = test.deciding
        left = candidate.size - len(candidate.outcomes)
        more = risk.draws_to_pass(candidate, error=error, alpha=test.alpha)
        whole |= more == left or not allowed_errors(candidate.size, error)
        # Scaled by the share of such clusters, so as not to reveal where they are in the order.
        share = left / sample.undrawn if left else 0
        needs.append(math.ceil(more / share) if more and share else sample.undrawn)
    needed = min(max(needs), sample.undrawn)
    if not needed:
        return common.but(next_step=say.answer_the_rest(sample), needed=sample.unanswered or None)
    too_small = t("The study is too small for this target: every cluster needs a review.")
    jumps = t(
        "The countdown jumps after a miss, because it takes many right verdicts to "
        "outweigh one wrong one. A skipped or unsure review counts as a miss."
    )
    step = too_small if whole else say.review_more(needed)
    return common.but(next_step=step, needed=needed, details=[*common.details, Note(jumps)])


def _figures(test: _Test) -> dict[str, object]:
    candidate = test.deciding
    return {
        "class": test.name,
        "alpha": test.alpha,
        "threshold": test.result.threshold,
        "clusters": candidate.size,
        "reviewed": candidate.answered,
        "wrong": candidate.wrong,
    }


def _details(sample: RiskSample, tests: list[_Test]) -> list[Block]:
    header = [t("Class"), t("Judge's confidence"), t("Clusters"), t("Wrong/reviewed"), t("Outcome")]
    rows = [
        [
            class_name(test.name),
            say.threshold_words(candidate.threshold),
            str(candidate.size),
            f"{candidate.wrong}/{candidate.answered}",
            _state(candidate),
        ]
        for test in tests
        for candidate in test.result.candidates
    ]
    blocks: list[Block] = [Table(header, rows, left=(0, 4))]
    if n := len(sample.population) - sum(len(test.clusters) for test in tests):
        blocks.append(Note(t("Left to reviewers, in classes too small to test: {n}.", n=n)))
    return blocks


def _state(candidate: Candidate) -> str:
    if candidate.refuted_at:
        return t("ruled out")
    return t("passed") if candidate.passed_at else t("undecided")
