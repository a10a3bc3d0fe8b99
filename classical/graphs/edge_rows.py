"""Edges given one by one, as tuples or as the rows of an array, turned into an `EdgeList`."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from classical.graphs.edge_list import EdgeList
from classical.ids.arrays import is_arrow, is_instance, items_of, plain_entries, unwrapped
from classical.ids.numbering import number_pairs


def as_edge_list(
    graph: EdgeList | Iterable[Sequence[Any]],
    *,
    weighted: bool = True,
    missing_weight: int | None = None,
) -> EdgeList:
    """Number the nodes of `(u, v, w)` triples in order of first sight.

    Pairs will do if weights are not wanted, or if there is a `missing_weight` to give them.
    """
    if isinstance(graph, EdgeList):
        return graph
    us, vs, ws = [], [], []
    for edge in _rows(graph):
        try:
            if isinstance(edge, str | bytes):
                raise TypeError
            if missing_weight is not None and len(edge) == 2:
                edge = (*edge, missing_weight)
            u, v, w = edge if weighted else (*edge[:2], 0)
        except (TypeError, ValueError):
            raise ValueError(f"an edge is a triple (u, v, weight), not {edge!r}") from None
        us.append(u)
        vs.append(v)
        ws.append(w)
    nodes, firsts, seconds = number_pairs(us, vs, "edge {row}")
    return EdgeList(firsts, seconds, plain_entries(ws), nodes=nodes)


def _rows(graph: Any) -> Iterable[Any]:
    """Refuses what can be iterated over and look like edges, but holds none in its rows."""
    if hasattr(graph, "nodes") or hasattr(graph, "tocoo"):
        raise TypeError(
            'pass edges, such as graph.edges(data="weight"); adapters.kruskal takes whole graphs '
            "and matrices"
        )
    if hasattr(graph, "columns"):
        raise ValueError(
            "an edge is a triple (u, v, weight), and a table gives its columns instead; pass "
            "zip(table[u], table[v], table[w]), or two columns to adapters.label_components"
        )
    is_tensor = is_instance(graph, "torch", "Tensor")
    if not (is_tensor or is_arrow(graph) or isinstance(graph, np.ndarray)):
        return graph  # type: ignore[no-any-return]
    rows = unwrapped(graph)
    shape: tuple[int, ...] = getattr(rows, "shape", ())
    if len(shape) == 2 and shape[0] == shape[1] > 3:
        raise ValueError(
            f"an array of shape {shape} may be an adjacency matrix, and its rows would be read as "
            "edges; pass graph.tolist() for edges, or for a numpy matrix m, "
            "EdgeList(*m.nonzero(), m[m != 0], len(m))"
        )
    if is_tensor and len(shape) == 2 and shape[0] == 2 and shape[1] > 3:
        raise ValueError(f"a row is one edge, and this tensor has shape {shape}; pass graph.T")
    return items_of(rows)
