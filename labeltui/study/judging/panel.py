"""From the names and options that a user gave, to the judges of one run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from labeltui.formats.decoding import read_text
from labeltui.formats.judge_file import judge_data, judge_from, read_judge
from labeltui.model.errors import UserError
from labeltui.model.judge import JudgeConfig
from labeltui.model.paths import typed_path
from labeltui.model.rater import BUILTIN, Role
from labeltui.study.calling import model_from
from labeltui.study.core import Study, free_name
from labeltui.study.judging.judges import (
    current_version,
    known_judges,
    names_taken,
    require_free_name,
)
from labeltui.study.judging.juries import juries, require_jury
from labeltui.text.catalogue import listed, t

_JUDGE_FIELDS = frozenset(field.name for field in fields(JudgeConfig))


@dataclass(frozen=True)
class Panel:
    configs: Sequence[JudgeConfig] = ()
    builtin: bool = False
    juries: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The names of each jury's members, who are all on the panel."""
    rubric: str = ""
    """For the built-in judge, where it is not the study's current one."""

    @property
    def members(self) -> list[str]:
        return [BUILTIN] * self.builtin + [config.name for config in self.configs]

    @property
    def names(self) -> list[str]:
        return [*self.members, *self.juries]

    def with_jury(self, study: Study, name: str) -> "Panel":
        require_jury(study, name, self.members)
        return replace(self, juries={**self.juries, name: self.members})

    def only_llm(self) -> JudgeConfig:
        if len(self.configs) != 1 or self.builtin:
            raise UserError(
                t("This needs exactly one LLM judge."), t("Name it with --judge or --model.")
            )
        return self.configs[0]


def choose_judges(study: Study, options: Mapping[str, Any]) -> Panel:
    """`names` among the options picks judges, and the rest change them or describe a new one."""
    changes = {name: value for name, value in options.items() if name != "names"}
    names = options.get("names", ())
    if not names and changes.keys() - {"rubric"}:
        llm = model_from(changes)
        name = free_name(llm.model, names_taken(study, Role.LLM))
        return Panel([changed(study, JudgeConfig(name=name, llm=llm), changes)])
    panel = panel_of(study, names or [BUILTIN])
    if changes.keys() - {"rubric"} and not panel.configs:
        raise UserError(t("The built-in judge has no model, prompt or other settings."))
    if "name" in changes:
        panel.only_llm()
    configs = [changed(study, config, changes) for config in panel.configs]
    return replace(panel, configs=configs, rubric=changes.get("rubric", ""))


def panel_of(study: Study, names: Sequence[str]) -> Panel:
    problems: list[str] = []
    known, all_juries = known_judges(study, problems), juries(study)
    chosen = {name: all_juries[name] for name in names if name in all_juries}
    members = [member for name in names for member in chosen.get(name, [name])]
    configs = {}
    for name in members:
        if name in known:
            configs[name] = known[name]
        elif name.endswith((".yaml", ".yml")):
            config = read_judge(typed_path(name))
            configs[config.name] = config
        elif (rater := current_version(study, name)) and rater.role is Role.IMPORTED:
            raise UserError(
                t("The verdicts of {name} came from a file, so it cannot be run.", name=name),
                t("Choose another judge."),
            )
        elif name != BUILTIN:
            names_known = listed([BUILTIN, *known, *all_juries])
            hint = t("Known judges: {names}. Or name a model with --model.", names=names_known)
            raise UserError(
                t("There is no judge called {name} that can be run.", name=name),
                "\n".join([hint, *problems]),
            )
    return Panel(list(configs.values()), BUILTIN in members, chosen)


def changed(study: Study, config: JudgeConfig, options: Mapping[str, Any]) -> JudgeConfig:
    changes = {name: value for name, value in options.items() if name in _JUDGE_FIELDS}
    if "prompt_file" in options:
        changes["prompt"] = (
            read_text(typed_path(options["prompt_file"])).replace("\r\n", "\n").strip()
        )
        if not changes["prompt"]:
            raise UserError(t("{path} is empty.", path=options["prompt_file"]))
    if "separate" in changes:
        changes["separate"] = _separate(study, config, changes["separate"])
    config = replace(config, llm=model_from(options, config.llm), **changes)
    if config.count and config.scope == "all":
        if "count" in changes:
            raise UserError(t("--count needs --scope random or --scope representative."))
        config = replace(config, count=None)
    config = judge_from(judge_data(config), config.name)
    require_free_name(study, config.name, Role.LLM)
    return config


def _separate(study: Study, config: JudgeConfig, names: Sequence[str]) -> tuple[str, ...]:
    from labeltui.study.judging.stability import stability_of

    criteria = set(names) - {"unstable", "none"}
    if "unstable" in names:
        criteria |= {*config.separate, *stability_of(study, config.name).unstable}
    return tuple(sorted(criteria))
