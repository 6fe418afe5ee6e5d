"""The kinds of judge, in the order in which a run takes them.

What a kind is stands here and not in its class, because the first screen needs to know it before
anything slow is loaded.
"""

from labeltui.model.rater import JudgeKind, Rater, Role
from labeltui.text.catalogue import later

JUDGE_KINDS: dict[str, JudgeKind] = {
    Role.BUILTIN: JudgeKind(
        "labeltui.judges.builtin:BuiltinJudge",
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
    """The judges that need no setting up. Each is called by the name of its kind."""
    return [str(name) for name, kind in JUDGE_KINDS.items() if not kind.tunable]
