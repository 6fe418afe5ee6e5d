"""The certificate: what was tested, on which sample, and what is not claimed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from labeltui.contracts.acceptance import AcceptancePolicy
from labeltui.contracts.examiner import Examiner
from labeltui.contracts.sample import Sample
from labeltui.contracts.schema import Schema
from labeltui.model.contract import Reliance
from labeltui.model.ids import digest, now
from labeltui.model.rubric import Rubric
from labeltui.study.certifying import recorded_tests
from labeltui.study.core import Study
from labeltui.text import markdown
from labeltui.text.catalogue import listed, t
from labeltui.text.page import Table
from labeltui.text.safe import json_text
from labeltui.views.contract_terms import explained_terms
from labeltui.views.contracts import ContractView, contract_views

Row = dict[str, Any]


def certificate_text(study: Study, *, as_json: bool = False) -> str:
    examiner = recorded_tests(study)
    current, earlier = contract_views(study), ContractView.all(examiner.earlier_results())
    data = {
        "study": study.name,
        "study_id": study.id,
        "made": _time(now()),
        "original": not study.is_copy,
        "contracts": [_described(study, result) for result in current],
        "earlier_tests": [_described(study, result) for result in earlier],
        "accepted": _accepted(examiner),
        "sampling": _sampling(),
        "not_claimed": _not_claimed(),
    }
    if as_json:
        return json_text(data, indent=2) + "\n"
    return "\n\n".join(_markdown(data, current, earlier, study.rubric)) + "\n"


def _time(nanoseconds: int) -> str:
    return datetime.fromtimestamp(nanoseconds // 10**9, UTC).isoformat()


def _described(study: Study, result: ContractView) -> Row:
    facts = _provenance(study, result.sample) if result.sample else None
    return result.as_json() | {"terms": result.contract.as_json(), "test": facts}


def _provenance(study: Study, sample: Sample) -> Row:
    trial, raters = sample.trial, study.all_raters()
    references = {(next(iter(d.answers)), d.cluster) for d in sample.draws if d.answers}
    reviewers = sorted({person for draw in sample.draws for person in draw.answers})
    criteria = {criterion.id for criterion in sample.schema.criteria}
    bulk = {
        (verdict.rater, verdict.subject)
        for person in reviewers
        for verdict in study.store.verdicts.find(rater=person, rubric=trial.rubric, bulk=True)
        if verdict.criterion in criteria
    }
    return {
        "started": _time(trial.start.at),
        "judges": [
            {"tier": tier, "name": judge.name, "model": judge.config.get("model"), "hash": judge.id}
            for tier, judge in enumerate(map(raters.__getitem__, trial.judges), 1)
        ],
        "rubric": {"version": trial.rubric, "hash": digest(sample.schema.rubric)},
        "data": {"tree": trial.tree, "labels": trial.labels_digest, "clusters": trial.clusters},
        "looks": [
            {"look": sample.numbers[look.id], "draws": look.draws or None, "at": _time(look.at)}
            for look in (trial.start, *sample.rounds)
            if look.id in sample.numbers
        ],
        "reviewers": sorted(raters[person].name for person in reviewers),
        "answered": len(references),
        "bulk": len(references & bulk),
        "bulk_share": len(references & bulk) / len(references) if references else None,
        "sample": [draw.cluster for draw in sample.draws],
    }


def _accepted(examiner: Examiner) -> list[Row]:
    rows = []
    for schema, policy in AcceptancePolicy.by_schema(examiner).items():
        tiers = {
            j.id: n for scope, _ in policy.scoped_results for n, j in enumerate(scope.judges, 1)
        }
        labels = {
            (judge, state, cluster, place.wording)
            for (judge, cluster, place), state in policy.states().items()
            if state is not Reliance.PENDING_RECERT
        }
        clusters = Counter(key[:2] for key in {label[:3] for label in labels})
        rows += [
            {
                "schema": schema,
                "judge": examiner.records.raters[judge].name,
                "tier": tiers[judge],
                "state": state.value,
                "clusters": clusters[judge, state],
                "labels": count,
            }
            for (judge, state), count in sorted(Counter(label[:2] for label in labels).items())
        ]
    return sorted(rows, key=lambda row: (row["schema"], row["tier"]))


def _sampling() -> list[str]:
    return [
        t(
            "The study fixes one random order of its clusters. A test reads it up to the first "
            "cluster that nobody has opened."
        ),
        t(
            "The reference for a cluster is its first blind review. A sampled cluster that "
            "was skipped, unsure or not reviewed blind counts against the judge, and a "
            "later edit can only add an error."
        ),
        t(
            "In a contract on whether labels speak for their arguments, read argument for "
            "cluster: spot checks are its reviews, and identical texts count once."
        ),
        t(
            "Each further test of the same kind on the same question is stricter, so that "
            "all of them together keep the stated confidence."
        ),
    ]


def _not_claimed() -> list[str]:
    return [
        t("That the reviewers are right. The judge is measured against their answers."),
        t("That the judge finds faults. Read faults caught beside each claim."),
        t(
            "Anything about clusters outside a test's population, about other criteria, or about "
            "another judge, prompt, rubric or set of labels."
        ),
        t("Anything about future data, unless the method is split and the data are alike."),
        t(
            "That all claims hold at once. Each kind of test, thing compared and range has "
            "its own confidence."
        ),
        t("That a label shared by several arms was checked among the siblings of each."),
        t("That the study file was not tampered with. This certificate is not signed."),
    ]


def _markdown(
    data: Row, current: Sequence[ContractView], earlier: Sequence[ContractView], rubric: Rubric
) -> Iterator[str]:
    yield "# " + markdown.escaped(t("Certificate: {study}", study=data["study"]))
    time, study_id = data["made"], data["study_id"]
    yield markdown.escaped(t("Made by labeltui at {time} from study {id}.", time=time, id=study_id))
    if not data["original"]:
        yield t("This is a copy of the study. Only the original tests contracts.")
    yield "## " + t("Contracts")
    if not current:
        yield t("This study has no contracts.")
    yield from _results(current, data["contracts"])
    if earlier:
        yield "## " + t("Earlier tests")
        yield from _results(earlier, data["earlier_tests"])
    yield "## " + t("Accepted verdicts")
    header = [t("Compared on"), t("Judge"), t("Tier"), t("State"), t("Clusters"), t("Labels")]
    rows = [_accepted_in_words(row, rubric) for row in data["accepted"]]
    if not rows:
        yield t("No verdict is accepted.")
    else:
        yield markdown.block(Table(header, rows, left=(0, 1, 3)))
        yield t(
            "These are the clusters on which every contract that compares the same thing "
            "accepts the judge, and for which no person has answered."
        )
    yield "## " + t("How the sample was chosen")
    yield markdown.bullets(data["sampling"])
    yield "## " + t("What is not claimed")
    yield markdown.bullets(data["not_claimed"])


def _accepted_in_words(row: Row, rubric: Rubric) -> list[str]:
    tested = row["state"] == Reliance.ACCEPTED
    words = {
        "schema": Schema(row["schema"], rubric),
        "state": t("passed") if tested else t("in use, with no test"),
    }
    return [str(value) for value in (row | words).values()]


def _results(results: Sequence[ContractView], described: Sequence[Row]) -> Iterator[str]:
    for result, facts in zip(results, described, strict=True):
        headline, *notes = result.notes
        yield "### " + markdown.escaped(headline.text)
        yield from map(markdown.block, notes)
        if rows := [[f"{count.clusters:,}", count.what] for count in result.counts]:
            unit = t("Arguments") if result.schema.is_fit else t("Clusters")
            yield markdown.block(Table([unit, t("What the number counts")], rows, left=(1,)))
        yield from map(markdown.block, result.workings)
        kind = t("Kind: {kind}", kind=f"{t(result.contract.title)} ({result.contract.kind})")
        terms = explained_terms(result.contract, result.schema.rubric)
        yield markdown.bullets([kind, *terms, *_facts(facts["test"])])


def _facts(test: Row | None) -> Iterator[str]:
    if test is None:
        return
    yield t("Started: {time}", time=test["started"])
    for judge in test["judges"]:
        name, model = judge["name"], judge["model"]
        if model not in (None, name):
            name += f" ({model})"
        yield t("Judge: {name}, hash {hash}", name=name, hash=judge["hash"])
    yield t("Rubric: {version}, hash {hash}", **test["rubric"])
    yield t("Data: tree hash {tree}, labels hash {labels}", **test["data"])
    if test["looks"]:
        numbers = listed(str(look["look"]) for look in test["looks"])
        yield t("Test numbers used: {numbers}", numbers=numbers)
    if test["answered"]:
        yield t("Reviewers: {names}", names=listed(test["reviewers"]))
        k, n, share = test["bulk"], test["answered"], f"{test['bulk_share']:.0%}"
        yield t(
            "Reviews in which one key passed all that was not marked as a fault: {k} of {n}"
            " ({share})",
            k=k,
            n=n,
            share=share,
        )
