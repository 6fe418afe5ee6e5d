"""The judges that a user can run: their versions, their files, and changes not yet run."""

import json
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from labeltui import formats
from labeltui.judges.jury import Jury
from labeltui.judges.protocol import Judge
from labeltui.judges.registry import ready_made
from labeltui.model.errors import UserError
from labeltui.model.ids import digest, now
from labeltui.model.judge import JudgeConfig
from labeltui.model.rater import Rater, Role
from labeltui.model.rubric import Rubric
from labeltui.settings import config_folder, saved_judge_files
from labeltui.study.core import Study, creating, rubric_named
from labeltui.text.catalogue import listed, t
from labeltui.text.search import folded

if TYPE_CHECKING:
    from labeltui.judges.llm import LlmJudge

_DRAFTS = "judge drafts"


def version_of(study: Study, config: JudgeConfig) -> "LlmJudge":
    rubric = rubric_named(study, config.rubric)
    if unknown := [name for name in config.separate if not rubric.find(name)]:
        known = [criterion.id for criterion in rubric.label_criteria + rubric.set_criteria]
        raise UserError(
            t("{rubric} has no criterion {name}.", rubric=rubric.version, name=unknown[0]),
            t("Its criteria are: {names}.", names=listed(known)),
        )
    return _version(config, rubric)


def variant_of(judge: "LlmJudge", **changes: Any) -> "LlmJudge":
    """A changed copy for an experiment, whose verdicts stay out of the study's results."""
    return _version(replace(judge.config, **changes), judge.rubric, variant_of=judge.rater.id)


def _version(config: JudgeConfig, rubric: Rubric, **more: str) -> "LlmJudge":
    # These load pydantic, which the built-in judge does without.
    from labeltui.judges.llm import LlmJudge
    from labeltui.judges.prompt import bundled_prompt

    prompt = config.prompt or bundled_prompt(rubric)
    data = (
        formats.judge_file.judge_data(replace(config, prompt=prompt, rubric=rubric.version)) | more
    )
    # A price changes no verdict, so it makes no new version.
    identity = json.dumps({k: v for k, v in data.items() if k != "price"}, sort_keys=True)
    data["bundled_prompt"] = prompt == bundled_prompt(rubric) and not config.example_text
    rater = Rater(
        id=digest(identity), name=config.name, role=Role.LLM, config=data, experiment=bool(more)
    )
    return LlmJudge(config, rubric, rater)


def version_hash(config: JudgeConfig) -> str:
    """The same for judges that ask alike under one rubric, whatever they are called."""
    from labeltui.judges.prompt import BUNDLED_PROMPT, COUNTING_PROMPT

    bundled = (BUNDLED_PROMPT, COUNTING_PROMPT)
    data = formats.judge_file.judge_data(config) | {
        "prompt": bundled if config.prompt in ("", *bundled) else config.prompt
    }
    settings = {k: v for k, v in data.items() if k not in ("name", "price", "rubric")}
    return digest(json.dumps(settings, sort_keys=True))


def config_of(rater: Rater) -> JudgeConfig:
    """A judge's settings, without its rubric, so that it follows the study's current one."""
    from labeltui.judges.prompt import BUNDLED_PROMPT, COUNTING_PROMPT

    data = {
        name: value
        for name, value in rater.config.items()
        if name in formats.judge_file.FIELDS - {"rubric"}
    }
    if data.get("prompt") in (BUNDLED_PROMPT, COUNTING_PROMPT):
        del data["prompt"]
    return formats.judge_file.judge_from(data, rater.name)


def with_setting(config: JudgeConfig, name: str, value: object) -> JudgeConfig:
    """Change one setting, checked as in a judge file. Text is as typed; empty text unsets."""
    if isinstance(value, str) and name != "prompt":
        text = folded(value)
        value = (text.replace(",", " ").split() or "") if name == "price" else text
    data = {
        key: each
        for key, each in (formats.judge_file.judge_data(config) | {name: value}).items()
        if each != ""
    }
    if data.get("scope", "all") == "all":
        data.pop("count", None)
    return formats.judge_file.judge_from(data, config.name)


