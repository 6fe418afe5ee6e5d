"""How far each step has come, and each question's answer so far. Call it off the event loop."""

from dataclasses import dataclass, field

from labeltui import views
from labeltui.model.preference import standing
from labeltui.model.rater import Rater, Role
from labeltui.study import ab, certifying, fixing, judging, reviewing
from labeltui.study.core import Study
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.views.home.goals import HomeStep, Question, goals_of

_LAST_STEP = {"ab": HomeStep.PICK, "review": HomeStep.REVIEW, "labels": HomeStep.FIX}


@dataclass
class HomeProgress:
    words: dict[Question | HomeStep, str] = field(default_factory=dict)
    done: set[HomeStep] = field(default_factory=set)
    next_step: HomeStep | None = None


def progress_of(study: Study, reviewer: Rater) -> HomeProgress:
    """Counts only, so that it is quick and nothing counts as seen."""
    goals, progress = goals_of(study), HomeProgress()
    steps = [step for goal in goals for step in goal.steps]
    _add_llm(progress, study)
    if HomeStep.FIX in steps:
        _add_report(progress, study, fixing.report_progress(study, reviewer))
    _add_reviews(progress, study, reviewer)
    last = _LAST_STEP.get(study.store.meta.get("screen"))
    # With one report, reviewing has no other use.
    is_test = study.is_single_report or reviewing.chose_random(study, reviewer)
    if last is HomeStep.REVIEW and HomeStep.SAMPLE in steps and is_test:
        progress.next_step = HomeStep.SAMPLE
    elif goals[0].question is not Question.READY:
        resumes = last in steps and last not in progress.done
        progress.next_step = last if resumes else steps[0]
    if goals[0].question is Question.BEST:
        _add_comparison(progress, study, reviewer)
    return progress


def answers_of(study: Study, reviewer: Rater) -> dict[Question | HomeStep, str]:
    """The answers that need statistics."""
    from labeltui.views.stats.answers import judges_answer, results_answer
    from labeltui.views.trust import trust_steps

    answers: dict[Question | HomeStep, str] = {}
    for question, steps in goals_of(study):
        if question in (Question.BEST, Question.WORSE):
            answer = results_answer(study, reviewer)
            answers[question] = answer or t("Nobody has compared them yet.")
        elif HomeStep.TRUST in steps:
            certifying.run_due_tests(study)
            answers[question] = judges_answer(study, reviewer)
            tests = HomeStep.PLANT, HomeStep.SAMPLE, HomeStep.TRUST
            answers.update(zip(tests, trust_steps(study), strict=True))
    return answers


def _add_report(progress: HomeProgress, study: Study, report: "fixing.ReportProgress") -> None:
    words, total = progress.words, report.done + report.left
    if not report.checked:
        words[HomeStep.FIX] = t("not checked yet")
    elif total:
        words[HomeStep.FIX] = t("{k:,} of {n:,} done", k=report.done, n=total)
    if report.unwritten:
        words[HomeStep.PUBLISH] = tn("{n} is waiting", "{n} are waiting", report.unwritten)
    if report.checked and not (report.left or (report.more_from and study.is_single_report)):
        progress.done.add(HomeStep.FIX)
    if report.corrections and not report.unwritten:
        progress.done.add(HomeStep.PUBLISH)
    if report.new_to_judges and HomeStep.CHECK in progress.done:
        progress.done.remove(HomeStep.CHECK)
        words[HomeStep.CHECK] = tn(
            "it has not seen your new label",
            "it has not seen your {n} new labels",
            report.new_to_judges,
        )
    if study.is_single_report:
        answer, progress.next_step = _report_answer(report)
        names = listed(report.more_from)
        more = t("{names} has flags too: {press[app.go_labels]} offers them.", names=names)
        left_out = views.flags.left_out_words(report.left_out)
        words[Question.READY] = sentences([answer, more * bool(names), left_out])


