"""The sign-off sheet of a single report: what a manager needs first, and then every change."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from labeltui.evidence.masking import details_in
from labeltui.model.change import ChangeAction
from labeltui.model.rater import BUILTIN
from labeltui.study import core, coverage
from labeltui.study.exporting import CoverageChange, SignOff
from labeltui.study.fixing import (
    TO_DO,
    ChangeStory,
    ClusterName,
    LabelState,
    LabelStory,
    RankedLabel,
)
from labeltui.text.catalogue import listed, sentences, t, tn
from labeltui.text.differences import Stretch, differences
from labeltui.views import overview
from labeltui.views.changes import counted_changes, size_words
from labeltui.views.coverage import people_statement, statement
from labeltui.views.figures import percent
from labeltui.views.flags import flag_name, kind_name, left_out_words
from labeltui.views.report.censor import Censor
from labeltui.views.stakes import judge_name

_MOST_LISTED = 300
_LEAST_SHARED = 0.4


class SheetLine(NamedTuple):
    """One thing on the sheet."""

    place: str
    texts: Sequence[Sequence[Stretch]]
    """Its label or text, and then any description."""
    tag: str = ""
    notes: Sequence[str] = ()
    by: str = ""
    why: str = ""


class SheetPart(NamedTuple):
    id: str
    title: str
    about: str
    lines: Sequence[SheetLine]
    more: str


def _plain(text: str) -> list[Stretch]:
    return [Stretch(text, text)]


def marked(before: str, after: str) -> list[Stretch]:
    """Two texts with little in common read better one after the other."""
    parts = differences(before, after)
    shared = sum(len(part.after) for part in parts if part.before == part.after)
    is_rewritten = shared < _LEAST_SHARED * min(len(before), len(after))
    return [Stretch(before, after)] if is_rewritten else parts


def marked_label(story: LabelStory, censor: Censor) -> list[list[Stretch]]:
    """The label, and the description if that has changed."""
    label, description = zip(story.before, story.after, strict=True)
    parts = [label, description] if len(set(description)) > 1 else [label]
    return [marked(*map(censor, versions)) for versions in parts]


class SignOffSheet:
    def __init__(self, state: SignOff, censor: Censor) -> None:
        self._state, self._safe = state, censor
        self._decided = {
            item.key: story
            for item in state.labels
            if (story := state.stories.get(item.key)) and item.state not in TO_DO
        }
        in_order = {key: place for place, key in enumerate(state.corrected.tree.by_key)}
        self._labels = sorted(state.labels, key=lambda item: in_order[item.key])

    def content(self) -> dict[str, Any]:
        state, still_open = self._state, list(self._open())
        tree = state.corrected.tree
        members = {index for cluster in tree.levels[1] for index in cluster.members}
        size = (
            sum(map(state.arm.size_of, tree.levels[1]))
            if "sizes" in state.arm.made
            else len(members)
        )
        return {
            "name": state.arm.name,
            "question": self._safe.known(tree.question),
            "facts": [
                size_words(size, coverage.people_among(state.respondents, members)),
                tn("{n} label", "{n} labels", len(tree.clusters)),
                date.today().isoformat(),
            ],
            "is_clear": not still_open,
            "verdict": self._verdict(),
            "counts": self._counts(),
            "summary": list(self._summary()),
            "parts": [part for part in self._parts(still_open) if part.lines],
        }

    def _is_changed(self, item: RankedLabel) -> bool:
        story = self._state.stories.get(item.key)
        return bool(story and story.before != story.after)

    def _counts(self) -> list[tuple[int, str]]:
        """Every label is counted once."""
        n = Counter(
            LabelState.LOOK if item.state in TO_DO
            else LabelState.FIXED if self._is_changed(item)
            else LabelState.FINE if item.state is LabelState.FIXED
            else item.state
            for item in self._labels
        )  # fmt: skip
        return [
            (n[LabelState.FIXED], t("changed")),
            (n[LabelState.FINE], t("read and kept")),
            *[(n[LabelState.MIXED], t("marked as mixed"))] * bool(n[LabelState.MIXED]),
            (n[LabelState.CLEAN], t("checked, with no flag")),
            (n[LabelState.UNCHECKED], t("left unchecked")),
            (n[LabelState.LOOK], t("still flagged")),
        ]

    def _verdict(self) -> str:
        state = self._state
        labels = sum(item.state in TO_DO for item in state.labels)
        arguments = sum(len(item.indexes) for item in state.arguments if item.state in TO_DO)
        things = [
            tn("{n} flagged label", "{n} flagged labels", labels) * bool(labels),
            tn("{n} flagged argument", "{n} flagged arguments", arguments) * bool(arguments),
            t("the overview") * self._overview_is_open,
        ]
        if any(things):
            return t("Still open: {things}.", things=listed(filter(None, things)))
        if not any(item.assessment.checked or item.key in self._decided for item in state.labels):
            return t("No label has been checked yet.")
        n = sum(item.state is LabelState.UNCHECKED for item in state.labels)
        left = tn("{n} label is left unchecked.", "{n} labels are left unchecked.", n)
        return sentences([t("Everything that was flagged has been dealt with."), left * bool(n)])

    @property
    def _overview_is_open(self) -> bool:
        item = self._state.overview
        return bool(item.overview.text) and item.state in TO_DO

    def _summary(self) -> Iterator[tuple[str, str]]:
        state, text = self._state, self._state.overview.overview
        yield t("Arguments"), counted_changes(state.changes) or t("None was changed.")
        if text.text:
            done = t("Read and kept.") if text.decided else t("Nobody has read it yet.")
            yield t("Overview"), t("Changed.") if text.text != text.original else done
        if named := self._still_named():
            said = t(
                "The report is published with names or contact details in: {things}. This sheet"
                " shows […] for them, but the report does not.",
                things=named,
            )
            yield t("Personal details"), said
        for number, line in enumerate(list(self._coverage()) or [t("Not measured.")]):
            yield t("Coverage") * (not number), line
        yield t("Checks"), self._checked_by()

    def _still_named(self) -> str:
        state = self._state
        published = (each for each in state.arguments if each.state is not LabelState.WITHHELD)
        n = sum(len(each.indexes) for each in published if details_in(each.text))
        ids = [
            i.entry.cluster_id or "" for i in self._labels if details_in("\n".join(i.entry.label))
        ]
        things = [
            tn("{n} argument", "{n} arguments", n) * bool(n),
            t("the label or description of {ids}", ids=listed(ids)) * bool(ids),
            t("the overview") * bool(details_in(state.overview.overview.text)),
        ]
        return listed(filter(None, things))

    def _checked_by(self) -> str:
        state = self._state
        raters, unticked = state.study.raters_with_verdicts(), core.left_out_ids(state.study)
        left_out = left_out_words([rater.name for rater in raters if rater.id in unticked])
        judges = [rater.name for rater in raters if not (rater.is_human or rater.id in unticked)]
        judges += [each.after.filer.name for each in state.coverage if each.after]
        names = listed(map(judge_name, dict.fromkeys(judges)))
        rough = t("The built-in judge only counts words, and misses some faults.")
        n = sum(item.is_reshaped for item in state.labels)
        since = tn(
            "{n} cluster has gained or lost arguments since it was judged.",
            "{n} clusters have gained or lost arguments since they were judged.",
            n,
        )
        said = [t("Judges: {names}.", names=names), rough * (judges == [BUILTIN]), since * bool(n)]
        return sentences([*said * bool(judges), left_out]) or t("No judge has been run.")

    def _coverage(self) -> Iterator[str]:
        state = self._state
        yield from map(_coverage_words, state.coverage)
        judged = [each.after for each in state.coverage if each.after]
        stale = sum(own.outdated for each in judged for own in each.by_cluster.values())
        old = tn(
            "{n} changed label still counts with its old wording.",
            "{n} changed labels still count with their old wording.",
            stale,
        )
        asides = [
            old * bool(stale),
            t("Moving an argument to where the LLM looked for it raises this by itself.")
            * bool(state.copies(ChangeAction.MOVE)),
            t("Withheld arguments are not counted.") * bool(state.copies(ChangeAction.WITHHOLD)),
        ]
        if judged and any(asides):
            yield sentences(asides)

    def _parts(self, still_open: Sequence[SheetLine]) -> Iterator[SheetPart]:
        def part(id_: str, title: str, lines: Sequence[SheetLine], about: str = "") -> SheetPart:
            left = len(lines) - _MOST_LISTED if id_ in ("open", "unchecked") else 0
            more = tn("{n} more is left out.", "{n} more are left out.", left) * (left > 0)
            return SheetPart(id_, title, about, lines[: len(lines) - max(left, 0)], more)

        changed = [self._label(item) for item in self._labels if self._is_changed(item)]
        kept = [i for i in self._labels if i.key in self._decided and not self._is_changed(i)]
        unchecked = [i for i in self._state.labels if i.state is LabelState.UNCHECKED]
        key = t("Struck out: before. Underlined: after.")
        yield part(
            "open",
            t("Still open"),
            still_open,
            t("A flag is a reason to look, not proof of a fault."),
        )
        yield part("changed", t("Changed labels"), changed, key)
        yield part("overview", t("Overview"), list(self._overview()))
        hidden = t("Withheld texts and personal details are not printed.")
        yield part("arguments", t("Arguments and clusters"), list(self._changes()), hidden)
        yield part(
            "kept", t("Kept as they were"), [*map(self._label, kept), *self._kept_arguments()]
        )
        about = t("Nobody has compared these labels with their arguments.")
        yield part("unchecked", t("Left unchecked"), list(map(self._label, unchecked)), about)

    def _place(self, item: RankedLabel) -> str:
        people = coverage.people_among(self._state.respondents, (item.now or item.cluster).members)
        return f"{item.entry.cluster_id} · {size_words(item.size, people)}"

    def _signed(self, reviewer: str, at: int) -> str:
        when = datetime.fromtimestamp(at / 1e9).strftime("%Y-%m-%d %H:%M")
        return f"{self._state.study.name_of(reviewer)} · {when}"

    def _label(self, item: RankedLabel) -> SheetLine:
        if not (story := self._state.stories.get(item.key)):
            return SheetLine(self._place(item), [_plain(self._safe(item.entry.label.text))])
        texts = marked_label(story, self._safe)
        tag = "" if story.before != story.after else t("kept")
        by = self._signed(story.fix.reviewer, story.fix.at)
        return SheetLine(self._place(item), texts, tag, by=by, why=self._safe(story.note))

    def _open(self) -> Iterator[SheetLine]:
        state = self._state
        for argument in (each for each in state.arguments if each.state in TO_DO):
            place = t("An argument in {id}", id=state.arm.cluster_ids[argument.cluster.key])
            tag = listed(map(kind_name, argument.flags))
            yield SheetLine(place, [_plain(self._safe(argument.text))], tag)
        for item in (each for each in state.labels if each.state in TO_DO):
            quiet = self._safe.hides_any(
                state.corrected.imported, state.corrected.ever_in(item.key)
            )
            notes = [
                f"{flag_name(flag)}: {self._safe(flag.reason.text)}"
                if flag.reason.text and not quiet
                else flag_name(flag)
                for flag in state.triage.flags(item)
            ]
            tags = {LabelState.CONFLICT: t("conflict"), LabelState.CHANGE: t("to fix")}
            text = _plain(self._safe(item.entry.label.text) or t("(no label)"))
            yield SheetLine(self._place(item), [text], tags.get(item.state, t("doubtful")), notes)
        if self._overview_is_open:
            said = (overview.flag_words(flag) for flag in state.overview.check.flags)
            notes = [f"{name}: {self._safe(reason)}" for _, name, reason in said]
            text = _plain(self._safe(state.overview.overview.text))
            yield SheetLine(t("Overview"), [[], text], "", notes or [t("Nobody has read it yet.")])

    def _overview(self) -> Iterator[SheetLine]:
        original, text, decided, _ = self._state.overview.overview
        if decided and (text != original or not self._overview_is_open):
            shown = marked(self._safe(original), self._safe(text))
            by, why = self._signed(decided.reviewer, decided.at), self._safe(decided.reason)
            yield SheetLine("", [[], shown], t("kept") * (text == original), by=by, why=why)

    def _name(self, cluster: ClusterName | None) -> str:
        return " ".join(dict.fromkeys((cluster.id, self._safe(cluster.label)))) if cluster else ""

    def _changes(self) -> Iterator[SheetLine]:
        """Arguments that were moved or withheld together, between the same clusters, are one."""
        groups: dict[object, list[ChangeStory]] = {}
        for story in self._state.changes:
            change = story.change
            groups.setdefault(
                (change.step, change.action, change.reason, story.between), []
            ).append(story)
        for first, *others in groups.values():
            change, count = first.change, sum(story.copies for story in (first, *others))
            places = dict(zip("ab", map(self._name, first.between), strict=True))
            said = {
                ChangeAction.MOVE: (t("moved"), t("From {a} to {b}", **places)),
                ChangeAction.WITHHOLD: (t("withheld"), t("From {a}", **places)),
                ChangeAction.REDACT: (t("redacted"), t("In {a}", **places)),
                ChangeAction.MERGE: (t("merged"), t("{a} is now part of {b}", **places)),
                ChangeAction.MIXED: (t("mixed"), places["b"]),
            }
            tag, where = said[change.action]
            texts = list(map(_quoted, (first, *others))) if change.was else [change.text]
            size = tn("{n} argument", "{n} arguments", count) * bool(change.was)
            notes = [self._safe(text) for text in texts if text]
            by = self._signed(change.reviewer, change.at)
            yield SheetLine(size, [[], _plain(where)], tag, notes, by, self._safe(change.reason))

    def _kept_arguments(self) -> Iterator[SheetLine]:
        for item in self._state.arguments:
            if item.state is LabelState.FINE and item.last:
                place = t("An argument in {id}", id=self._state.arm.cluster_ids[item.cluster.key])
                by, why = (
                    self._signed(item.last.reviewer, item.last.at),
                    self._safe(item.last.reason),
                )
                yield SheetLine(
                    place, [[], _plain(self._safe(item.text))], t("kept"), by=by, why=why
                )


def _quoted(story: ChangeStory) -> str:
    """An argument, with the child clusters that its move went between."""
    if story.text and story.source and story.target and story.target != story.between[1]:
        return f"{story.text} ({story.source.id} → {story.target.id})"
    return story.text


def _coverage_words(change: CoverageChange) -> str:
    _, before, after, people = change
    was = t("Before the changes: {share}.", share=percent(before.share)) if before else ""
    by_people = people_statement(people) if people else ""
    return sentences([statement(after) if after else "", was, by_people])
