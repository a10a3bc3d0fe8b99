"""Connected components and single-linkage clustering."""

from collections.abc import Iterable, Sequence
from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.core.protocols import DisjointSets, Edge
from classical.dsu import DSU
from classical.graphs.edge_list import EdgeList, edges_at, names_of
from classical.graphs.edge_rows import as_edge_list
from classical.graphs.indexed import IndexedSets
from classical.graphs.minimum_forest import stable_order
from classical.ids.arrays import is_instance, unwrapped
from classical.ids.elements import Indices
from classical.ids.numbering import grouped, renumber


def connected_components(
    graph: EdgeList | Iterable[Sequence[Any]], ds: DisjointSets | None = None
) -> list[set[Any]]:
    """The components, in the order of their first nodes. Edges need no weights."""
    graph = as_edge_list(graph, weighted=False)
    return grouped(graph.nodes or range(graph.n), component_numbers(graph, ds).tolist())


def component_numbers(graph: EdgeList, ds: DisjointSets | None) -> Indices:
    """Each node's component, numbered from 0 in the order of their first nodes."""
    sets = IndexedSets(graph, ds)
    sets.union_many(graph.u, graph.v)
    numbers = sets.labels() + 1  # a wrong model may answer nil, which is -1
    renumber(numbers)
    return numbers


def single_linkage(
    graph: EdgeList | Iterable[Edge] | NDArray[Any], ds: DisjointSets | None = None
) -> NDArray[np.float64]:
    """scipy's linkage matrix for a connected graph, or for distances as `pdist` gives them.

    Nodes named 0..n-1 keep their numbers; others are numbered in the graph's order.
    """
    is_array = isinstance(graph, np.ndarray) or is_instance(graph, "torch", "Tensor")
    graph = _complete_graph(unwrapped(graph)) if is_array else as_edge_list(graph)
    ds = DSU() if ds is None else ds
    sets = IndexedSets(graph, ds)
    names = names_of(graph, np.arange(graph.n))
    numbers = names if set(names) == set(range(graph.n)) else range(graph.n)
    # The number and size of the cluster at each root.
    clusters = {name: (number, 1) for name, number in zip(names, numbers, strict=True)}
    rows: list[tuple[float, ...]] = []
    order, piece = stable_order(graph.w), max(graph.n // 4, 256)
    for start in range(0, len(order), piece):
        edges = order[start : start + piece]
        edges = edges[sets.labels(graph.u[edges]) != sets.labels(graph.v[edges])]
        for u, v, distance in edges_at(graph, edges):
            roots = ds.find(u), ds.find(v)
            if roots[0] != roots[1] and ds.union(u, v):
                (first, size), (second, more) = sorted(clusters[root] for root in roots)
                clusters[ds.find(u)] = graph.n + len(rows), size + more
                rows.append((first, second, distance, size + more))
        if len(rows) >= graph.n - 1:
            break
    if len(rows) < graph.n - 1:
        raise ValueError(f"single linkage needs one component, not {graph.n - len(rows)}")
    return np.array(rows, dtype=np.float64).reshape(-1, 4)


def _complete_graph(distances: NDArray[Any]) -> EdgeList:
    n = (1 + isqrt(1 + 8 * distances.size)) // 2
    if distances.shape != (n * (n - 1) // 2,):
        raise ValueError(
            f"an array of shape {distances.shape} is no condensed distance matrix: "
            "pass scipy.spatial.distance.pdist(points)"
        )
    us, vs = np.triu_indices(n, 1)
    return EdgeList(us, vs, distances, n)
