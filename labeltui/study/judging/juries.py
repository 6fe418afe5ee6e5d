"""A study's juries: making one, and keeping them up to date."""

from collections.abc import Iterable, Sequence

from labeltui.judges.jury import Jury
from labeltui.judges.protocol import Judge
from labeltui.model.errors import UserError
from labeltui.model.rater import Role
from labeltui.model.rubric import Rubric
from labeltui.study.calling import Run
from labeltui.study.core import Study
from labeltui.study.judging.answering import answer_and_store, enrol, tasks_for
from labeltui.study.judging.judges import current_version, require_free_name
from labeltui.text.catalogue import t


def juries(study: Study) -> dict[str, list[str]]:
    """The names of each jury's members."""
    return {r.name: list(r.config["member_names"]) for r in study.raters() if r.role == Role.JURY}


def with_jury(study: Study, judges: Sequence[Judge], name: str) -> list[Judge]:
    """The judges, and a new jury of all that are not juries themselves."""
    members = [judge for judge in judges if not judge.members]
    if len(members) < 2:
        raise UserError(t("A jury needs at least two judges."))
    if any(member.rater.name == name for member in members):
        raise UserError(t("A jury cannot have the name of one of its members."))
    require_free_name(study, name, Role.JURY)
    others = (judge for judge in judges if judge.rater.name != name)
    return [*others, Jury(name, (member.rater for member in members), members[0].rubric)]


def update_juries(study: Study, rubric: Rubric, judges: Iterable[Judge]) -> None:
    """Bring the study's juries, and any among `judges`, up to date with their members."""
    new = {j.rater.name: [member.name for member in j.members] for j in judges if j.members}
    for name, names in (juries(study) | new).items():
        members = [rater for each in names if (rater := current_version(study, each))]
        if len(members) == len(names):
            enrol(study, jury := Jury(name, members, rubric))
            for lineup in study.lineups():
                # A member may have answered again, so the jury looks at everything.
                tasks = tasks_for(study, jury, lineup, lineup.subjects.values(), force=True)
                answer_and_store(study, tasks, Run())
