"""The networkx backend "neuralds": spanning trees and components on the learned DSU.

It works on networkx's own graphs, so nothing is converted and every attribute survives.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

import networkx as nx

from adapters.graphs import index_edges
from classical import kruskal
from neuralds import NeuralDSU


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
    graph = index_edges(G, list(G.edges()), [1] * G.number_of_edges())
    ds = _load(len(G))
    ds.union_many(graph.u, graph.v)
    components: dict[int, set[Any]] = {}
    for node, root in zip(G, ds.find_many(range(len(G))).tolist(), strict=True):
        components.setdefault(root, set()).add(node)
    yield from components.values()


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
    if ignore_nan:
        edges = [edge for edge in edges if (w := edge[-1].get(weight, 1)) == w]
    weights = [edge[-1].get(weight, 1) for edge in edges]
    if {Fraction, Decimal} & set(map(type, weights)):  # only their order matters here
        ranks = {w: rank for rank, w in enumerate(sorted({w for w in weights if w == w}))}
        weights = [ranks.get(w, math.nan) for w in weights]
    graph = index_edges(G, edges, weights)
    for position in kruskal(graph, _load(), maximum=maximum).chosen:
        u, v, *key, attributes = edges[position]
        yield (u, v, *(key if keys else ()), *((attributes,) if data else ()))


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
