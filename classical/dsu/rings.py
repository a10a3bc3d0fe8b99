"""The members and sizes of disjoint sets."""

from typing import Any

import cython

from classical.ids.elements import Elements, Indices
from classical.memory.block import Block

if not cython.compiled:
    from classical.memory.native import integers_in

# A node's two words
_NEXT = 0
_SIZE = 1


class Rings:
    """Each set as a circular list, with its size at its root."""

    def __init__(self) -> None:
        self._block = Block(8)
        self.merges = 0  # how many of the structure's merges these rings have followed

    def reserve(self, n: int) -> None:
        """Make room for n elements in all; the new ones start alone."""
        rows = self._block.rows
        if n >= rows:
            self._block.reserve(self._block.rows_for(n))
            for node in range(rows, self._block.rows):
                self._block.words[2 * node + _NEXT] = node
                self._block.words[2 * node + _SIZE] = 1

    def size(self, root: int) -> int:
        return self._block.words[2 * root + _SIZE]

    def set_size(self, root: int, size: int) -> None:
        self._block.words[2 * root + _SIZE] = size

    def splice(self, a: int, b: int) -> None:
        """Join the rings of two nodes. Calling it again with the same nodes splits them again."""
        words = self._block.words
        words[2 * a + _NEXT], words[2 * b + _NEXT] = words[2 * b + _NEXT], words[2 * a + _NEXT]

    def members(self, node: int, elements: Elements) -> set[Any]:
        # Hashing an element may run Python, and so comes after the walk.
        members: list[Any] = []
        at = node
        while not members or at != node:
            members.append(elements.element(at))
            at = self._block.words[2 * at + _NEXT]
        return set(members)


def rings_of(roots: Indices, n: int) -> Rings:
    """Rings for n elements, where `roots` holds what `find` gave for each, as indices."""
    rings = Rings()
    rings.reserve(n)
    latest = Block(4, n + 1)  # by root; a wrong model's root need not be in its own set
    found = integers_in(roots)
    for node in range(1, len(roots) + 1):
        root = found[node - 1] + 1
        if latest.words[root]:
            rings.splice(latest.words[root], node)
            rings.set_size(root, rings.size(root) + 1)
        latest.words[root] = node
    return rings
