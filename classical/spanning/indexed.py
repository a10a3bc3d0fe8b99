"""Any `DisjointSets` as batch calls on a graph's node indices, for the algorithms."""

from collections.abc import Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.dsu import DSU
from classical.protocols import DisjointSets
from classical.runtime.connectivity import Connectivity
from classical.runtime.elements import Nodes
from classical.spanning.edge_list import EdgeList


class IndexedSets:
    def __init__(self, graph: EdgeList, ds: DisjointSets | None) -> None:
        if ds is not None and not isinstance(ds, DisjointSets):
            raise TypeError(f"ds must have add, union, find and connected, and {ds!r} does not")
        if isinstance(ds, Sized) and getattr(ds, "n_sets", len(ds)) != len(ds):
            raise ValueError("ds has had unions already; pass a fresh structure")
        graph._check_ends()
        self._graph = graph
        # A structure that nobody else sees can do without the names.
        names = range(graph.n) if graph.nodes is None or ds is None else graph.nodes
        self._ds = ds = DSU() if ds is None else ds
        self._nodes: Nodes | None = None  # where they are not simply the indices plus one
        self._root_numbers: dict[Any, int] = {}
        if isinstance(ds, Connectivity):
            was_empty = not len(ds)
            ds._add_all(names)
            if not was_empty and not (names == range(graph.n) and ds._elements.dense >= graph.n):
                self._nodes = ds._elements.nodes(names)
        else:
            for name in names:
                ds.add(name)

    @property
    def exact(self) -> bool:
        """False for a model without a certificate, whose `find` may disagree with its `union`."""
        return bool(getattr(self._ds, "certified", True))

    def union_many(self, us: Nodes, vs: Nodes) -> NDArray[np.bool_]:
        ds: Any = self._ds
        if isinstance(ds, Connectivity):
            return ds._union_nodes(self._nodes_of(us), self._nodes_of(vs))
        pairs = self._graph._named(us), self._graph._named(vs)
        merged = ds.union_many(*pairs) if hasattr(ds, "union_many") else map(ds.union, *pairs)
        return np.fromiter(merged, dtype=np.bool_, count=len(us))

    def labels(self, indices: Nodes | None = None) -> Nodes:
        """For these nodes, or all: numbers that are equal just where the nodes are connected."""
        ds: Any = self._ds
        indices = np.arange(self._graph.n) if indices is None else indices
        if isinstance(ds, Connectivity):
            return ds._find_nodes(self._nodes_of(indices))
        names = self._graph._named(indices)
        roots = ds.find_many(names) if hasattr(ds, "find_many") else map(ds.find, names)
        numbers = self._root_numbers
        return np.array([numbers.setdefault(root, len(numbers)) for root in roots], dtype=np.int64)

    def _nodes_of(self, indices: Nodes) -> Nodes:
        return indices + 1 if self._nodes is None else self._nodes[indices]