def save_judge(config: JudgeConfig) -> Path:
    stem = re.sub(r"[^\w.-]+", "-", config.name).strip("-.")
    path = config_folder() / "judges" / f"{stem}.yaml"
    if path.is_file() and formats.judge_file.read_judge(path).name != config.name:
        path = path.with_stem(f"{path.stem}-{digest(config.name)[:6]}")
    with creating(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
    formats.judge_file.write_judge(path, config)
    return path


def keep_draft(study: Study, config: JudgeConfig) -> None:
    """Remember changed settings. Results stay those of the version last run."""
    require_free_name(study, config.name, Role.LLM)
    with study.store.writing():
        drafts = study.store.meta.get(_DRAFTS, {})
        study.store.meta.set(
            _DRAFTS, drafts | {config.name: [now(), formats.judge_file.judge_data(config)]}
        )


def remove_judge(study: Study, name: str) -> None:
    """Remove a judge from this study. Its verdicts are kept, and return if it is run again."""
    with study.store.writing():
        drafts = study.store.meta.get(_DRAFTS, {})
        study.store.meta.set(_DRAFTS, drafts | {name: [now(), None]})
        if rater := current_version(study, name):
            study.store.raters.update(rater.id, retired=True)


def saved_judges(
    problems: list[str] | None = None, check_name: Callable[[str], None] = lambda _: None
) -> dict[Path, JudgeConfig]:
    """Read the user's judge files. A bad one is skipped, and its error added to `problems`."""
    saved = {}
    for path in saved_judge_files():
        try:
            config = formats.judge_file.read_judge(path)
            check_name(config.name)
            saved[path] = config
        except UserError as error:
            if problems is not None:
                problems.append(str(error))
    return saved


def known_judges(study: Study, problems: list[str] | None = None) -> dict[str, JudgeConfig]:
    """LLM judges by name. The latest of a saved file, a draft, a removal and a run counts."""
    dated: list[tuple[int, str, JudgeConfig | None]] = []
    for rater in study.raters():
        if rater.role == Role.LLM and "base_url" in rater.config:
            dated.append((rater.used_at, rater.name, config_of(rater)))
    drafts = study.store.meta.get(_DRAFTS, {})
    dated += [
        (at, name, data and formats.judge_file.judge_from(data, name))
        for name, (at, data) in drafts.items()
    ]
    saved = saved_judges(problems, lambda name: require_free_name(study, name, Role.LLM))
    dated += [(path.stat().st_mtime_ns, config.name, config) for path, config in saved.items()]
    latest = {name: config for _, name, config in sorted(dated, key=lambda each: each[0])}
    return {name: standing for name in sorted(latest) if (standing := latest[name])}


def current_version(study: Study, name: str) -> Rater | None:
    return study.judges().get(name)


def versions(study: Study, name: str) -> list[Rater]:
    """Those that were run, the current one last."""
    raters = study.all_raters().values()
    named = [r for r in raters if r.name == name and r.used_at and not (r.is_human or r.experiment)]
    return sorted(named, key=lambda rater: rater.used_at)


def names_taken(study: Study, role: Role) -> set[str]:
    """The names of judges of other kinds. Raters of one name count as versions of one judge."""
    raters = (rater for rater in study.all_raters().values() if not rater.experiment)
    return {*ready_made(), *(r.name for r in raters if not r.is_human and r.role != role)}


def require_free_name(study: Study, name: str, role: Role, taken: Collection[str] = ()) -> None:
    if not name.strip() or name in taken or name in names_taken(study, role):
        raise UserError(
            t("The name “{name}” is taken in this study.", name=name), t("Choose another one.")
        )


def changed_settings(before: Rater, after: Rater) -> list[str]:
    names = formats.judge_file.FIELDS - {"price", "example_text"}
    changed = (name for name in names if before.config.get(name) != after.config.get(name))
    return sorted(changed) or ["examples"]


def juries(study: Study) -> dict[str, list[str]]:
    """The names of each jury's members."""
    return {r.name: list(r.config["member_names"]) for r in study.raters() if r.role == Role.JURY}


def with_jury(study: Study, judges: Sequence[Judge], name: str) -> list[Judge]:
    members = [judge for judge in judges if not judge.members]
    if len(members) < 2:
        raise UserError(t("A jury needs at least two judges."))
    if any(member.rater.name == name for member in members):
        raise UserError(t("A jury cannot have the name of one of its members."))
    require_free_name(study, name, Role.JURY)
    others = (judge for judge in judges if judge.rater.name != name)
    return [*others, Jury(name, (member.rater for member in members), members[0].rubric)]
