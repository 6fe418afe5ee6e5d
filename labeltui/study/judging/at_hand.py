"""The model to offer for other work than judging, so that nobody has to set one up twice."""

from contextlib import suppress

from labeltui.judges.endpoints import find_key
from labeltui.model.errors import UserError
from labeltui.model.judge import ModelConfig
from labeltui.study.calling import last_model
from labeltui.study.core import Study
from labeltui.study.judging.judges import known_judges
from labeltui.study.judging.ready import ready_judge


def model_at_hand(study: Study, suggested: ModelConfig | None = None) -> ModelConfig | None:
    """The first that has its key: the suggested one, the last chosen, a judge's, a provider's."""
    used = {rater.name: rater.used_at for rater in study.raters()}
    judges = sorted(known_judges(study).values(), key=lambda judge: -used.get(judge.name, 0))
    models = (config.llm for config in (*judges, ready_judge()) if config)
    for llm in filter(None, (suggested, last_model(study), *models)):
        with suppress(UserError):
            find_key(llm.base_url)
            return llm
    return None
