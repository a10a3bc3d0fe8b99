"""The minimum spanning forest of a graph whose edges come, go and change weight."""

from collections.abc import Hashable, Iterable, Sequence
from copy import deepcopy
from math import inf
from typing import Any

from classical.link_cut.edge_elements import EdgeElements
from classical.protocols import ValuedForest
from classical.runtime.column import Number
from classical.runtime.values import as_number
from classical.spanning.edge_list import Edge, EdgeList, as_edge_list, check_names
from classical.spanning.exact_sum import ExactSum
from classical.spanning.minimum_forest import stable_order


class _Link:
    """An edge of the graph. `a` and `b` are its nodes' elements, and `element` is its own or 0."""

    def __init__(self, number: int, u: Hashable, v: Hashable, w: Number, a: int, b: int) -> None:
        self.number, self.u, self.v, self.w, self.a, self.b = number, u, v, w, a, b
        self.element = 0


class DynamicMST:
    """Edges have ids, so they may be parallel or loops. Those of `graph` get 0, 1, and so on.

    It runs on `forest`, which must be empty and have `set_value` and `path_max`; the default is a
    `LinkCutTree`. Without weights it answers connectivity in a general graph.

    >>> mst = DynamicMST([("a", "b", 5), ("b", "c", 1), ("a", "c", 2)])
    >>> mst.weight, mst.in_forest(0)
    (3, False)
    >>> mst.remove_edge(2)
    >>> mst.weight, mst.connected("a", "c")
    (6, True)
    """

    def __init__(
        self, graph: EdgeList | Iterable[Sequence[Any]] = (), forest: ValuedForest | None = None
    ) -> None:
        given = as_edge_list(graph, missing_weight=1)
        self._parts = parts = EdgeElements(forest)
        self._nodes: dict[Any, int] = {}
        self._links: dict[int, _Link] = {}
        self._kept: dict[int, _Link] = {}  # the forest's, by element
        # For each node's element, the far end of each of its edges by id; loops are in neither.
        self._in_forest: dict[int, dict[int, int]] = {}
        self._spare: dict[int, dict[int, int]] = {}
        self._weight = ExactSum()  # so that a removed edge leaves no rounding behind
        self._next_id = len(given)

        elements = list(map(self._element_of, given.nodes or range(given.n)))
        ends = zip(given, given.u.tolist(), given.v.tolist(), strict=True)
        for number, ((u, v, w), a, b) in enumerate(ends):
            self._links[number] = _Link(number, u, v, w, elements[a], elements[b])
        for number in stable_order(given.w).tolist():
            parts.guard.let_ctrl_c_in()
            link = self._links[number]
            if parts.forest.connected(link.a, link.b):
                _note(self._spare, link)
            else:
                self._keep(link)

    @property
    def edges(self) -> list[Edge]:
        """The forest's edges, as `(u, v, w)`."""
        with self._parts.guard.lock:
            return [(link.u, link.v, link.w) for link in list(self._kept.values())]

    @property
    def weight(self) -> Number:
        """Their total: exact for integers, correctly rounded for floats. O(1)."""
        with self._parts.guard.lock:
            return self._weight.value

    @property
    def n_components(self) -> int:
        """A node stays when its last edge goes, and counts as a component."""
        with self._parts.guard.lock:
            return len(self._nodes) - len(self._kept)

    def connected(self, u: Hashable, v: Hashable) -> bool:
        """Whether some path joins u and v. Amortised O(log n)."""
        a, b, parts = self._nodes[u], self._nodes[v], self._parts
        held = parts.hold()
        try:
            return bool(parts.forest.connected(a, b))
        finally:
            parts.release(held)

    def in_forest(self, id: int) -> bool:
        """Whether the edge is in the spanning forest. O(1)."""
        with self._parts.guard.lock:
            return self._links[id].element != 0

    def add_edge(self, u: Hashable, v: Hashable, w: Number = 1) -> int:
        """Add an edge, and any unknown node, and return the edge's id. Amortised O(log n)."""
        check_names({u, v})
        w, parts = as_number(w, "the weight of edge", (u, v)), self._parts
        held = parts.hold()
        try:
            a, b = self._element_of(u), self._element_of(v)
            link = _Link(0, u, v, w, a, b)
            link.number = number = self._next_id
            self._links[number], self._next_id = link, number + 1
            self._offer(link)
            return number
        finally:
            parts.release(held)

    def remove_edge(self, id: int) -> None:
        """Remove an edge. For one of the forest, this searches the smaller side that it leaves."""
        held = self._parts.hold()
        try:
            link = self._links.pop(id)
            if link.element:
                self._drop(link)
                self._reconnect(link.a, link.b, link.w, None)
            else:
                _forget(self._spare, link)
        finally:
            self._parts.release(held)

    def set_weight(self, id: int, w: Number) -> None:
        """Change an edge's weight. Raising that of a forest's edge searches as a removal does."""
        w, parts = as_number(w, "the weight of edge", id), self._parts
        held = parts.hold()
        try:
            link = self._links[id]
            old = link.w
            if not link.element:
                link.w = w
                if w < old:
                    _forget(self._spare, link)
                    self._offer(link)
            elif w <= old:
                parts.forest.set_value(link.element, w)
                self._weight.add(old, -1)
                self._weight.add(w)
                link.w = w
            else:
                self._drop(link)
                link.w = w
                _note(self._spare, link)
                self._reconnect(link.a, link.b, old, link)
        finally:
            parts.release(held)

    def _element_of(self, node: Hashable) -> int:
        element = self._nodes.get(node)
        if element is None:
            element = self._parts.new_node(-inf)
            self._in_forest[element], self._spare[element] = {}, {}
            element = self._nodes.setdefault(node, element)
        return element

    def _offer(self, link: _Link) -> None:
        """Put the edge in the forest if it joins two trees, or is lighter than one on its cycle."""
        element = self._parts.highest(link.a, link.b)
        rival = self._kept.get(element)  # None for a node, whose value is -inf
        if rival is not None and link.w < rival.w:
            self._drop(rival)
            _note(self._spare, rival)
        elif element:
            _note(self._spare, link)
            return
        self._keep(link)

    def _keep(self, link: _Link) -> None:
        link.element = self._parts.join(link.a, link.b, link.w)
        self._kept[link.element] = link
        _note(self._in_forest, link)
        self._weight.add(link.w)

    def _drop(self, link: _Link) -> None:
        self._parts.split(link.element)
        del self._kept[link.element]
        link.element = 0
        _forget(self._in_forest, link)
        self._weight.add(link.w, -1)

    def _reconnect(self, a: int, b: int, least: Number, best: _Link | None) -> None:
        """Join the two sides of a dropped edge again. No edge between them is under `least`."""
        side = _smaller_side(self._in_forest, a, b)
        best = _lightest_out(side, self._spare, self._links, least, best)
        if best is not None:
            _forget(self._spare, best)
            self._keep(best)

    def __copy__(self) -> "DynamicMST":
        return deepcopy(self)


