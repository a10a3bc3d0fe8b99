"""A union-find whose unions can be undone."""

from collections.abc import Hashable
from secrets import randbits

from classical.core.about import HAND_WRITTEN
from classical.core.core import Core
from classical.core.engine import Engine
from classical.core.operations import SET_ROWS, Row, named, table
from classical.core.structure import SetCalls
from classical.dsu.calls import Rings, UnionFindCalls, UnionFindCore
from classical.ids.elements import ElementSource, collect
from classical.memory.block import Block
from classical.memory.keys import Keys

OPERATIONS = table({**SET_ROWS, "undo": Row(0, "bool", (0, -1))})
_FIND, _CONNECTED, _UNDO = named(OPERATIONS, "find connected undo")


class RollbackKernel(Engine):
    """Union by size with no compression. A root's parent is nil."""

    def __init__(self) -> None:
        Engine.__init__(self, tuple(OPERATIONS), None, Keys())
        self.rings = Rings()
        # Row d describes the dth union that is still in force: the root that became a child, and a
        # serial number that no other union ever gets.
        self._history = Block(16)
        self.depth = self.unions_made = 0
        self.identity = randbits(64)  # so that another structure's snapshots match nothing

    def grow(self, rows: int) -> None:
        self.rings.reserve(rows - 1)
        self._history.reserve(rows)
        Engine.grow(self, rows)

    def run(self, code: int, first: int, second: int) -> int:
        if code == _UNDO.number:
            self._undo()
            return 1
        root = self._root(first)
        if code == _FIND.number:
            return root
        child = self._root(second)
        if code == _CONNECTED.number:
            return 1 if root == child else 0
        if root == child:
            return 0
        if self.rings.size(root) < self.rings.size(child):
            root, child = child, root
        self.heap.words[child] = root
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
        parents = self.heap.words
        while parents[node]:
            node = parents[node]
        return node

    def _undo(self) -> None:
        child = self._history.integers[2 * self.depth]
        root = self.heap.words[child]
        self.heap.words[child] = 0
        self.rings.splice(root, child)
        self.rings.set_size(root, self.rings.size(root) - self.rings.size(child))
        self.depth -= 1


def _kernel_of(core: Core) -> RollbackKernel:
    return core.engine  # type: ignore[return-value]


class RollbackCore(UnionFindCore):
    def rings(self) -> Rings:
        return _kernel_of(self).rings


class RollbackCalls(UnionFindCalls):
    def snapshot(self) -> Hashable:
        """A token for the present sets. O(1)."""
        core = self._core
        kernel = _kernel_of(core)
        core.guard.hold()
        try:
            return kernel.identity, kernel.depth, kernel.serial(kernel.depth)
        finally:
            core.guard.release()

    def rollback(self, snapshot: Hashable) -> None:
        """Undo the unions made since `snapshot`, in O(1) each. Later snapshots become void."""
        core = self._core
        kernel = _kernel_of(core)
        depth = snapshot[1] if type(snapshot) is tuple and len(snapshot) == 3 else None
        core.guard.hold()
        try:
            if not (
                type(depth) is int
                and 0 <= depth <= kernel.depth
                and snapshot == (kernel.identity, depth, kernel.serial(depth))
            ):
                raise ValueError(
                    f"{snapshot!r} is no snapshot of this structure, or was voided by a rollback"
                )
            for _ in range(depth, kernel.depth):
                core.operate(_UNDO, 0, 0)
        finally:
            core.guard.release()


class RollbackDSU(RollbackCalls):
    """Disjoint sets by size and without path compression, so that `find` is O(log n).

    Of equal sizes, u's root stays the root. A rollback undoes unions; added elements stay.

    >>> ds = RollbackDSU(3)
    >>> before = ds.snapshot()
    >>> ds.union(0, 1), ds.rollback(before), ds.connected(0, 1)
    (True, None, False)
    """

    def __init__(self, elements: ElementSource = ()) -> None:
        known, kernel = collect(elements), RollbackKernel()
        SetCalls.__init__(self, RollbackCore("rollback", OPERATIONS, known, kernel, HAND_WRITTEN))
