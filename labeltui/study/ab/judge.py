"""A judge answers the reviewers' pairs, each in both orders."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from labeltui.judges.job import CallJob
from labeltui.judges.pairs import PAIR_PROMPT, PairReply, pair_request
from labeltui.model.errors import UserError
from labeltui.model.ids import digest
from labeltui.model.judge import ModelConfig
from labeltui.model.preference import Context, Preference
from labeltui.model.rater import Rater, Role
from labeltui.study.ab import questions
from labeltui.study.ab.questions import AbPlan, AbQuestion, require_testable, saved_plan
from labeltui.study.calling import PaidWork, Run, estimate_cost, stream_calls
from labeltui.study.core import Study, free_name, require_level
from labeltui.study.judging import known_judges
from labeltui.text.catalogue import t

PURPOSE = "pairs"


def ab_plan_for(study: Study, arm_names: Sequence[str], level: int | None) -> AbPlan:
    """The saved plan, on this level, and with these arms if any are named."""
    require_level(study, level)
    plan = replace(saved_plan(study), level=level)
    if not arm_names:
        return plan
    arms = {study.arm_named(name).id for name in arm_names}
    on_this_tree = [arm.id for arm in study.lineup.arms if arm.id in arms]
    require_testable(on_this_tree if len(on_this_tree) == len(arms) else [])
    return replace(plan, arms=on_this_tree)


def model_of(study: Study, judge: str) -> ModelConfig:
    known = known_judges(study)
    if judge not in known:
        raise UserError(
            t("There is no LLM judge called {name}.", name=judge), t("Name one with --model.")
        )
    return known[judge].llm


def pair_judge(study: Study, llm: ModelConfig, context: Context, prompt: str, name: str) -> Rater:
    """The judge in this configuration. It gives no verdicts, so it stays out of the scores."""
    config = {
        "purpose": PURPOSE,
        "model": llm.model,
        "base_url": llm.base_url,
        "temperature": llm.temperature,
        "reasoning_effort": llm.reasoning_effort,
        "context": context.value,
        "prompt": prompt or PAIR_PROMPT,
    }
    # Two named judges can share a model. Their calls are then shared, but not their name.
    name = name.strip() or llm.model
    own_name = [] if name == llm.model else [name]
    raters, rater_id = study.all_raters(), digest(*config.values(), *own_name)
    taken = {rater.name for rater in raters.values() if rater.config.get("purpose") == PURPOSE}
    if context is not Context.REPRESENTATIVES and (name in taken or not own_name):
        name = f"{name} ({context})"
    name = free_name(name, taken)
    new = Rater(id=rater_id, name=name, role=Role.LLM, config=config, experiment=True)
    return raters.get(rater_id, new)


def plan_pairs(
    study: Study, llm: ModelConfig, plan: AbPlan, prompt: str = "", name: str = ""
) -> PaidWork[None]:
    lineup, plan = questions.arms_under_test(study, plan), questions.fit_plan(study, plan)
    require_testable(lineup.arms)
    pairs = questions.pairs_of(lineup, plan.context, plan.level)
    if not pairs:
        raise UserError(
            t("These arms look the same on every cluster here, so there is nothing to compare."),
            t("Choose other arms, another level or another context."),
        )
    # In random order, so that a run that stops early has still asked a fair sample.
    pairs.sort(key=lambda pair: study.draw("ask", pair.subject.key))
    judge = pair_judge(study, llm, plan.context, prompt, name)
    with_arguments = plan.context is Context.REPRESENTATIVES
    subjects = {pair.subject.key: pair.subject for pair in pairs if with_arguments}
    evidence = questions.representatives(lineup.tree, subjects.values())

    def job(pair: AbQuestion) -> CallJob[PairReply]:
        entries, shown = [side[0] for side in pair.sides], evidence.get(pair.subject.key, [])
        instructions = judge.config["prompt"]
        return CallJob(
            request=pair_request(llm, instructions, lineup.tree, entries, plan.context, shown),
            parse=PairReply.model_validate_json,
            purpose=PURPOSE,
            rater=judge.id,
            subject=pair.subject.key,
        )

    asked = {job(order): order for pair in pairs for order in (pair, pair.swapped)}

    def carry_out(own: Study, run: Run) -> None:
        with closing(stream_calls(own, list(asked), run)) as answers:
            for answered, call, reply, _ in answers:
                shown = asked[answered].shown()
                answer = Preference(
                    id=digest(judge.id, *shown.values(), call.id),
                    rater=judge.id,
                    context=plan.context,
                    tested=plan.arms,
                    evidence=evidence.get(answered.subject, []),
                    choice=reply.choice,
                    reasons=reply.tags,
                    comment=reply.rationale,
                    seconds=call.seconds,
                    call=call.id,
                    **shown,
                )
                with own.store.writing():
                    own.store.calls.add([call])
                    own.store.raters.add([judge])
                    own.store.preferences.add([answer])

    return PaidWork(estimate_cost(study, list(asked)), carry_out)
