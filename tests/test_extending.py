"""A new kind of judge or of contract takes one class and one registry line."""

import json
from dataclasses import dataclass

import pytest

from labeltui.contracts.contract import Contract, option
from labeltui.contracts.outcome import Outcome
from labeltui.contracts.registry import CONTRACT_KINDS
from labeltui.judges.protocol import Judge
from labeltui.judges.registry import JUDGE_KINDS
from labeltui.model.contract import Status
from labeltui.model.rater import JudgeKind, Rater
from labeltui.model.verdict import Answer, Verdict
from tests.builders import rate, simulated_judge, simulated_reviewer
from tests.reports import labeltui
from tests.tui.driver import running


class Brevity(Judge):
    def __init__(self, rubric):
        self.rubric = rubric
        self.rater = Rater(id="brevity-1", name="brevity", role="brevity")

    def verdicts(self, task, context):
        for entry, criteria in task.labels:
            for criterion in criteria:
                answer = Answer.UNSURE
                if criterion.id == "SCAN_LENGTH":
                    answer = Answer.FINE if len(entry.label.text) <= 40 else Answer.FAILING
                yield Verdict.on(
                    entry, criterion, answer, rater=self.rater.id, rubric=self.rubric.version
                )


@dataclass(frozen=True, kw_only=True)
class EnoughReviews(Contract):
    kind, title, about = "enough_reviews", "Enough reviews", "Counts the random reviews."
    reviews: int = option(20, "Reviews", "How many are wanted.", ge=2)
    note: str = ""

    def target(self, judge, schema):
        return f"There are {self.reviews} random reviews."

    def assess(self, sample, examiner):
        needed = max(self.reviews - len(sample.draws), 0)
        status = Status.INSUFFICIENT if needed else Status.MET
        return Outcome(status, f"{len(sample.draws)} are done.", needed=needed)


@pytest.fixture
def registered(monkeypatch):
    kind = JudgeKind(f"{__name__}:Brevity", tunable=False, about="counts letters")
    monkeypatch.setitem(JUDGE_KINDS, "brevity", kind)
    monkeypatch.setitem(CONTRACT_KINDS, "enough_reviews", f"{__name__}:EnoughReviews")


def test_a_new_kind_of_judge_is_listed_run_probed_and_sits_on_a_jury(study, registered):
    assert "brevity  counts letters" in labeltui("judges", "list", study.path).stdout
    both = "--judge", "brevity", "--judge", "builtin"
    said = labeltui("judge", study.path, *both, "--jury", "both").stdout
    assert "brevity: 6 of 6 clusters judged" in said and "both: 6 of 6 clusters judged" in said
    probed = json.loads(labeltui("probe", study.path, "--judge", "brevity", "--json").stdout)
    padded = next(fault for fault in probed["faults"] if fault["kind"] == "padded")
    assert padded["caught"] == padded["n"] > 0
    rate(study, simulated_reviewer(study))
    status = json.loads(labeltui("status", study.path, "--json").stdout)
    assert ("brevity", "simulated") in {(a["rater"], a["reference"]) for a in status["agreement"]}


async def test_a_new_kind_of_contract_is_read_tested_and_explained(study, registered, tmp_path):
    path = tmp_path / "contracts.yaml"
    path.write_text(
        "- {id: mine, kind: enough_reviews, schema: GENERIC_BUCKET, judge: j, reviews: 1}"
    )
    assert "reviews: should be at least 2" in labeltui("import", study.path, path, status=2).stderr
    path.write_text(path.read_text().replace("reviews: 1", "reviews: 3"))
    labeltui("import", study.path, path)
    rate(study, simulated_judge(study, "j"))
    assert "mine: not decided yet" in labeltui("certify", study.path).stdout
    rate(study, simulated_reviewer(study), study.random_order(study.lineup)[:3])
    assert "mine: ready" in labeltui("certify", study.path).stdout
    certificate = labeltui("export", study.path, "certificate").stdout
    assert "Reviews: 3. How many are wanted." in certificate
    async with running(study, "stats") as ui:
        await ui.press("7", "n", "end", "enter")
        await ui.wait_for("Reviews      20")
