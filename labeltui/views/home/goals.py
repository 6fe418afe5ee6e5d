"""The goals that suit a study, and their steps. Quick enough for the first frame."""

from enum import Enum
from typing import NamedTuple

from labeltui.model.rater import Role
from labeltui.model.tree import Origin
from labeltui.study import core
from labeltui.study.core import Study
from labeltui.text.catalogue import later, sentences, t, tn


class HomeStep(Enum):
    """Each has its name, and what it involves."""

    CHECK = (
        later("Check them with an LLM"),
        later(
            "The built-in judge only counts words. An LLM also reads meaning. You see the cost,"
            " and where the text goes, before anything is sent."
        ),
    )
    FIX = (
        later("Fix the flagged labels"),
        later("Go down one list, worst first. Reword each label, or keep it as it is."),
    )
    PUBLISH = (
        later("Publish the fixes"),
        later("Write your fixes to the report, or to tables if its format cannot take them."),
    )
    PICK = (
        later("Pick the better of two labels"),
        later("The quickest way: one key a pair, without knowing whose label is which."),
    )
    REVIEW = (
        later("Mark each label's faults"),
        later("Slower, but it shows why an arm loses. You see all of a cluster's labels at once."),
    )
    SCORE = (
        later("Have an LLM judge them"),
        later(
            "It reads every label for you. You see the cost, and where the text goes, before"
            " anything is sent."
        ),
    )
    RESULT = (
        later("See the result"),
        later("Which is better, and whether the difference could be luck."),
    )
    CHOOSE_JUDGE = (
        later("Choose a judge to test"),
        later("A judge is a program or an LLM that checks labels. Many wave bad ones through."),
    )
    PLANT = (
        later("Try it on planted faults"),
        later("Some labels are spoilt on purpose, in copies. How many does the judge catch?"),
    )
    SAMPLE = (
        later("Review a random sample"),
        later(
            "Your reviews test a contract: a claim about the judge, such as “wrong on at most 10%"
            " of clusters”."
        ),
    )
    TRUST = (
        later("See how it did"),
        later("How many of the faults that others found the judge caught too."),
    )

    @property
    def title(self) -> str:
        return t(self.value[0])

    @property
    def about(self) -> str:
        return t(self.value[1])


class Question(Enum):
    READY = later("Are the labels ready to publish?")
    BEST = later("Which arm is best?")
    WORSE = later("Is the new run better or worse?")
    TRUSTED = later("Can a judge be trusted?")
    SHARE = later("Your share of the review")


class Goal(NamedTuple):
    question: Question
    steps: tuple[HomeStep, ...]


def goals_of(study: Study) -> list[Goal]:
    """The main one comes first."""
    if study.is_copy:
        return [Goal(Question.SHARE, (HomeStep.REVIEW,))]
    report = Goal(Question.READY, (HomeStep.CHECK, HomeStep.FIX, HomeStep.PUBLISH))
    testing = (HomeStep.PLANT, HomeStep.SAMPLE, HomeStep.TRUST)
    if study.is_single_report:
        # Steps are only ever added at the end, so that each keeps its number.
        judge = Goal(Question.TRUSTED, (HomeStep.CHOOSE_JUDGE, *testing * _has_a_test(study)))
        return [*[Goal(Question.WORSE, (HomeStep.RESULT,))] * study.is_two_runs, report, judge]
    ways = (HomeStep.PICK, HomeStep.REVIEW, HomeStep.SCORE, HomeStep.RESULT)
    return [
        Goal(Question.BEST, ways),
        Goal(Question.READY, (HomeStep.FIX,)),
        Goal(Question.TRUSTED, testing),
    ]


def _has_a_test(study: Study) -> bool:
    """Whether there is a judge worth testing, or something to test the built-in one against."""
    raters = study.raters_with_verdicts()
    return core.tests_judges(study) or any(
        rater.role != Role.BUILTIN or core.kept_probe(study, rater) for rater in raters
    )


def screens_of(study: Study) -> set[str]:
    """The screens that apply to a study, or that somebody has already worked on."""

    def find() -> set[str]:
        if not study.lineups():
            return {"load"}
        store, several = study.store, not study.is_single_report
        applies = {
            "review": several or _has_a_test(study),
            "ab": several or store.preferences.count() or store.ratings.count(),
            "spot": store.spot_checks.count(),
        }
        return {"home", "labels", "judge", "stats"} | {name for name in applies if applies[name]}

    return study.recall("screens", find)


def introduction(study: Study) -> tuple[str, str]:
    """What the study holds, and what those words mean."""
    lineup = study.lineup
    size = t(
        "{arguments} in {clusters}",
        arguments=tn("{n} argument", "{n} arguments", len(lineup.tree.arguments)),
        clusters=tn("{n} cluster", "{n} clusters", len(lineup.tree.clusters)),
    )
    meanings = [t("An argument is one point made in a comment.")]
    if study.is_two_runs:
        name, runs = lineup.arms[0].name, len(study.lineups())
        held = t("{n} runs, clustered differently. {name}: {size}.", n=runs, name=name, size=size)
    elif study.is_single_report:
        held = t("One report: {size}.", size=size)
        meanings.append(t("Each cluster has a label."))
    else:
        count = sum(arm.origin is not Origin.FIXES for arm in lineup.arms)
        held = t("{size}, labelled by {n} arms.", n=count, size=size)
        meanings.append(t("An arm is one set of labels."))
    if study.store.meta.get("sample"):
        held = sentences([held, t("All model-written.")])
    return held, sentences(meanings)
