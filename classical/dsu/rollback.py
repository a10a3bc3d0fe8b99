"""A union-find that can go back."""

from array import array
from collections.abc import Hashable, Iterator
from copy import deepcopy
from typing import Any
from uuid import uuid4

import numpy as np

from classical.dsu.calls import Rings
from classical.runtime.structure import ElementSource, collect


class RollbackDSU:
    """Disjoint sets by size and without path compression, so that `find` is O(log n).

    >>> ds = RollbackDSU(3)
    >>> before = ds.snapshot()
    >>> ds.union(0, 1), ds.rollback(before), ds.connected(0, 1)
    (True, None, False)
    """

    def __init__(self, elements: ElementSource = ()) -> None:
        self._elements = collect(elements)
        self._parent = array("I", range(len(self) + 1))
        self._rings = Rings(np.arange(1, len(self) + 1))
        # For each union in force, its child and a serial number that is never used again.
        self._serial = uuid4().int  # so that another structure's tokens match nothing
        self._unions: list[tuple[int, int]] = [(0, self._serial)]

    def __len__(self) -> int:
        return len(self._elements)

    def __copy__(self) -> "RollbackDSU":
        return deepcopy(self)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._elements)

    def __contains__(self, element: object) -> bool:
        return self._elements.lookup(element) > 0

    @property
    def n_sets(self) -> int:
        return len(self) + 1 - len(self._unions)

    def add(self, x: Hashable) -> None:
        """Add x on its own; nothing happens if it is known. A rollback does not remove it."""
        if self._elements.add(x):
            self._parent.append(len(self))
            self._rings.grow(len(self))

    def find(self, u: Hashable) -> Any:
        return self._elements.element(self._root(u))

    def connected(self, u: Hashable, v: Hashable) -> bool:
        return self._root(u) == self._root(v)

    def union(self, u: Hashable, v: Hashable) -> bool:
        """Join the sets; True if they were apart. Of equal sizes, u's root stays the root."""
        root, child = self._root(u), self._root(v)
        if root == child:
            return False
        if self._rings.sizes[root] < self._rings.sizes[child]:
            root, child = child, root
        self._parent[child] = root
        self._rings.merge(root, child)
        self._serial += 1
        self._unions.append((child, self._serial))
        return True

    def size(self, u: Hashable) -> int:
        return self._rings.sizes[self._root(u)]

    def members(self, u: Hashable) -> set[Any]:
        return set(map(self._elements.element, self._rings.around(self._elements.node(u))))

    def sets(self) -> list[set[Any]]:
        return [self.members(root) for root in dict.fromkeys(map(self.find, self))]

    def snapshot(self) -> Hashable:
        """A token for the present sets. O(1)."""
        return len(self._unions), self._unions[-1]

    def rollback(self, snapshot: Hashable) -> None:
        """Undo the unions made since `snapshot`, in O(1) each. Later snapshots become void."""
        match snapshot:
            case (int(depth), latest) if depth > 0 and self._unions[depth - 1 : depth] == [latest]:
                while len(self._unions) > depth:
                    child, _ = self._unions.pop()
                    self._rings.split(self._parent[child], child)
                    self._parent[child] = child
            case _:
                raise ValueError(
                    f"{snapshot!r} is no snapshot of this structure, or was voided by a rollback"
                )

    def _root(self, u: Hashable) -> int:
        node, parent = self._elements.node(u), self._parent
        while parent[node] != node:
            node = parent[node]
        return node
