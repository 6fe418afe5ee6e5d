"""What looking would cost a contract, in words."""

from collections.abc import Iterable

from labeltui.model.rater import BUILTIN
from labeltui.study.stakes import Stake
from labeltui.text.catalogue import listed, sentences, t, tn


def judge_name(name: str) -> str:
    """As it stands in a sentence."""
    return t("the built-in judge") if name == BUILTIN else name


def judge_words(names: Iterable[str]) -> str:
    return listed(map(judge_name, names)) or t("a judge")


def all_losses(stake: Stake | None, votes: int, *, arm_names: bool = False) -> str:
    """What contracts would lose, and on how many clusters A/B would."""
    if stake:
        first = arm_names_words(stake) if arm_names else loss_words(stake)
    else:
        first = t("A fair choice is made before you see verdicts, or who wrote each label.")
    return sentences([first, _votes_words(votes) * bool(votes)])


def loss_words(stake: Stake) -> str:
    """Why reviews have to come first, and what these verdicts would take away."""
    judge = judge_words(stake.judges)
    if stake.any_judge and not stake.left:
        return t(
            "A judge is tested against answers that you give before you see anybody else's. After"
            " this, your reviews could no longer test any judge here."
        )
    if not stake.left:
        return t(
            "A judge is tested against answers that you give before you see its own. After this,"
            " your reviews could no longer test {judge} here. You could still test an LLM judge.",
            judge=judge,
        )
    return tn(
        "A judge is tested against answers that you give before you see anybody else's. After"
        " this, your review of this cluster could no longer help {judge} pass its test.",
        "A judge is tested against answers that you give before you see anybody else's. After"
        " this, your reviews of {n} clusters could no longer help {judge} pass its test.",
        stake.lost,
        judge=judge,
    )


def arm_names_words(stake: Stake) -> str:
    return tn(
        "A review tests a judge only if you do not know who wrote each label. After this, your"
        " review of this cluster could no longer help to test {judge}.",
        "A review tests a judge only if you do not know who wrote each label. After this, your"
        " reviews of {n} clusters could no longer help to test {judge}.",
        stake.lost,
        judge=judge_words(stake.judges),
    )


def _votes_words(clusters: int) -> str:
    return tn(
        "Your later A/B answers on this cluster would not count towards a winner.",
        "Your later A/B answers on {n} clusters would not count towards a winner.",
        clusters,
    )


def filings_words(stake: Stake) -> str:
    return tn(
        "{judge} is tested against spot checks that you do before you see its answers. After this,"
        " your check of {n} argument could no longer help.",
        "{judge} is tested against spot checks that you do before you see its answers. After this,"
        " your checks of {n} arguments could no longer help.",
        stake.lost,
        judge=judge_words(stake.judges),
    )
