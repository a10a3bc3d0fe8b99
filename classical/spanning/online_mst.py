"""The minimum spanning forest of a stream of edges."""

import math
from collections.abc import Hashable, Iterable, Sized
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.link_cut import LinkCutTree
from classical.link_cut.calls import ForestCalls
from classical.protocols import ValuedForest
from classical.runtime.column import Number
from classical.runtime.guard import Guard
from classical.runtime.hash_table import numbered
from classical.runtime.structure import core_of
from classical.runtime.values import as_number
from classical.spanning.edge_list import Edge, EdgeList, check_names, edges_at
from classical.spanning.exact_sum import ExactSum
from classical.spanning.minimum_forest import stable_order

_CALLS_MADE = ("add", "cut", "link", "union", "set_value", "path_max")


class OnlineMST:
    """Keeps the forest's edges only, so memory follows the nodes and not the stream.

    Each node and each kept edge is an element of `forest`, which must be empty and have
    `set_value` and `path_max`; the default is a `LinkCutTree`.

    >>> mst = OnlineMST()
    >>> mst.add_edge("a", "b", 5), mst.add_edge("b", "c", 1), mst.add_edge("a", "c", 2), mst.weight
    (None, None, ('a', 'b', 5), 3)
    """

    def __init__(self, forest: ValuedForest | None = None) -> None:
        self._forest = LinkCutTree() if forest is None else forest
        if not isinstance(self._forest, ValuedForest):
            raise TypeError(f"forest needs a forest's calls, set_value and path_max: {forest!r}")
        if isinstance(forest, Sized) and len(forest):
            raise ValueError("forest has elements already; pass an empty one")
        self._guard = Guard()
        self._calls_are_ours = all(
            getattr(type(self._forest), name, None) is getattr(ForestCalls, name)
            for name in _CALLS_MADE
        )
        # By element. Lists are much quicker than dictionaries once they outgrow the cache.
        self._weights: list[Number] = []
        self._ends: list[tuple[int, int]] = []  # of an edge, as elements
        self._new_element(0)  # never used, but it fails now if a model cannot hold values
        self._nodes: dict[Any, int] = {}
        self._edges: dict[int, Edge] = {}
        self._weight = ExactSum()  # so that a displaced edge leaves no rounding behind

    @property
    def edges(self) -> list[Edge]:
        """The forest's edges, in the order they went in."""
        with self._guard.lock:
            return list(self._edges.values())

    @property
    def weight(self) -> Number:
        """Their total: exact for integers, correctly rounded for floats. O(1)."""
        with self._guard.lock:
            return self._weight.value

    @property
    def n_components(self) -> int:
        with self._guard.lock:
            return len(self._nodes) - len(self._edges)

    def add_edge(self, u: Hashable, v: Hashable, w: Number) -> Edge | None:
        """Offer an edge; return the one that it displaced, if any. Amortised O(log n).

        Unknown nodes are added. An edge that is no lighter than all on its cycle is not kept.
        """
        check_names({u, v})
        w = as_number(w, "the weight of edge", (u, v))
        forest: Any = self._forest
        if self._calls_are_ours and not core_of(forest).guarded:
            return self._offer(u, v, w)  # once it changes the forest, it is C to the end
        with self._guard:
            return self._offer(u, v, w)

    def add_edges(self, us: Iterable[Any], vs: Iterable[Any], ws: Iterable[Any]) -> None:
        """Offer many edges, after checking them all.

        They go in lightest first. The weight comes out the same, and none displaces another.
        """
        columns: list[Any] = [
            x.tolist() if isinstance(x, np.ndarray) else list(x) for x in (us, vs)
        ]
        columns.append(ws if isinstance(ws, np.ndarray) else list(ws))
        if len({len(column) for column in columns}) > 1:
            raise ValueError(f"us, vs and ws differ in length: {[len(x) for x in columns]}")
        ends = columns[0] * 2
        ends[::2], ends[1::2] = columns[0], columns[1]
        nodes, indices = numbered(ends)
        graph = EdgeList(indices[::2], indices[1::2], columns[2], nodes=nodes)
        with self._guard:
            elements = list(map(self._element_of, nodes))
        rest = stable_order(graph.w)
        while len(rest):
            share = max(len(self._nodes) // 2, 1024)
            for start in range(0, min(share, len(rest)), 1024):
                with self._guard:
                    for edge in edges_at(graph, rest[start : min(start + 1024, share)]):
                        self._offer(*edge)
            rest = rest[share:]
            if len(rest) > share and graph.w.item(rest[0]) >= self._heaviest():
                # Too heavy to displace anything, so only the edges between trees matter.
                roots = self._roots(elements)
                rest = rest[roots[graph.u[rest]] != roots[graph.v[rest]]]

    def _heaviest(self) -> Number:
        return max((w for _, _, w in self._edges.values()), default=-math.inf)

    def _roots(self, elements: list[int]) -> NDArray[Any]:
        forest: Any = self._forest
        if hasattr(forest, "find_many"):
            return np.asarray(forest.find_many(elements))
        return np.array(list(map(forest.find, elements)))

    def _element_of(self, node: Hashable) -> int:
        return self._nodes.get(node) or self._nodes.setdefault(node, self._new_element(-math.inf))

    def _offer(self, u: Hashable, v: Hashable, w: Number) -> Edge | None:
        forest = self._forest
        a, b = self._element_of(u), self._element_of(v)
        if a == b:
            return None
        try:
            element = forest.path_max(a, b)
        except ValueError:  # different trees
            element, displaced = self._new_element(w), None
        else:
            if self._weights[element] <= w:  # which covers a node, whose weight is -inf
                return None
            displaced = self._edges.pop(element)
            self._weight.add(displaced[2], -1)
            for end in self._ends[element]:
                forest.cut(element, end)
            forest.set_value(element, w)
            self._weights[element] = w
        forest.link(element, a)
        forest.union(b, element)
        self._edges[element], self._ends[element] = (u, v, w), (a, b)
        self._weight.add(w)
        return displaced

    def _new_element(self, value: Number) -> int:
        element = len(self._weights)
        self._forest.add(element)
        self._forest.set_value(element, value)
        self._weights.append(value)
        self._ends.append((0, 0))
        return element

    def __copy__(self) -> "OnlineMST":
        return deepcopy(self)
