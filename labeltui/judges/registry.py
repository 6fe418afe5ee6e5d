"""The kinds of judge, in the order in which a run takes them.

A kind's facts are here, not in its class, so that the first screen loads nothing slow.
"""

from labeltui.model.rater import JudgeKind, Rater, Role
from labeltui.text.catalogue import later

JUDGE_KINDS: dict[str, JudgeKind] = {
    Role.BUILTIN: JudgeKind(
        "labeltui.judges.builtin.judge:BuiltinJudge",
        tunable=False,
        ends_blindness=False,
        about=later("counts words; free, offline"),
    ),
    Role.LLM: JudgeKind("labeltui.judges.llm:LlmJudge", costs_money=True),
    Role.JURY: JudgeKind("labeltui.judges.jury:Jury"),
}
_OTHER = JudgeKind()


def kind_of(rater: Rater) -> JudgeKind:
    return JUDGE_KINDS.get(rater.role, _OTHER)


def ready_made() -> list[str]:
    """The names of the judges that need no settings. Each is named after its kind."""
    return [str(name) for name, kind in JUDGE_KINDS.items() if not kind.tunable]
