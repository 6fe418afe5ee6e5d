"""The Labels screen's work with an LLM: coverage, better labels, and the overview."""

from collections.abc import Callable
from typing import TypeVar

from labeltui import views
from labeltui.model.judge import ModelConfig
from labeltui.model.lineup import Entry
from labeltui.model.tree import Arm
from labeltui.study import coverage, filing, fixing, improving
from labeltui.study.calling import PaidWork
from labeltui.study.core import Study
from labeltui.text.catalogue import t
from labeltui.tui.app import LabelApp
from labeltui.tui.llm.paid_work import PaidRun

T = TypeVar("T")


def _last_filer(app: LabelApp) -> filing.Filer | None:
    return next(filter(None, map(filing.Filer.of, coverage.filers(app.study).values())), None)


def _last_model(app: LabelApp) -> ModelConfig | None:
    return filer.llm if (filer := _last_filer(app)) else None


def ask_an_llm(
    app: LabelApp,
    title: str,
    plan: Callable[[Study, ModelConfig], PaidWork[T]],
    then: Callable[[T], object],
) -> None:
    PaidRun(app, title, then).begin_with_model(plan, _last_model(app))


def check_overview(app: LabelApp, arm: Arm) -> None:
    def plan(study: Study, llm: ModelConfig) -> PaidWork[None]:
        return improving.OverviewJudge(filing.filer_for(study, llm), arm).check(study)

    ask_an_llm(app, t("Checking…"), plan, lambda _: app.tick())


def measure_arm(app: LabelApp, arm: Arm, level: int | None, then: Callable[[], object]) -> None:
    app.require_idle()
    paid: PaidRun[None] = PaidRun(app, t("Measuring"), lambda _: then())
    paid.question = t("Measure coverage: how many arguments each label speaks for?")

    def prepare(study: Study, llm: ModelConfig) -> PaidWork[None]:
        arms = list({each.id: each for each in (arm, fixing.with_fixes(study, arm))}.values())
        plan = filing.plan_filing(study, [filing.filer_for(study, llm)], arms, level)
        paid.warnings = list(views.coverage.plan_warnings(plan))
        return plan.work(study)

    paid.begin_with_model(prepare, _last_model(app))


def improve_arm(app: LabelApp, arm: Arm, level: int | None, then: Callable[[], object]) -> None:
    def prepare(study: Study, llm: ModelConfig) -> PaidWork[None]:
        return improving.Improvement(filing.filer_for(study, llm), arm, level).work(study)

    app.require_idle()
    ask_an_llm(app, t("Improving"), prepare, lambda _: then())


def measure_wording(
    app: LabelApp, entry: Entry, text: str, then: Callable[[improving.WordingResult], object]
) -> None:
    """With the judge that filed last, or else with a model that the user chooses."""
    paid = PaidRun(app, t("Measuring"), then)
    if filer := _last_filer(app):
        paid.begin(lambda study: improving.plan_wording(study, filer, entry, text))
    else:
        paid.begin_with_model(
            lambda study, llm: improving.plan_wording(
                study, filing.filer_for(study, llm), entry, text
            )
        )
