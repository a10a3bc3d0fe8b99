"""Values that are any objects, and a user's `combine` of them along a path.

Each `combine` is a Python call, so an operation only marks folds as stale. A query first lists
what it needs, with no Python in between, and then combines without looking at the forest again.
So `combine` may raise, take its time or use the forest, and other threads may too.
"""

from collections.abc import Callable
from enum import Enum
from typing import Any

import cython

from classical.memory.block import Block, Heap

if not cython.compiled:
    from classical.memory.native import fetch

Combine = Callable[[Any, Any], Any]

_LEFT = 1
_FLIP = 3


class _Nothing(Enum):
    NOTHING = 0  # not None, which `combine` may return


_NOTHING = _Nothing.NOTHING


class Plan:
    """The steps that compute one fold, to be read from the end.

    A step ~cell is a fold that is already known, and its item is that fold. A step that is a plain
    cell must be computed: its item is the node's value, which goes between the last two results.
    """

    def __init__(self) -> None:
        self.items: list[Any] = []
        self.done: list[Any] = []
        self.steps = Block(16, 64)  # the steps, and beside them a stack of cells to visit
        self.version = 0


class Folds:
    """A splay subtree has two folds: left to right, in cell 2x, and right to left, in 2x + 1.

    Left and right are as stored, before the node's own flip.
    """

    def __init__(self, combine: Combine) -> None:
        self._combine = combine
        self._objects: list[Any] = []  # each node's two folds, and then its value
        self._known = Block(8)  # a bit for each of a node's folds, after its latest change's number
        self._version = 0  # counts the changes, so that a late result is not stored

    def reserve(self, rows: int) -> None:
        self._objects.extend([_NOTHING] * (3 * rows - len(self._objects)))
        self._known.reserve(rows)

    def users_objects(self) -> list[Any]:
        return [self._combine, *self._objects]

    def get(self, x: int) -> Any:
        value = self._objects[3 * x + 2]
        return None if value is _NOTHING else value

    def set(self, x: int, value: Any) -> None:
        self.forget(x)
        self._objects[3 * x + 2] = _NOTHING if value is None else value

    def forget(self, x: int) -> None:
        self._version += 1
        self._known.integers[x] = self._version << 2

    def plan(self, plan: Plan, heap: Heap, top: int, towards_u: int, towards_v: int) -> bool:
        """List the work for a path: up the one splay subtree, through `top`, and down the other.

        False if the pointers go round in a circle, as only a wrong model's do.
        """
        steps, count, waiting = plan.steps, 1, 2
        steps.integers[0] = 0  # the top's fold is not kept
        steps.integers[1], steps.integers[3] = 2 * towards_u + 1, 2 * towards_v
        while waiting:
            if count + 2 > steps.rows:
                if count > 2 * heap.rows:
                    return False
                steps.reserve(4 * count)
            waiting -= 1
            cell = steps.integers[2 * waiting + 1]
            row = heap.width * (cell >> 1)
            cell ^= heap.words[row + _FLIP] & 1
            backwards = cell & 1
            if not row or self._known.integers[cell >> 1] >> backwards & 1:
                steps.integers[2 * count] = ~cell
            else:
                steps.integers[2 * count] = cell
                for side in range(2):
                    child = heap.words[row + _LEFT + (side ^ backwards)]
                    fetch(heap.words, heap.width * child)
                    fetch(self._known.words, 2 * child)
                    steps.integers[2 * waiting + 1] = 2 * child + backwards
                    waiting += 1
            count += 1
        # A loop of its own, with no branch, lets the processor wait for many objects at once.
        plan.items.append(self._objects[3 * top + 2])
        for i in range(1, count):
            cell = steps.integers[2 * i]
            node = (cell if cell >= 0 else ~cell) >> 1
            fold = self._objects[_place(cell if cell >= 0 else ~cell)]
            plan.items.append(self._objects[3 * node + 2] if cell >= 0 else fold)
            plan.done.append(fold)  # only to fetch it: one that is replaced will be freed
        plan.version = self._version
        return True

    def carry_out(self, plan: Plan) -> Any:
        items, done = plan.items, plan.done
        for i in range(len(items) - 1, -1, -1):
            cell, fold = plan.steps.integers[2 * i], items[i]
            if cell >= 0:
                second, first = done.pop(), done.pop()
                fold = self._join(self._join(first, fold), second)
                place = _place(cell)  # first, since a call lets other threads in when uncompiled
                if i and self._known.integers[cell >> 1] >> 2 <= plan.version:
                    self._known.integers[cell >> 1] |= 1 << (cell & 1)
                    self._objects[place] = fold
            done.append(fold)
        return None if fold is _NOTHING else fold

    def _join(self, first: Any, second: Any) -> Any:
        if first is _NOTHING or second is _NOTHING:
            return second if first is _NOTHING else first
        return self._combine(first, second)


def _place(cell: int) -> int:
    return cell + (cell >> 1)
