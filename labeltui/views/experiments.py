"""The results of tests of a judge: planted faults, repeats, evidence scopes, before and after."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from labeltui.evidence.scope import DEFAULT_COUNTS
from labeltui.model.rater import BUILTIN
from labeltui.stats.intervals import clopper_pearson
from labeltui.study import comparing, filing, judging
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.text.page import Block, Note, Span, Table, Tone
from labeltui.views import track_record
from labeltui.views.figures import heading, headline, k_of_n, muted, percent, warning
from labeltui.views.judges import setting_names
from labeltui.views.stakes import judge_name

Records = Mapping[str, "comparing.TrackRecord"]
"""By the name of the judge."""


def _probe_row(count: judging.ProbeCount, name: str) -> list[str | Span]:
    if not count.n:
        return [name, t("no verdict"), "", "", ""]
    low, high = clopper_pearson(count.hits, count.n)
    rate, interval = count.hits / count.n, f"{low:.0%}-{high:.0%}"
    return [name, k_of_n(count.hits, count.n), percent(rate), Span(low, rate, high), interval]


def probe_statement(result: judging.ProbeResult) -> str:
    """For JSON."""
    return t(
        "{judge} caught {caught} planted faults, and faulted the content of {faulted}"
        " untouched labels.",
        judge=result.judge,
        caught=k_of_n(result.showing.caught, result.showing.faults),
        faulted=k_of_n(result.faulted.hits, result.faulted.n),
    )


def probe_blocks(
    result: judging.ProbeResult, record: comparing.TrackRecord | None
) -> Iterator[Block]:
    said = t(
        "{judge} caught {caught} planted faults. It also objected to the meaning of {faulted}"
        " labels that were left as they are.",
        judge=judge_name(result.judge),
        caught=k_of_n(result.showing.caught, result.showing.faults),
        faulted=k_of_n(result.faulted.hits, result.faulted.n),
    )
    yield headline(said[:1].upper() + said[1:] if result.judge == BUILTIN else said)
    if record and (note := track_record.check_note(record, result.showing)):
        yield note
    rows = [_probe_row(count, fault.shown) for fault, count in result.caught.items()]
    rows.append(_probe_row(result.faulted, t("Left as is, meaning flagged")))
    rows.append(_probe_row(result.flagged, t("Left as is, any flag")))
    yield Table([t("Label"), t("Flagged"), "", "", t("Likely range")], rows, in_percent=True)
    counts = [*result.caught.values(), result.flagged]
    if 2 * result.showing.caught < result.showing.faults:
        yield warning(t("It misses most faults, so a pass from it means little."))
    if 2 * result.faulted.hits > result.faulted.n:
        yield warning(t("It objects to most labels, so a flag from it means little."))
    if unanswered := sum(count.unanswered for count in counts):
        text = tn("{n} label got no verdict.", "{n} labels got no verdict.", unanswered)
        yield muted(text)
    source = tn(
        "Copies of the labels of {n} cluster were broken on purpose.",
        "Copies of the labels of {n} clusters were broken on purpose.",
        result.clusters,
    )
    arm = "" if result.only_arm else t("They come from the arm “{arm}”.", arm=result.arm)
    legend = t(
        "A fault counts as caught when a criterion meant for it fails. Real faults are subtler,"
        " and untouched labels may have some. A range holds the true share 19 times in 20."
    )
    yield muted(sentences([source, arm, legend]))


def probes_blocks(results: filing.Probes, records: Records) -> Iterator[Block]:
    for result in results.planted:
        yield from probe_blocks(result, records.get(result.judge))
    for swap in results.swapped:
        yield heading(t("Filing: {arm}, level {level}", arm=swap.arm, level=swap.level))
        yield Note(_swap_statement(swap), Tone.GOOD if swap.passed else Tone.BAD)


def probes_json(results: filing.Probes, records: Records) -> list[dict[str, Any]]:
    """One item for each judge."""
    rows = {r.judge: r.as_json() | {"statement": probe_statement(r)} for r in results.planted}
    for result in results.planted:
        if (record := records.get(result.judge)) and record.probes and result.showing.faults:
            is_worse = record.is_worse(result.showing)
            rows[result.judge]["against_record"] = {"worse": is_worse, **asdict(record.probes)}
    for swap in results.swapped:
        said = {"statement": _swap_statement(swap)}
        row = rows.setdefault(swap.judge, {"judge": swap.judge, "arm": swap.arm, **said})
        row["filing"] = swap.as_json() | said
    return list(rows.values())


def _swap_statement(result: filing.SwapResult) -> str:
    facts = t(
        "{judge} found {own} arguments under their own label, and {swapped} once the labels were "
        "swapped.",
        judge=result.judge,
        own=k_of_n(result.untouched.hits, result.untouched.n),
        swapped=k_of_n(result.swapped.hits, result.swapped.n),
    )
    failed = t("Its filing does not tell these labels apart, so its coverage means little.")
    return sentences([t("Its filing tells labels apart.") if result.passed else failed, facts])


def stability_statement(result: judging.Stability) -> str:
    mark = f"{judging.STABLE_FROM:.0%}"
    facts = {"judge": result.judge.name, "n": result.repeats, "mark": mark}
    if not result.unstable:
        return t(
            "Over {n} runs of {judge}, two runs agree at least {mark} of the time on every"
            " criterion.",
            **facts,
        )
    names = (t("“{name}”", name=result.rubric.name_of(each)) for each in result.unstable)
    return t(
        "Over {n} runs of {judge}, two runs agree less than {mark} of the time on {criteria}.",
        criteria=listed(names),
        **facts,
    )


def stability_blocks(result: judging.Stability) -> Iterator[Block]:
    yield Note(stability_statement(result), Tone.WARNING if result.unstable else Tone.GOOD)
    rows = [
        [
            result.rubric.name_of(each.criterion),
            percent(each.same),
            k_of_n(each.changed, each.labels),
            t("unstable") if each.criterion in result.unstable else "",
        ]
        for each in result.criteria
    ]
    yield Table([t("Criterion"), t("Two runs agree"), t("Labels that changed"), ""], rows, (0, 3))


def stability_json(result: judging.Stability) -> dict[str, Any]:
    return result.as_json() | {"statement": stability_statement(result)}


def scope_blocks(result: judging.ScopeComparison) -> Iterator[Block]:
    if not result.effects:
        yield Note(t("No label has been judged under all three scopes yet."))
        return
    for effect in (e for e in result.effects if e.criterion.id in judging.NEED_MANY_ARGUMENTS):
        sentence = t(
            "{criterion} fails on {all} of {n} labels with all arguments, on {random} with"
            " random ones, and on {representative} with representative ones.",
            criterion=t("“{name}”", name=effect.criterion.name),
            n=len(effect.failing),
            all=effect.failures(0),
            random=effect.failures(1),
            representative=effect.failures(2),
        )
        yield headline(sentence)
    random, typical = (
        variant.config.count or DEFAULT_COUNTS[variant.config.scope]
        for variant in result.variants[1:]
    )
    names = [t("All"), t("Random {n}", n=random), t("Representative {n}", n=typical)]
    rows = [
        [str(e.criterion.name), str(len(e.failing)), str(e.failures(0))]
        + [f"{e.failures(s)} (+{e.gained(s)} -{e.lost(s)})" for s in (1, 2)]
        for e in result.effects
    ]
    yield Table([t("Criterion"), t("Labels"), *names], rows)
    legend = t(
        "Failing labels under each scope. In brackets: those that fail only with the sample"
        " (+), and only with all arguments (-). Some change is noise: repeat a run to see how"
        " much."
    )
    yield muted(legend)


def before_after_blocks(result: comparing.BeforeAndAfter) -> Iterator[Block]:
    before, after, examples = result
    was, now = before.overall.counts, after.overall.counts
    if not now.n:
        yield Note(t("Apart from examples, no reviewed cluster was judged by both versions."))
        return
    text = tn(
        "On {n} cluster reviewed by {reviewer}, {judge} went from catching {was} faults to {now},"
        " and from {alarms_were} false alarms to {alarms}.",
        "On {n} clusters reviewed by {reviewer}, {judge} went from catching {was} faults to {now},"
        " and from {alarms_were} false alarms to {alarms}.",
        after.overall.clusters,
        reviewer=after.reference.name,
        judge=after.rater.name,
        was=k_of_n(was.caught, was.faults),
        now=k_of_n(now.caught, now.faults),
        alarms_were=was.false_alarms,
        alarms=now.false_alarms,
    )
    yield headline(text)
    changes = setting_names(judging.changed_settings(before.rater, after.rater))
    yield Note(t("Changed: {settings}.", settings=changes))
    counts = [
        (str(criterion.name), before.criteria[criterion.id].counts, tally.counts)
        for criterion in after.grid.criteria
        if (tally := after.criteria.get(criterion.id))
    ]
    rows = [
        [
            criterion,
            str(b.faults),
            f"{a.caught} → {b.caught}",
            f"{a.false_alarms} → {b.false_alarms}",
            f"{percent(a.raw)} → {percent(b.raw)}",
        ]
        for criterion, a, b in [*counts, (t("All criteria"), was, now)]
        if a.n and b.n
    ]
    yield Table([t("Criterion"), t("Faults"), t("Caught"), t("False alarms"), t("Agreement")], rows)
    caution = t(
        "A judge that never objects would agree {share} of the time. A prompt tuned on these"
        " clusters does better on them than on others: confirm it on new reviews.",
        share=percent(now.never_objecting),
    )
    yield muted(caution)
    if examples:
        note = tn("{n} example is left out.", "{n} examples are left out.", examples)
        yield muted(note)
