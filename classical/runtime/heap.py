"""The flat arrays that hold a structure."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.runtime.backend import Changes
from classical.runtime.elements import Nodes
from classical.runtime.priorities import Priorities


class Heap:
    """`width` 32-bit words a node, side by side so that a node costs one cache miss.

    A node's first word is its parent. Row 0 belongs to nil. The words listed in `loops` start
    out pointing at their own node, and the rest at 0.
    """

    def __init__(
        self,
        width: int,
        loops: tuple[int, ...] = (),
        *,
        priorities: Priorities | None = None,
        key_width: int = 0,
    ) -> None:
        self.width = width
        self.loops = loops
        self.priorities = priorities
        self.key_width = 1 if priorities else key_width
        self.n = 0
        self.words = np.zeros(width, dtype=np.uint32)
        dtype = np.float64 if priorities else np.int64
        self.keys: NDArray[Any] = np.zeros(max(self.key_width, 1), dtype=dtype)

    @property
    def rows(self) -> int:
        return len(self.words) // self.width

    def grow(self, n: int) -> None:
        """Replace the arrays with ones that have room for n elements."""
        old_rows = self.rows
        # A quarter more, so that memory stays within 1.25 times what is used.
        rows = max(n + 1, old_rows + old_rows // 4 + 8)
        words = _extended(self.words, rows * self.width)
        for loop in self.loops:
            fresh = words[old_rows * self.width + loop :: self.width]
            fresh[:] = np.arange(old_rows, rows, dtype=np.uint32)
        keys = _extended(self.keys, rows * self.key_width) if self.key_width else self.keys
        if self.priorities:
            self.priorities.fill(keys[old_rows:], old_rows - 1)
        self.words, self.keys, self.n = words, keys, n

    def widen(self, width: int, key_width: int) -> None:
        """Give each node more words, and keys where it had none; all start at 0."""
        words = np.zeros((self.rows, width), dtype=np.uint32)
        words[:, : self.width] = self.words.reshape(-1, self.width)
        self.keys = np.zeros(self.rows * key_width, dtype=self.keys.dtype)
        self.words, self.width, self.key_width = words.reshape(-1), width, key_width

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An unpickler may hand over read-only memory, and compiled kernels do not look.
        arrays = {
            name: np.require(np.asarray(state[name]), requirements=["C", "A", "W"])
            for name in ("words", "keys")
        }
        vars(self).update(state, **arrays)

    def views(self) -> tuple[Any, Any]:
        """The words and the keys as sequences of Python numbers, for code that is not compiled."""
        return self.words.data, self.keys if self.keys.dtype == object else self.keys.data

    def pointers(self) -> Nodes:
        parents = self.words[self.width :: self.width][: self.n].astype(np.int64)
        return np.where(parents > 0, parents - 1, np.arange(self.n))


def _extended(array: NDArray[Any], size: int) -> NDArray[Any]:
    longer = np.zeros(size, dtype=array.dtype)
    longer[: len(array)] = array
    return longer


class Journal:
    """Stands in for a heap's words and notes what each one held before its first write."""

    def __init__(self, words: Any, old: dict[int, int], start: int = 0, stride: int = 1) -> None:
        self._words, self._old, self._start, self._stride = words, old, start, stride

    def __len__(self) -> int:
        return len(self._words)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return Journal(self._words[index], self._old, index.start, index.step)
        return self._words[index]

    def __setitem__(self, index: int, value: int) -> None:
        self._old.setdefault(self._start + index * self._stride, self._words[index])
        self._words[index] = value


def changed_parents(heap: Heap, old: dict[int, int]) -> Changes:
    """The (index, new parent index) pairs among the words that a journal noted."""
    changes = []
    for position, before in sorted(old.items()):
        node, word = divmod(position, heap.width)
        if node and not word and (after := heap.words.item(position) or node) != (before or node):
            changes.append((node - 1, after - 1))
    return tuple(changes)
