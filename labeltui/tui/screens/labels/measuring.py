"""The Labels screen's work with an LLM: measuring coverage, and asking for better labels."""

from collections.abc import Callable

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


def _last_filer(app: LabelApp) -> filing.Filer | None:
    return next(filter(None, map(filing.Filer.of, coverage.filers(app.study).values())), None)


def _last_model(app: LabelApp) -> ModelConfig | None:
    return filer.llm if (filer := _last_filer(app)) else None


def measure_arm(app: LabelApp, arm: Arm, level: int | None, then: Callable[[], object]) -> None:
    app.require_idle()
    paid: PaidRun[None] = PaidRun(app, t("Filing"), lambda _: then())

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
    paid: PaidRun[None] = PaidRun(app, t("Improving"), lambda _: then())
    paid.begin_with_model(prepare, _last_model(app))


def measure_wording(
    app: LabelApp, entry: Entry, text: str, then: Callable[[improving.WordingResult], object]
) -> None:
    """With the judge that filed last, or else with a model that the user chooses."""
    paid = PaidRun(app, t("Filing"), then)
    if filer := _last_filer(app):
        paid.begin(lambda study: improving.plan_wording(study, filer, entry, text))
    else:
        paid.begin_with_model(
            lambda study, llm: improving.plan_wording(
                study, filing.filer_for(study, llm), entry, text
            )
        )
