"""Node names and numbers, turned into indices."""

import numpy as np
import pyarrow as pa

from adapters.files.guessing.notices import mention_odd_names
from adapters.files.rows import Column
from classical.ids.elements import Indices

# Only spellings that an int prints back unchanged, so that "007" and "7" stay two nodes.
_PLAIN_INTEGER = r"0|-?[1-9]\d{0,17}"


def index_names(*columns: Column) -> tuple[list[Indices], Indices | list[str]]:
    """Number the names in order of first sight; give each column's indices, and the names."""
    source = columns[0].source
    source.report("numbering nodes")
    for column in columns:
        column.refuse(column.empty(), lambda _: "a node name is empty")
    encoded = pa.concat_arrays([column.cells for column in columns]).dictionary_encode()
    ends = np.cumsum([len(column) for column in columns])
    indices = np.split(np.asarray(encoded.indices, dtype=np.int64), ends[:-1])
    names = encoded.dictionary
    if Column(source, names, np.arange(len(names))).matches(_PLAIN_INTEGER).all():
        return indices, np.asarray(names.cast(pa.int64()))
    mention_odd_names(columns, indices, names)
    return indices, names.to_pylist()


def index_numbers(column: Column, count: int) -> Indices:
    """Indices for a format whose nodes are numbered from 1 to a declared count."""
    column.source.report("numbering nodes")

    def cause(cell: str) -> str:
        return f"node {cell} is not a number from 1 to {count}, the declared node count"

    column.refuse(~column.matches(r"\d{1,18}"), cause)
    numbers: Indices = np.asarray(column.cells.cast(pa.int64()))
    column.refuse((numbers < 1) | (numbers > count), cause)
    return numbers - 1
