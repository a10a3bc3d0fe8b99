"""The calls that union-finds and forests share."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.machine.declaration import Signature
from classical.runtime.backend import Backend
from classical.runtime.elements import Elements, Nodes
from classical.runtime.structure import Structure


class Connectivity(Structure):
    _signatures: Mapping[str, Signature] = {
        "find": Signature(1, "node"),
        "union": Signature(2, "bool"),
        "connected": Signature(2, "bool"),
    }

    def __init__(self, elements: Elements, backend: Backend) -> None:
        super().__init__(elements, backend)
        self._merges = 0

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self)} elements in {self.n_sets} sets>"

    @property
    def n_sets(self) -> int:
        """The number of sets. O(1)."""
        if self._missed_an_answer and "find" in self._calls:
            self._merges = len(self) - len(np.unique(self._all_roots()))
            self._missed_an_answer = False
        return len(self._elements) - self._merges

    def union(self, u: Hashable, v: Hashable) -> bool:
        """Join the sets of u and v; True if they were apart. Amortised O(log n) at most."""
        if self._ask("union", u, v):
            self._merges += 1
            return True
        return False

    def find(self, u: Hashable) -> Any:
        """The representative of u's set; on a forest, the root of its tree."""
        return self._elements.element(self._ask("find", u))

    def connected(self, u: Hashable, v: Hashable) -> bool:
        """Whether u and v are in one set."""
        return bool(self._ask("connected", u, v))

    def union_many(self, us: Iterable[Any], vs: Iterable[Any]) -> NDArray[np.bool_]:
        """`union` of each pair, in order."""
        return self._union_nodes(*self._pairs(us, vs))

    def find_many(self, us: Iterable[Any]) -> NDArray[Any]:
        """`find` of each element, in order."""
        return self._elements.elements(self._find_nodes(self._elements.nodes(us)))

    def connected_many(self, us: Iterable[Any], vs: Iterable[Any]) -> NDArray[np.bool_]:
        """`connected` of each pair, in order."""
        return self._call_many("connected", *self._pairs(us, vs)).astype(np.bool_)

    def sets(self) -> list[set[Any]]:
        """Every set, in the order of their first elements. One `find` an element."""
        groups: dict[int, set[Any]] = {}
        for element, root in zip(self, self._all_roots().tolist(), strict=True):
            groups.setdefault(root, set()).add(element)
        return list(groups.values())

    def _union_nodes(self, firsts: Nodes, seconds: Nodes) -> NDArray[np.bool_]:
        def count(merged: Nodes) -> None:
            self._merges += int(np.count_nonzero(merged))

        return self._call_many("union", firsts, seconds, count).astype(np.bool_)

    def _find_nodes(self, nodes: Nodes) -> Nodes:
        return self._call_many("find", nodes, np.zeros(len(nodes), dtype=np.int64))

    def _all_roots(self) -> Nodes:
        return self._find_nodes(np.arange(1, len(self) + 1))
