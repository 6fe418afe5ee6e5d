"""Taking in ratings that people made elsewhere. They are never blind, and in no sample."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from labeltui.formats import ratings as words
from labeltui.formats.tables import column_key
from labeltui.formats.values import is_number
from labeltui.model.activity import Comment
from labeltui.model.errors import UserError
from labeltui.model.filing import argument_key
from labeltui.model.ids import digest, now
from labeltui.model.lineup import Entry
from labeltui.model.rater import Rater, Role
from labeltui.model.rubric import Criterion, Rubric
from labeltui.model.score import Grade, RatingRow, Score, standing_scores
from labeltui.model.tree import Origin
from labeltui.model.verdict import Answer, Sheet, Verdict
from labeltui.study import coverage
from labeltui.study.core import Study, question_key
from labeltui.text.catalogue import listed, t


@dataclass
class RatingsImported:
    """The counts are of what was new."""

    people: int = 0
    scores: int = 0
    fits: int = 0
    verdicts: int = 0
    arms: dict[str, None] = field(default_factory=dict)
    """The names of those that the rows were taken to be about, in a study of several."""
    unread: dict[str, None] = field(default_factory=dict)
    """The headers that are no criterion of the rubric."""
    yes_is_a_fault: dict[str, None] = field(default_factory=dict)
    """The headers that name a fault, and had answers such as yes or 1."""


class _Labels:
    """Finds the label that a row is about."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._arms = [arm.name for arm in study.arms()]
        self._by_id: dict[str, list[Entry]] = defaultdict(list)
        self._by_text: dict[str, list[Entry]] = defaultdict(list)
        self._homes: dict[str, dict[str, list[str]]] = {}
        for lineup in study.lineups():
            for entry in (e for subject in lineup.clusters() for e in lineup.entries(subject)):
                self._by_id[entry.cluster_id or ""].append(entry)
                self._by_text[entry.label.text].append(entry)
        self._by_key: dict[str, list[Entry]] = defaultdict(list)
        for entry in (entry for own in self._by_id.values() for entry in own):
            self._by_key[entry.subject.key].append(entry)

    def _homes_in(self, entry: Entry) -> dict[str, list[str]]:
        """By text, the keys of its clusters on the lowest level that it reaches."""
        if (arm := entry.arm).tree not in self._homes:
            left_out = coverage.sourced_arguments(self._study, arm).unclustered
            homes: dict[str, list[str]] = {each.text: [] for each in left_out}
            tree = self._study.tree(arm.tree)
            for clusters in tree.levels.values():
                level = defaultdict(list)
                for cluster in clusters:
                    for text in set(tree.texts(cluster)):
                        level[text].append(cluster.key)
                homes |= level
            self._homes[arm.tree] = homes
        return self._homes[arm.tree]

    def _named(self, row: RatingRow) -> list[Entry]:
        if row.cluster_id:
            return self._by_id.get(row.cluster_id) or self._by_text.get(row.cluster_id, [])
        if row.label:
            return self._by_text.get(row.label, [])
        firsts = (lineup.entries(lineup.clusters()[0])[0] for lineup in self._study.lineups())
        keys = {key for entry in firsts for key in self._homes_in(entry).get(row.text, ())}
        return [entry for key in sorted(keys) for entry in self._by_key[key]]

    def of(self, row: RatingRow) -> Entry:
        facts = {"where": row.where, "id": row.cluster_id or row.label, "label": row.label}
        if row.arm and row.arm not in self._arms:
            raise UserError(
                t("{where}: this study has no arm called {name}.", where=row.where, name=row.arm),
                t("Its arms are: {names}.", names=listed(self._arms)),
            )
        found = [entry for entry in self._named(row) if row.arm in ("", entry.arm.name)]
        if not found and facts["id"]:
            raise UserError(
                t("{where}: there is no cluster {id}.", **facts),
                t("The file may belong to another report."),
            )
        if row.label and not (found := [e for e in found if e.label.text == row.label]):
            raise UserError(
                t("{where}: the label of cluster {id} is not “{label}”.", **facts),
                t("The file may belong to another report."),
            )
        if row.text and not (found := [e for e in found if row.text in self._homes_in(e)]):
            raise UserError(
                t("{where}: the study has no such argument.", **facts),
                t("The file may belong to another report."),
            )
        found = [entry for entry in found if entry.arm.origin is not Origin.FIXES] or found
        found = [entry for entry in found if _lies_in(entry.arm.source, row.folder)] or found
        if len({(entry.subject.key, entry.label.text) for entry in found}) > 1:
            raise UserError(
                t("{where}: it is not clear which label is rated.", **facts),
                t(
                    "Add the columns `arm` and `cluster_id`. The arms are: {names}.",
                    names=listed(self._arms),
                ),
            )
        return found[0]


def _lies_in(source: str, folder: str) -> bool:
    return Path(folder) in (Path(source), Path(source).parent)


def _criteria_by_header(rubric: Rubric) -> dict[str, tuple[Criterion, bool]]:
    """Each with whether the header names the fault, so that yes means failing."""
    found: dict[str, tuple[Criterion, bool]] = {}
    for criterion in rubric.label_criteria:
        for wording, is_fault in ((criterion.fault, True), (criterion.name, False)):
            names = wording.spellings() if wording else ()
            found |= {column_key(name): (criterion, is_fault) for name in names}
        found[column_key(criterion.id)] = criterion, criterion.points < 0
    return found


