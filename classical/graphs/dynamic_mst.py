"""The minimum spanning forest of a graph whose edges come, go and change weight."""

from collections.abc import Hashable, Iterable, Sequence
from copy import deepcopy
from typing import Any

from classical.core.protocols import ValuedForest
from classical.graphs.adjacency import FOREST, SPARE, Adjacency
from classical.graphs.edge_list import Edge, EdgeList
from classical.graphs.edge_rows import as_edge_list
from classical.graphs.minimum_forest import stable_order
from classical.link_cut.edge_elements import EdgeElements, checked_edge
from classical.memory.column import Number
from classical.memory.exact_sum import ExactSum
from classical.memory.values import Values, as_number


class _Link:
    """An edge of the graph. `a` and `b` are its nodes' elements, and `element` is its own or 0."""

    def __init__(self, u: Hashable, v: Hashable, w: Number, a: int, b: int) -> None:
        self.u, self.v, self.w, self.a, self.b = u, v, w, a, b
        self.element = self.slot = 0


class DynamicMST:
    """Keeps a minimum spanning forest while edges are added, removed and reweighed.

    Edges have ids, so they may be parallel or loops. Those of `graph` get 0, 1, and so on. Without
    weights it answers connectivity in a general graph.

    It runs on `forest`, which must be empty and have `set_value` and `path_max`; the default is a
    `LinkCutTree`.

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
        if hasattr(graph, "evert"):
            raise TypeError("the first argument is the graph's edges; pass a forest as forest=")
        given = as_edge_list(graph, missing_weight=1)
        self._parts = parts = EdgeElements(forest)
        self._links: dict[int, _Link] = {}
        self._kept: dict[int, _Link] = {}  # the forest's, by element
        # Ids only grow, so the search's arrays are indexed by slots instead, which are reused.
        self._by_slot: list[Any] = [None]
        self._unused_slots: list[int] = []
        self._adjacency, self._weights = Adjacency(), Values()
        self._weight = ExactSum()  # so that a removed edge leaves no rounding behind
        self._next_id = len(given)
        self._changing = False  # stays set if the forest fails half way through a change

        elements = list(map(parts.element_of, given.nodes or range(given.n)))
        ends = zip(given, given.u.tolist(), given.v.tolist(), strict=True)
        for number, (edge, a, b) in enumerate(ends):
            parts.guard.let_ctrl_c_in()
            self._new_link(number, edge, elements[a], elements[b])
        for number in stable_order(given.w).tolist():
            parts.guard.let_ctrl_c_in()
            link = self._links[number]
            if parts.forest.connected(link.a, link.b):
                self._adjacency.add(SPARE, link.slot, link.a, link.b)
            else:
                self._keep(link)

    @property
    def edges(self) -> list[Edge]:
        """The forest's edges, as `(u, v, w)`."""
        with self._parts.guard.lock:
            return [(link.u, link.v, link.w) for link in list(self._kept.values())]

    @property
    def weight(self) -> Number:
        """The forest's total weight: exact for integers, correctly rounded for floats. O(1)."""
        with self._parts.guard.lock:
            return self._weight.value

    @property
    def n_components(self) -> int:
        """The number of components. A node that has lost its last edge counts as one."""
        with self._parts.guard.lock:
            return len(self._parts.nodes) - len(self._kept)

    def connected(self, u: Hashable, v: Hashable) -> bool:
        """Whether some path joins u and v. Amortised O(log n)."""
        parts = self._parts
        a, b = parts.nodes[u], parts.nodes[v]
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
        edge, parts = checked_edge(u, v, w), self._parts
        held = parts.hold()
        try:
            a, b = parts.element_of(u), parts.element_of(v)
            self._begin()
            number, self._next_id = self._next_id, self._next_id + 1
            self._offer(self._new_link(number, edge, a, b))
            self._changing = False
            return number
        finally:
            parts.release(held)

    def remove_edge(self, id: int) -> None:
        """Remove an edge. For one of the forest, this searches the smaller side that it leaves."""
        held = self._parts.hold()
        try:
            link = self._links[id]
            self._begin()
            del self._links[id]
            if link.element:
                self._drop(link)
                self._reconnect(link.a, link.b, link.w, 0)
            else:
                self._adjacency.remove(SPARE, link.slot)
            self._by_slot[link.slot] = None
            self._unused_slots.append(link.slot)
            self._changing = False
        finally:
            self._parts.release(held)

    def set_weight(self, id: int, w: Number) -> None:
        """Change an edge's weight. Raising that of a forest's edge searches as a removal does."""
        w, parts = as_number(w, "the weight of edge", id), self._parts
        held = parts.hold()
        try:
            link = self._links[id]
            self._begin()
            old = link.w
            if not link.element:
                self._weigh(link, w)
                if w < old:
                    self._adjacency.remove(SPARE, link.slot)
                    self._offer(link)
            elif w <= old:
                parts.set_value(link.element, w)
                self._weight.add(old, -1)
                self._weight.add(w)
                self._weigh(link, w)
            else:
                self._drop(link)
                self._weigh(link, w)
                self._adjacency.add(SPARE, link.slot, link.a, link.b)
                self._reconnect(link.a, link.b, old, link.slot)
            self._changing = False
        finally:
            parts.release(held)

    def _begin(self) -> None:
        if self._changing:
            raise RuntimeError("the forest failed in an earlier change; this graph is unusable")
        self._changing = True

    def _new_link(self, number: int, edge: Edge, a: int, b: int) -> _Link:
        link = _Link(edge[0], edge[1], edge[2], a, b)
        link.slot = self._unused_slots.pop() if self._unused_slots else len(self._by_slot)
        self._adjacency.reserve(max(a, b), link.slot)
        self._weights.make_room(link.slot)
        self._by_slot[link.slot : link.slot + 1] = [link]
        self._links[number] = link
        self._weigh(link, link.w)
        return link

    def _weigh(self, link: _Link, w: Number) -> None:
        link.w = w
        self._weights.set(link.slot, w)

    def _offer(self, link: _Link) -> None:
        """Put the edge in the forest if it joins two trees, or is lighter than one on its cycle."""
        element = self._parts.highest(link.a, link.b)
        rival = self._kept.get(element)  # None for a node, whose value is -inf
        if rival is not None and link.w < rival.w:
            self._drop(rival)
            self._adjacency.add(SPARE, rival.slot, rival.a, rival.b)
        elif element:
            self._adjacency.add(SPARE, link.slot, link.a, link.b)
            return
        self._keep(link)

    def _keep(self, link: _Link) -> None:
        link.element = self._parts.join(link.a, link.b, link.w)
        self._kept[link.element] = link
        self._adjacency.add(FOREST, link.slot, link.a, link.b)
        self._weight.add(link.w)

    def _drop(self, link: _Link) -> None:
        self._parts.split(link.element)
        del self._kept[link.element]
        link.element = 0
        self._adjacency.remove(FOREST, link.slot)
        self._weight.add(link.w, -1)

    def _reconnect(self, a: int, b: int, least: Number, slot: int) -> None:
        """Join the two sides of a dropped edge again. A tie goes to the edge in `slot`."""
        if slot := self._adjacency.lightest_between(a, b, self._weights, least, slot):
            self._adjacency.remove(SPARE, slot)
            self._keep(self._by_slot[slot])

    def __copy__(self) -> "DynamicMST":
        return deepcopy(self)
