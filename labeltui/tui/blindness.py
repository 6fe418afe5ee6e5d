"""The question before anything is shown that would cost a test its blind answers."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from labeltui import views
from labeltui.model.rater import Rater
from labeltui.study import core, coverage, stakes
from labeltui.text.catalogue import t
from labeltui.tui.jobs import Command, do_nothing
from labeltui.tui.keymap import footer, key, keys
from labeltui.tui.widgets import Dialog

if TYPE_CHECKING:
    from labeltui.tui.app import LabelApp


class _Question(Dialog[bool]):
    """Its answer is whether to stop asking. Enter does nothing, as it often opened this."""

    BINDINGS = keys(
        "blind",
        footer("y", "agree", "Yes"),
        footer("n", "decline", "No"),
        footer("a", "always", "Yes, and stop asking"),
        key("escape", "cancel", "Close"),
    )

    def __init__(self, title: str, *paragraphs: str, may_recur: bool = False) -> None:
        super().__init__(title, "\n\n".join(paragraphs))
        self._may_recur = may_recur

    def check_action(self, action: str, _: object) -> bool:
        return self._may_recur or action != "always"

    def action_agree(self) -> None:
        self.dismiss(False)

    def action_decline(self) -> None:
        self.dismiss()

    def action_always(self) -> None:
        self.dismiss(True)


def _ask(
    app: "LabelApp", words: Sequence[str], then: Command, otherwise: Command, *, is_small: bool
) -> None:
    """Asking can be stopped until the app closes, but not for most of what a test has left."""
    waived, about = app.study.reader(_Question, set[object]), (app.reviewer.id, words[0])

    def agreed(always: bool) -> None:
        waived.update([about] * always)
        then()

    if app.is_touring:
        otherwise()
    elif is_small and about in waived:
        then()
    else:
        app.ask(_Question(*words, may_recur=is_small), agreed, otherwise)


def ask_first(
    app: "LabelApp",
    subjects: Collection[str],
    raters: Sequence[Rater],
    then: Command,
    otherwise: Command = do_nothing,
    *,
    arm_names: bool = False,
    title: str = "",
) -> None:
    """Ask if a contract or an A/B test would lose by it. The caller records what it shows."""
    study, reviewer, stake = app.study, app.reviewer, None
    if stakes.means_to_test(study, reviewer):
        stake = stakes.stake_in_verdicts(study, reviewer, subjects, raters, arm_names=arm_names)
    votes = stakes.votes_at_stake(study, reviewer, subjects, raters, arm_names=arm_names)
    if not (stake or votes):
        then()
        return
    if others := [rater.name for rater in raters if rater.id != reviewer.id]:
        title = t("Show what {names} found?", names=views.stakes.judge_words(others))
    elif not title:
        title = t("Show who wrote each label?")
    loss = views.stakes.all_losses(stake, votes, arm_names=not others)
    advice = t("If that matters to you, say no and give your own answers first.")
    if stake and not votes:
        advice = t(
            "To read or fix labels, say yes. To test the judge, say no and review first"
            " ({press[app.go_review]})."
        )
    is_small = stake.lost < stake.left if stake else votes * 2 < len(study.lineup.tree.clusters)
    _ask(app, [title, loss, advice], then, otherwise, is_small=is_small)


def reveal(
    app: "LabelApp",
    subjects: Collection[str],
    raters: Sequence[Rater],
    show: Command,
    otherwise: Command = do_nothing,
    *,
    arm_names: bool = False,
) -> None:
    """`arm_names` says that labels will stand beside the names of their arms."""
    arm_names &= not app.study.is_single_report

    def record_and_show() -> None:
        core.record_sightings(app.study, app.reviewer, subjects, raters)
        if arm_names:
            core.record_arm_names_seen(app.study, app.reviewer, subjects)
        show()

    ask_first(app, subjects, raters, record_and_show, otherwise, arm_names=arm_names)


def reveal_filings(
    app: "LabelApp",
    filer: Rater,
    level: int,
    arguments: Collection[str],
    show: Command,
    otherwise: Command,
) -> None:
    def record_and_show() -> None:
        coverage.record_filings_seen(app.study, app.reviewer, filer, level, arguments)
        show()

    if stake := stakes.stake_in_filings(app.study, app.reviewer, filer, level, arguments):
        title = t("Show where {judge} put the arguments?", judge=filer.name)
        instead = t("To test it, say no and do the spot check first ({press[app.go_spot]}).")
        words = title, views.stakes.filings_words(stake), instead
        _ask(app, words, record_and_show, otherwise, is_small=stake.lost < stake.left)
    else:
        record_and_show()
