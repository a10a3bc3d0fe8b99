"""A forest's values and the actions on them, for the hand-written forest and the learned one.

A forest keeps a summary only from the first call that needs it, which then costs O(n).
"""

from copy import copy
from typing import Any

import cython

from classical.core.actions import Actions
from classical.link_cut import rows as parts
from classical.link_cut.folds import Combine, Folds, Plan
from classical.link_cut.rows import Rows
from classical.memory.column import OBJECTS, Number
from classical.memory.heap import Heap
from classical.memory.number_range import NumberRange

if not cython.compiled:
    from classical.link_cut.splay_trees import bottom_up
    from classical.memory.scaled import infinite, places, rescaled, scaled, unscaled

# Each action and its number of nodes, in the order that they run within a step. A *path* is
# given by its top node, the splay subtree that leads from there to u, and the one that leads to v.
ACTIONS = {
    "hand_down_first": 3,  # the same as the next, for a step that needs it twice
    "hand_down": 3,  # a node's pending addition, to its two children
    "hang": 2,  # count a splay subtree, and all below it, as hanging on a node
    "unhang": 2,
    "refresh": 3,  # a node's summaries, from those of its two children
    "add_along": 3,  # the number that was set aside, to a path's values
    "add_up": 3,  # a path's values
    "find_highest": 3,  # on a path
    "find_lowest": 3,
    "mark": 3,  # a path, to be folded
    "visit": 1,  # append a node to the answer
    "count": 1,  # the nodes of a splay subtree
    "count_all": 1,  # those and all below them
    "count_below": 1,  # a node and what hangs on it
    "add_up_below": 1,  # their values
}
# Their numbers, as C constants
_HAND_DOWN = 1
_HANG = 2
_UNHANG = 3
_REFRESH = 4
_ADD_ALONG = 5
_ADD_UP = 6
_FIND_HIGHEST = 7
_FIND_LOWEST = 8
_MARK = 9
_VISIT = 10
_COUNT = 11
_COUNT_ALL = 12
_COUNT_BELOW = 13

# What each operation needs kept, and the actions that each part is there for
NEEDS = {
    "depth": parts.COUNT,
    "path_sum": parts.SUM,
    "path_max": parts.HIGHEST,
    "path_min": parts.LOWEST,
    "path_add": parts.PENDING | parts.COUNT,
    "size": parts.SIZE,
    "subtree_size": parts.SIZE,
    "subtree_sum": parts.TOTAL,
}
_SERVES = {
    parts.COUNT: "refresh count",
    parts.SUM: "refresh add_up",
    parts.HIGHEST: "refresh find_highest",
    parts.LOWEST: "refresh find_lowest",
    parts.PENDING: "hand_down_first hand_down add_along",
    parts.SIZE: "refresh hang unhang count_all count_below",
    parts.TOTAL: "refresh hang unhang add_up_below",
}
_SUMMED = parts.SUM | parts.PENDING | parts.TOTAL
_TOTAL = parts.TOTAL


def _bits(names: str) -> int:
    return sum([1 << list(ACTIONS).index(name) for name in names.split()])


_WANTED = [(part, _bits(names)) for part, names in _SERVES.items()]
_ALWAYS_WANTED, _WANTED_FOR_FOLDS = _bits("visit"), _bits("refresh mark")