def _report_answer(report: "fixing.ReportProgress") -> tuple[str, HomeStep]:
    if not report.checked:
        return t("Nothing has been checked yet."), HomeStep.FIX
    if report.left:
        left = views.flags.things_left(report.things_left)
        raw = views.flags.keyword_labels(report.keyword_names)
        whose = t("That includes the flags of {names}.", names=listed(report.llms))
        return sentences([t("Not yet."), left, whose * bool(report.llms), raw]), HomeStep.FIX
    if report.more_from:
        return t("Not yet."), HomeStep.FIX
    if report.unwritten:
        return t("Nearly. Your fixes are not in the report yet."), HomeStep.PUBLISH
    unknown = _unknown(report)
    if not report.done:
        return sentences([t("Nothing is flagged so far."), unknown]), HomeStep.CHECK
    if unknown:
        return sentences([t("Every flag is dealt with."), unknown]), HomeStep.PUBLISH
    return t("Yes. Every flag is dealt with."), HomeStep.PUBLISH


def _unknown(report: "fixing.ReportProgress") -> str:
    """Why having no flag left is not yet a yes."""
    doubt = ""
    if n := report.words_only:
        doubt = tn(
            "{n} label passed on word counts alone.", "{n} labels passed on word counts alone.", n
        )
    elif report.untested:
        doubt = t(
            "The rest were passed by {names}, which is untested.", names=listed(report.untested)
        )
    if ids := listed(report.objected_to):
        doubt = t("An LLM objects to your new label for {ids}.", ids=ids)
    raw = views.flags.keyword_labels(report.keyword_names)
    return sentences([raw, doubt, views.flags.unchecked_labels(report.unchecked)])


def _add_reviews(progress: HomeProgress, study: Study, reviewer: Rater) -> None:
    if picks := len(standing(study.store.preferences.find(rater=reviewer.id))):
        progress.words[HomeStep.PICK] = tn("{n} pair answered", "{n} pairs answered", picks)
    own = (each for each in reviewing.reviewer_progress(study) if each.reviewer.id == reviewer.id)
    if (mine := next(own, None)) and mine.finished:
        done = tn("{n} cluster done", "{n} clusters done", mine.finished)
        progress.words[HomeStep.REVIEW] = done
        if mine.finished == mine.total:
            progress.done.add(HomeStep.REVIEW)


def _add_comparison(progress: HomeProgress, study: Study, reviewer: Rater) -> None:
    """Lead to the way that can name a winner, and on to the result once it is gone through."""
    needs_scores = ab.only_scores_can_decide(study.lineup)
    done, total = reviewing.compared_by(study, reviewer)
    if has_picked := ab.has_finished_pairs(study, reviewer):
        progress.done.add(HomeStep.PICK)
    elif needs_scores:
        progress.words[HomeStep.PICK] = t(
            "only {k:,} of {n:,} clusters differ: too few", k=total, n=len(study.lineup.clusters())
        )
    if progress.next_step is HomeStep.PICK and (needs_scores or has_picked):
        progress.next_step = HomeStep.REVIEW if needs_scores else HomeStep.RESULT
    if done:
        progress.words[HomeStep.REVIEW] = t(
            "{k:,} of the {n:,} clusters whose labels differ", k=done, n=total
        )
    if done and done == total:
        progress.done.add(HomeStep.REVIEW)
        if progress.next_step in (HomeStep.PICK, HomeStep.REVIEW):
            progress.next_step = HomeStep.RESULT


def _add_llm(progress: HomeProgress, study: Study) -> None:
    names = [r.name for r in study.raters_with_verdicts() if r.role in (Role.LLM, Role.JURY)]
    if names:
        state = t("by {names}", names=listed(names))
        progress.done |= {HomeStep.CHECK, HomeStep.SCORE, HomeStep.CHOOSE_JUDGE}
        progress.words[HomeStep.CHOOSE_JUDGE] = listed(names)
    elif provider := judging.ready_provider():
        state = t("optional; your {provider} key is ready", provider=provider)
    else:
        state = t("optional; needs a key or a local server")
    progress.words |= dict.fromkeys((HomeStep.CHECK, HomeStep.SCORE), state)
