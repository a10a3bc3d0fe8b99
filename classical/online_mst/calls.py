"""The minimum spanning forest of a stream of edges."""

import math
from collections.abc import Hashable, Iterable
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.core.protocols import ValuedForest
from classical.graphs.edge_list import Edge, EdgeList, edges_at
from classical.graphs.minimum_forest import stable_order
from classical.ids.arrays import items_of, unwrapped
from classical.ids.numbering import number_pairs
from classical.link_cut.edge_elements import EdgeElements, checked_edge
from classical.memory.column import Number
from classical.memory.exact_sum import ExactSum

_LEAST_SHARE = 1024  # of a batch's edges, taken at once


class OnlineMST:
    """Keeps the minimum spanning forest of the edges seen so far.

    It stores only the forest's edges, so its memory does not grow with the stream. Each node and
    each kept edge is an element of `forest`, which must be empty and have `set_value` and
    `path_max`; the default is a `LinkCutTree`.

    >>> mst = OnlineMST()
    >>> mst.add_edge("a", "b", 5), mst.add_edge("b", "c", 1), mst.add_edge("a", "c", 2), mst.weight
    (None, None, ('a', 'b', 5), 3)
    """

    def __init__(self, forest: ValuedForest | None = None) -> None:
        self._parts = EdgeElements(forest)
        self._edges: dict[int, Edge] = {}  # by element
        self._weight = ExactSum()  # so that a displaced edge leaves no rounding behind

    @property
    def edges(self) -> list[Edge]:
        """The forest's edges, in the order they went in."""
        with self._parts.guard.lock:
            return list(self._edges.values())

    @property
    def weight(self) -> Number:
        """The forest's total weight: exact for integers, correctly rounded for floats. O(1)."""
        with self._parts.guard.lock:
            return self._weight.value

    @property
    def n_components(self) -> int:
        with self._parts.guard.lock:
            return len(self._parts.nodes) - len(self._edges)

    def add_edge(self, u: Hashable, v: Hashable, w: Number) -> Edge | None:
        """Offer an edge; return the one that it displaced, if any. Amortised O(log n).

        Unknown nodes are added. An edge that closes a cycle is kept only if it is lighter than the
        heaviest edge on that cycle.
        """
        edge = checked_edge(u, v, w)
        left_out = _offer(self._parts, self._edges, self._weight, edge)
        return None if left_out is edge else left_out

    def offer(self, u: Hashable, v: Hashable, w: Number) -> Edge | None:
        """Like `add_edge`, but return the edge left out, which may be this one.

        None means that the forest grew.
        """
        return _offer(self._parts, self._edges, self._weight, checked_edge(u, v, w))

    def add_edges(self, us: Iterable[Any], vs: Iterable[Any], ws: Iterable[Any]) -> None:
        """Offer many edges, after checking them all.

        They go in lightest first. The weight comes out the same, and none displaces another.
        """
        nodes, firsts, seconds = number_pairs(us, vs)
        ws = unwrapped(ws)
        weights = ws if isinstance(ws, np.ndarray) else list(ws)
        if len(weights) != len(firsts):
            raise ValueError(f"us and ws differ in length: {len(firsts)} and {len(weights)}")
        nodes = items_of(nodes)
        graph = EdgeList(firsts, seconds, weights, nodes=nodes)
        with self._parts.guard:
            elements = np.array(list(map(self._parts.element_of, nodes)), dtype=np.int64)
            heaviest = max([edge[2] for edge in self._edges.values()], default=-math.inf)
        order = stable_order(graph.w)
        done, size = 0, _LEAST_SHARE
        while done < len(order):
            share = order[done : done + size]
            done += size
            if graph.w.item(share[0]) >= heaviest:
                # Too heavy to displace anything, so only edges between trees matter.
                share = share[
                    self._first_between_trees(elements[np.stack((graph.u[share], graph.v[share]))])
                ]
            # Take more edges next time if most of these were skipped, and fewer if not.
            size = 2 * size if 4 * len(share) < size else max(size // 2, _LEAST_SHARE)
            for start in range(0, len(share), _LEAST_SHARE):
                with self._parts.guard:
                    for edge in edges_at(graph, share[start : start + _LEAST_SHARE]):
                        _offer(self._parts, self._edges, self._weight, edge)

    def _first_between_trees(self, ends: NDArray[np.int64]) -> NDArray[np.intp]:
        """The positions of the first edge between each two trees, given both ends' elements."""
        forest = self._parts.forest
        distinct, places = np.unique(ends, return_inverse=True)
        with self._parts.guard:
            if hasattr(forest, "find_many"):
                roots = np.asarray(forest.find_many(distinct.tolist()))
            else:
                roots = np.array(list(map(forest.find, distinct.tolist())))
        lower, higher = np.sort(roots[places.reshape(ends.shape)], axis=0)
        between = np.flatnonzero(lower != higher)
        _, firsts = np.unique(lower[between] << 32 | higher[between], return_index=True)
        return between[np.sort(firsts)]

    def __copy__(self) -> "OnlineMST":
        return deepcopy(self)


def _offer(parts: EdgeElements, edges: dict[int, Edge], total: ExactSum, edge: Edge) -> Edge | None:
    """Offer an edge, and return the one that is left out of the forest, if any."""
    u, v, w = edge
    held = parts.hold()
    try:
        a, b = parts.element_of(u), parts.element_of(v)
        displaced = None
        if element := parts.highest(a, b):
            # A node's value is -inf, so this also rejects a self-loop.
            if parts.value(element) <= w:
                return edge
            displaced = edges.pop(element)
            total.add(displaced[2], -1)
            parts.split(element)
        edges[parts.join(a, b, w)] = edge
        total.add(w)
        return displaced
    finally:
        parts.release(held)
