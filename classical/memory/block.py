"""Flat memory that can grow. All of a structure's arrays are blocks."""

from typing import Any

import cython

if not cython.compiled:
    from classical.memory.native import enlarged, floats_in, integers_in, words_in


class Block:
    """Rows of equal size, seen as `words`, `integers` or `floats`. New rows hold zeros.

    Once compiled, those three are C pointers and nothing checks an index. They change when the
    block grows, so no one keeps them from one operation to the next.
    """

    def __init__(self, row_bytes: int, rows: int = 0) -> None:
        self.row_bytes = row_bytes
        self.rows = 0
        self._adopt(bytearray())
        Block.reserve(self, rows)

    def reserve(self, rows: int) -> None:
        """Grow to this many rows, unless there are enough."""
        if rows > self.rows:
            self._adopt(enlarged(self.memory, (rows * self.row_bytes + 7) // 8 * 8))
            self.rows = rows

    def rows_for(self, n: int) -> int:
        return grown_rows(self.rows, n)

    def _adopt(self, memory: bytearray) -> None:
        self.words = words_in(memory)
        self.integers = integers_in(memory)
        self.floats = floats_in(memory)
        self.memory = memory

    def __reduce__(self) -> tuple[Any, ...]:
        return Block, (self.row_bytes,), (self.rows, self.memory)

    def __setstate__(self, state: tuple[int, bytearray]) -> None:
        rows, memory = state
        self._adopt(bytearray(memory))
        self.rows = rows


def grown_rows(rows: int, n: int) -> int:
    """How many rows to grow to from `rows`, to hold nil and n nodes.

    At least a quarter more, so that adding takes amortised O(1), and memory stays within 1.25
    times what is used.
    """
    return max(n + 1, rows + rows // 4 + 8)
