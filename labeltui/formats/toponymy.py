"""Toponymy's saved model: tables of topics and of documents, and a matrix for each layer."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from labeltui.formats.clustering import Clustering, Group
from labeltui.formats.columns import guess_columns, require_texts, source_columns, sure_text
from labeltui.formats.decoding import opened
from labeltui.formats.in_memory import file_of
from labeltui.formats.neighbours import fitting, neighbours, table_beside
from labeltui.formats.packed import ZIP_ERRORS, damaged
from labeltui.formats.places import Location, folder_name, stem_of
from labeltui.formats.reader import Source, lacking
from labeltui.formats.table_levels import cluster_in
from labeltui.formats.tables import InputTable
from labeltui.formats.values import count_in
from labeltui.model.errors import UserError
from labeltui.model.source import Columns, Output
from labeltui.model.tree import Label
from labeltui.text.catalogue import t

_TOPICS, _DOCUMENTS = "topic_df.parquet", "document_df.parquet"
_Topics = dict[int, tuple[Location, Label]]
"""Those of one layer, by number."""


def _holds_topics(table: InputTable) -> bool:
    return table.has("layer", "cluster", "name") and not table.first_of("text", "document")


def _holds_documents(table: InputTable) -> bool:
    """Its columns are the user's own, so there is little but its name to go by."""
    return table.has("item_num") or stem_of(table.path) == "document_df"


def recognises(source: Source) -> bool:
    if _holds_documents(source.table):
        return any(fitting(group, _holds_topics) for group in neighbours(source))
    return _holds_topics(source.table)


def read(source: Source) -> list[Output]:
    topics: InputTable | None = source.table
    documents: InputTable | None = source.table
    if _holds_topics(source.table):
        documents = table_beside(source, (_DOCUMENTS,), _holds_documents)
    else:
        topics = table_beside(source, (_TOPICS,), _holds_topics)
    if not (topics and documents):
        raise lacking(source.path, "Toponymy", [_DOCUMENTS])
    clustering = Clustering(topics.path, "Toponymy", folder_name(topics.path))
    clustering.files = [topics.path, documents.path]
    rows = list(documents.rows(*source_columns(documents), _text_column(documents, source.columns)))
    # Layer 0 is the finest. A topic's parent may be several layers up, or there may be none.
    homes: list[Group | None] = [None] * len(rows)
    held: list[list[Group]] = [[] for _ in rows]
    for layer, own in sorted(_layers(topics).items(), reverse=True):
        members = _from_matrix(topics.path, layer, own, len(rows))
        members = members or _from_column(documents, layer, own)
        if not members:
            raise lacking(topics.path, "Toponymy", [f"cluster_matrices/layer_{layer}.npz"])
        above = list(homes)
        for number, (where, label) in own.items():
            parents = Counter(above[index] for index in members[number]).most_common(1)
            parent = parents[0][0] if parents else None
            group = clustering.add_cluster(where, f"{layer}_{number}", [label], parent)
            for index in members[number]:
                homes[index] = group
                held[index].append(group)
    for (where, (own_id, person, text)), groups in zip(rows, held, strict=True):
        clustering.add_argument(where, text, groups, source_id=own_id, respondent=person)
    return [clustering.output()]


def _text_column(documents: InputTable, given: Columns) -> str:
    guess = guess_columns(documents, Columns(given.text))
    guess = Columns(guess.text or sure_text(documents))
    require_texts(documents, Columns(given.text), guess)
    return guess.text


def _layers(topics: InputTable) -> dict[int, _Topics]:
    layers: dict[int, _Topics] = {}
    rows = topics.rows("layer", "cluster", "name", topics.sole_of("summary", "description"))
    for where, (layer_cell, cell, name, summary) in rows:
        layer, number = count_in(layer_cell), count_in(cell)
        if layer is not None and number is not None:
            if number in layers.setdefault(layer, {}):
                raise where.error(t("The cluster id {id} is used twice.", id=number))
            layers[layer][number] = where, Label(name, summary)
        elif cluster_in(cell):
            raise where.error(t("The topic is not a whole number."))
    return layers


def _matrix_bytes(topics: Path, name: str) -> bytes:
    """From beside the table of topics, in its folder or in its archive."""
    if (whole := file_of(topics)) is topics:
        if not (path := topics.parent / name).is_file():
            return b""
        with opened(path) as file:
            return file.read()
    with opened(whole) as file, zipfile.ZipFile(file) as archive:
        return archive.read(name) if name in archive.namelist() else b""


def _from_matrix(path: Path, layer: int, topics: _Topics, count: int) -> dict[int, Sequence[int]]:
    from scipy import sparse

    name = f"cluster_matrices/layer_{layer}.npz"
    try:
        if not (data := _matrix_bytes(path, name)):
            return {}
        matrix: Any = sparse.csr_array(sparse.load_npz(io.BytesIO(data)))
    except (*ZIP_ERRORS, ValueError, KeyError, OSError) as error:
        raise damaged(f"{path.parent}: {name}") from error
    height, width = matrix.shape
    # There is a column for each topic in turn, or in older files for each number.
    numbers = sorted(topics) if width == len(topics) else list(range(width))
    if height != count or not topics.keys() <= set(numbers):
        raise UserError(
            t("{name} does not fit the tables beside {path}.", name=name, path=path),
            t("Correct the file, or export it again."),
        )
    members: dict[int, list[int]] = {number: [] for number in numbers}
    # A cell is a strength of membership, and a document goes with its strongest.
    strongest = zip(matrix.argmax(axis=1).ravel(), matrix.sum(axis=1).ravel(), strict=True)
    for index, (column, strength) in enumerate(strongest):
        if strength:
            members[numbers[column]].append(index)
    return dict(members)


def _from_column(documents: InputTable, layer: int, topics: _Topics) -> dict[int, Sequence[int]]:
    """Without the matrices, the documents need a column of each layer's numbers or names."""
    own = re.compile(rf".*(layer|cluster|topic)_?{layer}(_\w+)?" + "|cluster|topic" * (layer == 0))
    by_cell = {label.text: n for n, (_, label) in topics.items()} | {str(n): n for n in topics}
    for key in sorted(filter(own.fullmatch, documents.keys), key=documents.is_worded):
        members: dict[int, list[int]] = {number: [] for number in topics}
        for index, (_, (cell,)) in enumerate(documents.rows(key)):
            if (number := by_cell.get(cluster_in(cell))) is not None:
                members[number].append(index)
        if any(members.values()):
            return dict(members)
    return {}
