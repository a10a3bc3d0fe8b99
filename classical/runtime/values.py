"""Nodes' values, kept in the narrowest kind of column that holds them exactly."""

from math import isinf
from numbers import Integral
from typing import Any

import numpy as np

from classical.runtime.column import (
    EXACT_FLOAT_LIMIT,
    FLOATS,
    INTEGER_LIMIT,
    INTEGERS,
    OBJECTS,
    Column,
    Number,
)
from classical.runtime.keys import Keys

_ADDS_TO_FLOATS = 1 << 990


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

    The column widens from integers to floats to Python's numbers as the values demand. What
    decides is everything stored since the last recount, overwritten or not.
    """

    def __init__(self) -> None:
        self.column: Any = None
        self._rows = self._calls_until_recount = 0
        self._summed = False  # then the column's kind must hold any sum of values too
        self._has_floats = self._has_infinities = False
        self._largest = self._total = 0  # of the integers' absolute values

    def below(self, a: int, b: int) -> bool:
        return a < b if self.column is None else self.column.below(a, b)

    def reserve(self, rows: int) -> None:
        if self.column is not None:
            self.column.reserve(rows)
        self._rows = max(self._rows, rows)

    def get(self, node: int) -> Any:
        return 0 if self.column is None else self.column.load(node)

    def set(self, node: int, value: Number) -> None:
        if self._summed:
            self._check_summable(value)
        self._note(value)
        self._widen()
        self.column.store(node, value)

    def keep_sums(self) -> None:
        self._check_summable(0)
        self._summed = True
        self._widen()

    def narrow_in_time(self) -> None:
        """Count a call, and now and then see whether Python's numbers are still needed.

        Looking costs O(n), so it waits for n / 4 calls.
        """
        if self.column is not None and self.column.objects:
            self._calls_until_recount -= 1
            if self._calls_until_recount < 0:
                self._recount()

    def _recount(self) -> None:
        self._calls_until_recount = self._rows // 4
        self._has_floats = self._has_infinities = False
        self._largest = self._total = 0
        for value in self.column.objects:
            self._note(value)
        if self._narrowest() != OBJECTS:
            self.column = self.column.converted(self._narrowest())

    def _note(self, value: Number) -> None:
        if not isinstance(value, float):
            size = abs(value)
            self._largest = max(self._largest, size)
            self._total += size
        elif isinf(value):
            self._has_infinities = True
        else:
            self._has_floats = True

    def _narrowest(self) -> int:
        reach = self._total if self._summed else self._largest
        if self._has_floats or (self._has_infinities and self._summed):
            return FLOATS if reach <= EXACT_FLOAT_LIMIT else OBJECTS
        return INTEGERS if reach <= INTEGER_LIMIT else OBJECTS

    def _widen(self) -> None:
        kind = self._narrowest()
        if self.column is None:
            self.column = Column(kind, self._rows)
        elif kind > self.column.kind:
            self.column = self.column.converted(kind)
            self._calls_until_recount = self._rows // 4

    def _check_summable(self, value: Number) -> None:
        """Python raises when it adds a float to a huge integer, which would break a rotation."""
        is_float = isinstance(value, float)
        if is_float or self._has_floats or self._has_infinities:
            largest = self._largest if is_float else max(self._largest, abs(value))
            if largest > _ADDS_TO_FLOATS:
                raise ValueError("sums cannot mix floats with integers above 2**990")
