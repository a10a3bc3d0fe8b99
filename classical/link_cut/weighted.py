"""A forest with weights on its edges."""

from collections.abc import Hashable
from copy import deepcopy
from math import inf, isfinite
from typing import Any

from classical.core.protocols import ValuedForest
from classical.graphs.edge_list import Edge
from classical.link_cut.edge_elements import EdgeElements, checked_edge
from classical.link_cut.operations import no_path
from classical.memory.column import Number
from classical.memory.values import as_number

# The value that a node holds in each copy, chosen so that it never changes a query's answer
_RESTING = {"distance": 0, "heaviest": -inf, "lightest": -inf}


class _Copy:
    """A copy of the forest, with the values that one kind of query needs.

    A node needs 0 for a sum, but minus infinity for a maximum, so one copy cannot serve both. The
    copy for the lightest edge holds the negated weights, and looks for their maximum.
    """

    def __init__(self, query: str) -> None:
        self.query = query
        self.nodes: list[int] = []  # each node's element
        self.elements: dict[tuple[int, int], int] = {}  # by the edge's two nodes
        self.pairs: dict[int, tuple[int, int]] = {}  # the way back

    def value(self, w: Number) -> Number:
        return -w if self.query == "lightest" else w

    def join(self, parts: EdgeElements, pair: tuple[int, int], w: Number) -> None:
        element = parts.join(self.nodes[pair[0]], self.nodes[pair[1]], self.value(w))
        self.elements[pair], self.pairs[element] = element, pair


class WeightedForest:
    """Undirected trees whose edges have weights. Every call is amortised O(log n).

    It runs on `forest`, which must be empty; the default is a `LinkCutTree`. The first
    `heaviest_edge` and the first `lightest_edge` each cost O(n log n).

    >>> roads = WeightedForest()
    >>> roads.add_edge("a", "b", 5); roads.add_edge("b", "c", 1)
    >>> roads.distance("a", "c"), roads.lightest_edge("a", "c")
    (6, ('b', 'c', 1))
    """

    def __init__(self, forest: ValuedForest | None = None) -> None:
        self._parts = EdgeElements(forest)
        self._nodes: dict[Any, int] = {}
        self._edges: dict[tuple[int, int], Edge] = {}  # by its nodes' numbers, the lower first
        self._floats = 0  # among the weights
        self._copies = {"distance": _Copy("distance")}

    def add_edge(self, u: Hashable, v: Hashable, w: Number) -> None:
        """Join two nodes of different trees. Unknown nodes are added."""
        (u, v, w), parts = checked_edge(u, v, w), self._parts
        held = parts.hold()
        try:
            if len({u, v}) == 1 or (u in self._nodes and v in self._nodes and self.connected(u, v)):
                raise ValueError(f"an edge between {u!r} and {v!r} would close a cycle")
            pair = _ordered(self._added(u), self._added(v))
            for copy in self._copies.values():
                copy.join(parts, pair, w)
            self._edges[pair] = u, v, w
            self._floats += isinstance(w, float)
        finally:
            parts.release(held)

    def remove_edge(self, u: Hashable, v: Hashable) -> None:
        """Take out the edge between u and v. Both stay as nodes."""
        parts = self._parts
        held = parts.hold()
        try:
            pair = self._edge(u, v)
            for copy in self._copies.values():
                element = copy.elements.pop(pair)
                del copy.pairs[element]
                parts.split(element)
            self._floats -= isinstance(self._edges.pop(pair)[2], float)
        finally:
            parts.release(held)

    def set_weight(self, u: Hashable, v: Hashable, w: Number) -> None:
        """Change the weight of the edge between u and v."""
        w, parts = as_number(w, "the weight of edge", (u, v)), self._parts
        held = parts.hold()
        try:
            pair = self._edge(u, v)
            for copy in self._copies.values():
                parts.set_value(copy.elements[pair], copy.value(w))
            u, v, old = self._edges[pair]
            self._edges[pair] = u, v, w
            self._floats += isinstance(w, float) - isinstance(old, float)
        finally:
            parts.release(held)

    def connected(self, u: Hashable, v: Hashable) -> bool:
        """Whether u and v are in one tree."""
        a, b = self._nodes[u], self._nodes[v]
        parts, nodes = self._parts, self._copies["distance"].nodes
        held = parts.hold()
        try:
            return bool(parts.forest.connected(nodes[a], nodes[b]))
        finally:
            parts.release(held)

    def distance(self, u: Hashable, v: Hashable) -> Number:
        """The sum of the weights between u and v, which must be in one tree."""
        a, b = self._nodes[u], self._nodes[v]
        parts, nodes = self._parts, self._copies["distance"].nodes
        held = parts.hold()
        try:
            total: Number = parts.forest.path_sum(nodes[a], nodes[b])
        except ValueError:
            if parts.forest.connected(nodes[a], nodes[b]):
                raise
            raise no_path(u, v) from None
        finally:
            parts.release(held)
        # Beside the infinities of the other copies, a forest may give an integer as a float.
        is_integer = isinstance(total, float) and not self._floats and isfinite(total)
        return int(total) if is_integer else total

    def heaviest_edge(self, u: Hashable, v: Hashable) -> Edge:
        """The heaviest edge between two different nodes of one tree, as it was added."""
        return self._extreme("heaviest", u, v)

    def lightest_edge(self, u: Hashable, v: Hashable) -> Edge:
        """The lightest edge between two different nodes of one tree, as it was added."""
        return self._extreme("lightest", u, v)

    def _extreme(self, query: str, u: Hashable, v: Hashable) -> Edge:
        a, b, parts = self._nodes[u], self._nodes[v], self._parts
        if a == b:
            raise ValueError(f"there is no edge on the path from {u!r} to itself")
        held = parts.hold()
        try:
            copy = self._copies.get(query) or self._new_copy(query)
            element = parts.highest(copy.nodes[a], copy.nodes[b])
            if element and element not in copy.pairs:  # every edge is as low as a node
                parts.forest.evert(copy.nodes[a])
                element = parts.forest.parent(copy.nodes[b])
            if not element:
                raise no_path(u, v)
            return self._edges[copy.pairs[element]]
        finally:
            parts.release(held)

    def _new_copy(self, query: str) -> _Copy:
        copy = _Copy(query)
        copy.nodes = [self._parts.new_node(_RESTING[query]) for _ in self._nodes]
        for pair, edge in self._edges.items():
            copy.join(self._parts, pair, edge[2])
        self._copies[query] = copy
        return copy

    def _added(self, node: Hashable) -> int:
        if node not in self._nodes:
            number = len(self._nodes)
            for copy in self._copies.values():
                copy.nodes[number:] = [self._parts.new_node(_RESTING[copy.query])]
            self._nodes[node] = number
        return self._nodes[node]

    def _edge(self, u: Hashable, v: Hashable) -> tuple[int, int]:
        pair = _ordered(self._nodes[u], self._nodes[v])
        if pair not in self._edges:
            raise ValueError(f"there is no edge between {u!r} and {v!r}")
        return pair

    def __copy__(self) -> "WeightedForest":
        return deepcopy(self)


def _ordered(a: int, b: int) -> tuple[int, int]:
    return (a, b) if a < b else (b, a)
