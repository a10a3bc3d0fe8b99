"""The pointers of a structure's nodes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from classical.memory.block import Block


class Heap(Block):
    """`width` 32-bit words a node, side by side so that a node costs one cache miss.

    A node's first word is its parent. Row 0 belongs to nil. The words listed in `loops` start
    out pointing at their own node, and the rest at 0.
    """

    def __init__(self, width: int, loops: tuple[int, ...] = ()) -> None:
        Block.__init__(self, 4 * width)
        self.width = width
        self.loops = loops

    def reserve(self, rows: int) -> None:
        first = self.rows
        Block.reserve(self, rows)
        for loop in self.loops:
            for node in range(first, rows):
                self.words[self.width * node + loop] = node

    def table(self, n: int) -> NDArray[np.uint32]:
        """A copy of the rows of nil and the first n nodes."""
        # Slicing copies at one go, where numpy would let another thread write meanwhile.
        words = np.frombuffer(self.memory[: (n + 1) * self.row_bytes], dtype=np.uint32)
        return words.reshape(n + 1, self.width)

    def __reduce__(self) -> tuple[Any, ...]:
        return Heap, (self.width, self.loops), (self.rows, self.memory)