def _answer(
    row: RatingRow, header: str, is_fault: bool, rubric: Rubric
) -> tuple[Answer, int | None]:
    said = words.answer_in(row.others[header])
    if said in words.UNSURE:
        return Answer.UNSURE, None
    if rubric.weighted:
        if is_number(said) and 0 <= (score := float(said.replace(",", "."))) <= 100:
            return Answer.of_score(round(score)), round(score)
    elif said in words.GOOD | words.BAD | words.YES | words.NO:
        passes = said in words.GOOD or said in (words.NO if is_fault else words.YES)
        return Answer.FINE if passes else Answer.FAILING, None
    raise UserError(
        t(
            "{where}: “{value}” is no answer to {name}.",
            where=row.where,
            value=row.others[header],
            name=header,
        ),
        t("Write a score from 0 to 100.") if rubric.weighted else t("Write pass or fail."),
    )


def _person(study: Study, name: str) -> Rater:
    """Apart from any reviewer of that name, whose blind answers must stay as they are."""
    person = Rater(id=digest(Role.OUTSIDE, name), name=name, role=Role.OUTSIDE)
    if known := study.all_raters().get(person.id):
        return known
    is_taken = any(rater.name == name for rater in study.raters())
    return study.enrol(replace(person, name=f"{name} (imported)") if is_taken else person)


class _Import:
    """Gathers what is new in the rows."""

    def __init__(self, study: Study) -> None:
        self._study, self._labels = study, _Labels(study)
        self._criteria = _criteria_by_header(study.rubric)
        self._held = standing_scores(study.store.scores.find())
        self._rubric, self._has_several_arms = study.rubric, len(study.arms()) > 1
        self.people: dict[str, tuple[Rater, Sheet]] = {}
        self.said: dict[object, object] = {}
        self.result = RatingsImported()
        self.scores: list[Score] = []
        self.verdicts: list[Verdict] = []
        self.comments: list[Comment] = []

    def add(self, row: RatingRow) -> None:
        if row.rater not in self.people:
            person = _person(self._study, row.rater)
            self.people[row.rater] = person, self._study.sheet(person)
        entry, person = self._labels.of(row), self.people[row.rater][0]
        if self._has_several_arms:
            self.result.arms[entry.arm.name] = None
        if row.grade:
            self._add_score(row, row.grade, entry)
        for header in row.others:
            if row.text or column_key(header) not in self._criteria:
                self.result.unread[header] = None
            else:
                self._add_verdict(row, header, entry)
        if row.comment and not row.text:
            about = {"reviewer": person.id, "subject": entry.subject.key, "wording": entry.wording}
            id_ = digest(*about.values(), row.comment)
            self.comments.append(Comment(id=id_, at=now(), text=row.comment, **about))

    def _is_first(self, row: RatingRow, question: object, answer: object) -> bool:
        is_first = (row.rater, question) not in self.said
        if self.said.setdefault((row.rater, question), answer) != answer:
            facts = {"where": row.where, "name": row.rater}
            raise UserError(t("{where}: {name} rates this twice, differently.", **facts))
        return is_first

    def _add_score(self, row: RatingRow, grade: Grade, entry: Entry) -> None:
        score = Score(
            rater=self.people[row.rater][0].id,
            subject=entry.subject.key,
            label=entry.label.text,
            argument=row.text and argument_key(row.text),
            **grade._asdict(),
        )
        known = self._held.get(score.question)
        if self._is_first(row, score.question, grade) and not (known and known.grade == grade):
            self.scores.append(score)

    def _add_verdict(self, row: RatingRow, header: str, entry: Entry) -> None:
        (criterion, is_fault), rubric = self._criteria[column_key(header)], self._rubric
        answer, score = given = _answer(row, header, is_fault, rubric)
        is_yes_or_no = words.answer_in(row.others[header]) in words.YES | words.NO
        if is_fault and is_yes_or_no and not rubric.weighted:
            self.result.yes_is_a_fault[header] = None
        person, sheet = self.people[row.rater]
        known = sheet.marks(entry).get(criterion.id)
        is_first = self._is_first(row, question_key(entry, criterion), given)
        if is_first and not (known and (known.answer, known.score) == given):
            details = {"score": score, "blind": False, "evidence": "unknown"}
            self.verdicts.append(
                Verdict.on(
                    entry, criterion, answer, rater=person.id, rubric=rubric.version, **details
                )
            )


def import_ratings(study: Study, rows: Sequence[RatingRow]) -> RatingsImported:
    """Add all of the rows or none. A rating that differs from an earlier import replaces it."""
    with study.store.writing():
        new, rubric = _Import(study), study.rubric
        for row in rows:
            new.add(row)
        if not new.said:
            facts = {"where": rows[0].where, "rubric": rubric.version}
            names = listed(criterion.id for criterion in rubric.label_criteria)
            raise UserError(
                t("{where}: there is no score, and no criterion of {rubric}.", **facts),
                t("Call a column `score`, or one of: {names}.", names=names),
            )
        study.store.comments.add(new.comments)
        study.store.scores.add(new.scores)
        study.store.verdicts.add(new.verdicts)
    fits = sum(bool(score.argument) for score in new.scores)
    scores, people, verdicts = len(new.scores) - fits, len(new.people), len(new.verdicts)
    return replace(new.result, people=people, scores=scores, fits=fits, verdicts=verdicts)
