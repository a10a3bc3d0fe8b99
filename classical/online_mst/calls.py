"""The minimum spanning forest of a stream of edges."""

import math
from collections.abc import Hashable, Iterable
from operator import itemgetter
from typing import Any

import cython
import numpy as np
from numpy.typing import NDArray

from classical.core.protocols import Edge, ValuedForest
from classical.graphs.edge_list import EdgeList, edges_at
from classical.graphs.minimum_forest import stable_order
from classical.graphs.spanning import SpanningCalls, SpanningState
from classical.ids.arrays import items_of, unwrapped
from classical.ids.numbering import number_pairs
from classical.link_cut.edge_elements import edges_of
from classical.memory.numbers import Number

if not cython.compiled:
    from classical.graphs.spanning import spanning_state
    from classical.link_cut.edge_elements import checked_edge

_LEAST_SHARE = 1024  # of a batch's edges, taken at once


class OnlineMST(SpanningCalls):
    """Keeps the minimum spanning forest of the edges seen so far.

    It stores only the forest's edges, so its memory does not grow with the stream. Each node and
    each kept edge is an element of `forest`, which must be empty and have `set_value` and
    `path_max`; the default is a `LinkCutTree`.

    >>> mst = OnlineMST()
    >>> mst.add_edge("a", "b", 5), mst.add_edge("b", "c", 1), mst.add_edge("a", "c", 2), mst.weight
    (None, None, ('a', 'b', 5), 3)
    """

    def __init__(self, forest: ValuedForest | None = None) -> None:
        self._state = SpanningState(forest)

    def add_edge(self, u: Hashable, v: Hashable, w: Number) -> Edge | None:
        """Offer an edge; return the one that it displaced, if any. Amortised O(log n).

        Unknown nodes are added. An edge that closes a cycle is kept only if it is lighter than the
        heaviest edge on that cycle.
        """
        edge = checked_edge(u, v, w)
        left_out = _offer(spanning_state(self), edge)
        return None if left_out is edge else left_out

    def offer(self, u: Hashable, v: Hashable, w: Number) -> Edge | None:
        """Like `add_edge`, but return the edge left out, which may be this one.

        None means that the forest grew.
        """
        return _offer(spanning_state(self), checked_edge(u, v, w))

    def add_edges(self, us: Iterable[Any], vs: Iterable[Any], ws: Iterable[Any]) -> None:
        """Offer many edges, after checking them all.

        They go in lightest first. The weight comes out the same, and none displaces another.
        """
        nodes, firsts, seconds = number_pairs(us, vs)
        ws = unwrapped(ws)
        weights = ws if isinstance(ws, np.ndarray) else list(ws)
        if len(weights) != len(firsts):
            raise ValueError(f"us and ws differ in length: {len(firsts)} and {len(weights)}")
        graph = EdgeList(firsts, seconds, weights, nodes=items_of(nodes))
        state = spanning_state(self)
        state.hold()
        try:
            _offer_all(state, graph)
        finally:
            state.release()


def _offer(state: SpanningState, edge: Edge) -> Edge | None:
    state.hold()
    try:
        left_out = state.offer(state.new_link(edge))
        state.keep_nodes()
        return None if left_out is None else left_out.edge
    finally:
        state.release()


def _offer_all(state: SpanningState, graph: EdgeList) -> None:
    order, elements = stable_order(graph.w), _added_elements(state, graph)
    heaviest = math.inf
    if len(order) > max(_LEAST_SHARE, state.n_edges // 16):  # else looking would cost the most
        heaviest = max(map(itemgetter(2), edges_of(state.links)), default=-math.inf)
    done, size = 0, _LEAST_SHARE
    while done < len(order):
        share = order[done : done + size]
        done += size
        if graph.w.item(share[0]) >= heaviest:
            # Too heavy to displace anything, so only edges between trees matter.
            ends = elements[np.stack((graph.u[share], graph.v[share]))]
            share = share[_first_between_trees(state.forest, ends)]
        # Take more edges next time if most of these were skipped, and fewer if not.
        size = 2 * size if 4 * len(share) < size else max(size // 2, _LEAST_SHARE)
        for position, edge in enumerate(edges_at(graph, share)):
            state.guard.between_operations(position)
            state.offer(state.new_link(edge))


def _added_elements(state: SpanningState, graph: EdgeList) -> NDArray[np.int64]:
    """Add the graph's nodes, and return their elements."""
    elements = []
    for done, name in enumerate(graph.nodes or ()):
        state.guard.between_operations(done)
        node = state.nodes.add(name)
        state.elements.reserve(node)
        elements.append(state.elements.of_node[node])
    state.keep_nodes()
    return np.array(elements, dtype=np.int64)


def _first_between_trees(forest: Any, ends: NDArray[np.int64]) -> NDArray[np.intp]:
    """The positions of the first edge between each two trees, given both ends' elements."""
    distinct, places = np.unique(ends, return_inverse=True)
    if hasattr(forest, "find_many"):
        roots = np.asarray(forest.find_many(distinct.tolist()))
    else:
        roots = np.array(list(map(forest.find, distinct.tolist())))
    lower, higher = np.sort(roots[places.reshape(ends.shape)], axis=0)
    between = np.flatnonzero(lower != higher)
    _, firsts = np.unique(lower[between] << 32 | higher[between], return_index=True)
    return between[np.sort(firsts)]
