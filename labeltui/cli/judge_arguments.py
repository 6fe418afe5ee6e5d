"""What was typed after `labeltui judge` or `labeltui judges`, and what that names in a study."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import click

from labeltui.cli.options import current_reviewer
from labeltui.model.errors import UserError
from labeltui.model.judge import JudgeConfig
from labeltui.model.lineup import Subject
from labeltui.model.rater import BUILTIN, Rater
from labeltui.study import calling, core, judging
from labeltui.text.catalogue import listed, t


@dataclass
class JudgeArguments:
    """An option that the command does not have keeps its default."""

    study_name: str | None
    options: judging.JudgeOptions = field(default_factory=lambda: judging.JudgeOptions())
    run: calling.Run = field(default_factory=lambda: calling.Run())
    level: int | None = None
    cluster: Sequence[str] = ()
    label_sets: bool = False
    example: Sequence[str] = ()
    cluster_id: str = ""
    runs: int = 0
    yes: bool = False
    dry_run: bool = False
    as_json: bool = False

    def open_study(self) -> core.Study:
        if self.study_name is None:
            raise click.MissingParameter(param_type="argument", param_hint="'STUDY'")
        return core.open_study(self.study_name)

    def subjects(self, study: core.Study) -> Sequence[Subject]:
        lineup = study.lineup
        return judging.subjects_to_judge(lineup, self.level, self.cluster, sets=self.label_sets)

    def named_judge(self, study: core.Study) -> judging.JudgeListing:
        options = self.options
        name = options.get("name") or options.get("names", [options.get("model", BUILTIN)])[0]
        known = {listing.name: listing for listing in judging.list_judges(study)}
        if name not in known:
            raise UserError(
                t("This study has no judge called {name}.", name=name),
                t("Its judges are: {names}.", names=listed(known)),
            )
        return known[name]

    def named_config(self) -> JudgeConfig | None:
        """The judge that --judge names, if any. Only then is a study needed."""
        if "names" not in self.options:
            return None
        with self.open_study() as study:
            return judging.choose_llm(study, self.options)

    def config_with_examples(self, study: core.Study) -> JudgeConfig:
        config, ids = judging.choose_llm(study, self.options), self.example
        if not ids:
            return config
        keys = [judging.cluster_called(study.lineup, id_).key for id_ in ids if id_ != "none"]
        keys += () if "none" in ids else config.examples
        return judging.with_examples(study, config, reference_reviewer(study), keys)


def reference_reviewer(study: core.Study) -> Rater:
    return judging.references(study, current_reviewer())[0]