def _note(adjacent: dict[int, dict[int, int]], link: _Link) -> None:
    if link.a != link.b:
        adjacent[link.a][link.number], adjacent[link.b][link.number] = link.b, link.a


def _forget(adjacent: dict[int, dict[int, int]], link: _Link) -> None:
    if link.a != link.b:
        del adjacent[link.a][link.number], adjacent[link.b][link.number]


def _smaller_side(adjacent: dict[int, dict[int, int]], a: int, b: int) -> set[int]:
    """The nodes of a's tree or of b's. Both grow in step, so the work follows the smaller one."""
    seen, other_seen, waiting, other_waiting = {a}, {b}, [a], [b]
    while waiting:
        neighbours = adjacent[waiting[-1]]
        # Counting the next node's edges keeps a hub of the larger side from being opened.
        if len(seen) + len(neighbours) > len(other_seen) + len(adjacent[other_waiting[-1]]):
            seen, other_seen, waiting, other_waiting = other_seen, seen, other_waiting, waiting
            neighbours = adjacent[waiting[-1]]
        waiting.pop()
        for node in neighbours.values():
            if node not in seen:
                seen.add(node)
                waiting.append(node)
    return seen


def _lightest_out(
    side: set[int],
    spare: dict[int, dict[int, int]],
    links: dict[int, _Link],
    least: Number,
    best: _Link | None,
) -> _Link | None:
    for node in side:
        edges = spare[node]
        for number, far_end in edges.items():
            if far_end not in side:
                link = links[number]
                if best is None or link.w < best.w:
                    best = link
                if best.w <= least:
                    return best
    return best
