"""An LLM's work on the overview: checking each of its sentences, and drafting a new one."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from labeltui.judges import overview as prompts
from labeltui.judges.job import CallJob
from labeltui.judges.request import Request
from labeltui.model.call import DRAFTING, OVERVIEW_CHECK, Call
from labeltui.model.errors import UserError
from labeltui.model.ids import digest
from labeltui.model.remark import Remark, RemarkKind
from labeltui.model.tree import Arm, Label, Tree
from labeltui.study import calling, filing, fixing
from labeltui.study.calling import BatchPurpose, BatchTarget, PaidWork, RequestsWritten, Run
from labeltui.study.core import Study
from labeltui.text.catalogue import t
from labeltui.text.differences import sentences_of

_Verdicts = Sequence[prompts.SentenceVerdict]


@dataclass(frozen=True)
class OverviewJudge:
    """It sees the report as corrected, and so nothing that is withheld or redacted."""

    filer: filing.Filer
    arm: Arm

    def _report(self, study: Study) -> tuple[Tree, Mapping[str, Label]]:
        return study.corrected(self.arm).tree, fixing.with_fixes(study, self.arm).labels

    def _job(self, request: Callable[[int], Request], detail: int, **more: Any) -> CallJob[Any]:
        def shrink(tokens: int) -> CallJob[Any] | None:
            fewer = (n for n in reversed(range(detail)) if request(n).tokens <= tokens)
            return None if (n := next(fewer, None)) is None else self._job(request, n, **more)

        about = {"rater": self.filer.rater.id, "subject": fixing.overview_subject(self.arm)}
        return CallJob(request=request(detail), shrink=shrink, **about, **more)  # type: ignore[arg-type]

    def _checking(self, study: Study, text: str) -> CallJob[_Verdicts]:
        if not (sentences := sentences_of(text or fixing.overview_of(study, self.arm).text)):
            raise UserError(t("{name} has no overview.", name=self.arm.name))
        tree, labels = self._report(study)
        return self._job(
            lambda detail: prompts.check_request(self.filer.llm, tree, labels, sentences, detail),
            prompts.MOST_DETAIL,
            parse=lambda reply: prompts.parse_check(reply, len(sentences)),
            purpose=OVERVIEW_CHECK,
            details={"sentences": sentences, "basis": fixing.overview_basis(study, self.arm)},
        )

    def _drafting(self, study: Study) -> CallJob[str]:
        tree, labels = self._report(study)
        return self._job(
            lambda detail: prompts.draft_request(self.filer.llm, tree, labels, detail),
            prompts.MOST_DETAIL,
            parse=prompts.parse_draft,
            purpose=DRAFTING,
        )

    def check(self, study: Study, text: str = "") -> PaidWork[None]:
        """By default of the overview as it stands. `fixing.check_overview` then has the result."""
        job = self._checking(study, text)

        def carry_out(own: Study, run: Run) -> None:
            with closing(calling.stream_calls(own, [job], run)) as answers:
                for _, call, verdicts, _ in answers:
                    with own.store.writing():
                        own.store.raters.add([self.filer.rater])
                        own.store.calls.add([call])
                        _store(own, job.rater, job.subject, job.details, call, verdicts)
            run.raise_if_unanswered()

        return PaidWork(calling.estimate_cost(study, [job]), carry_out)

    def draft(self, study: Study) -> PaidWork[str]:
        job = self._drafting(study)

        def carry_out(own: Study, run: Run) -> str:
            (text,) = calling.run_calls(own, [job], run)
            run.raise_if_unanswered()
            return text or ""

        return PaidWork(calling.estimate_cost(study, [job]), carry_out)

    def write_requests(self, study: Study, out: BatchTarget) -> RequestsWritten:
        """Both calls. Once their answers are imported, asking again costs nothing."""
        jobs: list[CallJob[Any]] = [self._drafting(study)]
        if fixing.overview_of(study, self.arm).text:
            jobs.insert(0, self._checking(study, ""))
        return calling.write_batch(
            study, jobs, out, lambda: study.store.raters.add([self.filer.rater])
        )


def _store(
    study: Study, rater: str, subject: str, asked: Mapping[str, Any], call: Call, said: _Verdicts
) -> None:
    study.store.remarks.add(
        Remark(
            id=digest(rater, subject, call.id, asked["basis"], sentence),
            rater=rater,
            rubric="",
            subject=subject,
            wording=digest(sentence),
            context=asked["basis"],
            kind=RemarkKind.SENTENCE,
            priority=verdict.priority,
            rationale=verdict.reason,
            terms=list(filter(None, [verdict.words])),
            call=call.id,
        )
        for sentence, verdict in zip(asked["sentences"], said, strict=True)
    )


class OverviewBatch(BatchPurpose):
    def parse(self, asked: Call, reply: str) -> object:
        if asked.purpose == DRAFTING:
            return prompts.parse_draft(reply)
        return prompts.parse_check(reply, len(asked.details["sentences"]))

    def store(self, study: Study, asked: Call, call: Call, reply: str) -> None:
        if asked.purpose == OVERVIEW_CHECK:
            said = prompts.parse_check(reply, len(asked.details["sentences"]))
            _store(study, asked.rater, asked.subject, asked.details, call, said)
