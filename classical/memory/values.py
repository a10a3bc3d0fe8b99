"""Nodes' values, kept in the narrowest kind of column that holds them exactly."""

from numbers import Integral
from typing import Any

import numpy as np

from classical.memory.block import grown_rows
from classical.memory.column import OBJECTS, Column, Number
from classical.memory.keys import Keys
from classical.memory.number_range import NumberRange


def as_number(value: Any, what: str, owner: object) -> Number:
    """`value` as a Python int or float; if it is neither, the message says what and whose."""
    if type(value) is int or (type(value) is float and value == value):
        return value
    if isinstance(value, (float, np.floating)):
        if value != value:
            raise ValueError(f"{what} {owner!r} is NaN")
        return float(value)
    if isinstance(value, (Integral, np.bool_)):
        return int(value)
    raise ValueError(f"{what} {owner!r} must be an integer or a float, not {value!r}")


class Values(Keys):
    """Values start at 0, and take no memory until one is stored.

    The column widens from integers to floats to Python's numbers as the values demand.
    """

    def __init__(self) -> None:
        self.column: Any = None
        self.rows = self._calls_until_recount = 0
        self._bounds = NumberRange()

    def below(self, a: int, b: int) -> bool:
        return a < b if self.column is None else self.column.below(a, b)

    def reserve(self, rows: int) -> None:
        if self.column is not None:
            self.column.reserve(rows)
        self.rows = max(self.rows, rows)

    def make_room(self, node: int) -> None:
        """Grow until there is a row for this node."""
        if node >= self.rows:
            self.reserve(grown_rows(self.rows, node))

    def get(self, node: int) -> Any:
        return 0 if self.column is None else self.column.load(node)

    def set(self, node: int, value: Number) -> None:
        self.narrow_in_time()
        self._bounds.note(value)
        kind = self._bounds.kind()
        if self.column is None:
            self.column = Column(kind, self.rows)
        elif kind > self.column.kind:
            self.column = self.column.converted(kind)
            self._calls_until_recount = self.rows // 4
        self.column.store(node, value)

    def narrow_in_time(self) -> None:
        """Count a call, and now and then see whether Python's numbers are still needed.

        Looking costs O(n), so it waits for n / 4 calls.
        """
        if self.column is not None and self.column.objects:
            self._calls_until_recount -= 1
        if self._calls_until_recount < 0:
            self._calls_until_recount = self.rows // 4
            bounds = NumberRange()
            for value in self.column.objects:
                bounds.note(value)
            if bounds.kind() != OBJECTS:
                self.column, self._bounds = self.column.converted(bounds.kind()), bounds
