"""Bringing a judge into line with a reviewer: where they differ, examples, before and after."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from labeltui.evidence.scope import sample_across_children
from labeltui.judges import prompt
from labeltui.judges.request import as_data
from labeltui.model.errors import UserError
from labeltui.model.judge import JudgeConfig
from labeltui.model.lineup import Entry, Subject
from labeltui.model.rater import Rater, Role
from labeltui.model.rubric import Criterion
from labeltui.model.verdict import Answer, Verdict, context_of
from labeltui.study.core import Study
from labeltui.study.judging.judges import differences, versions
from labeltui.text.catalogue import listed, t, tn
from labeltui.text.page import Block, Note, Table, Tone

_ARGUMENTS_AN_EXAMPLE = 20


class Disagreement(NamedTuple):
    entry: Entry
    criterion: Criterion
    review: Verdict
    verdict: Verdict

    @property
    def missed(self) -> bool:
        """The reviewer saw a fault and the judge did not. The reverse is a false alarm."""
        return self.review.answer is Answer.FAILING

    @property
    def kind(self) -> str:
        return t("missed") if self.missed else t("false alarm")

    def as_json(self) -> dict[str, object]:
        return {
            "arm": self.entry.arm.name,
            "cluster_id": self.entry.cluster_id,
            "label": self.entry.label.text,
            "criterion": self.criterion.id,
            "kind": "missed" if self.missed else "false_alarm",
            "rationale": self.verdict.rationale,
        }


def references(study: Study, preferred: str = "") -> list[Rater]:
    """The people to hold a judge against: the one named first, then settled answers."""
    people = [rater for rater in study.raters_with_verdicts() if rater.is_human]
    if not people:
        raise UserError(
            t("Nobody has reviewed a label yet."),
            t("Review a few clusters first. Ten are enough to begin with."),
        )
    return sorted(people, key=lambda r: (r.name != preferred, r.role is not Role.SETTLED))


def disagreements(study: Study, reviewer: Rater, judge: Rater) -> list[Disagreement]:
    """Missed faults first, and among those the costliest. A shared wording is listed once."""
    lineup, verdicts = study.lineup, study.store.verdicts
    reviews, judged = study.sheet(reviewer), study.sheet(judge)
    found = {}
    for subject in (s for s in lineup.subjects.values() if s.key in reviews.subjects):
        for entry in lineup.entries(subject):
            mine, its = reviews.judgment(entry), judged.judgment(entry)
            for criterion in mine.answered:
                if its.failing(criterion.id) in (None, mine.failing(criterion.id)):
                    continue
                review, verdict = (verdicts.get(j.marks[criterion.id].id) for j in (mine, its))
                assert review and verdict
                cell = subject.key, entry.wording, context_of(entry, criterion), criterion.id
                found[cell] = Disagreement(entry, criterion, review, verdict)
    return sorted(
        found.values(),
        key=lambda d: (not d.missed, not d.criterion.fatal, -abs(d.criterion.points)),
    )


def disagreement_summary(reviewer: Rater, judge: Rater, found: Sequence[Disagreement]) -> str:
    missed = sum(each.missed for each in found)
    return t(
        "{judge} against {reviewer}: missed faults {missed}, false alarms {alarms}.",
        judge=judge.name,
        reviewer=reviewer.name,
        missed=missed,
        alarms=len(found) - missed,
    )


def comment_on(study: Study, reviewer: Rater, entry: Entry) -> str:
    comments = study.store.comments.find(
        reviewer=reviewer.id, subject=entry.subject.key, wording=entry.wording
    )
    return comments[-1].text if comments else ""


def with_examples(
    study: Study, config: JudgeConfig, reviewer: Rater, keys: Sequence[str]
) -> JudgeConfig:
    """The reviews are copied into the judge, so that changing one later does not change it."""
    subjects = [study.lineup.subjects[k] for k in sorted(set(keys)) if k in study.lineup.subjects]
    text = "\n".join(_example(study, reviewer, subject) for subject in subjects)
    return replace(config, examples=tuple(subject.key for subject in subjects), example_text=text)


def _example(study: Study, reviewer: Rater, subject: Subject) -> str:
    lineup, sheet = study.lineup, study.sheet(reviewer)
    blocks = []
    for entry, *_ in lineup.distinct(subject):
        judgment = sheet.judgment(entry)
        answers = []
        for criterion in judgment.answered:
            score = judgment.marks[criterion.id].score
            verdict = "fail" if judgment.failing(criterion.id) else "pass"
            answers.append(f"{criterion.id} {verdict if score is None else score}")
        lines = [*prompt.label_lines(entry.label), f"Reviewer: {', '.join(answers)}"]
        if comment := comment_on(study, reviewer, entry):
            lines.append(f"Comment: {as_data(comment)}")
        blocks += [prompt.tagged("reviewed_label", lines)] if answers else []
    if not blocks:
        raise UserError(
            t("{name} has not reviewed that cluster, so it is no example.", name=reviewer.name)
        )
    if cluster := subject.cluster:
        shown = sample_across_children(lineup.tree, cluster, _ARGUMENTS_AN_EXAMPLE)
        blocks.insert(0, prompt.arguments_block(lineup.tree, cluster, shown))
    return prompt.tagged("example", blocks)


def before_and_after(study: Study, reviewer: Rater, name: str) -> Iterator[Block]:
    """The judge's last two versions against the reviewer, on the clusters that both have judged."""
    from labeltui.study.comparing import agreement_between, example_subjects
    from labeltui.views.figures import k_of_n, percent

    pair = [rater for rater in versions(study, name) if study.sheet(rater)][-2:]
    if len(pair) < 2:
        raise UserError(
            t("{name} has no earlier version to compare with.", name=name),
            t("Change its prompt or add examples, and run it again."),
        )
    examples = example_subjects(*pair)
    lineup, (old, new) = study.lineup, map(study.sheet, pair)
    left_out = examples | {
        subject.key
        for subject in lineup.clusters()
        if any(old.marks(e).keys() != new.marks(e).keys() for e in lineup.entries(subject))
    }
    before, after = (agreement_between(study, reviewer, r, leave_out=left_out) for r in pair)
    was, now = before.overall.counts, after.overall.counts
    if not now.n:
        yield Note(t("Apart from examples, no reviewed cluster was judged by both versions."))
        return
    headline = tn(
        "On {n} cluster reviewed by {reviewer}, {judge} went from catching {was} faults to {now},"
        " and from {alarms_were} false alarms to {alarms}.",
        "On {n} clusters reviewed by {reviewer}, {judge} went from catching {was} faults to {now},"
        " and from {alarms_were} false alarms to {alarms}.",
        after.overall.clusters,
        reviewer=reviewer.name,
        judge=name,
        was=k_of_n(was.caught, was.faults),
        now=k_of_n(now.caught, now.faults),
        alarms_were=was.false_alarms,
        alarms=now.false_alarms,
    )
    yield Note(headline, Tone.HEADLINE)
    changes = listed(differences(pair[0].config, pair[1].config))
    yield Note(t("Changed: {settings}.", settings=changes))
    counts = [
        (str(criterion.name), before.criteria[criterion.id].counts, tally.counts)
        for criterion in study.rubric.label_criteria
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
    yield Note(caution, Tone.MUTED)
    if examples:
        note = tn("{n} example is left out.", "{n} examples are left out.", len(examples))
        yield Note(note, Tone.MUTED)
