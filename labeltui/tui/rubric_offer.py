"""Offering the recommended rubric to a study that has nothing to lose by it."""

from labeltui.model.rubric import RECOMMENDED_RUBRIC
from labeltui.study import core, judging
from labeltui.text.catalogue import t
from labeltui.tui.app import LabelApp


def offer_rubric(app: LabelApp) -> None:
    def switch() -> None:
        judged = app.study.is_single_report or app.study.raters_with_verdicts()
        core.use_rubric(app.study, core.find_rubric(RECOMMENDED_RUBRIC, app.study))
        if judged:
            app.jobs.compute("rubric", judging.update_builtin, lambda _: app.tick())

    text = t(
        "label-quality-v2 asks 7 questions in place of 18. Its LLM judge costs less, and flags far"
        " fewer good labels. Nobody has reviewed this study yet, so no work is lost. You are asked"
        " only this once; the menu can switch at any time."
    )
    core.note_rubric_offered(app.study)
    app.confirm(t("Switch to the newer rubric?"), text, switch)
