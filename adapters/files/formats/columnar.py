"""Parquet and Feather, through pyarrow.

Their columns are turned into text, so that they are chosen and checked as those of CSV are.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from adapters.files.guessing.columns import choose_weights, needed_columns
from adapters.files.guessing.endpoints import choose_endpoints
from adapters.files.guessing.numbers import parse_weights
from adapters.files.guessing.questions import question_matrix
from adapters.files.matrix import read_matrix
from adapters.files.nodes import index_names
from adapters.files.rows import Column, NamedColumns, Rows, Texts, as_texts
from adapters.files.source import MAX_COLUMNS, Source
from classical import EdgeList

_OFFSET_BYTES = 8  # what a cell takes besides its text


def read_columnar(source: Source) -> EdgeList:
    source.unit = "row"
    source.options = replace(source.options, header=True)
    try:
        columns, types = _read_columns(source)
    except (pa.ArrowException, OSError) as error:
        raise source.error(None, f"damaged Parquet or Feather data ({error})") from None
    if len(columns) < 2:
        raise source.error(None, "expected two columns of nodes")
    count = len(columns[0][1])
    if source.options.matrix:
        return read_matrix(_as_rows(columns), "")
    if count <= MAX_COLUMNS:
        question_matrix(_as_rows(columns))
    ends, others = choose_endpoints(source, None, columns, has_header=True)
    w = parse_weights(choose_weights(source, None, others, "column") if count else None, count)
    (u, v), nodes = index_names(*ends)
    end_types = [
        kind for (_, x), kind in zip(columns, types, strict=True) for end in ends if x is end
    ]
    return EdgeList(u, v, w, len(nodes), nodes=_as_stored(nodes, end_types))


def _as_stored(names: Any, types: list[Any]) -> Any:
    """Integers and strings keep their type, so that a result can be joined to its table."""
    types = [kind.value_type if pa.types.is_dictionary(kind) else kind for kind in types]
    if all(map(pa.types.is_integer, types)) and isinstance(names, list):
        return list(map(int, names))
    if all(kind in (pa.string(), pa.large_string()) for kind in types):
        return names if isinstance(names, list) else names.astype(str)
    return names


def _read_columns(source: Source) -> tuple[NamedColumns, list[Any]]:
    """The columns that are needed, and their Arrow types."""
    stream = pa.BufferReader(source.data)
    is_parquet = source.data.startswith(b"PAR1")
    file = pyarrow.parquet.ParquetFile(stream) if is_parquet else pa.ipc.open_file(stream)
    schema = file.schema_arrow if is_parquet else file.schema
    source.check_column_count(None, len(schema))
    names, fields = _pandas_order(schema)
    needed = needed_columns(source, names)
    wanted = [field for j in needed if isinstance(field := fields[j], str)]
    if is_parquet:
        source.check_size(file.metadata.num_rows * len(wanted) * _OFFSET_BYTES)
        # Kept as dictionaries, repeated strings are measured before they take any memory.
        flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
        file = pyarrow.parquet.ParquetFile(stream, read_dictionary=flat)
        batches = file.iter_batches(columns=wanted)
    else:
        batches = map(file.get_batch, range(file.num_record_batches))
    texts = _as_texts(source, batches, wanted)
    lines = np.arange(1, len(texts[0]) + 1 if texts else 1)
    types = [schema.field(field).type for field in wanted]
    if len(needed) > len(wanted) and isinstance(index := fields[0], range):
        texts.insert(0, _as_text(pa.array(index.start + index.step * (lines - 1))))
        types.insert(0, pa.int64())
    pairs = zip(needed, texts, strict=True)
    return [(names[j], Column(source, cells, lines)) for j, cells in pairs], types


def _pandas_order(schema: Any) -> tuple[list[str], list[str | range]]:
    """The columns' names and their fields. pandas' index goes first, as it does in CSV.

    pandas saves an index of evenly spaced integers as a range, and not as a field.
    """
    index = (schema.pandas_metadata or {}).get("index_columns", ())
    stored = [x for x in index if x in schema.names]
    fields = stored + [name for name in schema.names if name not in stored]
    names = ["" if name.startswith("__index_level_") else name for name in fields]
    match index:
        case [{"name": str(name), "start": int(start), "stop": int(stop), "step": int(step)}]:
            if step and name not in names:
                return [name, *names], [range(start, stop, step), *fields]
    return names, fields


def _as_texts(source: Source, batches: Iterable[Any], fields: list[str]) -> list[Texts]:
    parts: list[list[Texts]] = [[as_texts([])] for _ in fields]
    size = 0
    for batch in batches:
        for field, part in zip(fields, parts, strict=True):
            if len(batch.schema.get_all_field_indices(field)) > 1:
                raise source.error(None, f"two columns are named {field!r}; rename one")
            column = batch.column(field)
            if pa.types.is_dictionary(column.type):
                words = _as_text(column.dictionary)
                unpacked = pc.sum(pc.binary_length(words).take(column.indices)).as_py()
                source.check_size(size + (unpacked or 0))
                part.append(words.take(column.indices).fill_null(""))
            else:
                part.append(_as_text(column))
            size += part[-1].nbytes
            source.check_size(size)
        source.report(f"unpacked {size / 1e6:.0f} MB")
    return [pa.concat_arrays(part) for part in parts]


def _as_text(column: Any) -> Texts:
    """A null, or a NaN, becomes an empty cell."""
    if pa.types.is_floating(column.type):
        column = column.cast(pa.float64())
        column = pc.if_else(pc.is_nan(column), None, column)
        # Arrow would write the id 12345678901.0 as 1.2345678901e+10.
        is_whole = pc.and_(pc.equal(column, pc.floor(column)), pc.less(pc.abs(column), 2.0**53))
        integers = pc.if_else(is_whole, column, None).cast(pa.int64())
        column = pc.coalesce(integers.cast(pa.string()), column.cast(pa.string()))
    try:
        return column.cast(pa.large_string()).fill_null("")
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # such as lists, bytes and UUIDs
        return as_texts(["" if value is None else str(value) for value in column.to_pylist()])


def _as_rows(columns: NamedColumns) -> Rows:
    """The table with its header on top."""
    source, height = columns[0][1].source, len(columns[0][1]) + 1
    parts = [part for name, column in columns for part in (as_texts([name]), column.cells)]
    widths, numbers = np.full(height, len(columns)), np.arange(height)
    return Rows(source, pa.concat_arrays(parts), numbers, widths, numbers, stride=height)
