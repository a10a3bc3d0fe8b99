"""A union-find whose unions can be undone."""

from collections.abc import Hashable, Iterable
from secrets import randbits
from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.core.batches import run_batch
from classical.core.core import Core
from classical.core.engine import Engine
from classical.core.operations import table
from classical.core.set_calls import SET_ROWS, pairs_to_unite, roots_of
from classical.core.structure import Structure
from classical.dsu.rings import Rings
from classical.ids.elements import ElementSource, collect
from classical.ids.numbering import grouped
from classical.memory.block import Block
from classical.memory.keys import Keys

OPERATIONS = table({**SET_ROWS, "undo": (0, "bool", (0, -1))})
FIND, UNION, CONNECTED, UNDO = OPERATIONS.values()


class RollbackKernel(Engine):
    """Union by size with no compression. A root's parent is nil."""

    def __init__(self) -> None:
        Engine.__init__(self, tuple(OPERATIONS), None, Keys())
        self.rings = Rings()
        self._parents = Block(4)
        # Row d describes the dth union that is still in force: the root that became a child, and a
        # serial number that no other union ever gets.
        self._history = Block(16)
        self.depth = self.unions_made = 0
        self.identity = randbits(64)  # so that another structure's snapshots match nothing

    def grow(self, rows: int) -> None:
        self.rings.reserve(rows - 1)
        self._parents.reserve(rows)
        self._history.reserve(rows)
        Engine.grow(self, rows)

    def run(self, code: int, first: int, second: int) -> int:
        if code == UNDO.number:
            self._undo()
            return 1
        root = self._root(first)
        if code == FIND.number:
            return root
        child = self._root(second)
        if code == CONNECTED.number:
            return 1 if root == child else 0
        if root == child:
            return 0
        if self.rings.size(root) < self.rings.size(child):
            root, child = child, root
        self._parents.words[child] = root
        self.rings.splice(root, child)
        self.rings.set_size(root, self.rings.size(root) + self.rings.size(child))
        self.depth += 1
        self.unions_made += 1
        self._history.integers[2 * self.depth] = child
        self._history.integers[2 * self.depth + 1] = self.unions_made
        return 1

    def serial(self, depth: int) -> int:
        return self._history.integers[2 * depth + 1]

    def _root(self, node: int) -> int:
        parents = self._parents.words
        while parents[node]:
            node = parents[node]
        return node

    def _undo(self) -> None:
        child = self._history.integers[2 * self.depth]
        root = self._parents.words[child]
        self._parents.words[child] = 0
        self.rings.splice(root, child)
        self.rings.set_size(root, self.rings.size(root) - self.rings.size(child))
        self.depth -= 1


class RollbackCalls(Structure):
    @property
    def n_sets(self) -> int:
        """The number of sets. O(1)."""
        return self._core.elements.count - self._core.merges

    def find(self, u: Hashable) -> Any:
        """The representative of u's set."""
        root = self._core.operate(FIND, self._core.node(u), 0)
        return self._core.elements.element(root)

    def connected(self, u: Hashable, v: Hashable) -> bool:
        """Whether u and v are in one set."""
        return self._core.ask(CONNECTED, u, v) != 0

    def union(self, u: Hashable, v: Hashable) -> bool:
        """Join the sets; True if they were apart. Of equal sizes, u's root stays the root."""
        return self._core.ask(UNION, u, v) != 0

    def union_many(
        self, us: Iterable[Any], vs: Iterable[Any], *, add: bool = False
    ) -> NDArray[np.bool_]:
        """`union` of each pair, in order. With `add`, unknown elements are added first."""
        firsts, seconds = pairs_to_unite(self._core, us, vs, add)
        return run_batch(self._core, UNION, firsts, seconds)

    def size(self, u: Hashable) -> int:
        """The number of elements in u's set."""
        node = self._core.node(u)
        held = self._core.hold()
        try:
            return self._kernel().rings.size(self._core.operate(FIND, node, 0))
        finally:
            self._core.release(held)

    def members(self, u: Hashable) -> set[Any]:
        """The elements of u's set."""
        node = self._core.node(u)
        held = self._core.hold()
        try:
            return self._kernel().rings.members(node, self._core.elements)
        finally:
            self._core.release(held)

    def sets(self) -> list[set[Any]]:
        """Every set, in the order of their first elements."""
        return grouped(self, roots_of(self._core).tolist())

    def snapshot(self) -> Hashable:
        """A token for the present sets. O(1)."""
        kernel = self._kernel()
        depth = kernel.depth
        return kernel.identity, depth, kernel.serial(depth)

    def rollback(self, snapshot: Hashable) -> None:
        """Undo the unions made since `snapshot`, in O(1) each. Later snapshots become void."""
        kernel = self._kernel()
        depth = snapshot[1] if type(snapshot) is tuple and len(snapshot) == 3 else None
        held = self._core.hold()
        try:
            if not (
                type(depth) is int
                and 0 <= depth <= kernel.depth
                and snapshot == (kernel.identity, depth, kernel.serial(depth))
            ):
                raise ValueError(
                    f"{snapshot!r} is no snapshot of this structure, or was voided by a rollback"
                )
            while kernel.depth > depth:
                self._core.operate(UNDO, 0, 0)
        finally:
            self._core.release(held)

    def _kernel(self) -> RollbackKernel:
        return self._core.engine  # type: ignore[return-value]


class RollbackDSU(RollbackCalls):
    """Disjoint sets by size and without path compression, so that `find` is O(log n).

    A rollback undoes unions; elements that were added stay.

    >>> ds = RollbackDSU(3)
    >>> before = ds.snapshot()
    >>> ds.union(0, 1), ds.rollback(before), ds.connected(0, 1)
    (True, None, False)
    """

    def __init__(self, elements: ElementSource = ()) -> None:
        super().__init__(Core("rollback", OPERATIONS, collect(elements), RollbackKernel()))
