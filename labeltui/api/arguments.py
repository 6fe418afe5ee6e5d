"""What a caller passes, as the commands' functions take it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field
from typing_extensions import TypedDict

from labeltui.formats.decoding import validated
from labeltui.formats.frames import Frame
from labeltui.judges.endpoints import PRESETS
from labeltui.model.errors import UserError
from labeltui.model.source import Columns
from labeltui.settings import Settings
from labeltui.study import calling, core, judging
from labeltui.text.catalogue import set_language, system_language, t

# They repeat on every row, and no label is read from them.
_UNREAD_BY_DOCUMENT = ["Representative_Docs", "Top_n_words", "Representative_document"]
_Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class ColumnOptions(TypedDict, total=False):
    """Which columns of a table hold what. Those not named are guessed."""

    text_column: str
    cluster_column: str
    label_column: str | Sequence[str]
    description_column: str
    parent_column: str | Sequence[str]
    separator: str


class LlmOptions(TypedDict, total=False):
    """The command line's options of the same names. `judge` is a name or a judge file."""

    judge: str | Path
    model: str
    base_url: str
    preset: Annotated[str, Field(pattern=f"^({'|'.join(PRESETS)})$")]
    key_env: str
    name: str
    prompt: Path | str
    temperature: Annotated[float, Field(ge=0, le=2)]
    max_tokens: Annotated[int, Field(ge=1)]
    reasoning_effort: str
    window: Annotated[int, Field(ge=256)]
    schema_in_prompt: bool
    price: tuple[_Amount, _Amount]
    seed: int
    concurrency: Annotated[int, Field(ge=1, le=256)]
    cap: _Amount
    timeout: Annotated[float, Field(gt=0)]


class DiffOptions(ColumnOptions, LlmOptions, total=False):
    pass


class Given(NamedTuple):
    columns: Columns | None
    judge: "judging.JudgeOptions"
    run: "calling.Run"


def users_settings() -> Settings:
    """Also sets the language, so that results read as the commands' do."""
    settings = core.read_settings()
    set_language(settings.language or system_language())
    return settings


def unpacked(options: Mapping[str, Any], shape: type) -> Given:
    """An option of None counts as not given."""
    if unknown := options.keys() - shape.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given: dict[str, Any] = validated(
        shape, {k: v for k, v in options.items() if v is not None}, "labeltui"
    )

    def several(name: str) -> tuple[str, ...]:
        value = given.pop(name, ())
        return (value,) if isinstance(value, str) else tuple(value)

    text, cluster, description = (
        given.pop(f"{n}_column", "") for n in ("text", "cluster", "description")
    )
    labels, parents = several("label_column"), several("parent_column")
    columns = Columns(text, cluster, labels, description, parents, given.pop("separator", ""))
    run = calling.Run(**{k: given.pop(k) for k in ("concurrency", "cap", "timeout") if k in given})
    if "judge" in given:
        given["names"] = [os.fspath(given.pop("judge"))]
    if "prompt" in given:
        given["prompt_file"] = Path(given.pop("prompt"))
    judge: Any = given
    return Given(None if columns == Columns() else columns, judge, run)


def is_model(source: object) -> bool:
    # Asked of the type, since a frame answers for any column's name.
    return hasattr(type(source), "get_document_info")


def source_of(source: object, docs: Iterable[str] | None, name: str | None) -> str | Frame:
    if is_model(source):
        return Frame(name or "bertopic", _documents(source, docs))
    if docs is not None:
        raise UserError(t("`docs` goes only with a fitted BERTopic model."))
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return Frame(name or "table", source)


def _documents(model: Any, docs: Iterable[str] | None) -> object:
    if (topics := getattr(model, "topics_", ())) is None:
        raise UserError(t("The BERTopic model is not fitted."), t("Call its `fit` first."))
    if docs is None or isinstance(docs, str):
        raise UserError(
            t("A BERTopic model does not keep its documents."),
            t("Pass the list that it was fitted on as `docs=`."),
        )
    texts = list(docs)
    if len(topics) not in (0, len(texts)):
        raise UserError(
            t(
                "The model was fitted on {n:,} documents, and `docs` has {k:,}.",
                n=len(topics),
                k=len(texts),
            ),
            t("Pass the list that it was fitted on as `docs=`."),
        )
    _require_order(model, texts)
    return model.get_document_info(texts).drop(columns=_UNREAD_BY_DOCUMENT, errors="ignore")


def _require_order(model: Any, texts: Sequence[str]) -> None:
    """The model keeps a few documents of each topic, which show whether `docs` is in its order."""
    places, known = set(zip(model.topics_, texts, strict=False)), set(texts)
    kept = (getattr(model, "representative_docs_", None) or {}).items()
    fits = [(topic, text) in places for topic, own in kept for text in own if text in known]
    if 2 * sum(fits) < len(fits):
        raise UserError(
            t("`docs` is not in the order that the model was fitted on."),
            t("Pass the list that it was fitted on as `docs=`."),
        )
