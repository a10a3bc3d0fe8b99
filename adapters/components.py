"""From two columns of ids to a component's number for each id."""

from collections.abc import Iterable, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical import DisjointSets, EdgeList
from classical.runtime.arrays import object_array
from classical.runtime.numbering import number_pairs
from classical.spanning.clustering import component_numbers


def label_components(
    us: Iterable[Any], vs: Iterable[Any], ds: DisjointSets | None = None
) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """Each distinct id of the pairs (us[i], vs[i]), and the number of its component, from 0.

    The columns are numpy arrays, pandas or Arrow columns, tensors or lists. Ids and components come
    in the order in which they are first seen, row by row. A missing id is a `ValueError` that gives
    its position. `ds` is an empty union-find, by default a `DSU`; its element i stands for id i.

    >>> ids, labels = label_components(["a", "c", "e"], ["b", "d", "a"])
    >>> ids.tolist(), labels.tolist()
    (['a', 'b', 'c', 'd', 'e'], [0, 0, 1, 1, 0])
    """
    if isinstance(ds, Sized) and len(ds):
        raise ValueError(f"ds must be empty, and it has {len(ds)} elements")
    ids, firsts, seconds = number_pairs(us, vs)
    weights = np.broadcast_to(np.int64(1), firsts.shape)
    labels = component_numbers(EdgeList(firsts, seconds, weights, len(ids)), ds)
    return _as_array(ids), labels


def _as_array(ids: list[Any] | NDArray[Any]) -> NDArray[Any]:
    if isinstance(ids, np.ndarray):
        return ids
    kinds = set(map(type, ids)) - {int}
    integers = all(issubclass(kind, np.integer) and np.dtype(kind).kind != "m" for kind in kinds)
    if integers and min(ids, default=0) >= -(2**63) and max(ids, default=0) < 2**63:
        return np.array(ids, dtype=np.int64)
    return object_array(ids)
