"""Two runs in sentences: the verdict, its reasons, and how far to trust it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from labeltui.study import diffing
from labeltui.study.diffing import Gauge, Trend
from labeltui.text.catalogue import later, listed, sentences, t, tn
from labeltui.text.wrap import clip
from labeltui.views import coverage
from labeltui.views.figures import decimal, names, percent

_NAMED_IN_A_SENTENCE = 3
_LONGEST_QUOTE = 60
_FAR_FEWER = 0.8
_FACTS = {
    Gauge.MISSING: later("{new} of the old run's arguments are missing from the new one."),
    Gauge.UNCLUSTERED: later(
        "{new} of the arguments are left out of every cluster ({old} before)."
    ),
    Gauge.BROKEN: later(
        "{new} of the arguments are under a label that is empty, an error message or a model's"
        " leftovers ({old} before)."
    ),
    Gauge.COVERAGE: later("The labels speak for {new} of the arguments ({old} before)."),
    Gauge.SPOT_CHECKS: later(
        "By people's answers, the labels speak for {new} of the arguments ({old} before)."
    ),
    Gauge.FLAGGED: later("{new} of the arguments are under a flagged label ({old} before)."),
}
_RELATIONS = {
    "same": later("{n:,} the same"),
    "changed": later("{n:,} changed"),
    "split": later("{n:,} split"),
    "merged": later("{n:,} merged"),
    "new": later("{n:,} new"),
    "gone": later("{n:,} gone"),
}
_LIKENESS = (
    (1, later("{arguments} are grouped exactly as before")),
    (0.8, later("{arguments} are grouped almost as before")),
    (0.4, later("{arguments} are grouped partly as before")),
    (-1, later("{arguments} are grouped quite differently")),
)


def verdict(found: diffing.RunDiff) -> str:
    if found.worse:
        return t("The new run is worse.")
    if found.trending(Trend.BETTER):
        return t("The new run is better.")
    if found.doubts:
        return t("The new run may be worse, but the difference could be luck.")
    if found.identical:
        return t("The two runs are the same, apart from any ids and order.")
    if any(not measure.is_side_effect for measure in found.trending(Trend.UNCLEAR)):
        return t("The new run is no worse. It may be better, but the difference could be luck.")
    return t("The new run is about as good as the old one.")


def on_level(found: diffing.RunDiff, level: int | None, text: str) -> str:
    if level is None or len(found.new.tree.levels) == 1:
        return text
    return t("Level {level}: {text}", level=level, text=text)


def finding(found: diffing.RunDiff, measure: diffing.Measure) -> str:
    fact = t(_FACTS[measure.gauge], old=percent(measure.old), new=percent(measure.new))
    if measure.only and found.pairing.is_paired and measure.trend is Trend.WORSE:
        lost, gained = measure.only
        counts = t(
            "{lost:,} lost a fitting label, and {gained:,} gained one.", lost=lost, gained=gained
        )
        fact = sentences([fact, counts])
    doubt = t("That is better, but may be luck: it rests on too few clusters.")
    if measure.is_side_effect:
        doubt = t("That comes from the arguments that one run leaves out.")
    elif measure.harm > 0:
        doubt = t("That is worse, but may be luck: it rests on too few clusters.")
    more = {
        Trend.UNCLEAR: doubt,
        Trend.OVERRULED: t("The flags only count words, and coverage outweighs them."),
    }
    return on_level(found, measure.level, sentences([fact, more.get(measure.trend, "")]))


def quoted_label(blame: diffing.Blame) -> str:
    label = (
        t("“{name}”", name=clip(blame.label, _LONGEST_QUOTE)) if blame.label else t("(no label)")
    )
    return f"{label} ({blame.side.id_of(blame.cluster)})"


def _first_blamed(measure: diffing.Measure) -> str:
    labels = listed(map(quoted_label, measure.blamed[:_NAMED_IN_A_SENTENCE]))
    if (more := len(measure.blamed) - _NAMED_IN_A_SENTENCE) > 0:
        labels += " " + t("and {n} more", n=more)
    return labels


def reason(found: diffing.RunDiff, measure: diffing.Measure) -> str:
    """The finding, with the first of the labels to blame."""
    labels = _first_blamed(measure)
    is_loss = measure.gauge in (Gauge.MISSING, Gauge.UNCLUSTERED)
    blame = (
        t("They were under {labels}.", labels=labels)
        if is_loss
        else t("To blame: {labels}.", labels=labels)
    )
    return sentences([finding(found, measure), blame * bool(labels)])


def arguments_words(found: diffing.RunDiff) -> str:
    pairing = found.pairing
    counts = {"n": pairing.shared, "old": pairing.only_old, "new": pairing.only_new}
    if not (pairing.only_old or pairing.only_new):
        return t("Both runs have the same {n:,} arguments.", **counts)
    return t(
        "{n:,} arguments are in both runs, {old:,} only in the old and {new:,} only in the new.",
        **counts,
    )


def likeness_words(level: diffing.LevelDiff) -> str:
    if level.ari is None:
        return t("The runs share too few clustered arguments to match their clusters.")
    which = t("The {n:,} arguments that both runs cluster", n=level.in_both)
    if all(own.seated.sum() == level.in_both for own in (level.old, level.new)):
        which = t("The arguments")
    grade = next(t(words, arguments=which) for least, words in _LIKENESS if level.ari >= least)
    counts = Counter(str(match.relation) for match in level.matches)
    reworded = sum(match.reworded for match in level.matches)
    # Short of 1, it must not round to it.
    ari = decimal(level.ari if level.ari == 1 else min(level.ari, 0.99))
    return sentences(
        [
            t("{grade} (adjusted Rand index {ari}, where 1 is identical).", grade=grade, ari=ari),
            t(
                "Clusters: {counts}.",
                counts=listed(t(w, n=counts[r]) for r, w in _RELATIONS.items() if counts[r]),
            ),
            tn("{n} has new wording.", "{n} have new wording.", reworded) * bool(reworded),
        ]
    )


def warnings(found: diffing.RunDiff) -> Iterator[str]:
    """Reasons not to take the verdict at its word."""
    if not found.pairing.is_paired:
        yield t(
            "The runs are on mostly different comments, so their shares are compared unpaired. A"
            " difference may come from the comments, not from the pipeline."
        )
    is_failed = {measure.gauge for measure in found.trending(Trend.WORSE)}
    if Gauge.MISSING not in is_failed and found.new.arguments < _FAR_FEWER * found.old.arguments:
        yield t(
            "The new run has only {new:,} arguments, and the old had {old:,}. If both had the same"
            " comments to work on, it has lost some.",
            new=found.new.arguments,
            old=found.old.arguments,
        )
    for broken in (m for m in found.measures if m.gauge is Gauge.BROKEN and m.blamed):
        if Gauge.BROKEN not in is_failed:
            yield t(
                "The new run has labels that are empty, an error message or a model's leftovers:"
                " {labels}.",
                labels=_first_blamed(broken),
            )
    for side in (side for side in (found.old, found.new) if side.only_examples):
        yield t(
            "{name} lists only examples of its arguments, so its shares are rough.",
            name=side.arm.name,
        )
    for why, n in found.new.checked.unchecked.items():
        if 2 * n > found.new.checked.labels:
            yield tn(
                "{n} label was not checked against its arguments. {reason}",
                "{n} labels were not checked against their arguments. {reason}",
                n,
                reason=why,
            )
    yield from coverage.with_arms(
        (own for each in found.levels for own in each.filed), coverage.doubts
    )


def footnotes(found: diffing.RunDiff) -> Iterator[str]:
    for run, side in ((t("old"), found.old), (t("new"), found.new)):
        compared = {
            s.level for each in found.levels for s in (each.old, each.new) if s.side is side
        }
        if others := listed(str(level) for level in side.tree.levels if level not in compared):
            yield t("Not compared: level {levels} of the {run} run.", levels=others, run=run)
    if judges := {each.filed[0].filer.name for each in found.levels if each.filed}:
        yield t(
            "A label speaks for an argument if {judge} chose it for that argument, not knowing its"
            " cluster.",
            judge=listed(sorted(judges)),
        )
    yield t(
        "Flags come from checks that count words. A difference counts if it is over {tolerance:.3g}"
        " percentage points and more than luck.",
        tolerance=100 * found.tolerance,
    )


def plan_notes(plan: diffing.DiffPlan) -> Iterator[str]:
    old, new = plan.notes
    for run, own, other in ((t("Old run"), old, new), (t("New run"), new, old)):
        yield from (f"{run}: {note}" for note in own if note not in other)
    yield from (note for note in old if note in new)
    for arm, others in plan.passed_over:
        yield t(
            "The labels of {name} are compared. --old-arm and --new-arm choose others: {others}.",
            name=arm.name,
            others=names(others),
        )
