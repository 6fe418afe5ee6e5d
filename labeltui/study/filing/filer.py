"""An LLM judge as it files: only its model, its instructions for filing and its seed matter."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Self

from labeltui.judges.filing import FILING_PROMPT
from labeltui.model.errors import UserError
from labeltui.model.filing import FILING
from labeltui.model.ids import digest
from labeltui.model.judge import ModelConfig
from labeltui.model.rater import Rater, Role
from labeltui.study import coverage, judging
from labeltui.study.calling import model_from, model_in, read_prompt
from labeltui.study.core import Study
from labeltui.text.catalogue import listed, t
from labeltui.text.safe import one_line, to_json

_FOR_RUBRICS = ("rubric", "mode", "separate", "scope", "count", "axes", "repeats", "logprobs")


@dataclass(frozen=True)
class Filer:
    name: str
    llm: ModelConfig
    prompt: str = FILING_PROMPT
    seed: int = 0

    @cached_property
    def rater(self) -> Rater:
        # Only what is set, so that a setting added later changes no judge's id.
        llm = {name: v for name, v in asdict(self.llm).items() if v is not None and v is not False}
        settings = {"purpose": FILING, **llm, "prompt": self.prompt, "seed": self.seed}
        # A price changes no filing, so it makes no new version.
        identity = digest(self.name, to_json({k: v for k, v in settings.items() if k != "price"}))
        config = settings | {"bundled_prompt": self.prompt == FILING_PROMPT}
        return Rater(id=identity, name=self.name, role=Role.LLM, config=config, experiment=True)

    @classmethod
    def of(cls, rater: Rater) -> Self | None:
        """None if its filings came from a file."""
        config = rater.config
        if "base_url" not in config:
            return None
        return cls(rater.name, model_in(config, rater.name), config["prompt"], config["seed"])


def _known(study: Study) -> Mapping[str, Filer]:
    """By name: those that have filed, the last one first, and then the other LLM judges."""
    known = {name: f for name, rater in coverage.filers(study).items() if (f := Filer.of(rater))}
    for name, config in judging.known_judges(study).items():
        llm = replace(config.llm, logprobs=False)
        known[name] = replace(known[name], llm=llm) if name in known else Filer(name, llm)
    return known


def filer_for(study: Study, llm: ModelConfig, name: str = "") -> Filer:
    """The judge that already uses this model, or a new one, by default named after it."""
    llm = replace(llm, logprobs=False)
    using = (f for f in _known(study).values() if f.llm == llm and name in ("", f.name))
    return next(using, Filer(name or llm.model, llm))


def named_from_files(study: Study, options: "judging.JudgeOptions") -> list[Rater]:
    """The named judges, if all of them are ones whose filings were imported."""
    filed, names, runnable = coverage.filers(study), options.get("names", ()), _known(study)
    imported = [filed[name] for name in names if name in filed and name not in runnable]
    return imported if len(imported) == len(names) and len(options) == 1 else []


def choose_filers(study: Study, options: "judging.JudgeOptions") -> list[Filer]:
    """The judges that the options name, changed by the other options, or a new one."""
    if idle := [f"--{name}" for name in _FOR_RUBRICS if name in options]:
        raise UserError(
            t("Measuring coverage does not use {options}.", options=listed(idle)),
            t("That is for judging against a rubric."),
        )
    names = list(dict.fromkeys(options.get("names", ())))
    if not names:
        llm = model_from(options)
        return [_changed(Filer(llm.model, llm), options)]
    return [_changed(_named(study, name), options) for name in names]


def one_filer(study: Study, given: "judging.JudgeOptions") -> Filer:
    filer, *others = choose_filers(study, given)
    if others:
        raise UserError(
            t("This needs exactly one LLM judge."), t("Name it with --judge or --model.")
        )
    return filer


def _named(study: Study, name: str) -> Filer:
    if name in (known := _known(study)):
        return known[name]
    if name in coverage.filers(study):
        raise UserError(
            t("The filings of {name} came from a file, so it cannot be run.", name=name),
            t("Name a model with --model."),
        )
    config = judging.choose_llm(study, {"names": [name]})
    return Filer(config.name, replace(config.llm, logprobs=False))


def _changed(filer: Filer, options: "judging.JudgeOptions") -> Filer:
    name = one_line(options.get("name", "")).strip() or filer.name
    prompt = read_prompt(path) if (path := options.get("prompt_file")) else filer.prompt
    return Filer(name, model_from(options, filer.llm), prompt, options.get("seed", filer.seed))