class Summaries(Actions):
    """Numbers start at 0, and take no memory until one is stored or asked about."""

    DECLARED = ACTIONS

    def __init__(self, heap: Heap) -> None:
        self.wanted = _ALWAYS_WANTED
        self.rows: Any = None
        self.folds: Any = None
        self.visited: list[int] = []
        self._heap, self._bounds = heap, NumberRange()
        self._scale = -1  # of the numbers in the rows, where they are scaled
        self._calls_until_recount = 0
        self._found = self._top = self._towards_u = self._towards_v = 0

    def fold_with(self, combine: Combine) -> None:
        """From the start, values are any objects."""
        self.folds = Folds(combine)
        self.wanted |= _WANTED_FOR_FOLDS

    def call(self, action: int, a: int, b: int, c: int) -> None:
        if action == _REFRESH:
            if self.rows is not None:
                self.rows.refresh(a, b, c)
            if self.folds is not None:
                self.folds.forget(a)
        elif action <= _HAND_DOWN:
            self.rows.hand_down(a, b, c)
        elif action <= _UNHANG:
            self.rows.hang(a, b, 1 if action == _HANG else -1)
        elif action == _ADD_ALONG:
            self.rows.add_along(a, b, c)
        elif action == _ADD_UP:
            self.rows.add_up(a, b, c)
        elif action <= _FIND_LOWEST:
            self._found = self.rows.extreme(action == _FIND_HIGHEST, a, b, c)
        elif action == _MARK:
            self._top, self._towards_u, self._towards_v = a, b, c
        elif action == _VISIT:
            self.visited.append(a)
        elif action == _COUNT:
            self._found = self.rows.count(a)
        elif action <= _COUNT_BELOW:
            self._found = self.rows.size(a, action == _COUNT_ALL)
        else:
            self.rows.add_up_below(a)

    def found(self, node: int) -> int:
        return max(self._found, 0)

    def number(self, node: int) -> Any:
        """The latest sum, or else the node or count that was found."""
        return self._load(0) if self._found < 0 else self._found

    def reserve(self, rows: int) -> None:
        if self.rows is not None:
            self.rows.cells.reserve(self.rows.width * rows)
        if self.folds is not None:
            self.folds.reserve(rows)

    def prepare(self, operation: str) -> None:
        self.visited = []
        self.keep(NEEDS.get(operation, 0))

    def keep(self, needed: int) -> None:
        """Keep these parts from now on."""
        self._found = -1
        kept = 0 if self.rows is None else self.rows.parts
        if needed & ~kept:
            if needed & _SUMMED:
                self._bounds.check_summable(0)
                self._bounds.summed = True
            self._lay_out(kept | needed, self._recounted(True) if needed & _TOTAL else self._bounds)
        elif self.rows is not None and self.rows.cells.objects:
            self._narrow_in_time()

    def keeps_totals(self) -> bool:
        """Whether a value also counts in the paths above its own."""
        return self.rows is not None and self.rows.parts & _TOTAL != 0

    def value(self, x: int) -> Any:
        """Additions may be pending above x, unless it is the root of its splay tree."""
        if self.folds is not None:
            return self.folds.get(x)
        return 0 if self.rows is None else self._load(self.rows.width * x)

    def check_all(self, numbers: list[Number]) -> None:
        if self._bounds.summed:
            bounds = copy(self._bounds)
            for number in numbers:
                bounds.check_summable(number)
                bounds.note(number)

    def admit(self, number: Number) -> None:
        """Widen the storage, if needed, to hold this number. If that fails, nothing has changed."""
        self.keep(0)
        if self._bounds.summed:
            self._bounds.check_summable(number)
        self._bounds.note(number)
        self._widen()

    def store(self, x: int, number: Number) -> None:
        """Set x's value. The caller has admitted the number, and made sure no summary counts x."""
        self._store(self.rows.width * x, number)

    def set_aside(self, number: Number) -> None:
        """Store the number that the next `add_along` will add."""
        self._bounds.check_summable(number)
        self._bounds.note_addition(number, self._heap.rows)
        self._widen()
        self._store(self.rows.pending, number)

    def plan_fold(self, plan: Plan) -> bool:
        return bool(self.folds.plan(plan, self._heap, self._top, self._towards_u, self._towards_v))

    def _load(self, cell: int) -> Any:
        number = self.rows.cells.load(cell)
        return number if self._scale < 0 else unscaled(number, self._scale, self._bounds)

    def _store(self, cell: int, number: Number) -> None:
        self.rows.cells.store(cell, number if self._scale < 0 else scaled(number, self._scale))

    def _widen(self) -> None:
        if self.rows is None:
            self._lay_out(0, self._bounds)
        elif self._bounds.kind() > self.rows.kind or self._bounds.scale > max(self._scale, 0):
            self._lay_out(self.rows.parts, self._bounds)
        self._note_infinities()

    def _narrow_in_time(self) -> None:
        """Now and then, see whether Python's numbers are still needed. Looking costs O(n)."""
        self._calls_until_recount -= 1
        if self._calls_until_recount < 0:
            self._calls_until_recount = self._heap.rows // 4
            bounds = self._recounted(self._bounds.scaled)
            old = self._bounds.scale, self._bounds.has_infinities
            if bounds.kind() != OBJECTS or (bounds.scale, bounds.has_infinities) != old:
                self._lay_out(self.rows.parts, bounds)
            else:
                self._bounds = bounds

    def _recounted(self, exact: bool) -> NumberRange:
        """Return the range of the values that are stored now, forgetting overwritten ones."""
        bounds = NumberRange(self._bounds.summed, exact)
        if self.rows is not None:
            self._hand_all_down()
            for x in range(1, self._heap.rows):
                bounds.note(self._restored(x))
                if self._scale > 0:  # additions may have given it more places than a float has
                    bounds.note_places(
                        places(self.rows.cells.load(self.rows.width * x), self._scale)
                    )
        return bounds

    def _restored(self, x: int) -> Any:
        cell = self.rows.width * x
        return self._load(cell) if self._scale >= 0 else self.rows.cells.restored(cell)

    def _lay_out(self, kept: int, bounds: NumberRange) -> None:
        """Make new rows with the present values, and compute every summary afresh."""
        heap, old = self._heap, self.rows
        scale = bounds.scale if bounds.scaled else -1
        rows = Rows(kept, bounds.kind(), heap.rows)
        order, count = bottom_up(heap) if kept else (heap, 0)
        if old is not None:
            self._hand_all_down()
            same_bits = rows.kind == old.kind != OBJECTS and scale == self._scale
            for x in range(1, rows.cells.rows // rows.width):
                if same_bits:
                    rows.cells.integers[rows.width * x] = old.cells.integers[old.width * x]
                elif self._scale >= 0:  # without rounding it to a float on the way
                    number = old.cells.load(old.width * x)
                    rows.cells.store(rows.width * x, rescaled(number, self._scale, scale))
                else:
                    number = self._restored(x)
                    rows.cells.store(rows.width * x, number if scale < 0 else scaled(number, scale))
        # Nothing has changed so far, and from here on nothing fails.
        self.rows, self._bounds, self._scale = rows, bounds, scale
        self.reserve(heap.rows)
        self._calls_until_recount = heap.rows // 4
        self._note_infinities()
        for part, actions in _WANTED:
            self.wanted |= actions if kept & part else 0
        for i in range(count):
            x = order.words[i]
            parent = heap.words[heap.width * x]
            rows.refresh(x, heap.words[heap.width * x + 1], heap.words[heap.width * x + 2])
            above = heap.width * parent
            if parent and heap.words[above + 1] != x and heap.words[above + 2] != x:
                rows.hang(x, parent, 1)

    def _note_infinities(self) -> None:
        if self._bounds.has_infinities and self._scale >= 0:
            self.rows.infinite = infinite(self._scale)

    def _hand_all_down(self) -> None:
        if self.rows.pending:
            heap = self._heap
            order, count = bottom_up(heap)
            for i in range(count - 1, -1, -1):
                x = order.words[i]
                at = heap.width * x
                self.rows.hand_down(x, heap.words[at + 1], heap.words[at + 2])
