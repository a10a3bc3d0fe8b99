"""From two columns of ids to a component's number for each id."""

from collections.abc import Iterable, Sized
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical import DisjointSets, EdgeList
from classical.graphs.clustering import component_numbers
from classical.ids.arrays import object_array
from classical.ids.elements import Indices
from classical.ids.missing import missing_error
from classical.ids.numbering import number_pairs


def label_components(
    us: Iterable[Any], vs: Iterable[Any], ds: DisjointSets | None = None
) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """Each distinct id of the pairs (us[i], vs[i]), and the number of its component, from 0.

    The columns are numpy arrays, pandas or Arrow columns, tensors or lists. Ids and components come
    in the order in which they are first seen, row by row. A missing or empty id is a `ValueError`
    that gives its position. `ds` is an empty union-find, by default a `DSU`; its element i stands
    for id i.

    >>> ids, labels = label_components(["a", "c", "e"], ["b", "d", "a"])
    >>> ids.tolist(), labels.tolist()
    (['a', 'b', 'c', 'd', 'e'], [0, 0, 1, 1, 0])
    """
    if isinstance(us, str | bytes) or isinstance(vs, str | bytes):
        raise TypeError('us and vs are columns of ids, such as table["id_l"], and not their names')
    if ds is not None and (isinstance(ds, type) or not hasattr(ds, "union")):
        raise TypeError(f"ds is a union-find, such as DSU() or NeuralDSU.load(), not {ds!r}")
    if isinstance(ds, Sized) and len(ds):
        raise ValueError(f"ds must be empty, and it has {len(ds)} elements")
    ids, firsts, seconds = number_pairs(us, vs)
    if isinstance(ids, list):
        _check_spellings(ids)
        ids = _as_array(ids)
    if ids.dtype == object:
        _check_filled(ids, firsts, seconds)
    weights = np.broadcast_to(np.int64(1), firsts.shape)
    return ids, component_numbers(EdgeList(firsts, seconds, weights, len(ids)), ds)


def _check_spellings(ids: list[Any]) -> None:
    """2 beside "2" is what comes of reading one column as numbers and the other as text."""
    kinds = set(map(type, ids))
    if len(kinds) < 2 or not any(issubclass(kind, str) for kind in kinds):
        return
    texts = {x for x in ids if isinstance(x, str)}
    for x in ids:
        if isinstance(x, Real) and (text := str(x).removesuffix(".0")) in texts:
            raise ValueError(
                f"the ids {x} and {text!r} differ only in type; convert both columns to one type, "
                "or give one of them a prefix if its ids are not the other's"
            )


def _check_filled(ids: NDArray[Any], firsts: Indices, seconds: Indices) -> None:
    is_empty = ids == ""
    if is_empty.any():
        row = int(np.argmax(is_empty[firsts] | is_empty[seconds]))
        raise missing_error("", f"{'us' if is_empty[firsts[row]] else 'vs'}[{row}]")


def _as_array(ids: list[Any]) -> NDArray[Any]:
    kinds = set(map(type, ids)) - {int}
    integers = all(issubclass(kind, np.integer) and np.dtype(kind).kind != "m" for kind in kinds)
    if integers and min(ids, default=0) >= -(2**63) and max(ids, default=0) < 2**63:
        return np.array(ids, dtype=np.int64)
    return object_array(ids)
