# cython: nonecheck=False
"""A row of numbers for each node of a forest: its value, and whatever queries have asked to keep.

This file has the arithmetic of one node. actions.py decides what the rows hold.
"""

from typing import Any

from classical.memory.column import Column

# What a row may hold besides the value, which comes first. All but the last two are about the
# node's splay subtree, which is a piece of a path.
COUNT = 1  # its nodes
SUM = 2  # their values
HIGHEST = 4  # the highest value, and its node
LOWEST = 8
PENDING = 16  # what has been added to the node, and not yet to those below it in the splay tree
SIZE = 32  # the nodes of the piece and of all that hangs on it; and of what hangs on the node
TOTAL = 64  # the same two for the values

_INTEGERS = 0
_FLOATS = 1


class Rows:
    """One row of numbers for each node. A part's attribute is its place in the row, or 0 if absent.

    A node's parts are right once every addition that is pending above it has been handed down. The
    exception is a splay tree's root, whose parts are not kept up to date.

    Nil's row is all zeros, but two of its places are borrowed. Its value receives a query's result,
    and its pending number holds what a `path_add` is about to add.
    """

    def __init__(self, parts: int, kind: int, rows: int) -> None:
        self.parts, self.kind, self.width = parts, kind, 1
        self.infinite: Any = None  # where it is set, all numbers beyond it are equal
        self._count, self._sum = self._place(COUNT, 1), self._place(SUM, 1)
        self._highest, self._lowest = self._place(HIGHEST, 2), self._place(LOWEST, 2)
        self.pending = self._place(PENDING, 1)
        self._size, self._total = self._place(SIZE, 2), self._place(TOTAL, 2)
        self.cells = Column(kind, self.width * rows)

    def _place(self, part: int, cells: int) -> int:
        if not self.parts & part:
            return 0
        self.width += cells
        return self.width - cells

    def refresh(self, x: int, left: int, right: int) -> None:
        """Compute x's parts from its children's."""
        at, first, second = self.width * x, self.width * left, self.width * right
        counts = self.cells.integers
        if part := self._count:
            counts[at + part] = counts[first + part] + 1 + counts[second + part]
        if part := self._sum:
            self._add(at + part, first + part, at)
            self._add(at + part, at + part, second + part)
        if part := self._size:
            hanging = counts[at + part + 1]
            counts[at + part] = counts[first + part] + 1 + hanging + counts[second + part]
        if part := self._total:
            self._add(at + part, at, at + part + 1)
            self._add(at + part, at + part, first + part)
            self._add(at + part, at + part, second + part)
        if self._highest:
            self._pick(at + self._highest, True, x, left, right)
        if self._lowest:
            self._pick(at + self._lowest, False, x, left, right)

    def hand_down(self, x: int, left: int, right: int) -> None:
        pending = self.width * x + self.pending
        if self.cells.objects[pending] if self.kind > _FLOATS else self.cells.integers[pending]:
            if left:
                self._add_below(left, pending)
            if right:
                self._add_below(right, pending)
            self._clear(pending)

    def hang(self, x: int, holder: int, sign: int) -> None:
        """Count x's splay subtree, and all below it, as hanging on `holder`; with -1, no longer."""
        at, on = self.width * x, self.width * holder
        if part := self._size:
            self.cells.integers[on + part + 1] += sign * self.cells.integers[at + part]
        if part := self._total:
            if self.kind == _INTEGERS:  # with totals, floats are scaled to whole numbers
                self.cells.integers[on + part + 1] += sign * self.cells.integers[at + part]
            elif sign > 0:
                self.cells.objects[on + part + 1] += self.cells.objects[at + part]
            else:
                self.cells.objects[on + part + 1] -= self.cells.objects[at + part]

    # A path is its top node x, a splay subtree that hangs on x, and the right subtree of x.

    def add_along(self, x: int, hanging: int, right: int) -> None:
        """Add the number that has been set aside to every value on the path."""
        self._add(self.width * x, self.width * x, self.pending)
        if right:
            self._add_below(right, self.pending)
        if hanging:
            self.hang(hanging, x, -1)
            self._add_below(hanging, self.pending)
            self.hang(hanging, x, 1)
        self._clear(self.pending)

    def add_up(self, x: int, hanging: int, right: int) -> None:
        self._add(0, self.width * hanging + self._sum, self.width * x)
        self._add(0, 0, self.width * right + self._sum)

    def extreme(self, highest: bool, x: int, hanging: int, right: int) -> int:
        return self._pick(-1, highest, x, hanging, right)

    def count(self, x: int) -> int:
        count: int = self.cells.integers[self.width * x + self._count]
        return count

    def size(self, x: int, whole: bool) -> int:
        """Count x's splay subtree and all below it, or else only x and what hangs on x."""
        at = self.width * x + self._size
        size: int = self.cells.integers[at] if whole else 1 + self.cells.integers[at + 1]
        return size

    def add_up_below(self, x: int) -> None:
        self._add(0, self.width * x, self.width * x + self._total + 1)

    def _add_below(self, x: int, amount: int) -> None:
        """Add the number in the cell `amount` to every value in x's splay subtree."""
        at = self.width * x
        self._add(at, at, amount)
        self._add(at + self.pending, at + self.pending, amount)
        if self._sum:
            self._add_times(at + self._sum, amount, self.count(x))
        if self._total:
            self._add_times(at + self._total, amount, self.count(x))
        if self._highest:
            self._add(at + self._highest, at + self._highest, amount)
        if self._lowest:
            self._add(at + self._lowest, at + self._lowest, amount)

    def _pick(self, into: int, highest: bool, x: int, left: int, right: int) -> int:
        """The highest or lowest of x and two subtrees. It is stored, unless `into` is -1."""
        part, nodes = self._highest if highest else self._lowest, self.cells.integers
        best = self.width * x
        for side in range(2):
            child = right if side else left
            cell = self.width * child + part
            node = nodes[cell + 1]
            # No branch, since a processor cannot foresee which is higher.
            wins = (child != 0) & (self._below(best, x, cell, node) == highest)
            best += wins * (cell - best)
            x += wins * (node - x)
        if into >= 0:
            nodes[into], nodes[into + 1] = nodes[best], x  # the same bits, also of a float
            if self.kind > _FLOATS:
                self.cells.objects[into] = self.cells.objects[best]
        return x

    def _below(self, cell: int, node: int, other_cell: int, other_node: int) -> bool:
        """Equal values are ordered by their nodes."""
        if self.kind == _INTEGERS:
            x, y = self.cells.integers[cell], self.cells.integers[other_cell]
            return (x < y) | ((x == y) & (node < other_node))
        if self.kind == _FLOATS:
            p, q = self.cells.floats[cell], self.cells.floats[other_cell]
            return (p < q) | ((p == q) & (node < other_node))
        return self._object_below(cell, node, other_cell, other_node)

    def _object_below(self, cell: int, node: int, other_cell: int, other_node: int) -> bool:
        first, second = self.cells.objects[cell], self.cells.objects[other_cell]
        if self.infinite is not None:
            first = max(-self.infinite, min(first, self.infinite))
            second = max(-self.infinite, min(second, self.infinite))
        return bool(first <= second if node < other_node else first < second)

    def _add(self, into: int, first: int, second: int) -> None:
        if self.kind == _INTEGERS:
            self.cells.integers[into] = self.cells.integers[first] + self.cells.integers[second]
        elif self.kind == _FLOATS:
            self.cells.floats[into] = self.cells.floats[first] + self.cells.floats[second]
        else:
            self._add_objects(into, first, second)

    def _add_objects(self, into: int, first: int, second: int) -> None:
        """A method of its own, so that its caller is short enough for a C compiler to inline."""
        self.cells.objects[into] = self.cells.objects[first] + self.cells.objects[second]

    def _add_times(self, into: int, amount: int, times: int) -> None:
        if self.kind == _INTEGERS:
            self.cells.integers[into] += self.cells.integers[amount] * times
        elif self.kind == _FLOATS:
            self.cells.floats[into] += self.cells.floats[amount] * times
        else:  # by doubling, since Python looks for Ctrl-C while it multiplies long integers
            term = self.cells.objects[amount]
            while times > 0:
                if times & 1:
                    self.cells.objects[into] += term
                term, times = term + term, times >> 1

    def _clear(self, cell: int) -> None:
        self.cells.integers[cell] = 0
        if self.kind > _FLOATS:
            self.cells.objects[cell] = 0
