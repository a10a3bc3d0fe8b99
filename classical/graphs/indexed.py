"""Any `DisjointSets` as batch calls on a graph's node indices, for the algorithms."""

from collections.abc import Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.core.protocols import DisjointSets
from classical.core.structure import SetCalls, core_of
from classical.dsu import DSU
from classical.graphs.edge_list import EdgeList, check_ends, names_of
from classical.ids.elements import Indices


class IndexedSets:
    def __init__(self, graph: EdgeList, ds: DisjointSets | None) -> None:
        if ds is not None and not isinstance(ds, DisjointSets):
            raise TypeError(f"ds must have add, union, find and connected, and {ds!r} does not")
        if isinstance(ds, Sized) and getattr(ds, "n_sets", len(ds)) != len(ds):
            raise ValueError("ds has had unions already; pass a fresh structure")
        check_ends(graph)
        self._graph = graph
        # A structure that nobody else sees can do without the names.
        names = range(graph.n) if graph.nodes is None or ds is None else graph.nodes
        self._ds = ds = DSU() if ds is None else ds
        self._places: Indices | None = None  # the nodes' indices in ds, where those differ
        self._root_numbers: dict[Any, int] = {}
        self._core = core = core_of(ds) if isinstance(ds, SetCalls) else None
        if core is not None:
            self._places = core.add_all(names)
        else:
            for name in names:
                ds.add(name)

    @property
    def exact(self) -> bool:
        """False for a model without a certificate, whose `find` may disagree with its `union`."""
        return bool(getattr(self._ds, "certified", True))

    def union_many(self, us: Indices, vs: Indices) -> NDArray[np.bool_]:
        ds: Any = self._ds
        if (core := self._core) is not None:
            return core.run_batch(core.table["union"], self._in_ds(us), self._in_ds(vs))
        pairs = names_of(self._graph, us), names_of(self._graph, vs)
        merged = ds.union_many(*pairs) if hasattr(ds, "union_many") else map(ds.union, *pairs)
        return np.fromiter(merged, dtype=np.bool_, count=len(us))

    def labels(self, indices: Indices | None = None) -> Indices:
        """For these nodes, or all: numbers that are equal just where the nodes are connected."""
        ds: Any = self._ds
        indices = np.arange(self._graph.n) if indices is None else indices
        if (core := self._core) is not None:
            return core.run_batch(core.table["find"], self._in_ds(indices), None)
        names = names_of(self._graph, indices)
        roots = ds.find_many(names) if hasattr(ds, "find_many") else map(ds.find, names)
        numbers = self._root_numbers
        return np.array([numbers.setdefault(root, len(numbers)) for root in roots], dtype=np.int64)

    def _in_ds(self, indices: Indices) -> Indices:
        return indices if self._places is None else self._places[indices]
