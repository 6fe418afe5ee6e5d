"""How judges did on planted faults in this study."""

from dataclasses import asdict

from labeltui.model.rater import Rater, Role
from labeltui.model.track_record import Showing
from labeltui.study.core.study import Study


def kept_probe(study: Study, judge: Rater) -> Showing | None:
    """The largest probe of this version in this study."""
    kept = study.store.meta.get(_probe_key(study, judge))
    return Showing(**kept) if kept else None


def keep_probe(study: Study, judge: Rater, showing: Showing) -> None:
    if showing.faults >= (kept_probe(study, judge) or showing).faults:
        study.store.meta.set(_probe_key(study, judge), asdict(showing))


def _probe_key(study: Study, judge: Rater) -> str:
    # An LLM judge's id holds its rubric. The others follow the study's.
    return f"probe:{judge.id}" + ("" if judge.role == Role.LLM else f":{study.rubric.version}")
