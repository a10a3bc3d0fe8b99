"""The networkx backend "neuralds": spanning trees and components on the learned DSU.

It works on networkx's own graphs, so nothing is converted and every attribute survives.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from numbers import Rational
from typing import Any

import networkx as nx
import numpy as np

from adapters.graphs import index_ends
from classical import EdgeList, kruskal
from classical.ids.numbering import grouped
from neuralds import NeuralDSU

_PLAIN_NUMBERS = {int, float, np.int64, np.float64}


def convert_from_nx(graph: nx.Graph[Any], **_: object) -> nx.Graph[Any]:
    # networkx is about to cache the result, and would warn of stale copies on the next call.
    # There is no copy, so detach the cache that it has just made for us.
    cache = getattr(graph, "__networkx_cache__", None) or {}
    cache.get("backends", {}).pop("neuralds", None)
    return graph


def convert_to_nx(result: object, *, name: str | None = None) -> object:
    return result


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    position = 2 if name.endswith("_tree") else 1
    if "spanning" not in name:
        return True
    algorithm = args[position] if len(args) > position else kwargs.get("algorithm", "kruskal")
    return True if algorithm == "kruskal" else "this backend runs Kruskal's algorithm only"


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """Asked under a priority list, but not when a call names this backend."""
    if name == "node_connected_component":
        return "networkx searches one component, and a union-find would read the whole graph"
    return True


def minimum_spanning_edges(
    G: nx.Graph[Any],
    algorithm: str = "kruskal",
    weight: str = "weight",
    keys: bool = True,
    data: bool = True,
    ignore_nan: bool = False,
) -> Iterator[tuple[Any, ...]]:
    return _spanning_edges(G, weight, keys, data, ignore_nan, maximum=False)


def maximum_spanning_edges(
    G: nx.Graph[Any],
    algorithm: str = "kruskal",
    weight: str = "weight",
    keys: bool = True,
    data: bool = True,
    ignore_nan: bool = False,
) -> Iterator[tuple[Any, ...]]:
    return _spanning_edges(G, weight, keys, data, ignore_nan, maximum=True)


def minimum_spanning_tree(
    G: nx.Graph[Any], weight: str = "weight", algorithm: str = "kruskal", ignore_nan: bool = False
) -> nx.Graph[Any]:
    return _spanning_tree(G, weight, ignore_nan, maximum=False)


def maximum_spanning_tree(
    G: nx.Graph[Any], weight: str = "weight", algorithm: str = "kruskal", ignore_nan: bool = False
) -> nx.Graph[Any]:
    return _spanning_tree(G, weight, ignore_nan, maximum=True)


def connected_components(G: nx.Graph[Any]) -> Iterator[set[Any]]:
    ds = _load(len(G))
    ds.union_many(*index_ends(G, list(G.edges())))
    yield from grouped(G, ds.find_many(range(len(G))).tolist())


def number_connected_components(G: nx.Graph[Any]) -> int:
    return sum(1 for _ in connected_components(G))


def is_connected(G: nx.Graph[Any]) -> bool:
    if not G:
        raise nx.NetworkXPointlessConcept("a graph without nodes is neither connected nor not")
    return number_connected_components(G) == 1


def node_connected_component(G: nx.Graph[Any], n: Any) -> set[Any]:
    if n not in G:
        raise KeyError(n)
    return next(component for component in connected_components(G) if n in component)


def _load(count: int = 0) -> NeuralDSU:
    config: Any = nx.config.backends["neuralds"]
    return NeuralDSU.load(config.model, count, engine=config.engine)


def _spanning_edges(
    G: Any, weight: str, keys: bool, data: bool, ignore_nan: bool, *, maximum: bool
) -> Iterator[tuple[Any, ...]]:
    edges = list(G.edges(keys=True, data=True) if G.is_multigraph() else G.edges(data=True))
    weights = [edge[-1].get(weight, 1) for edge in edges]
    is_plain = set(map(type, weights)) <= _PLAIN_NUMBERS
    is_nan = [w != w for w in weights] if is_plain else list(map(_is_nan, weights))
    if any(is_nan):
        if not ignore_nan:
            raise ValueError(f"the weight of edge {edges[is_nan.index(True)][:2]!r} is NaN")
        edges = [edge for edge, skip in zip(edges, is_nan, strict=True) if not skip]
        weights = [edge[-1].get(weight, 1) for edge in edges]
    if not is_plain:  # only their order matters, and they may not fit a float
        order = sorted(range(len(edges)), key=weights.__getitem__, reverse=maximum)
        weights, maximum = np.argsort(order).tolist(), False
    # The nodes go in as indices, since networkx allows some that our structures refuse.
    graph = EdgeList(*index_ends(G, edges), weights, len(G))
    for position in kruskal(graph, _load(), maximum=maximum).chosen:
        u, v, *key, attributes = edges[position]
        yield (u, v, *(key if keys else ()), *((attributes,) if data else ()))


def _is_nan(weight: Any) -> bool:
    if isinstance(weight, Rational):  # which may be too large for `isnan`
        return False
    try:
        return math.isnan(weight)
    except TypeError:
        raise ValueError(f"an edge's weight must be a number, not {weight!r}") from None


def _spanning_tree(
    G: nx.Graph[Any], weight: str, ignore_nan: bool, *, maximum: bool
) -> nx.Graph[Any]:
    if G.is_directed():
        raise nx.NetworkXNotImplemented("not implemented for directed type")
    tree = type(G)()
    tree.add_nodes_from(G.nodes(data=True))
    tree.add_edges_from(_spanning_edges(G, weight, True, True, ignore_nan, maximum=maximum))
    tree.graph.update(G.graph)
    return tree
