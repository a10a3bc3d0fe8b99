"""Nodes' values, kept in the narrowest kind of column that holds them exactly."""

from math import inf
from typing import Any

import cython

from classical.memory.block import Block
from classical.memory.keys import Keys
from classical.memory.numbers import (
    EXACT_FLOAT_LIMIT,
    FLOATS,
    INTEGER_LIMIT,
    INTEGERS,
    OBJECTS,
    Bounds,
    Number,
)

if not cython.compiled:
    from classical.memory.exact import places, scaled, unscaled

_INTEGERS, _FLOATS, _OBJECTS, _INFINITE = INTEGERS, FLOATS, OBJECTS, INTEGER_LIMIT + 1  # for C


class Column(Block):
    """`width` cells for each node, of which the first is its value.

    The cells are 64-bit integers, floats or Python's own numbers, as the bounds demand. One that
    holds a count or a node is in `integers`, whatever the kind.
    """

    def __init__(self, bounds: Bounds, width: int = 1) -> None:
        Block.__init__(self, 8 * width)
        self.bounds, self.kind, self.width = bounds, bounds.kind, width
        self.objects: list[Any] = []

    def reserve(self, rows: int) -> None:
        if self.kind == _OBJECTS:
            self.objects.extend([0] * (self.width * rows - len(self.objects)))
        Block.reserve(self, rows)

    def load(self, cell: int) -> Any:
        """The cell as it is stored, which may be scaled."""
        if self.kind == _OBJECTS:
            return self.objects[cell]
        if self.kind == _FLOATS:
            return self.floats[cell]
        integer = self.integers[cell]
        if -_INFINITE < integer < _INFINITE:
            return integer
        return inf if integer > 0 else -inf

    def store(self, cell: int, stored: Any) -> None:
        if self.kind == _OBJECTS:
            self.objects[cell] = stored
        elif self.kind == _FLOATS:
            self.floats[cell] = float(stored)
        elif isinstance(stored, float):
            self.integers[cell] = _INFINITE if stored > 0 else -_INFINITE
        else:
            self.integers[cell] = stored

    def as_stored(self, number: Number) -> Any:
        return scaled(number, self.bounds.scale) if self.bounds.scaled else number

    def as_number(self, stored: Any) -> Any:
        bounds = self.bounds
        return unscaled(stored, bounds.scale, bounds.has_infinities) if bounds.scaled else stored

    def take_values(self, old: "Column", skipped: int) -> None:
        """Convert the values of another column, all but that of the node `skipped`."""
        same_bits = self.kind != _OBJECTS and self.bounds.stored_like(old.bounds)
        for node in range(1, self.rows):
            if node == skipped:
                continue
            if same_bits:
                self.integers[self.width * node] = old.integers[old.width * node]
            elif old.bounds.scaled:  # without rounding it to a float on the way
                stored = old.load(old.width * node) << self.bounds.scale >> old.bounds.scale
                self.store(self.width * node, stored)
            else:
                self.store(self.width * node, self.as_stored(old._exact_value(node)))

    def recounted(self, bounds: Bounds, skipped: int) -> Bounds:
        """Widen the bounds by the values of all the nodes but `skipped`."""
        for node in range(1, self.rows):
            if node != skipped:
                bounds = bounds.including(self._exact_value(node))
                if self.bounds.scale:  # additions may have given it more places than a float has
                    stored = self.load(self.width * node)
                    bounds = bounds.with_places(places(stored, self.bounds.scale))
        return bounds

    def _exact_value(self, node: int) -> Any:
        """A whole number that was stored as a float comes back as an int, to keep sums exact."""
        number = self.as_number(self.load(self.width * node))
        as_float = isinstance(number, float) and (self.kind == _FLOATS or self.bounds.scaled)
        if as_float and number.is_integer() and abs(number) <= EXACT_FLOAT_LIMIT:
            return int(number)
        return number

    def __reduce__(self) -> tuple[Any, ...]:
        return Column, (self.bounds, self.width), ((self.rows, self.memory), self.objects)

    def __setstate__(self, state: Any) -> None:
        Block.__setstate__(self, state[0])
        self.objects = list(state[1])


class Values(Keys):
    """Values start at 0, and take no memory until one is stored.

    The column widens as the values demand. The new one is filled on the side, so a failure on the
    way changes nothing.
    """

    def __init__(self) -> None:
        self.column: Any = None
        self.rows = self._calls_until_recount = 0

    def below(self, a: int, b: int) -> bool:
        column = self.column
        if column is None:
            return a < b
        if column.kind == _INTEGERS:
            x, y = column.integers[a], column.integers[b]
            return a < b if x == y else bool(x < y)
        if column.kind == _FLOATS:
            p, q = column.floats[a], column.floats[b]
            return a < b if p == q else bool(p < q)
        first, second = column.objects[a], column.objects[b]
        return bool(first <= second if a < b else first < second)

    def reserve(self, rows: int) -> None:
        if self.column is not None:
            self.column.reserve(rows)
        self.rows = max(self.rows, rows)

    def get(self, node: int) -> Any:
        column = self.column
        return 0 if column is None else column.as_number(column.load(column.width * node))

    def set(self, node: int, value: Number) -> None:
        self.count_call()
        bounds = self.bounds().including(value)
        if bounds.overflows():
            self.lay_out(self.recounted(bounds.scaled, node).including(value), node, value)
        elif self.column is None or not bounds.stored_like(self.column.bounds):
            self.lay_out(bounds, node, value)
        else:
            self.column.store(self.column.width * node, self.column.as_stored(value))
            self.column.bounds = bounds

    def bounds(self) -> Bounds:
        """Bounds on every value that was stored since the last recount."""
        return Bounds() if self.column is None else self.column.bounds

    def recounted(self, scaled: bool, skipped: int = 0) -> Bounds:
        """Bounds on the present values alone. O(n)."""
        bounds = Bounds(self.bounds().summed, scaled)
        return bounds if self.column is None else self.settled().recounted(bounds, skipped)

    def count_call(self) -> None:
        """Once in n / 4 calls, see whether Python's numbers are still needed."""
        if self.column is None or self.column.kind != _OBJECTS:
            return
        self._calls_until_recount -= 1
        if self._calls_until_recount < 0:
            self._calls_until_recount = self.rows // 4
            bounds = self.recounted(self.column.bounds.scaled)
            if not bounds.stored_like(self.column.bounds):
                self.lay_out(bounds, 0, 0)

    def lay_out(self, bounds: Bounds, node: int, value: Number) -> None:
        """Move the values to a column for these bounds, and change one node's on the way."""
        column = Column(bounds)
        self.fill(column, node, value)
        self.column = column

    def fill(self, column: Column, node: int, value: Number) -> None:
        refuse_overflow(column.bounds)
        column.reserve(self.rows)
        if self.column is not None:
            column.take_values(self.settled(), node)
        column.store(column.width * node, column.as_stored(value))
        self._calls_until_recount = self.rows // 4

    def settled(self) -> Column:
        """A column in which every value is up to date."""
        column: Column = self.column
        return column


def refuse_overflow(bounds: Bounds) -> None:
    if bounds.overflows():
        raise ValueError("sums cannot mix floats with integers above 2**990")
