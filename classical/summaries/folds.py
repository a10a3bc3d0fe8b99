"""Values that are any objects, and a user's `combine` of them along a path.

Each `combine` is a Python call, so an operation only marks folds as stale. A query first lists
what it needs, with no Python in between, and then combines without looking at the forest again.
So `combine` may raise, take its time or use the forest, and other threads may too.
"""

from collections.abc import Callable
from enum import Enum
from typing import Any

from classical.runtime.block import Block
from classical.runtime.heap import Heap

Combine = Callable[[Any, Any], Any]

_LEFT = 1
_RIGHT = 2
_FLIP = 3


class _Nothing(Enum):
    NOTHING = 0  # not None, which `combine` may return


_NOTHING = _Nothing.NOTHING


class Plan:
    """Read from its end. A cell of -1 gives its item; any other folds the last two around it."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        self.cells: list[int] = []
        self.waiting: list[int] = []
        self.version = 0


class Folds:
    """A splay subtree has two folds: left to right, in cell 2x, and right to left, in 2x + 1.

    Left and right are as stored, before the node's own flip.
    """

    def __init__(self, combine: Combine) -> None:
        self._combine = combine
        self._values: list[Any] = []
        self._folds: list[Any] = []
        self._known = Block(4)  # a bit for each of a node's folds
        self._version = 0  # counts the changes, so that a late result is not stored

    def reserve(self, rows: int) -> None:
        self._values.extend([_NOTHING] * (rows - len(self._values)))
        self._folds.extend([_NOTHING] * (2 * rows - len(self._folds)))
        self._known.reserve(rows)

    def get(self, x: int) -> Any:
        value = self._values[x]
        return None if value is _NOTHING else value

    def set(self, x: int, value: Any) -> None:
        self.forget(x)
        self._values[x] = _NOTHING if value is None else value

    def forget(self, x: int) -> None:
        self._known.words[x] = 0
        self._version += 1

    def plan(self, plan: Plan, heap: Heap, top: int, towards_u: int, towards_v: int) -> None:
        """List the work for a path: up the one splay subtree, through `top`, and down the other."""
        items, cells, waiting = plan.items, plan.cells, plan.waiting
        plan.version = self._version
        items.append(self._values[top])
        cells.append(0)  # nil's, which nothing reads
        waiting.append(2 * towards_u + 1)
        waiting.append(2 * towards_v)
        while waiting:
            cell = waiting.pop()
            x = cell >> 1
            cell ^= heap.words[heap.width * x + _FLIP] & 1
            backwards = cell & 1
            if not x or self._known.words[x] >> backwards & 1:
                items.append(self._folds[cell] if x else _NOTHING)
                cells.append(-1)
            elif len(cells) > 2 * heap.rows:
                raise RuntimeError("the model is wrong: its splay trees have a cycle")
            else:
                items.append(self._values[x])
                cells.append(cell)
                waiting.append(2 * heap.words[heap.width * x + _LEFT + backwards] + backwards)
                waiting.append(2 * heap.words[heap.width * x + _RIGHT - backwards] + backwards)

    def carry_out(self, plan: Plan) -> Any:
        items, cells, done = plan.items, plan.cells, plan.waiting
        while cells:
            cell, fold = cells.pop(), items.pop()
            if cell >= 0:
                second, first = done.pop(), done.pop()
                fold = self._join(self._join(first, fold), second)
                if self._version == plan.version:
                    self._known.words[cell >> 1] |= 1 << (cell & 1)
                    self._folds[cell] = fold
            done.append(fold)
        return None if fold is _NOTHING else fold

    def _join(self, first: Any, second: Any) -> Any:
        if first is _NOTHING or second is _NOTHING:
            return second if first is _NOTHING else first
        return self._combine(first, second)
