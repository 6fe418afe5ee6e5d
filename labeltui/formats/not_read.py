"""Says what a file that is not read is, and what to give instead."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from labeltui.formats.places import UnrecognisedError
from labeltui.text.catalogue import later, t


class _Kind(NamedTuple):
    what: str
    instead: str

    def refusal(self, path: object) -> UnrecognisedError:
        return UnrecognisedError(t(self.what, path=path), t(self.instead))


_ANY_OUTPUT = later(
    "Give the output of kouchou-ai, BERTopic, Talk to the City or another clustering tool, or a"
    " table with a column of texts and one of clusters or labels."
)
_ITS_DATA = later(
    "Give the data that it was made from: the clustering's output folder, or a table with a"
    " column of texts and one of labels."
)
_THE_REPORT = later(
    "Give kouchou-ai's output folder, or the hierarchical_result.json in it, once the run has"
    " finished."
)
_THE_MODEL = later(
    "Give the model's topics.json together with its documents, or save"
    " `get_document_info(docs).to_csv('document_info.csv')` and give that."
)
_CLUSTER_FIRST = later("labeltui checks labels and makes no clusters. Cluster the texts first.")
_AS_A_TABLE = later("Save its table as CSV or Parquet, and give that.")

_UNKNOWN = _Kind(later("{path} is in no format that labeltui reads."), _ANY_OUTPUT)
_PDF = _Kind(later("{path} is a PDF document."), _ITS_DATA)
_WORD = _Kind(later("{path} is a document of Word or another word processor."), _ITS_DATA)
_SLIDES = _Kind(later("{path} is a slide show."), _ITS_DATA)
_IMAGE = _Kind(later("{path} is an image."), _ITS_DATA)
_RECORDING = _Kind(later("{path} is sound or video."), _ANY_OUTPUT)
_ARCHIVE = _Kind(
    later("{path} is a zip file or another compressed archive."),
    later("Unpack it, and give the folder or file that comes out."),
)
_NUMBERS = _Kind(
    later("{path} is a file of Apple Numbers, Pages or Keynote."),
    later("In Numbers, export the table for Excel or as CSV, and give that."),
)
_LOCKED = _Kind(
    later("{path} is protected by a password."), later("Save a copy without one, and give that.")
)
_PICKLE = _Kind(
    later("{path} is a Python pickle. It is never opened, since that could run code."),
    later(
        "Load it in Python and save the table as CSV. For a BERTopic model, that is"
        " `get_document_info(docs).to_csv('document_info.csv')`."
    ),
)
_ARRAYS = _Kind(
    later("{path} holds arrays of numbers, such as embeddings or a model's weights."), _ANY_OUTPUT
)
_EMBEDDINGS = _Kind(
    later("{path} is a pickle of embeddings, a by-product with no labels in it."), _ANY_OUTPUT
)
_ARROW = _Kind(later("{path} is an Arrow or Feather file."), _AS_A_TABLE)
_NOTEBOOK = _Kind(later("{path} is a Jupyter notebook."), _AS_A_TABLE)
_PAGE = _Kind(
    later("{path} is a web page with no report in it."),
    later(
        "Save the page of the report itself, not a list of reports, or give the report's JSON"
        " file or output folder."
    ),
)
_POINTER = _Kind(
    later("{path} is only Git LFS's pointer to the real file."),
    later("Fetch the file with `git lfs pull`."),
)
_STATUS = _Kind(later("{path} records the progress of a run, and has no labels."), _THE_REPORT)
_CONFIG = _Kind(later("{path} holds the settings of a run, and has no labels."), _THE_REPORT)
_OVERVIEW = _Kind(later("{path} is only the overview text of a report."), _THE_REPORT)
_ARGS = _Kind(later("{path} holds a run's arguments from before they were clustered."), _THE_REPORT)
_RELATIONS = _Kind(later("{path} only says which comment each argument came from."), _THE_REPORT)
_INPUT = _Kind(later("{path} holds the comments that go into a run, not its result."), _THE_REPORT)
_MODEL_PART = _Kind(
    later("{path} is a part of a saved BERTopic model, with no labels."), _THE_MODEL
)
_TEXTS = _Kind(later("{path} is only text, or a single column, with no clusters."), _CLUSTER_FIRST)

# The formats of Python's data tools, which puremagic lacks.
_OPENINGS = {
    rb"\x80[\x02-\x05]": _PICKLE,
    rb"\x93NUMPY|\x89HDF|GGUF|.{4}\0{4}\{": _ARRAYS,
    rb"ARROW1|FEA1|\xff{4}": _ARROW,
}
_MEDIA_TYPES = {
    "pdf": _PDF,
    "^image/": _IMAGE,
    "^(audio|video)/": _RECORDING,
    "zip|tar|rar|7z|xz|zst|lz|compress": _ARCHIVE,
}
_ZIP_PARTS = {
    r"^word/": _WORD,
    r"^ppt/": _SLIDES,
    r"^Index/.*\.iwa$|^Index\.zip$": _NUMBERS,
    r"^content\.xml$": _WORD,
    r"^[^/]*\.npy$|^[^/]*/data\.pkl$": _ARRAYS,
}
_OLD_OFFICE_PARTS = {
    "EncryptedPackage": _LOCKED,
    "Workbook": None,
    "WordDocument": _WORD,
    "PowerPoint Document": _SLIDES,
}
_TEXT_OPENINGS = {
    r"(?s)\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype svg|svg)\b": _IMAGE,
    r"(?is)\s*<.*<(html|head|body|script|div|table|p)\b|\s*<(!doctype )?html": _PAGE,
    r"\{\\rtf": _WORD,
    r"version https://git-lfs": _POINTER,
}
_JSON_KEYS = {
    "nbformat": _NOTEBOOK,
    "ctfidf_model calculate_probabilities": _MODEL_PART,
    "completed_jobs current_job lock_until": _STATUS,
    "user_api_key extraction hierarchical_clustering": _CONFIG,
}


def what_is_read() -> str:
    return t(_ANY_OUTPUT)


def unknown_format(path: Path) -> UnrecognisedError:
    return _UNKNOWN.refusal(path)


def locked(path: Path) -> UnrecognisedError:
    return _LOCKED.refusal(path)


def binary_file(path: Path, head: bytes) -> UnrecognisedError | None:
    """None if it may be text after all, with a stray control code."""
    import puremagic

    kind = next((k for start, k in _OPENINGS.items() if re.match(start, head, re.DOTALL)), None)
    if kind is _PICKLE and b"embedding" in head and b"bertopic" not in head:
        kind = _EMBEDDINGS
    try:
        found = " ".join(f"{m.mime_type} {m.extension}" for m in puremagic.magic_string(head)[:1])
    except puremagic.PureError:
        found = ""
    kind = kind or next((k for media, k in _MEDIA_TYPES.items() if re.search(media, found)), None)
    return kind.refusal(path) if kind else None


def zip_file(path: Path, names: Collection[str]) -> UnrecognisedError:
    kinds = (k for part, k in _ZIP_PARTS.items() if any(re.search(part, n) for n in names))
    return next(kinds, _ARCHIVE).refusal(path)


def old_office_file(path: Path, data: bytes) -> UnrecognisedError | None:
    """None for a workbook. Word, Excel and PowerPoint share one container."""
    kinds = (k for part, k in _OLD_OFFICE_PARTS.items() if part.encode("utf-16-le") in data)
    return kind.refusal(path) if (kind := next(kinds, None)) else None


def markup(path: Path, text: str) -> UnrecognisedError | None:
    kinds = (k for start, k in _TEXT_OPENINGS.items() if re.match(start, text[:2000]))
    return kind.refusal(path) if (kind := next(kinds, None)) else None


def plain_text(path: Path) -> UnrecognisedError:
    return (_OVERVIEW if path.name.lower().endswith("overview.txt") else _TEXTS).refusal(path)


def json_file(path: Path, data: object) -> UnrecognisedError:
    """Only keys are looked at, since a value may be an API key."""
    if isinstance(data, list) and data:
        kind = _TEXTS if isinstance(data[0], str) else _ARRAYS
        return (kind if isinstance(data[0], str | float | list) else _UNKNOWN).refusal(path)
    keys = set(data) if isinstance(data, dict) else set()
    kinds = (kind for marks, kind in _JSON_KEYS.items() if keys.intersection(marks.split()))
    return next(kinds, _CONFIG if {"question", "input"} <= keys else _UNKNOWN).refusal(path)


def by_product(path: Path, keys: Collection[str]) -> UnrecognisedError | None:
    """For a table in which no clusters were found."""
    columns = set(keys) - {""}
    for kind, fits in (
        (_RELATIONS, columns == {"arg_id", "comment_id"}),
        (_ARGS, columns >= {"arg_id", "argument"}),
        (_INPUT, columns >= {"comment_id", "comment_body"}),
    ):
        if fits:
            return kind.refusal(path)
    return None
