"""A number for each node, held as 64-bit integers, as floats, or as Python's own numbers."""

from math import inf
from typing import Any

from classical.memory.block import Block

Number = int | float

# The kinds of column, from the narrowest. The underscored names are C constants.
_INTEGERS = 0
_FLOATS = 1
_OBJECTS = 2
INTEGERS, FLOATS, OBJECTS = _INTEGERS, _FLOATS, _OBJECTS

_INFINITE = 0x7FFFFFFFFFFFFFFF  # a column of integers spends its two extremes on the infinities
INTEGER_LIMIT = _INFINITE - 1
EXACT_FLOAT_LIMIT = 1 << 53


class Column(Block):
    """One number for each node. The caller picks a kind wide enough for them and their sums.

    A row that holds a count or a node is in `integers`, whatever the kind.
    """

    def __init__(self, kind: int, rows: int = 0) -> None:
        Block.__init__(self, 8)
        self.kind = kind
        self.objects: list[Any] = []
        self.reserve(rows)

    def reserve(self, rows: int) -> None:
        if self.kind == _OBJECTS:
            self.objects.extend([0] * (rows - len(self.objects)))
        Block.reserve(self, rows)

    def load(self, row: int) -> Any:
        if self.kind == _OBJECTS:
            return self.objects[row]
        if self.kind == _FLOATS:
            return self.floats[row]
        integer = self.integers[row]
        if -_INFINITE < integer < _INFINITE:
            return integer
        return inf if integer > 0 else -inf

    def store(self, row: int, number: Any) -> None:
        if self.kind == _OBJECTS:
            self.objects[row] = number
        elif self.kind == _FLOATS:
            self.floats[row] = float(number)
        elif isinstance(number, float):
            self.integers[row] = _INFINITE if number > 0 else -_INFINITE
        else:
            self.integers[row] = number

    def converted(self, kind: int) -> "Column":
        other = Column(kind, self.rows)
        for row in range(self.rows):
            other.store(row, self.restored(row))
        return other

    def restored(self, row: int) -> Any:
        """Like `load`, but a whole number that was stored as a float comes back as an int.

        That keeps later sums of it exact.
        """
        number = self.load(row)
        if self.kind == _FLOATS and number.is_integer() and abs(number) <= EXACT_FLOAT_LIMIT:
            return int(number)
        return number

    def below(self, a: int, b: int) -> bool:
        """Whether row a's number is less than row b's; of equal ones, the earlier is."""
        if self.kind == _INTEGERS:
            x, y = self.integers[a], self.integers[b]
            return a < b if x == y else x < y
        if self.kind == _FLOATS:
            p, q = self.floats[a], self.floats[b]
            return a < b if p == q else p < q
        first, second = self.objects[a], self.objects[b]
        return bool(first <= second if a < b else first < second)

    def __reduce__(self) -> tuple[Any, ...]:
        return Column, (self.kind,), ((self.rows, self.memory), self.objects)

    def __setstate__(self, state: Any) -> None:
        Block.__setstate__(self, state[0])
        self.objects = list(state[1])
