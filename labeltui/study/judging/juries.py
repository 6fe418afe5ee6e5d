"""Juries: the majority of several judges, as a rater of its own. A jury makes no call."""

from collections.abc import Iterator, Sequence

from labeltui.judges.ballot import Vote
from labeltui.judges.votes import majority
from labeltui.model.errors import UserError
from labeltui.model.ids import digest
from labeltui.model.rater import Rater, Role
from labeltui.model.rubric import Rubric
from labeltui.model.verdict import Verdict
from labeltui.study.core import Study
from labeltui.study.judging.judges import current_version, require_free_name
from labeltui.text.catalogue import t


def juries(study: Study) -> dict[str, list[str]]:
    """The names of each jury's members."""
    return {r.name: list(r.config["member_names"]) for r in study.raters() if r.role is Role.JURY}


def require_jury(study: Study, name: str, members: Sequence[str]) -> None:
    if len(members) < 2:
        raise UserError(t("A jury needs at least two judges."))
    if name in members:
        raise UserError(t("A jury cannot have the name of one of its members."))
    require_free_name(study, name, Role.JURY)


def convene(study: Study, name: str, member_names: Sequence[str], rubric: Rubric) -> None:
    """Bring a jury up to date with the current versions of its members, once all have been run."""
    members = [rater for each in sorted(member_names) if (rater := current_version(study, each))]
    if len(members) < len(member_names):
        return
    ids = [member.id for member in members]
    config = {
        "members": ids,
        "member_names": [member.name for member in members],
        "examples": sorted(
            {key for member in members for key in member.config.get("examples", ())}
        ),
        "bundled_prompt": all(member.config.get("bundled_prompt", True) for member in members),
    }
    jury = Rater(id=digest(Role.JURY, name, *ids), name=name, role=Role.JURY, config=config)
    verdicts = list(_verdicts(study, jury, members, rubric))
    with study.store.writing():
        study.enrol(jury)
        study.store.verdicts.add(verdicts)


def _verdicts(
    study: Study, jury: Rater, members: Sequence[Rater], rubric: Rubric
) -> Iterator[Verdict]:
    """A question is decided only when every member has answered it or abstained."""
    standing = study.sheet(jury, rubric)
    sheets = [study.sheet(member, rubric) for member in members]
    subjects = ((each, subject) for each in study.lineups() for subject in each.subjects.values())
    for lineup, subject in subjects:
        for entry in lineup.entries(subject):
            answers, decided = [sheet.marks(entry) for sheet in sheets], standing.marks(entry)
            for criterion in rubric.criteria(for_set=subject.is_set):
                marks = [each[criterion.id] for each in answers if criterion.id in each]
                verdict_id = digest(jury.id, *(mark.id for mark in marks))
                known = decided.get(criterion.id)
                if len(marks) < len(members) or (known and known.id == verdict_id):
                    continue
                speaker, vote = majority([Vote(mark.answer, mark.score) for mark in marks])
                spoken = study.store.verdicts.get(marks[speaker].id)
                assert spoken
                yield Verdict.on(
                    entry,
                    criterion,
                    vote.answer,
                    id=verdict_id,
                    rater=jury.id,
                    rubric=rubric.version,
                    score=vote.score,
                    rationale=f"{members[speaker].name}: {spoken.rationale}",
                    cites=spoken.cites,
                    terms=spoken.terms,
                    evidence=spoken.evidence,
                    call=spoken.call,
                    confidence=vote.confidence,
                    confidence_from="jury",
                )
