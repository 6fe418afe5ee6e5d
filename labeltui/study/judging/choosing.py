"""Turning the names and options that a user gave into the judges of one run."""

from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from labeltui import formats
from labeltui.judges.jury import Jury
from labeltui.judges.protocol import Judge
from labeltui.judges.registry import JUDGE_KINDS, ready_made
from labeltui.model.errors import UserError
from labeltui.model.judge import JudgeConfig
from labeltui.model.paths import typed_path
from labeltui.model.rater import BUILTIN, Role
from labeltui.study.calling import ModelOptions, model_from
from labeltui.study.core import Study, free_name, rubric_named
from labeltui.study.judging.judges import (
    juries,
    known_judges,
    names_taken,
    require_free_name,
    saved_judges,
    version_of,
)
from labeltui.study.judging.ready import ready_judge
from labeltui.study.judging.stability import stability_of
from labeltui.text.catalogue import listed, t

_JUDGE_FIELDS = frozenset(field.name for field in fields(JudgeConfig))


class JudgeOptions(ModelOptions, total=False):
    """`names` picks judges. The other keys change them, or describe a new one."""

    names: Sequence[str]
    name: str
    prompt_file: Path
    rubric: str
    mode: str
    separate: Sequence[str]
    scope: str
    count: int
    axes: str
    repeats: int
    seed: int


def choose_judges(study: Study, options: JudgeOptions) -> list[Judge]:
    """The judges that the options ask for, with each jury's members. By default, `builtin`."""
    names, has_settings = options.get("names", ()), bool(options.keys() - {"names", "rubric"})
    if has_settings and not names:
        return [version_of(study, choose_llm(study, options))]
    chosen = {name: members for name, members in juries(study).items() if name in names}
    members = [member for name in names or [BUILTIN] for member in chosen.get(name, [name])]
    configs = {c.name: c for m in members if m not in ready_made() for c in [_config(study, m)]}
    if has_settings and not configs:
        raise UserError(t("The built-in judge has no model, prompt or other settings."))
    if "name" in options:
        choose_llm(study, options)
    judges: list[Judge] = [
        resolve_name(JUDGE_KINDS[name].code)(rubric_named(study, options.get("rubric", "")))
        for name in ready_made()
        if name in members
    ]
    judges += [version_of(study, _changed(study, c, options)) for c in configs.values()]
    for name, own in chosen.items():
        jurors = [judge for judge in judges if judge.rater.name in own]
        judges.append(Jury(name, (juror.rater for juror in jurors), jurors[0].rubric))
    return judges


def choose_llm(study: Study, options: JudgeOptions) -> JudgeConfig:
    names = set(options.get("names", ()))
    if not names and options.keys() - {"names", "rubric"}:
        llm = model_from(options)
        name = free_name(llm.model, names_taken(study, Role.LLM))
        return _changed(study, JudgeConfig(name=name, llm=llm), options)
    if len(names) != 1 or names & {*ready_made(), *juries(study)}:
        raise UserError(
            t("This needs exactly one LLM judge."), t("Name it with --judge or --model.")
        )
    return _changed(study, _config(study, names.pop()), options)


def saved_judge(names: Sequence[str]) -> JudgeConfig:
    """By its name or file, with no study."""
    saved = {config.name: config for config in saved_judges().values()}
    if len(names) == 1 and names[0].endswith((".yaml", ".yml")):
        return formats.judge_file.read_judge(typed_path(names[0]))
    if len(names) != 1 or names[0] not in saved:
        raise UserError(
            t("Name one saved judge, or a judge file, with --judge."),
            t("`labeltui judges list` lists the saved ones."),
        )
    return saved[names[0]]


def offered_judge(study: Study) -> JudgeConfig | None:
    """The ready judge, under a name that is free in this study."""
    ready = ready_judge()
    return ready and replace(ready, name=free_name(ready.name, names_taken(study, Role.LLM)))


def _config(study: Study, name: str) -> JudgeConfig:
    problems: list[str] = []
    if name in (known := known_judges(study, problems)):
        return known[name]
    if (offered := offered_judge(study)) and offered.name == name:
        return offered
    if name.endswith((".yaml", ".yml")):
        return formats.judge_file.read_judge(typed_path(name))
    if (rater := study.judges().get(name)) and rater.role == Role.IMPORTED:
        raise UserError(
            t("The verdicts of {name} came from a file, so it cannot be run.", name=name),
            t("Choose another judge."),
        )
    names = listed([*ready_made(), *known, *juries(study)])
    raise UserError(
        t("There is no judge called {name} that can be run.", name=name),
        "\n".join(
            [t("Known judges: {names}. Or name a model with --model.", names=names), *problems]
        ),
    )


def _changed(study: Study, config: JudgeConfig, options: JudgeOptions) -> JudgeConfig:
    changes: dict[str, Any] = {k: v for k, v in options.items() if k in _JUDGE_FIELDS}
    if path := options.get("prompt_file"):
        changes["prompt"] = (
            formats.decoding.read_text(typed_path(path)).replace("\r\n", "\n").strip()
        )
        if not changes["prompt"]:
            raise UserError(t("{path} is empty.", path=path))
    if "separate" in options:
        criteria = set(options["separate"]) - {"unstable", "none"}
        if "unstable" in options["separate"]:
            criteria |= {*config.separate, *stability_of(study, config.name).unstable}
        changes["separate"] = tuple(sorted(criteria))
    config = replace(config, llm=model_from(options, config.llm), **changes)
    if config.count and config.scope == "all":
        if "count" in changes:
            raise UserError(t("--count needs --scope random or --scope representative."))
        config = replace(config, count=None)
    config = formats.judge_file.judge_from(formats.judge_file.judge_data(config), config.name)
    require_free_name(study, config.name, Role.LLM)
    return config
