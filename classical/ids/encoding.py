"""Arrow's dictionary encoding of a column of ids, kept within the processor's cache."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# Grouping pays from about a million distinct strings, and is up to seven times slower on a few.
# Such a sample of a million ids is 97% distinct.
_LEAST_ROWS = 2**21
_SAMPLE = 2**16
_DISTINCT_SHARE = 0.97


def encode(column: Any) -> tuple[Any, NDArray[Any]]:
    """The distinct values of a chunked array with no nulls, in any order, and each row's place."""
    if _has_many_strings(column):
        return _encode_in_groups(column)
    chunks = column.dictionary_encode().chunks
    return chunks[-1].dictionary, np.concatenate([np.asarray(chunk.indices) for chunk in chunks])


def _has_many_strings(column: Any) -> bool:
    import pyarrow as pa

    if column.type != pa.large_string() or len(column) < _LEAST_ROWS:
        return False
    rows = np.random.default_rng(0).choice(len(column), _SAMPLE, replace=False)
    return len(column.take(rows).unique()) > _DISTINCT_SHARE * _SAMPLE


def _encode_in_groups(column: Any) -> tuple[Any, NDArray[Any]]:
    """Equal strings have equal sums of bytes, so each sum can have a small table of its own."""
    import pyarrow as pa

    strings = pa.concat_arrays(column.chunks)
    sums = _byte_sums(strings)
    ends = np.cumsum(np.bincount(sums))
    places, parts, count = np.empty(len(strings), dtype=np.int64), [], np.int64(0)
    for rows in np.split(np.argsort(sums, kind="stable"), ends[:-1]):
        encoded = strings.take(rows).dictionary_encode()
        places[rows] = np.asarray(encoded.indices) + count
        parts.append(encoded.dictionary)
        count += len(encoded.dictionary)
    return pa.concat_arrays(parts), places


def _byte_sums(strings: Any) -> NDArray[np.uint8]:
    """Each string's sum of bytes, modulo 256."""
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(strings) + 1, 8 * strings.offset)
    filled = bounds[:-1] < bounds[1:]  # `reduceat` gives an empty string its neighbour's byte
    sums = np.zeros(len(strings), dtype=np.uint8)
    text = np.frombuffer(data, np.uint8, bounds[-1])
    sums[filled] = np.add.reduceat(text, bounds[:-1][filled], dtype=np.uint8)
    return sums
