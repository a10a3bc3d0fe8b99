"""`size` and `members` for union-finds, from bookkeeping that starts when first asked for."""

from array import array
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.runtime.backend import Backend
from classical.runtime.connectivity import Connectivity
from classical.runtime.elements import Elements, Nodes
from classical.runtime.interrupts import uninterrupted


class Rings:
    """Each set as a circular list, with its size at its root."""

    def __init__(self, roots: Nodes) -> None:
        """`roots[i]` is the root of node i + 1."""
        roots = np.concatenate(([0], roots))
        order = np.argsort(roots, kind="stable")
        firsts = np.flatnonzero(np.diff(roots[order], prepend=-1))
        successors = np.arange(1, len(order) + 1)
        successors[np.append(firsts[1:], len(order)) - 1] = firsts
        following = np.empty(len(order), dtype=np.uintc)
        following[order] = order[successors]
        self._next = array("I", following.tobytes())
        self.sizes = array("I", np.bincount(roots, minlength=len(roots)).astype(np.uintc).tobytes())

    def grow(self, n: int) -> None:
        for node in range(len(self._next), n + 1):
            self._next.append(node)
            self.sizes.append(1)

    def merge(self, root: int, other: int) -> None:
        self._next[root], self._next[other] = self._next[other], self._next[root]
        self.sizes[root] += self.sizes[other]

    def split(self, root: int, other: int) -> None:
        """Undo the latest `merge`."""
        self._next[root], self._next[other] = self._next[other], self._next[root]
        self.sizes[root] -= self.sizes[other]

    def around(self, node: int) -> list[int]:
        nodes = [node]
        while (following := self._next[nodes[-1]]) != node:
            nodes.append(following)
        return nodes


class UnionFindCalls(Connectivity):
    """The public calls of `DSU` and of its learned twin."""

    _kind = "dsu"
    _rings: Rings | None = None

    def __init__(self, elements: Elements, backend: Backend) -> None:
        super().__init__(elements, backend)
        backend.interruptible = True  # a half-compressed path is still a path

    def union(self, u: Hashable, v: Hashable) -> bool:
        """Join the sets of u and v; True if they were apart. Expected amortised O(alpha(n))."""
        if self._rings is not None:
            try:
                return self._union_with_rings(self._elements.node(u), self._elements.node(v))
            except KeyboardInterrupt:
                self._rings, self._missed_an_answer = None, True
                raise
        if self._ask("union", u, v):
            self._merges += 1
            return True
        return False

    def size(self, u: Hashable) -> int:
        """The number of elements in u's set. One `find`, after O(n log n) on first use."""
        node = self._elements.node(u)
        return self._current_rings().sizes[self._call("find")(node, 0)]

    def members(self, u: Hashable) -> set[Any]:
        """The elements of u's set. O(their number), after O(n log n) on first use."""
        node = self._elements.node(u)
        return set(map(self._elements.element, self._current_rings().around(node)))

    def _current_rings(self) -> Rings:
        if self._rings is None:
            self._rings = Rings(self._all_roots())
        self._rings.grow(len(self))
        return self._rings

    def _union_with_rings(self, a: int, b: int) -> bool:
        rings = self._current_rings()
        root, other = self._calls["find"](a, 0), self._calls["find"](b, 0)
        if not self._calls["union"](a, b):
            return False
        self._merges += 1
        if self._calls["find"](root, 0) != root:
            root, other = other, root
        rings.merge(root, other)
        return True

    def _union_nodes(self, firsts: Nodes, seconds: Nodes) -> NDArray[np.bool_]:
        if 16 * len(firsts) >= len(self):
            self._rings = None  # building them again costs less than keeping them up
        if self._rings is None:
            return super()._union_nodes(firsts, seconds)
        merged = np.empty(len(firsts), dtype=np.bool_)
        for start in range(0, len(firsts), 256):
            piece = slice(start, start + 256)
            with uninterrupted():
                pairs = firsts[piece].tolist(), seconds[piece].tolist()
                merged[piece] = list(map(self._union_with_rings, *pairs))
        return merged
